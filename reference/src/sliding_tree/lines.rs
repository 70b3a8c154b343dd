//! Solves the puzzle as a person does: a row or a column at a time, a tile at a time. It cannot fail.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::grid::{Direction, Grid, LETTERS};
use super::plan::Plan;

/// A route in the making. The rows above `top` and the columns before `left` are finished.
pub(super) struct Route<'a> {
    grid: &'a Grid,
    pub(super) plan: Plan,
    pub(super) moves: String,
    /// The cells that the empty square must keep out of.
    pub(super) locked: Vec<bool>,
    top: usize,
    left: usize,
}

/// The slides that carry out `plan`.
pub(super) fn route(grid: &Grid, plan: &Plan) -> String {
    let mut route = Route::new(grid, plan);
    while !route.is_finished() {
        route.finish_line();
    }
    route.moves
}

impl<'a> Route<'a> {
    pub(super) fn new(grid: &'a Grid, plan: &Plan) -> Self {
        Self {
            grid,
            plan: plan.clone(),
            moves: String::new(),
            locked: vec![false; grid.cell_count()],
            top: 0,
            left: 0,
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.plan.cost(self.grid) == 0
    }

    pub(super) fn slide(&mut self, direction: Direction) {
        self.plan.slide(self.grid, direction);
        self.moves.push(LETTERS[direction]);
    }

    /// Finishes and locks the next line, or the last 2 × 2 square.
    pub(super) fn finish_line(&mut self) {
        let size = self.grid.size;
        let first = self.top * size + self.left;
        if self.top.min(self.left) == size - 2 {
            let homes = [first, first + 1, first + size];
            return self.steer(homes, |_| true, |cells| cells == homes);
        }
        // `along` steps to the line's next cell, and `inward` away from the line.
        let (length, along, inward) = if self.top <= self.left {
            self.top += 1;
            (size - self.left, 1, size)
        } else {
            self.left += 1;
            (size - self.top, size, 1)
        };
        let last = first + (length - 1) * along;
        for home in (first..last).step_by(along) {
            self.steer([home], |_| true, |cells| cells == [home]);
            self.locked[home] = true;
        }
        // The last tile cannot get in unless its neighbour makes way, so the two are steered together.
        let pair = [last - along, last];
        let is_near = |cell: usize| (0..3).any(|depth| pair.contains(&cell.wrapping_sub(depth * inward)));
        self.steer([last], |_| true, |[cell]| is_near(cell));
        self.locked[pair[0]] = false;
        self.steer(pair, is_near, |cells| cells == pair);
        pair.iter().for_each(|&home| self.locked[home] = true);
    }

    /// Makes the fewest slides after which the cells of the tiles that belong at `homes` satisfy `is_done`.
    /// Those tiles only enter cells that are `allowed`; the other unlocked tiles go wherever they must.
    fn steer<const N: usize>(
        &mut self,
        homes: [usize; N],
        allowed: impl Fn(usize) -> bool,
        is_done: impl Fn([usize; N]) -> bool,
    ) {
        let cell_of = |home: usize| (0..).take_while(|&cell| self.plan.home(cell) != home).count();
        let start = (self.plan.empty, homes.map(cell_of));
        let mut came_from = FxHashMap::from_iter([(start, None)]);
        let mut queue = VecDeque::from([start]);
        let end = loop {
            let state @ (empty, cells) =
                queue.pop_front().expect("a plan of the right parity can be carried out");
            if is_done(cells) {
                break state;
            }
            for direction in 0..4 {
                let Some(next) = self.grid.next(empty, direction).filter(|&next| !self.locked[next]) else {
                    continue;
                };
                let after = (next, cells.map(|cell| if cell == next { empty } else { cell }));
                if (after.1 == cells || allowed(empty))
                    && let Entry::Vacant(slot) = came_from.entry(after)
                {
                    slot.insert(Some((state, direction)));
                    queue.push_back(after);
                }
            }
        };
        let trail: Vec<_> = std::iter::successors(came_from[&end], |(state, _)| came_from[state]).collect();
        trail.into_iter().rev().for_each(|(_, direction)| self.slide(direction));
    }
}
