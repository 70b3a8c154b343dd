//! What a run did, for the teacher, and the documents in which `judge grade --json` prints that.

use std::path::PathBuf;

use judge_engine::{Member, ProblemSet, Verdict};
use judge_report::html::{Placing, Share};
use judge_report::internal::{Score, print};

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
    /// `feedback.zip`.
    pub feedback: PathBuf,
    /// The students, by their index, who have nothing in that zip, and why.
    pub without_feedback: Vec<(usize, String)>,
    /// Each says what of the adjustments has had no effect, and why.
    pub unapplied: Vec<String>,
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
    /// The score after any penalty and adjustment, or `None` for a hand-in that has no mark.
    pub score: Option<f64>,
    /// `None` where there is no maximum or no score.
    pub max_score: Option<f64>,
    /// Whether it is known to be late.
    pub late: bool,
    /// The percentage that was taken off for that. A set's total has none of its own.
    pub penalty: Option<f64>,
    /// Whether points were added, taken off or set by hand.
    pub adjusted: bool,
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

impl Summary {
    /// The document of `judge grade --json`.
    pub fn json(&self) -> String {
        print(ClassDocument::new(self))
    }
}

impl SetSummary {
    /// The document of `judge grade --json`, with the keys that a set adds.
    pub fn json(&self, set: &ProblemSet) -> String {
        print(SetDocument::new(self, set))
    }
}

impl Graded {
    pub(crate) fn new(mark: &Mark, work: Work, is_stale: bool, reported: Option<Reported>) -> Self {
        let Mark { verdict, score, max_score, late, penalty, is_draft: draft, .. } = *mark;
        let adjusted = mark.change.changes_points() && score.is_some();
        let stale = is_stale && score.is_some();
        let absent = "not in this download, so the earlier result stays";
        let news = match &work {
            Work::Failed(cause) if score.is_none() => Some(format!("not graded: {cause}")),
            Work::Failed(cause) => Some(format!("not graded, so the earlier mark stays: {cause}")),
            Work::Absent if stale => Some(format!("{absent}, though the problem has changed")),
            Work::Absent => Some(absent.to_owned()),
            _ => None,
        };
        let note = [Vec::from_iter(news), mark.notes.clone(), mark.change.notes(score.is_some())]
            .concat()
            .join("; ");
        let id = mark.student.id.clone();
        let name = mark.student.name.clone();
        let page = mark.page.clone();
        let before = reported.filter(|&reported| reported != (verdict, score));
        Self {
            id,
            name,
            verdict,
            score,
            max_score,
            late,
            penalty,
            adjusted,
            draft,
            stale,
            note,
            page,
            work,
            before,
        }
    }
}

judge_report::documents! {
    struct ClassDocument from (summary: &Summary) {
        problem: String = summary.problem.clone(),
        platform: &'static str = summary.platform.id(),
        grades: String = summary.grades.display().to_string(),
        class_page: String = summary.class_page.display().to_string(),
        sheet: Option<SheetEntry> = summary.sheet.as_ref().map(|sheet| SheetEntry::new(sheet, &summary.students)),
        ignored: Vec<String> = summary.ignored.clone(),
        kept: Vec<String> = summary.kept.iter().map(|path| path.display().to_string()).collect(),
        feedback: String = summary.feedback.display().to_string(),
        without_feedback: Vec<LeftOut> =
            summary.without_feedback.iter().map(|one| LeftOut::new(one, &summary.students)).collect(),
        unapplied: Vec<String> = summary.unapplied.clone(),
        students: Vec<StudentEntry> = summary.students.iter().map(StudentEntry::new).collect(),
    }

    struct SheetEntry from (sheet: &FilledSheet, students: &[Graded]) {
        path: String = sheet.path.display().to_string(),
        platform: &'static str = sheet.platform.id(),
        column: String = sheet.column.clone(),
        max_points: Option<Score> = sheet.max_points.map(Score),
        entered: usize = sheet.entered,
        replaced: usize = sheet.replaced,
        replacements: Vec<Replaced> = sheet.replacements.iter().map(|one| Replaced::new(one, students)).collect(),
        left_out: Vec<LeftOut> = sheet.left_out.iter().map(|one| LeftOut::new(one, students)).collect(),
    }

    struct Replaced from (replacement: &(usize, String, String), students: &[Graded]) {
        id: String = students[replacement.0].id.clone(),
        before: String = replacement.1.clone(),
        after: String = replacement.2.clone(),
    }

    struct LeftOut from (left_out: &(usize, String), students: &[Graded]) {
        id: String = students[left_out.0].id.clone(),
        cause: String = left_out.1.clone(),
    }

    struct StudentEntry from (graded: &Graded) {
        id: String = graded.id.clone(),
        name: String = graded.name.clone(),
        verdict: Option<&'static str> = graded.verdict.map(Verdict::code),
        score: Option<Score> = graded.score.map(Score),
        max_score: Option<Score> = graded.max_score.map(Score),
        late: bool = graded.late,
        penalty: Option<Score> = graded.penalty.map(Score),
        adjusted: bool = graded.adjusted,
        draft: bool = graded.draft,
        stale: bool = graded.stale,
        note: String = graded.note.clone(),
        page: String = graded.page.clone(),
        work: &'static str = match graded.work {
            Work::Judged(_) => "judged",
            Work::Reused => "reused",
            Work::Unchanged => "unchanged",
            Work::Refused => "refused",
            Work::Failed(_) => "failed",
            Work::Absent => "absent",
        },
        tests_run: usize = if let Work::Judged(tests) = graded.work { tests } else { 0 },
        before: Option<Before> = graded.before.map(|(verdict, score)| Before::new(verdict, score)),
    }

    struct Before from (verdict: Option<Verdict>, score: Option<f64>) {
        verdict: Option<&'static str> = verdict.map(Verdict::code),
        score: Option<Score> = score.map(Score),
    }

    struct SetDocument from (summary: &SetSummary, set: &ProblemSet) {
        #[serde(flatten)]
        totals: ClassDocument = ClassDocument::new(&summary.totals),
        ranked_by: &'static str = set.standings.name(),
        problems: Vec<ProblemEntry> = set.members.iter().map(ProblemEntry::new).collect(),
        standings: Vec<PlacingEntry> = summary.standings.iter().map(|one| PlacingEntry::new(one, set)).collect(),
    }

    struct ProblemEntry from (member: &Member) {
        name: String = member.name.clone(),
        problem: String = member.problem.id().to_owned(),
        weight: Score = Score(member.weight),
    }

    struct PlacingEntry from (placing: &Placing, set: &ProblemSet) {
        rank: Option<usize> = placing.rank,
        id: String = placing.id.clone(),
        name: String = placing.name.clone(),
        total: Option<Score> = placing.total.map(Score),
        minutes: Option<u64> = placing.minutes,
        problems: Vec<PartEntry> =
            set.members.iter().zip(&placing.parts).map(|(member, part)| PartEntry::new(member, part)).collect(),
    }

    struct PartEntry from (member: &Member, part: &Option<Share>) {
        name: String = member.name.clone(),
        verdict: Option<&'static str> = part.as_ref().and_then(|part| part.verdict).map(Verdict::code),
        score: Option<Score> = part.as_ref().map_or(Some(0.0), |part| part.points).map(Score),
    }
}
