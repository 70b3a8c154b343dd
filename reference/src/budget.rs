//! How long a solver may search.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

/// A bound on a solver's effort.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    deadline: Option<Instant>,
    pub(crate) threads: NonZeroUsize,
}

impl Budget {
    /// A fixed amount of work, which each solver sets for itself.
    pub fn work() -> Self {
        Self { deadline: None, threads: NonZeroUsize::MIN }
    }

    /// `limit` of wall time from now. The search stops a little early, to leave time to print and exit.
    pub fn time(limit: Duration) -> Self {
        const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);
        let limit = limit.min(LONGEST);
        let reserve = (limit / 25 + Duration::from_millis(10)).min(limit / 2);
        Self { deadline: Some(Instant::now() + (limit - reserve)), ..Self::work() }
    }

    /// Lets the Sokoban solver use up to `threads` threads. A fixed amount of work still gives the same answer.
    pub fn on_threads(self, threads: NonZeroUsize) -> Self {
        Self { threads, ..self }
    }

    /// The time left, or `None` when the bound is work.
    pub(crate) fn remaining(self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn is_timed(self) -> bool {
        self.deadline.is_some()
    }

    pub(crate) fn is_out_of_time(self) -> bool {
        self.remaining() == Some(Duration::ZERO)
    }
}
