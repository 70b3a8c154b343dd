//! One submission: its tests as they arrive, then its report, and its sources.

use std::io::Read;

use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use judge_engine::{Document, HandIn, Verdict};
use judge_report::View;
use judge_report::html::{badge, feedback_body};
use judge_report::internal::Record;
use judge_report::text::{count, one_line, plain};
use maud::{Markup, PreEscaped, html};

use super::form::Posted;
use super::frame::{Page, buttons, problem_address, time};
use crate::http::access::Visitor;
use crate::http::app::Shared;
use crate::http::error::{HttpError, HttpResult};
use crate::http::query::submission_id;
use crate::http::rejudging::{self, Target};
use crate::store::Submission;

/// The page shows this much of each source. The API gives all of it.
const SHOWN_CHARACTERS: usize = 100_000;

pub(super) async fn page(app: Shared, visitor: Visitor, Path(id): Path<String>) -> HttpResult {
    let id = submission_id(&id)?;
    let caller = visitor.caller.clone();
    app.work(&caller, move |app, caller| {
        let submission = app.submission(caller, id, true)?;
        let record = submission.record()?.map(|record| Record::read(&record));
        let served = app.problems.get(&submission.served);
        let hand_in = app.database.hand_in(id)?.unwrap_or_default();
        let problem = served.as_ref().map(|served| served.opened.problem());
        let may_rejudge = submission.is_for_staff && record.is_some();
        let withheld = record.iter().flatten().find_map(Record::withheld);
        let tie = record.iter().flatten().find_map(Record::tie).map(question);
        let (head, report) = match record.map(|record| record?.into_judgement()) {
            None => (html! { noscript { meta http-equiv="refresh" content="2"; } }, progress(&submission)),
            Some(Err(cause)) => (html! {}, tie.unwrap_or_else(|| failure(&cause.to_string()))),
            Some(Ok(judgement)) => {
                let head = html! { @if let Some(problem) = problem.filter(|problem| problem.replay().is_some()) {
                    link rel="stylesheet" href={ "/assets/" (problem.validator_name()) ".css" };
                    script type="module" src={ "/assets/" (problem.validator_name()) ".js" } {}
                } };
                let report = feedback_body(View::new(&judgement, submission.is_for_staff));
                (head, PreEscaped(report.map_err(HttpError::internal)?))
            }
        };
        let title = problem.map_or(&*submission.problem, |problem| problem.title());
        Ok(Page { head, ..Page::new(&format!("Submission {id}"), Some(&visitor)) }.with(html! {
            p.student { "Submission " (id) " by " (submission.user) ", " (time(submission.created)) }
            h1 { a href=(problem_address(submission.assignment, &submission.problem)) { (one_line(title)) } }
            @if let Some(warning) = served.as_ref().and_then(|served| served.stale_data.as_ref()).filter(|_| submission.is_for_staff) {
                p.note.alarm { (plain(warning)) }
            }
            @if let Some((tests, _)) = withheld { p.note {
                "This page leaves out " (count(tests, "hidden test")) ", until your teacher releases the results."
            } }
            (report)
            (sources(&hand_in))
            @if may_rejudge { (buttons(&visitor, "", &[("rejudge", "Judge again", None)])) }
        }))
    })
    .await
}

pub(super) async fn rejudge(app: Shared, id: Path<String>, Posted(visitor, _): Posted) -> HttpResult {
    let id = submission_id(&id)?;
    rejudging::rejudge(app, visitor.caller, Target::Submission(id)).await?;
    Ok(Redirect::to(&format!("/submissions/{id}")).into_response())
}

/// The page's script fills this section in as the tests arrive.
fn progress(submission: &Submission) -> Markup {
    html! { section #live data-events={ "/api/v1/submissions/" (submission.id) "/events" } {
        div.result.SKIP { p.verdict role="status" { (submission.state.name()) } progress aria-label="Tests run" {} }
        div.arrivals {}
    } }
}

fn question(tie: &str) -> Markup {
    html! { section.result.SKIP {
        p.verdict { "Which program is meant?" }
        p { "This submission has no mark: " (plain(tie)) "." }
        p { "Submit only one of them, or name it under “Choose among several programs”." }
    } }
}

fn failure(cause: &str) -> Markup {
    html! {
        section.result.JE {
            p.verdict { (badge(Verdict::JudgeError)) " " (Verdict::JudgeError.words()) }
            p { "This submission has no mark yet. That is not a zero: a teacher can have it judged again." }
        }
        p.note { (plain(cause)) }
    }
}

fn sources(HandIn { files, binary_files, .. }: &HandIn) -> Markup {
    html! {
        h2 { "Sources" }
        @for (name, text) in files { details.source {
            summary { (one_line(name)) }
            @let end = text.char_indices().nth(SHOWN_CHARACTERS).map(|(end, _)| end);
            pre tabindex="0" { "\n" (plain(&text[..end.unwrap_or(text.len())].replace("\r\n", "\n"))) }
            @if end.is_some() { p.dim { "The rest is left out." } }
        } }
        @for (name, bytes) in binary_files { details.source {
            summary { (one_line(name)) }
            p.dim { (count(bytes.len(), "byte")) ", which are not text in UTF-8." }
            @let start = Document::read(name, bytes.as_slice().take(SHOWN_CHARACTERS as u64)).and_then(Document::into_string);
            @if let Some(text) = start.ok().filter(|text| !text.contains('\0')) { pre tabindex="0" { "\n" (plain(&text)) } }
        } }
    }
}
