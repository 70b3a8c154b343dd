//! Runs beam searches within a budget, and keeps count of what is left of it.

use std::time::{Duration, Instant};

use super::beam::{Beam, Progress};
use super::estimate::Estimate;
use super::grid::Direction;
use super::plan::Plan;
use crate::budget::Budget;

/// The work of all beams together, in positions, when the bound is work.
const WORK: u64 = 200_000;
/// The pace that is assumed until one has been measured.
const POSITIONS_IN_A_MILLISECOND: u64 = 3000;
const NARROWEST: u64 = 16;
/// This keeps a beam under 512 MiB.
const WIDEST: u64 = 50_000;

pub(super) struct Route {
    pub(super) slides: Vec<Direction>,
    /// How far the slides leave the tiles from their homes: 0, unless the beam stalled or was stopped.
    distance: i32,
}

impl Route {
    /// A placeholder that is worse than every real route.
    pub(super) fn none() -> Self {
        Self { slides: Vec::new(), distance: i32::MAX }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.distance == 0
    }

    pub(super) fn beats(&self, other: &Self) -> bool {
        (self.distance, self.slides.len()) < (other.distance, other.slides.len())
    }
}

pub(super) struct Router<'a> {
    pub(super) estimate: &'a Estimate<'a>,
    budget: Budget,
    positions: u64,
    time: Duration,
}

impl<'a> Router<'a> {
    pub(super) fn new(estimate: &'a Estimate<'a>, budget: Budget) -> Self {
        Self { estimate, budget, positions: 0, time: Duration::ZERO }
    }

    /// How many more positions the beams can afford.
    pub(super) fn allowance(&self) -> u64 {
        self.budget.remaining().map_or(WORK.saturating_sub(self.positions), |left| {
            let positions = u128::from(self.positions + POSITIONS_IN_A_MILLISECOND);
            (left.as_micros() * positions / (self.time.as_micros() + 1000)) as u64
        })
    }

    /// Searches until the plan is carried out, the beam stalls, it has made `most_slides`, or the time is up.
    pub(super) fn route(&mut self, plan: &Plan, width: u64, most_slides: usize) -> Route {
        let budget = self.budget;
        let started = budget.is_timed().then(Instant::now);
        let before = self.time;
        let mut beam = Beam::new(self.estimate, plan);
        while beam.progress() == Progress::Going && beam.depth() < most_slides && !budget.is_out_of_time() {
            // A beam that would not reach the end within the budget narrows.
            let affordable = self.allowance() / slides_for(beam.distance());
            self.positions += beam.positions.len() as u64;
            beam.advance(width.min(affordable).clamp(NARROWEST, WIDEST) as usize);
            self.time = before + started.map_or(Duration::ZERO, |started| started.elapsed());
        }
        Route { slides: beam.trail().iter().map(|step| step.direction).collect(), distance: beam.distance() }
    }
}

/// About how long a route is, for tiles that are `distance` from their homes in all.
pub(super) fn slides_for(distance: i32) -> u64 {
    distance as u64 * 8 / 5 + 10
}
