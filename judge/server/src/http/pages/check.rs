//! The page that checks one output.

use std::sync::Arc;

use axum::http::Uri;
use axum::response::Response;
use judge_engine::{Check, Document};
use judge_report::html::{badge, figure};
use judge_report::text::{one_line, plain};
use maud::html;

use super::form::{Form, Posted};
use super::frame::{Page, alert, choice, csrf, text_area};
use crate::http::access::Visitor;
use crate::http::app::{App, Shared};
use crate::http::checking::{self, Texts};
use crate::http::error::HttpResult;
use crate::http::query::{self, Scope};
use crate::limits::BODY;
use crate::problems::ServedProblem;

const SHOWN_BYTES: usize = 256 << 10;

pub(super) async fn page(app: Shared, visitor: Visitor, uri: Uri) -> HttpResult {
    let Scope { problem, .. } = query::parse(&uri)?;
    let problems = app.work(&visitor.caller, App::own_problems).await?;
    Ok(show(&problems, &visitor, &problem.unwrap_or_default(), &Form::default(), None))
}

pub(super) async fn check(app: Shared, Posted(visitor, form): Posted) -> HttpResult {
    let problem = form.text("problem");
    let fields = form.clone();
    let texts = move || {
        let [mut input, output, answer] = ["input", "output", "answer"].map(|name| fields.file_or_text(name));
        // A pasted input mostly lacks the line end of its last line, so that is added.
        if !input.ends_with(b"\n") && fields.files("input").next().is_none() {
            input.push(b'\n');
        }
        Ok(Texts { input, output, answer: Some(answer).filter(|answer| !answer.trim_ascii().is_empty()) })
    };
    let outcome = checking::check(&app, &visitor.caller, None, &problem, texts).await;
    let problems = app.work(&visitor.caller, App::own_problems).await?;
    Ok(show(&problems, &visitor, &problem, &form, Some(outcome)))
}

/// Gives a file's text for the field beside it, unless the file is too large or is not text.
fn editable(file: &[u8]) -> Option<String> {
    let text = Document::read("", file).and_then(Document::into_string).ok();
    text.filter(|text| text.len() <= SHOWN_BYTES && !text.contains(['\0', char::REPLACEMENT_CHARACTER]))
}

fn show(
    problems: &[Arc<ServedProblem>],
    visitor: &Visitor,
    id: &str,
    form: &Form,
    outcome: Option<HttpResult<Check>>,
) -> Response {
    let error = outcome.as_ref().and_then(|outcome| outcome.as_ref().err());
    let checkable = problems.iter().filter(|served| served.opened.problem().has_inputs());
    let ids: Vec<_> = checkable.map(|served| (served.id(), served.id())).collect();
    if ids.is_empty() {
        return Page::new("Check an output", Some(visitor)).after(error).with(html! {
            h1 { "Check an output" }
            p { "Every problem here is graded by unit tests or commands, so none has an output to check." }
        });
    }
    let field = |name: &str, label: &str, rows: usize| {
        let file = form.files(name).next();
        let text = file.map_or_else(|| Some(form.text(name)), |(_, bytes)| editable(bytes));
        html! { div {
            label for=(name) { (label) }
            @if let Some((file, _)) = file { p.checked.note {
                "The file " (one_line(file)) " was checked."
                @if text.is_none() { " It is too large to show, or is not text." }
            } }
            (text_area(name, rows, &text.unwrap_or_default()))
            input name=(name) type="file" aria-label={ "A file instead: " (name) } data-limit=(BODY.as_u64());
        } }
    };
    Page::new("Check an output", Some(visitor)).after(error).with(html! {
        h1 { "Check an output" }
        (alert(error))
        @if let Some(Ok(Check { verdict, validation, reference, .. })) = &outcome {
            section.checked.result.(verdict.code()) role="status" {
                p.verdict { (badge(*verdict)) " " (verdict.words()) }
                p { (one_line(&validation.message)) " (score " (figure(validation.score)) ")" }
                @if let Some(reference) = reference {
                    p.dim { "The answer: " (one_line(&reference.message)) " (score " (figure(reference.score)) ")" }
                }
                @if let Some(explanation) = &validation.explanation { pre tabindex="0" { "\n" (plain(explanation)) } }
            }
        } @else {
            p.dim { "The problem's validator judges an output to any input of yours. Nothing is stored." }
        }
        form #check method="post" action="/check" enctype="multipart/form-data" {
            (csrf(visitor))
            label for="problem" { "Problem" } (choice("problem", ids, Some(id)))
            div.data { (field("input", "Input", 12)) (field("output", "Output", 12)) }
            details.source open[!form.file_or_text("answer").trim_ascii().is_empty()] {
                summary { "Compare with an answer" } (field("answer", "Answer", 6))
            }
            p { button.main { "Check" } }
        }
    })
}
