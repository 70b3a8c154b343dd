//! Replays the slides and gives the contest's score.

use super::Board;
use crate::Review;
use crate::direction::Direction;
use crate::wording::{character, count};

/// Scores `output`, or names its first illegal move.
pub fn validate(start: &Board, output: &[u8]) -> Review {
    let moves = output.trim_ascii();
    let limit = start.move_limit();
    let mut board = start.clone();
    for (played, &letter) in moves.iter().enumerate() {
        let fault = match Direction::from_letter(letter) {
            None => {
                format!("is {}; the output must be one line of U, D, L and R", character(&moves[played..]))
            }
            Some(_) if played == limit => {
                format!("is one too many: T is {limit} and the output has {} characters", moves.len())
            }
            Some(direction) if board.slide(direction) => continue,
            Some(_) => format!(
                "({}) takes the empty square off the board from row {}, column {}",
                char::from(letter),
                board.empty / board.size + 1,
                board.empty % board.size + 1
            ),
        };
        let picture = format!("The board after {}:\n{}", count(played, "move"), board.draw(&[]));
        return Review::wrong(format!("move {} {fault}", played + 1), picture).with("moves", played);
    }

    let tree = board.largest_tree();
    let tiles = board.tiles.len() - 1;
    let played = count(moves.len(), "move");
    let review = if tree.len() == tiles {
        let score = half_million_times(2 * limit - moves.len(), limit);
        Review::right(score, format!("complete tree in {played}"))
    } else {
        let message = format!("tree of {} of the {tiles} tiles after {played}", tree.len());
        let picture = format!("The final board, with the largest tree in bold:\n{}", board.draw(&tree));
        Review { explanation: Some(picture), ..Review::right(half_million_times(tree.len(), tiles), message) }
    };
    review.with("tree_size", tree.len()).with("moves", moves.len())
}

/// 500000 · `numerator` / `denominator`, to the nearest integer with halves up.
fn half_million_times(numerator: usize, denominator: usize) -> u64 {
    (1_000_000 * numerator as u64 + denominator as u64) / (2 * denominator as u64)
}
