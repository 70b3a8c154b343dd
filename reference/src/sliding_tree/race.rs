//! Finds out which plan has the shortest route, by a race in rounds.
//!
//! The estimate picks the first candidates. Every round costs the same, so the fewer plans are left, the wider their beams.

use super::grid::{Direction, Picture};
use super::plan::Plan;
use super::router::{Route, Router, slides_for};
use super::{lines, twins};

/// The race gets this share of the router's allowance. The rest is left for shortening the winner's route.
const RACE_PERCENT: u64 = 85;
/// Settling the twins of a plan is charged as this many positions of the allowance for each cell of the board.
const SETTLE_EVERY: u64 = 200;
/// One plan in this many goes on to the next round.
const THINNING: usize = 3;
/// An estimate that is higher by this much means about one more slide.
const ESTIMATE_OF_A_SLIDE: i32 = 100;

struct Candidate {
    plan: Plan,
    /// How long its next route is expected to be, on the scale of the estimate. Only the order matters.
    expected: i32,
}

/// The shortest route that is found for any of `plans`, which come best first.
pub(super) fn run(router: &mut Router, board: &Picture, plans: Vec<Plan>) -> Vec<Direction> {
    let mut candidates = rank(router, plans);
    let mut length = slides_for(candidates[0].plan.position.distance(router.estimate.grid));
    // More work is shared evenly between more candidates and wider beams.
    let first_size = ((router.allowance() / length).isqrt() / 4).clamp(1, candidates.len() as u64);
    let thinned = |&count: &usize| (count > 1).then(|| count.div_ceil(THINNING));
    let sizes: Vec<usize> = std::iter::successors(Some(first_size as usize), thinned).collect();
    let spared = router.allowance() * (100 - RACE_PERCENT) / 100;

    let mut best = Route::none();
    let mut best_picture = candidates[0].plan.picture;
    for (round, &count) in sizes.iter().enumerate() {
        candidates.truncate(count);
        let share = router.allowance().saturating_sub(spared) / (sizes.len() - round) as u64;
        let width = share / count as u64 / length;
        for candidate in &mut candidates {
            // A route that is a quarter longer than the best is given up.
            let most_slides = if best.is_complete() { best.slides.len() * 5 / 4 } else { usize::MAX };
            let route = router.route(&candidate.plan, width, most_slides);
            let slides =
                if route.is_complete() { route.slides.len() } else { most_slides.min(2 * length as usize) };
            // The result of a narrow beam is partly luck, so the earlier expectation keeps some weight.
            candidate.expected = (3 * candidate.expected + 7 * ESTIMATE_OF_A_SLIDE * slides as i32) / 10;
            if route.beats(&best) {
                best = route;
                best_picture = candidate.plan.picture;
            }
        }
        candidates.sort_by_key(|candidate| candidate.expected);
        if best.is_complete() {
            length = best.slides.len() as u64 * 21 / 20 + 1;
        }
    }
    if !best.is_complete() {
        // The rest is done line by line. The beam's trades are not in the slides, so the tiles are matched afresh.
        let grid = router.estimate.grid;
        let tiles = Plan::of_route(grid, board, &best.slides).picture;
        best.slides.extend(lines::route(grid, Plan::cheapest(grid, &tiles, &best_picture)));
    }
    best.slides
}

/// Settles the twins of as many plans as can be afforded, and sorts those by their estimates.
fn rank(router: &Router, plans: Vec<Plan>) -> Vec<Candidate> {
    let allowance = router.allowance();
    let affordable = allowance / (SETTLE_EVERY * router.estimate.grid.cells.len() as u64);
    let mut candidates = Vec::new();
    for mut plan in plans {
        candidates.push(Candidate { expected: twins::settle(router.estimate, &mut plan), plan });
        // A board with very many twins takes far longer than `SETTLE_EVERY` assumes.
        if candidates.len() as u64 >= affordable || router.allowance() < allowance / 4 * 3 {
            break;
        }
    }
    candidates.sort_by_key(|candidate| candidate.expected);
    candidates
}
