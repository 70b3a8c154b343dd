//! Ranks the students by their best submission to each problem.

use std::collections::BTreeMap;

use judge_engine::{Station, Verdict, relative_score};

use crate::db::{Database, Lost};
use crate::store::Best;

/// What each problem is worth in the total.
pub(crate) const FULL_MARKS: f64 = 100.0;

pub(crate) struct Standings {
    pub(crate) problems: Vec<String>,
    /// The problems that have submissions and do not count, since the server does not have them.
    pub(crate) missing: Vec<String>,
    /// The best first.
    pub(crate) placings: Vec<Placing>,
}

pub(crate) struct Placing {
    /// From 1, and shared by those who are level. A student with no mark has no rank and no total.
    pub(crate) rank: Option<usize>,
    pub(crate) total: Option<f64>,
    pub(crate) user: String,
    pub(crate) full_name: String,
    /// For each problem, with what it adds to the total.
    pub(crate) parts: Vec<(Best, Option<f64>)>,
}

impl Standings {
    /// Of the submissions up to the time `until`.
    pub(crate) fn of(database: &Database, stations: &[&Station], until: i64) -> Result<Self, Lost> {
        let mut students: BTreeMap<String, Vec<(Best, Option<f64>)>> = BTreeMap::new();
        for station in stations {
            let problem = station.problem();
            let all = database.best(station, until, None)?;
            // A score of an older revision may be on another scale, so it is no measure for the current ones.
            let has_current = all.iter().any(|best| !best.is_outdated && credited(best).is_some());
            let scores = || all.iter().filter(|best| !(has_current && best.is_outdated)).filter_map(credited);
            let extremes: Vec<f64> =
                [f64::min, f64::max].into_iter().filter_map(|pick| scores().reduce(pick)).collect();
            for best in all {
                let points = best.merit.map(|_| FULL_MARKS * share(&best, &extremes, problem.minimizes()));
                students.entry(best.user.clone()).or_default().push((best, points));
            }
        }
        // An account that was made between two of the queries has no submission yet.
        let whole = students.into_iter().filter(|(_, parts)| parts.len() == stations.len());
        let mut placings: Vec<Placing> = whole
            .map(|(user, parts)| {
                let total = parts.iter().filter_map(|(_, points)| *points).reduce(|sum, points| sum + points);
                Placing { rank: None, total, user, full_name: parts[0].0.full_name.clone(), parts }
            })
            .collect();
        // Totals that differ only by rounding are level.
        let key = |placing: &Placing| placing.total.map_or(i64::MAX, |total| -(total * 1e6).round() as i64);
        placings.sort_by_key(key);
        let keys: Vec<i64> = placings.iter().map(key).collect();
        for (placing, own) in placings.iter_mut().zip(&keys) {
            placing.rank = placing.total.map(|_| keys.partition_point(|other| other < own) + 1);
        }
        let problems = stations.iter().map(|station| station.problem().id().to_owned()).collect();
        Ok(Self { problems, missing: Vec::new(), placings })
    }
}

impl Placing {
    pub(crate) fn unmarked(&self) -> i64 {
        self.parts.iter().map(|(best, _)| best.unmarked).sum()
    }
}

/// Why the mark may still change, if it may.
pub(crate) fn caveat(best: &Best) -> Option<&'static str> {
    if best.waiting > 0 {
        Some("waits to be judged again")
    } else if best.verdict.as_deref() == Some(Verdict::JudgeError.code()) {
        Some("earlier mark, since the rejudge failed")
    } else {
        best.is_outdated.then_some("mark of an older revision")
    }
}

/// The score of one that was accepted, at least in part.
fn credited(best: &Best) -> Option<f64> {
    best.score.filter(|_| best.merit > Some(f64::MIN))
}

/// Of full marks, or where there are none, of the best in the class.
fn share(best: &Best, extremes: &[f64], minimizes: bool) -> f64 {
    match (credited(best), best.full_score) {
        (Some(score), Some(full)) => (score / full).clamp(0.0, 1.0),
        (Some(0.0), None) if !minimizes && extremes.iter().all(|&score| score == 0.0) => 0.0,
        (score, _) => relative_score(score, extremes.iter().copied(), minimizes),
    }
}
