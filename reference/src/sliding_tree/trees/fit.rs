//! How well the board's tiles fit a tree: the travel cost of the cheapest matching, and the estimate's terms for pairs.

use super::matching::{Costs, Matching};
use crate::sliding_tree::estimate::Estimate;
use crate::sliding_tree::grid::{Cell, KINDS, Kind, Picture};
use crate::sliding_tree::plan::Position;

/// What the estimate's terms for pairs weigh beside the travel costs, in 256ths.
const PAIRS_WEIGHT: i32 = 33;
/// The pairs are looked at unless the travel costs alone are too high by more than this.
const PAIRS_SLACK: i32 = 50;

/// A cell of the tree, its old kind and its new one.
pub(super) type Change = (Cell, Kind, Kind);

pub(super) struct Fit<'a> {
    estimate: &'a Estimate<'a>,
    table: Costs,
    matching: Matching,
    pub(super) position: Position,
    travel: i32,
    pairs: i32,
}

impl<'a> Fit<'a> {
    /// `tree` has the same tiles as `board`.
    pub(super) fn new(estimate: &'a Estimate<'a>, board: &Picture, tree: &Picture) -> Self {
        let grid = estimate.grid;
        let table = Costs::new(grid, board);
        let matching = Matching::new(&table);
        let position = Position::undecided(grid, grid.empty_square(board));
        let mut fit = Self { estimate, table, matching, position, travel: 0, pairs: 0 };
        grid.cells.iter().for_each(|&cell| _ = fit.try_changes(&[(cell, 0, tree[cell])], i32::MAX / 2));
        fit
    }

    /// Only differences between costs mean anything.
    pub(super) fn cost(&self) -> i32 {
        self.travel + self.pairs * PAIRS_WEIGHT / 256
    }

    /// Follows up to four changes of the tree, if that adds no more than `limit` to the cost.
    pub(super) fn try_changes(&mut self, changes: &[Change], limit: i32) -> bool {
        let mut matching = self.matching;
        let mut travel = 0;
        // A kind that both loses a cell and gains one needs only one shift, and never more spare tiles than before.
        let mut gained = [(Cell::NOWHERE, 0); 4];
        gained.iter_mut().zip(changes).for_each(|(gained, &(cell, _, new))| *gained = (cell, new));
        for &(cell, old, _) in changes.iter().filter(|&&(_, old, _)| old != 0) {
            let successor = gained.iter_mut().find(|(_, kind)| *kind == old);
            let successor = successor.map_or(Cell::NOWHERE, |successor| std::mem::take(successor).0);
            travel += matching.replace(&self.table, old, cell, successor);
        }
        for (cell, kind) in gained.into_iter().filter(|&(_, kind)| kind != 0) {
            travel += matching.replace(&self.table, kind, Cell::NOWHERE, cell);
        }
        if travel > limit + PAIRS_SLACK {
            return false;
        }

        let mut position = self.position;
        let touched = changes.iter().fold(0_u16, |kinds, &(_, old, new)| kinds | 1 << old | 1 << new);
        let pairs = self.follow(&matching, touched, &mut position);
        if travel + pairs * PAIRS_WEIGHT / 256 > limit {
            return false;
        }
        self.matching = matching;
        self.position = position;
        self.travel += travel;
        self.pairs += pairs;
        true
    }

    /// Gives the tiles of the `touched` kinds their homes in `matching`, and returns what that adds to the pairs.
    fn follow(&self, matching: &Matching, touched: u16, position: &mut Position) -> i32 {
        let mut change = 0;
        for kind in (1..KINDS as Kind).filter(|kind| touched & 1 << kind != 0) {
            for (cell, old, new) in self.table.differences(kind, &self.matching, matching) {
                change += self.estimate.set_home(position, cell, new);
                // Another tile may have taken the old home already.
                if position.cells[old] == cell {
                    change += self.estimate.set_cell(position, old, Cell::NOWHERE);
                }
                if new != Cell::NOWHERE {
                    change += self.estimate.set_cell(position, new, cell);
                }
            }
        }
        change
    }
}

#[cfg(test)]
mod tests {
    use super::super::walk::{Acceptance, Walk};
    use super::*;
    use crate::sliding_tree::annealing::Schedule;
    use crate::sliding_tree::grid::Grid;
    use crate::sliding_tree::plan::Plan;
    use crate::sliding_tree::trees::find_first;
    use crate::sliding_tree::trees::matching::UNMATCHED;
    use crate::sliding_tree::trees::tree::Tree;
    use crate::sliding_tree::{tests, weights};

    #[test]
    fn it_stays_the_cheapest_matching_as_the_tree_changes() {
        // A comb has most of its tiles in one kind.
        let combs = [7, 10].map(Grid::new).map(|grid| {
            let tiles = Tree::comb(&grid).picture;
            (grid, tiles)
        });
        for (grid, board) in (0..5).map(tests::board).chain(combs) {
            let estimate = Estimate::new(&grid, weights::learned());
            let pairs = |position: &Position| {
                let singles = estimate.singles(grid.cells[0]);
                let alone: i32 =
                    grid.cells.iter().map(|&cell| i32::from(singles[cell][position.homes[cell]])).sum();
                estimate.of(position, grid.cells[0]) - alone
            };
            let travel = |position: &Position| -> i32 {
                position.tiles(&grid).map(|(cell, home)| grid.travel_cost(cell, home)).sum()
            };
            let mut walk = Walk::new(&grid, &board);
            find_first(&mut walk, Schedule::Counted(u64::MAX)).unwrap();
            walk.fit = Some(Fit::new(&estimate, &board, &walk.tree.picture));
            let undecided = Position::undecided(&grid, grid.empty_square(&board));
            let mut checked = 0;
            while checked < 30 {
                if walk.step(Acceptance { temperature: 25, penalty: 70 }) && walk.counts.is_exact() {
                    let fit = walk.fit.as_ref().unwrap();
                    assert!(
                        fit.position.tiles(&grid).all(|(cell, home)| board[cell] == walk.tree.picture[home])
                    );
                    assert_eq!(
                        travel(&fit.position),
                        travel(&Plan::cheapest(&grid, &board, &walk.tree.picture).position)
                    );
                    assert_eq!(fit.travel + UNMATCHED * (grid.cells.len() as i32 - 1), travel(&fit.position));
                    assert_eq!(fit.pairs, pairs(&fit.position) - pairs(&undecided));
                    checked += 1;
                }
            }
        }
    }
}
