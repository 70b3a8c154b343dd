//! Solves Sokoban by searching from both ends.
//!
//! - `level` numbers the floor and computes how far each cell is from each target.
//! - `position` holds one arrangement of boxes, and knows where the player can walk and which boxes are stuck.
//! - `corral` finds the few pushes that make all others needless.
//! - `search` pushes forward from the start and pulls backward from the solved board until the two meet.
//! - `steps` turns the pushes into the player's steps.

mod corral;
mod level;
mod position;
mod search;
mod steps;

use judge_problems::sokoban::{Board, validate};

use crate::{Budget, Unsolved};

/// A solution as one line of `U`, `D`, `L` and `R`. It need not be the shortest.
pub fn solve(board: &Board, budget: Budget) -> Result<String, Unsolved> {
    let level = level::Level::new(board)?;
    let pushes = search::find_pushes(&level, budget)?;
    let answer = steps::spell(&level, &pushes) + "\n";
    let review = validate(board, answer.as_bytes());
    assert!(review.accepted, "the solver's own answer is wrong: {}", review.message);
    Ok(answer)
}
