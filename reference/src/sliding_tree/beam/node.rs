//! One entry of the beam, and the step that led to it.

use crate::sliding_tree::grid::{Cell, Direction};
use crate::sliding_tree::plan::Position;

/// A slide from one position of the beam, and the home that the tile then takes from a twin, if any.
#[derive(Clone, Copy, Default)]
pub(in crate::sliding_tree) struct Step {
    pub(super) parent: u32,
    pub(in crate::sliding_tree) direction: Direction,
    pub(super) twin: Cell,
    /// Where it leaves the empty square.
    pub(super) empty: Cell,
}

impl Step {
    pub(in crate::sliding_tree) fn apply(self, position: &mut Position) {
        let cell = self.empty.next(self.direction ^ 2);
        position.slide(self.empty, cell);
        if self.twin != Cell::WALL {
            position.trade(position.homes[cell], self.twin);
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub(super) step: Step,
    pub(super) cost: i32,
    /// It hashes the tiles' kinds, so that positions which differ only between twins count as one. The lowest bit
    /// is the plan's parity.
    pub(super) hash: u32,
}

impl Node {
    pub(super) fn is_odd(self) -> bool {
        self.hash & 1 == 1
    }
}
