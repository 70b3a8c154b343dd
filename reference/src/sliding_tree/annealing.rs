//! The three annealing searches share their schedule, and the rule for how much worse a step may be.

use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::budget::Budget;

/// The progress of a search that has come to its end.
pub(super) const DONE: i32 = 1024;

/// The length of a search: a share of the time that is left or, when the bound is work, a number of steps.
#[derive(Clone, Copy)]
pub(super) enum Schedule {
    Timed(Instant, Duration),
    Counted(u64),
}

impl Schedule {
    pub(super) fn new(budget: Budget, percent: u32, steps: u64) -> Self {
        let timed = |left: Duration| Self::Timed(Instant::now(), left * percent / 100);
        budget.remaining().map_or(Self::Counted(steps), timed)
    }

    /// The progress before each batch of `size` steps, until the search is done.
    pub(super) fn batches(self, size: u64) -> impl Iterator<Item = i32> {
        (0..).map(move |batch| self.progress(batch * size)).take_while(|&progress| progress < DONE)
    }

    /// The progress goes from 0 to [`DONE`].
    fn progress(self, steps: u64) -> i32 {
        let share = |done: u64, all: u64| if done < all { (done * DONE as u64 / all) as i32 } else { DONE };
        match self {
            Self::Timed(start, time) => share(start.elapsed().as_micros() as u64, time.as_micros() as u64),
            Self::Counted(all) => share(steps, all),
        }
    }
}

/// The temperature at `progress`, on a straight line from `hot` to `cold`.
pub(super) fn temperature(hot: i32, cold: i32, progress: i32) -> i32 {
    hot + (cold - hot) * progress / DONE
}

/// Draws how much worse the next step may be. A result that is higher by `temperature` is drawn half as often.
pub(super) fn tolerance(random: &mut Rng, temperature: i32) -> i32 {
    let bits = random.u64(..);
    ((bits.leading_zeros() as i32 * 256 + i32::from(bits as u8)) * temperature) >> 8
}
