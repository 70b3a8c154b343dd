//! The one function that turns the measurements of a run into a verdict, and the doubt that a busy machine casts on it.

use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::{Ending, Limit, Limits, Outcome};

use crate::results::Verdict;
use crate::units::{show_size, show_time};

/// The signals by which a program's own fault ends it, each with an explanation.
const CRASHES: [(i32, &str); 8] = [
    (libc::SIGSEGV, "a segmentation fault (SIGSEGV): a bad pointer, or an index out of range"),
    (libc::SIGBUS, "a bus error (SIGBUS): a bad memory access"),
    (libc::SIGFPE, "an arithmetic error (SIGFPE): usually a division by zero"),
    (libc::SIGABRT, "an abort (SIGABRT): a failed assertion, an uncaught exception or a damaged heap"),
    (libc::SIGILL, "an illegal instruction (SIGILL): often a function that ends without returning its value"),
    (libc::SIGTRAP, "a trap (SIGTRAP)"),
    (libc::SIGSYS, "a forbidden system call (SIGSYS)"),
    (libc::SIGPIPE, "a write to a closed pipe (SIGPIPE)"),
];

/// A shorter wait for a core cannot be told from the error of sampling.
const SHORTEST_BUSY_WAIT: Duration = Duration::from_millis(50);

/// What a verdict depends on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Measurements {
    pub(crate) ending: Ending,
    pub(crate) cpu: Duration,
    pub(crate) refused_memory: Option<ByteSize>,
    pub(crate) was_refused_process: bool,
    /// Its standard error ends with its language's message for running out of memory.
    pub(crate) complained_of_memory: bool,
}

impl Measurements {
    /// Those of a run whose runtime has said that it is out of memory.
    pub(crate) fn out_of_memory() -> Self {
        let ending = Ending::Exited(1);
        Self {
            ending,
            cpu: Duration::ZERO,
            refused_memory: None,
            was_refused_process: false,
            complained_of_memory: true,
        }
    }
}

impl From<&Outcome> for Measurements {
    fn from(&Outcome { ending, cpu, refused_memory, was_refused_process, .. }: &Outcome) -> Self {
        Self { ending, cpu, refused_memory, was_refused_process, complained_of_memory: false }
    }
}

/// Gives the verdict of a run that failed, with its cause. It gives `None` if the output decides.
pub(crate) fn failure(run: &Measurements, limits: &Limits) -> Option<(Verdict, String)> {
    use Verdict::{JudgeError, MemoryLimit, OutputLimit, RunTimeError, TimeLimit};
    let memory = || show_size(limits.memory);
    let (verdict, message) = match (run.ending, run.refused_memory) {
        (Ending::Exited(0), _) => return None,
        (Ending::Exceeded(Limit::Memory), _) => {
            (MemoryLimit, format!("used more than the {} of memory allowed", memory()))
        }
        (Ending::Exceeded(Limit::Output), _) => {
            (OutputLimit, format!("wrote more than the {} of output allowed", show_size(limits.output)))
        }
        (Ending::Exceeded(Limit::Space), _) => {
            let space = show_size(limits.space());
            (OutputLimit, format!("filled its folder, which holds {space} in at most 10,000 files"))
        }
        (Ending::Exceeded(Limit::Waiting), _) => {
            (JudgeError, "could not be timed: the machine is too busy to give it a core".to_owned())
        }
        (Ending::Exceeded(Limit::Wall), _) => {
            let share = if run.cpu < limits.wall / 4 { "mostly" } else { "partly" };
            let cause = "it sleeps, or waits for input that never comes";
            (TimeLimit, format!("stopped after {}, {share} idle: {cause}", show_time(limits.wall)))
        }
        (Ending::Exceeded(_), _) => {
            (TimeLimit, format!("used more than the {} of CPU time allowed", show_time(limits.cpu)))
        }
        (_, Some(size)) => {
            let size = show_size(size);
            (MemoryLimit, format!("was refused an allocation of {size}, with {} of memory allowed", memory()))
        }
        _ if run.complained_of_memory => {
            (MemoryLimit, format!("ran out of memory: it asked for more than the {} allowed", memory()))
        }
        (Ending::Exited(status), _) => {
            let cause = "an uncaught error, or `main` does not `return 0`";
            (RunTimeError, format!("exited with status {status}: {cause}"))
        }
        (Ending::Signalled(signal), _) => (RunTimeError, explain_signal(signal)),
    };
    let note =
        if run.was_refused_process { "; it tried to have more than 64 processes or 256 threads" } else { "" };
    Some((verdict, message + note))
}

/// Gives the time that a run has waited for a core, if that is so long that its own time cannot be trusted and its own
/// time is near the limit. Programs that share a core also share its caches, so each needs more CPU time.
pub(crate) fn busy_wait(run: &Outcome, limits: &Limits) -> Option<Duration> {
    is_time_doubtful(run.ending, run.cpu, run.waited, limits.cpu).then_some(run.waited)
}

/// A run that was stopped counts as near the limit, since nobody knows how soon it would have ended.
fn is_time_doubtful(ending: Ending, cpu: Duration, waited: Duration, limit: Duration) -> bool {
    let is_near = cpu >= limit / 4 * 3 || ending == Ending::Exceeded(Limit::Wall);
    is_near && waited >= SHORTEST_BUSY_WAIT.max(limit / 4)
}

pub(crate) fn is_crash(ending: Ending) -> bool {
    CRASHES.iter().any(|&(signal, _)| ending == Ending::Signalled(signal))
}

fn explain_signal(signal: i32) -> String {
    match CRASHES.iter().find(|(crash, _)| *crash == signal) {
        Some((_, cause)) => format!("crashed with {cause}"),
        None if signal == libc::SIGKILL => {
            "was killed by a signal (SIGKILL) that the judge did not send".into()
        }
        None if signal == libc::SIGTERM => {
            "was ended by a signal (SIGTERM) that the judge did not send".into()
        }
        None => format!("was ended by signal {signal}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_doubtful_only_near_the_limit_and_after_a_long_wait() {
        let table = [
            (Ending::Exited(0), 800, 300, 1000, true),
            (Ending::Exited(0), 700, 5000, 1000, false),
            (Ending::Exited(0), 990, 200, 1000, false),
            (Ending::Exited(0), 90, 40, 100, false),
            (Ending::Exceeded(Limit::Cpu), 1200, 1200, 1000, true),
            (Ending::Exceeded(Limit::Cpu), 1200, 10, 1000, false),
            (Ending::Exceeded(Limit::Wall), 2, 900, 1000, true),
            (Ending::Exceeded(Limit::Wall), 2, 0, 1000, false),
        ];
        for (ending, cpu, waited, limit, is_doubtful) in table {
            let [cpu, waited, limit] = [cpu, waited, limit].map(Duration::from_millis);
            assert_eq!(is_time_doubtful(ending, cpu, waited, limit), is_doubtful, "{cpu:?} {waited:?}");
        }
    }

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
        let fine = Measurements {
            ending: Ending::Exited(0),
            cpu: Duration::ZERO,
            refused_memory: None,
            was_refused_process: false,
            complained_of_memory: false,
        };
        for (ending, cpu_ms, complained_of_memory, code, words) in table {
            let run =
                Measurements { ending, cpu: Duration::from_millis(cpu_ms), complained_of_memory, ..fine };
            let (verdict, message) = failure(&run, &limits).unwrap();
            assert!(verdict.code() == code && message.contains(words), "{ending:?}: {verdict} {message}");
        }
        let refused =
            Measurements { refused_memory: Some(ByteSize::tib(1)), was_refused_process: true, ..fine };
        assert_eq!(failure(&refused, &limits), None);
        let (verdict, message) =
            failure(&Measurements { ending: Ending::Signalled(libc::SIGSEGV), ..refused }, &limits).unwrap();
        assert!(
            verdict == Verdict::MemoryLimit && message.contains("1 TiB") && message.contains("64 processes")
        );
    }
}
