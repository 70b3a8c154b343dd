//! One submission: its tests as they arrive, then its report, and its sources.

use std::io::Read;

use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect};
use judge_engine::internal::TIE_ADVICE;
use judge_engine::{Document, HandIn, Verdict};
use judge_report::View;
use judge_report::html::{asset, badge, feedback_body};
use judge_report::json::read_record;
use judge_report::text::{count, one_line, plain};
use maud::{Markup, PreEscaped, html};

use super::form::Posted;
use super::frame::{Page, buttons, escaped, time};
use crate::http::access::{Visitor, expect_teacher};
use crate::http::api::teaching::{self, Target};
use crate::http::query::submission_id;
use crate::http::{Answer, Fault, Lane, Shared};
use crate::store::Entry;

/// Of each source. The API has the whole.
const SHOWN_CHARACTERS: usize = 100_000;

pub(super) async fn page(State(app): Shared, visitor: Visitor, Path(id): Path<String>) -> Answer {
    let id = submission_id(&id)?;
    let caller = visitor.caller.clone();
    app.work(&caller, Lane::Quick, move |app, caller| {
        let (entry, record) = app.submission(caller, id, true)?;
        let ready = app.library.shelf.get(&entry.problem);
        let hand_in = app.database.hand_in(id)?.unwrap_or_default();
        let problem = ready.as_ref().map(|ready| ready.station.problem());
        let (head, report) = match record.as_ref().map(read_record) {
            None => (html! { noscript { meta http-equiv="refresh" content="2"; } }, progress(&entry)),
            Some(Err(cause)) => (html! {}, failure(&cause.to_string())),
            Some(Ok(judgement)) => {
                let replay = problem.map(|problem| format!("{}.js", problem.validator_name()));
                let head = html! { @if let Some(name) = replay.filter(|name| asset(name).is_some()) {
                    script type="module" src={ "/assets/" (name) } {}
                } };
                let report = feedback_body(View::new(&judgement, caller.is_teacher()));
                (head, PreEscaped(report.map_err(Fault::internal)?))
            }
        };
        let title = problem.map_or(&*entry.problem, |problem| problem.title());
        Ok(Page { head, ..Page::new(&format!("Submission {id}"), Some(&visitor)) }.with(html! {
            p.student { "Submission " (id) " by " (entry.user) ", " (time(entry.created)) }
            h1 { a href={ "/problems/" (escaped(&entry.problem)) } { (one_line(title)) } }
            @if let Some(warning) = ready.as_ref().and_then(|ready| ready.stale_data.as_ref()).filter(|_| caller.is_teacher()) {
                p.note.alarm { (plain(warning)) }
            }
            (report)
            (sources(&hand_in))
            @if caller.is_teacher() && record.is_some() { (buttons(&visitor, "", &[("rejudge", "Judge again", None)])) }
        }))
    })
    .await
}

pub(super) async fn rejudge(
    State(app): Shared,
    Path(id): Path<String>,
    Posted(visitor, _): Posted,
) -> Answer {
    expect_teacher(&visitor.caller)?;
    let id = submission_id(&id)?;
    teaching::rejudge(&app, &visitor.caller, Target::Submission(id)).await?;
    Ok(Redirect::to(&format!("/submissions/{id}")).into_response())
}

/// The page's script fills this in.
fn progress(entry: &Entry) -> Markup {
    html! { section #live data-events={ "/api/v1/submissions/" (entry.id) "/events" } {
        div.result.SKIP { p.verdict role="status" { (entry.state.name()) } progress aria-label="Tests run" {} }
        div.arrivals {}
    } }
}

fn failure(cause: &str) -> Markup {
    if let Some(tie) = cause.strip_suffix(TIE_ADVICE) {
        return html! { section.result.SKIP {
            p.verdict { "Which program is meant?" }
            p { "This submission has no mark: " (plain(tie)) "." }
            p { "Submit only one of them, or name it under “Choose among several programs”." }
        } };
    }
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
