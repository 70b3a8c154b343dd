//! Searches for spanning trees that use exactly the board's tiles, near to where those tiles are.
//!
//! A `walk` goes from `tree` to tree. At first it is hot and steers by rough guesses, to find one whose `counts` are
//! exact. Then it cools, and each step is costed by its `fit`, which keeps a `matching` of tiles to cells. The best
//! exact trees on the way are kept in a `pool`.

mod counts;
mod fit;
mod matching;
mod pool;
mod tree;
mod walk;

use self::fit::Fit;
use self::pool::Pool;
use self::walk::{Acceptance, Walk};
use super::annealing::{Schedule, temperature};
use super::estimate::Estimate;
use super::grid::Picture;
use super::plan::Plan;
use crate::budget::Budget;

/// The clock is read, and the acceptance rule adjusted, once in this many steps.
const BATCH: u64 = 512;

/// The search for a first exact tree uses this acceptance rule, and at most this share of the time or these steps.
const FIRST: Acceptance = Acceptance { temperature: 40, penalty: 100 };
const FIRST_PERCENT: u32 = 60;
const FIRST_STEPS: u64 = 4_000_000;

/// The search for better trees gets this share of the time that is left, or this many steps.
const PERCENT: u32 = 50;
const STEPS: u64 = 200_000;
/// The final temperature is still high, because many good trees are worth more than the one best.
const HOT: i32 = 19;
const COLD: i32 = 13;
const PENALTY_AT_FIRST: i32 = 50;
const HIGHEST_PENALTY: i32 = 90;
/// The penalty is adjusted so that this many steps of a batch are on exact trees.
const EXACT_STEPS: u64 = 100;

/// Up to `wanted` plans, best first. If it finds no exact tree, it returns the one that came nearest.
pub(super) fn search(
    estimate: &Estimate,
    board: &Picture,
    wanted: usize,
    budget: Budget,
) -> Result<Vec<Plan>, Box<Picture>> {
    let grid = estimate.grid;
    let mut walk = Walk::new(grid, board);
    // Where no exact tree can exist, a near one is only a start for another search, and gets a tenth of the effort.
    let part = if counts::lines_pair_up(grid, board) { 1 } else { 10 };
    find_first(&mut walk, Schedule::new(budget, FIRST_PERCENT / part, FIRST_STEPS / u64::from(part)))?;
    walk.fit = Some(Fit::new(estimate, board, &walk.tree.picture));
    let mut pool = Pool::new(wanted);
    anneal(&mut walk, &mut pool, Schedule::new(budget, PERCENT, STEPS));
    Ok(pool.into_best().map(|(picture, position)| Plan::new(grid, board, picture, position)).collect())
}

/// Walks until the tree has exactly the board's tiles.
fn find_first(walk: &mut Walk, schedule: Schedule) -> Result<(), Box<Picture>> {
    let mut nearest = (walk.counts.errors(), walk.tree.picture);
    for _ in schedule.batches(BATCH).flat_map(|_| 0..BATCH) {
        if walk.counts.is_exact() {
            break;
        }
        if walk.step(FIRST) && walk.counts.errors() < nearest.0 {
            nearest = (walk.counts.errors(), walk.tree.picture);
        }
    }
    if walk.counts.is_exact() { Ok(()) } else { Err(Box::new(nearest.1)) }
}

fn anneal(walk: &mut Walk, pool: &mut Pool, schedule: Schedule) {
    let mut offer = |walk: &Walk| {
        if let Some(fit) = walk.fit.as_ref().filter(|_| walk.counts.is_exact()) {
            pool.offer(&walk.tree.picture, &fit.position, fit.cost());
        }
    };
    offer(walk);
    // The penalty is kept in 256ths, so that a change of one percent is not rounded away.
    let mut penalty = PENALTY_AT_FIRST * 256;
    for progress in schedule.batches(BATCH) {
        let acceptance = Acceptance { temperature: temperature(HOT, COLD, progress), penalty: penalty / 256 };
        let mut exact = 0;
        for _ in 0..BATCH {
            if walk.step(acceptance) {
                offer(walk);
            }
            exact += u64::from(walk.counts.is_exact());
        }
        // Too low a penalty finds no exact tree, and too high a one never leaves the first.
        penalty += if exact < EXACT_STEPS { penalty } else { -penalty } / 100;
        penalty = penalty.clamp(256, HIGHEST_PENALTY * 256);
    }
}
