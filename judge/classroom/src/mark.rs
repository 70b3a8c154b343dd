//! One student's result, as it is stored between runs.

use judge_engine::{Error, Examiner, SpooledJudgement, Verdict};
use judge_marks::internal::after_penalty;
use judge_report::text::count;
use serde::{Deserialize, Serialize};

use crate::Moment;
use crate::download::Student;

/// Keys may be added with a default. Any other change needs a new format of the store.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub(crate) student: Student,
    /// The feedback page, from the top of the folder.
    pub(crate) page: String,
    /// A hash of all that the mark and the page were made from.
    pub(crate) stamp: String,
    /// The key of its transcript, if it has one.
    pub(crate) transcript: Option<String>,
    pub(crate) fingerprint: Option<String>,
    pub(crate) late: bool,
    /// When it was handed in, if the download says.
    #[serde(default)]
    pub(crate) time: Option<Moment>,
    /// The percentage that was taken off.
    pub(crate) penalty: Option<f64>,
    pub(crate) notes: Vec<String>,
    /// `None` for a hand-in that was refused.
    pub(crate) verdict: Option<Verdict>,
    /// After the penalty. `None` for a hand-in that could not be judged.
    pub(crate) score: Option<f64>,
    pub(crate) max_score: Option<f64>,
    /// What counts as full marks.
    pub(crate) full_score: Option<f64>,
    pub(crate) groups: Vec<(String, f64)>,
    pub(crate) tests: Vec<(String, Verdict, f64)>,
    /// It is that of a set, whose problems are its groups and its tests.
    #[serde(default)]
    pub(crate) is_total: bool,
    /// A hash of the tests, points, limits and validator that gave it.
    #[serde(default)]
    pub(crate) revision: Option<String>,
    #[serde(default)]
    pub(crate) is_draft: bool,
}

impl Mark {
    /// Takes the result of a judgement that is not `JE`.
    pub(crate) fn record(&mut self, spooled: &SpooledJudgement) -> Result<(), Error> {
        let judgement = spooled.summary();
        self.verdict = Some(judgement.verdict);
        self.score = Some(after_penalty(judgement.score, self.penalty));
        (self.max_score, self.full_score) = (judgement.max_score, judgement.full_score());
        self.groups = judgement.groups.iter().map(|group| (group.name.clone(), group.score)).collect();
        let tests = spooled.tests().map(|test| test.map(|test| (test.name, test.verdict, test.score)));
        self.tests = tests.collect::<Result<_, _>>()?;
        Ok(())
    }

    /// Whether it was given by the problem as that is now. Of a mark without a revision, only the names of the
    /// tests are known.
    pub(crate) fn fits_revision_of(&self, examiner: &Examiner) -> bool {
        match &self.revision {
            Some(revision) => revision == examiner.revision(),
            None => self.tests.iter().map(|(name, ..)| name.as_str()).eq(examiner.test_names()),
        }
    }

    /// The score on each test that was passed. None counts unless the whole hand-in was accepted at least in part.
    pub(crate) fn test_scores(&self) -> Vec<Option<f64>> {
        let has_credit = matches!(self.verdict, Some(Verdict::Accepted | Verdict::PartlyAccepted));
        let counts = |verdict: Verdict| has_credit && verdict == Verdict::Accepted;
        self.tests.iter().map(|&(_, verdict, score)| counts(verdict).then_some(score)).collect()
    }

    /// For a sheet's feedback cell. Platforms read that as HTML, so it has only the judge's own words.
    pub(crate) fn feedback(&self) -> String {
        let passed = self.tests.iter().filter(|(_, verdict, _)| *verdict == Verdict::Accepted).count();
        let late = self.penalty.map_or(String::new(), |off| format!(" Late: {off}% off."));
        let verdict = self.verdict.map_or("", Verdict::words);
        format!(
            "{verdict}, {passed} of {} passed.{late}",
            count(self.tests.len(), if self.is_total { "problem" } else { "test" })
        )
    }
}
