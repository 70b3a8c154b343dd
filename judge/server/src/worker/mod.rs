//! Claims submissions, and keeps their leases alive while other threads judge them.

mod job;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::Scope;
use std::time::{Duration, Instant};

use judge_engine::{Cancel, Error};
use tracing::{debug, error, info, warn};

use self::job::Job;
use crate::db::{Database, DbError, DbResult};
use crate::problems::ServedProblems;
use crate::secret::random;
use crate::settings::Machine;
use crate::store::{LEASE, WorkerStatus};

/// Progress is stored this often.
const TICK: Duration = Duration::from_millis(200);
const HEARTBEAT: Duration = Duration::from_secs(LEASE.as_secs() / 4);
/// The queue is also read this often without a signal, because an expiring lease raises none.
const POLL: Duration = Duration::from_millis(500);

pub(crate) struct Worker<'a> {
    database: &'a Database,
    problems: &'a ServedProblems,
    stop: &'a Cancel,
    status: WorkerStatus,
    claimed: Vec<Claimed>,
    reported: Option<Instant>,
    is_disconnected: bool,
}

struct Claimed {
    job: Arc<Job>,
    has_begun: bool,
    renewed: Instant,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(machine: &'a Machine, problems: &'a ServedProblems) -> Result<Self, Error> {
        let database = &machine.database;
        let stop = &machine.options.cancel;
        let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
        let id = format!("{host}-{}-{}", std::process::id(), random::<2>()?);
        let status = WorkerStatus { id, jobs: machine.jobs.get() as i64, revisions: String::new() };
        Ok(Self {
            database,
            problems,
            stop,
            status,
            claimed: Vec::new(),
            reported: None,
            is_disconnected: false,
        })
    }

    /// Runs until it is told to stop. What it has not finished by then goes back to the queue.
    pub(crate) fn run(mut self) {
        info!(worker = self.status.id, jobs = self.status.jobs, "worker started");
        std::thread::scope(|scope| {
            let mut has_work = true;
            let mut polled = Instant::now();
            while !self.stop.is_set() {
                self.claimed.retain(|claimed| !claimed.job.has_ended.load(Ordering::Acquire));
                has_work |= polled.elapsed() >= POLL;
                // Leases come first, so that after an outage it does not claim what it is judging.
                let outcome =
                    self.keep_alive().and_then(|()| if has_work { self.claim(scope) } else { Ok(()) });
                polled = if has_work { Instant::now() } else { polled };
                self.log_outage(outcome);
                self.begin(scope);
                has_work = self.database.signals().wait_for_work(TICK);
            }
            for claimed in self.claimed.iter().filter(|claimed| !claimed.has_begun) {
                let _ = self.database.give_back(&claimed.job.claim, false);
            }
        });
        // If this fails, the others soon stop counting on it anyway.
        let _ = self.database.unregister_worker(&self.status.id);
        info!(worker = self.status.id, "worker stopped");
    }

    fn keep_alive(&mut self) -> DbResult<()> {
        for Claimed { job, renewed, .. } in &mut self.claimed {
            if renewed.elapsed() >= if job.has_progress() { TICK } else { HEARTBEAT } {
                if !self.database.renew(&job.claim, &job.take_progress())? {
                    job.abandon();
                }
                *renewed = Instant::now();
            }
        }
        let revisions = self.problems.revisions();
        if self.is_disconnected
            || revisions != self.status.revisions
            || self.reported.is_none_or(|time| time.elapsed() >= HEARTBEAT)
        {
            self.status.revisions = revisions;
            self.database.register_worker(&self.status)?;
            self.reported = Some(Instant::now());
        }
        Ok(())
    }

    fn claim<'s>(&mut self, scope: &'s Scope<'s, 'a>) -> DbResult<()> {
        while self.has_room() {
            let lease = random::<16>().map_err(|error| DbError(error.to_string()))?;
            let Some(claim) = self.database.claim(&self.status.id, &lease, &self.status.revisions)? else {
                break;
            };
            debug!(submission = claim.id, attempt = claim.attempts, "claimed");
            let job = Arc::new(Job::new(claim));
            self.claimed.push(Claimed { job, has_begun: false, renewed: Instant::now() });
            self.begin(scope);
        }
        Ok(())
    }

    /// A result that is being stored needs no core, so the next submission begins meanwhile.
    fn has_room(&self) -> bool {
        let jobs = self.status.jobs as usize;
        let claimed = || self.claimed.iter().map(|claimed| &claimed.job);
        claimed().filter(|job| !job.is_judged.load(Ordering::Acquire)).count() < jobs
            && claimed().len() < 2 * jobs
            && !claimed().any(|job| job.is_suspect())
    }

    /// A submission that may have killed earlier workers runs alone, so that no other is blamed if it does so again.
    fn begin<'s>(&mut self, scope: &'s Scope<'s, 'a>) {
        let is_alone = self.claimed.len() == 1;
        let Self { database, problems, stop, .. } = *self;
        let waiting = self.claimed.iter_mut().filter(|claimed| !claimed.has_begun);
        for claimed in waiting.filter(|claimed| is_alone || !claimed.job.is_suspect()) {
            let job = Arc::clone(&claimed.job);
            match std::thread::Builder::new().spawn_scoped(scope, move || job.run(database, problems, stop)) {
                Ok(_) => claimed.has_begun = true,
                Err(error) => warn!(cause = error.to_string(), "cannot start a thread"),
            }
        }
    }

    /// An outage is logged when it begins and when it ends.
    fn log_outage(&mut self, outcome: DbResult<()>) {
        match &outcome {
            Err(DbError(cause)) if !self.is_disconnected => {
                error!(cause, "the database failed; trying again")
            }
            Ok(()) if self.is_disconnected => info!("the database is back"),
            _ => {}
        }
        self.is_disconnected = outcome.is_err();
    }
}
