//! Turns the verdicts of tests into points, and into the verdicts of groups and of the submission.

use crate::{GroupResult, Validation, Verdict};

/// What a group's tests earn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Worth {
    /// This many points, spread evenly over them.
    Points(f64),
    /// Each the score that the validator gives it.
    Scores,
}

impl Worth {
    pub(crate) fn maximum(self) -> Option<f64> {
        match self {
            Self::Points(points) => Some(points),
            Self::Scores => None,
        }
    }

    /// What the tallied outputs earn together in a group of `tests`. Dividing last keeps full marks exact.
    pub(crate) fn earned(self, tally: Tally, tests: usize) -> f64 {
        match self {
            Self::Points(points) if tally.accepted == tests => points,
            Self::Points(points) => points * tally.accepted as f64 / tests as f64,
            Self::Scores => tally.score,
        }
    }
}

/// The accepted outputs so far.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    accepted: usize,
    score: f64,
}

impl Tally {
    pub(crate) fn of(output: &Validation) -> Self {
        Self::default().and(output)
    }

    pub(crate) fn and(self, output: &Validation) -> Self {
        if output.accepted {
            Self { accepted: self.accepted + 1, score: self.score + output.score }
        } else {
            self
        }
    }
}

/// The verdict of `tests`, in order, that earned points or passed a gate if `has_credit`.
pub(crate) fn combined(tests: impl Iterator<Item = Verdict> + Clone, has_credit: bool) -> Verdict {
    match tests.clone().find(|&verdict| verdict != Verdict::Accepted) {
        None => Verdict::Accepted,
        Some(_) if tests.clone().any(|verdict| verdict == Verdict::JudgeError) => Verdict::JudgeError,
        Some(_) if has_credit => Verdict::PartlyAccepted,
        Some(first) => first,
    }
}

/// The submission's verdict and score. A failed gate rejects it, whatever it earned before.
pub(crate) fn overall(
    groups: &[GroupResult],
    tests: impl Iterator<Item = Verdict> + Clone,
) -> (Verdict, f64) {
    let gates = || groups.iter().filter(|group| group.gate);
    let is_rejected = gates().any(|gate| gate.verdict != Verdict::Accepted);
    let score = if is_rejected { 0.0 } else { groups.iter().map(|group| group.score).sum() };
    let has_credit = !is_rejected && (score > 0.0 || gates().next().is_some());
    (combined(tests, has_credit), score)
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;
    use crate::TestResult;

    fn group(gate: bool, score: f64, verdicts: &[Verdict]) -> GroupResult {
        GroupResult {
            name: String::new(),
            gate,
            verdict: combined(verdicts.iter().copied(), score > 0.0),
            score,
            max_score: None,
            reference_score: None,
            tests: verdicts.iter().map(|&verdict| TestResult::unrun("", verdict, String::new())).collect(),
        }
    }

    #[test]
    fn verdicts_of_submissions() {
        let passed_gate = || group(true, 0.0, &[Accepted]);
        let table = [
            (vec![group(false, 2.0, &[Accepted, Accepted])], Accepted, 2.0),
            (vec![group(false, 0.0, &[Accepted])], Accepted, 0.0),
            (vec![group(false, 1.0, &[WrongAnswer, Accepted])], PartlyAccepted, 1.0),
            (vec![group(false, 0.0, &[Accepted, TimeLimit, WrongAnswer])], TimeLimit, 0.0),
            (vec![group(false, 1.0, &[Accepted, WrongAnswer, JudgeError])], JudgeError, 1.0),
            (vec![passed_gate(), group(false, 0.0, &[TimeLimit])], PartlyAccepted, 0.0),
            (
                vec![group(true, 0.0, &[Accepted, RunTimeError, Skipped]), group(false, 0.0, &[Skipped])],
                RunTimeError,
                0.0,
            ),
            (
                vec![passed_gate(), group(false, 5.0, &[Accepted]), group(true, 0.0, &[WrongAnswer])],
                WrongAnswer,
                0.0,
            ),
        ];
        for (groups, verdict, score) in table {
            let tests = groups.iter().flat_map(|group| &group.tests).map(|test| test.verdict);
            assert_eq!(overall(&groups, tests), (verdict, score), "{groups:?}");
        }
    }

    #[test]
    fn points_are_spread_evenly_and_scores_are_added() {
        let right = Validation { accepted: true, score: 7.0, ..Validation::default() };
        let wrong = Validation::default();
        let tally = |outputs: [&Validation; 3]| outputs.into_iter().fold(Tally::default(), Tally::and);
        assert_eq!(Worth::Points(80.0).earned(tally([&right, &wrong, &right]), 40), 4.0);
        assert_eq!(Worth::Points(0.7).earned(tally([&right; 3]), 3), 0.7);
        assert_eq!(Worth::Scores.earned(tally([&right, &wrong, &right]), 3), 14.0);
    }
}
