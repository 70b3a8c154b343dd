//! The geometry of the board.

pub(super) const MAX_CELLS: usize = 100;

/// An index into [`LETTERS`], and the bit of a tile's line. `direction ^ 2` is the opposite one.
pub(super) type Direction = usize;
pub(super) const LETTERS: [char; 4] = ['L', 'U', 'R', 'D'];

pub(super) struct Grid {
    pub(super) size: usize,
    neighbours: Vec<[Option<u8>; 4]>,
    distances: Vec<[u8; MAX_CELLS]>,
}

impl Grid {
    pub(super) fn new(size: usize) -> Self {
        let neighbours = |cell: usize| {
            let (row, column) = (cell / size, cell % size);
            [
                (row, column.wrapping_sub(1)),
                (row.wrapping_sub(1), column),
                (row, column + 1),
                (row + 1, column),
            ]
            .map(|(row, column)| (row < size && column < size).then(|| (row * size + column) as u8))
        };
        let distances = |from: usize| {
            std::array::from_fn(|to| {
                ((from / size).abs_diff(to / size) + (from % size).abs_diff(to % size)) as u8
            })
        };
        let cells = 0..size * size;
        Self {
            size,
            neighbours: cells.clone().map(neighbours).collect(),
            distances: cells.map(distances).collect(),
        }
    }

    pub(super) fn cell_count(&self) -> usize {
        self.neighbours.len()
    }

    /// The bottom right cell, where the empty square ends.
    pub(super) fn corner(&self) -> usize {
        self.cell_count() - 1
    }

    pub(super) fn next(&self, cell: usize, direction: Direction) -> Option<usize> {
        self.neighbours[cell][direction].map(usize::from)
    }

    pub(super) fn distance(&self, from: usize, to: usize) -> i32 {
        i32::from(self.distances[from][to])
    }

    /// What it costs that a tile is at `from` and belongs at `to`. It grows faster than the distance,
    /// because a tile left far behind must be fetched through finished ground.
    pub(super) fn cost(&self, from: usize, to: usize) -> i32 {
        let distance = self.distance(from, to);
        distance * (distance + 2)
    }
}
