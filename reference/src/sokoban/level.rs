//! What never changes during a search: the floor, the walls, and where the boxes start and end.

use judge_problems::sokoban::Board;

use crate::Unsolved;

const MAX_SIDE: usize = 128;
const MAX_BOXES: usize = 1000;

/// The number of a floor square, or of an *island*: walls that touch at a side or a corner share one number.
/// The islands come first.
pub(super) type Cell = u16;

/// An index into [`LETTERS`]. `direction ^ 2` is the opposite one.
pub(super) type Direction = usize;
pub(super) const LETTERS: [char; 4] = ['L', 'U', 'R', 'D'];

/// A set of directions, with bit `2 * direction` for each. The odd bits are the corners between them.
pub(super) type Ring = u8;
pub(super) const SIDES: Ring = 0b0101_0101;

pub(super) fn bit(direction: Direction) -> Ring {
    1 << (2 * direction)
}

/// The places of the bits that are set.
pub(super) fn places(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

pub(super) fn directions(sides: Ring) -> impl Iterator<Item = Direction> {
    places(sides.into()).map(|place| place / 2)
}

/// Whether a search starts from the level's first position or from its last.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// Pushes the boxes to the goals.
    Forward,
    /// Pulls the boxes from the goals to where they start.
    Backward,
}

impl Way {
    pub(super) fn reverse(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }
}

#[derive(Clone, Default)]
pub(super) struct PerCell<T>(pub(super) Vec<T>);

impl<T> std::ops::Index<Cell> for PerCell<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.0[usize::from(cell)]
    }
}

impl<T> std::ops::IndexMut<Cell> for PerCell<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[usize::from(cell)]
    }
}

pub(super) struct Level {
    pub(super) islands: Cell,
    /// The eight cells around each, in the order of a [`Ring`]'s bits.
    pub(super) rings: PerCell<[Cell; 8]>,
    pub(super) player: Cell,
    /// The goals, and the squares where the boxes start.
    targets: [Vec<Cell>; 2],
    is_target: [PerCell<bool>; 2],
    /// Random numbers for a box and for the player on each cell. Their exclusive or names a position.
    keys: PerCell<[u64; 2]>,
    squares: PerCell<usize>,
    width: usize,
}

impl Level {
    pub(super) fn new(board: &Board) -> Result<Self, Unsolved> {
        if board.width().max(board.height()) > MAX_SIDE || board.boxes().count() > MAX_BOXES {
            let limit = format!("the limit is {MAX_SIDE} rows and columns and {MAX_BOXES} boxes");
            return Err(Unsolved::TooLarge(limit));
        }
        let width = board.width();
        let area = board.width() * board.height();
        let row = width as isize;
        let offsets = [-1, -1 - row, -row, 1 - row, 1, 1 + row, row, row - 1];
        let around = |square: usize| offsets.map(|offset| square.wrapping_add_signed(offset));
        let mut is_floor = vec![false; area];
        let beside = |square: usize| around(square).into_iter().step_by(2);
        let take = |square| !board.is_wall(square) && !std::mem::replace(&mut is_floor[square], true);
        flood(board.player(), beside, take);

        // A step over the board's edge stays in the outer wall, which all of the edge belongs to.
        let mut cell_of = vec![None; area];
        let mut squares = Vec::new();
        for floor in [false, true] {
            for first in (0..area).filter(|&square| is_floor[square] == floor) {
                if cell_of[first].is_none() {
                    flood(first, around, |square| {
                        let joins = square == first || (!floor && is_floor.get(square) == Some(&false));
                        let is_new = joins && cell_of[square].is_none();
                        is_new && cell_of[square].replace(squares.len() as Cell).is_none()
                    });
                    squares.push(first);
                }
            }
        }
        let cell = |square: usize| cell_of[square].expect("every square has a number");
        let ring = |&square: &usize| if is_floor[square] { around(square).map(cell) } else { [0; 8] };

        let ends: [Vec<usize>; 2] = [board.goals().collect(), board.boxes().collect()];
        let is_settled = |square: &usize| ends.iter().all(|end| end.binary_search(square).is_ok());
        if let Some(&square) = ends.iter().rev().flatten().find(|&at| !is_floor[*at] && !is_settled(at)) {
            let place = place(square, width);
            return Err(Unsolved::Unsolvable(format!("walls cut off {place} from the player")));
        }
        let targets: [Vec<Cell>; 2] =
            ends.map(|end| end.into_iter().filter(|&square| is_floor[square]).map(cell).collect());
        let all = || 0..squares.len() as Cell;
        let marks = |cells: &Vec<Cell>| PerCell(all().map(|at| cells.binary_search(&at).is_ok()).collect());
        let mut random = fastrand::Rng::with_seed(0);
        Ok(Self {
            islands: squares.iter().filter(|&&square| !is_floor[square]).count() as Cell,
            rings: PerCell(squares.iter().map(ring).collect()),
            player: cell(board.player()),
            is_target: targets.each_ref().map(marks),
            targets,
            keys: PerCell(squares.iter().map(|_| [random.u64(..), random.u64(..)]).collect()),
            squares: PerCell(squares),
            width,
        })
    }

    pub(super) fn cell_count(&self) -> usize {
        self.rings.0.len()
    }

    pub(super) fn box_count(&self) -> usize {
        self.targets[0].len()
    }

    /// Whether a position may have so many moves that listing them all takes milliseconds.
    pub(super) fn is_huge(&self) -> bool {
        self.cell_count() * self.box_count() > 100_000
    }

    pub(super) fn floor(&self) -> std::ops::Range<Cell> {
        self.islands..self.cell_count() as Cell
    }

    pub(super) fn table<T: Clone>(&self, value: T) -> PerCell<T> {
        PerCell(vec![value; self.cell_count()])
    }

    pub(super) fn next(&self, cell: Cell, direction: Direction) -> Cell {
        self.rings[cell][2 * (direction & 3)]
    }

    pub(super) fn beside(&self, cell: Cell) -> [Cell; 4] {
        std::array::from_fn(|direction| self.next(cell, direction))
    }

    /// Where a box on `cell` goes when the player moves it from `side`, and the cell that must be free for that.
    /// The player is on the same side of it afterwards.
    pub(super) fn shift(&self, way: Way, cell: Cell, side: Direction) -> (Cell, Cell) {
        match way {
            Way::Forward => (self.next(cell, side ^ 2), self.next(cell, side ^ 2)),
            Way::Backward => (self.next(cell, side), self.next(self.next(cell, side), side)),
        }
    }

    /// Where the boxes must go, in rising order.
    pub(super) fn targets(&self, way: Way) -> &[Cell] {
        &self.targets[way as usize]
    }

    /// Where the boxes start.
    pub(super) fn origins(&self, way: Way) -> &[Cell] {
        self.targets(way.reverse())
    }

    pub(super) fn is_target(&self, way: Way, cell: Cell) -> bool {
        self.is_target[way as usize][cell]
    }

    pub(super) fn boxes_key(&self, boxes: &[Cell]) -> u64 {
        boxes.iter().fold(0, |key, &cell| key ^ self.keys[cell][0])
    }

    pub(super) fn key(&self, boxes: &[Cell], player: Cell) -> u64 {
        self.boxes_key(boxes) ^ self.keys[player][1]
    }

    pub(super) fn place(&self, cell: Cell) -> String {
        place(self.squares[cell], self.width)
    }
}

fn place(square: usize, width: usize) -> String {
    format!("row {}, column {}", square / width + 1, square % width + 1)
}

/// Spreads from `first` over the squares that `take` accepts.
fn flood<I: IntoIterator<Item = usize>>(
    first: usize,
    around: impl Fn(usize) -> I,
    mut take: impl FnMut(usize) -> bool,
) {
    let mut pending = vec![first];
    while let Some(square) = pending.pop() {
        if take(square) {
            pending.extend(around(square));
        }
    }
}
