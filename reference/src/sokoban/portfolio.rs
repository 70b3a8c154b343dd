//! Gives the strategies turns, in rounds that grow longer, so that an easy level costs milliseconds.
//!
//! Turns are measured in work and lanes share nothing that changes, so the lane that wins is the same on any number of
//! threads: the first in order that ends in the earliest round.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use super::attempt::Attempt;
use super::moves::Move;
use super::search::End;
use super::strategy::{self, STEADY, SWEEPING};
use super::tables::Tables;
use crate::Unsolved;

/// A unit of work is about one cell looked at, and takes some nanoseconds.
const FIRST_TURN: usize = 100_000;
const LONGEST_TURN: usize = 10_000_000;
/// The work of all lanes, when there is no time limit.
const WORK_LIMIT: usize = 1_200_000_000;
/// What the searches hold. Tables that double and the allocator's waste come on top, within 1024 MiB.
const MEMORY_LIMIT: usize = 600 << 20;

/// The most work that goes into one plan.
const PATIENCE: usize = 30_000_000;
const RESTARTING_LANES: u64 = 4;
/// A drawn strategy gets this much work, times its term of Luby's sequence.
const SHORTEST_TRY: usize = 10_000_000;

struct Lane<'a> {
    attempt: Attempt<'a>,
    /// `None` for a lane that stays with its strategy.
    restarts: Option<Restarts>,
}

/// A search that goes wrong early may never recover, where another would be done at once. So these lanes keep starting
/// again, with a strategy drawn by chance.
struct Restarts {
    random: fastrand::Rng,
    count: usize,
}

impl Restarts {
    fn limit(&self) -> usize {
        SHORTEST_TRY * luby(self.count)
    }

    fn next<'a>(&mut self, tables: &'a Tables) -> Attempt<'a> {
        self.count += 1;
        Attempt::new(tables, strategy::draw(&mut self.random), PATIENCE.min(self.limit() / 3))
    }
}

/// 1, 1, 2, 1, 1, 2, 4, …, from `index` 1: each length gets the same share of the work.
fn luby(index: usize) -> usize {
    let half = 1 << index.ilog2();
    if index == 2 * half - 1 { half } else { luby(index + 1 - half) }
}

impl<'a> Lane<'a> {
    fn take_turn(&mut self, tables: &'a Tables, work: usize) -> Option<End> {
        if let Some(restarts) =
            self.restarts.as_mut().filter(|restarts| self.attempt.work() >= restarts.limit())
        {
            self.attempt = restarts.next(tables);
        }
        self.attempt.advance(work)
    }
}

/// The moves of a solution.
pub(super) fn find_moves(tables: &Tables) -> Result<Vec<Move>, Unsolved> {
    find_within(tables, MEMORY_LIMIT)
}

fn find_within(tables: &Tables, memory: usize) -> Result<Vec<Move>, Unsolved> {
    let (steady, restarting) =
        if tables.level.is_huge() { (&[SWEEPING][..], 1) } else { (&STEADY[..], RESTARTING_LANES) };
    let steady = steady
        .iter()
        .map(|&strategy| Lane { attempt: Attempt::new(tables, strategy, PATIENCE), restarts: None });
    let restarting = (0..restarting).map(|seed| {
        let mut restarts = Restarts { random: fastrand::Rng::with_seed(seed), count: 0 };
        Lane { attempt: restarts.next(tables), restarts: Some(restarts) }
    });
    let mut lanes: Vec<Lane> = steady.chain(restarting).collect();
    let mut turn = FIRST_TURN;
    let mut spent = 0;
    while tables.budget.is_timed() || spent < WORK_LIMIT {
        match play_round(tables, &mut lanes, turn) {
            Some(End::Solved(moves)) => return Ok(moves),
            // A search whose start was cut short proves nothing.
            _ if tables.budget.is_out_of_time() => return Err(Unsolved::GaveUp("time")),
            Some(End::Exhausted) => {
                return Err(Unsolved::Unsolvable("no order of pushes puts every box on a goal".to_owned()));
            }
            None => {}
        }
        spent += turn * lanes.len();
        turn = (2 * turn).min(LONGEST_TURN);
        while lanes.iter().map(|lane| lane.attempt.bytes()).sum::<usize>() > memory {
            let largest = (0..lanes.len()).max_by_key(|&index| lanes[index].attempt.bytes());
            lanes.remove(largest.expect("a lane holds the memory"));
        }
        if lanes.is_empty() {
            return Err(Unsolved::GaveUp("memory"));
        }
    }
    Err(Unsolved::GaveUp("work"))
}

/// Gives each lane a turn, and returns the end of the first one that has ended.
fn play_round<'a>(tables: &'a Tables, lanes: &mut [Lane<'a>], turn: usize) -> Option<End> {
    let helpers = tables.budget.threads().min(lanes.len()) - 1;
    let queue = Mutex::new(lanes.iter_mut().enumerate());
    let has_ended = AtomicBool::new(false);
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let play = || {
        let turns = std::iter::from_fn(|| if has_ended.load(Ordering::Relaxed) { None } else { next() });
        let end = turns.filter_map(|(index, lane)| Some((index, lane.take_turn(tables, turn)?))).next();
        end.inspect(|_| has_ended.store(true, Ordering::Relaxed))
    };
    std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let helpers: Vec<_> =
            (0..helpers).filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, play).ok()).collect();
        let own = play();
        let ends = helpers
            .into_iter()
            .filter_map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        ends.chain(own).min_by_key(|&(index, _)| index).map(|(_, end)| end)
    })
}

#[cfg(test)]
mod tests {
    use judge_problems::sokoban::generate;

    use super::*;
    use crate::Budget;
    use crate::sokoban::level::Level;

    #[test]
    fn each_length_of_try_gets_the_same_share() {
        assert_eq!((1..=15).map(luby).collect::<Vec<_>>(), [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
    }

    #[test]
    fn it_gives_up_when_no_lane_fits_in_memory() {
        let level = Level::new(&generate(1, &["boxes=12".to_owned()]).unwrap()).unwrap();
        let tables = Tables::new(&level, Budget::work());
        assert_eq!(find_within(&tables, 1000), Err(Unsolved::GaveUp("memory")));
        assert!(find_within(&tables, MEMORY_LIMIT).is_ok());
    }
}
