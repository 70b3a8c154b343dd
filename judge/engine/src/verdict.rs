//! Verdicts, and the one function that turns a run's measurements into one.

use std::fmt;
use std::time::Duration;

use judge_sandbox::{Ending, Limit, Limits};

use crate::{Validation, show_size, show_time};

/// How a test, a group or a submission ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// `AC`.
    Accepted,
    /// `PA`: some tests failed, but it earned points or passed a gate. Never a test's verdict.
    PartlyAccepted,
    /// `WA`.
    WrongAnswer,
    /// `TLE`.
    TimeLimit,
    /// `MLE`.
    MemoryLimit,
    /// `OLE`.
    OutputLimit,
    /// `RE`.
    RunTimeError,
    /// `CE`. Never a test's verdict.
    CompileError,
    /// `JE`: the judge failed, so nothing is known of the submission.
    JudgeError,
    /// `SKIP`: the test was not run.
    Skipped,
}

impl Verdict {
    /// Its short form, such as `TLE`.
    pub fn code(self) -> &'static str {
        self.names().0
    }

    /// Its long form, such as `time limit exceeded`.
    pub fn words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::PartlyAccepted => ("PA", "partly accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RunTimeError => ("RE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "the judge's error"),
            Self::Skipped => ("SKIP", "not run"),
        }
    }

    pub(crate) fn of(validation: &Validation) -> Self {
        if validation.accepted { Self::Accepted } else { Self::WrongAnswer }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// The verdict of a run that failed, and why; `None` if its output decides. `was_refused_memory` tells that
/// its last words were its language's complaint about memory.
pub(crate) fn failure(
    ending: Ending,
    cpu: Duration,
    limits: &Limits,
    was_refused_memory: bool,
) -> Option<(Verdict, String)> {
    let (time, wall) = (show_time(limits.cpu), show_time(limits.wall));
    let (memory, output) = (show_size(limits.memory), show_size(limits.output));
    Some(match ending {
        Ending::Exited(0) => return None,
        Ending::Exceeded(Limit::Memory) => {
            (Verdict::MemoryLimit, format!("used more than the {memory} of memory allowed"))
        }
        Ending::Exceeded(Limit::Output) => {
            (Verdict::OutputLimit, format!("wrote more than the {output} of output allowed"))
        }
        Ending::Exceeded(Limit::Wall) if cpu < limits.wall / 4 => (
            Verdict::TimeLimit,
            format!("stopped after {wall}, mostly idle: it sleeps, or waits for input that never comes"),
        ),
        Ending::Exceeded(Limit::Wall) => {
            (Verdict::TimeLimit, format!("still running after {wall}, with a CPU limit of {time}"))
        }
        Ending::Exceeded(_) => (Verdict::TimeLimit, format!("used more than the {time} of CPU time allowed")),
        _ if was_refused_memory => {
            (Verdict::MemoryLimit, format!("ran out of memory: it asked for more than the {memory} allowed"))
        }
        Ending::Exited(status) => (
            Verdict::RunTimeError,
            format!("exited with status {status}: an uncaught error, or `main` does not `return 0`"),
        ),
        Ending::Signalled(signal) => (Verdict::RunTimeError, crash(signal)),
    })
}

fn crash(signal: i32) -> String {
    let cause = match signal {
        libc::SIGSEGV => "a segmentation fault (SIGSEGV): a bad pointer, or an index out of range",
        libc::SIGBUS => "a bus error (SIGBUS): a bad memory access",
        libc::SIGFPE => "an arithmetic error (SIGFPE): usually a division by zero",
        libc::SIGABRT => "an abort (SIGABRT): a failed assertion, an uncaught exception or a damaged heap",
        libc::SIGILL => {
            "an illegal instruction (SIGILL): often a function that ends without returning its value"
        }
        libc::SIGTRAP => "a trap (SIGTRAP)",
        libc::SIGPIPE => "a write to a closed pipe (SIGPIPE)",
        libc::SIGKILL => return "was killed by a signal (SIGKILL) that the judge did not send".to_owned(),
        libc::SIGTERM => return "was ended by a signal (SIGTERM) that the judge did not send".to_owned(),
        _ => return format!("was ended by signal {signal}"),
    };
    format!("crashed with {cause}")
}

#[cfg(test)]
mod tests {
    use bytesize::ByteSize;

    use super::*;

    #[test]
    fn measurements_become_verdicts() {
        let limits = Limits::new(Duration::from_secs(1), ByteSize::mib(256), ByteSize::mib(4));
        let table = [
            (Ending::Exceeded(Limit::Cpu), 1010, false, "TLE", "1 s of CPU time"),
            (Ending::Exceeded(Limit::Wall), 2, false, "TLE", "after 3 s, mostly idle"),
            (Ending::Exceeded(Limit::Wall), 900, false, "TLE", "still running after 3 s"),
            (Ending::Exceeded(Limit::Memory), 5, false, "MLE", "256 MiB"),
            (Ending::Exceeded(Limit::Output), 5, true, "OLE", "4 MiB"),
            (Ending::Exited(1), 5, true, "MLE", "ran out of memory"),
            (Ending::Exited(137), 5, false, "RE", "status 137"),
            (Ending::Signalled(libc::SIGKILL), 5, false, "RE", "did not send"),
            (Ending::Signalled(libc::SIGFPE), 5, false, "RE", "division by zero"),
        ];
        for (ending, cpu_ms, refused, code, words) in table {
            let (verdict, message) =
                failure(ending, Duration::from_millis(cpu_ms), &limits, refused).unwrap();
            assert!(verdict.code() == code && message.contains(words), "{ending:?}: {verdict} {message}");
        }
        assert_eq!(failure(Ending::Exited(0), Duration::ZERO, &limits, true), None);
    }
}
