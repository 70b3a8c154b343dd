//! The teacher's view of the service: the queue, the workers, and each problem's grades and rejudging.

use std::sync::Arc;
use std::time::Duration;

use axum::http::Uri;
use axum::response::{IntoResponse, Redirect};
use judge_engine::{Verdict, show_time};
use judge_report::html::table;
use judge_report::text::{count, one_line, plain};
use maud::{Markup, html};
use serde::Deserialize;

use super::form::Posted;
use super::frame::{Page, alert, buttons};
use super::similarity::similarity_link;
use super::standings::missing_problems;
use crate::db::Database;
use crate::http::access::{Visitor, expect_teacher};
use crate::http::app::{App, Shared};
use crate::http::error::{Cause, HttpError, HttpResult};
use crate::http::query;
use crate::http::rejudging::{Target, rejudge, reload_all};
use crate::percent::escaped;
use crate::problems::ServedProblem;
use crate::store::{Overview, WorkerStatus};

/// An action redirects to an address with this query, so that a reload does not repeat the action.
#[derive(Default, Deserialize)]
struct ActionResult {
    /// This many problems could not be read again.
    kept: Option<usize>,
    queued: Option<usize>,
}

pub(super) async fn page(app: Shared, visitor: Visitor, uri: Uri) -> HttpResult {
    expect_teacher(&visitor.caller)?;
    show(&app, &visitor, query::parse(&uri)?, None).await
}

pub(super) async fn act(app: Shared, Posted(visitor, form): Posted) -> HttpResult {
    expect_teacher(&visitor.caller)?;
    let result = match form.text("action").as_str() {
        "reload" => reload_all(app.clone()).await.map(|failures| format!("kept={}", failures.len())),
        action @ ("rejudge" | "retry") => {
            let verdict = (action == "retry").then_some(Verdict::JudgeError);
            let target = Target::Problem(form.text("subject"), verdict);
            let rejudged = rejudge(app.clone(), visitor.caller.clone(), target).await;
            rejudged.map(|rejudged| format!("queued={}", rejudged.queued))
        }
        _ => Err(HttpError::no_action()),
    };
    match result {
        Ok(result) => Ok(Redirect::to(&format!("/teacher?{result}")).into_response()),
        Err(error) => show(&app, &visitor, ActionResult::default(), Some(&error)).await,
    }
}

async fn show(app: &App, visitor: &Visitor, result: ActionResult, error: Option<&HttpError>) -> HttpResult {
    let overview = app.query(Database::overview).await?;
    let missing = app.query(Database::missing_problems).await?;
    let problems = app.problems.of_service();
    let mut unloaded = app.publisher.failures();
    if let Some(HttpError { cause: Some(Cause::ProblemNotLoaded(path)), .. }) = error {
        // The alert at the top already tells of this one.
        unloaded.remove(path);
    }
    Ok(Page::new("Class", Some(visitor)).after(error).with(html! {
        h1 { "Class" }
        (alert(error))
        @if let Some(queued) = result.queued { p.note role="status" { (count(queued, "submission")) " queued again." } }
        @match result.kept {
            Some(0) => p.note role="status" { "The problems have been read again." },
            Some(_) => p.note role="status" { "Those that cannot be loaded stay as they were." },
            None => {},
        }
        (missing_problems(&missing))
        @for cause in unloaded.values() { p.note.alarm { "A problem cannot be loaded: " (plain(cause)) } }
        (stale_data_warnings(&problems))
        (queue_summary(&overview))
        h2 { "Grades" }
        form.fields action="/api/v1/grades.csv" {
            div { label for="deadline" { "Deadline, if any" } input #deadline type="datetime-local" disabled; }
            input type="hidden" name="until";
            button.main { "Download grades.csv" }
        }
        h2 { "Problems" }
        (table(&["problem", "revision", "", "", ""], problems.iter().map(|served| problem(visitor, served))))
        (buttons(visitor, "", &[("reload", "Read the problems again", None)]))
        h2 { "Workers" }
        (workers_table(&overview, &problems))
    }))
}

pub(super) fn stale_data_warnings(problems: &[Arc<ServedProblem>]) -> Markup {
    let warnings = problems.iter().flat_map(|served| &served.stale_data);
    html! { @for warning in warnings { p.note.alarm { "Warning: " (plain(warning)) } } }
}

pub(super) fn queue_summary((backlog, _, verdicts): &Overview) -> Markup {
    let errors = verdicts.get(Verdict::JudgeError.code());
    html! { p {
        (count(verdicts.values().sum::<i64>() as usize, "submission")) " judged, "
        a href="/submissions?state=running" { (backlog.running) " running" } " and "
        a href="/submissions?state=queued" { (backlog.queued) " queued" } "."
        @if backlog.oldest_ms >= 1000 {
            " The oldest has waited for " (show_time(Duration::from_secs(backlog.oldest_ms as u64 / 1000))) "."
        }
        @if let Some(errors) = errors { " The judge failed on " a href="/submissions?verdict=JE" { (errors) } "." }
    } }
}

pub(super) fn workers_table((_, workers, _): &Overview, problems: &[Arc<ServedProblem>]) -> Markup {
    let worker = |worker: &WorkerStatus| {
        let lacking = problems.iter().filter(|served| !worker.revisions.contains(served.opened.revision()));
        let ids = lacking.map(|served| served.id()).collect::<Vec<_>>().join(", ");
        vec![html! { (one_line(&worker.id)) }, html! { (worker.jobs) }, html! { (one_line(&ids)) }]
    };
    html! {
        @if workers.is_empty() { p.note.alarm { "No worker is running, so nothing is judged." } }
        @else { (table(&["worker", ">jobs", "cannot judge"], workers.iter().map(worker))) }
    }
}

fn problem(visitor: &Visitor, served: &ServedProblem) -> Vec<Markup> {
    let id = served.id();
    let question = format!("Judge every submission to {} again?", one_line(id));
    vec![
        html! { a href={ "/submissions?problem=" (escaped(id)) } { (one_line(id)) } },
        html! { code { (served.opened.revision()[..12]) } },
        html! { a.grades href={ "/api/v1/grades.csv?problem=" (escaped(id)) } { "its grades" } },
        similarity_link(None, id, "similar hand-ins"),
        buttons(visitor, id, &[("rejudge", "Rejudge all", Some(question)), ("retry", "Rejudge JE", None)]),
    ]
}
