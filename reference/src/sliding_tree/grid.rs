//! The geometry of the board.
//!
//! Every board lies in one frame of 128 cells, eleven to a row, with walls all round it. So each cell has eight
//! neighbours at fixed offsets, and no lookup needs a check of its bounds.

use std::ops::{Index, IndexMut};

const ROW: u8 = 11;
const FRAME: usize = 128;

/// The travel cost of eight steps, and of any more.
pub(super) const HIGHEST_TRAVEL: i32 = 216;

/// An index into [`LETTERS`], and the bit of a tile's line. `direction ^ 2` is the opposite one.
pub(super) type Direction = u8;
pub(super) const LETTERS: [char; 4] = ['L', 'U', 'R', 'D'];
pub(super) const LEFT: Direction = 0;
pub(super) const UP: Direction = 1;
pub(super) const RIGHT: Direction = 2;
pub(super) const DOWN: Direction = 3;

/// The slides that undo `slides`.
pub(super) fn undoing(slides: &[Direction]) -> Vec<Direction> {
    slides.iter().rev().map(|direction| direction ^ 2).collect()
}

/// A tile's lines, added up as in the input. 0 is the empty square, or a wall.
pub(super) type Kind = u8;
pub(super) const KINDS: usize = 16;
pub(super) type Picture = ByCell<Kind>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell(u8);

impl Cell {
    /// These three are on no board, so they can stand for what is not a cell.
    pub(super) const WALL: Self = Self(0);
    pub(super) const EMPTY: Self = Self(1);
    pub(super) const NOWHERE: Self = Self(2);

    pub(super) const fn at(row: usize, column: usize) -> Self {
        Self((row as u8 + 1) * ROW + column as u8)
    }

    pub(super) fn row(self) -> i32 {
        i32::from(self.0 / ROW) - 1
    }

    pub(super) fn column(self) -> i32 {
        i32::from(self.0 % ROW)
    }

    pub(super) fn shifted(self, right: i8, down: i8) -> Self {
        Self(self.0.wrapping_add_signed(right + down * ROW as i8))
    }

    pub(super) fn next(self, direction: Direction) -> Self {
        const OFFSETS: [i8; 4] = [-1, -(ROW as i8), 1, ROW as i8];
        Self(self.0.wrapping_add_signed(OFFSETS[usize::from(direction % 4)]))
    }

    /// How far to the right and how far down `other` is.
    pub(super) fn way_to(self, other: Self) -> (i32, i32) {
        (other.column() - self.column(), other.row() - self.row())
    }
}

/// A value for each cell of the frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ByCell<T>([T; FRAME]);

impl<T> ByCell<T> {
    pub(super) fn from_fn(mut value: impl FnMut(Cell) -> T) -> Self {
        Self(std::array::from_fn(|cell| value(Cell(cell as u8))))
    }

    pub(super) fn swap(&mut self, a: Cell, b: Cell) {
        self.0.swap(usize::from(a.0) % FRAME, usize::from(b.0) % FRAME);
    }
}

impl<T: Copy> ByCell<T> {
    pub(super) fn filled(value: T) -> Self {
        Self([value; FRAME])
    }
}

impl<T> Index<Cell> for ByCell<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.0[usize::from(cell.0) % FRAME]
    }
}

impl<T> IndexMut<Cell> for ByCell<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[usize::from(cell.0) % FRAME]
    }
}

pub(super) struct Grid {
    pub(super) size: usize,
    /// The cells are listed row by row.
    pub(super) cells: Vec<Cell>,
    inside: ByCell<bool>,
    distances: Box<ByCell<ByCell<u8>>>,
}

impl Grid {
    pub(super) fn new(size: usize) -> Self {
        let cells: Vec<Cell> = (0..size * size).map(|index| Cell::at(index / size, index % size)).collect();
        let distance = |from: Cell, to: Cell| {
            let (right, down) = from.way_to(to);
            (right.abs() + down.abs()) as u8
        };
        let inside = ByCell::from_fn(|cell| cells.contains(&cell));
        let distances = Box::new(ByCell::from_fn(|from| ByCell::from_fn(|to| distance(from, to))));
        Self { size, cells, inside, distances }
    }

    /// The picture of `tiles`, which are given row by row.
    pub(super) fn picture(&self, tiles: &[Kind]) -> Picture {
        let mut picture = Picture::filled(0);
        self.cells.iter().zip(tiles).for_each(|(&cell, &kind)| picture[cell] = kind);
        picture
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.inside[cell]
    }

    pub(super) fn distance(&self, from: Cell, to: Cell) -> i32 {
        i32::from(self.distances[from][to])
    }

    pub(super) fn cells_of(&self, picture: &Picture, kind: Kind) -> Vec<Cell> {
        self.cells.iter().copied().filter(|&cell| picture[cell] == kind).collect()
    }

    pub(super) fn empty_square(&self, picture: &Picture) -> Cell {
        self.cells_of(picture, 0)[0]
    }

    /// A rough cost of taking a tile from one cell to another. It grows faster than the distance, because a
    /// tile that is left far behind must be brought past tiles that are already in place.
    pub(super) fn travel_cost(&self, from: Cell, to: Cell) -> i32 {
        let distance = self.distance(from, to);
        (3 * distance * (distance + 1)).min(HIGHEST_TRAVEL)
    }
}
