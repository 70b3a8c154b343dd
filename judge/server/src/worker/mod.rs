//! Claims submissions and runs, and keeps their leases alive while other threads work on them.

mod followers;
mod job;
mod judging;
mod running;
mod thread;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::Scope;
use std::time::{Duration, Instant};

use judge_engine::Error;
use tracing::{debug, error, info, warn};

use self::job::{HEARTBEAT, Job, TICK};
use crate::db::{DbError, DbResult};
use crate::problems::ServedProblems;
use crate::secret::random;
use crate::settings::Machine;
use crate::store::{Claim, JobKind, WorkerStatus};

/// The queue is also read this often without a signal, because an expiring lease raises none.
const POLL: Duration = Duration::from_millis(500);

pub(crate) struct Worker<'a> {
    machine: &'a Machine,
    problems: &'a ServedProblems,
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
        let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
        let id = format!("{host}-{}-{}", std::process::id(), random::<2>()?);
        let status = WorkerStatus { id, jobs: machine.jobs.get() as i64, revisions: String::new() };
        Ok(Self { machine, problems, status, claimed: Vec::new(), reported: None, is_disconnected: false })
    }

    /// Runs until it is told to stop. What it has not finished by then goes back to the queue.
    pub(crate) fn run(mut self) {
        let Machine { database, options, .. } = self.machine;
        info!(worker = self.status.id, jobs = self.status.jobs, "worker started");
        std::thread::scope(|scope| {
            let mut has_work = true;
            let mut polled = Instant::now();
            while !options.cancel.is_set() {
                self.claimed.retain(|claimed| !claimed.job.has_ended.load(Ordering::Acquire));
                has_work |= polled.elapsed() >= POLL;
                // Leases are renewed first. Otherwise, after an outage, the worker could claim its own jobs again.
                let mut outcome = self.keep_alive();
                if has_work {
                    outcome = outcome.and_then(|()| self.claim(scope));
                    polled = Instant::now();
                }
                self.log_outage(outcome);
                self.begin(scope);
                has_work = database.signals().wait_for_work(TICK);
            }
            for claimed in self.claimed.iter().filter(|claimed| !claimed.has_begun) {
                let _ = database.give_back(&claimed.job.claim, false);
            }
        });
        // If this fails, the worker soon counts as dead anyway, since it no longer reports.
        let _ = database.unregister_worker(&self.status.id);
        info!(worker = self.status.id, "worker stopped");
    }

    fn keep_alive(&mut self) -> DbResult<()> {
        for Claimed { job, renewed, .. } in &mut self.claimed {
            job.keep_lease(&self.machine.database, renewed)?;
        }
        let revisions = self.problems.revisions();
        let is_due = self.reported.is_none_or(|time| time.elapsed() >= HEARTBEAT);
        if is_due || self.is_disconnected || revisions != self.status.revisions {
            self.status.revisions = revisions;
            self.machine.database.register_worker(&self.status)?;
            self.reported = Some(Instant::now());
        }
        Ok(())
    }

    fn claim<'s>(&mut self, scope: &'s Scope<'s, 'a>) -> DbResult<()> {
        while let Some(claim) = self.next_claim()? {
            let (submission, run) = claim.ids();
            debug!(submission, run, attempt = claim.attempts, "claimed");
            let job = Arc::new(Job::new(claim));
            self.claimed.push(Claimed { job, has_begun: false, renewed: Instant::now() });
            self.begin(scope);
        }
        Ok(())
    }

    /// The kind with fewer jobs under way goes first, so that submissions and runs share the cores evenly.
    fn next_claim(&self) -> DbResult<Option<Claim>> {
        let WorkerStatus { id, revisions, .. } = &self.status;
        let database = &self.machine.database;
        let mut kinds = [JobKind::Run, JobKind::Submission];
        kinds.sort_by_key(|&kind| self.under_way(kind));
        for kind in kinds.into_iter().filter(|&kind| self.has_room(kind)) {
            let lease = random::<16>().map_err(|error| DbError(error.to_string()))?;
            let claim = match kind {
                JobKind::Submission => database.claim_submission(id, &lease, revisions)?,
                JobKind::Run => database.claim_run(id, &lease, revisions)?,
            };
            if claim.is_some() {
                return Ok(claim);
            }
        }
        Ok(None)
    }

    /// A result that is being stored needs no core, so the next job begins meanwhile.
    fn under_way(&self, kind: JobKind) -> usize {
        let jobs = self.claimed.iter().map(|claimed| &claimed.job);
        jobs.filter(|job| job.claim.kind == kind && !job.is_judged.load(Ordering::Acquire)).count()
    }

    /// Tells whether a job of this kind may start. Runs may take every free core. A run may last minutes, so when a
    /// submission asks for room, runs count as taking at most half of the cores.
    fn has_room(&self, kind: JobKind) -> bool {
        let jobs = self.status.jobs as usize;
        let runs = self.under_way(JobKind::Run);
        let counted_runs = if kind == JobKind::Run { runs } else { runs.min(jobs / 2) };
        self.under_way(JobKind::Submission) + counted_runs < jobs
            && self.claimed.len() < 2 * jobs
            && !self.claimed.iter().any(|claimed| claimed.job.is_suspect())
    }

    /// A job that may have killed earlier workers is done alone, so that no other is blamed if it does so again.
    fn begin<'s>(&mut self, scope: &'s Scope<'s, 'a>) {
        let is_alone = self.claimed.len() == 1;
        let Self { machine, problems, .. } = *self;
        let waiting = self.claimed.iter_mut().filter(|claimed| !claimed.has_begun);
        for claimed in waiting.filter(|claimed| is_alone || !claimed.job.is_suspect()) {
            let job = Arc::clone(&claimed.job);
            match std::thread::Builder::new()
                .spawn_scoped(scope, move || thread::carry_out(&job, machine, problems))
            {
                Ok(_) => claimed.has_begun = true,
                Err(error) => warn!(cause = error.to_string(), "cannot start a thread"),
            }
        }
    }

    /// An outage is logged when it begins and when it ends.
    fn log_outage(&mut self, outcome: DbResult<()>) {
        match (&outcome, self.is_disconnected) {
            (Err(DbError(cause)), false) => error!(cause, "the database failed; trying again"),
            (Ok(()), true) => info!("the database is back"),
            _ => {}
        }
        self.is_disconnected = outcome.is_err();
    }
}
