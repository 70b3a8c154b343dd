//! The list of problems, and each one's statement with the form that submits to it.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Redirect};
use judge_engine::{HandIn, show_size, show_time};
use judge_report::html::{figure, table};
use judge_report::text::{one_line, plain};
use maud::{Markup, html};

use super::form::{Form, Posted};
use super::frame::{Page, alarm, choice, csrf, escaped, form_key, text_area};
use super::{markdown, standings};
use crate::http::access::Visitor;
use crate::http::submitting::{self, Offer, check_size};
use crate::http::{Answer, App, Fault, Lane, Shared};
use crate::limits::BODY;
use crate::secret::hash;
use crate::shelf::Ready;

pub(super) async fn list(State(app): Shared, visitor: Visitor) -> Answer {
    let rows = app.work(&visitor.caller, Lane::Quick, |app, caller| {
        let row = |ready: Arc<Ready>| {
            let problem = ready.station.problem();
            let limits = ready.station.limits();
            let best = app.database.best(&ready.station, i64::MAX, Some(caller.id))?;
            Ok(vec![
                html! { a href={ "/problems/" (escaped(problem.id())) } { (one_line(problem.id())) } },
                html! { (one_line(problem.title())) },
                html! { (show_time(limits.cpu)) },
                html! { (show_size(limits.memory)) },
                html! { (ready.brief.max_score().map_or("sum".to_owned(), figure)) },
                html! { @for best in &best { (standings::cell(best, true)) } },
            ])
        };
        app.library.shelf.all().into_iter().map(row).collect::<Result<Vec<_>, Fault>>()
    });
    let table =
        table(&["problem", "title", ">time", ">memory", ">points", ">your best"], rows.await?.into_iter());
    Ok(Page::new("Problems", Some(&visitor)).with(html! { h1 { "Problems" } (table) }))
}

pub(super) async fn show(State(app): Shared, visitor: Visitor, Path(id): Path<String>) -> Answer {
    page(&app, &visitor, &id, &Form::default(), None).await
}

pub(super) async fn pdf(State(app): Shared, visitor: Visitor, Path(id): Path<String>) -> Answer {
    let ready = app.problem(&id)?;
    let pdf = app
        .work(&visitor.caller, Lane::Quick, move |_, _| ready.station.pdf().map_err(Fault::internal))
        .await?;
    let headers =
        [(CONTENT_TYPE, "application/pdf"), (CONTENT_DISPOSITION, "attachment; filename=\"statement.pdf\"")];
    Ok((headers, pdf.ok_or_else(|| Fault::not_found("this statement is no PDF"))?).into_response())
}

/// A form that is refused comes back with what was pasted into it.
pub(super) async fn submit(
    State(app): Shared,
    Path(id): Path<String>,
    Posted(visitor, form): Posted,
) -> Answer {
    let problem = id.clone();
    let fields = Arc::clone(&form);
    match submitting::submit(&app, &visitor.caller, move |app| offer(app, problem, &fields)).await {
        Ok((submission, _)) => Ok(Redirect::to(&format!("/submissions/{submission}")).into_response()),
        Err(fault) => page(&app, &visitor, &id, &form, Some(&fault)).await,
    }
}

fn offer(app: &App, problem: String, form: &Form) -> Result<Offer, Fault> {
    let languages = app.problem(&problem)?.station.languages();
    let mut hand_in = HandIn::default();
    (hand_in.language, hand_in.entry) = (form.given("language"), form.given("entry"));
    for (name, bytes) in form.files("files") {
        hand_in.add_bytes(name, bytes, &languages)?;
        check_size(&hand_in)?;
    }
    match (form.given("source"), form.files("files").next()) {
        (None, None) => return Err(Fault::malformed("paste a program, or choose its files")),
        (Some(_), Some(_)) => {
            return Err(Fault::malformed("either paste a program or choose files, but not both"));
        }
        (Some(_), None) if hand_in.language.is_none() => {
            return Err(Fault::malformed("choose the language of the pasted program"));
        }
        (Some(_), None) => hand_in.add_bytes("main", form.text("source").as_bytes(), &languages)?,
        (None, Some((name, _))) if hand_in.contents().next().is_none() => {
            return Err(Fault::refused(format!("{name} holds no source file")));
        }
        (None, Some(_)) => {}
    }
    // A second click sends the same key, while a form that was edited and sent again does not.
    let key = form.given("key").map(|key| hash(format!("{key} {problem} {hand_in:?}")));
    Ok(Offer { problem, hand_in, key })
}

async fn page(app: &Arc<App>, visitor: &Visitor, id: &str, form: &Form, fault: Option<&Fault>) -> Answer {
    let ready = app.problem(id)?;
    let shown = Arc::clone(&ready);
    let problem = ready.station.problem();
    let languages = ready.station.languages();
    let statement = app.work(&visitor.caller, Lane::Quick, move |_, _| Ok(statement(&shown))).await?;
    let options = languages.iter().map(|language| (language.id.as_str(), language.name.as_str()));
    let options = [("", "by the files' names")].into_iter().chain(options);
    Ok(Page::new(problem.title(), Some(visitor)).after(fault).with(html! {
        p.trail {
            a href="#submit" { "Submit" } " · "
            a href={ "/submissions?problem=" (escaped(id)) } { "Submissions" } " · "
            a href={ "/check?problem=" (escaped(id)) } { "Check an output" }
        }
        article { (statement) }
        form #submit method="post" action="#submit" enctype="multipart/form-data" {
            h2 { "Submit" }
            (alarm(fault))
            (csrf(visitor)) (form_key())
            label for="source" { "Paste your program" }
            (text_area("source", 14, &form.text("source")))
            div.fields {
                div {
                    label for="files" { "or choose its files, or a zip" }
                    input #files name="files" type="file" multiple data-limit=(BODY.as_u64());
                }
                div {
                    label for="language" { "Language" }
                    (choice("language", options, form.given("language").as_deref()))
                }
                button.main { "Submit" }
            }
            @let asks_for_entry = fault.is_some_and(|fault| fault.message.contains("`entry`"));
            details.source open[asks_for_entry || form.given("entry").is_some()] {
                summary { "Choose among several programs" }
                label for="entry" { "Entry: the file to start from" }
                input #entry name="entry" value=(form.text("entry"));
            }
        }
    }))
}

fn statement(Ready { station, brief, .. }: &Ready) -> Markup {
    let problem = station.problem();
    let limits = station.limits();
    let has_own_samples = ["# Sample", "# Example"].iter().any(|heading| brief.statement.contains(heading));
    html! {
        @if !brief.statement.trim_start().starts_with("# ") { h1 { (one_line(problem.title())) } }
        (markdown::statement(&brief.statement))
        @if brief.has_pdf {
            p { a href={ "/problems/" (escaped(problem.id())) "/statement.pdf" } { "The statement, as a PDF" } }
        }
        @if !has_own_samples && !brief.samples.is_empty() {
            h2 { "Samples" }
            @for (input, answer) in &brief.samples { div.data {
                div { h3 { "Input" } pre { "\n" (plain(&input.text)) } }
                @if let Some(answer) = answer { div { h3 { "Answer" } pre { "\n" (plain(&answer.text)) } } }
            } }
        }
        h2 { "Limits" }
        p {
            "Each test has " (show_time(limits.cpu)) " of CPU time, " (show_size(limits.memory)) " of memory and "
            (show_size(limits.output)) " of output."
        }
    }
}
