//! What a run did, for the teacher, and the documents in which `judge grade --json` prints that.

use std::path::PathBuf;

use judge_engine::Verdict;
use judge_report::html::Placing;

use crate::mark::Mark;
use crate::platform::Platform;
use crate::store::Reported;

/// The result of grading a class.
#[derive(Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The problem's id.
    pub problem: String,
    /// The download's platform.
    pub platform: Platform,
    /// The rows of `grades.csv`.
    pub students: Vec<Graded>,
    /// The folder of the students' pages.
    pub pages: PathBuf,
    /// `grades.csv`.
    pub grades: PathBuf,
    /// The teacher's page.
    pub class_page: PathBuf,
    /// The filled sheet, if one was given.
    pub sheet: Option<FilledSheet>,
    /// The download's files and folders that are no student's.
    pub ignored: Vec<String>,
    /// Where files that somebody had edited were moved, to make way for new ones.
    pub kept: Vec<PathBuf>,
}

/// The result of grading a class in a set of problems.
#[derive(Debug)]
#[non_exhaustive]
pub struct SetSummary {
    /// The totals, as if the set were one problem.
    pub totals: Summary,
    /// The best student comes first, and those without a total come last.
    pub standings: Vec<Placing>,
}

/// One student's mark.
#[derive(Debug)]
#[non_exhaustive]
pub struct Graded {
    /// The platform's id.
    pub id: String,
    /// The name.
    pub name: String,
    /// `None` for a hand-in that was refused.
    pub verdict: Option<Verdict>,
    /// The score after any penalty, or `None` for a hand-in that could not be judged.
    pub score: Option<f64>,
    /// `None` where there is no maximum or no score.
    pub max_score: Option<f64>,
    /// Whether it is known to be late.
    pub late: bool,
    /// Whether it was saved on the platform and never submitted.
    pub draft: bool,
    /// Whether its score is from an earlier run and may be out of date. Such a score is not entered in the sheet.
    pub stale: bool,
    /// Why there is no score, and what was chosen on the student's behalf.
    pub note: String,
    /// The path of the feedback page within the folder of results.
    pub page: String,
    /// What this run did for it.
    pub work: Work,
    /// The verdict and score of the last complete run, if either has changed.
    pub before: Option<(Option<Verdict>, Option<f64>)>,
}

/// What a run did for one student.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Work {
    /// It was compiled, and run on this many tests.
    Judged(usize),
    /// Its mark was made from results that were there, its own or those of an identical hand-in.
    Reused,
    /// Nothing had changed.
    Unchanged,
    /// The hand-in holds no program that could be judged.
    Refused,
    /// The judge failed, for this reason. Any earlier mark stays.
    Failed(String),
    /// The download no longer has this student. The earlier mark stays.
    Absent,
}

/// What was entered in the sheet.
#[derive(Debug)]
#[non_exhaustive]
pub struct FilledSheet {
    /// The filled copy.
    pub path: PathBuf,
    /// The platform that it is from.
    pub platform: Platform,
    /// The heading of the grades.
    pub column: String,
    /// What the grades are out of, if any was entered.
    pub max_points: Option<f64>,
    /// The number of grades entered.
    pub entered: usize,
    /// How many of them took the place of another grade.
    pub replaced: usize,
    /// For each of those: the student's index, the grade that was there, and the new one.
    pub replacements: Vec<(usize, String, String)>,
    /// The students, by their index, who have a score that is not in the sheet, and why.
    pub left_out: Vec<(usize, String)>,
}

impl Graded {
    pub(crate) fn new(mark: &Mark, work: Work, is_stale: bool, reported: Option<Reported>) -> Self {
        let Mark { verdict, score, max_score, late, is_draft: draft, .. } = *mark;
        let stale = is_stale && score.is_some();
        let absent = "not in this download, so the earlier result stays";
        let news = match &work {
            Work::Failed(cause) if score.is_some() => {
                Some(format!("not graded, so the earlier mark stays: {cause}"))
            }
            Work::Failed(cause) => Some(format!("not graded: {cause}")),
            Work::Absent if stale => Some(format!("{absent}, though the problem has changed")),
            Work::Absent => Some(absent.to_owned()),
            _ => None,
        };
        let note = news.iter().chain(&mark.notes).map(String::as_str).collect::<Vec<_>>().join("; ");
        let id = mark.student.id.clone();
        let name = mark.student.name.clone();
        let page = mark.page.clone();
        let before = reported.filter(|&reported| reported != (verdict, score));
        Self { id, name, verdict, score, max_score, late, draft, stale, note, page, work, before }
    }
}
