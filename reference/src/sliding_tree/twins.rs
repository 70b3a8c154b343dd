//! Equal tiles are twins: which of them goes to which home makes no difference to the picture.

use fastrand::Rng;

use super::annealing::{DONE, temperature, tolerance};
use super::estimate::Estimate;
use super::grid::{ByCell, Cell, Grid, KINDS, Kind, Picture};
use super::plan::Plan;

/// Homes that are further apart are not worth a trade.
const APART: i32 = 6;
/// The pairs of neighbours hardly ever make up for a trade that adds this much to the tiles' own terms.
const HOPELESS: i32 = 400;
const STEPS_FOR_A_PAIR: i32 = 20;
const HOT: i32 = 45;
const COLD: i32 = 4;

/// Anneals over trades between twins, leaves `plan` with the lowest estimate found, and returns that.
pub(super) fn settle(estimate: &Estimate, plan: &mut Plan) -> i32 {
    let grid = estimate.grid;
    let singles = estimate.singles(plan.hole);
    let pairs: Vec<(Cell, Cell)> = plan.twins(grid).filter(|&(a, b)| grid.distance(a, b) <= APART).collect();
    let mut random = Rng::with_seed(0);
    let mut position = plan.position;
    let mut cost = estimate.of(&position, plan.hole);
    let mut lowest = cost;
    let steps = STEPS_FOR_A_PAIR * pairs.len() as i32;
    for step in 0..steps {
        let (a, b) = pairs[random.u32(..pairs.len() as u32) as usize];
        if Estimate::trade_roughly(singles, &position, a, b) > HOPELESS {
            continue;
        }
        let change = estimate.trade(singles, &mut position, a, b);
        if change > tolerance(&mut random, temperature(HOT, COLD, step * DONE / steps)) {
            position.trade(a, b);
            continue;
        }
        cost += change;
        if cost < lowest {
            lowest = cost;
            plan.position = position;
        }
    }
    lowest
}

pub(super) struct NearestHomes<'a> {
    grid: &'a Grid,
    /// For each kind and cell, this lists the homes of that kind, nearest first. Walls fill a list that is short.
    nearest: Box<[ByCell<[Cell; 4]>; KINDS]>,
}

impl<'a> NearestHomes<'a> {
    pub(super) fn new(grid: &'a Grid, picture: &Picture) -> Self {
        let mut nearest = Box::new([ByCell::filled([Cell::WALL; 4]); KINDS]);
        for kind in 1..KINDS {
            let mut homes = grid.cells_of(picture, kind as Kind);
            for &cell in &grid.cells {
                homes.sort_unstable_by_key(|&home| (grid.distance(cell, home), home));
                nearest[kind][cell].iter_mut().zip(&homes).for_each(|(slot, &home)| *slot = home);
            }
        }
        Self { grid, nearest }
    }

    /// The other homes of `kind` that are at most a step further from `cell` than `home` is.
    pub(super) fn besides(&self, kind: Kind, cell: Cell, home: Cell) -> impl Iterator<Item = Cell> {
        let reach = self.grid.distance(cell, home) + 1;
        let is_near = move |&other: &Cell| other != Cell::WALL && self.grid.distance(cell, other) <= reach;
        let nearest = self.nearest[usize::from(kind) % KINDS][cell].into_iter();
        nearest.take_while(is_near).filter(move |&other| other != home)
    }
}
