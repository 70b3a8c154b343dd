//! One arrangement of the boxes, and where the player can walk in it.

use super::level::{Cell, Direction, Level, PerCell, Ring, Way, bit};

const FREE: u8 = 0;
/// The square is free, and the player can walk there.
const REACHED: u8 = 1;
const BOX: u8 = 2;
const WALL: u8 = 4;

pub(super) struct Position<'a> {
    level: &'a Level,
    squares: PerCell<u8>,
    /// The reached cells, in the first `reached` places.
    trail: Vec<Cell>,
    reached: usize,
}

/// What is needed to list the moves from a position.
#[derive(Clone, Copy)]
pub(super) struct State<'a> {
    pub(super) position: &'a Position<'a>,
    pub(super) boxes: &'a [Cell],
    pub(super) live: &'a PerCell<Ring>,
}

impl<'a> Position<'a> {
    pub(super) fn new(level: &'a Level) -> Self {
        let mut squares = level.table(FREE);
        squares.0[..level.islands.into()].fill(WALL);
        Self { level, squares, trail: vec![0; level.cell_count() + 1], reached: 0 }
    }

    pub(super) fn arrange(&mut self, boxes: &[Cell]) {
        self.squares.0[self.level.islands.into()..].fill(FREE);
        boxes.iter().for_each(|&cell| self.squares[cell] = BOX);
        self.reached = 0;
    }

    /// Takes over the squares of `other`, but not its trail.
    pub(super) fn copy(&mut self, other: &Position) {
        self.squares.0.copy_from_slice(&other.squares.0);
        self.reached = 0;
    }

    /// Arranges the boxes, lets the player walk, and returns the position's key.
    pub(super) fn set(&mut self, boxes: &[Cell], player: Cell) -> u64 {
        self.arrange(boxes);
        let lowest = self.walk_from(player).iter().copied().min();
        self.level.key(boxes, lowest.unwrap_or(player))
    }

    /// Marks the cells that the player can walk to from `start`, where any box is taken away, and returns those that
    /// are new.
    pub(super) fn walk_from(&mut self, start: Cell) -> &[Cell] {
        let squares = &mut self.squares.0[..];
        let trail = &mut self.trail[..];
        let rings = &self.level.rings.0[..];
        let mut done = self.reached;
        let mut end = self.reached + 1;
        squares[usize::from(start)] = REACHED;
        trail[done] = start;
        while done < end {
            let ring = &rings[usize::from(trail[done])];
            done += 1;
            // A branch here would be mispredicted half of the time.
            for next in [ring[0], ring[2], ring[4], ring[6]] {
                let square = &mut squares[usize::from(next)];
                let is_new = *square == FREE;
                *square |= u8::from(is_new);
                trail[end] = next;
                end += usize::from(is_new);
            }
        }
        &self.trail[std::mem::replace(&mut self.reached, end)..end]
    }

    /// The cells that have been walked to.
    pub(super) fn trail(&self) -> &[Cell] {
        &self.trail[..self.reached]
    }

    /// One cell of each region that the player might begin in. A backward search may begin in any region.
    pub(super) fn beginnings(&mut self, way: Way) -> Vec<Cell> {
        let level = self.level;
        if way == Way::Forward {
            return vec![level.player];
        }
        self.arrange(level.origins(way));
        self.other_regions().collect()
    }

    /// Walks through each region that has not been reached, and gives its lowest cell.
    pub(super) fn other_regions(&mut self) -> impl Iterator<Item = Cell> {
        self.level.floor().filter(|&cell| self.is_fenced(cell) && !self.walk_from(cell).is_empty())
    }

    pub(super) fn is_reached(&self, cell: Cell) -> bool {
        self.squares[cell] == REACHED
    }

    /// Whether `cell` is free, but out of the player's reach.
    pub(super) fn is_fenced(&self, cell: Cell) -> bool {
        self.squares[cell] == FREE
    }

    pub(super) fn has_box(&self, cell: Cell) -> bool {
        self.squares[cell] == BOX
    }

    /// The sides of `cell` that the player can walk to.
    pub(super) fn reached_sides(&self, cell: Cell) -> Ring {
        let ring = &self.level.rings[cell];
        (0..4).fold(0, |sides, side| sides | (self.squares[ring[2 * side]] & REACHED) << (2 * side))
    }

    /// Where the player can now move the box on `cell` from `side`, if it is `live` there.
    #[inline]
    pub(super) fn shift(&self, way: Way, live: &PerCell<Ring>, cell: Cell, side: Direction) -> Option<Cell> {
        let (to, needed) = self.level.shift(way, cell, side);
        let is_open = self.squares[needed] <= REACHED;
        (self.is_reached(self.level.next(cell, side)) & is_open & (live[to] & bit(side) != 0)).then_some(to)
    }

    pub(super) fn can_move(&self, way: Way, live: &PerCell<Ring>, cell: Cell) -> bool {
        (0..4).any(|side| self.shift(way, live, cell, side).is_some())
    }

    /// Removes each box that `can_go` and lets the player walk on, until no more can. If the test is whether a box can
    /// move, then the `boxes` that are left are *frozen*: they can never move.
    pub(super) fn remove_boxes(&mut self, boxes: &mut Vec<Cell>, can_go: impl Fn(&Self, Cell) -> bool) {
        let mut before = usize::MAX;
        while boxes.len() < before {
            before = boxes.len();
            boxes.retain(|&cell| !can_go(self, cell) || self.walk_from(cell).is_empty());
        }
    }
}
