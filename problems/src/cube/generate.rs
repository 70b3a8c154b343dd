//! Scrambled cubes of a chosen depth, in any orientation.

use super::input::MAX_MOVES;
use super::{Cube, Face, Input};
use crate::random::Random;
use crate::{BadInput, arguments};

/// Makes the input of `seed`. The arguments `n=` and `depth=` (the length of the shortest solution) fix
/// those figures; otherwise consecutive seeds go through every pair that is allowed.
pub fn generate(seed: u64, arguments: &[String]) -> Result<Input, BadInput> {
    let [wanted_n, wanted_depth] =
        arguments::read(arguments, [("n", 1..=MAX_MOVES), ("depth", 1..=MAX_MOVES)])?;
    // One move from solved with n = 5 is the only input on which a search that runs on past a solved cube
    // prints another list. The original statement allows both readings, so no test may depend on it.
    let shapes: Vec<(usize, usize)> = (1..=MAX_MOVES)
        .flat_map(|n| (1..=n).map(move |depth| (n, depth)))
        .filter(|&shape| shape != (MAX_MOVES, 1))
        .filter(|&(n, depth)| wanted_n.unwrap_or(n) == n && wanted_depth.unwrap_or(depth) == depth)
        .collect();
    if shapes.is_empty() {
        return Err(bad_input!("depth must be at most n, and at least 2 when n is 5"));
    }
    let (n, depth) = shapes[(seed % shapes.len() as u64) as usize];

    let mut random = Random::new(seed);
    let solved = any_orientation(&mut random);
    loop {
        let cube = (0..depth).fold(solved, |cube, _| cube.turned_back(random.pick(&Face::ALL)));
        if cube.solutions(depth - 1).is_empty() {
            return Input::new(n, cube);
        }
    }
}

fn any_orientation(random: &mut Random) -> Cube {
    let [back, down, front, left, right, up] = Face::ALL;
    // Turning a face forwards and the opposite one backwards rotates the whole cube.
    let rotate = |cube: Cube, (face, opposite): (Face, Face), times: usize| {
        (0..times).fold(cube, |cube, _| cube.turned(face).turned_back(opposite))
    };
    let roll = (front, back);
    let pitch = (right, left);
    let (axis, times) = random.pick(&[(pitch, 0), (pitch, 1), (pitch, 2), (pitch, 3), (roll, 1), (roll, 3)]);
    rotate(rotate(Cube::SOLVED, axis, times), (up, down), random.below(4))
}
