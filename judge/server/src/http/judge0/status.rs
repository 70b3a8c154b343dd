//! Judge0's statuses, and the one that a run has.

use judge_engine::internal::{RunResult, RunStatus};
use rustix::process::Signal;
use serde_json::{Value, json};

/// The variants are in the order of their ids, which count from 1.
#[derive(Clone, Copy)]
pub(super) enum Status {
    InQueue = 1,
    Processing,
    Accepted,
    WrongAnswer,
    TimeLimit,
    CompileError,
    Segfault,
    FileTooLarge,
    ArithmeticError,
    Aborted,
    NonZeroExit,
    OtherSignal,
    InternalError,
}

/// The last status is only listed. No run gets it, here or in Judge0.
pub(super) const DESCRIPTIONS: [&str; 14] = [
    "In Queue",
    "Processing",
    "Accepted",
    "Wrong Answer",
    "Time Limit Exceeded",
    "Compilation Error",
    "Runtime Error (SIGSEGV)",
    "Runtime Error (SIGXFSZ)",
    "Runtime Error (SIGFPE)",
    "Runtime Error (SIGABRT)",
    "Runtime Error (NZEC)",
    "Runtime Error (Other)",
    "Internal Error",
    "Exec Format Error",
];

impl Status {
    pub(super) fn of(result: &RunResult, expected: Option<&[u8]>) -> Self {
        match (result.status, result.signal.and_then(Signal::from_named_raw)) {
            (RunStatus::Ok, _) if expected.is_none_or(|expected| is_same(expected, &result.stdout.0)) => {
                Self::Accepted
            }
            (RunStatus::Ok, _) => Self::WrongAnswer,
            (RunStatus::CompileError, _) => Self::CompileError,
            (RunStatus::TimeLimit | RunStatus::WallTimeLimit, _) => Self::TimeLimit,
            (RunStatus::OutputLimit, _) => Self::FileTooLarge,
            (RunStatus::JudgeError, _) => Self::InternalError,
            // Judge0 has no status for memory. There, the shell reports that the kernel has killed the program.
            (RunStatus::MemoryLimit, _) => Self::NonZeroExit,
            (_, Some(Signal::SEGV)) => Self::Segfault,
            (_, Some(Signal::FPE)) => Self::ArithmeticError,
            (_, Some(Signal::ABORT)) => Self::Aborted,
            _ if result.signal.is_some() => Self::OtherSignal,
            _ => Self::NonZeroExit,
        }
    }

    pub(super) fn description(self) -> &'static str {
        DESCRIPTIONS[self as usize - 1]
    }

    pub(super) fn document(self) -> Value {
        json!({ "id": self as usize, "description": self.description() })
    }
}

/// Gives the `message` of a result, in Judge0's words where it has some.
pub(super) fn message(result: &RunResult) -> Option<String> {
    match (result.status, result.exit_code, result.signal) {
        (RunStatus::Ok | RunStatus::CompileError, ..) => None,
        (RunStatus::TimeLimit, ..) => Some("Time limit exceeded".to_owned()),
        (RunStatus::WallTimeLimit, ..) => Some("Time limit exceeded (wall clock)".to_owned()),
        (RunStatus::RunTimeError, Some(code), _) => Some(format!("Exited with error status {code}")),
        (RunStatus::RunTimeError, _, Some(signal)) => Some(format!("Caught fatal signal {signal}")),
        (RunStatus::MemoryLimit, ..) => {
            Some(format!("Memory limit exceeded: the program {}", result.message))
        }
        (RunStatus::OutputLimit, ..) => {
            Some(format!("File size limit exceeded: the program {}", result.message))
        }
        _ => Some(result.message.clone()),
    }
}

/// Gives the `exit_code` and the `exit_signal` of a program that has run.
pub(super) fn exit(result: &RunResult) -> (i32, Option<i32>) {
    match result.status {
        RunStatus::MemoryLimit => (result.exit_code.unwrap_or(128 + Signal::KILL.as_raw()), None),
        RunStatus::OutputLimit => (0, Some(Signal::XFSZ.as_raw())),
        _ => (result.exit_code.unwrap_or(0), result.signal),
    }
}

/// White space at the end of a line or of the text does not count.
fn is_same(expected: &[u8], output: &[u8]) -> bool {
    fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)
    }
    lines(expected).eq(lines(output))
}
