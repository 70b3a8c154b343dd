//! What a test earns, and the verdicts of groups and of the submission.

use super::scheme::{Aggregate, Grade, Node};
use crate::plugin::Validation;
use crate::results::Verdict;

/// What one test earns.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Worth {
    /// It only has to be passed.
    #[default]
    Nothing,
    /// These points are spread evenly over this many tests.
    Points(f64, usize),
    /// It alone is worth these points.
    Weight(f64),
    /// It earns one of these scores. If `accepted` is `None`, an accepted test earns the validator's score.
    Score { accepted: Option<f64>, rejected: f64 },
}

impl Worth {
    pub(crate) const VALIDATOR_SCORE: Self = Self::Score { accepted: None, rejected: 0.0 };

    pub(crate) fn maximum(self) -> Option<f64> {
        match self {
            Self::Nothing => Some(0.0),
            Self::Points(points, among) => Some(points / among as f64),
            Self::Weight(points) => Some(points),
            Self::Score { accepted, .. } => accepted,
        }
    }

    /// What the test's group aggregates: its share of the points if it has those, and otherwise its score.
    pub(crate) fn units(self, output: &Validation) -> f64 {
        match self {
            Self::Score { accepted, .. } if output.accepted => accepted.unwrap_or(output.score),
            Self::Score { rejected, .. } => rejected,
            Self::Points(..) if output.accepted => output.share.unwrap_or(1.0),
            Self::Weight(points) if output.accepted => points * output.share.unwrap_or(1.0),
            Self::Points(..) | Self::Weight(_) | Self::Nothing => 0.0,
        }
    }

    pub(crate) fn earned(self, output: &Validation) -> f64 {
        match self {
            Self::Points(points, among) => points * self.units(output) / among as f64,
            _ => self.units(output),
        }
    }
}

/// Combines the verdicts of several tests. `has_credit` says whether they earned points or passed a gate.
pub(crate) fn combined(tests: &[Verdict], has_credit: bool) -> Verdict {
    match tests.iter().find(|&&verdict| verdict != Verdict::Accepted) {
        None => Verdict::Accepted,
        Some(_) if tests.contains(&Verdict::JudgeError) => Verdict::JudgeError,
        Some(_) if has_credit => Verdict::PartlyAccepted,
        Some(&first) => first,
    }
}

/// The submission's verdict and score. If the `root` group fails, as it does when a gate fails, the score is 0.
pub(crate) fn overall(root: &Node, grade: Grade, tests: &[Verdict]) -> (Verdict, f64) {
    let has_credit = grade.score > 0.0 || root.groups().any(|group| group.gate);
    match combined(tests, has_credit && grade.has_passed()) {
        // A package may let a submission pass in spite of a failed test.
        Verdict::PartlyAccepted if root.aggregate == Aggregate::All => (Verdict::Accepted, grade.score),
        verdict => (verdict, if grade.has_passed() { grade.score } else { 0.0 }),
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;

    #[test]
    fn verdicts_of_submissions() {
        let table = [
            (false, Accepted, 2.0, vec![Accepted, Accepted], Accepted, 2.0),
            (false, Accepted, 0.0, vec![Accepted], Accepted, 0.0),
            (false, Accepted, 1.0, vec![WrongAnswer, Accepted], PartlyAccepted, 1.0),
            (false, Accepted, 0.0, vec![Accepted, TimeLimit, WrongAnswer], TimeLimit, 0.0),
            (false, Accepted, 1.0, vec![Accepted, WrongAnswer, JudgeError], JudgeError, 1.0),
            (true, Accepted, 0.0, vec![Accepted, TimeLimit], PartlyAccepted, 0.0),
            (true, RunTimeError, 0.0, vec![Accepted, RunTimeError, Skipped], RunTimeError, 0.0),
            (true, WrongAnswer, 5.0, vec![Accepted, Accepted, WrongAnswer], WrongAnswer, 0.0),
        ];
        for (gate, of_root, earned, tests, verdict, score) in table {
            let root = Node::of_groups("", vec![Node { gate, ..Node::default() }]);
            let grade = Grade { verdict: of_root, score: earned };
            assert_eq!(overall(&root, grade, &tests), (verdict, score), "{tests:?}");
        }
    }

    #[test]
    fn a_test_earns_its_share_of_the_points_or_a_score() {
        let right = Validation { accepted: true, score: 7.0, ..Validation::default() };
        let outputs = [&right, &Validation { share: Some(0.25), ..right.clone() }, &Validation::default()];
        let fixed = Worth::Score { accepted: Some(3.0), rejected: -1.0 };
        assert_eq!(outputs.map(|output| Worth::Points(80.0, 40).earned(output)), [2.0, 0.5, 0.0]);
        assert_eq!(outputs.map(|output| Worth::VALIDATOR_SCORE.earned(output)), [7.0, 7.0, 0.0]);
        assert_eq!(outputs.map(|output| fixed.earned(output)), [3.0, 3.0, -1.0]);
    }
}
