//! Catches Ctrl-C and similar signals, so that the judge ends its runs and removes its temporary files before it exits.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use judge_engine::{Cancel, Error};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Returns a flag that the first signal sets. A second signal kills at once, and the supervisors then end their runs.
pub(crate) fn catch() -> Result<Cancel, Error> {
    let is_set = Arc::new(AtomicBool::new(false));
    for signal in [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
        flag::register_conditional_default(signal, Arc::clone(&is_set))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize))
            .and_then(|_| flag::register(signal, Arc::clone(&is_set)))
            .map_err(|error| Error::Failed(format!("cannot catch signals: {error}")))?;
    }
    Ok(is_set.into())
}

/// Dies of the signal that was caught, so that a calling script stops too.
pub(crate) fn die() -> ! {
    let signal = RECEIVED.load(Ordering::SeqCst) as i32;
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    std::process::exit(128 + signal)
}

/// Whether `nohup` has asked that a hang-up be ignored.
fn is_ignored(signal: i32) -> bool {
    let mask = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16).ok()
    };
    signal == SIGHUP && mask().is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}
