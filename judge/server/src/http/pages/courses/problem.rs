//! One problem as the staff see it: what `verify` has found, and all its tests and files.

use judge_engine::internal::TestSummary;
use judge_engine::{ByteSize, Verdict, show_size};
use judge_report::html::{badge, figure, table};
use judge_report::internal::SourceFiles;
use judge_report::text::{count, label, one_line, plain};
use maud::{Markup, html};
use serde::Deserialize;

use super::assignment::warnings;
use super::parts::{assignment_link, tests_address};
use super::problems::{findings, upload_form, verdict};
use crate::http::download::download;
use crate::http::error::{HttpError, HttpResult};
use crate::http::pages::frame::buttons;
use crate::http::pages::visit::Visit;
use crate::percent::escaped;
use crate::problems::{Findings, ServedProblem, id_in, is_of_course};
use crate::store::{Assignment, CourseProblem, CourseRole, Membership};

const TESTS_ON_A_PAGE: usize = 500;
const SHOWN_BYTES: usize = 64 << 10;

#[derive(Deserialize)]
struct Query {
    key: String,
    /// The list of tests starts at this place.
    #[serde(default)]
    from: usize,
    /// The page shows only the test at this place, or only the file with this path.
    test: Option<usize>,
    file: Option<String>,
    /// With `input` or `answer`, that part of the test is sent whole. With `file`, the file is.
    download: Option<String>,
}

pub(super) fn show(visit: &Visit) -> HttpResult {
    let own = visit.course(CourseRole::Assistant)?;
    let query: Query = visit.query()?;
    let stored = stored_problem(visit, &own, &query.key)?;
    let served = visit.app.problems.get(&query.key);
    let address = tests_address(own.course.id, &query.key);
    let parts = match (&served, query.test, &query.file) {
        (Some(served), Some(index), _) => test_parts(served, index)?,
        (Some(served), _, Some(path)) => file_parts(served, path)?,
        _ => {
            return overview(
                visit,
                &own,
                &query,
                stored.is_some_and(|stored| stored.is_upload),
                served.as_deref(),
            );
        }
    };
    if let Some(part) = parts.iter().find(|part| Some(part.kind) == query.download.as_deref()) {
        return Ok(download(&part.name.replace('/', "-"), "application/octet-stream", part.bytes.clone()));
    }
    let selection = query
        .test
        .map_or_else(|| format!("file={}", escaped(&parts[0].name)), |index| format!("test={index}"));
    visit.course_page(
        &own,
        "Problems",
        html! {
            h2 { a href=(address) { (one_line(id_in(&query.key))) } }
            @for part in &parts { (part.show(&format!("{address}&{selection}"))) }
        },
    )
}

pub(super) fn remove(visit: &Visit) -> HttpResult<String> {
    let own = visit.course(CourseRole::Teacher)?;
    let Query { key, .. } = visit.query()?;
    if stored_problem(visit, &own, &key)?.is_none() {
        return Err(HttpError::refused("Only a problem that was uploaded can be removed"));
    } else if !visit.app.database.remove_course_problem(&key)? {
        return Err(HttpError::refused("An assignment has this problem, so it cannot be removed"));
    }
    Ok(format!("/courses/{}/problems", own.course.id))
}

/// Gives `None` for a problem of the service. One of another course is not found.
fn stored_problem(visit: &Visit, own: &Membership, key: &str) -> HttpResult<Option<CourseProblem>> {
    if !is_of_course(key) {
        visit.app.problem(key)?;
        // An assistant here may be a student in another course that has this problem.
        if !visit.caller().is_teacher() && assignments_with(visit, own, key)?.is_empty() {
            return Err(HttpError::forbidden(
                "this problem's tests are shown once the course has assigned it",
            ));
        }
        return Ok(None);
    }
    let mut all = visit.app.database.course_problems()?.into_iter();
    let found = all.find(|problem| problem.key == key && problem.course == own.course.id);
    found.map(Some).ok_or_else(|| HttpError::not_found("this course has no such problem"))
}

fn assignments_with(visit: &Visit, own: &Membership, key: &str) -> HttpResult<Vec<Assignment>> {
    let mut assignments = visit.app.assignments_in(own)?;
    assignments
        .retain(|assignment| assignment.problems.iter().any(|one| one.source == key || one.served == key));
    Ok(assignments)
}

fn overview(
    visit: &Visit,
    own: &Membership,
    query: &Query,
    is_upload: bool,
    served: Option<&ServedProblem>,
) -> HttpResult {
    let key = &query.key;
    let address = tests_address(own.course.id, key);
    let assignments = assignments_with(visit, own, key)?;
    let title = served.map(|served| &served.outline.title).filter(|title| *title != id_in(key));
    let removal = [("remove", "Remove the problem", Some(format!("Remove {}?", id_in(key))))];
    visit.course_page(own, "Problems", html! {
        h2 { (one_line(id_in(key))) @if let Some(title) = title { span.dim { (one_line(title)) } } }
        @if let Some(cause) = visit.app.library.failure(key) { p.note.alarm { "It cannot be loaded: " (plain(&cause)) } }
        @for assignment in &assignments { p { "It is assigned in " (assignment_link(assignment)) "." } }
        div #warnings data-live { @for assignment in &assignments { (warnings(visit.app, assignment)?) } }
        @if is_upload { (verification(findings(visit.app, key)?.as_ref())) }
        @if is_upload && own.is_teacher() {
            (upload_form(visit, own.course.id, Some(id_in(key))))
            @if assignments.is_empty() { (buttons(visit.visitor, "", &removal)) }
        }
        @if let Some(served) = served {
            @if !served.opened.problem().has_statement() { p.note {
                "Students get no text with this problem. Add a " code { "statement.md" } ", or write the assignment's instructions."
            } }
            (tests(served, query.from, &address))
            @let files = served.opened.files();
            @if !files.is_empty() { h2 { "Files" } ul {
                @for path in &files { li { a href={ (address) "&file=" (escaped(path)) } { (one_line(path)) } } }
            } }
        }
    })
}

fn verification(findings: Option<&Findings>) -> Markup {
    html! { section #verification data-live[findings.is_none()] {
        p { code { "judge verify" } ": " (verdict(findings)) }
        @if let Some(Findings { faults, warnings, examples }) = findings {
            @for fault in faults { p.note.alarm { "Fault: " (plain(fault)) } }
            @for warning in warnings { p.note { "Warning: " (plain(warning)) } }
            @let rows = examples.iter().map(|example| vec![
                html! { (one_line(&example.name)) },
                example.verdict.as_deref().and_then(Verdict::from_code).map(badge).unwrap_or_default(),
                html! { (figure(example.score)) },
                html! { @match &example.skipped {
                    Some(cause) => { "not judged: " (one_line(cause)) },
                    None => (if example.is_as_expected { "yes" } else { "no" }),
                } },
            ]);
            @if !examples.is_empty() { (table(&["example", "verdict", ">points", "as expected"], rows)) }
        }
    } }
}

fn tests(served: &ServedProblem, from: usize, address: &str) -> Markup {
    let all = served.opened.tests();
    let sum: Option<f64> = all.iter().map(|test| test.max_score).sum();
    let is_sum = sum.zip(served.max_score()).is_some_and(|(sum, maximum)| figure(sum) == figure(maximum));
    let headings = &["test", "to students", ">points"][..if is_sum { 3 } else { 2 }];
    let row = |(index, test): (usize, &TestSummary)| {
        let name = label(&test.name, test.title.as_deref());
        vec![
            html! { @if test.has_data { a href={ (address) "&test=" (index) } { (name) } } @else { (name) } },
            html! { (if test.hidden { "hidden" } else { "shown" }) },
            html! { (test.max_score.map(figure).unwrap_or_default()) },
        ]
    };
    let next = from.saturating_add(TESTS_ON_A_PAGE);
    html! {
        h2 { (count(all.len(), "test")) }
        @if !is_sum { p.dim { "The points are for whole groups, or are the validator's scores." } }
        (table(headings, all.iter().enumerate().skip(from).take(TESTS_ON_A_PAGE).map(row)))
        @if next < all.len() { p { a href={ (address) "&from=" (next) } { "More tests" } } }
    }
}

/// A test's input, its answer, or a file of the problem.
struct Part {
    kind: &'static str,
    name: String,
    bytes: Vec<u8>,
}

fn test_parts(served: &ServedProblem, index: usize) -> HttpResult<Vec<Part>> {
    let test = served.opened.tests().into_iter().nth(index).filter(|test| test.has_data);
    let test = test.ok_or_else(|| HttpError::not_found("this problem has no such test"))?;
    let (input, answer) = served.opened.test_data(index).map_err(HttpError::internal)?;
    let input = Part { kind: "input", name: format!("{}.in", test.name), bytes: input };
    let answer = answer.map(|bytes| Part { kind: "answer", name: format!("{}.ans", test.name), bytes });
    Ok([input].into_iter().chain(answer).collect())
}

fn file_parts(served: &ServedProblem, path: &str) -> HttpResult<Vec<Part>> {
    let bytes =
        served.opened.file(path)?.ok_or_else(|| HttpError::not_found("this problem has no such file"))?;
    Ok(vec![Part { kind: "file", name: path.to_owned(), bytes }])
}

impl Part {
    fn show(&self, address: &str) -> Markup {
        let size = show_size(ByteSize(self.bytes.len() as u64));
        let start = &self.bytes[..self.bytes.len().min(SHOWN_BYTES)];
        html! {
            @if self.kind == "file" {
                (SourceFiles::new([(&*self.name, &*self.bytes)]).listings(&|_, _| None))
            } @else {
                h3 { (one_line(&self.name)) }
                pre tabindex="0" { "\n" (plain(&String::from_utf8_lossy(start))) }
                @if start.len() < self.bytes.len() { p.dim { "The rest is left out." } }
            }
            p { a href={ (address) "&download=" (self.kind) } { "Download the " (self.kind) } " (" (size) ")" }
        }
    }
}
