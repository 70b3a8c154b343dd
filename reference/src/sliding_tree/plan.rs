//! A plan sends each tile to its own cell of a finished picture, its home. That leaves an ordinary sliding puzzle.

use super::grid::{ByCell, Cell, Direction, Grid, KINDS, Picture};
use crate::assignment::Assignment;

/// Where the tiles are, looked up either way. The empty square is [`Cell::EMPTY`] in both.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Position {
    /// For each cell, the home of the tile on it.
    pub(super) homes: ByCell<Cell>,
    /// For each home, the cell that its tile is on.
    pub(super) cells: ByCell<Cell>,
}

impl Position {
    /// Makes a position in which no tile has a home yet.
    pub(super) fn undecided(grid: &Grid, empty: Cell) -> Self {
        let cells = ByCell::from_fn(|cell| if grid.contains(cell) { Cell::NOWHERE } else { Cell::WALL });
        let mut homes = cells;
        homes[empty] = Cell::EMPTY;
        Self { homes, cells }
    }

    pub(super) fn put(&mut self, cell: Cell, home: Cell) {
        self.homes[cell] = home;
        self.cells[home] = cell;
    }

    /// Slides the tile on `from` into the empty square.
    pub(super) fn slide(&mut self, from: Cell, empty: Cell) {
        self.put(empty, self.homes[from]);
        self.homes[from] = Cell::EMPTY;
    }

    /// The tiles that belong at `a` and `b` trade homes.
    pub(super) fn trade(&mut self, a: Cell, b: Cell) {
        let cell_a = self.cells[a];
        let cell_b = self.cells[b];
        self.put(cell_a, b);
        self.put(cell_b, a);
    }

    /// Each tile's cell and home.
    pub(super) fn tiles<'a>(&'a self, grid: &'a Grid) -> impl Iterator<Item = (Cell, Cell)> + 'a {
        grid.cells.iter().map(|&cell| (cell, self.homes[cell])).filter(|&(_, home)| home != Cell::EMPTY)
    }

    /// The sum of the tiles' distances from home.
    pub(super) fn distance(&self, grid: &Grid) -> i32 {
        self.tiles(grid).map(|(cell, home)| grid.distance(cell, home)).sum()
    }
}

#[derive(Clone)]
pub(super) struct Plan {
    pub(super) picture: Picture,
    pub(super) position: Position,
    /// Where the empty square is, and where it ends.
    pub(super) empty: Cell,
    pub(super) hole: Cell,
}

impl Plan {
    /// The plan of the lowest travel costs that turns `tiles` into `picture`, which has the same tiles.
    pub(super) fn cheapest(grid: &Grid, tiles: &Picture, picture: &Picture) -> Self {
        let mut position = Position::undecided(grid, grid.empty_square(tiles));
        let mut assignment = Assignment::default();
        for kind in 1..KINDS as u8 {
            let cells = grid.cells_of(tiles, kind);
            let homes = grid.cells_of(picture, kind);
            assignment.solve(cells.len(), |cell, home| grid.travel_cost(cells[cell], homes[home]));
            homes.iter().zip(assignment.rows()).for_each(|(&home, &cell)| position.put(cells[cell], home));
        }
        Self::new(grid, tiles, *picture, position)
    }

    /// The plan that `route` carries out, starting from `tiles`.
    pub(super) fn of_route(grid: &Grid, tiles: &Picture, route: &[Direction]) -> Self {
        let mut origins = ByCell::from_fn(|cell| cell);
        let start = grid.empty_square(tiles);
        let hole = route.iter().fold(start, |empty, &direction| {
            origins.swap(empty, empty.next(direction));
            empty.next(direction)
        });
        let mut position = Position::undecided(grid, start);
        grid.cells.iter().filter(|&&home| home != hole).for_each(|&home| position.put(origins[home], home));
        Self::new(grid, tiles, Picture::from_fn(|home| tiles[origins[home]]), position)
    }

    pub(super) fn new(grid: &Grid, tiles: &Picture, picture: Picture, mut position: Position) -> Self {
        let hole = grid.empty_square(&picture);
        position.cells[hole] = Cell::EMPTY;
        Self { picture, position, empty: grid.empty_square(tiles), hole }
    }

    pub(super) fn slide(&mut self, direction: Direction) {
        let next = self.empty.next(direction);
        self.position.slide(next, self.empty);
        self.empty = next;
    }

    /// Each slide is one swap and takes the empty square one step, so slides can only carry out a plan in which
    /// the swaps and the steps have the same parity. One trade between equal tiles makes an odd plan even.
    pub(super) fn is_odd(&self, grid: &Grid) -> bool {
        let home = |&cell: &Cell| if cell == self.empty { self.hole } else { self.position.homes[cell] };
        let homes: Vec<Cell> = grid.cells.iter().map(home).collect();
        let inversions: usize =
            (0..homes.len()).map(|at| homes[..at].iter().filter(|&&home| home > homes[at]).count()).sum();
        inversions % 2 != grid.distance(self.empty, self.hole) as usize % 2
    }

    /// Every pair of homes that take equal tiles. There is always one, since 35 tiles have 15 kinds.
    pub(super) fn twins<'a>(&'a self, grid: &'a Grid) -> impl Iterator<Item = (Cell, Cell)> + 'a {
        let pairs =
            grid.cells.iter().enumerate().flat_map(|(at, &a)| grid.cells[..at].iter().map(move |&b| (a, b)));
        pairs.filter(|&(a, b)| self.picture[a] == self.picture[b])
    }
}
