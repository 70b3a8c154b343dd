//! Estimates how much work a position still needs. Every stage of the search steers by it.
//!
//! The estimate is a sum of small terms: one for each tile, and one for each pair of neighbours. The pairs see
//! what distances cannot, such as two tiles in each other's way, or a queue that one pass of the empty square
//! moves along. A change touches few terms, so the methods here make a change and return what it adds.

use std::cell::OnceCell;
use std::ops::Range;

use super::grid::{ByCell, Cell, Grid};
use super::plan::Position;
use super::weights::{OFFSETS, Offset, PAIRS, PAIRS_OF_CELLS, Pair, UNIT, features};

/// For each cell and home, the term of that tile by itself.
pub(super) type Singles = ByCell<ByCell<i16>>;

const SLOTS: usize = (OFFSETS + 1).next_power_of_two();

pub(super) struct Estimate<'a> {
    pub(super) grid: &'a Grid,
    weights: Vec<i32>,
    offsets: Box<ByCell<ByCell<Offset>>>,
    pairs: Box<[[[i16; SLOTS]; SLOTS]; PAIRS.len()]>,
    /// Each hole has a table of its own, which is made when it is first needed.
    singles: ByCell<OnceCell<Box<Singles>>>,
}

impl<'a> Estimate<'a> {
    pub(super) fn new(grid: &'a Grid, weights: Vec<i32>) -> Self {
        let pairs = PAIRS.map(|pair| {
            let term = |first: usize, second: usize| {
                pair.weight(Offset(first as u8), Offset(second as u8)).map_or(0, |at| weights[at] as i16)
            };
            std::array::from_fn(|first| std::array::from_fn(|second| term(first, second)))
        });
        let offsets = Box::new(ByCell::from_fn(|cell| ByCell::from_fn(|home| Offset::of(cell, home))));
        Self { grid, weights, offsets, pairs: Box::new(pairs), singles: ByCell::from_fn(|_| OnceCell::new()) }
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

    /// Works out the whole estimate from nothing.
    pub(super) fn of(&self, position: &Position, hole: Cell) -> i32 {
        let singles = self.singles(hole);
        let mut sum =
            self.grid.cells.iter().map(|&cell| i32::from(singles[cell][position.homes[cell]])).sum();
        self.for_each_pair(position, |pair, first, second| sum += self.term(pair, first, second));
        sum
    }

    /// Visits the neighbours of which one or both are on the board, with the index of their kind in [`PAIRS`].
    pub(super) fn for_each_pair(&self, position: &Position, mut visit: impl FnMut(usize, Offset, Offset)) {
        for (index, pair) in PAIRS.iter().enumerate() {
            for &cell in &self.grid.cells {
                let offset = |at: Cell| self.offset(position, index, at);
                let before = cell.shifted(-pair.right, -pair.down);
                visit(index, offset(cell), offset(cell.shifted(pair.right, pair.down)));
                if !self.grid.contains(before) {
                    visit(index, Offset::WALL, offset(cell));
                }
            }
        }
    }

    /// Makes a [`Position::slide`], and returns what it adds.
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

    /// Makes a [`Position::trade`], and returns what it adds.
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
        let offsets = [self.offsets[cell][old], self.offsets[cell][home]];
        self.change(position, 0..PAIRS_OF_CELLS, cell, offsets)
    }

    /// Changes `position.cells` only, and counts the pairs of homes only.
    #[inline(always)]
    pub(super) fn set_cell(&self, position: &mut Position, home: Cell, cell: Cell) -> i32 {
        let old = std::mem::replace(&mut position.cells[home], cell);
        let offsets = [self.offsets[old][home], self.offsets[cell][home]];
        self.change(position, PAIRS_OF_CELLS..PAIRS.len(), home, offsets)
    }

    #[inline(always)]
    fn change(&self, position: &Position, pairs: Range<usize>, at: Cell, [old, new]: [Offset; 2]) -> i32 {
        let mut change = 0;
        for pair in pairs {
            let Pair { right, down, .. } = PAIRS[pair];
            let before = self.offset(position, pair, at.shifted(-right, -down));
            let after = self.offset(position, pair, at.shifted(right, down));
            change += self.term(pair, before, new) - self.term(pair, before, old);
            change += self.term(pair, new, after) - self.term(pair, old, after);
        }
        change
    }

    /// The offset of the tile that is on `at`, or for a pair of homes, that belongs there.
    #[inline(always)]
    fn offset(&self, position: &Position, pair: usize, at: Cell) -> Offset {
        if pair < PAIRS_OF_CELLS {
            self.offsets[at][position.homes[at]]
        } else {
            self.offsets[position.cells[at]][at]
        }
    }

    #[inline(always)]
    fn term(&self, pair: usize, first: Offset, second: Offset) -> i32 {
        i32::from(self.pairs[pair][usize::from(first.0) % SLOTS][usize::from(second.0) % SLOTS])
    }
}
