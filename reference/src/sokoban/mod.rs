//! Solves Sokoban by feature-space search. `docs/reference/sokoban-solver.md` explains it, in this order:
//!
//! 1. `level`, `position`, `barriers` and `moves` know the board, and where one box can be taken.
//! 2. `reach` and `deadlock` prove positions dead.
//! 3. `planner` and `plan` find an order in which to fill the goals.
//! 4. `tables` and `features` describe a position by a few numbers.
//! 5. `cells`, `advisors`, `novelty`, `tree` and `search` search by those.
//! 6. `strategy`, `attempt` and `portfolio` run several searches in turns.
//! 7. `shorten` and `steps` make the answer.
//! 8. `difficulty` rates maps.

mod advisors;
mod attempt;
mod barriers;
mod cells;
mod deadlock;
mod difficulty;
mod features;
mod level;
mod moves;
mod novelty;
mod plan;
mod planner;
mod portfolio;
mod position;
mod reach;
mod search;
mod shorten;
#[cfg(test)]
mod soundness;
mod steps;
mod strategy;
mod tables;
mod tree;

use judge_problems::sokoban::{Board, validate};

use self::barriers::Barriers;
pub use self::difficulty::rate;
use self::level::{Level, Way};
use self::reach::Reach;
use self::tables::Tables;
use crate::{Budget, Unsolved};

/// A solution as one line of `U`, `D`, `L` and `R`. It need not be the shortest.
pub fn solve(board: &Board, budget: Budget) -> Result<String, Unsolved> {
    let level = Level::new(board)?;
    let reach = Reach::new(&level, Way::Forward, &mut Barriers::new(&level), &[]);
    if let Some(&cell) = level.origins(Way::Forward).iter().find(|&&cell| reach.targets[cell] == 0) {
        return Err(Unsolved::Unsolvable(format!("the box at {} can never reach a goal", level.place(cell))));
    }
    let tables = Tables::new(&level, budget);
    let is_solved = level.origins(Way::Forward) == level.targets(Way::Forward);
    let mut moves = if is_solved { Vec::new() } else { portfolio::find_moves(&tables)? };
    match shorten::shortest(&tables) {
        Some(shortest) => moves = shortest,
        None => shorten::shorten(&level, &mut moves, budget),
    }
    let answer = steps::spell(&level, &moves) + "\n";
    let review = validate(board, answer.as_bytes());
    assert!(review.accepted, "the solver's own answer is wrong: {}", review.message);
    Ok(answer)
}
