//! The list of problems, and each one's statement with the form that submits to it.

use axum::extract::Path;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Redirect};
use judge_engine::{HandIn, show_size, show_time};
use judge_report::html::{figure, table};
use judge_report::internal::Outline;
use judge_report::text::{one_line, plain, some_of};
use maud::{Markup, html};
use serde::Deserialize;

use super::courses::{self, Within};
use super::form::{Form, Posted};
use super::frame::{Page, alert, choice, csrf, problem_address, text_area};
use super::{markdown, standings};
use crate::documents::escaped;
use crate::http::access::{Visitor, expect_service_problems};
use crate::http::app::{App, Shared};
use crate::http::error::{Cause, HttpError, HttpResult};
use crate::http::scope::OwnProblem;
use crate::http::submitting::{self, Upload, check_size};
use crate::limits::BODY;
use crate::problems::ServedProblem;
use crate::store::Caller;

/// The parts of a problem's address, which may lie within an assignment's.
#[derive(Clone, Deserialize)]
pub(super) struct Place {
    assignment: Option<String>,
    id: String,
}

impl Place {
    fn find(&self, app: &App, caller: &Caller) -> HttpResult<OwnProblem> {
        app.own_problem(caller, self.assignment.as_deref(), &self.id)
    }
}

pub(super) async fn list(app: Shared, visitor: Visitor) -> HttpResult {
    expect_service_problems(&visitor.caller)?;
    let rows = app.work(&visitor.caller, |app, caller| {
        let row = |served: &ServedProblem| {
            let problem = served.opened.problem();
            let limits = served.opened.limits();
            let best = app.database.best(&served.opened, i64::MAX, Some(caller.id))?;
            Ok(vec![
                html! { a href={ "/problems/" (escaped(problem.id())) } { (one_line(problem.id())) } },
                html! { (one_line(problem.title())) },
                html! { (show_time(limits.cpu)) },
                html! { (show_size(limits.memory)) },
                html! { (served.max_score().map_or("sum".to_owned(), figure)) },
                html! { @for best in &best { (standings::cell(best, true)) } },
            ])
        };
        app.problems.of_service().iter().map(|served| row(served)).collect::<HttpResult<Vec<_>>>()
    });
    let headings = ["problem", "title", ">time", ">memory", ">points", ">your best"];
    let table = table(&headings, rows.await?.into_iter());
    Ok(Page::new("Problems", Some(&visitor)).with(html! { h1 { "Problems" } (table) }))
}

pub(super) async fn show(app: Shared, visitor: Visitor, Path(place): Path<Place>) -> HttpResult {
    page(app, visitor, place, &Form::default(), None).await
}

pub(super) async fn pdf(app: Shared, visitor: Visitor, Path(place): Path<Place>) -> HttpResult {
    let read = move |app: &App, caller: &Caller| {
        place.find(app, caller)?.served.opened.pdf().map_err(HttpError::internal)
    };
    let pdf = app.work(&visitor.caller, read).await?;
    let pdf = pdf.ok_or_else(|| HttpError::not_found("this statement is no PDF"))?;
    let attachment = "attachment; filename=\"statement.pdf\"";
    Ok(([(CONTENT_TYPE, "application/pdf"), (CONTENT_DISPOSITION, attachment)], pdf).into_response())
}

/// A form that is refused comes back with what was pasted into it.
pub(super) async fn submit(
    app: Shared,
    Path(place): Path<Place>,
    Posted(visitor, form): Posted,
) -> HttpResult {
    let target = place.clone();
    let fields = form.clone();
    match submitting::submit(&app, &visitor.caller, move |app, caller| {
        upload(target.find(app, caller)?, &fields)
    })
    .await
    {
        Ok((submission, _)) => Ok(Redirect::to(&format!("/submissions/{submission}")).into_response()),
        Err(error) => page(app, visitor, place, &form, Some(&error)).await,
    }
}

fn upload(problem: OwnProblem, form: &Form) -> HttpResult<Upload> {
    let served = problem.served.clone();
    let languages = served.opened.languages();
    let mut hand_in = HandIn::default();
    hand_in.language = form.given("language");
    hand_in.entry = form.given("entry");
    for (name, bytes) in form.files("files") {
        hand_in.add_bytes(name, bytes, &languages)?;
        check_size(&hand_in)?;
    }
    match (form.given("source"), form.files("files").next()) {
        (None, None) => return Err(HttpError::malformed("paste a program, or choose its files")),
        (Some(_), Some(_)) => {
            return Err(HttpError::malformed("either paste a program or choose files, but not both"));
        }
        (Some(_), None) => {
            let name = only_file(&served).or(hand_in.language.is_some().then_some("main"));
            let name =
                name.ok_or_else(|| HttpError::malformed("choose the language of the pasted program"))?;
            hand_in.add_bytes(name, form.text("source").as_bytes(), &languages)?;
        }
        (None, Some((name, _))) if hand_in.contents().next().is_none() => {
            return Err(HttpError::refused(format!("{name} holds no source file")));
        }
        (None, Some(_)) => {}
    }
    // After a second click, or Back and Submit, the submission that is already there opens.
    Ok(Upload { problem, hand_in, key: None, merges_with_latest: true })
}

/// The path of the one file that students write, if the problem names exactly one. A pasted program becomes that file.
fn only_file(served: &ServedProblem) -> Option<&str> {
    if let [path] = &served.outline.hand_in[..] { Some(path) } else { None }
}

async fn page(
    app: Shared,
    visitor: Visitor,
    place: Place,
    form: &Form,
    error: Option<&HttpError>,
) -> HttpResult {
    let read = app.work(&visitor.caller, move |app, caller| {
        let own = place.find(app, caller)?;
        Ok((statement(&own), courses::within_assignment(app, caller, &own)?, own))
    });
    let (statement, Within { trail, conditions }, OwnProblem { served, .. }) = read.await?;
    let id = served.id();
    let problem = served.opened.problem();
    let languages = served.opened.languages();
    let options = languages.iter().map(|language| (language.id.as_str(), language.name.as_str()));
    let options = [("", "by the files' names")].into_iter().chain(options).collect();
    let is_folder = problem.takes_whole_folders();
    let takes_pasted = served.outline.hand_in.len() <= 1;
    Ok(Page::new(problem.title(), Some(&visitor)).after(error).with(html! {
        (trail)
        p.trail {
            a href="#submit" { "Submit" } " · "
            a href={ "/submissions?problem=" (escaped(id)) } { "Submissions" }
            @if problem.has_inputs() { " · " a href={ "/check?problem=" (escaped(id)) } { "Check an output" } }
        }
        article { (statement) }
        form #submit method="post" action="#submit" enctype="multipart/form-data" {
            h2 { "Submit" }
            (alert(error))
            (conditions)
            (csrf(&visitor))
            @if takes_pasted {
                label for="source" { "Paste " (one_line(only_file(&served).unwrap_or("your program"))) }
                (text_area("source", 14, &form.text("source")))
            }
            div.fields {
                div {
                    label for="files" { (if takes_pasted { "or choose its files" } else { "Choose the files" }) ", or a zip" }
                    input #files name="files" type="file" multiple data-limit=(BODY.as_u64());
                }
                @if served.outline.hand_in.is_empty() { div {
                    label for="language" { "Language" }
                    (choice("language", options, form.given("language").as_deref()))
                } }
                button.main { "Submit" }
            }
            @let asks_for_entry = error.is_some_and(|error| error.cause == Some(Cause::Entry));
            @if !is_folder { details.source open[asks_for_entry || form.given("entry").is_some()] {
                summary { "Choose among several programs" }
                label for="entry" { "Entry: the file to start from" }
                input #entry name="entry" value=(form.text("entry"));
            } }
        }
    }))
}

fn statement(OwnProblem { served, within }: &OwnProblem) -> Markup {
    let assignment = within.as_ref().map(|own| own.assignment.id);
    let problem = served.opened.problem();
    let limits = served.opened.limits();
    let has_own_samples = ["# Sample", "# Example"].iter().any(|heading| served.statement.contains(heading));
    html! {
        @if !served.statement.trim_start().starts_with("# ") { h1 { (one_line(problem.title())) } }
        (markdown::statement(&served.statement))
        @if served.has_pdf {
            p { a href={ (problem_address(assignment, problem.id())) "/statement.pdf" } { "The statement, as a PDF" } }
        }
        @if !has_own_samples && !served.samples.is_empty() {
            h2 { "Samples" }
            @for (input, answer) in &served.samples { div.data {
                div { h3 { "Input" } pre { "\n" (plain(&input.text)) } }
                @if let Some(answer) = answer { div { h3 { "Answer" } pre { "\n" (plain(&answer.text)) } } }
            } }
        }
        @let Outline { hand_in, provided, .. } = &served.outline;
        @if !hand_in.is_empty() || !provided.is_empty() { h2 { "Files" } }
        @if !hand_in.is_empty() { p { "Hand in " (some_of(hand_in)) "." } }
        @if !provided.is_empty() { p { "The judge adds these, in place of any of yours: " (some_of(provided)) "." } }
        h2 { "Limits" }
        p {
            (served.opened.problem().subject_of_limits()) " has " (show_time(limits.cpu)) " of CPU time, "
            (show_size(limits.memory)) " of memory and " (show_size(limits.output)) " of output."
        }
    }
}
