//! Rates a map by the simplest search that solves it.

use judge_problems::sokoban::Board;

use super::attempt::Attempt;
use super::level::{Level, Way};
use super::portfolio;
use super::search::End;
use super::strategy::{BREADTH_FIRST, GREEDY, Strategy};
use super::tables::Tables;
use crate::budget::Budget;

const FEW: usize = 300;
const MANY: usize = 10_000;

/// How hard a map is, by the positions that a search over pushes with deadlock detection stores before it is solved.
///
/// | rating | solved by |
/// |---|---|
/// | 1, 2 | a breadth-first search, with under 300 or 10,000 positions |
/// | 3, 4 | a best-first search, likewise |
/// | 5 | [`super::solve`] under [`Budget::work`] |
/// | `None` | none of these |
pub fn rate(board: &Board) -> Option<usize> {
    let level = Level::new(board).ok()?;
    let tables = Tables::new(&level, Budget::work());
    let best_first = Strategy { ways: &[Way::Forward], ..GREEDY };
    let rating =
        |strategy: Strategy, lower: usize| Some(lower + usize::from(positions(&tables, strategy)? >= FEW));
    rating(BREADTH_FIRST, 1)
        .or_else(|| rating(best_first, 3))
        .or_else(|| portfolio::find_moves(&tables).is_ok().then_some(5))
}

/// The positions that `strategy` needs, if they are fewer than [`MANY`].
fn positions(tables: &Tables, strategy: Strategy) -> Option<usize> {
    let mut attempt = Attempt::new(tables, strategy, 0);
    let mut end = None;
    while end.is_none() && attempt.positions() < MANY {
        end = attempt.advance(10_000);
    }
    Some(attempt.positions()).filter(|&count| count < MANY && matches!(end, Some(End::Solved(_))))
}
