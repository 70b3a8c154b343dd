//! Searches for spanning trees that use exactly the board's tiles, near to where those tiles are.
//!
//! A step adds an edge and removes another from the cycle that it closes, so the picture is always a
//! spanning tree. Annealing drives the number of tiles of each kind towards the board's.

use fastrand::Rng;

use super::grid::{Direction, Grid};
use super::plan::Plan;
use crate::Budget;

/// What one tile too many or too few of a kind weighs against the cost of fetching tiles.
const MISMATCH_WEIGHT: i32 = 12;
/// A step that is worse by this much is taken half as often.
const HALVING: i32 = 5;
/// The effort spent on better trees, and the most that is spent on finding a first one.
const USUAL: Effort = Effort { steps: 400_000, percent_of_time: 30 };
const UTMOST: Effort = Effort { steps: 20_000_000, percent_of_time: 80 };

struct Effort {
    steps: u64,
    percent_of_time: u32,
}

/// Up to `wanted` plans, cheapest first. If no tree fits the tiles, one plan for the nearest miss.
pub(super) fn search(grid: &Grid, tiles: &[u8], wanted: usize, budget: Budget) -> Vec<Plan> {
    let [usual, utmost] = [USUAL, UTMOST].map(|effort| (effort.steps, budget.share(effort.percent_of_time)));
    let mut random = Rng::with_seed(0);
    let mut tree = Tree::comb(grid, tiles);
    let mut nearest_miss = (tree.mismatch, tree.picture.clone());
    let mut plans: Vec<(i32, Plan)> = Vec::new();
    for step in 0.. {
        if step % 256 == 0 {
            let (steps, budget) = if plans.is_empty() { utmost } else { usual };
            if budget.is_out_of_time() || (!budget.is_timed() && step >= steps) {
                break;
            }
        }
        if !tree.try_step(&mut random) {
            continue;
        }
        if tree.mismatch == 0 {
            let plan = Plan::new(grid, tiles, &tree.picture);
            let cost = plan.cost(grid);
            // Plans of one cost are nearly always the same plan or its close kin.
            if let Err(rank) = plans.binary_search_by_key(&cost, |&(cost, _)| cost) {
                plans.insert(rank, (cost, plan));
                plans.truncate(wanted);
            }
        } else if tree.mismatch < nearest_miss.0 {
            nearest_miss = (tree.mismatch, tree.picture.clone());
        }
    }
    if plans.is_empty() {
        return vec![Plan::new(grid, tiles, &nearest_miss.1)];
    }
    plans.into_iter().map(|(_, plan)| plan).collect()
}

/// A spanning tree of every cell but the corner.
struct Tree<'a> {
    grid: &'a Grid,
    picture: Vec<u8>,
    /// For each cell, the way to the root.
    parents: Vec<Option<Direction>>,
    /// For each kind, the picture's tiles less the board's.
    surplus: [i32; 16],
    mismatch: i32,
    /// For each cell and kind, the cost of fetching such a tile. The second nearest counts too, since
    /// another cell may need the nearest.
    fetch_costs: Vec<[i32; 16]>,
}

impl<'a> Tree<'a> {
    /// The tree whose spine is the first column and whose teeth are the rows.
    fn comb(grid: &'a Grid, tiles: &[u8]) -> Self {
        let fetch_costs = |cell: usize| {
            std::array::from_fn(|kind| {
                let sources = (0..tiles.len()).filter(|&source| usize::from(tiles[source]) == kind);
                let mut distances: Vec<i32> = sources.map(|source| grid.distance(source, cell)).collect();
                distances.sort_unstable();
                match distances[..] {
                    [] => 0,
                    [only] => 5 * only,
                    [nearest, second, ..] => 3 * nearest + 2 * second,
                }
            })
        };
        let mut surplus = [0; 16];
        surplus[0] = tiles.len() as i32;
        tiles.iter().for_each(|&tile| surplus[usize::from(tile)] -= 1);
        let mut tree = Self {
            grid,
            picture: vec![0; tiles.len()],
            parents: vec![None; tiles.len()],
            mismatch: surplus.iter().map(|surplus| surplus.abs()).sum(),
            surplus,
            fetch_costs: (0..tiles.len()).map(fetch_costs).collect(),
        };
        for cell in 1..grid.corner() {
            let direction = if cell % grid.size == 0 { 1 } else { 0 };
            tree.parents[cell] = Some(direction);
            tree.toggle(cell, direction);
        }
        tree
    }

    /// Proposes one exchange of edges, and returns whether it was made.
    fn try_step(&mut self, random: &mut Rng) -> bool {
        let (cell, direction) = (random.u32(..self.grid.corner() as u32) as usize, random.u32(..4) as usize);
        let Some(next) = self.grid.next(cell, direction).filter(|&next| next != self.grid.corner()) else {
            return false;
        };
        if self.picture[cell] & 1 << direction != 0 {
            return false;
        }
        // With `cell` as the root, the cycle is the way up from `next`.
        self.make_root(cell);
        let cycle = || std::iter::successors(Some(next), |&at| self.grid.next(at, self.parents[at]?));
        let cut = cycle().nth(random.u32(..cycle().count() as u32 - 1) as usize).expect("it is on the cycle");
        let cut_direction = self.parents[cut].expect("only the root has no parent");

        let change = self.toggle(cell, direction) + self.toggle(cut, cut_direction);
        if change <= random.u64(..).leading_zeros() as i32 * HALVING + random.i32(0..HALVING) {
            self.parents[cut] = None;
            self.make_root(next);
            self.parents[next] = Some(direction ^ 2);
            return true;
        }
        self.toggle(cut, cut_direction);
        self.toggle(cell, direction);
        false
    }

    /// Turns round the way from `cell` to its root.
    fn make_root(&mut self, mut cell: usize) {
        let mut way_back = None;
        while let Some(direction) = std::mem::replace(&mut self.parents[cell], way_back) {
            cell = self.grid.next(cell, direction).expect("parents are on the board");
            way_back = Some(direction ^ 2);
        }
    }

    /// Adds or removes an edge, and returns how much worse that makes the picture.
    fn toggle(&mut self, cell: usize, direction: Direction) -> i32 {
        let next = self.grid.next(cell, direction).expect("edges are on the board");
        self.toggle_line(cell, direction) + self.toggle_line(next, direction ^ 2)
    }

    fn toggle_line(&mut self, cell: usize, direction: Direction) -> i32 {
        let old = usize::from(self.picture[cell]);
        let new = old ^ 1 << direction;
        self.picture[cell] = new as u8;
        let change = if self.surplus[old] > 0 { -1 } else { 1 } + if self.surplus[new] < 0 { -1 } else { 1 };
        self.surplus[old] -= 1;
        self.surplus[new] += 1;
        self.mismatch += change;
        change * MISMATCH_WEIGHT + self.fetch_costs[cell][new] - self.fetch_costs[cell][old]
    }
}
