//! The order in which to fill the targets.

use super::barriers::Barriers;
use super::level::{Cell, Level, PerCell, SIDES, Way};
use super::position::Position;
use super::reach::{Matching, Reach, Targets};
use crate::budget::Budget;

/// A stage's tally is lower by this much for each box that it lacks, which is more than any number of steps.
const MISSING: i32 = 1 << 16;

/// The boxes that a plan has on the board at some time, and a cell that the player can walk to then.
pub(super) struct Layout {
    pub(super) boxes: Vec<Cell>,
    pub(super) player: Option<Cell>,
}

/// A plan has stages. Each begins with boxes on certain squares, and brings in more in any order, or moves one.
#[derive(Default)]
pub(super) struct Plan {
    /// Where each box is brought in, and in which stage. Those of one stage are in rising order.
    arrivals: Vec<(Cell, usize)>,
    /// The steps that each stage has done on an empty board: those before it, less [`MISSING`] for each box that it
    /// begins with.
    empty: Vec<i32>,
    /// A box on a cell adds this to each stage's tally. The list is empty for most cells.
    gains: PerCell<Vec<i32>>,
    /// The arrivals that a box on each cell can still make when their time has come.
    pub(super) serves: PerCell<Targets>,
    pub(super) work: usize,
}

/// How far a position has got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Progress {
    pub(super) steps: i32,
    stage: usize,
}

impl Plan {
    /// `layouts` ends with the targets. Each has the boxes of the one before and more, or has one of them moved.
    /// If the time runs out, the plan is of no use.
    pub(super) fn new(level: &Level, way: Way, layouts: &[Layout], budget: Budget) -> Self {
        let mut barriers = Barriers::new(level);
        let mut position = Position::new(level);
        let mut plan = Self { gains: level.table(Vec::new()), serves: level.table(0), ..Self::default() };
        let mut steps = 0;
        for stage in (0..layouts.len()).take_while(|_| !budget.is_out_of_time()) {
            let boxes = &layouts[stage].boxes;
            let mut arrivals = Vec::new();
            if let Some(next) = layouts.get(stage + 1).filter(|next| next.boxes.len() > boxes.len()) {
                arrivals.extend(next.boxes.iter().filter(|cell| !boxes.contains(cell)));
                arrivals.sort_unstable();
                if let Some(player) = next.player {
                    position.set(&next.boxes, player);
                }
                let sides =
                    |cell: Cell| if next.player.is_some() { position.reached_sides(cell) } else { SIDES };
                let ends =
                    (plan.arrivals.len()..).zip(&arrivals).map(|(number, &cell)| (number, cell, sides(cell)));
                let reach = Reach::towards(level, way, &mut barriers, boxes, ends);
                plan.serves.0.iter_mut().zip(reach.targets.0).for_each(|(all, more)| *all |= more);
                plan.work += reach.work;
            }
            for (cells, gain) in [(boxes, MISSING), (&arrivals, 1)] {
                for &cell in cells {
                    plan.gains[cell].resize(layouts.len(), 0);
                    plan.gains[cell][stage] = gain;
                }
            }
            plan.empty.push(steps - MISSING * boxes.len() as i32);
            plan.arrivals.extend(arrivals.iter().map(|&cell| (cell, stage)));
            steps += arrivals.len().max(1) as i32;
        }
        plan
    }

    /// The plan that takes the targets in any order.
    pub(super) fn unordered(level: &Level, way: Way, budget: Budget) -> Self {
        let layouts = [Vec::new(), level.targets(way).to_vec()].map(|boxes| Layout { boxes, player: None });
        Self::new(level, way, &layouts, budget)
    }

    /// Fills `tally` for [`Self::progress`].
    pub(super) fn count(&self, boxes: &[Cell], tally: &mut Vec<i32>) {
        tally.clone_from(&self.empty);
        boxes.iter().for_each(|&cell| self.add(tally, cell, 1));
    }

    pub(super) fn add(&self, tally: &mut [i32], cell: Cell, boxes: i32) {
        tally.iter_mut().zip(&self.gains[cell]).for_each(|(sum, gain)| *sum += boxes * gain);
    }

    pub(super) fn stages(&self) -> usize {
        self.empty.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.gains.0.iter().map(|gains| size_of_val(gains) + 4 * gains.len()).sum()
    }

    pub(super) fn uses(&self, cell: Cell) -> bool {
        !self.gains[cell].is_empty()
    }

    pub(super) fn progress(&self, tally: &[i32]) -> Progress {
        let steps = tally.iter().copied().max().unwrap_or(0);
        Progress { steps, stage: tally.iter().rposition(|&sum| sum == steps).unwrap_or(0) }
    }

    pub(super) fn is_packed(&self, progress: Progress, cell: Cell) -> bool {
        self.gain(progress, cell) > 0
    }

    fn gain(&self, progress: Progress, cell: Cell) -> i32 {
        self.gains[cell].get(progress.stage).copied().unwrap_or(0)
    }

    /// The boxes that the rest of the plan has no use for where they stand, since it would wall them in.
    pub(super) fn strays(
        &self,
        progress: Progress,
        boxes: impl Iterator<Item = Cell> + Clone,
        matching: &mut Matching,
    ) -> i32 {
        matching.offer(self.arrivals.iter().map(|&(_, stage)| stage >= progress.stage));
        for cell in boxes.clone().filter(|&cell| self.gain(progress, cell) == 1) {
            let index = self.arrivals.partition_point(|&(at, stage)| (stage, at) < (progress.stage, cell));
            matching.withdraw(index);
        }
        let loose = boxes.filter(|&cell| !self.is_packed(progress, cell));
        loose.filter(|&cell| !matching.add(self.serves[cell])).count() as i32
    }
}
