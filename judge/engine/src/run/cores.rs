//! Lets a run that a busy machine may have spoilt be repeated while nothing else runs.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use judge_sandbox::{Ending, Limit, Limits, Outcome};

/// Every run holds this lock for reading. A repeated run holds it for writing, so that it has the machine to itself.
static CORES: RwLock<()> = RwLock::new(());

/// Does `run` beside the other runs.
pub(crate) fn shared<T>(run: impl FnOnce() -> T) -> T {
    let _shared = CORES.read().unwrap_or_else(PoisonError::into_inner);
    run()
}

/// Does `run` once no other run is under way, and lets none start meanwhile.
pub(crate) fn alone<T>(run: impl FnOnce() -> T) -> T {
    let _alone = CORES.write().unwrap_or_else(PoisonError::into_inner);
    run()
}

/// Returns once no repeated run has the machine to itself.
pub(crate) fn wait_for_repeats() {
    shared(|| ());
}

/// The limits of a first attempt. It may go on a little past its time, to show that it misses the limit only narrowly.
pub(crate) fn lenient(mut limits: Limits) -> Limits {
    limits.cpu += (limits.cpu / 5).max(Duration::from_millis(20));
    limits
}

/// Whether other work on the machine may have caused the failure.
pub(crate) fn is_doubtful(outcome: &Outcome, limit: Duration) -> bool {
    match outcome.ending {
        // The kernel kills with this signal when the machine is out of memory.
        Ending::Exceeded(Limit::Waiting) | Ending::Signalled(libc::SIGKILL) => true,
        Ending::Exceeded(_) => false,
        Ending::Exited(_) | Ending::Signalled(_) => outcome.cpu > limit,
    }
}
