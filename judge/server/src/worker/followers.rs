//! After a quick run, its thread does the next runs of the same lane too. They are claimed in one statement, and all
//! results are stored in another, since the database would otherwise cost more than the programs do.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use judge_engine::internal::RunResult;
use tracing::debug;

use crate::db::{Database, DbResult};
use crate::settings::Machine;
use crate::store::{Claim, Follower};
use crate::threads::lock;

/// A job claims as many followers as it expects to do in this time. It begins none after twice this time.
const SLICE: Duration = Duration::from_millis(50);
const MOST_FOLLOWERS: usize = 50;

/// The followers of one job that are not under way.
#[derive(Default)]
pub(super) struct Followers(Mutex<State>);

#[derive(Default)]
struct State {
    waiting: VecDeque<Follower>,
    to_give_back: Vec<i64>,
    results: Vec<(i64, RunResult)>,
}

impl Followers {
    /// Takes the `result` of the `first` run, which took `time`, and does its followers. Nothing is stored until the
    /// caller calls [`Self::settle`].
    pub(super) fn run(&self, machine: &Machine, first: &Claim, result: RunResult, time: Duration) {
        lock(&self.0).results.push((first.id, result));
        let most = (SLICE.div_duration_f64(time) as usize).min(MOST_FOLLOWERS);
        if most < 2 {
            return;
        }
        // If this fails, whatever was claimed is taken up again once its lease has expired.
        let claimed = machine.database.claim_followers(first, most, machine.jobs.get()).unwrap_or_default();
        lock(&self.0).waiting = claimed.into();
        let started = Instant::now();
        let next = || lock(&self.0).waiting.pop_front();
        while started.elapsed() < 2 * SLICE
            && let Some(follower) = next()
        {
            match try_run(machine, &follower) {
                Some(result) => lock(&self.0).results.push((follower.id, result)),
                // It is tried again by itself, where its failures are counted and logged.
                None => return lock(&self.0).to_give_back.push(follower.id),
            }
        }
    }

    /// Stores the results so far, and gives back the followers that have not begun. The worker calls this too, so that
    /// a follower which turns out to be slow keeps no other waiting.
    pub(super) fn settle(&self, database: &Database, lease: &str) -> DbResult<()> {
        let State { waiting, to_give_back, results } = &mut *lock(&self.0);
        to_give_back.extend(waiting.drain(..).map(|follower| follower.id));
        if !results.is_empty() {
            database.finish_runs(lease, results)?.into_iter().for_each(|run| debug!(run, "ran"));
            results.clear();
        }
        if !to_give_back.is_empty() {
            database.give_back_followers(lease, to_give_back)?;
            to_give_back.clear();
        }
        Ok(())
    }
}

/// The signal that stops the worker may have reached the program too, so no result counts after it.
fn try_run(machine: &Machine, follower: &Follower) -> Option<RunResult> {
    let request = follower.request().ok()?;
    let result = catch_unwind(AssertUnwindSafe(|| machine.runner.run(&request, &follower.token))).ok()?;
    result.ok().filter(|_| !machine.options.cancel.is_set())
}
