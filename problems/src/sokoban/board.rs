//! A warehouse: walls, goals, boxes and the player.

use std::fmt;
use std::ops::Range;

use crate::BadInput;
use crate::direction::Direction;
use crate::wording::{character, count};

/// The most rows, and the most columns.
const MAX_SIDE: usize = 1000;

/// A board whose walls enclose the player. Its cells are numbered row by row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    pub(super) width: usize,
    pub(super) walls: Vec<bool>,
    pub(super) goals: Vec<bool>,
    pub(super) boxes: Vec<bool>,
    pub(super) player: usize,
}

impl Board {
    /// Reads a board of at most 1000 × 1000 cells. Blank lines and `;` comment lines are passed over.
    pub fn parse(bytes: &[u8]) -> Result<Self, BadInput> {
        let rows: Vec<(usize, &[u8])> = (1..)
            .zip(bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end))
            .filter(|(_, row)| !row.is_empty() && !row.starts_with(b";"))
            .take(MAX_SIDE + 1)
            .collect();
        let Some(width) = rows.iter().map(|(_, row)| row.len()).max() else {
            return Err(bad_input!("the board is empty"));
        };
        if rows.len().max(width) > MAX_SIDE {
            return Err(bad_input!("the board is too large: the limit is {MAX_SIDE} rows and columns"));
        }

        let mut cells = Vec::with_capacity(width * rows.len());
        for (line, row) in rows {
            if let Some(at) = row.iter().position(|cell| !b" #.@+$*".contains(cell)) {
                let column = at + 1;
                let found = character(&row[at..]);
                return Err(bad_input!(
                    "line {line}, column {column} is {found}; a board is made of spaces and # . @ + $ *"
                ));
            }
            cells.extend(row.iter().copied().chain(std::iter::repeat(b' ')).take(width));
        }
        let where_is =
            |symbols: &[u8]| -> Vec<bool> { cells.iter().map(|cell| symbols.contains(cell)).collect() };
        let players: Vec<usize> = members(&where_is(b"@+")).collect();
        let [player] = players[..] else {
            return Err(bad_input!("the board has {} players (@ or +), not 1", players.len()));
        };
        let board =
            Self { width, walls: where_is(b"#"), goals: where_is(b".+*"), boxes: where_is(b"$*"), player };

        let boxes = board.boxes().count();
        let goals = board.goals().count();
        if boxes != goals {
            let boxes = count(boxes, "box");
            let goals = count(goals, "goal");
            return Err(bad_input!("the board has {boxes} and {goals}; it needs as many of each"));
        }
        match board.gap().map(|gap| board.place(gap)) {
            Some(gap) => Err(bad_input!("the player is not enclosed by walls: they are open at {gap}")),
            None => Ok(board),
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.walls.len() / self.width
    }

    /// Whether `cell` is a wall.
    pub fn is_wall(&self, cell: usize) -> bool {
        self.walls[cell]
    }

    /// The player's cell.
    pub fn player(&self) -> usize {
        self.player
    }

    /// The cells of the boxes, in rising order.
    pub fn boxes(&self) -> impl Iterator<Item = usize> {
        members(&self.boxes)
    }

    /// The cells of the goals, in rising order.
    pub fn goals(&self) -> impl Iterator<Item = usize> {
        members(&self.goals)
    }

    /// The nearest cell on the edge that no wall keeps the player from.
    fn gap(&self) -> Option<usize> {
        let mut seen = self.walls.clone();
        seen[self.player] = true;
        let mut queue = std::collections::VecDeque::from([self.player]);
        while let Some(cell) = queue.pop_front() {
            for direction in Direction::ALL {
                let Some(next) = direction.checked_step(cell, self.width, self.height()) else {
                    return Some(cell);
                };
                if !std::mem::replace(&mut seen[next], true) {
                    queue.push_back(next);
                }
            }
        }
        None
    }

    /// Names a cell as an editor would, counting from 1.
    pub(super) fn place(&self, cell: usize) -> String {
        format!("row {}, column {}", cell / self.width + 1, cell % self.width + 1)
    }

    /// Draws the board, or the part around `focus` of one that is too large for a screen.
    pub(super) fn draw_around(&self, focus: usize) -> String {
        let window = |centre: usize, length: usize, most: usize| {
            let start = centre.saturating_sub(most / 2).min(length.saturating_sub(most));
            start..length.min(start + most)
        };
        let rows = window(focus / self.width, self.height(), 50);
        let columns = window(focus % self.width, self.width, 100);
        let corner = self.place(rows.start * self.width + columns.start);
        let cropped = rows.len() * columns.len() < self.walls.len();
        let picture = self.draw(rows, columns);
        if cropped { format!("{picture}(only the part from {corner} is shown)\n") } else { picture }
    }

    fn draw(&self, rows: Range<usize>, columns: Range<usize>) -> String {
        let mut picture = String::new();
        for row in rows {
            let line: String = columns.clone().map(|column| self.symbol(row * self.width + column)).collect();
            picture.extend([line.trim_end(), "\n"]);
        }
        picture
    }

    fn symbol(&self, cell: usize) -> char {
        let [off_goal, on_goal] = match cell {
            _ if self.walls[cell] => ['#', '#'],
            _ if self.boxes[cell] => ['$', '*'],
            _ if cell == self.player => ['@', '+'],
            _ => [' ', '.'],
        };
        if self.goals[cell] { on_goal } else { off_goal }
    }
}

/// The cells that are `true` in `set`.
pub(super) fn members(set: &[bool]) -> impl Iterator<Item = usize> {
    (0..set.len()).filter(|&cell| set[cell])
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.draw(0..self.height(), 0..self.width))
    }
}
