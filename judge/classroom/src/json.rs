//! The documents of `judge grade --json`.

use std::borrow::Cow;

use judge_engine::{Member, ProblemSet, Verdict};
use judge_report::html::Placing;
use judge_report::json::score as number;
use serde::Serialize;
use serde_json::Value;

use crate::summary::{FilledSheet, Graded, SetSummary, Summary, Work};

#[derive(Serialize)]
struct ClassDocument<'a> {
    format: u32,
    problem: &'a str,
    platform: &'a str,
    grades: Cow<'a, str>,
    class_page: Cow<'a, str>,
    sheet: Option<SheetEntry<'a>>,
    ignored: &'a [String],
    kept: Vec<Cow<'a, str>>,
    students: Vec<StudentEntry<'a>>,
}

/// A set's document is that of its totals, with three more keys.
#[derive(Serialize)]
struct SetDocument<'a> {
    #[serde(flatten)]
    totals: ClassDocument<'a>,
    ranked_by: &'a str,
    problems: Vec<ProblemEntry<'a>>,
    standings: Vec<PlacingEntry<'a>>,
}

#[derive(Serialize)]
struct SheetEntry<'a> {
    path: Cow<'a, str>,
    platform: &'a str,
    column: &'a str,
    max_points: Option<Value>,
    entered: usize,
    replaced: usize,
    replacements: Vec<Replacement<'a>>,
    left_out: Vec<LeftOut<'a>>,
}

#[derive(Serialize)]
struct Replacement<'a> {
    id: &'a str,
    before: &'a str,
    after: &'a str,
}

#[derive(Serialize)]
struct LeftOut<'a> {
    id: &'a str,
    cause: &'a str,
}

#[derive(Serialize)]
struct StudentEntry<'a> {
    id: &'a str,
    name: &'a str,
    #[serde(flatten)]
    result: ResultEntry,
    max_score: Option<Value>,
    late: bool,
    draft: bool,
    stale: bool,
    note: &'a str,
    page: &'a str,
    work: &'a str,
    tests_run: usize,
    before: Option<ResultEntry>,
}

#[derive(Serialize)]
struct ResultEntry {
    verdict: Option<&'static str>,
    score: Option<Value>,
}

#[derive(Serialize)]
struct ProblemEntry<'a> {
    name: &'a str,
    problem: &'a str,
    weight: Value,
}

#[derive(Serialize)]
struct PlacingEntry<'a> {
    rank: Option<usize>,
    id: &'a str,
    name: &'a str,
    total: Option<Value>,
    minutes: Option<u64>,
    problems: Vec<PartEntry<'a>>,
}

#[derive(Serialize)]
struct PartEntry<'a> {
    name: &'a str,
    #[serde(flatten)]
    result: ResultEntry,
}

impl Summary {
    /// The document of `judge grade --json`.
    pub fn json(&self) -> String {
        print(&class(self))
    }
}

impl SetSummary {
    /// The document of `judge grade --json`, with the keys that a set adds.
    pub fn json(&self, set: &ProblemSet) -> String {
        print(&SetDocument {
            totals: class(&self.totals),
            ranked_by: set.standings.name(),
            problems: set.members.iter().map(problem).collect(),
            standings: self.standings.iter().map(|own| placing(own, set)).collect(),
        })
    }
}

fn print(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("every key is a string") + "\n"
}

fn class(summary: &Summary) -> ClassDocument<'_> {
    ClassDocument {
        format: 1,
        problem: &summary.problem,
        platform: summary.platform.id(),
        grades: summary.grades.to_string_lossy(),
        class_page: summary.class_page.to_string_lossy(),
        sheet: summary.sheet.as_ref().map(|filled| sheet(filled, &summary.students)),
        ignored: &summary.ignored,
        kept: summary.kept.iter().map(|path| path.to_string_lossy()).collect(),
        students: summary.students.iter().map(student).collect(),
    }
}

fn sheet<'a>(sheet: &'a FilledSheet, students: &'a [Graded]) -> SheetEntry<'a> {
    let id = |student: &usize| &students[*student].id;
    let replacements =
        sheet.replacements.iter().map(|(at, before, after)| Replacement { id: id(at), before, after });
    SheetEntry {
        path: sheet.path.to_string_lossy(),
        platform: sheet.platform.id(),
        column: &sheet.column,
        max_points: sheet.max_points.map(number),
        entered: sheet.entered,
        replaced: sheet.replaced,
        replacements: replacements.collect(),
        left_out: sheet.left_out.iter().map(|(at, cause)| LeftOut { id: id(at), cause }).collect(),
    }
}

fn student(graded: &Graded) -> StudentEntry<'_> {
    let Graded { ref id, ref name, late, draft, stale, ref note, ref page, .. } = *graded;
    let (work, tests_run) = match graded.work {
        Work::Judged(tests) => ("judged", tests),
        Work::Reused => ("reused", 0),
        Work::Unchanged => ("unchanged", 0),
        Work::Refused => ("refused", 0),
        Work::Failed(_) => ("failed", 0),
        Work::Absent => ("absent", 0),
    };
    let before = graded.before.map(result);
    let result = result((graded.verdict, graded.score));
    let max_score = graded.max_score.map(number);
    StudentEntry { id, name, result, max_score, late, draft, stale, note, page, work, tests_run, before }
}

fn result((verdict, score): (Option<Verdict>, Option<f64>)) -> ResultEntry {
    ResultEntry { verdict: verdict.map(Verdict::code), score: score.map(number) }
}

fn problem(member: &Member) -> ProblemEntry<'_> {
    ProblemEntry { name: &member.name, problem: member.problem.id(), weight: number(member.weight) }
}

fn placing<'a>(placing: &'a Placing, set: &'a ProblemSet) -> PlacingEntry<'a> {
    let Placing { rank, ref id, ref name, total, minutes, .. } = *placing;
    let problems = set.members.iter().zip(&placing.parts).map(|(member, part)| PartEntry {
        name: &member.name,
        result: result(part.as_ref().map_or((None, Some(0.0)), |part| (part.verdict, part.points))),
    });
    PlacingEntry { rank, id, name, total: total.map(number), minutes, problems: problems.collect() }
}
