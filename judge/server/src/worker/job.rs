//! One claim, from the queue to its stored result, whether it is a submission or a run.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use judge_engine::internal::RunResult;
use judge_engine::{Cancel, Error};
use tracing::{error, warn};

use super::followers::Followers;
use crate::db::{Database, DbResult};
use crate::problems::{ServedProblem, ServedProblems};
use crate::store::{Claim, LEASE, Outcome};
use crate::threads::{lock, pause};

/// A job is done alone after this many workers have died while they had it.
const SUSPECT_AFTER: i64 = 2;
const MOST_DEATHS: i64 = 5;
/// The judge's own failures are retried, since another worker may have what this one lacks, such as a compiler.
const MOST_FAILURES: i64 = 5;
const RETRY: Duration = Duration::from_millis(250);
/// Progress is stored this often.
pub(super) const TICK: Duration = Duration::from_millis(200);
pub(super) const HEARTBEAT: Duration = Duration::from_secs(LEASE.as_secs() / 4);

#[derive(Default)]
pub(super) struct Job {
    pub(super) claim: Claim,
    pub(super) is_judged: AtomicBool,
    pub(super) has_ended: AtomicBool,
    pub(super) is_abandoned: Arc<AtomicBool>,
    /// These lines of progress are not stored yet.
    pub(super) progress: Mutex<String>,
    pub(super) lines: AtomicUsize,
    pub(super) followers: Followers,
}

pub(super) enum Ending {
    Judged(Outcome),
    Ran(RunResult),
    /// The job goes back to the queue, and this attempt does not count as a failure.
    Interrupted,
    Failed,
    /// It will not be tried again. The staff are told the `cause`, which may quote a hidden test or a validator.
    GivenUp {
        for_student: String,
        cause: String,
    },
}

impl Job {
    pub(super) fn new(claim: Claim) -> Self {
        Self { claim, ..Self::default() }
    }

    pub(super) fn is_suspect(&self) -> bool {
        (SUSPECT_AFTER..MOST_DEATHS).contains(&(self.claim.attempts - 1))
    }

    /// Renews the lease and stores the new progress, if that is due. A job that has lost its lease is abandoned.
    pub(super) fn keep_lease(&self, database: &Database, renewed: &mut Instant) -> DbResult<()> {
        if renewed.elapsed() >= TICK {
            self.followers.settle(database, &self.claim.lease)?;
        }
        let period = if lock(&self.progress).is_empty() { HEARTBEAT } else { TICK };
        if renewed.elapsed() >= period {
            let progress = std::mem::take(&mut *lock(&self.progress));
            if !database.renew(&self.claim, &progress)? {
                self.is_abandoned.store(true, Ordering::Relaxed);
            }
            *renewed = Instant::now();
        }
        Ok(())
    }

    /// Ends a job that cannot be done, because its problem is gone or because it kills every worker.
    pub(super) fn refusal(&self) -> Option<Ending> {
        let Claim { kind, problem, revision, attempts, .. } = &self.claim;
        if revision.is_empty() && !problem.is_empty() {
            Some(self.given_up("the server no longer has this problem", None))
        } else if *attempts > MOST_DEATHS {
            let cause = format!("{MOST_DEATHS} workers died while they judged this {}", kind.name());
            Some(self.given_up(&cause, None))
        } else {
            None
        }
    }

    /// Finds the job's problem, if this worker has the revision that the server has.
    pub(super) fn problem(&self, problems: &ServedProblems) -> Option<Arc<ServedProblem>> {
        let is_ready = |served: &Arc<ServedProblem>| {
            served.opened.revision() == self.claim.revision && !served.is_broken()
        };
        problems.get(&self.claim.problem).filter(is_ready)
    }

    pub(super) fn failed(&self, error: &Error) -> Ending {
        let kind = self.claim.kind.name();
        if self.claim.failures + 1 < MOST_FAILURES {
            let (submission, run) = self.claim.ids();
            warn!(submission, run, cause = error.to_string(), "cannot judge; giving it back");
            return Ending::Failed;
        }
        let for_student = match error {
            Error::Toolchain(_) => format!("the judge has no working toolchain for this {kind}"),
            _ => format!("the judge failed, through no fault of the {kind}"),
        };
        self.given_up(&for_student, Some(error))
    }

    fn given_up(&self, for_student: &str, error: Option<&Error>) -> Ending {
        let cause = error.map_or(for_student.to_owned(), Error::to_string);
        let (submission, run) = self.claim.ids();
        error!(submission, run, cause, "giving up");
        Ending::GivenUp { for_student: for_student.to_owned(), cause }
    }
}

/// Tries until the database answers, and gives `None` if the worker stops first.
pub(super) fn retry<T>(stop: &Cancel, attempt: impl Fn() -> DbResult<T>) -> Option<T> {
    loop {
        match attempt() {
            Ok(outcome) => return Some(outcome),
            Err(_) if pause(RETRY, stop) => {}
            Err(_) => return None,
        }
    }
}
