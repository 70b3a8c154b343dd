//! Macro moves: one box goes to any square that it can reach while the others stand.

use super::barriers::{Barriers, Cut};
use super::level::{Cell, Level, PerCell, Ring, Way, bit, directions};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Move {
    pub(super) from: Cell,
    pub(super) to: Cell,
    /// Where the player stands afterwards.
    pub(super) player: Cell,
}

impl Move {
    pub(super) fn apply(self, boxes: &mut [Cell]) {
        boxes.iter_mut().for_each(|cell| *cell = if *cell == self.from { self.to } else { *cell });
    }
}

/// A square that a box can get to, and what it does there.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub(super) cell: Cell,
    pub(super) player: Cell,
    pub(super) pushes: u16,
    pub(super) cut: Cut,
}

/// A breadth-first search over a box's square and the player's side of it.
pub(super) struct Mover<'a> {
    level: &'a Level,
    stops: Vec<Stop>,
    seen: PerCell<Ring>,
}

impl<'a> Mover<'a> {
    pub(super) fn new(level: &'a Level) -> Self {
        Self { level, stops: Vec::new(), seen: level.table(0) }
    }

    /// Every stop of a box that begins on one of the `starts`, with the player on one of the given sides. They are
    /// in order of pushes, so the starts come first. The box keeps to where it is `live`, and out of the `barriers`.
    pub(super) fn stops(
        &mut self,
        way: Way,
        barriers: &Barriers,
        live: &PerCell<Ring>,
        starts: impl IntoIterator<Item = (Cell, Ring)>,
        most_pushes: u16,
    ) -> &[Stop] {
        self.stops.drain(..).for_each(|stop| self.seen[stop.cell] = 0);
        for (cell, sides) in starts {
            for side in directions(sides & !barriers.taken[cell]) {
                self.add(barriers, cell, side, 0);
            }
        }
        let mut done = 0;
        while let Some(&stop) = self.stops.get(done).filter(|stop| stop.pushes < most_pushes) {
            done += 1;
            for side in directions(stop.cut.sides) {
                let to = barriers.shift(way, stop.cell, side);
                if let Some(to) = to.filter(|&to| live[to] & bit(side) != 0) {
                    self.add(barriers, to, side, stop.pushes + 1);
                }
            }
        }
        &self.stops
    }

    #[inline]
    fn add(&mut self, barriers: &Barriers, cell: Cell, side: usize, pushes: u16) {
        if self.seen[cell] & bit(side) == 0 {
            let cut = barriers.cut(cell, bit(side));
            self.seen[cell] |= cut.sides;
            self.stops.push(Stop { cell, player: self.level.next(cell, side), pushes, cut });
        }
    }
}
