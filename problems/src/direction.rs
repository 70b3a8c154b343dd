//! The four steps on a grid.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Left,
    Up,
    Right,
    Down,
}

impl Direction {
    /// In the order of a tile's bits, which is also the order in which the contest's generator lists slides.
    pub(crate) const ALL: [Self; 4] = [Self::Left, Self::Up, Self::Right, Self::Down];

    pub(crate) fn from_letter(letter: u8) -> Option<Self> {
        // This is a table because a `match` on letters in random order is mispredicted three times in four.
        const BY_LETTER: [Option<Direction>; 256] = {
            let mut table = [None; 256];
            table[b'L' as usize] = Some(Direction::Left);
            table[b'U' as usize] = Some(Direction::Up);
            table[b'R' as usize] = Some(Direction::Right);
            table[b'D' as usize] = Some(Direction::Down);
            table
        };
        BY_LETTER[usize::from(letter)]
    }

    pub(crate) fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    /// The next cell of a grid stored row by row. The caller knows that the step stays on the grid.
    pub(crate) fn step(self, cell: usize, width: usize) -> usize {
        cell.wrapping_add([usize::MAX, width.wrapping_neg(), 1, width][self as usize])
    }

    /// The next cell, or `None` past the edge.
    pub(crate) fn checked_step(self, cell: usize, width: usize, height: usize) -> Option<usize> {
        let row = cell / width;
        let column = cell % width;
        let inside = [column > 0, row > 0, column + 1 < width, row + 1 < height][self as usize];
        inside.then(|| self.step(cell, width))
    }
}
