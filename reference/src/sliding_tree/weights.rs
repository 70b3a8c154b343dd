//! What the estimate looks at, and the weight of each thing. The weights are in `weights.txt`.

use super::grid::{Cell, Grid};

/// Which way a tile has to go: up to [`REACH`] columns and rows either way. A longer way counts as that far.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Offset(pub(super) u8);

const REACH: i32 = 2;
const SPAN: i32 = 2 * REACH + 1;
/// The offsets that have weights: those of tiles, and two for what else a cell can hold.
pub(super) const OFFSETS: usize = (SPAN * SPAN) as usize + 2;

impl Offset {
    pub(super) const EMPTY: Self = Self(OFFSETS as u8 - 2);
    pub(super) const WALL: Self = Self(OFFSETS as u8 - 1);
    /// A tile without a home, or a home without a tile. It weighs nothing.
    pub(super) const UNDECIDED: Self = Self(OFFSETS as u8);

    pub(super) fn new((right, down): (i32, i32)) -> Self {
        Self(((down.clamp(-REACH, REACH) + REACH) * SPAN + right.clamp(-REACH, REACH) + REACH) as u8)
    }

    /// The offset of the tile on `cell` that belongs at `home`.
    pub(super) fn of(cell: Cell, home: Cell) -> Self {
        match cell.min(home) {
            Cell::WALL => Self::WALL,
            Cell::EMPTY => Self::EMPTY,
            Cell::NOWHERE => Self::UNDECIDED,
            _ => Self::new(cell.way_to(home)),
        }
    }

    /// The same offset on a board that is turned or mirrored by `symmetry`.
    pub(super) fn seen(self, symmetry: Symmetry) -> Self {
        let index = i32::from(self.0);
        let is_tile = index < SPAN * SPAN;
        if is_tile { Self::new(symmetry(index % SPAN - REACH, index / SPAN - REACH)) } else { self }
    }
}

pub(super) type Symmetry = fn(i32, i32) -> (i32, i32);

/// Two neighbours whose offsets are weighed together.
pub(super) struct Pair {
    /// The second neighbour lies this far to the right of the first, and this far below it.
    pub(super) right: i8,
    pub(super) down: i8,
    /// Which table has its weights, and what turns this pair into the one that the table is written for.
    pub(super) table: usize,
    pub(super) symmetry: Symmetry,
}

/// The first [`PAIRS_OF_CELLS`] are of tiles that are neighbours now, and the rest of tiles whose homes are.
pub(super) const PAIRS: [Pair; 6] = [
    Pair { right: 1, down: 0, table: 0, symmetry: |x, y| (x, y) },
    Pair { right: 0, down: 1, table: 0, symmetry: |x, y| (y, x) },
    Pair { right: 1, down: 1, table: 1, symmetry: |x, y| (x, y) },
    Pair { right: -1, down: 1, table: 1, symmetry: |x, y| (-x, y) },
    Pair { right: 1, down: 0, table: 2, symmetry: |x, y| (x, y) },
    Pair { right: 0, down: 1, table: 2, symmetry: |x, y| (y, x) },
];
pub(super) const PAIRS_OF_CELLS: usize = 4;

impl Pair {
    /// The index of this pair's weight, unless it has none.
    pub(super) fn weight(&self, first: Offset, second: Offset) -> Option<usize> {
        let [row, column] = [first, second].map(|offset| usize::from(offset.seen(self.symmetry).0));
        (row.max(column) < OFFSETS).then_some(FEATURES + (self.table * OFFSETS + row) * OFFSETS + column)
    }
}

pub(super) const FEATURES: usize = 21;
/// A feature of this size counts its weight once.
pub(super) const UNIT: i32 = 16;

/// Returns the features of the single tile on `cell`, when the empty square ends at `hole`.
pub(super) fn features(grid: &Grid, hole: Cell, cell: Cell, home: Cell) -> [i32; FEATURES] {
    let mut features = [0; FEATURES];
    if home == Cell::EMPTY {
        features[0] = UNIT / 2 * grid.distance(cell, hole);
    } else if home != cell {
        let (right, down) = cell.way_to(home);
        let distance = right.abs() + down.abs();
        let from = grid.distance(cell, hole);
        let to = grid.distance(home, hole);
        let far = from + to;
        features[1..3].copy_from_slice(&[UNIT * distance, UNIT / 4 * distance * distance]);
        features[3..7].copy_from_slice(&[far, far * distance, far * far / UNIT, UNIT / 2 * (to - from)]);
        features[7..10].copy_from_slice(&outwardness(grid, cell, distance));
        features[10..13].copy_from_slice(&outwardness(grid, home, distance));
        // A short way costs less round a bend than straight on, so each shape has a weight of its own.
        if let Some(first) = [13, 14, 16, 18].get(distance as usize - 1) {
            features[first + right.abs().min(down.abs()) as usize] = UNIT;
        }
    }
    features
}

/// Whether `cell` is a corner, and how far out it is: by itself, and for each step of the tile's way.
fn outwardness(grid: &Grid, cell: Cell, distance: i32) -> [i32; 3] {
    let size = grid.size as i32;
    let [x, y] = [cell.column(), cell.row()].map(|at| (2 * at - (size - 1)).abs());
    let out = UNIT * (x * x + y * y) / (size * size);
    [UNIT * i32::from(x.min(y) == size - 1), out, out * distance]
}

/// The weights of the features, then the tables of pairs row by row.
pub(super) fn learned() -> Vec<i32> {
    let lines = include_str!("weights.txt").lines().filter(|line| !line.starts_with('#'));
    let words = lines.flat_map(str::split_whitespace);
    words.map(|word| word.parse().expect("weights are whole numbers")).collect()
}
