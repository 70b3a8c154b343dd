//! Several submissions on the same tests: who is better, where, and whether that could be chance.

mod significance;

use std::path::Path;
use std::time::Duration;

use judge_marks::internal::ClassScores;

use crate::error::Result;
use crate::problem::Scoring;
use crate::results::{Event, Judgement, TestResult, Verdict};
use crate::run::{Context, Judging, Preparation, compile, prepare};
use crate::submission::Submission;

const BANDS: usize = 4;
/// A difference counts if chance would give one as large less often than this.
const LEVEL: f64 = 0.05;

/// The result of comparing submissions.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Comparison {
    /// The size of each test's input, in the order of the tests.
    pub sizes: Vec<usize>,
    /// In the order in which they were given.
    pub contestants: Vec<Contestant>,
    /// One for each pair.
    pub duels: Vec<Duel>,
    /// From the smallest inputs to the largest.
    pub bands: Vec<SizeBand>,
}

/// One of the submissions.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Contestant {
    /// Its path.
    pub name: String,
    /// Its result, with every test run.
    pub judgement: Judgement,
    /// For each test, what it is compared by: the validator's score, or 1 for passing. `None` if it failed, or
    /// failed a gate.
    pub scores: Vec<Option<f64>>,
    /// For each test, its score relative to the best of all, from 0 to 1.
    pub relative: Vec<f64>,
    /// The tests on which it alone is best.
    pub wins: usize,
    /// The tests on which another is better.
    pub losses: usize,
}

/// Two submissions, test by test.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Duel {
    /// The place among the contestants of the one with the higher mark. Where the marks are level or have no maximum,
    /// it is the one with the higher relative score.
    pub leader: usize,
    /// The place of the other one.
    pub trailer: usize,
    /// The tests on which the leader is better.
    pub wins: usize,
    /// Those on which it is worse.
    pub losses: usize,
    /// The mean of its lead in relative score.
    pub lead: f64,
    /// How often chance would give such a lead in any of the duels, if neither were better.
    pub p_value: f64,
}

/// Tests with inputs of about one size.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SizeBand {
    /// The size of its smallest input.
    pub smallest: usize,
    /// That of its largest.
    pub largest: usize,
    /// The number of its tests.
    pub tests: usize,
    /// The mean relative score of each contestant.
    pub relative: Vec<f64>,
}

impl Comparison {
    /// The places of the contestants, from the best to the worst, in the order that decides each [`Duel::leader`].
    #[doc(hidden)]
    pub fn ranking(&self) -> Vec<usize> {
        ranking(&self.contestants)
    }
}

impl Contestant {
    /// The mean of its relative scores.
    pub fn mean_relative(&self) -> f64 {
        mean(self.relative.iter().copied())
    }

    /// The CPU time of its slowest test.
    pub fn slowest(&self) -> Duration {
        self.judgement.tests().map(|test| test.cpu).max().unwrap_or_default()
    }
}

impl Duel {
    /// Whether the lead is beyond noise, at the level of 5%.
    pub fn is_significant(&self) -> bool {
        self.p_value < LEVEL && self.lead > 0.0
    }
}

/// A score relative to the best of `all`, from 0 to 1. `None` stands for a failed test.
pub fn relative_score(own: Option<f64>, all: impl Iterator<Item = f64> + Clone, minimizes: bool) -> f64 {
    ClassScores::new(all, minimizes).share(own)
}

/// Runs the submissions at these paths on all the selected tests.
pub fn compare(context: &Context, paths: &[&Path]) -> Result<Comparison> {
    let problem = context.problem;
    let suite = crate::run::selected_tests(context)?;
    let read = |path: &&Path| Submission::read(path, context.config(), problem, context.options);
    let submissions: Vec<Submission> = paths.iter().map(read).collect::<Result<_, _>>()?;
    let suite = prepare(context, suite, Preparation::PLAIN)?;
    context.emit(Event::Stage("running", submissions.len() * suite.tests.len()));
    let judging =
        Judging { context, suite: &suite, runs_all: true, listener: &|_| context.emit(Event::Judged) };
    let judgements = context.workers.map(&submissions, |submission| {
        judging.run(&compile(context, submission, Some(&suite), context.listener)?)?.load()
    })?;

    let score = |test: &TestResult| match problem.tests.scoring {
        _ if test.verdict != Verdict::Accepted => None,
        Scoring::Sum => Some(test.validation.score),
        Scoring::Points => Some(test.validation.share.unwrap_or(1.0)),
    };
    // A failed gate voids the tests that were passed.
    let counts = |judgement: &Judgement| {
        judgement.groups.iter().all(|group| !group.gate || group.verdict == Verdict::Accepted)
    };
    let contestant = |(path, judgement): (&&Path, Judgement)| Contestant {
        name: path.display().to_string(),
        scores: judgement.tests().map(|test| score(test).filter(|_| counts(&judgement))).collect(),
        judgement,
        relative: Vec::new(),
        wins: 0,
        losses: 0,
    };
    let mut contestants: Vec<Contestant> = paths.iter().zip(judgements).map(contestant).collect();
    let sizes = suite.iter().map(|test| Ok(test?.facts.input_size));
    let sizes = sizes.collect::<Result<Vec<_>>>()?;
    (0..sizes.len()).for_each(|test| rank(&mut contestants, test, problem.minimizes));
    Ok(Comparison { duels: duels(&contestants), bands: bands(&contestants, &sizes), sizes, contestants })
}

/// Adds one test to each contestant's relative scores, wins and losses.
fn rank(contestants: &mut [Contestant], test: usize, minimizes: bool) {
    let scores: Vec<Option<f64>> = contestants.iter().map(|contestant| contestant.scores[test]).collect();
    let relative: Vec<f64> =
        scores.iter().map(|&own| relative_score(own, scores.iter().flatten().copied(), minimizes)).collect();
    let leaders = relative.iter().filter(|&&share| share == 1.0).count();
    for (contestant, share) in contestants.iter_mut().zip(relative) {
        contestant.relative.push(share);
        contestant.wins += usize::from(share == 1.0 && leaders == 1 && scores.len() > 1);
        contestant.losses += usize::from(share < 1.0 && leaders > 0);
    }
}

fn ranking(contestants: &[Contestant]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..contestants.len());
    let mark = |one: &Contestant| one.judgement.max_score.map_or(0.0, |_| one.judgement.score);
    order.sort_by(|&a, &b| {
        let [a, b] = [a, b].map(|place| &contestants[place]);
        mark(b).total_cmp(&mark(a)).then(b.mean_relative().total_cmp(&a.mean_relative()))
    });
    order
}

fn duels(contestants: &[Contestant]) -> Vec<Duel> {
    let order = ranking(contestants);
    let mut duels = Vec::new();
    for (rank, &leader) in order.iter().enumerate() {
        for &trailer in &order[rank + 1..] {
            let pairs = contestants[leader].relative.iter().zip(&contestants[trailer].relative);
            let leads: Vec<f64> = pairs.map(|(own, other)| own - other).collect();
            let count = |sign: f64| leads.iter().filter(|&&lead| lead * sign > 0.0).count();
            let lead = mean(leads.iter().copied());
            let p_value = significance::p_value(&leads);
            duels.push(Duel { leader, trailer, wins: count(1.0), losses: count(-1.0), lead, p_value });
        }
    }
    significance::correct(duels.iter_mut().map(|duel| &mut duel.p_value).collect());
    duels
}

/// Inputs of one size stay together, so there may be fewer bands.
fn bands(contestants: &[Contestant], sizes: &[usize]) -> Vec<SizeBand> {
    let mut order = Vec::from_iter(0..sizes.len());
    order.sort_by_key(|&test| sizes[test]);
    let band_of =
        |test: usize| order.partition_point(|&other| sizes[other] < sizes[test]) * BANDS / sizes.len();
    let band = |tests: &[usize]| SizeBand {
        smallest: sizes[tests[0]],
        largest: sizes[tests[tests.len() - 1]],
        tests: tests.len(),
        relative: contestants.iter().map(|one| mean(tests.iter().map(|&test| one.relative[test]))).collect(),
    };
    order.chunk_by(|&a, &b| band_of(a) == band_of(b)).map(band).collect()
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1);
    values.sum::<f64>() / count as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_beside_the_best() {
        let table = [
            (Some(5.0), [5.0, 20.0], false, 0.25),
            (Some(20.0), [5.0, 20.0], true, 0.25),
            (Some(0.0), [0.0, 0.0], false, 1.0),
            (Some(0.0), [0.0, 3.0], true, 1.0),
            (Some(-2.0), [-8.0, 0.0], false, 0.75),
            (None, [5.0, 20.0], true, 0.0),
        ];
        for (own, all, minimizes, share) in table {
            assert_eq!(relative_score(own, all.into_iter(), minimizes), share, "{own:?} {all:?}");
        }
    }
}
