//! The teacher's view of the service: the queue, the workers, and each problem's grades and rejudging.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::Uri;
use axum::response::{IntoResponse, Redirect};
use judge_engine::{Verdict, show_time};
use judge_report::html::table;
use judge_report::text::{count, one_line, plain};
use maud::{Markup, html};
use serde::Deserialize;

use super::form::Posted;
use super::frame::{Page, alarm, buttons, escaped};
use super::standings::missing_problems;
use crate::db::Database;
use crate::http::access::{Visitor, expect_teacher};
use crate::http::api::teaching::{Target, rejudge, reload_all};
use crate::http::{Answer, App, Fault, Shared, query};
use crate::shelf::Ready;
use crate::store::Presence;

/// What an action has done. It leads to an address that only shows this.
#[derive(Default, Deserialize)]
struct News {
    /// The number of problems that could not be read again.
    kept: Option<usize>,
    queued: Option<usize>,
}

pub(super) async fn page(State(app): Shared, visitor: Visitor, uri: Uri) -> Answer {
    expect_teacher(&visitor.caller)?;
    show(&app, &visitor, query::parse(&uri)?, None).await
}

pub(super) async fn act(State(app): Shared, Posted(visitor, form): Posted) -> Answer {
    expect_teacher(&visitor.caller)?;
    let news = match form.text("action").as_str() {
        "reload" => reload_all(&app).await.map(|faults| format!("kept={}", faults.len())),
        action @ ("rejudge" | "retry") => {
            let target =
                Target::Problem(form.text("subject"), (action == "retry").then_some(Verdict::JudgeError));
            rejudge(&app, &visitor.caller, target).await.map(|rejudged| format!("queued={}", rejudged.queued))
        }
        _ => Err(Fault::malformed("the form names no action")),
    };
    match news {
        Ok(news) => Ok(Redirect::to(&format!("/teacher?{news}")).into_response()),
        Err(fault) => show(&app, &visitor, News::default(), Some(&fault)).await,
    }
}

async fn show(app: &App, visitor: &Visitor, news: News, fault: Option<&Fault>) -> Answer {
    let (backlog, workers, verdicts) = app.ask(Database::overview).await?;
    let missing = app.ask(Database::missing_problems).await?;
    let problems = app.library.shelf.all();
    let unloaded = app.library.faults();
    let errors: i64 = verdicts
        .iter()
        .filter(|(verdict, _)| verdict == Verdict::JudgeError.code())
        .map(|(_, count)| count)
        .sum();
    let worker = |worker: &Presence| {
        let lacking = problems.iter().filter(|ready| !worker.revisions.contains(ready.station.revision()));
        let lacking: Vec<&str> = lacking.map(|ready| ready.id()).collect();
        vec![
            html! { (one_line(&worker.id)) },
            html! { (worker.jobs) },
            html! { (one_line(&lacking.join(", "))) },
        ]
    };
    Ok(Page::new("Class", Some(visitor)).after(fault).with(html! {
        h1 { "Class" }
        (alarm(fault))
        @if let Some(queued) = news.queued { p.note role="status" { (count(queued, "submission")) " queued again." } }
        @match news.kept {
            Some(0) => p.note role="status" { "The problems have been read again." },
            Some(_) => p.note role="status" { "Those that cannot be loaded stay as they were." },
            None => {},
        }
        (missing_problems(&missing))
        @for cause in unloaded.iter().filter(|cause| fault.is_none_or(|fault| !fault.message.contains(*cause))) {
            p.note.alarm { "A problem cannot be loaded: " (plain(cause)) }
        }
        @for warning in problems.iter().flat_map(|ready| &ready.stale_data) { p.note.alarm { "Warning: " (plain(warning)) } }
        p {
            (count(verdicts.iter().map(|(_, count)| *count as usize).sum(), "submission")) " judged, "
            a href="/submissions?state=running" { (backlog.running) " running" } " and "
            a href="/submissions?state=queued" { (backlog.queued) " queued" } "."
            @if backlog.oldest_ms >= 1000 {
                " The oldest has waited for " (show_time(Duration::from_secs(backlog.oldest_ms as u64 / 1000))) "."
            }
            @if errors > 0 { " The judge failed on " a href="/submissions?verdict=JE" { (errors) } "." }
        }
        h2 { "Grades" }
        form.fields action="/api/v1/grades.csv" {
            div { label for="deadline" { "Deadline, if any" } input #deadline type="datetime-local" disabled; }
            input type="hidden" name="until";
            button.main { "Download grades.csv" }
        }
        h2 { "Problems" }
        (table(&["problem", "revision", "", ""], problems.iter().map(|ready| problem(visitor, ready))))
        (buttons(visitor, "", &[("reload", "Read the problems again", None)]))
        h2 { "Workers" }
        @if workers.is_empty() { p.note.alarm { "No worker is running, so nothing is judged." } }
        @else { (table(&["worker", ">jobs", "cannot judge"], workers.iter().map(worker))) }
    }))
}

fn problem(visitor: &Visitor, ready: &Arc<Ready>) -> Vec<Markup> {
    let id = ready.id();
    let question = format!("Judge every submission to {} again?", one_line(id));
    vec![
        html! { a href={ "/submissions?problem=" (escaped(id)) } { (one_line(id)) } },
        html! { code { (ready.station.revision()[..12]) } },
        html! { a.grades href={ "/api/v1/grades.csv?problem=" (escaped(id)) } { "its grades" } },
        buttons(visitor, id, &[("rejudge", "Rejudge all", Some(question)), ("retry", "Rejudge JE", None)]),
    ]
}
