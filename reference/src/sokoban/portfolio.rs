//! Gives the strategies turns, in rounds that grow longer, so that an easy level costs milliseconds.
//!
//! Turns are measured in work and lanes share nothing that changes, so the lane that wins is the same on any number of
//! threads: the first in order that ends in the earliest round.

use std::panic::resume_unwind;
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
/// The searches may hold this much. Tables that double and the allocator's waste come on top, within 1024 MiB.
const MEMORY_LIMIT: usize = 600 << 20;

/// The most work that goes into one plan.
const MOST_PLANNING: usize = 30_000_000;
const RESTARTING_LANES: u64 = 4;
/// A drawn strategy gets this much work, times its term of Luby's sequence.
const SHORTEST_TRY: usize = 10_000_000;

struct Lane<'a> {
    attempt: Attempt<'a>,
    /// A lane with a random generator restarts, and one without stays with its strategy. A search that goes wrong early
    /// may never recover where another would be done at once, so a restart draws a new strategy by chance.
    random: Option<fastrand::Rng>,
    tries: usize,
}

/// Luby's sequence is 1, 1, 2, 1, 1, 2, 4, …, from `index` 1. It gives each length the same share of the work.
fn luby(index: usize) -> usize {
    let half = 1 << index.ilog2();
    if index == 2 * half - 1 { half } else { luby(index + 1 - half) }
}

impl<'a> Lane<'a> {
    /// Starts a restarting lane's try with this number, which counts from 1.
    fn drawn(tables: &'a Tables, mut random: fastrand::Rng, tries: usize) -> Self {
        let most_planning = MOST_PLANNING.min(SHORTEST_TRY * luby(tries) / 3);
        let attempt = Attempt::new(tables, strategy::draw(&mut random), most_planning);
        Self { attempt, random: Some(random), tries }
    }

    fn take_turn(&mut self, tables: &'a Tables, work: usize) -> Option<End> {
        let is_spent = self.attempt.work() >= SHORTEST_TRY * luby(self.tries);
        if let Some(random) = self.random.take_if(|_| is_spent) {
            *self = Self::drawn(tables, random, self.tries + 1);
        }
        self.attempt.advance(work)
    }
}

pub(super) fn find_moves(tables: &Tables) -> Result<Vec<Move>, Unsolved> {
    find_within(tables, MEMORY_LIMIT)
}

fn find_within(tables: &Tables, memory: usize) -> Result<Vec<Move>, Unsolved> {
    let steady = if tables.level.is_huge() { &[SWEEPING][..] } else { &STEADY };
    let restarting = if tables.level.is_huge() { 1 } else { RESTARTING_LANES };
    let steady = steady.iter().map(|&strategy| Attempt::new(tables, strategy, MOST_PLANNING));
    let steady = steady.map(|attempt| Lane { attempt, random: None, tries: 1 });
    let restarting = (0..restarting).map(|seed| Lane::drawn(tables, fastrand::Rng::with_seed(seed), 1));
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
    let helpers = tables.budget.threads.get().min(lanes.len()) - 1;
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
        let results = helpers.into_iter().map(|helper| helper.join());
        let ends = results.filter_map(|result| result.unwrap_or_else(|panic| resume_unwind(panic)));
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
