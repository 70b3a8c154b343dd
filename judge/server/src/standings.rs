//! Ranks the students by their best submission to each problem.

use std::collections::BTreeMap;

use judge_engine::Verdict;
use judge_engine::internal::OpenProblem;
use judge_marks::internal::{ClassScores, ranks, share_of_full, total};

use crate::db::{Database, DbResult};
use crate::store::Best;

/// Each problem is worth this much in the total.
pub(crate) const FULL_MARKS: f64 = 100.0;

pub(crate) struct Standings {
    pub(crate) problems: Vec<String>,
    /// These problems have submissions but do not count, since the server does not have them.
    pub(crate) missing: Vec<String>,
    /// The best student comes first.
    pub(crate) placings: Vec<Placing>,
}

pub(crate) struct Placing {
    /// Ranks start at 1, and students who are level share one. A student with no mark has no rank and no total.
    pub(crate) rank: Option<usize>,
    pub(crate) total: Option<f64>,
    pub(crate) user: String,
    pub(crate) full_name: String,
    /// For each problem, this has the best submission and the points that it adds to the total.
    pub(crate) parts: Vec<(Best, Option<f64>)>,
}

impl Standings {
    /// Counts the submissions up to the time `until`.
    pub(crate) fn of(database: &Database, problems: &[&OpenProblem], until: i64) -> DbResult<Self> {
        let mut students: BTreeMap<String, Vec<(Best, Option<f64>)>> = BTreeMap::new();
        for opened in problems {
            let all = database.best(opened, until, None)?;
            // A score of an older revision may be on another scale, so it is no measure for the current ones.
            let has_current = all.iter().any(|best| !best.is_outdated && credited(best).is_some());
            let scores = all.iter().filter(|best| !(has_current && best.is_outdated)).filter_map(credited);
            let class = ClassScores::new(scores, opened.problem().minimizes());
            for best in all {
                let points = best.merit.map(|_| FULL_MARKS * share(&best, &class));
                students.entry(best.user.clone()).or_default().push((best, points));
            }
        }
        // An account that was made between two of the queries has no submission yet.
        students.retain(|_, parts| parts.len() == problems.len());
        let mut placings = Vec::new();
        for (user, parts) in students {
            let total = total(parts.iter().map(|(_, points)| *points).filter(Option::is_some));
            let full_name = parts[0].0.full_name.clone();
            placings.push(Placing { rank: None, total, user, full_name, parts });
        }
        let ranks = ranks(placings.iter().map(|placing| (placing.total, None)));
        placings.iter_mut().zip(ranks).for_each(|(placing, rank)| placing.rank = rank);
        placings.sort_by_key(|placing| placing.rank.unwrap_or(usize::MAX));
        let problems = problems.iter().map(|opened| opened.problem().id().to_owned()).collect();
        Ok(Self { problems, missing: Vec::new(), placings })
    }
}

/// Says why the mark may still change, if it may.
pub(crate) fn caveat(best: &Best) -> Option<&'static str> {
    if best.waiting > 0 {
        Some("waits to be judged again")
    } else if best.verdict.as_deref() == Some(Verdict::JudgeError.code()) {
        Some("earlier mark, since the rejudge failed")
    } else {
        best.is_outdated.then_some("mark of an older revision")
    }
}

/// Gives the score only if the submission was accepted, at least in part.
fn credited(best: &Best) -> Option<f64> {
    best.score.filter(|_| best.merit > Some(f64::MIN))
}

/// Gives the submission's share of full marks or, where there are none, of the best score in the class.
fn share(best: &Best, class: &ClassScores) -> f64 {
    match (credited(best), best.full_score) {
        (Some(score), Some(full)) => share_of_full(score, full, None).max(0.0),
        (Some(0.0), None) if !class.has_credit() => 0.0,
        (score, _) => class.share(score),
    }
}
