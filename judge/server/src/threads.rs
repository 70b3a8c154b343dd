//! How this crate's threads take a lock, and how they sleep without missing the order to stop.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use judge_engine::Cancel;

/// Ignores poisoning, since no lock in this crate guards anything that a panic could leave half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sleeps for `time` unless `stop` is set meanwhile, and tells whether to go on.
pub(crate) fn pause(time: Duration, stop: &Cancel) -> bool {
    let end = Instant::now() + time;
    while !stop.is_set() && Instant::now() < end {
        std::thread::sleep(Duration::from_millis(50).min(time));
    }
    !stop.is_set()
}
