//! Hints that the database has changed. They only save waiting: whoever needs one also polls.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use tokio::sync::watch;

use crate::threads::lock;

/// Submissions share a fixed number of channels, so that none need be registered or removed.
const CHANNELS: usize = 256;

#[derive(Clone, Copy)]
pub(crate) enum Signal {
    /// There may be work to claim.
    Queued,
    /// The submission or the run with this id has got further.
    Changed(i64),
}

pub(crate) struct Signals {
    work_added: mpsc::SyncSender<()>,
    has_work: Mutex<mpsc::Receiver<()>>,
    changes: [watch::Sender<()>; CHANNELS],
}

impl Default for Signals {
    fn default() -> Self {
        let changes = std::array::from_fn(|_| watch::Sender::new(()));
        let (work_added, has_work) = mpsc::sync_channel(1);
        Self { work_added, has_work: Mutex::new(has_work), changes }
    }
}

impl Signals {
    pub(crate) fn raise(&self, signal: Signal) {
        match signal {
            // If the channel is full, the signal is already waiting in it.
            Signal::Queued => _ = self.work_added.try_send(()),
            Signal::Changed(id) => self.changes[id as usize % CHANNELS].send_replace(()),
        }
    }

    /// Tells whether [`Signal::Queued`] was raised since the last call or within `time`. Only one thread may call it.
    pub(crate) fn wait_for_work(&self, time: Duration) -> bool {
        lock(&self.has_work).recv_timeout(time).is_ok()
    }

    pub(crate) fn watch(&self, id: i64) -> watch::Receiver<()> {
        self.changes[id as usize % CHANNELS].subscribe()
    }
}
