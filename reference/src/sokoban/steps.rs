//! Turns pushes into the player's steps.

use std::collections::VecDeque;

use super::level::{Cell, Direction, LETTERS, Level, Push, WALL};

/// The letters that play `pushes`, with the shortest walk before each.
pub(super) fn spell(level: &Level, pushes: &[Push]) -> String {
    let mut blocked = vec![false; level.cell_count()];
    level.boxes.iter().chain(&[WALL]).for_each(|&cell| blocked[usize::from(cell)] = true);
    let mut player = level.player;
    let mut letters = String::new();
    for push in pushes {
        let direction = Direction::from(push.direction);
        let signposts = signposts(level, &blocked, player, level.next(push.from, direction ^ 2));
        while let Some(step) = signposts[usize::from(player)] {
            letters.push(LETTERS[step]);
            player = level.next(player, step);
        }
        letters.push(LETTERS[direction]);
        blocked.swap(usize::from(push.from), usize::from(level.next(push.from, direction)));
        player = push.from;
    }
    letters
}

/// For the cells on the way from `start`, the next step towards `end`.
fn signposts(level: &Level, blocked: &[bool], start: Cell, end: Cell) -> Vec<Option<Direction>> {
    let mut signposts = vec![None; blocked.len()];
    let mut queue = VecDeque::from([end]);
    while let Some(cell) = queue.pop_front().filter(|&cell| cell != start) {
        for direction in 0..4 {
            let next = level.next(cell, direction);
            if next != end && !blocked[usize::from(next)] && signposts[usize::from(next)].is_none() {
                signposts[usize::from(next)] = Some(direction ^ 2);
                queue.push_back(next);
            }
        }
    }
    signposts
}
