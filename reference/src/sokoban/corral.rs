//! Corrals: floor that the boxes fence off from the player.
//!
//! If a corral still needs work, one of its boxes must move some time. If every push that could be the
//! first goes inward and can be made now, it may as well be made now, and all other pushes can wait. That
//! cuts most of the branching in tight levels, and finds many dead positions at once.

use super::level::{Cell, Level, Side, WALL};
use super::position::Position;

pub(super) struct Corrals {
    /// For each cell, the number of the last corral that held it.
    marks: Vec<u64>,
    number: u64,
    /// The open cells and the boxes of the corral at hand.
    members: Vec<Cell>,
}

impl Corrals {
    pub(super) fn new(level: &Level) -> Self {
        Self { marks: vec![0; level.cell_count()], number: 0, members: Vec::new() }
    }

    /// Looks for a corral whose pushes are the only ones worth trying. If there is one, [`Self::holds`] tells its boxes.
    pub(super) fn find(&mut self, level: &Level, position: &Position) -> bool {
        let earlier = self.number;
        (0..level.cell_count() as Cell).any(|cell| {
            let is_new = self.marks[usize::from(cell)] <= earlier;
            is_new && position.is_open(cell) && !position.is_reached(cell) && self.grow(level, position, cell)
        })
    }

    pub(super) fn holds(&self, cell: Cell) -> bool {
        self.marks[usize::from(cell)] == self.number
    }

    /// Takes in everything that the corral at `seed` depends on, and returns whether it is of use.
    fn grow(&mut self, level: &Level, position: &Position, seed: Cell) -> bool {
        self.number += 1;
        self.members.clear();
        self.add(seed);
        let (mut visited, mut needs_work) = (0, false);
        while let Some(&cell) = self.members.get(visited) {
            visited += 1;
            let is_box = !position.is_open(cell);
            needs_work |= is_box != level.is_goal[usize::from(cell)];
            for direction in 0..4 {
                let (player, to) = (level.next(cell, direction ^ 2), level.next(cell, direction));
                if !is_box {
                    self.add(to);
                } else if player != WALL && !self.holds(player) && level.is_live(Side::Forward, to) {
                    // Whatever stands in the way of this push joins the corral, so that it cannot change first.
                    match [player, to].into_iter().find(|&side| !position.is_reached(side)) {
                        Some(side) => self.add(side),
                        None => return false,
                    }
                }
            }
        }
        needs_work
    }

    fn add(&mut self, cell: Cell) {
        if cell != WALL && !self.holds(cell) {
            self.marks[usize::from(cell)] = self.number;
            self.members.push(cell);
        }
    }
}
