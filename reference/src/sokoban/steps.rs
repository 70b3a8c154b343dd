//! Turns moves into the player's steps.

use super::barriers::Barriers;
use super::level::{Cell, Direction, LETTERS, Level, PerCell, Ring, Way, bit, directions};
use super::moves::Move;
use super::position::Position;

/// Plays moves forward, each box by its fewest pushes.
pub(super) struct Router<'a> {
    level: &'a Level,
    position: Position<'a>,
    barriers: Barriers<'a>,
    seen: PerCell<Ring>,
    pub(super) work: usize,
}

impl<'a> Router<'a> {
    pub(super) fn new(level: &'a Level) -> Self {
        let barriers = Barriers::new(level);
        Self { level, position: Position::new(level), barriers, seen: level.table(0), work: 0 }
    }

    /// The squares that the box of `step` is pushed to, in order; `None` if that cannot be done. The move is applied
    /// to `boxes`, which are of no more use after `None`.
    pub(super) fn route(&mut self, boxes: &mut [Cell], player: Cell, step: Move) -> Option<Vec<Cell>> {
        self.work += 3 * self.level.cell_count();
        if boxes.iter().any(|&cell| cell != step.from && [step.to, step.player].contains(&cell)) {
            return None;
        }
        self.position.set(boxes, player);
        let mut stops = vec![(step.from, self.position.reached_sides(step.from), 0)];
        self.barriers.arrange(boxes);
        self.barriers.lift(step.from);
        step.apply(boxes);
        self.position.set(boxes, step.player);
        let last_sides = self.position.reached_sides(step.to);

        self.seen.0.fill(0);
        let mut at = 0;
        while let &(cell, sides, _) = stops.get(at)?
            && (cell != step.to || sides & last_sides == 0)
        {
            for side in directions(sides) {
                let to = self.barriers.shift(Way::Forward, cell, side);
                if let Some(to) = to.filter(|&to| self.seen[to] & bit(side) == 0) {
                    let sides = self.barriers.cut(to, bit(side)).sides;
                    self.seen[to] |= sides;
                    stops.push((to, sides, at));
                }
            }
            at += 1;
        }
        let back = std::iter::successors(Some(at), |&at| Some(stops[at].2)).take_while(|&at| at > 0);
        let mut route: Vec<Cell> = back.map(|at| stops[at].0).collect();
        route.reverse();
        Some(route)
    }
}

/// The letters that play `moves`, with the shortest walk before each push.
pub(super) fn spell(level: &Level, moves: &[Move]) -> String {
    let mut router = Router::new(level);
    let mut letters = String::new();
    let mut boxes = level.origins(Way::Forward).to_vec();
    let mut player = level.player;
    let mut walker = Walker { level, blocked: level.table(false), next_steps: level.table(None) };
    (0..level.islands).chain(boxes.iter().copied()).for_each(|cell| walker.blocked[cell] = true);
    for &step in moves {
        let mut from = step.from;
        for to in router.route(&mut boxes, player, step).expect("a search plays legal moves") {
            let direction =
                (0..4).find(|&direction| level.next(from, direction) == to).expect("it is one push");
            walker.walk(player, level.next(from, direction ^ 2), &mut letters);
            letters.push(LETTERS[direction]);
            walker.blocked[from] = false;
            walker.blocked[to] = true;
            player = std::mem::replace(&mut from, to);
        }
    }
    letters
}

struct Walker<'a> {
    level: &'a Level,
    blocked: PerCell<bool>,
    /// The next step towards the end of the walk at hand.
    next_steps: PerCell<Option<Direction>>,
}

impl Walker<'_> {
    fn walk(&mut self, mut start: Cell, end: Cell, letters: &mut String) {
        let mut cells = vec![end];
        let mut done = 0;
        while let Some(&cell) = cells.get(done).filter(|&&cell| cell != start) {
            done += 1;
            for (direction, next) in self.level.beside(cell).into_iter().enumerate() {
                if next != end && !self.blocked[next] && self.next_steps[next].is_none() {
                    self.next_steps[next] = Some(direction ^ 2);
                    cells.push(next);
                }
            }
        }
        while let Some(step) = self.next_steps[start] {
            letters.push(LETTERS[step]);
            start = self.level.next(start, step);
        }
        cells.into_iter().for_each(|cell| self.next_steps[cell] = None);
    }
}
