//! The report on similar hand-ins, for a problem of an assignment or of the service.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::Path;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse};
use judge_engine::{Document, Verdict, show_size};
use judge_report::internal::{MOST_LISTED_PAIRS, Record, similarity_page, similarity_policy, wrong_output};
use judge_similarity::internal::{Comparison, File, HandIn, MOST_HAND_INS, WrongOutput};
use maud::{Markup, html};

use super::own_files::OwnFiles;
use crate::http::access::{Visitor, expect_teacher};
use crate::http::app::{App, Shared, blocking};
use crate::http::error::{HttpError, HttpResult};
use crate::http::quota::WorkKind;
use crate::http::scope::{problem_address, unassigned};
use crate::limits::{COMPARED_OUTPUTS, COMPARED_SOURCES};
use crate::problems::ServedProblem;
use crate::store::{Caller, CourseRole, Submission, shown_name};

/// What a report is about.
struct Class {
    title: String,
    /// The report leads back to the page at this address.
    back: String,
    served: Arc<ServedProblem>,
    /// Each submission that is compared has its authors, who are one student or the members of one team.
    authors: BTreeMap<i64, Vec<Author>>,
}

struct Author {
    name: String,
    full_name: String,
}

/// Leads to the report about a problem of an `assignment`, or else of the service.
pub(super) fn similarity_link(assignment: Option<i64>, problem: &str, text: &str) -> Markup {
    html! { a href={ (problem_address(assignment, problem)) "/similar" } { (text) } }
}

pub(super) async fn of_assignment(
    app: Shared,
    visitor: Visitor,
    Path((assignment, name)): Path<(String, String)>,
) -> HttpResult {
    report(app, visitor.caller, move |app, caller| {
        let assignment = app.assignment(caller, &assignment, CourseRole::Assistant)?.assignment;
        let place = assignment.problems.iter().position(|problem| problem.name == name);
        let place = place.ok_or_else(|| unassigned(&name))?;
        let served = app.assigned_problem(&assignment.problems[place])?;
        let marks = app.gradebooks.of_assignment(&assignment)?;
        let mut authors: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for student in app.database.students(assignment.course)? {
            if let Some(counted) = &marks.of_student(student.account).parts[place].counted {
                let author = Author { name: student.name, full_name: student.full_name };
                authors.entry(counted.stored.id).or_default().push(author);
            }
        }
        let title = format!("{}: {name}", assignment.rules.title);
        Ok(Class { title, back: format!("/assignments/{}", assignment.id), served, authors })
    })
    .await
}

pub(super) async fn of_service(app: Shared, visitor: Visitor, Path(id): Path<String>) -> HttpResult {
    expect_teacher(&visitor.caller)?;
    report(app, visitor.caller, move |app, _| {
        let served = app.problem(&id)?;
        let mut authors = BTreeMap::new();
        for best in app.database.best(&served.opened, i64::MAX, None)? {
            let submission = match best.submission {
                None if best.unmarked > 0 => app.database.latest(&id, &best.user)?,
                marked => marked,
            };
            let author = Author { name: best.user, full_name: best.full_name };
            authors.extend(submission.map(|submission| (submission, vec![author])));
        }
        Ok(Class { title: served.outline.title.clone(), back: "/teacher".to_owned(), served, authors })
    })
    .await
}

/// `find` refuses whoever may not see the report, so only those who may see it wait for the turn to compare.
async fn report(
    app: Shared,
    caller: Caller,
    find: impl FnOnce(&App, &Caller) -> HttpResult<Class> + Send + 'static,
) -> HttpResult {
    let class = app.work(&caller, find).await?;
    if class.authors.len() > MOST_HAND_INS {
        return Err(HttpError::refused(format!("a comparison takes at most {MOST_HAND_INS} hand-ins")));
    }
    let turn = app.quotas.turn(&caller, WorkKind::Comparison).await?;
    let page = blocking(move || {
        let _turn = turn;
        class.page(&app, &caller)
    });
    let policy = format!("{}; frame-ancestors 'none'", similarity_policy());
    Ok(([(CONTENT_SECURITY_POLICY, policy)], Html(page.await?)).into_response())
}

impl Class {
    fn page(&self, app: &App, caller: &Caller) -> HttpResult<String> {
        let endings = Vec::from_iter(self.served.opened.languages().into_iter().flat_map(|own| own.endings));
        let mut hand_ins = Vec::new();
        let mut notes = Vec::new();
        let mut bytes = 0;
        for (&id, authors) in &self.authors {
            let submission = app.submission(caller, id, true)?;
            let files = sources(OwnFiles::read(app, &submission)?.hand_in.contents(), &endings);
            bytes += files.iter().map(|file| file.text.len() as u64).sum::<u64>();
            if bytes > COMPARED_SOURCES.as_u64() {
                let limit = show_size(COMPARED_SOURCES);
                return Err(HttpError::refused(format!("the service compares at most {limit} of sources")));
            }
            let owners = Vec::from_iter(authors.iter().map(|author| author.name.clone()));
            let names = authors.iter().map(|author| shown_name(&author.name, &author.full_name));
            let name = Vec::from_iter(names).join(" & ");
            if files.is_empty() {
                notes.push(format!("The hand-in of {name} has no source that can be read."));
            }
            let wrong_outputs = wrong_outputs(&submission).unwrap_or_default();
            hand_ins.push(HandIn {
                id: owners.join(" & "),
                name,
                owners,
                is_archived: false,
                files,
                wrong_outputs,
            });
        }
        let base = sources(self.served.opened.starter(), &endings);
        let comparison = Comparison::new(hand_ins, base, Some(MOST_LISTED_PAIRS));
        Ok(similarity_page(&self.title, &comparison, &notes, Some(&self.back)))
    }
}

/// Takes the files that have one of the `endings` of the problem's languages, in whatever encoding they are.
fn sources<'f>(files: impl Iterator<Item = (&'f str, &'f [u8])>, endings: &[String]) -> Vec<File> {
    let decoded = |(path, bytes): (&str, &[u8])| {
        let text = Document::read(path, bytes).and_then(Document::into_string).ok()?;
        Some(File { path: path.to_owned(), text })
    };
    files.filter(|(path, _)| judge_engine::internal::has_ending(path, endings)).filter_map(decoded).collect()
}

/// Gives `None` if the submission has no result that can be read. Its sources are compared all the same.
fn wrong_outputs(submission: &Submission) -> Option<Vec<WrongOutput>> {
    submission.verdict().filter(|&verdict| verdict != Verdict::Accepted)?;
    let judgement = Record::read(&submission.record().ok()??).ok()?.into_judgement().ok()?;
    let tests = judgement.tests().filter_map(Result::ok);
    let outputs = tests.filter_map(|test| wrong_output(&test.name, &test));
    Some(outputs.take(COMPARED_OUTPUTS).collect())
}
