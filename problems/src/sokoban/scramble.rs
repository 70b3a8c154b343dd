//! Finds a starting position by pulling the boxes off their goals. Played backwards, the pulls solve it.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::rooms::{SIDE, neighbours};
use crate::direction::Direction;
use crate::random::Random;

const BEAM_WIDTH: usize = 40;
const ROUNDS_PER_BOX: usize = 6;

#[derive(Clone)]
pub(super) struct Position {
    /// The cells are in rising order.
    pub(super) boxes: Vec<usize>,
    pub(super) player: usize,
    /// The rating is higher for a position that promises to be harder.
    pub(super) rating: usize,
}

/// A beam search over pulls for the position with the highest rating that has no box on a goal.
pub(super) fn scramble(
    floor: &[bool],
    goals: &[usize],
    player: usize,
    random: &mut Random,
) -> Option<Position> {
    let distances = push_distances(floor, goals);
    let mut seen = FxHashSet::default();
    let mut best: Option<Position> = None;
    let mut candidates = vec![Position { boxes: goals.to_vec(), player, rating: 0 }];
    for _ in 0..ROUNDS_PER_BOX * goals.len() {
        random.shuffle(&mut candidates);
        candidates.sort_by_key(|position| Reverse(position.rating));
        let mut kept = 0;
        for position in std::mem::take(&mut candidates) {
            let mut free = floor.to_vec();
            position.boxes.iter().for_each(|&cell| free[cell] = false);
            let region = region(&free, position.player);
            if !seen.insert((position.boxes.clone(), region.iter().position(|&reached| reached))) {
                continue;
            }
            add_pulls(&position, &free, &region, &distances, &mut candidates);
            let is_unsolved = position.boxes.iter().all(|&cell| distances[cell] > 0);
            if is_unsolved && best.as_ref().is_none_or(|best| position.rating > best.rating) {
                best = Some(position);
            }
            kept += 1;
            if kept == BEAM_WIDTH {
                break;
            }
        }
    }
    best
}

/// Adds every position that pulling one box in a straight line leads to.
fn add_pulls(from: &Position, free: &[bool], region: &[bool], distances: &[usize], into: &mut Vec<Position>) {
    for (index, &start) in from.boxes.iter().enumerate() {
        for direction in Direction::ALL {
            let mut cell = direction.step(start, SIDE);
            while region[cell] && free[direction.step(cell, SIDE)] {
                let player = direction.step(cell, SIDE);
                let mut boxes = from.boxes.clone();
                boxes[index] = cell;
                boxes.sort_unstable();
                into.push(Position { rating: rating(&boxes, distances), boxes, player });
                cell = player;
            }
        }
    }
}

/// Far boxes make a long solution. The square root spreads the distance over all of them, since one far
/// box is only a chore, and boxes that stand close get in each other's way.
fn rating(boxes: &[usize], distances: &[usize]) -> usize {
    let spread: usize = boxes.iter().map(|&cell| (100 * distances[cell]).isqrt()).sum();
    let crowding = boxes
        .iter()
        .filter(|&&cell| distances[cell] > 0)
        .filter(|&&cell| [1, SIDE - 1, SIDE, SIDE + 1].iter().any(|offset| boxes.contains(&(cell + offset))))
        .count();
    spread + 2 * crowding
}

/// The cells that the player can walk to.
pub(super) fn region(free: &[bool], player: usize) -> Vec<bool> {
    let mut reached = vec![false; free.len()];
    reached[player] = true;
    let mut stack = vec![player];
    while let Some(cell) = stack.pop() {
        stack.extend(neighbours(free, cell).filter(|&next| !std::mem::replace(&mut reached[next], true)));
    }
    reached
}

/// The pushes from each cell to the nearest goal on an empty floor; `usize::MAX` where there is no way.
pub(super) fn push_distances(floor: &[bool], goals: &[usize]) -> Vec<usize> {
    let mut distances = vec![usize::MAX; floor.len()];
    goals.iter().for_each(|&goal| distances[goal] = 0);
    let mut queue: VecDeque<usize> = goals.iter().copied().collect();
    while let Some(cell) = queue.pop_front() {
        for direction in Direction::ALL {
            let next = direction.step(cell, SIDE);
            if floor[next] && floor[direction.step(next, SIDE)] && distances[next] == usize::MAX {
                distances[next] = distances[cell] + 1;
                queue.push_back(next);
            }
        }
    }
    distances
}
