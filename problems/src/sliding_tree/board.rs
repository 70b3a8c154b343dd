//! The square of tiles, and the trees that its lines form.

use std::fmt;

use crate::BadInput;
use crate::direction::Direction;
use crate::wording::{character, count, excerpt, number, words};

/// N × N squares, one of them empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Board {
    pub(super) size: usize,
    pub(super) tiles: Vec<u8>,
    pub(super) empty: usize,
}

/// The bit of a tile's line towards `direction`.
pub(super) fn line(direction: Direction) -> u8 {
    1 << direction as u8
}

impl Board {
    /// Reads `N T` and N rows of hexadecimal digits.
    pub fn parse(bytes: &[u8]) -> Result<Self, BadInput> {
        let mut words = words(bytes);
        let (Some(size), Some(limit)) = (words.next(), words.next()) else {
            return Err(bad_input!("expected N and T on the first line"));
        };
        let size = number(size)
            .filter(|size| (6..=10).contains(size))
            .ok_or_else(|| bad_input!("N must be a number from 6 to 10, not \"{}\"", excerpt(size)))?;
        let mut board = Self { size, tiles: Vec::new(), empty: 0 };
        if number(limit) != Some(board.move_limit()) {
            let expected = board.move_limit();
            let found = excerpt(limit);
            return Err(bad_input!("T must be 2*N^3 = {expected}, not \"{found}\""));
        }
        for row in 1..=size {
            let digits = words
                .next()
                .ok_or_else(|| bad_input!("the board has {}, not {size}", count(row - 1, "row")))?;
            if let Some(at) = digits.iter().position(|digit| !digit.is_ascii_hexdigit()) {
                let column = at + 1;
                let found = character(&digits[at..]);
                return Err(bad_input!("row {row}, column {column} is {found}, not a hexadecimal digit"));
            }
            if digits.len() != size {
                return Err(bad_input!("row {row} has {}, not {size}", count(digits.len(), "digit")));
            }
            let tiles = digits.iter().filter_map(|&digit| char::from(digit).to_digit(16));
            board.tiles.extend(tiles.map(|tile| tile as u8));
        }
        if let Some(extra) = words.next() {
            return Err(bad_input!("\"{}\" follows the board's {size} rows", excerpt(extra)));
        }
        let empties: Vec<usize> = (0..size * size).filter(|&cell| board.tiles[cell] == 0).collect();
        let [empty] = empties[..] else {
            return Err(bad_input!("the board has {} empty squares (0), not 1", empties.len()));
        };
        Ok(Self { empty, ..board })
    }

    /// N, the length of a side.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The tiles row by row. Each is the sum of its lines: 1 left, 2 up, 4 right, 8 down; 0 is the empty square.
    pub fn tiles(&self) -> &[u8] {
        &self.tiles
    }

    /// T, the most moves that an answer may have.
    pub fn move_limit(&self) -> usize {
        2 * self.size.pow(3)
    }

    pub(super) fn neighbour(&self, cell: usize, direction: Direction) -> Option<usize> {
        direction.checked_step(cell, self.size, self.size)
    }

    /// Moves the empty square, unless that would take it off the board.
    pub(super) fn slide(&mut self, direction: Direction) -> bool {
        let Some(next) = self.neighbour(self.empty, direction) else { return false };
        self.tiles.swap(self.empty, next);
        self.empty = next;
        true
    }

    /// The cells of the largest group of joined tiles that has no cycle.
    pub(super) fn largest_tree(&self) -> Vec<usize> {
        let mut seen = vec![false; self.tiles.len()];
        seen[self.empty] = true;
        let mut largest = Vec::new();
        for first in 0..self.tiles.len() {
            if std::mem::replace(&mut seen[first], true) {
                continue;
            }
            let mut group = vec![first];
            let mut visited = 0;
            let mut joined_ends = 0;
            while let Some(&cell) = group.get(visited) {
                visited += 1;
                for next in Direction::ALL.into_iter().filter_map(|direction| self.joined(cell, direction)) {
                    joined_ends += 1;
                    if !std::mem::replace(&mut seen[next], true) {
                        group.push(next);
                    }
                }
            }
            if joined_ends / 2 == group.len() - 1 && group.len() > largest.len() {
                largest = group;
            }
        }
        largest
    }

    fn joined(&self, cell: usize, direction: Direction) -> Option<usize> {
        self.neighbour(cell, direction).filter(|&next| {
            self.tiles[cell] & line(direction) != 0 && self.tiles[next] & line(direction.opposite()) != 0
        })
    }

    /// Draws the lines, those of the `bold` cells heavy.
    pub(super) fn draw(&self, bold: &[usize]) -> String {
        const LIGHT: [char; 16] =
            ['·', '╴', '╵', '┘', '╶', '─', '└', '┴', '╷', '┐', '│', '┤', '┌', '┬', '├', '┼'];
        const HEAVY: [char; 16] =
            ['·', '╸', '╹', '┛', '╺', '━', '┗', '┻', '╻', '┓', '┃', '┫', '┏', '┳', '┣', '╋'];
        let mut picture = String::new();
        for (cell, &tile) in self.tiles.iter().enumerate() {
            let shapes = if bold.contains(&cell) { HEAVY } else { LIGHT };
            let arm = |direction: Direction| if tile & line(direction) == 0 { ' ' } else { shapes[5] };
            picture.extend([arm(Direction::Left), shapes[usize::from(tile)], arm(Direction::Right)]);
            if (cell + 1) % self.size == 0 {
                picture.truncate(picture.trim_end().len());
                picture.push('\n');
            }
        }
        picture
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.size, self.move_limit())?;
        for row in self.tiles.chunks(self.size) {
            row.iter().try_for_each(|tile| write!(f, "{tile:x}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}
