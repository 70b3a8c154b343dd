//! The thread that takes rosters and sends marks.
//!
//! Marks are worked out and not stored, so nothing announces that one has changed. Each round therefore compares all
//! released marks with what the platform has accepted. A round follows any request that may have changed something.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use judge_engine::Cancel;
use tracing::warn;

use super::delivery::{Delivery, State};
use super::exchange::Exchange;
use super::tool::Tool;
use crate::db::DbResult;
use crate::store::Released;
use crate::store::lti::Link;
use crate::threads::{lock, pause};

/// Without a request, rounds are this far apart.
const INTERVAL: Duration = Duration::from_secs(30);
/// They are this far apart while a released mark waits for the judge.
const SHORT_INTERVAL: Duration = Duration::from_secs(2);
/// After a round the thread rests this many times as long as the comparing took, and at least for [`SHORTEST_REST`].
const REST_FACTOR: u32 = 20;
const SHORTEST_REST: Duration = Duration::from_millis(100);

pub(crate) struct Sender {
    pub(crate) tool: Arc<Tool>,
    has_links: AtomicBool,
    wake: mpsc::SyncSender<()>,
    woken: Mutex<mpsc::Receiver<()>>,
}

#[derive(Default)]
struct Round {
    comparing: Duration,
    awaits_judge: bool,
}

impl Sender {
    pub(crate) fn new(tool: Tool) -> Self {
        let (wake, woken) = mpsc::sync_channel(1);
        Self { tool: Arc::new(tool), has_links: AtomicBool::new(true), wake, woken: Mutex::new(woken) }
    }

    /// Asks for a round.
    pub(crate) fn wake(&self) {
        // If the channel is full, a round has been asked for already.
        let _ = self.wake.try_send(());
    }

    /// Asks for a round, unless no course is linked.
    pub(crate) fn notice_change(&self) {
        if self.has_links.load(Ordering::Relaxed) {
            self.wake();
        }
    }

    /// Runs until `stop` is set and it is woken.
    pub(crate) fn run(&self, stop: &Cancel) {
        loop {
            let round = self.round(stop);
            if !pause(SHORTEST_REST.max(round.comparing * REST_FACTOR), stop) {
                return;
            }
            let _ =
                lock(&self.woken).recv_timeout(if round.awaits_judge { SHORT_INTERVAL } else { INTERVAL });
        }
    }

    fn round(&self, stop: &Cancel) -> Round {
        let mut round = Round::default();
        // A database that is away is reported by the rest of the service.
        let Ok(links) = self.tool.database.links() else { return round };
        self.has_links.store(!links.is_empty(), Ordering::Relaxed);
        for link in links.iter().take_while(|_| !stop.is_set()) {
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
            let deliveries = Delivery::all(database, link, assignment)?;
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
