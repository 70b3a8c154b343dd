//! How well the board's tiles fit a tree: the fares of the cheapest matching, and the estimate's terms for pairs.

use super::matching::{Matching, Stock};
use crate::sliding_tree::estimate::Estimate;
use crate::sliding_tree::grid::{Cell, KINDS, Kind, Picture};
use crate::sliding_tree::plan::Position;

/// What the estimate's terms for pairs weigh beside the fares, in 256ths.
const PAIRS_WEIGHT: i32 = 33;
/// The pairs are looked at unless the fares alone are too high by more than this.
const PAIRS_SLACK: i32 = 50;

/// A cell of the tree, its old kind and its new one.
pub(super) type Change = (Cell, Kind, Kind);

pub(super) struct Fit<'a> {
    estimate: &'a Estimate<'a>,
    stock: Stock,
    matching: Matching,
    pub(super) position: Position,
    fares: i32,
    pairs: i32,
}

impl<'a> Fit<'a> {
    /// `tree` has the same tiles as `board`.
    pub(super) fn new(estimate: &'a Estimate<'a>, board: &Picture, tree: &Picture) -> Self {
        let grid = estimate.grid;
        let stock = Stock::new(grid, board);
        let matching = Matching::new(&stock);
        let position = Position::undecided(grid, grid.empty_square(board));
        let mut fit = Self { estimate, stock, matching, position, fares: 0, pairs: 0 };
        grid.cells.iter().for_each(|&cell| _ = fit.try_changes(&[(cell, 0, tree[cell])], i32::MAX / 2));
        fit
    }

    /// Only differences between costs mean anything.
    pub(super) fn cost(&self) -> i32 {
        self.fares + self.pairs * PAIRS_WEIGHT / 256
    }

    /// Follows up to four changes of the tree, if that adds no more than `limit` to the cost.
    pub(super) fn try_changes(&mut self, changes: &[Change], limit: i32) -> bool {
        let mut matching = self.matching;
        let mut fares = 0;
        // A kind that both loses a cell and gains one needs only one shift, and never more spare tiles than before.
        let mut gained = [(Cell::NOWHERE, 0); 4];
        gained.iter_mut().zip(changes).for_each(|(gained, &(cell, _, new))| *gained = (cell, new));
        for &(cell, old, _) in changes.iter().filter(|&&(_, old, _)| old != 0) {
            let heir = gained.iter_mut().find(|(_, kind)| *kind == old);
            let heir = heir.map_or(Cell::NOWHERE, |heir| std::mem::take(heir).0);
            fares += matching.replace(&self.stock, old, cell, heir);
        }
        for (cell, kind) in gained.into_iter().filter(|&(_, kind)| kind != 0) {
            fares += matching.replace(&self.stock, kind, Cell::NOWHERE, cell);
        }
        if fares > limit + PAIRS_SLACK {
            return false;
        }

        let mut position = self.position;
        let touched = changes.iter().fold(0_u16, |kinds, &(_, old, new)| kinds | 1 << old | 1 << new);
        let pairs = self.follow(&matching, touched, &mut position);
        if fares + pairs * PAIRS_WEIGHT / 256 > limit {
            return false;
        }
        (self.matching, self.position) = (matching, position);
        self.fares += fares;
        self.pairs += pairs;
        true
    }

    /// Gives the tiles of the `touched` kinds their homes in `matching`, and returns what that adds to the pairs.
    fn follow(&self, matching: &Matching, touched: u16, position: &mut Position) -> i32 {
        let mut change = 0;
        for kind in (1..KINDS as Kind).filter(|kind| touched & 1 << kind != 0) {
            for (cell, old, new) in self.stock.differences(kind, &self.matching, matching) {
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
    use super::super::walk::{Climate, Walk};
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
            let fares = |position: &Position| -> i32 {
                position.tiles(&grid).map(|(cell, home)| grid.fare(cell, home)).sum()
            };
            let mut walk = Walk::new(&grid, &board);
            find_first(&mut walk, Schedule::Counted(u64::MAX)).unwrap();
            walk.fit = Some(Fit::new(&estimate, &board, &walk.tree.picture));
            let undecided = Position::undecided(&grid, grid.empty_square(&board));
            let mut checked = 0;
            while checked < 30 {
                if walk.step(Climate { temperature: 25, penalty: 70 }) && walk.census.is_exact() {
                    let fit = walk.fit.as_ref().unwrap();
                    assert!(
                        fit.position.tiles(&grid).all(|(cell, home)| board[cell] == walk.tree.picture[home])
                    );
                    assert_eq!(
                        fares(&fit.position),
                        fares(&Plan::cheapest(&grid, &board, &walk.tree.picture).position)
                    );
                    assert_eq!(fit.fares + UNMATCHED * (grid.cells.len() as i32 - 1), fares(&fit.position));
                    assert_eq!(fit.pairs, pairs(&fit.position) - pairs(&undecided));
                    checked += 1;
                }
            }
        }
    }
}
