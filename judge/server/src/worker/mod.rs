//! Claims submissions, and keeps their leases alive while other threads judge them.

mod job;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::Scope;
use std::time::{Duration, Instant};

use judge_engine::{Cancel, Error};
use tracing::{debug, error, info, warn};

use self::job::Job;
use crate::db::{Database, Lost};
use crate::secret::random;
use crate::shelf::Shelf;
use crate::store::{LEASE, Presence};

/// How often progress is passed on.
const TICK: Duration = Duration::from_millis(200);
const HEARTBEAT: Duration = Duration::from_secs(LEASE.as_secs() / 4);
/// How often the queue is looked at without a signal, which a lease that lapses does not give.
const POLL: Duration = Duration::from_millis(500);

pub(crate) struct Worker<'a> {
    database: &'a Database,
    shelf: &'a Shelf,
    stop: &'a Cancel,
    presence: Presence,
    held: Vec<Held>,
    reported: Option<Instant>,
    is_cut_off: bool,
}

struct Held {
    job: Arc<Job>,
    has_begun: bool,
    renewed: Instant,
}

impl<'a> Worker<'a> {
    pub(crate) fn new(
        database: &'a Database,
        shelf: &'a Shelf,
        jobs: usize,
        stop: &'a Cancel,
    ) -> Result<Self, Error> {
        let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
        let id = format!("{host}-{}-{}", std::process::id(), random::<2>()?);
        let presence = Presence { id, jobs: jobs as i64, revisions: String::new() };
        Ok(Self { database, shelf, stop, presence, held: Vec::new(), reported: None, is_cut_off: false })
    }

    /// Until it is told to stop. What it has not finished by then goes back to the queue.
    pub(crate) fn run(mut self) {
        info!(worker = self.presence.id, jobs = self.presence.jobs, "worker started");
        std::thread::scope(|scope| {
            let mut has_work = true;
            let mut polled = Instant::now();
            while !self.stop.is_set() {
                self.held.retain(|held| !held.job.has_ended.load(Ordering::Acquire));
                has_work |= polled.elapsed() >= POLL;
                // Leases come first, so that after an outage it does not claim what it is judging.
                let outcome =
                    self.keep_alive().and_then(|()| if has_work { self.claim(scope) } else { Ok(()) });
                polled = if has_work { Instant::now() } else { polled };
                self.tell(outcome);
                self.begin(scope);
                has_work = self.database.signals().wait_for_work(TICK);
            }
            for held in self.held.iter().filter(|held| !held.has_begun) {
                let _ = self.database.give_back(&held.job.claim, false);
            }
        });
        // If this fails, the others soon stop counting on it anyway.
        let _ = self.database.report_out(&self.presence.id);
        info!(worker = self.presence.id, "worker stopped");
    }

    fn keep_alive(&mut self) -> Result<(), Lost> {
        for Held { job, renewed, .. } in &mut self.held {
            if renewed.elapsed() >= if job.has_news() { TICK } else { HEARTBEAT } {
                if !self.database.renew(&job.claim, &job.take_news())? {
                    job.abandon();
                }
                *renewed = Instant::now();
            }
        }
        let revisions = self.shelf.revisions();
        if self.is_cut_off
            || revisions != self.presence.revisions
            || self.reported.is_none_or(|time| time.elapsed() >= HEARTBEAT)
        {
            self.presence.revisions = revisions;
            self.database.report_in(&self.presence)?;
            self.reported = Some(Instant::now());
        }
        Ok(())
    }

    fn claim<'s>(&mut self, scope: &'s Scope<'s, 'a>) -> Result<(), Lost> {
        while self.has_room() {
            let lease = random::<16>().map_err(|error| Lost(error.to_string()))?;
            let Some(claim) = self.database.claim(&self.presence.id, &lease, &self.presence.revisions)?
            else {
                break;
            };
            debug!(submission = claim.id, attempt = claim.attempts, "claimed");
            self.held.push(Held {
                job: Arc::new(Job::new(claim)),
                has_begun: false,
                renewed: Instant::now(),
            });
            self.begin(scope);
        }
        Ok(())
    }

    /// A result that is being stored needs no core, so the next submission begins meanwhile.
    fn has_room(&self) -> bool {
        let jobs = self.presence.jobs as usize;
        let held = || self.held.iter().map(|held| &held.job);
        held().filter(|job| !job.is_judged.load(Ordering::Acquire)).count() < jobs
            && held().len() < 2 * jobs
            && !held().any(|job| job.is_suspect())
    }

    /// A suspect waits until it is alone, so that if it kills the worker, no other submission gets the blame.
    fn begin<'s>(&mut self, scope: &'s Scope<'s, 'a>) {
        let is_alone = self.held.len() == 1;
        let database = self.database;
        let shelf = self.shelf;
        let stop = self.stop;
        for held in
            self.held.iter_mut().filter(|held| !held.has_begun && (is_alone || !held.job.is_suspect()))
        {
            let job = Arc::clone(&held.job);
            match std::thread::Builder::new().spawn_scoped(scope, move || job.run(database, shelf, stop)) {
                Ok(_) => held.has_begun = true,
                Err(fault) => warn!(cause = fault.to_string(), "cannot start a thread"),
            }
        }
    }

    /// An outage is logged when it begins and when it ends.
    fn tell(&mut self, outcome: Result<(), Lost>) {
        match &outcome {
            Err(Lost(cause)) if !self.is_cut_off => error!(cause, "the database failed; trying again"),
            Ok(()) if self.is_cut_off => info!("the database is back"),
            _ => {}
        }
        self.is_cut_off = outcome.is_err();
    }
}
