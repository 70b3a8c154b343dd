//! Verdicts, and the one function that turns a run's measurements into one.

use std::fmt;
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::{Ending, Limit, Limits, Outcome};

use crate::{Validation, show_size, show_time};

const CRASHED: &str = "crashed with";

/// How a test, a group or a submission ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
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

    /// The one with this short form.
    pub fn from_code(code: &str) -> Option<Self> {
        use Verdict::*;
        let passes = [Accepted, PartlyAccepted, Skipped];
        let failures =
            [WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RunTimeError, CompileError, JudgeError];
        passes.into_iter().chain(failures).find(|verdict| verdict.code() == code)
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

    /// A test's `message`, or one in its place if it may hold data or a number that the submission chose.
    pub(crate) fn conceal(self, message: String) -> String {
        match self {
            Self::TimeLimit | Self::OutputLimit | Self::Skipped => message,
            Self::RunTimeError if message.starts_with(CRASHED) => message,
            Self::RunTimeError => "was killed, or exited with a status other than 0".to_owned(),
            Self::MemoryLimit => "needed more memory than is allowed".to_owned(),
            Self::Accepted => "the output is right".to_owned(),
            Self::WrongAnswer => "the output is wrong".to_owned(),
            _ => self.words().to_owned(),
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

/// What a verdict depends on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Symptoms {
    pub(crate) ending: Ending,
    pub(crate) cpu: Duration,
    pub(crate) refused_memory: Option<ByteSize>,
    pub(crate) was_refused_process: bool,
    /// Its last words were its language's complaint about memory.
    pub(crate) complained_of_memory: bool,
}

impl From<&Outcome> for Symptoms {
    fn from(&Outcome { ending, cpu, refused_memory, was_refused_process, .. }: &Outcome) -> Self {
        Self { ending, cpu, refused_memory, was_refused_process, complained_of_memory: false }
    }
}

/// The verdict of a run that failed, and why; `None` if its output decides.
pub(crate) fn failure(run: &Symptoms, limits: &Limits) -> Option<(Verdict, String)> {
    let time = || show_time(limits.cpu);
    let wall = || show_time(limits.wall);
    let memory = || show_size(limits.memory);
    let (verdict, message) = match (run.ending, run.refused_memory) {
        (Ending::Exited(0), _) => return None,
        (Ending::Exceeded(Limit::Memory), _) => {
            (Verdict::MemoryLimit, format!("used more than the {} of memory allowed", memory()))
        }
        (Ending::Exceeded(Limit::Output), _) => (
            Verdict::OutputLimit,
            format!("wrote more than the {} of output allowed", show_size(limits.output)),
        ),
        (Ending::Exceeded(Limit::Space), _) => (
            Verdict::OutputLimit,
            format!("filled its folder, which holds {} in at most 10,000 files", show_size(limits.space())),
        ),
        (Ending::Exceeded(Limit::Waiting), _) => {
            (Verdict::JudgeError, "could not be timed: the machine is too busy to give it a core".to_owned())
        }
        (Ending::Exceeded(Limit::Wall), _) => {
            let share = if run.cpu < limits.wall / 4 { "mostly" } else { "partly" };
            let cause = "it sleeps, or waits for input that never comes";
            (Verdict::TimeLimit, format!("stopped after {}, {share} idle: {cause}", wall()))
        }
        (Ending::Exceeded(_), _) => {
            (Verdict::TimeLimit, format!("used more than the {} of CPU time allowed", time()))
        }
        (_, Some(size)) => (
            Verdict::MemoryLimit,
            format!("was refused an allocation of {}, with {} of memory allowed", show_size(size), memory()),
        ),
        _ if run.complained_of_memory => (
            Verdict::MemoryLimit,
            format!("ran out of memory: it asked for more than the {} allowed", memory()),
        ),
        (Ending::Exited(status), _) => (
            Verdict::RunTimeError,
            format!("exited with status {status}: an uncaught error, or `main` does not `return 0`"),
        ),
        (Ending::Signalled(signal), _) => (Verdict::RunTimeError, crash(signal)),
    };
    let note =
        if run.was_refused_process { "; it tried to have more than 64 processes or 256 threads" } else { "" };
    Some((verdict, message + note))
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
        libc::SIGSYS => "a forbidden system call (SIGSYS)",
        libc::SIGPIPE => "a write to a closed pipe (SIGPIPE)",
        libc::SIGKILL => return "was killed by a signal (SIGKILL) that the judge did not send".to_owned(),
        libc::SIGTERM => return "was ended by a signal (SIGTERM) that the judge did not send".to_owned(),
        _ => return format!("was ended by signal {signal}"),
    };
    format!("{CRASHED} {cause}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measurements_become_verdicts() {
        let limits = Limits::new(Duration::from_secs(1), ByteSize::mib(256), ByteSize::mib(4));
        let table = [
            (Ending::Exceeded(Limit::Cpu), 1010, false, "TLE", "1 s of CPU time"),
            (Ending::Exceeded(Limit::Wall), 2, false, "TLE", "after 3 s, mostly idle"),
            (Ending::Exceeded(Limit::Wall), 900, false, "TLE", "after 3 s, partly idle"),
            (Ending::Exceeded(Limit::Waiting), 900, false, "JE", "too busy"),
            (Ending::Exceeded(Limit::Space), 5, false, "OLE", "32 MiB"),
            (Ending::Exceeded(Limit::Memory), 5, false, "MLE", "256 MiB"),
            (Ending::Exceeded(Limit::Output), 5, true, "OLE", "4 MiB"),
            (Ending::Exited(1), 5, true, "MLE", "ran out of memory"),
            (Ending::Exited(137), 5, false, "RE", "status 137"),
            (Ending::Signalled(libc::SIGKILL), 5, false, "RE", "did not send"),
            (Ending::Signalled(libc::SIGFPE), 5, false, "RE", "division by zero"),
        ];
        let fine = Symptoms {
            ending: Ending::Exited(0),
            cpu: Duration::ZERO,
            refused_memory: None,
            was_refused_process: false,
            complained_of_memory: false,
        };
        for (ending, cpu_ms, complained_of_memory, code, words) in table {
            let run = Symptoms { ending, cpu: Duration::from_millis(cpu_ms), complained_of_memory, ..fine };
            let (verdict, message) = failure(&run, &limits).unwrap();
            assert!(verdict.code() == code && message.contains(words), "{ending:?}: {verdict} {message}");
        }
        let refused = Symptoms { refused_memory: Some(ByteSize::tib(1)), was_refused_process: true, ..fine };
        assert_eq!(failure(&refused, &limits), None);
        let (verdict, message) =
            failure(&Symptoms { ending: Ending::Signalled(libc::SIGSEGV), ..refused }, &limits).unwrap();
        assert!(
            verdict == Verdict::MemoryLimit && message.contains("1 TiB") && message.contains("64 processes")
        );
    }
}
