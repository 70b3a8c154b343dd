//! What a caller may ask of the service, as `docs/api.md` states it.

use std::time::Duration;

use judge_engine::ByteSize;

pub(crate) const BODY: ByteSize = ByteSize::mib(4);
/// Of a stranger, who may only sign in.
pub(crate) const ANONYMOUS_BODY: ByteSize = ByteSize::kib(4);
/// All the bodies that one student has under way.
pub(crate) const STUDENTS_BODIES: ByteSize = ByteSize::mib(16);
pub(crate) const HEAD: ByteSize = ByteSize::kib(32);

pub(crate) const FILES: usize = 200;
pub(crate) const NAME_BYTES: usize = 200;
pub(crate) const PAGE_SIZE: i64 = 500;

/// Of one student. The usual number of submissions in a minute is that of `--rate`.
pub(crate) const WAITING_SUBMISSIONS: i64 = 100;
/// Checks and submissions, also those that are refused.
pub(crate) const POSTS_A_MINUTE: u32 = 600;
pub(crate) const STREAMS: usize = 100;

/// A request waits this long for the database, which includes its wait for a thread.
pub(crate) const DATABASE_WAIT: Duration = Duration::from_secs(12);

pub(crate) const CONNECTIONS: u64 = 4000;
/// For a request's head, and between two pieces of its body. An idle connection is closed after it too.
pub(crate) const SILENCE: Duration = Duration::from_secs(15);
/// For a whole body.
pub(crate) const UPLOAD: Duration = Duration::from_secs(120);
