//! Hints that the database has changed. They only save waiting: whoever needs one also polls.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::watch;

use crate::threads::lock;

/// Submissions share a fixed number of channels, so that none need be registered or removed.
const CHANNELS: usize = 256;

#[derive(Clone, Copy)]
pub(crate) enum Signal {
    /// There may be work to claim.
    Queued,
    /// This submission has got further.
    Changed(i64),
}

pub(crate) struct Signals {
    has_work: Mutex<bool>,
    work_added: Condvar,
    changes: [watch::Sender<()>; CHANNELS],
}

impl Default for Signals {
    fn default() -> Self {
        let changes = std::array::from_fn(|_| watch::Sender::new(()));
        Self { has_work: Mutex::new(false), work_added: Condvar::new(), changes }
    }
}

impl Signals {
    pub(crate) fn raise(&self, signal: Signal) {
        match signal {
            Signal::Queued => {
                *lock(&self.has_work) = true;
                self.work_added.notify_one();
            }
            Signal::Changed(id) => self.changes[id as usize % CHANNELS].send_replace(()),
        }
    }

    /// Tells whether [`Signal::Queued`] was raised since the last call or within `time`. Only one thread may call it.
    pub(crate) fn wait_for_work(&self, time: Duration) -> bool {
        let waited = self.work_added.wait_timeout_while(lock(&self.has_work), time, |has_work| !*has_work);
        std::mem::take(&mut *waited.unwrap_or_else(PoisonError::into_inner).0)
    }

    pub(crate) fn watch(&self, id: i64) -> watch::Receiver<()> {
        self.changes[id as usize % CHANNELS].subscribe()
    }
}
