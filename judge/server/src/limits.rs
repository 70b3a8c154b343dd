//! The limits on what a caller may ask of the service. The manual's page on the API states them.

use std::time::Duration;

use judge_engine::ByteSize;

pub(crate) const BODY: ByteSize = ByteSize::mib(4);
/// This limits the body from someone who is not signed in, and so can only send the form that signs in.
pub(crate) const ANONYMOUS_BODY: ByteSize = ByteSize::kib(4);
/// This limits a login or a launch that an LTI platform posts.
pub(crate) const LAUNCH_BODY: ByteSize = ByteSize::kib(128);
/// This limits the total size of the bodies that one student is sending at once.
pub(crate) const STUDENTS_BODIES: ByteSize = ByteSize::mib(16);
/// This limits the zip of a problem that a teacher uploads.
pub(crate) const PROBLEM_ZIP: ByteSize = ByteSize::mib(256);
pub(crate) const HEAD: ByteSize = ByteSize::kib(32);

pub(crate) const FILES: usize = 200;
pub(crate) const NAME_BYTES: usize = 200;
pub(crate) const PAGE_SIZE: i64 = 500;

/// One student may have this many submissions in the queue.
pub(crate) const WAITING_SUBMISSIONS: i64 = 100;
/// This counts one student's checks and submissions, even those that are refused.
pub(crate) const POSTS_A_MINUTE: u32 = 600;
pub(crate) const STREAMS: usize = 100;
/// All who have no account together may have this many event feeds of a contest open.
pub(crate) const ANONYMOUS_FEEDS: usize = 200;

/// This limits a request for runs, and one that uploads a file for them.
pub(crate) const RUN_BODY: ByteSize = ByteSize::mib(16);
/// Such a request to the API of Judge0 or of Jobe may have this many values.
pub(crate) const RUN_BODY_VALUES: usize = 10_000;
/// A run may have this many files, which may be this large together once they are unpacked.
pub(crate) const RUN_FILES: usize = 1000;
pub(crate) const RUN_FILES_SIZE: ByteSize = ByteSize::mib(32);
/// This limits a run's arguments and options together.
pub(crate) const RUN_WORDS: usize = 1000;
pub(crate) const RUN_WORDS_SIZE: ByteSize = ByteSize::kib(64);
/// One account may have this many runs in the queue, which may be this large together.
pub(crate) const WAITING_RUNS: i64 = 1000;
pub(crate) const WAITING_RUNS_SIZE: ByteSize = ByteSize::mib(96);
/// A token has this much room for its runs, and as much for its files. Past it, the oldest are removed.
pub(crate) const TOKEN_ROOM: ByteSize = ByteSize::mib(128);
pub(crate) const RUN_AGE: Duration = Duration::from_secs(24 * 3600);
pub(crate) const RUN_FILE_AGE: Duration = Duration::from_secs(7 * 24 * 3600);
/// A request that waits for a run gives up if no worker has begun it within this time.
pub(crate) const RUN_WAIT: Duration = Duration::from_secs(60);

/// A team may ask this many questions in a contest, and have this many that are not answered.
pub(crate) const QUESTIONS: i64 = 500;
pub(crate) const OPEN_QUESTIONS: i64 = 20;
/// A contest's teams times its problems may be this many.
pub(crate) const SCOREBOARD_CELLS: usize = 1_000_000;
/// The copies of a contest's rejudge are made in one transaction, for which new submissions may have to wait.
pub(crate) const REJUDGED_SUBMISSIONS: usize = 20_000;
/// This limits a question, an answer, an announcement and the reason for a ruling.
pub(crate) const MESSAGE_CHARACTERS: usize = 4000;

/// This limits the total size of the sources in one report on similar hand-ins.
pub(crate) const COMPARED_SOURCES: ByteSize = ByteSize::mib(32);
/// Such a report compares this many wrong outputs of each hand-in.
pub(crate) const COMPARED_OUTPUTS: usize = 100;

/// A request waits this long for the database, which includes its wait for a thread.
pub(crate) const DATABASE_WAIT: Duration = Duration::from_secs(12);

pub(crate) const CONNECTIONS: u64 = 4000;
/// The server waits this long for a request's head, for the next piece of a body, and on an idle connection.
pub(crate) const SILENCE: Duration = Duration::from_secs(15);
/// A whole body must arrive within this time.
pub(crate) const UPLOAD: Duration = Duration::from_secs(120);
/// The zip of a problem must arrive within this time.
pub(crate) const PROBLEM_UPLOAD: Duration = Duration::from_secs(600);
