//! Replays the moves and checks where the boxes end.

use super::Board;
use crate::Review;
use crate::direction::Direction;
use crate::wording::{character, count};

/// Checks that `output` is legal and leaves every box on a goal.
pub fn validate(start: &Board, output: &[u8]) -> Review {
    let mut replay = Replay { board: start.clone(), moves: 0, pushes: 0 };
    let fault = replay.play(output).err();
    let Replay { board, moves, pushes } = replay;

    let review = if let Some(fault) = fault {
        let picture =
            format!("The board after {}:\n{}", count(moves, "move"), board.draw_around(board.player));
        Review::wrong(format!("move {} {fault}", moves + 1), picture)
    } else if let Some(stray) = board.boxes().find(|&cell| !board.goals[cell]) {
        let strays = board.boxes().filter(|&cell| !board.goals[cell]).count();
        let when = if moves == 0 {
            "the output is empty, so".to_owned()
        } else {
            format!("after {},", count(moves, "move"))
        };
        let what = match strays {
            1 => format!("the box at {} is not on a goal", board.place(stray)),
            _ => format!("{strays} of the {} boxes are not on goals", board.boxes().count()),
        };
        Review::wrong(format!("{when} {what}"), format!("The final board:\n{}", board.draw_around(stray)))
    } else {
        Review::right(1, format!("{}, {}", count(moves, "move"), count(pushes, "push")))
    };
    review.with("moves", moves).with("pushes", pushes)
}

struct Replay {
    board: Board,
    moves: usize,
    pushes: usize,
}

impl Replay {
    /// Stops before the first illegal move, and says what it does.
    fn play(&mut self, output: &[u8]) -> Result<(), String> {
        let board = &mut self.board;
        for (at, byte) in output.iter().enumerate() {
            let letter = byte.to_ascii_uppercase();
            let Some(direction) = Direction::from_letter(letter) else {
                if matches!(byte, b' ' | b'\t'..=b'\r') {
                    continue;
                }
                let found = character(&output[at..]);
                let place = board.place(board.player);
                return Err(format!("is {found}, not U, D, L or R; the player is at {place}"));
            };
            // The walls enclose the player, so neither step can leave the grid.
            let next = direction.step(board.player, board.width);
            if board.walls[next] {
                return Err(format!("({}) walks into the wall at {}", char::from(letter), board.place(next)));
            }
            if board.boxes[next] {
                let behind = direction.step(next, board.width);
                if board.walls[behind] || board.boxes[behind] {
                    let obstacle = if board.walls[behind] { "a wall" } else { "another box" };
                    let letter = char::from(letter);
                    let place = board.place(next);
                    return Err(format!(
                        "({letter}) is blocked: it pushes the box at {place} into {obstacle}"
                    ));
                }
                board.boxes.swap(next, behind);
                self.pushes += 1;
            }
            board.player = next;
            self.moves += 1;
        }
        Ok(())
    }
}
