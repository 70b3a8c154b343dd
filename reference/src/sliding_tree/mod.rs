//! Builds the complete tree in few slides.
//!
//! - `tree` searches for spanning trees that use exactly the board's tiles.
//! - `plan` sends each tile to a place in such a tree, which makes it an ordinary sliding puzzle.
//! - `beam` solves that puzzle with a beam search.
//! - `lines` finishes a row or a column wherever the beam stalls, so that every route ends.

mod beam;
mod grid;
mod lines;
mod plan;
mod tree;

use judge_problems::sliding_tree::{Board, validate};

use self::grid::Grid;
use self::plan::Plan;
use crate::Budget;

const PLANS: usize = 8;
/// Each round halves the plans and widens the beam.
const FIRST_WIDTH: usize = 32;
const LAST_WORK_WIDTH: usize = 128;
const LAST_TIMED_WIDTH: usize = 1 << 16;

/// The best answer found, as one line. A board whose tiles form no complete tree still gets a legal one.
pub fn solve(board: &Board, budget: Budget) -> String {
    let grid = Grid::new(board.size());
    let plans = tree::search(&grid, board.tiles(), PLANS, budget);
    let mut best = Answer::new(board, String::new()).max(Answer::new(board, lines::route(&grid, &plans[0])));

    let last_width = if budget.is_timed() { LAST_TIMED_WIDTH } else { LAST_WORK_WIDTH };
    let mut contenders: Vec<(u64, &Plan)> = plans.iter().map(|plan| (0, plan)).collect();
    let mut width = FIRST_WIDTH;
    while width <= last_width {
        for (score, plan) in &mut contenders {
            let Some(moves) = beam::route(&grid, plan, width, budget) else { return best.moves + "\n" };
            let answer = Answer::new(board, moves);
            *score = answer.score.max(*score);
            best = best.max(answer);
        }
        contenders.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
        contenders.truncate(contenders.len().div_ceil(2));
        width *= if contenders.len() > 1 { 4 } else { 2 };
    }
    best.moves + "\n"
}

/// Scored by the validator, so an illegal route can never be the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Answer {
    score: u64,
    moves: String,
}

impl Answer {
    fn new(board: &Board, mut moves: String) -> Self {
        moves.truncate(board.move_limit());
        Self { score: validate(board, moves.as_bytes()).score, moves }
    }
}
