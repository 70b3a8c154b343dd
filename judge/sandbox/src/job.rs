//! What to run, and what came of it.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

/// The processes that a confined command may have at once.
pub(crate) const MOST_PROCESSES: u64 = 64;
/// The threads that they may have together.
pub(crate) const MOST_THREADS: u64 = 256;
/// The files, links and folders that its folders may hold.
pub(crate) const MOST_FILES: u64 = 10_000;

/// What a command and all its descendants may use together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// User and system time, over all threads.
    pub cpu: Duration,
    /// Elapsed time, which catches a command that sleeps. Time spent waiting for a core does not count.
    pub wall: Duration,
    /// Resident memory, not address space. The stack may use all of it.
    pub memory: ByteSize,
    /// The size of standard output, of standard error, and of each file written.
    pub output: ByteSize,
}

impl Limits {
    /// Limits whose wall time is twice the CPU time and one second more.
    pub fn new(cpu: Duration, memory: ByteSize, output: ByteSize) -> Self {
        Self { cpu, wall: cpu.saturating_mul(2).saturating_add(Duration::from_secs(1)), memory, output }
    }

    /// What the files in a confined command's folders may hold together: twice [`Self::output`], and at
    /// least 32 MiB.
    pub fn space(&self) -> ByteSize {
        ByteSize(self.output.as_u64().saturating_mul(2)).max(ByteSize::mib(32))
    }
}

/// One command to run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Job<'a> {
    /// The program's path and its arguments. No shell reads them.
    pub command: &'a [OsString],
    /// What it may use.
    pub limits: Limits,
    /// Its environment. `TMPDIR` is always set to the fresh folder, and so is `HOME` when it is confined.
    pub environment: &'a [(OsString, OsString)],
    /// Its standard input.
    pub input: &'a [u8],
    /// Its working folder. The default is the fresh folder, which is removed afterwards.
    pub folder: Option<&'a Path>,
    /// Without a `folder`, the place within the fresh one where it starts.
    pub subfolder: Option<&'a Path>,
    /// How to fork the command from a process that has already started up. Without this, it starts afresh.
    #[doc(hidden)]
    pub warm_start: Option<&'a WarmStart>,
    /// The limits that hold beside the usual ones.
    #[doc(hidden)]
    pub restrictions: Restrictions,
    /// Standard error goes where standard output goes, and the outcome has none.
    #[doc(hidden)]
    pub merges_streams: bool,
}

/// Limits that other judges set, and on which programs that were written for those may rely.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Restrictions {
    /// A confined command may have this many processes at once, if that is fewer than usual.
    pub processes: Option<u64>,
    /// The size of the first thread's stack.
    pub stack_bytes: Option<u64>,
    /// The address space of each process. An allocation past it fails, even if it would never be used.
    pub address_space_bytes: Option<u64>,
}

/// How to start a process that speaks the protocol of `supervisor::warm_protocol`. It must run none of the
/// submission's code.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WarmStart {
    /// The first words of each job's command. A forked child is sent the rest.
    pub command: Vec<OsString>,
    /// The process's environment. A forked child turns it into the job's.
    pub environment: Vec<(OsString, OsString)>,
}

impl<'a> Job<'a> {
    /// A job with no input and no environment.
    pub fn new(command: &'a [OsString], limits: Limits) -> Self {
        Self {
            command,
            limits,
            environment: &[],
            input: &[],
            folder: None,
            subfolder: None,
            warm_start: None,
            restrictions: Restrictions::default(),
            merges_streams: false,
        }
    }
}

/// One of the [`Limits`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Limit {
    /// [`Limits::cpu`].
    Cpu,
    /// [`Limits::wall`].
    Wall,
    /// [`Limits::memory`].
    Memory,
    /// [`Limits::output`].
    Output,
    /// [`Limits::space`], or the number of files.
    Space,
    /// Five times [`Limits::wall`], spent mostly waiting for a core. This is the machine's fault.
    Waiting,
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// It stayed within its limits, and exited with this status.
    Exited(i32),
    /// It stayed within its limits, and died of this signal, which the supervisor did not send.
    Signalled(i32),
    /// It went past a limit, whether it was stopped for that or ended first.
    Exceeded(Limit),
}

/// What a run did and used.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Outcome {
    /// How it ended.
    pub ending: Ending,
    /// CPU time used.
    pub cpu: Duration,
    /// Time elapsed.
    pub wall: Duration,
    /// The time in which it was ready to run and got no core. It is estimated from samples, 10 ms or more apart.
    pub waited: Duration,
    /// Peak resident memory.
    pub memory: ByteSize,
    /// The size of a request for memory that was past its limit and was refused.
    pub refused_memory: Option<ByteSize>,
    /// Whether it was refused one more process or thread.
    pub was_refused_process: bool,
    /// Standard output. If it is past the limit, only its start is kept.
    pub stdout: Vec<u8>,
    /// Standard error. If it is past the limit, only its start is kept.
    pub stderr: Vec<u8>,
    /// Why the job's warm start did not work, so that it was started afresh.
    #[doc(hidden)]
    pub warm_start_failure: Option<String>,
}
