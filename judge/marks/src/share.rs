//! The share of a problem's weight that a score earns, where 1 is all of it.

/// The greatest share that a hand-in with this penalty can earn.
pub fn most_share(penalty: Option<f64>) -> f64 {
    1.0 - penalty.unwrap_or(0.0) / 100.0
}

/// A score, from which its penalty has been taken, as a share of the `full` score. Beating the reference earns no
/// more than full marks, and does not undo the penalty.
pub fn share_of_full(score: f64, full: f64, penalty: Option<f64>) -> f64 {
    (score / full).min(most_share(penalty))
}

/// The scores of a class on one test or problem. Where there is no full score, each is measured against the best.
pub struct ClassScores {
    least: f64,
    most: f64,
    minimizes: bool,
}

impl ClassScores {
    /// If the problem `minimizes`, a lower score is better.
    pub fn new(scores: impl Iterator<Item = f64> + Clone, minimizes: bool) -> Self {
        let least = scores.clone().fold(f64::INFINITY, f64::min);
        Self { least, most: scores.fold(f64::NEG_INFINITY, f64::max), minimizes }
    }

    /// Whether anybody has earned anything. A score of 0 is an achievement only where lower is better.
    pub fn has_credit(&self) -> bool {
        self.least < 0.0 || self.most > 0.0 || (self.minimizes && self.least == 0.0)
    }

    /// A score relative to the best, from 0 to 1. `None` stands for a failure.
    pub fn share(&self, score: Option<f64>) -> f64 {
        let Some(score) = score else { return 0.0 };
        let least = self.least.min(score);
        let most = self.most.max(score);
        let best = if self.minimizes { least } else { most };
        match score == best {
            true => 1.0,
            // A ratio says nothing of scores below 0, so those are placed between the worst and the best.
            false if least < 0.0 => 1.0 - (score - best).abs() / (most - least),
            false if self.minimizes => best / score,
            false => score / best,
        }
    }
}

/// The scores of a class on each test of a problem. Tests that give nobody anything, such as samples, are left out.
pub struct ScoresByTest(Vec<(usize, ClassScores)>);

impl ScoresByTest {
    /// Takes each student's score on each test, with `None` for a failure.
    pub fn new(students: &[Vec<Option<f64>>], minimizes: bool) -> Self {
        let scores_on = |test: usize| students.iter().filter_map(move |scores| *scores.get(test)?);
        let tests = 0..students.iter().map(Vec::len).max().unwrap_or(0);
        let all = tests.map(|test| (test, ClassScores::new(scores_on(test), minimizes)));
        Self(all.filter(|(_, class)| class.has_credit()).collect())
    }

    /// The mean of one student's relative scores.
    pub fn share(&self, scores: &[Option<f64>]) -> f64 {
        let shares = self.0.iter().map(|(test, class)| class.share(scores.get(*test).copied().flatten()));
        shares.sum::<f64>() / self.0.len().max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beating_the_reference_does_not_undo_a_penalty() {
        let table = [
            (5.0, None, 0.5),
            (30.0, None, 1.0),
            (-5.0, None, -0.5),
            (5.0, Some(25.0), 0.5),
            (30.0, Some(25.0), 0.75),
        ];
        for (score, penalty, share) in table {
            assert_eq!(share_of_full(score, 10.0, penalty), share, "{score} {penalty:?}");
        }
    }

    #[test]
    fn a_score_is_measured_against_the_best() {
        let table: [(_, &[f64], _, _, _); 9] = [
            (Some(5.0), &[5.0, 20.0], false, 0.25, true),
            (Some(20.0), &[5.0, 20.0], true, 0.25, true),
            (Some(30.0), &[5.0, 20.0], false, 1.0, true),
            (Some(0.0), &[0.0, 0.0], false, 1.0, false),
            (Some(0.0), &[0.0, 0.0], true, 1.0, true),
            (Some(3.0), &[0.0, 3.0], true, 0.0, true),
            (Some(-2.0), &[-8.0, 0.0], false, 0.75, true),
            (None, &[5.0, 20.0], true, 0.0, true),
            (None, &[], true, 0.0, false),
        ];
        for (score, all, minimizes, share, has_credit) in table {
            let class = ClassScores::new(all.iter().copied(), minimizes);
            assert_eq!((class.share(score), class.has_credit()), (share, has_credit), "{score:?} {all:?}");
        }
    }

    #[test]
    fn tests_that_give_nobody_anything_do_not_count() {
        let students = [
            vec![Some(0.0), None, Some(10.0), Some(4.0)],
            vec![Some(0.0), None, Some(5.0), None],
            vec![Some(0.0)],
        ];
        let class = ScoresByTest::new(&students, false);
        assert_eq!(students.map(|scores| class.share(&scores)), [1.0, 0.25, 0.0]);
        assert_eq!(ScoresByTest::new(&[], false).share(&[]), 0.0);
    }
}
