//! What to run, and what came of it.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

/// What a command and all its descendants may use together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// User and system time, over all threads.
    pub cpu: Duration,
    /// Elapsed time, which catches a command that sleeps.
    pub wall: Duration,
    /// Resident memory, not address space. The stack may use all of it, up to 2 GiB.
    pub memory: ByteSize,
    /// The size of standard output, of standard error, and of each file written.
    pub output: ByteSize,
}

impl Limits {
    /// Limits whose wall time is twice the CPU time and one second more.
    pub fn new(cpu: Duration, memory: ByteSize, output: ByteSize) -> Self {
        Self { cpu, wall: cpu.saturating_mul(2).saturating_add(Duration::from_secs(1)), memory, output }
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
    /// Its whole environment, apart from `TMPDIR`, which names a fresh folder.
    pub environment: &'a [(OsString, OsString)],
    /// Its standard input.
    pub input: &'a [u8],
    /// Its working folder; by default the fresh one, which is removed afterwards.
    pub folder: Option<&'a Path>,
}

impl<'a> Job<'a> {
    /// A job with no input and no environment.
    pub fn new(command: &'a [OsString], limits: Limits) -> Self {
        Self { command, limits, environment: &[], input: &[], folder: None }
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
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// Within its limits, with this exit status.
    Exited(i32),
    /// Within its limits, by this signal, which the supervisor did not send.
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
    /// Peak resident memory.
    pub memory: ByteSize,
    /// Standard output; only its start if it is past the limit.
    pub stdout: Vec<u8>,
    /// Standard error; only its start if it is past the limit.
    pub stderr: Vec<u8>,
}
