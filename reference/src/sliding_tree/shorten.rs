//! Shortens a route by searching again between two of its positions, forwards or backwards.
//!
//! A beam is surest near its goal, and here the goal is often a position that the first beam only passed through.

use fastrand::Rng;

use super::grid::{Direction, Picture, undoing};
use super::plan::Plan;
use super::router::Router;
use super::twins;

/// The budget is divided between this many searches. Some end early, which leaves room for more.
const TRIES: u64 = 12;

/// Spends what is left of the router's budget.
pub(super) fn run(router: &mut Router, board: &Picture, route: &mut Vec<Direction>) {
    let grid = router.estimate.grid;
    let mut random = Rng::with_seed(0);
    let share = router.allowance() / TRIES;
    for _ in 0..2 * TRIES {
        let length = route.len() * random.u32(30..=70) as usize / 100;
        if length < 4 || router.allowance() <= share / 4 {
            return;
        }
        let middle = random.u32(..route.len() as u32) as usize;
        let start = middle.saturating_sub(length / 2).min(route.len() - length);
        let stretch = start..start + length;
        let is_backwards = random.bool();
        let turned = |slides: &[Direction]| if is_backwards { undoing(slides) } else { slides.to_vec() };

        let before = &route[..if is_backwards { stretch.end } else { stretch.start }];
        let tiles = Plan::of_route(grid, board, before).picture;
        let mut plan = Plan::of_route(grid, &tiles, &turned(&route[stretch.clone()]));
        twins::settle(router.estimate, &mut plan);
        let found = router.route(&plan, share / length as u64, length);
        if found.is_complete() {
            route.splice(stretch, turned(&found.slides));
        }
    }
}
