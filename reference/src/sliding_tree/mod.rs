//! Builds the complete tree in few slides. `docs/reference/sliding-tree-solver.md` explains it, in this order:
//!
//! 1. A `plan` gives each tile a home in a finished picture, on the `grid`.
//! 2. The `estimate` says how much work a plan needs, with `weights` that `training` learned.
//! 3. `trees` finds many plans of low estimates, and `twins` settles which of two equal tiles goes where.
//! 4. A `beam` search finds the route of a plan. The `router` keeps the beams within the budget.
//! 5. The `race` tries many plans with narrow beams, then the best with wide ones.
//! 6. `shorten` searches again between positions of the winning route.
//! 7. `lines` finishes a route if every beam stalls, and `partial` finds a picture if there is no exact tree.

mod annealing;
mod beam;
mod estimate;
mod grid;
mod lines;
mod partial;
mod plan;
mod race;
mod router;
mod shorten;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod training;
mod trees;
mod twins;
mod weights;

use judge_problems::sliding_tree::{Board, validate};

use self::estimate::Estimate;
use self::grid::{Direction, Grid, LETTERS};
use self::plan::Plan;
use self::router::Router;
use crate::budget::Budget;

/// The race chooses its candidates from at most this many plans.
const PLANS: usize = 1000;

/// The best answer found, as one line. A board whose tiles form no complete tree gets the largest one found.
pub fn solve(board: &Board, budget: Budget) -> String {
    let answer = |route: &[Direction]| -> String {
        let slides = route.iter().take(board.move_limit());
        slides.map(|&direction| LETTERS[usize::from(direction)]).chain(['\n']).collect()
    };
    let score = |answer: &str| validate(board, answer.as_bytes()).score;
    let idle = answer(&[]);
    if score(&idle) > 500_000 {
        return idle;
    }

    let grid = Grid::new(board.size());
    let tiles = grid.picture(board.tiles());
    let estimate = Estimate::new(&grid, weights::learned());
    let plans = trees::search(&estimate, &tiles, PLANS, budget).unwrap_or_else(|nearly| {
        vec![Plan::cheapest(&grid, &tiles, &partial::search(&grid, &tiles, &nearly, budget))]
    });
    let mut router = Router::new(&estimate, budget);
    let mut route = race::run(&mut router, &tiles, plans);
    shorten::run(&mut router, &tiles, &mut route);

    // With next to no time, a route may be longer than the rules allow, and its start worse than doing nothing.
    Some(answer(&route)).filter(|found| score(found) > score(&idle)).unwrap_or(idle)
}
