//! One student's result, as it is stored between runs.

use judge_engine::internal::PreparedProblem;
use judge_engine::{Error, SpooledJudgement, Verdict};
use judge_marks::internal::{Moment, after_penalty, share_of_full};
use judge_report::text::count;
use serde::{Deserialize, Serialize};

use crate::change::Change;
use crate::platform::status::Delay;
use crate::platform::upload::ReturnName;
use crate::student::Student;

/// A hand-in that has no files for one problem of a set is refused with this cause.
pub(crate) const LEFT_OUT: &str = "nothing is named after this problem";
/// A student who has only a mark by hand is refused with this cause.
pub(crate) const NO_HAND_IN: &str = "nothing was handed in";
const REFUSED: &str = "not judged: ";

/// How a hand-in came to have no files for one problem of a set.
#[derive(PartialEq)]
pub(crate) enum LeftOut {
    Skipped,
    /// It has sources that are named after no problem, and that may be meant for this one.
    PerhapsMisnamed,
}

/// A key may be added if it is optional or has a default. Any other change needs a new format of the store.
/// The stamp is a hash of what `Debug` writes, so a change to that makes every stored mark out of date.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub(crate) student: Student,
    /// The path of the feedback page within the folder of results.
    pub(crate) page: String,
    /// A hash of all that the mark and the page were made from.
    pub(crate) stamp: String,
    /// The key of its transcript, if it has one.
    pub(crate) transcript: Option<String>,
    pub(crate) fingerprint: Option<String>,
    /// The hashes of the graded sources that `judge similar` would compare. An older mark has none.
    #[serde(default)]
    pub(crate) source_hashes: Vec<String>,
    pub(crate) late: bool,
    /// When it was handed in, if the download says.
    pub(crate) time: Option<Moment>,
    /// The percentage that was taken off.
    pub(crate) penalty: Option<f64>,
    pub(crate) notes: Vec<String>,
    /// It is `None` for a hand-in that was refused.
    pub(crate) verdict: Option<Verdict>,
    /// The score after the penalty and the teacher's changes, or `None` if there is no mark.
    pub(crate) score: Option<f64>,
    pub(crate) max_score: Option<f64>,
    /// What counts as full marks.
    pub(crate) full_score: Option<f64>,
    pub(crate) groups: Vec<(String, f64)>,
    pub(crate) tests: Vec<(String, Verdict, f64)>,
    /// It is the total of a set, and has the set's problems as its groups and as its tests.
    #[serde(default)]
    pub(crate) is_total: bool,
    /// A hash of the tests, points, limits and validator that gave it.
    pub(crate) revision: Option<String>,
    #[serde(default)]
    pub(crate) is_draft: bool,
    #[serde(default)]
    pub(crate) delay: Delay,
    #[serde(default)]
    pub(crate) change: Change,
    /// The score after the penalty, and before the teacher's changes.
    pub(crate) judged_score: Option<f64>,
    #[serde(default)]
    pub(crate) return_name: ReturnName,
}

impl Mark {
    /// Takes the result of a judgement that is not `JE`.
    pub(crate) fn record(&mut self, spooled: &SpooledJudgement) -> Result<(), Error> {
        let judgement = spooled.summary();
        self.verdict = Some(judgement.verdict);
        self.set_score(Some(after_penalty(judgement.score, self.penalty)));
        self.max_score = judgement.max_score;
        self.full_score = judgement.full_score();
        self.groups = judgement.groups.iter().map(|group| (group.name.clone(), group.score)).collect();
        let tests = spooled.tests().map(|test| test.map(|test| (test.name, test.verdict, test.score)));
        self.tests = tests.collect::<Result<_, _>>()?;
        Ok(())
    }

    /// Takes the score that the hand-in has earned, and applies the teacher's changes to it.
    pub(crate) fn set_score(&mut self, judged: Option<f64>) {
        self.judged_score = judged;
        self.score = self.change.adjustment().apply(judged);
    }

    /// Whether it was made only for a mark by hand.
    pub(crate) fn has_no_hand_in(&self) -> bool {
        self.notes.first().and_then(|note| note.strip_prefix(REFUSED)) == Some(NO_HAND_IN)
    }

    pub(crate) fn note_refusal(&mut self, cause: &str) {
        self.notes.insert(0, format!("{REFUSED}{cause}"));
    }

    /// A stored mark has no key for this, only its first note. So the start of that note is part of the store's format.
    pub(crate) fn left_out(&self) -> Option<LeftOut> {
        let rest = self.notes.first()?.strip_prefix(REFUSED)?.strip_prefix(LEFT_OUT)?;
        Some(if rest.is_empty() { LeftOut::Skipped } else { LeftOut::PerhapsMisnamed })
    }

    /// Whether the problem is unchanged since the mark was given. Without a revision, only the tests' names can tell.
    pub(crate) fn fits_revision_of(&self, prepared: &PreparedProblem) -> bool {
        match &self.revision {
            Some(revision) => revision == prepared.terms(),
            None => self.tests.iter().map(|(name, ..)| name.as_str()).eq(prepared.test_names()),
        }
    }

    /// Its share of full marks, if it has a score and the problem has full marks.
    pub(crate) fn share(&self) -> Option<f64> {
        let full = self.full_score?;
        if !self.change.changes_points() {
            return Some(share_of_full(self.score?, full, self.penalty));
        }
        // Only the teacher's points can lead past full marks.
        let earned = self.judged_score.map(|score| full * share_of_full(score, full, self.penalty));
        Some(self.change.adjustment().apply(earned)? / full)
    }

    /// The score on each test that was passed. None counts unless the whole hand-in was accepted at least in part.
    pub(crate) fn test_scores(&self) -> Vec<Option<f64>> {
        let has_credit = matches!(self.verdict, Some(Verdict::Accepted | Verdict::PartlyAccepted));
        let counts = |verdict: Verdict| has_credit && verdict == Verdict::Accepted;
        self.tests.iter().map(|&(_, verdict, score)| counts(verdict).then_some(score)).collect()
    }

    /// The text for a sheet's feedback cell. Platforms read that as HTML, so it has only the judge's own words.
    pub(crate) fn feedback(&self) -> String {
        let passed = self.tests.iter().filter(|(_, verdict, _)| *verdict == Verdict::Accepted).count();
        let late = self.penalty.map_or(String::new(), |off| format!(" Late: {off}% off."));
        let by_hand = if self.change.changes_points() { " Adjusted by hand." } else { "" };
        let Some(verdict) = self.verdict.map(Verdict::words) else { return format!("not judged.{by_hand}") };
        let all = count(self.tests.len(), if self.is_total { "problem" } else { "test" });
        format!("{verdict}, {passed} of {all} passed.{late}{by_hand}")
    }
}
