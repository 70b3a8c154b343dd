//! Lists every solution of a cube, in order.
//!
//! A depth-first search tries the faces in the order of their letters. A table of the cubes near the solved
//! one cuts off each branch that can no longer end in time, so about 300 cubes are visited instead of 9,330.
//! The validator finds its own list by trying everything, which makes each a check on the other.

use judge_problems::cube::{Cube, Face, Input};
use rustc_hash::FxHashMap;

const TABLE_DEPTH: usize = 3;

/// A cube with its colours renamed in order of first appearance. All 24 solved cubes have one pattern.
type Pattern = [u8; 24];

/// Every solution of at most `n` moves, one per line.
pub fn solve(input: &Input) -> String {
    solutions(&distances_to_solved(), input.cube(), "", input.n())
}

/// Lists the solutions that begin with `moves`, which have led to `cube`.
fn solutions(distances: &FxHashMap<Pattern, usize>, cube: Cube, moves: &str, moves_left: usize) -> String {
    let after = |face: Face| {
        solutions(distances, cube.turned(face), &format!("{moves}{}", face.letter()), moves_left - 1)
    };
    match distances.get(&pattern(cube)).copied().unwrap_or(TABLE_DEPTH + 1) {
        0 => format!("{moves}\n"),
        at_least if at_least <= moves_left => Face::ALL.map(after).concat(),
        _ => String::new(),
    }
}

fn distances_to_solved() -> FxHashMap<Pattern, usize> {
    let mut distances = FxHashMap::default();
    let mut layer = vec![Cube::SOLVED];
    for distance in 0..=TABLE_DEPTH {
        layer.retain(|&cube| *distances.entry(pattern(cube)).or_insert(distance) == distance);
        layer = layer.iter().flat_map(|cube| Face::ALL.map(|face| cube.turned_back(face))).collect();
    }
    distances
}

fn pattern(cube: Cube) -> Pattern {
    let stickers = cube.stickers();
    stickers.map(|colour| stickers.iter().take_while(|&&earlier| earlier != colour).count() as u8)
}
