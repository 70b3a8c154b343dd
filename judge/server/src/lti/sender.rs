//! The thread that takes rosters and sends marks.
//!
//! Marks are worked out and not stored, so nothing announces that one has changed. Each round therefore compares all
//! released marks with what the platform has accepted. A round follows any request that may have changed something.

use std::collections::BTreeSet;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use judge_engine::Cancel;
use tracing::warn;

use super::delivery::{Delivery, State};
use super::exchange::Exchange;
use super::tool::Tool;
use crate::db::DbResult;
use crate::gradebook_cache::Gradebooks;
use crate::store::Released;
use crate::store::lti::Link;
use crate::threads::lock;

/// Rounds are this far apart if there is no request, or no course is linked.
const INTERVAL: Duration = Duration::from_secs(30);
/// They are this far apart while a released mark waits for the judge.
const SHORT_INTERVAL: Duration = Duration::from_secs(2);
/// After a round the thread rests this many times as long as the comparing took, and at least for [`SHORTEST_REST`].
const REST_FACTOR: u32 = 20;
const SHORTEST_REST: Duration = Duration::from_millis(100);

pub(crate) struct Sender {
    pub(crate) tool: Arc<Tool>,
    gradebooks: Arc<Gradebooks>,
    wanted: Mutex<Wanted>,
    woken: Condvar,
}

#[derive(Default)]
struct Wanted {
    /// Something may have changed since the last round began.
    round: bool,
    /// A teacher waits for these courses, so they are updated even during a rest.
    courses: BTreeSet<i64>,
}

#[derive(Default)]
struct Round {
    has_links: bool,
    comparing: Duration,
    awaits_judge: bool,
}

impl Sender {
    pub(crate) fn new(tool: Tool, gradebooks: Arc<Gradebooks>) -> Self {
        Self { tool: Arc::new(tool), gradebooks, wanted: Mutex::default(), woken: Condvar::new() }
    }

    /// Asks for a round, which begins once the rest after the last one is over.
    pub(crate) fn notice_change(&self) {
        if !std::mem::replace(&mut lock(&self.wanted).round, true) {
            self.woken.notify_one();
        }
    }

    /// Has one course updated as soon as the thread is free.
    pub(crate) fn hurry(&self, course: i64) {
        lock(&self.wanted).courses.insert(course);
        self.woken.notify_one();
    }

    /// Makes the thread see that it has been told to stop.
    pub(crate) fn wake(&self) {
        let _wanted = lock(&self.wanted);
        self.woken.notify_one();
    }

    pub(crate) fn run(&self, stop: &Cancel) {
        while !stop.is_set() {
            let round = self.round(None, stop);
            let ended = Instant::now();
            let usual = if round.awaits_judge { SHORT_INTERVAL } else { INTERVAL };
            let rest =
                if round.has_links { SHORTEST_REST.max(round.comparing * REST_FACTOR) } else { INTERVAL };
            let mut earliest = ended + rest;
            while let Some(course) = self.wait(earliest, ended + rest.max(usual), stop) {
                self.round(Some(course), stop);
                if !round.has_links {
                    // This may be the first link.
                    earliest = ended;
                }
            }
        }
    }

    /// Waits for a course that is hurried. It gives none if it is time for a round, or to stop.
    fn wait(&self, earliest: Instant, latest: Instant, stop: &Cancel) -> Option<i64> {
        let mut wanted = lock(&self.wanted);
        while !stop.is_set() {
            if let Some(course) = wanted.courses.pop_first() {
                return Some(course);
            }
            let next = if wanted.round { earliest } else { latest };
            let Some(left) = next.checked_duration_since(Instant::now()) else { break };
            wanted = self.woken.wait_timeout(wanted, left).unwrap_or_else(PoisonError::into_inner).0;
        }
        wanted.round = false;
        None
    }

    /// Updates all linked courses, or `only` one.
    fn round(&self, only: Option<i64>, stop: &Cancel) -> Round {
        // A database that is away is reported by the rest of the service.
        let links = self.tool.database.links().unwrap_or_default();
        let mut round = Round { has_links: !links.is_empty(), ..Round::default() };
        for link in
            links.iter().filter(|link| only.is_none_or(|course| course == link.course) && !stop.is_set())
        {
            if let Err(error) = self.update(link, &mut round, stop) {
                warn!(course = link.course, cause = error.to_string(), "cannot update a linked course");
            }
        }
        round
    }

    fn update(&self, link: &Link, round: &mut Round, stop: &Cancel) -> DbResult<()> {
        let database = &self.tool.database;
        let Some(platform) = database.platform(link.platform)? else { return Ok(()) };
        let mut exchange = Exchange::new(&self.tool, &platform, link, stop);
        exchange.take_roster()?;
        let assignments = database.assignments(link.course)?;
        let released = assignments.iter().filter(|assignment| assignment.released == Released::Marks);
        for assignment in released.take_while(|_| !stop.is_set()) {
            let started = Instant::now();
            let marks = self.gradebooks.of_assignment(assignment)?;
            let deliveries = Delivery::all(database, link, assignment, &marks)?;
            round.comparing += started.elapsed();
            round.awaits_judge |= deliveries.iter().any(|delivery| matches!(delivery.state, State::Judging));
            let due = Vec::from_iter(deliveries.iter().filter(|delivery| delivery.is_due(assignment.now)));
            if !due.is_empty() {
                exchange.send_marks(assignment, &due)?;
            }
        }
        Ok(())
    }
}
