//! What a platform says about a hand-in's time.

use judge_marks::internal::Moment;
use serde::{Deserialize, Serialize};

/// A hand-in came between `least` and `most` seconds after the deadline. The default is one that came in time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Delay {
    pub(crate) least: u64,
    pub(crate) most: u64,
}

/// What the name of a file or the row of a sheet says.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Status {
    /// It is measured from the platform's own deadline, and is `None` if the platform does not tell who was late.
    pub(crate) delay: Option<Delay>,
    pub(crate) time: Option<Moment>,
    /// The platform has given the student a deadline of their own.
    pub(crate) is_extended: bool,
    /// It was saved on the platform and never submitted.
    pub(crate) is_draft: bool,
}

impl Delay {
    /// It was late, and nobody says by how much.
    pub(crate) const SOME: Self = Self { least: 1, most: u64::MAX };

    pub(crate) fn exactly(seconds: u64) -> Self {
        Self { least: seconds, most: seconds }
    }

    /// Reads Gradescope's `26:03:10`. Anything else with a number other than 0 is some delay.
    pub(crate) fn of_clock(text: &str) -> Self {
        let Some(parts) = regex!(r"^(\d{1,6}):(\d\d):(\d\d)$").captures(text) else {
            return if regex!("[1-9]").is_match(text) { Self::SOME } else { Self::default() };
        };
        let numbers = parts.iter().skip(1).flatten().flat_map(|part| part.as_str().parse::<u64>());
        Self::exactly(numbers.fold(0, |seconds, number| 60 * seconds + number))
    }
}
