//! What a run did, for the teacher.

use std::path::PathBuf;

use judge_engine::Verdict;
use judge_report::json::score as number;
use serde_json::{Value, json};

use crate::Platform;
use crate::mark::Mark;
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
    /// After any penalty. `None` for a hand-in that could not be judged.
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
    /// The feedback page, from the folder of the results.
    pub page: String,
    /// What this run did for it.
    pub work: Work,
    /// The verdict and score of the last complete run, if either has moved.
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
        let news = match &work {
            Work::Failed(cause) if score.is_some() => {
                Some(format!("not graded, so the earlier mark stays: {cause}"))
            }
            Work::Failed(cause) => Some(format!("not graded: {cause}")),
            Work::Absent if stale => Some(
                "not in this download, so the earlier result stays, though the problem has changed"
                    .to_owned(),
            ),
            Work::Absent => Some("not in this download, so the earlier result stays".to_owned()),
            _ => None,
        };
        let note = news.iter().chain(&mark.notes).map(String::as_str).collect::<Vec<_>>().join("; ");
        let id = mark.student.id.clone();
        let name = mark.student.name.clone();
        let page = mark.page.clone();
        let before = reported.filter(|&reported| reported != (verdict, score));
        Self { id, name, verdict, score, max_score, late, draft, stale, note, page, work, before }
    }

    fn json(&self) -> Value {
        let (work, tests_run) = match self.work {
            Work::Judged(tests) => ("judged", tests),
            Work::Reused => ("reused", 0),
            Work::Unchanged => ("unchanged", 0),
            Work::Refused => ("refused", 0),
            Work::Failed(_) => ("failed", 0),
            Work::Absent => ("absent", 0),
        };
        json!({
            "id": self.id,
            "name": self.name,
            "verdict": self.verdict.map(Verdict::code),
            "score": self.score.map(number),
            "max_score": self.max_score.map(number),
            "late": self.late,
            "draft": self.draft,
            "stale": self.stale,
            "note": self.note,
            "page": self.page,
            "work": work,
            "tests_run": tests_run,
            "before": self.before.map(|(verdict, score)| json!({
                "verdict": verdict.map(Verdict::code),
                "score": score.map(number),
            })),
        })
    }
}

impl Summary {
    /// The document of `judge grade`, as `docs/json.md` describes it.
    pub fn json(&self) -> String {
        format!("{:#}\n", self.document())
    }

    pub(crate) fn document(&self) -> Value {
        let sheet = |sheet: &FilledSheet| {
            let replacement = |(student, before, after): &(usize, String, String)| json!({ "id": self.students[*student].id, "before": before, "after": after });
            let left_out = |(student, cause): &(usize, String)| json!({ "id": self.students[*student].id, "cause": cause });
            json!({
                "path": sheet.path.to_string_lossy(),
                "platform": sheet.platform.id(),
                "column": sheet.column,
                "max_points": sheet.max_points.map(number),
                "entered": sheet.entered,
                "replaced": sheet.replaced,
                "replacements": sheet.replacements.iter().map(replacement).collect::<Value>(),
                "left_out": sheet.left_out.iter().map(left_out).collect::<Value>(),
            })
        };
        json!({
            "format": 1,
            "problem": self.problem,
            "platform": self.platform.id(),
            "grades": self.grades.to_string_lossy(),
            "class_page": self.class_page.to_string_lossy(),
            "sheet": self.sheet.as_ref().map(sheet),
            "ignored": self.ignored,
            "kept": self.kept.iter().map(|path| path.to_string_lossy()).collect::<Value>(),
            "students": self.students.iter().map(Graded::json).collect::<Value>(),
        })
    }
}
