//! The settings of a search. No one of them solves everything.

use super::features::{Candidate, Features};
use super::level::Way;
use super::planner::{Exits, Planning};

#[derive(Clone, Copy)]
pub(super) struct Strategy {
    /// With two, the searches share the work and may meet.
    pub(super) ways: &'static [Way],
    /// `None` takes the targets in any order.
    pub(super) planning: Option<Planning>,
    /// The cell of a position.
    pub(super) space: fn(&Features) -> [i32; 4],
    /// Whether a position is filed under the best cell on its path instead, so that a step back opens no new one.
    pub(super) keeps_best_cell: bool,
    /// What each feature, each push and chance add to a move's score, which decides among moves of equal weight.
    pub(super) weights: Features,
    pub(super) per_push: i32,
    pub(super) noise: i32,
    pub(super) most_pushes: u16,
    pub(super) weighting: Weighting,
    pub(super) seed: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Weighting {
    /// Each costs the same. At 0 the search is greedy, and at 1 breadth first.
    Even(u32),
    /// Advised moves cost least.
    Advised {
        /// A position keeps this many halves of the weight of its path: none, half or all of it.
        memory: u32,
        /// A position pays this much for each doubling of how often its squares have been seen.
        repeat_cost: u32,
    },
}

impl Strategy {
    pub(super) fn score(&self, candidate: &Candidate, random: &mut fastrand::Rng) -> i32 {
        let features = &candidate.features;
        let weights = &self.weights;
        weights.strays * features.strays
            + weights.unpacked * features.unpacked
            + weights.regions * features.regions
            + weights.blocked * features.blocked
            + weights.hindrances * features.hindrances
            + weights.distance * features.distance
            + self.per_push * i32::from(candidate.pushes)
            + if self.noise > 0 { random.i32(0..self.noise) } else { 0 }
    }
}

const FORWARD: &[Way] = &[Way::Forward];
const BACKWARD: &[Way] = &[Way::Backward];
const BOTH: &[Way] = &[Way::Forward, Way::Backward];

const NO_WEIGHTS: Features =
    Features { strays: 0, unpacked: 0, regions: 0, blocked: 0, hindrances: 0, distance: 0 };

const SPACES: [fn(&Features) -> [i32; 4]; 5] = [
    |features| [features.strays, features.unpacked, features.regions, 0],
    |features| [features.strays, features.unpacked, features.regions, features.blocked],
    |features| [features.unpacked, features.strays, features.regions, 0],
    |features| [features.strays, features.regions, features.unpacked, 0],
    |features| [2 * features.strays + features.unpacked + features.regions, features.regions, 0, 0],
];

/// This strategy follows a packing plan.
const PACKING: Strategy = Strategy {
    ways: FORWARD,
    planning: Some(Planning { exits: Exits::Each, layer: usize::MAX, noise: 0 }),
    space: SPACES[0],
    keeps_best_cell: true,
    weights: Features { strays: 2000, unpacked: 1000, regions: 300, blocked: 50, hindrances: 5, distance: 0 },
    // A box that is moved far is out of the way for long.
    per_push: -1,
    noise: 0,
    most_pushes: u16::MAX,
    weighting: Weighting::Advised { memory: 2, repeat_cost: 0 },
    seed: 0,
};

/// This one follows a plan from each end, and prefers positions that have a box or the player on a new square.
const MEETING: Strategy = Strategy {
    ways: BOTH,
    planning: Some(Planning { exits: Exits::Main, layer: usize::MAX, noise: 0 }),
    space: SPACES[4],
    weighting: Weighting::Advised { memory: 1, repeat_cost: 1 },
    ..PACKING
};

/// Brings the boxes nearer by single pushes, from both ends. It has the least to do for each position, which suits small
/// tight levels and proofs.
pub(super) const GREEDY: Strategy = Strategy {
    ways: BOTH,
    planning: None,
    space: |_| [0; 4],
    weights: Features { distance: 1, ..NO_WEIGHTS },
    per_push: 0,
    most_pushes: 1,
    weighting: Weighting::Even(0),
    ..PACKING
};

/// The strategies that are followed to the end.
pub(super) const STEADY: [Strategy; 3] = [PACKING, MEETING, GREEDY];

/// The only steady strategy on a huge level, where there is no time for more. Near targets are the quickest to find.
pub(super) const SWEEPING: Strategy = Strategy { per_push: 1, ..PACKING };

/// This one is too slow for most levels, but it finds the fewest pushes.
pub(super) const BREADTH_FIRST: Strategy =
    Strategy { ways: FORWARD, weights: NO_WEIGHTS, weighting: Weighting::Even(1), ..GREEDY };

/// A variant of [`PACKING`]. The choices that solve most are listed more often.
pub(super) fn draw(random: &mut fastrand::Rng) -> Strategy {
    fn pick<T: Copy>(random: &mut fastrand::Rng, choices: &[T]) -> T {
        choices[usize::from(random.u8(..choices.len() as u8))]
    }
    let (memory, repeat_cost) = pick(random, &[(2, 0), (0, 2), (1, 1), (1, 2)]);
    Strategy {
        ways: pick(random, &[FORWARD, FORWARD, FORWARD, BACKWARD, BOTH]),
        planning: Some(Planning {
            exits: pick(random, &[Exits::Each, Exits::Main, Exits::One]),
            layer: pick(random, &[1, usize::MAX]),
            noise: pick(random, &[100, 400]),
        }),
        space: pick(random, &SPACES),
        keeps_best_cell: random.bool(),
        weights: Features {
            hindrances: pick(random, &[0, 5, 5, 20]),
            distance: pick(random, &[0, 0, 0, 5]),
            ..PACKING.weights
        },
        per_push: pick(random, &[-1, 0, 1]),
        noise: pick(random, &[10, 60, 400, 400]),
        weighting: Weighting::Advised { memory, repeat_cost },
        seed: random.u64(..),
        ..PACKING
    }
}
