//! Tables about pairs of squares, which are made when a search first needs them and then shared.

use std::sync::OnceLock;

use super::barriers::Barriers;
use super::level::{Level, PerCell, SIDES, Way};
use super::moves::Mover;
use super::reach::Reach;
use crate::budget::Budget;

/// The distance to a target that cannot be reached.
const FAR: i16 = 4000;
/// Larger levels do without the tables: one takes cells² steps to make, and the other boxes³ to use.
const MOST_CELLS: usize = 1000;
const MOST_BOXES: usize = 200;

/// Each pair of cells counts 1 if a box on the first keeps a box on the second from some target, and 1 for the reverse.
pub(super) type Hindrances = PerCell<Vec<u8>>;
/// The pushes from each cell to each target.
pub(super) type Distances = PerCell<Vec<i16>>;

/// A table is cut short if the time runs out.
pub(super) struct Tables<'a> {
    pub(super) level: &'a Level,
    pub(super) budget: Budget,
    hindrances: [OnceLock<Hindrances>; 2],
    distances: [OnceLock<Distances>; 2],
}

impl<'a> Tables<'a> {
    pub(super) fn new(level: &'a Level, budget: Budget) -> Self {
        Self { level, budget, hindrances: Default::default(), distances: Default::default() }
    }

    pub(super) fn hindrances(&self, way: Way) -> Option<&Hindrances> {
        let level = self.level;
        let make = || {
            let mut barriers = Barriers::new(level);
            let mut table = level.table(vec![0; level.cell_count()]);
            let alone = Reach::new(level, way, &mut barriers, &[]).targets;
            for fixed in level.floor().filter(|&cell| alone[cell] != 0 && !self.budget.is_out_of_time()) {
                let left = Reach::new(level, way, &mut barriers, &[fixed]).targets;
                let is_hindered = |cell| cell != fixed && alone[cell] & !(left[cell] | left[fixed]) != 0;
                for cell in level.floor().filter(|&cell| is_hindered(cell)) {
                    table[cell][usize::from(fixed)] += 1;
                    table[fixed][usize::from(cell)] += 1;
                }
            }
            table
        };
        (level.cell_count() <= MOST_CELLS).then(|| self.hindrances[way as usize].get_or_init(make))
    }

    pub(super) fn distances(&self, way: Way) -> Option<&Distances> {
        let level = self.level;
        let make = || {
            let barriers = Barriers::new(level);
            let mut mover = Mover::new(level);
            let anywhere = level.table(SIDES);
            let mut table = level.table(vec![FAR; level.box_count()]);
            let targets = level.targets(way).iter().take_while(|_| !self.budget.is_out_of_time());
            for (index, &target) in targets.enumerate() {
                let stops = mover.stops(way.reverse(), &barriers, &anywhere, [(target, SIDES)], FAR as u16);
                for stop in stops.iter().rev() {
                    table[stop.cell][index] = stop.pushes as i16;
                }
            }
            table
        };
        (level.box_count() <= MOST_BOXES).then(|| self.distances[way as usize].get_or_init(make))
    }
}
