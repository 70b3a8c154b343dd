//! A small search on the boxes around a fenced area, with all others taken off the board.
//!
//! A box that gets clear of the area is taken off too. Fewer boxes only make things easier, so if the group cannot be
//! sorted out even so, the position is dead.

use rustc_hash::FxHashSet;

use crate::sokoban::level::{Cell, Level, PerCell, Ring, Way};
use crate::sokoban::position::Position;

/// The boxes around a fenced area.
#[derive(Default)]
pub(super) struct Group {
    pub(super) boxes: Vec<Cell>,
    /// The fenced cells, and those of the boxes.
    pub(super) area: Vec<Cell>,
    /// The frozen boxes of the whole board, in rising order.
    pub(super) frozen: Vec<Cell>,
    pub(super) player: Cell,
}

pub(super) struct LocalSearch<'a> {
    level: &'a Level,
    way: Way,
    position: Position<'a>,
    is_near: PerCell<bool>,
    seen: FxHashSet<u64>,
    /// The positions to try lie here end to end. Each is its boxes, then their number, and then the player.
    stack: Vec<Cell>,
    boxes: Vec<Cell>,
    all: Vec<Cell>,
    /// The area's targets that neither the player nor a box has been on.
    untouched: Vec<Cell>,
    pub(super) work: usize,
}

impl<'a> LocalSearch<'a> {
    pub(super) fn new(level: &'a Level, way: Way) -> Self {
        Self {
            level,
            way,
            position: Position::new(level),
            is_near: level.table(false),
            seen: FxHashSet::default(),
            stack: Vec::new(),
            boxes: Vec::new(),
            all: Vec::new(),
            untouched: Vec::new(),
            work: 0,
        }
    }

    /// Tells whether the boxes cannot all get to targets or out of the area, or a target in the area stays shut off.
    /// It returns `None` if `most` positions do not decide that.
    pub(super) fn fails(&mut self, group: &Group, live: &PerCell<Ring>, most: usize) -> Option<bool> {
        let Group { boxes, area, frozen, .. } = group;
        let Self { level, way, .. } = *self;
        self.is_near.0.fill(false);
        area.iter().for_each(|&cell| self.is_near[cell] = true);
        self.untouched.clear();
        self.untouched
            .extend(area.iter().filter(|&cell| level.is_target(way, *cell) && !frozen.contains(cell)));
        self.seen.clear();
        self.stack.clear();
        self.stack.extend(boxes.iter().chain(&[boxes.len() as Cell, group.player]));
        let mut can_settle = false;
        while let [.., count, player] = self.stack[..] {
            if self.seen.len() >= most {
                return None;
            }
            self.stack.truncate(self.stack.len() - 2);
            self.boxes.clear();
            self.boxes.extend(self.stack.drain(self.stack.len() - usize::from(count)..));
            if !self.clear_out(frozen, player, live) {
                continue;
            }
            let position = &self.position;
            self.untouched.retain(|&cell| position.is_fenced(cell));
            can_settle |= self.boxes.iter().all(|&cell| level.is_target(way, cell));
            if can_settle && self.untouched.is_empty() {
                return Some(false);
            }
            let before = self.stack.len();
            for (index, &cell) in self.boxes.iter().enumerate() {
                for side in 0..4 {
                    if let Some(to) = position.shift(way, live, cell, side) {
                        let start = self.stack.len();
                        self.stack.extend(&self.boxes);
                        self.stack.extend([self.boxes.len() as Cell, level.next(to, side)]);
                        self.stack[start + index] = to;
                    }
                }
            }
            self.position.remove_boxes(&mut self.boxes, |position, cell| position.can_move(way, live, cell));
            if !self.boxes.iter().all(|&cell| level.is_target(way, cell)) {
                self.stack.truncate(before);
            }
        }
        Some(true)
    }

    /// Takes off every box that can leave, which never hurts. Returns whether the position is then new.
    fn clear_out(&mut self, frozen: &[Cell], player: Cell, live: &PerCell<Ring>) -> bool {
        let Self { level, way, .. } = *self;
        let position = &mut self.position;
        self.work += level.cell_count() + 8 * self.boxes.len();
        self.all.clear();
        self.all.extend(self.boxes.iter().chain(frozen));
        position.arrange(&self.all);
        position.walk_from(player);
        position.remove_boxes(&mut self.boxes, |position, cell| {
            (0..4).filter_map(|side| position.shift(way, live, cell, side)).any(|to| !self.is_near[to])
        });
        let lowest = position.trail().iter().copied().min().unwrap_or(player);
        self.seen.insert(level.key(&self.boxes, lowest))
    }
}
