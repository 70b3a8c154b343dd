//! Estimates how much work a position still needs. Every stage of the search steers by it.
//!
//! The estimate is a sum of small terms: one for each tile, and one for each pair of neighbours. The pairs see
//! what distances cannot, such as two tiles in each other's way, or a queue that one pass of the empty square
//! moves along. A change touches few terms, so the methods here make a change and return what it adds.

use std::cell::OnceCell;

use super::grid::{ByCell, Cell, Grid};
use super::plan::Position;
use super::weights::{PAIRS, PAIRS_OF_CELLS, UNIT, WISHES, Wish, features};

/// For each cell and home, the term of that tile by itself.
pub(super) type Singles = ByCell<ByCell<i16>>;

const SLOTS: usize = (WISHES + 1).next_power_of_two();

pub(super) struct Estimate<'a> {
    pub(super) grid: &'a Grid,
    weights: Vec<i32>,
    wishes: Box<ByCell<ByCell<Wish>>>,
    pairs: Box<[[[i16; SLOTS]; SLOTS]; PAIRS.len()]>,
    /// For each hole, made when first needed.
    singles: ByCell<OnceCell<Box<Singles>>>,
}

impl<'a> Estimate<'a> {
    pub(super) fn new(grid: &'a Grid, weights: Vec<i32>) -> Self {
        let pairs = PAIRS.map(|pair| {
            std::array::from_fn(|first| {
                std::array::from_fn(|second| {
                    pair.weight(Wish(first as u8), Wish(second as u8))
                        .map_or(0, |index| weights[index] as i16)
                })
            })
        });
        Self {
            grid,
            weights,
            wishes: Box::new(ByCell::from_fn(|cell| ByCell::from_fn(|home| Wish::of(cell, home)))),
            pairs: Box::new(pairs),
            singles: ByCell::from_fn(|_| OnceCell::new()),
        }
    }

    pub(super) fn singles(&self, hole: Cell) -> &Singles {
        self.singles[hole].get_or_init(|| {
            let mut singles = Box::new(Singles::filled(ByCell::filled(0)));
            for &cell in &self.grid.cells {
                for &home in self.grid.cells.iter().chain([&Cell::EMPTY]) {
                    let terms = features(self.grid, hole, cell, home).into_iter().zip(&self.weights);
                    singles[cell][home] =
                        (terms.map(|(size, weight)| size * weight).sum::<i32>() / UNIT) as i16;
                }
            }
            singles
        })
    }

    /// The whole estimate.
    pub(super) fn of(&self, position: &Position, hole: Cell) -> i32 {
        let singles = self.singles(hole);
        let mut sum =
            self.grid.cells.iter().map(|&cell| i32::from(singles[cell][position.homes[cell]])).sum();
        self.for_each_pair(position, |pair, first, second| sum += self.term(pair, first, second));
        sum
    }

    /// Visits the neighbours of which one or both are on the board, with the index of their kind in [`PAIRS`].
    pub(super) fn for_each_pair(&self, position: &Position, mut visit: impl FnMut(usize, Wish, Wish)) {
        for (index, pair) in PAIRS.iter().enumerate() {
            for &cell in &self.grid.cells {
                let wish = |at: Cell| self.wish(position, index, at);
                let before = cell.shifted(-pair.right, -pair.down);
                visit(index, wish(cell), wish(cell.shifted(pair.right, pair.down)));
                if !self.grid.contains(before) {
                    visit(index, Wish::WALL, wish(cell));
                }
            }
        }
    }

    /// [`Position::slide`].
    #[inline(always)]
    pub(super) fn slide(&self, singles: &Singles, position: &mut Position, from: Cell, empty: Cell) -> i32 {
        let home = position.homes[from];
        let single = |cell: Cell, home: Cell| i32::from(singles[cell][home]);
        single(empty, home) - single(from, home) + single(from, Cell::EMPTY) - single(empty, Cell::EMPTY)
            + self.set_home(position, from, Cell::EMPTY)
            + self.set_home(position, empty, home)
            + self.set_cell(position, home, empty)
    }

    /// What [`Position::trade`] would add to the tiles' own terms, which is most of what it adds.
    #[inline(always)]
    pub(super) fn trade_roughly(singles: &Singles, position: &Position, a: Cell, b: Cell) -> i32 {
        let on_a = &singles[position.cells[a]];
        let on_b = &singles[position.cells[b]];
        i32::from(on_a[b]) - i32::from(on_a[a]) + i32::from(on_b[a]) - i32::from(on_b[b])
    }

    /// [`Position::trade`].
    pub(super) fn trade(&self, singles: &Singles, position: &mut Position, a: Cell, b: Cell) -> i32 {
        let cell_a = position.cells[a];
        let cell_b = position.cells[b];
        Self::trade_roughly(singles, position, a, b)
            + self.set_home(position, cell_a, b)
            + self.set_home(position, cell_b, a)
            + self.set_cell(position, b, cell_a)
            + self.set_cell(position, a, cell_b)
    }

    /// Changes `position.homes` only, and counts the pairs of cells only.
    #[inline(always)]
    pub(super) fn set_home(&self, position: &mut Position, cell: Cell, home: Cell) -> i32 {
        let old = std::mem::replace(&mut position.homes[cell], home);
        self.change(position, 0..PAIRS_OF_CELLS, cell, self.wishes[cell][old], self.wishes[cell][home])
    }

    /// Changes `position.cells` only, and counts the pairs of homes only.
    #[inline(always)]
    pub(super) fn set_cell(&self, position: &mut Position, home: Cell, cell: Cell) -> i32 {
        let old = std::mem::replace(&mut position.cells[home], cell);
        self.change(
            position,
            PAIRS_OF_CELLS..PAIRS.len(),
            home,
            self.wishes[old][home],
            self.wishes[cell][home],
        )
    }

    #[inline(always)]
    fn change(
        &self,
        position: &Position,
        pairs: std::ops::Range<usize>,
        at: Cell,
        old: Wish,
        new: Wish,
    ) -> i32 {
        let mut change = 0;
        for pair in pairs {
            let right = PAIRS[pair].right;
            let down = PAIRS[pair].down;
            let before = self.wish(position, pair, at.shifted(-right, -down));
            let after = self.wish(position, pair, at.shifted(right, down));
            change += self.term(pair, before, new) - self.term(pair, before, old);
            change += self.term(pair, new, after) - self.term(pair, old, after);
        }
        change
    }

    /// The wish of the tile that is on `at`, or for a pair of homes, that belongs there.
    #[inline(always)]
    fn wish(&self, position: &Position, pair: usize, at: Cell) -> Wish {
        if pair < PAIRS_OF_CELLS {
            self.wishes[at][position.homes[at]]
        } else {
            self.wishes[position.cells[at]][at]
        }
    }

    #[inline(always)]
    fn term(&self, pair: usize, first: Wish, second: Wish) -> i32 {
        i32::from(self.pairs[pair][usize::from(first.0) % SLOTS][usize::from(second.0) % SLOTS])
    }
}
