//! The contest's inputs. People compare scores by seed, so every draw is made in the contest's order.

use super::Board;
use super::board::line;
use crate::direction::Direction;
use crate::random::Random;
use crate::{BadInput, arguments};

/// Makes the input of `seed`: a random spanning tree, then T random slides. It takes no arguments.
pub fn generate(seed: u64, arguments: &[String]) -> Result<Board, BadInput> {
    let [] = arguments::read(arguments, [])?;
    let size = 6 + (seed % 5) as usize;
    let mut random = Random::new(seed);
    let mut board = Board { size, tiles: vec![0; size * size], empty: size * size - 1 };
    draw_tree(&mut board, &mut random);

    let mut undo = None;
    for _ in 0..board.move_limit() {
        let candidates: Vec<Direction> = Direction::ALL
            .into_iter()
            .filter(|&direction| Some(direction) != undo && board.neighbour(board.empty, direction).is_some())
            .collect();
        let direction = random.pick(&candidates);
        board.slide(direction);
        undo = Some(direction.opposite());
    }
    Ok(board)
}

/// Kruskal's algorithm on shuffled edges.
fn draw_tree(board: &mut Board, random: &mut Random) {
    let mut edges = Vec::new();
    for cell in 0..board.tiles.len() {
        for direction in [Direction::Down, Direction::Right] {
            let next = board.neighbour(cell, direction).filter(|&next| next != board.empty);
            edges.extend(next.map(|next| (cell, direction, next)));
        }
    }
    random.shuffle(&mut edges);

    let mut group: Vec<usize> = (0..board.tiles.len()).collect();
    for (cell, direction, next) in edges {
        let kept = group[cell];
        let merged = group[next];
        if kept != merged {
            group.iter_mut().filter(|group| **group == merged).for_each(|group| *group = kept);
            board.tiles[cell] |= line(direction);
            board.tiles[next] |= line(direction.opposite());
        }
    }
}
