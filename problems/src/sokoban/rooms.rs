//! Floor plans: rooms joined by doors and corridors, with pillars and cut corners.

use super::board::members;
use crate::direction::Direction;
use crate::random::Random;

/// The side of the square canvas. Its two outermost rings are never floor.
pub(super) const SIDE: usize = 24;

/// The eight cells round a cell, clockwise.
const RING: [(isize, isize); 8] = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];

#[derive(Clone, Copy)]
struct Rectangle {
    top: isize,
    left: isize,
    height: isize,
    width: isize,
}

impl Rectangle {
    fn cells(self) -> impl Iterator<Item = usize> {
        (self.top..self.top + self.height).flat_map(move |row| {
            (self.left..self.left + self.width).map(move |column| row as usize * SIDE + column as usize)
        })
    }

    fn with_border(self) -> Self {
        Self { top: self.top - 1, left: self.left - 1, height: self.height + 2, width: self.width + 2 }
    }

    fn transposed(self) -> Self {
        Self { top: self.left, left: self.top, height: self.width, width: self.height }
    }

    fn is_within(self, outer: Self) -> bool {
        let fits = |inner: Self, outer: Self| {
            inner.top >= outer.top && inner.top + inner.height <= outer.top + outer.height
        };
        fits(self, outer) && fits(self.transposed(), outer.transposed())
    }
}

/// A connected floor of roughly `area` cells.
pub(super) fn floor_plan(random: &mut Random, area: usize) -> Vec<bool> {
    let mut floor = lay_out_rooms(random, area);
    open_short_cuts(&mut floor, random);
    add_obstacles(&mut floor, random);
    while let Some(dead_end) = { members(&floor).find(|&cell| neighbours(&floor, cell).count() < 2) } {
        floor[dead_end] = false;
    }
    floor
}

fn lay_out_rooms(random: &mut Random, area: usize) -> Vec<bool> {
    // A tight plot keeps the rooms together, as in a level drawn by hand, instead of in a long chain.
    let height = (area * 3 / 2).isqrt() as isize;
    let plot = Rectangle { top: 2, left: 2, height, width: (height + height / 2).min(SIDE as isize - 4) };
    let mut side = |low: usize, high: usize| random.between(low, high) as isize;
    let height = side(3, 4);
    let width = side(3, 4);
    let first = Rectangle {
        top: 2 + (plot.height - height) / 2,
        left: 2 + side(0, (plot.width - width) as usize),
        height,
        width,
    };

    let mut floor = vec![false; SIDE * SIDE];
    first.cells().for_each(|cell| floor[cell] = true);
    let mut rooms = vec![first];
    for _ in 0..400 {
        if members(&floor).count() >= area {
            break;
        }
        let parent = random.pick(&rooms);
        let (corridor, room) = if random.below(2) == 0 {
            beside(parent, random)
        } else {
            let (corridor, room) = beside(parent.transposed(), random);
            (corridor.transposed(), room.transposed())
        };
        let is_clear = || {
            let touches_parent = |cell: usize| parent.cells().any(|other| other == cell);
            room.with_border().cells().all(|cell| !floor[cell] || touches_parent(cell))
        };
        if room.is_within(plot) && is_clear() {
            corridor.cells().chain(room.cells()).for_each(|cell| floor[cell] = true);
            rooms.push(room);
        }
    }
    floor
}

/// A corridor to the left or right of `parent`, and a room at its end. The corridor may have no length.
fn beside(parent: Rectangle, random: &mut Random) -> (Rectangle, Rectangle) {
    let length = random.pick(&[0, 0, 1, 1, 1, 2, 3]);
    let height = random.pick(&[2, 3, 3, 4]);
    let width = random.pick(&[2, 3, 3, 4]);
    let door = parent.top + random.below(parent.height as usize) as isize;
    let top = door - random.below(height as usize) as isize;
    let (corridor_left, left) = match random.below(2) {
        0 => (parent.left + parent.width, parent.left + parent.width + length),
        _ => (parent.left - length, parent.left - length - width),
    };
    let corridor = Rectangle { top: door, left: corridor_left, height: 1, width: length };
    (corridor, Rectangle { top, left, height, width })
}

/// Digs through walls whose two sides are a long walk apart. The loops let the player get behind a box.
fn open_short_cuts(floor: &mut [bool], random: &mut Random) {
    let mut starts: Vec<(usize, Direction)> =
        members(floor).flat_map(|cell| [(cell, Direction::Right), (cell, Direction::Down)]).collect();
    random.shuffle(&mut starts);
    for (start, direction) in starts {
        let ray = std::iter::successors(Some(start), |&cell| direction.checked_step(cell, SIDE, SIDE));
        let ray: Vec<usize> = ray.skip(1).take(4).collect();
        let Some(thickness @ 1..) = ray.iter().position(|&cell| floor[cell]) else { continue };
        if walking_distances(floor, start)[ray[thickness]] >= 7 + 2 * thickness {
            ray[..thickness].iter().for_each(|&cell| floor[cell] = true);
        }
    }
}

/// Puts pillars in open floor and removes cells from corners, neither of which can cut the floor in two.
fn add_obstacles(floor: &mut [bool], random: &mut Random) {
    let mut cells: Vec<usize> = members(floor).collect();
    random.shuffle(&mut cells);
    for cell in cells {
        let ring = ring(cell).map(|next| floor[next]);
        let stretches = (0..8).filter(|&at| ring[at] && !ring[(at + 1) % 8]).count();
        let is_roomy = || neighbours(floor, cell).all(|next| neighbours(floor, next).count() > 2);
        let odds = match ring.iter().filter(|&&open| open).count() {
            8 => 3,
            3 if stretches == 1 && is_roomy() => 4,
            _ => continue,
        };
        floor[cell] = random.below(odds) != 0;
    }
}

pub(super) fn ring(cell: usize) -> [usize; 8] {
    RING.map(|(down, right)| cell.wrapping_add_signed(down * SIDE as isize + right))
}

pub(super) fn neighbours(floor: &[bool], cell: usize) -> impl Iterator<Item = usize> {
    Direction::ALL.into_iter().map(move |direction| direction.step(cell, SIDE)).filter(|&next| floor[next])
}

/// The steps from `start` to each cell; `usize::MAX` off the floor.
pub(super) fn walking_distances(floor: &[bool], start: usize) -> Vec<usize> {
    let mut distances = vec![usize::MAX; floor.len()];
    distances[start] = 0;
    let mut queue = std::collections::VecDeque::from([start]);
    while let Some(cell) = queue.pop_front() {
        for next in neighbours(floor, cell) {
            if distances[next] == usize::MAX {
                distances[next] = distances[cell] + 1;
                queue.push_back(next);
            }
        }
    }
    distances
}
