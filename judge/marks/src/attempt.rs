//! Which of a student's submissions to a problem counts, and what it earns.

use crate::late::{LateRule, after_penalty};
use crate::share::share_of_full;

/// One submission, as far as its mark depends on it.
#[derive(Debug, Clone, Copy)]
pub struct Attempt {
    /// It is `None` while the submission is not judged.
    pub score: Option<f64>,
    /// The score that counts as full marks.
    pub full_score: Option<f64>,
    /// The seconds by which it missed its student's deadline.
    pub seconds_late: u64,
}

/// The rule that picks the submission which counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Counted {
    /// It is the one that earns the most after its penalty, and among equals the first.
    #[default]
    Best,
    /// It is the last one, whatever it earns.
    Latest,
}

impl Attempt {
    /// The share of the problem's weight that it earns, if it is judged.
    pub fn share(&self, rule: &LateRule) -> Option<f64> {
        let penalty = rule.penalty(self.seconds_late);
        match (self.score?, self.full_score) {
            (score, Some(full)) => Some(share_of_full(after_penalty(score, penalty), full, penalty)),
            // A program that does not compile scores 0 without the reference's score being known.
            (score, None) => (score == 0.0).then_some(0.0),
        }
    }
}

impl Counted {
    /// Its name in a form or a database.
    pub fn name(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Latest => "latest",
        }
    }

    /// The rule with this name.
    pub fn called(name: &str) -> Option<Self> {
        [Self::Best, Self::Latest].into_iter().find(|rule| rule.name() == name)
    }

    /// Gives the place of the attempt that counts, in a list from the first to the last.
    pub fn pick(self, attempts: &[Attempt], rule: &LateRule) -> Option<usize> {
        let last = attempts.len().checked_sub(1)?;
        let judged = (0..=last).filter_map(|place| Some((place, attempts[place].share(rule)?)));
        match self {
            Self::Best => {
                let best = judged.reduce(|best, next| if next.1 > best.1 { next } else { best });
                Some(best.map_or(last, |(place, _)| place))
            }
            Self::Latest => Some(last),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_attempt_is_the_best_after_its_penalty() {
        let rule = LateRule { rate: "50%".parse().unwrap(), ..LateRule::default() };
        type ScoresAndDelays = &'static [(Option<f64>, u64)];
        let table: [(ScoresAndDelays, _, _); 6] = [
            (&[], None, None),
            (&[(Some(6.0), 0), (Some(10.0), 1)], Some(0), Some(0.6)),
            (&[(Some(4.0), 0), (Some(10.0), 1)], Some(1), Some(0.5)),
            (&[(Some(5.0), 0), (Some(10.0), 1)], Some(0), Some(0.5)),
            (&[(Some(0.0), 0), (None, 0)], Some(0), Some(0.0)),
            (&[(None, 0), (None, 0)], Some(1), None),
        ];
        for (list, best, share) in table {
            let attempt = |&(score, seconds_late)| Attempt { score, full_score: Some(10.0), seconds_late };
            let attempts = Vec::from_iter(list.iter().map(attempt));
            assert_eq!(Counted::Best.pick(&attempts, &rule), best, "{list:?}");
            assert_eq!(best.and_then(|place| attempts[place].share(&rule)), share, "{list:?}");
            assert_eq!(Counted::Latest.pick(&attempts, &rule), list.len().checked_sub(1));
        }
    }
}
