//! Corrals: floor that the boxes fence off from the player.
//!
//! If a corral still needs work, one of its boxes must move some time. If every push that could be the
//! first goes inward and can be made now, it may as well be made now, and all other pushes can wait. That
//! cuts most of the branching in tight levels, and finds many dead positions at once.

use crate::sokoban::level::{Cell, Level, PerCell, Way, bit};
use crate::sokoban::position::State;

pub(in crate::sokoban) struct Corrals<'a> {
    level: &'a Level,
    /// For each cell, the number of the last corral that held it.
    marks: PerCell<u64>,
    number: u64,
    /// The open cells and the boxes of the corral at hand.
    members: Vec<Cell>,
}

impl<'a> Corrals<'a> {
    pub(in crate::sokoban) fn new(level: &'a Level) -> Self {
        Self { level, marks: level.table(0), number: 0, members: Vec::new() }
    }

    /// Narrows `boxes` down to those of the smallest corral whose pushes are the only ones worth trying, if there
    /// is one.
    pub(in crate::sokoban) fn narrow(&mut self, state: State, boxes: &mut Vec<Cell>) {
        let position = state.position;
        let earlier = self.number;
        for cell in self.level.floor() {
            if position.is_fenced(cell) && self.marks[cell] <= earlier && self.grow(state, cell) {
                self.members.retain(|&cell| position.has_box(cell) && position.reached_sides(cell) != 0);
                if self.members.len() < boxes.len() {
                    boxes.clone_from(&self.members);
                }
            }
        }
    }

    /// Takes in everything that the corral at `seed` depends on, and returns whether it is of use.
    fn grow(&mut self, State { position, live, .. }: State, seed: Cell) -> bool {
        let level = self.level;
        self.number += 1;
        self.members.clear();
        self.add(seed);
        let mut visited = 0;
        let mut needs_work = false;
        while let Some(&cell) = self.members.get(visited) {
            visited += 1;
            let is_box = position.has_box(cell);
            needs_work |= is_box != level.is_target(Way::Forward, cell);
            for side in 0..4 {
                let player = level.next(cell, side);
                let to = level.next(cell, side ^ 2);
                if !is_box {
                    self.add(to);
                } else if self.is_outside(player) && live[to] & bit(side) != 0 {
                    // Whatever stands in the way of this push joins the corral, so that it cannot change first.
                    match [player, to].into_iter().find(|&end| !position.is_reached(end)) {
                        Some(end) => self.add(end),
                        None => return false,
                    }
                }
            }
        }
        needs_work
    }

    fn is_outside(&self, cell: Cell) -> bool {
        cell >= self.level.islands && self.marks[cell] != self.number
    }

    fn add(&mut self, cell: Cell) {
        if self.is_outside(cell) {
            self.marks[cell] = self.number;
            self.members.push(cell);
        }
    }
}
