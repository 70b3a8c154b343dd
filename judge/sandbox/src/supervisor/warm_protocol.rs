//! What a warm process and its supervisor say to each other.
//!
//! The process speaks by opening a path with `O_RDWR | O_EXCL`, about which the seccomp filter asks the supervisor. So
//! the supervisor knows who is speaking, and the process holds no descriptor that a child could inherit or reach.
//!
//! 1. When it has started up, it closes all its descriptors, and reports its own usage.
//! 2. It calls `fork`. That call waits until the supervisor has a job.
//! 3. The child starts a session, and opens [`JOB`]. That gives it the job's standard streams, and a file with the
//!    working folder and the arguments, each followed by a zero byte.
//! 4. The parent waits for the child, reports its status and usage, and goes back to step 2.
//!
//! A report is the path `/dev/judge/report/STATUS/MICROSECONDS/KIBIBYTES`, and opening it always fails.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use rustix::process::Pid;

use crate::system::{self, Exit};

pub(super) const JOB: &[u8] = b"/dev/judge/job";
const REPORT: &str = "/dev/judge/report/";

/// What `path` says about the process `pid`, if it is a report.
pub(super) fn reported_exit(path: &[u8], pid: Pid) -> Option<Exit> {
    let mut figures = str::from_utf8(path).ok()?.strip_prefix(REPORT)?.split('/');
    let mut next = || figures.next()?.parse::<u64>().ok();
    let ending = system::ending_of(next()?.try_into().ok()?);
    let cpu = Duration::from_micros(next()?);
    let memory_bytes = next()?.checked_mul(1024)?;
    Some(Exit { pid: Some(pid), ending, cpu, memory_bytes })
}

/// The contents of [`JOB`].
pub(super) fn job_file(folder: &Path, arguments: &[OsString]) -> Vec<u8> {
    let words = [folder.as_os_str()].into_iter().chain(arguments.iter().map(OsString::as_os_str));
    words.flat_map(|word| word.as_bytes().iter().copied().chain([0])).collect()
}
