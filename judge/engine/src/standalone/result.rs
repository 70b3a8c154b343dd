//! What came of a run.

use std::time::Duration;

use judge_sandbox::{Ending, Limit, Limits, Outcome};
use serde::{Deserialize, Serialize};

use super::bytes::Bytes;
use super::request::RunLimits;
use crate::build::Command;
use crate::error::{Error, Result};
use crate::results::Verdict;
use crate::scoring::{Measurements, failure};

/// How a run ended. No output is checked, so a run that succeeds may still be wrong.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunStatus {
    /// It exited with status 0, within its limits.
    Ok,
    /// It does not compile.
    CompileError,
    /// It crashed, or exited with another status.
    RunTimeError,
    /// It used too much CPU time.
    TimeLimit,
    /// It was idle for too long.
    WallTimeLimit,
    /// It needed too much memory.
    MemoryLimit,
    /// It wrote too much.
    OutputLimit,
    /// The judge could not run it.
    #[default]
    JudgeError,
}

/// The result of a run. A program that was never started has no output and no measurements.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct RunResult {
    /// How it ended.
    pub status: RunStatus,
    /// Why it failed, in words. It is empty if there is nothing to say.
    pub message: String,
    /// The compiler's messages.
    pub compiler_log: String,
    /// Its exit status, if it exited by itself.
    pub exit_code: Option<i32>,
    /// The signal that it died of, unless the judge has stopped it.
    pub signal: Option<i32>,
    /// Its standard output.
    pub stdout: Bytes,
    /// Its standard error, without the judge's temporary paths.
    pub stderr: Bytes,
    /// Whether only the start of a stream is kept.
    pub is_cut: bool,
    /// The CPU time that it used.
    pub cpu: Duration,
    /// The time that elapsed.
    pub wall: Duration,
    /// Its peak of resident memory.
    pub memory_bytes: u64,
}

impl RunStatus {
    /// The verdict that a test would get for this failure.
    pub fn verdict(self) -> Option<Verdict> {
        match self {
            Self::Ok => None,
            Self::CompileError => Some(Verdict::CompileError),
            Self::RunTimeError => Some(Verdict::RunTimeError),
            Self::TimeLimit | Self::WallTimeLimit => Some(Verdict::TimeLimit),
            Self::MemoryLimit => Some(Verdict::MemoryLimit),
            Self::OutputLimit => Some(Verdict::OutputLimit),
            Self::JudgeError => Some(Verdict::JudgeError),
        }
    }

    /// Whether the program was started, so that it has output and measurements.
    pub fn has_run(self) -> bool {
        !matches!(self, Self::CompileError | Self::JudgeError)
    }
}

impl RunResult {
    /// The result of a run that the judge has given up on.
    pub fn of_judge_error(message: &str) -> Self {
        Self { message: message.to_owned(), ..Self::default() }
    }

    /// The result of a program that cannot be built.
    pub fn of_compile_error(compiler_log: String) -> Self {
        Self { status: RunStatus::CompileError, compiler_log, ..Self::default() }
    }

    /// A run that the machine has kept from ending is an error.
    pub(super) fn of_outcome(
        command: &Command,
        outcome: Outcome,
        limits: &Limits,
        kept_bytes: u64,
    ) -> Result<Self> {
        // The caller may have set a limit on processes, which the usual remark on those would contradict.
        let measurements =
            Measurements { was_refused_process: false, ..command.executable().measurements(&outcome) };
        let (status, mut message) = match failure(&measurements, limits) {
            None => (RunStatus::Ok, String::new()),
            Some((Verdict::JudgeError, cause)) => return Err(Error::Failed(format!("the program {cause}"))),
            Some((_, cause)) if outcome.ending == Ending::Exceeded(Limit::Wall) => {
                (RunStatus::WallTimeLimit, cause)
            }
            Some((Verdict::TimeLimit, cause)) => (RunStatus::TimeLimit, cause),
            Some((Verdict::MemoryLimit, cause)) => (RunStatus::MemoryLimit, cause),
            Some((Verdict::OutputLimit, cause)) => (RunStatus::OutputLimit, cause),
            Some((_, cause)) => (RunStatus::RunTimeError, cause),
        };
        if status != RunStatus::Ok && outcome.was_refused_process {
            message += "; it tried to have more processes or threads than are allowed";
        }
        let Outcome { ending, cpu, wall, memory, mut stdout, mut stderr, .. } = outcome;
        let kept = kept_bytes.min(RunLimits::MOST_KEPT.as_u64()) as usize;
        let is_cut = ending == Ending::Exceeded(Limit::Output) || stdout.len().max(stderr.len()) > kept;
        stdout.truncate(kept);
        stderr.truncate(kept);
        if let Ok(text) = str::from_utf8(&stderr) {
            stderr = command.without_own_paths(text).into_bytes();
        }
        Ok(Self {
            status,
            message,
            compiler_log: String::new(),
            exit_code: if let Ending::Exited(code) = ending { Some(code) } else { None },
            signal: if let Ending::Signalled(signal) = ending { Some(signal) } else { None },
            stdout: Bytes(stdout),
            stderr: Bytes(stderr),
            is_cut,
            cpu,
            wall,
            memory_bytes: memory.as_u64(),
        })
    }
}
