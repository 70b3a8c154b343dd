//! If the tiles make no exact spanning tree, this search anneals towards the picture with the largest tree.
//!
//! Any arrangement of the tiles is a picture here, and a step swaps two. Lines may dangle, as the rules allow, so
//! this also completes the tree on boards that have more lines than a tree needs.

use fastrand::Rng;

use super::annealing::{Schedule, temperature, tolerance};
use super::grid::{Grid, KINDS, Kind, Picture};
use crate::budget::Budget;

const PERCENT: u32 = 70;
const STEPS: u64 = 600_000;
const BATCH: u64 = 256;
/// A picture gains worth by each join between two groups and each tile in the largest tree, and loses it by each cycle.
const JOIN: i32 = 100;
const TILE: i32 = 80;
const CYCLE: i32 = 80;
const HOT: i32 = 20;
const COLD: i32 = 8;

/// Arranges the tiles of `board` at least as well as they are. The search starts from a tree that `nearly` fits them.
pub(super) fn search(grid: &Grid, board: &Picture, nearly: &Picture, budget: Budget) -> Picture {
    let schedule = Schedule::new(budget, PERCENT, STEPS);
    let mut random = Rng::with_seed(0);
    let mut best = Lines::new(grid, board);
    let mut largest = best.groups().largest_tree;
    let mut lines = Lines::new(grid, &fill(grid, board, nearly));
    let mut worth = i32::MIN / 2;
    let count = grid.cells.len() as u32;
    for progress in schedule.batches(BATCH) {
        if largest == count - 1 {
            break;
        }
        for _ in 0..BATCH {
            let changed = lines.swapped(random.u32(..count), random.u32(..count));
            let least = worth - tolerance(&mut random, temperature(HOT, COLD, progress));
            let groups = changed.groups();
            if groups.largest_tree > largest {
                best = changed;
                largest = groups.largest_tree;
            }
            if groups.worth() >= least {
                lines = changed;
                worth = groups.worth();
            }
        }
    }
    best.picture(grid)
}

/// Builds as much of `tree` as the tiles of `board` allow. The tiles left over fill the cells left over.
fn fill(grid: &Grid, board: &Picture, tree: &Picture) -> Picture {
    let mut picture = *tree;
    let mut spare_tiles = Vec::new();
    let mut spare_cells = Vec::new();
    for kind in 0..KINDS as Kind {
        let tiles = grid.cells_of(board, kind).len();
        let cells = grid.cells_of(tree, kind);
        spare_tiles.extend((cells.len()..tiles).map(|_| kind));
        spare_cells.extend(cells.into_iter().skip(tiles));
    }
    spare_cells.into_iter().zip(spare_tiles).for_each(|(cell, kind)| picture[cell] = kind);
    picture
}

/// For each direction, the set of cells that have a line that way. Bit i is the i-th cell, row by row.
#[derive(Clone, Copy)]
struct Lines {
    sets: [u128; 4],
    size: usize,
    last_column: u128,
}

#[derive(Default)]
struct Groups {
    joins: u32,
    cycles: u32,
    largest_tree: u32,
}

impl Groups {
    /// Joins count too, since most swaps leave the largest tree as it is.
    fn worth(&self) -> i32 {
        JOIN * self.joins as i32 + TILE * self.largest_tree as i32 - CYCLE * self.cycles as i32
    }
}

impl Lines {
    fn new(grid: &Grid, picture: &Picture) -> Self {
        let set =
            |has: &dyn Fn(usize) -> bool| (0..grid.cells.len()).filter(|&at| has(at)).map(|at| 1 << at).sum();
        let sets = [1, 2, 4, 8].map(|line| set(&|at| picture[grid.cells[at]] & line != 0));
        Self { sets, size: grid.size, last_column: set(&|at| at % grid.size == grid.size - 1) }
    }

    fn picture(&self, grid: &Grid) -> Picture {
        let kind = |at: usize| (0..4).map(|line| (self.sets[line] >> at & 1) << line).sum::<u128>() as Kind;
        grid.picture(&(0..grid.cells.len()).map(kind).collect::<Vec<_>>())
    }

    fn swapped(self, a: u32, b: u32) -> Self {
        let both = (1 << a) ^ (1 << b);
        let sets = self.sets.map(|set| if (set & both).count_ones() == 1 { set ^ both } else { set });
        Self { sets, ..self }
    }

    fn groups(&self) -> Groups {
        let [left, up, right, down] = self.sets;
        let size = self.size;
        // The cells that are joined to the next on their right, and to the next below.
        let across = right & left >> 1 & !self.last_column;
        let along = down & up >> size;
        let mut rest = across | along;
        let mut groups = Groups::default();
        while rest != 0 {
            let mut group = 0;
            let mut grown = rest & rest.wrapping_neg();
            while grown != group {
                group = grown;
                grown |= (grown & across) << 1 | grown >> 1 & across;
                grown |= (grown & along) << size | grown >> size & along;
            }
            rest &= !group;
            let joins = group.count_ones() - 1;
            let cycles = (group & across).count_ones() + (group & along).count_ones() - joins;
            groups.joins += joins;
            groups.cycles += cycles;
            if cycles == 0 {
                groups.largest_tree = groups.largest_tree.max(joins + 1);
            }
        }
        groups
    }
}
