//! What never changes during a search: the floor, the targets and the distances between them.

use std::collections::VecDeque;

use judge_problems::sokoban::Board;

use crate::Unsolved;

const MAX_SIDE: usize = 128;
const MAX_BOXES: usize = 1000;

/// A floor cell's number. Every wall is [`WALL`].
pub(super) type Cell = u16;
pub(super) const WALL: Cell = 0;

/// An index into [`LETTERS`]. `direction ^ 2` is the opposite one.
pub(super) type Direction = usize;
pub(super) const LETTERS: [char; 4] = ['L', 'U', 'R', 'D'];

pub(super) const UNREACHABLE: u16 = u16::MAX;

/// Which end a search starts from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    /// Pushes the boxes to the goals.
    Forward,
    /// Pulls the boxes from the goals to where they start.
    Backward,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Push {
    pub(super) from: Cell,
    pub(super) direction: u8,
}

pub(super) struct Level {
    pub(super) neighbours: Vec<[Cell; 4]>,
    pub(super) player: Cell,
    pub(super) boxes: Vec<Cell>,
    pub(super) goals: Vec<Cell>,
    pub(super) is_goal: Vec<bool>,
    targets: [Targets; 2],
}

/// Distances for a box that is alone on the floor.
#[derive(Default)]
struct Targets {
    /// For each cell, the moves to each target.
    distances: Vec<u16>,
    /// Cells from which some target can be reached.
    is_live: Vec<bool>,
}

impl Level {
    pub(super) fn new(board: &Board) -> Result<Self, Unsolved> {
        if board.width().max(board.height()) > MAX_SIDE || board.boxes().count() > MAX_BOXES {
            return Err(Unsolved::TooLarge(format!(
                "the limit is {MAX_SIDE} rows and columns and {MAX_BOXES} boxes"
            )));
        }
        let width = board.width();
        let place = |square: usize| format!("row {}, column {}", square / width + 1, square % width + 1);

        // Number the squares that the walls leave open to the player.
        let mut cell_of = vec![WALL; width * board.height()];
        let mut squares = vec![usize::MAX, board.player()];
        cell_of[board.player()] = 1;
        let mut neighbours = vec![[WALL; 4]];
        while let Some(&square) = squares.get(neighbours.len()) {
            neighbours.push([square - 1, square - width, square + 1, square + width].map(|next| {
                if cell_of[next] == WALL && !board.is_wall(next) {
                    cell_of[next] = squares.len() as Cell;
                    squares.push(next);
                }
                cell_of[next]
            }));
        }

        let is_settled =
            |square: usize| board.boxes().any(|at| at == square) && board.goals().any(|at| at == square);
        let mut walled_off = board.boxes().chain(board.goals()).filter(|&square| cell_of[square] == WALL);
        if let Some(square) = walled_off.find(|&square| !is_settled(square)) {
            return Err(Unsolved::Unsolvable(format!("walls cut off {} from the player", place(square))));
        }
        let on_floor = |squares: &mut dyn Iterator<Item = usize>| -> Vec<Cell> {
            squares.map(|square| cell_of[square]).filter(|&cell| cell != WALL).collect()
        };
        let (boxes, goals) = (on_floor(&mut board.boxes()), on_floor(&mut board.goals()));
        let mut is_goal = vec![false; neighbours.len()];
        goals.iter().for_each(|&goal| is_goal[usize::from(goal)] = true);

        let mut level = Self { neighbours, player: 1, boxes, goals, is_goal, targets: Default::default() };
        level.targets =
            [level.measure(Side::Forward, &level.goals), level.measure(Side::Backward, &level.boxes)];
        match level.boxes.iter().find(|&&cell| !level.is_live(Side::Forward, cell)) {
            Some(&cell) => {
                let place = place(squares[usize::from(cell)]);
                Err(Unsolved::Unsolvable(format!("the box at {place} can never reach a goal")))
            }
            None => Ok(level),
        }
    }

    /// A breadth-first search from each target, undoing the moves of `side`.
    fn measure(&self, side: Side, targets: &[Cell]) -> Targets {
        let mut distances = vec![UNREACHABLE; self.cell_count() * targets.len()];
        let mut is_live = vec![false; self.cell_count()];
        for (index, &target) in targets.iter().enumerate() {
            let slot = |cell: Cell| usize::from(cell) * targets.len() + index;
            distances[slot(target)] = 0;
            let mut queue = VecDeque::from([target]);
            while let Some(cell) = queue.pop_front() {
                is_live[usize::from(cell)] = true;
                for direction in 0..4 {
                    let before = self.next(cell, direction);
                    let player = match side {
                        Side::Forward => self.next(before, direction),
                        Side::Backward => self.next(cell, direction ^ 2),
                    };
                    if before != WALL && player != WALL && distances[slot(before)] == UNREACHABLE {
                        distances[slot(before)] = distances[slot(cell)] + 1;
                        queue.push_back(before);
                    }
                }
            }
        }
        Targets { distances, is_live }
    }

    /// The floor cells and [`WALL`].
    pub(super) fn cell_count(&self) -> usize {
        self.neighbours.len()
    }

    pub(super) fn next(&self, cell: Cell, direction: Direction) -> Cell {
        self.neighbours[usize::from(cell)][direction]
    }

    pub(super) fn is_live(&self, side: Side, cell: Cell) -> bool {
        self.targets[side as usize].is_live[usize::from(cell)]
    }

    /// The moves from `cell` to each of `side`'s targets.
    pub(super) fn distances(&self, side: Side, cell: Cell) -> &[u16] {
        &self.targets[side as usize].distances[usize::from(cell) * self.boxes.len()..][..self.boxes.len()]
    }
}
