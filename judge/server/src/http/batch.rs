//! Stores all waiting submissions in one commit, so that a burst of them waits for the disk only once.

use std::num::NonZeroU32;
use std::sync::mpsc;

use tokio::sync::oneshot;

use crate::db::{Database, DbError, DbResult};
use crate::limits::DATABASE_WAIT;
use crate::store::{NewSubmission, Receipt};

const MOST_IN_A_COMMIT: usize = 64;

/// Hands submissions to the thread that stores them.
pub(super) struct BatchWriter(mpsc::Sender<(NewSubmission, oneshot::Sender<DbResult<Receipt>>)>);

impl BatchWriter {
    pub(super) fn start(database: Database, rate: NonZeroU32) -> Self {
        let (sender, waiting) = mpsc::channel::<(_, oneshot::Sender<_>)>();
        std::thread::spawn(move || {
            for first in &waiting {
                let all = std::iter::once(first).chain(waiting.try_iter());
                let batch = all.filter(|(_, reply)| !reply.is_closed()).take(MOST_IN_A_COMMIT);
                let (submissions, replies): (Vec<_>, Vec<_>) = batch.unzip();
                let receipts = database.add_submissions(&submissions, rate.get());
                for (place, reply) in replies.into_iter().enumerate() {
                    let _ = reply.send(receipts.as_ref().map(|all| all[place]).map_err(DbError::clone));
                }
            }
        });
        Self(sender)
    }

    pub(super) async fn store(&self, submission: NewSubmission) -> DbResult<Receipt> {
        let (reply, receipt) = oneshot::channel();
        let _ = self.0.send((submission, reply));
        let receipt = tokio::time::timeout(DATABASE_WAIT, receipt).await.ok().and_then(Result::ok);
        receipt.unwrap_or_else(|| Err(DbError("it is too slow".to_owned())))
    }
}
