//! One arrangement of the boxes: where the player can walk, and which boxes can never move again.

use super::level::{Cell, Level, Side, WALL};

/// The most boxes that one test for frozen boxes looks at.
const HEAP: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Square {
    Free,
    /// Free, and the player can walk there.
    Reached,
    Box,
    Wall,
}

pub(super) struct Position<'a> {
    level: &'a Level,
    squares: Vec<Square>,
    /// Where a box could ever be, with the frozen ones as walls.
    prospects: Vec<Square>,
    pending: Vec<Cell>,
}

impl<'a> Position<'a> {
    pub(super) fn new(level: &'a Level) -> Self {
        let squares = vec![Square::Free; level.cell_count()];
        Self { level, prospects: squares.clone(), squares, pending: Vec::new() }
    }

    pub(super) fn arrange(&mut self, boxes: &[Cell]) {
        self.squares.fill(Square::Free);
        self.set(WALL, Square::Wall);
        boxes.iter().for_each(|&cell| self.set(cell, Square::Box));
    }

    /// Marks the cells that the player can walk to, and returns the lowest, which stands for them all.
    pub(super) fn walk_from(&mut self, player: Cell) -> Cell {
        let mut lowest = player;
        self.set(player, Square::Reached);
        self.pending.push(player);
        while let Some(cell) = self.pending.pop() {
            lowest = lowest.min(cell);
            for next in self.level.neighbours[usize::from(cell)] {
                if self.get(next) == Square::Free {
                    self.set(next, Square::Reached);
                    self.pending.push(next);
                }
            }
        }
        lowest
    }

    pub(super) fn is_reached(&self, cell: Cell) -> bool {
        self.get(cell) == Square::Reached
    }

    pub(super) fn is_open(&self, cell: Cell) -> bool {
        matches!(self.get(cell), Square::Free | Square::Reached)
    }

    /// Whether pushing the box at `from` to `to` leaves a box stuck for good off a goal.
    pub(super) fn push_freezes(&mut self, from: Cell, to: Cell) -> bool {
        let was = self.get(to);
        self.set(from, Square::Free);
        self.set(to, Square::Box);
        let is_dead = self.frozen(to, &mut { HEAP }).is_some_and(|all_on_goals| !all_on_goals);
        self.set(to, was);
        self.set(from, Square::Box);
        is_dead
    }

    /// Whether the boxes that are frozen on goals keep all the others from some empty goal.
    pub(super) fn shuts_out_a_goal(&mut self, boxes: &[Cell]) -> bool {
        let level = self.level;
        self.prospects.fill(Square::Free);
        self.prospects[usize::from(WALL)] = Square::Wall;
        for &cell in boxes {
            if level.is_goal[usize::from(cell)] && self.frozen(cell, &mut { HEAP }).is_some() {
                self.prospects[usize::from(cell)] = Square::Wall;
            } else {
                self.prospects[usize::from(cell)] = Square::Box;
                self.pending.push(cell);
            }
        }
        if self.pending.len() == boxes.len() {
            self.pending.clear();
            return false;
        }
        while let Some(cell) = self.pending.pop() {
            for direction in 0..4 {
                let [player, to] = [direction ^ 2, direction].map(|side| usize::from(level.next(cell, side)));
                if self.prospects[player] != Square::Wall && self.prospects[to] == Square::Free {
                    self.prospects[to] = Square::Box;
                    self.pending.push(to as Cell);
                }
            }
        }
        level.goals.iter().any(|&goal| self.prospects[usize::from(goal)] == Square::Free)
    }

    /// A box is frozen when it is held on both axes: by a wall, by dead cells on both sides, or by a frozen
    /// box. Returns whether the boxes of the frozen group all stand on goals, or `None` if this one may
    /// move. In a large heap the answer is `None` once `boxes_left` runs out, which is always safe.
    fn frozen(&mut self, cell: Cell, boxes_left: &mut u32) -> Option<bool> {
        *boxes_left = boxes_left.checked_sub(1)?;
        // While its neighbours are examined the box counts as a wall, which ends circular reasoning.
        self.set(cell, Square::Wall);
        let verdict = (0..2).try_fold(self.level.is_goal[usize::from(cell)], |on_goals, axis| {
            let sides = [self.level.next(cell, axis), self.level.next(cell, axis ^ 2)];
            if sides.iter().any(|&side| self.get(side) == Square::Wall)
                || sides.iter().all(|&side| !self.level.is_live(Side::Forward, side))
            {
                return Some(on_goals);
            }
            let holder =
                |side: Cell| if self.get(side) == Square::Box { self.frozen(side, boxes_left) } else { None };
            Some(sides.into_iter().find_map(holder)? && on_goals)
        });
        self.set(cell, Square::Box);
        verdict
    }

    fn get(&self, cell: Cell) -> Square {
        self.squares[usize::from(cell)]
    }

    fn set(&mut self, cell: Cell, square: Square) {
        self.squares[usize::from(cell)] = square;
    }
}
