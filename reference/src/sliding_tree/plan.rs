//! Sends each tile to a place in a finished picture.

use super::grid::{Direction, Grid, MAX_CELLS};
use crate::assignment::Assignment;

/// A sliding puzzle whose tiles are named after the cells where they belong.
#[derive(Clone)]
pub(super) struct Plan {
    /// For each cell, where its tile belongs. The empty square belongs in the corner.
    pub(super) homes: [u8; MAX_CELLS],
    pub(super) empty: usize,
}

impl Plan {
    /// The cheapest plan that slides can carry out. Where `picture` asks for other tiles than there are, the
    /// tiles left over fill the places left over.
    pub(super) fn new(grid: &Grid, tiles: &[u8], picture: &[u8]) -> Self {
        let mut plan =
            Self { homes: [0; MAX_CELLS], empty: tiles.iter().take_while(|&&tile| tile != 0).count() };
        let mut assignment = Assignment::default();
        let mut assign = |cells: &[usize], places: &[usize]| {
            assignment.solve(cells.len(), |cell, place| grid.cost(cells[cell], places[place]));
            for (&place, &cell) in places.iter().zip(assignment.rows()) {
                plan.homes[cells[cell]] = place as u8;
            }
        };
        let (mut spare_cells, mut spare_places) = (Vec::new(), Vec::new());
        for kind in 0..16 {
            let [mut cells, mut places]: [Vec<usize>; 2] =
                [tiles, picture].map(|board| (0..board.len()).filter(|&cell| board[cell] == kind).collect());
            let shared = cells.len().min(places.len());
            spare_cells.extend(cells.drain(shared..));
            spare_places.extend(places.drain(shared..));
            assign(&cells, &places);
        }
        assign(&spare_cells, &spare_places);
        if !plan.is_solvable(grid) {
            plan.swap_twins(grid, tiles);
        }
        plan
    }

    pub(super) fn home(&self, cell: usize) -> usize {
        usize::from(self.homes[cell])
    }

    pub(super) fn cost(&self, grid: &Grid) -> i32 {
        (0..grid.cell_count())
            .filter(|&cell| cell != self.empty)
            .map(|cell| grid.cost(cell, self.home(cell)))
            .sum()
    }

    pub(super) fn slide(&mut self, grid: &Grid, direction: Direction) {
        let next = grid.next(self.empty, direction).expect("routes stay on the board");
        self.homes.swap(self.empty, next);
        self.empty = next;
    }

    /// Each slide is one swap and takes the empty square one step, so the two must have the same parity.
    fn is_solvable(&self, grid: &Grid) -> bool {
        let homes = &self.homes[..grid.cell_count()];
        let inversions: usize =
            (0..homes.len()).map(|at| homes[..at].iter().filter(|&&home| home > homes[at]).count()).sum();
        inversions % 2 == grid.distance(self.empty, grid.corner()) as usize % 2
    }

    /// Changes the parity by swapping the homes of the two equal tiles for which that costs least.
    fn swap_twins(&mut self, grid: &Grid, tiles: &[u8]) {
        let extra = |&(a, b): &(usize, usize)| {
            let (home_a, home_b) = (self.home(a), self.home(b));
            grid.cost(a, home_b) + grid.cost(b, home_a) - grid.cost(a, home_a) - grid.cost(b, home_b)
        };
        let pairs = (0..tiles.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let (a, b) =
            pairs.filter(|&(a, b)| tiles[a] == tiles[b]).min_by_key(extra).expect("35 tiles have 15 kinds");
        self.homes.swap(a, b);
    }
}
