//! The teacher's view of the service: the queue, the workers, and each problem's grades and rejudging.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use judge_engine::{Verdict, show_time};
use judge_report::html::table;
use judge_report::text::{count, one_line, plain};
use maud::{Markup, html};

use super::form::Posted;
use super::frame::{Page, alarm, buttons, escaped};
use crate::db::Database;
use crate::http::access::{Visitor, expect_teacher};
use crate::http::api::teaching::{Target, rejudge, reload_all};
use crate::http::{Answer, App, Fault, Shared};
use crate::shelf::Ready;
use crate::store::Presence;

pub(super) async fn page(State(app): Shared, visitor: Visitor) -> Answer {
    expect_teacher(&visitor.caller)?;
    show(&app, &visitor, Ok(None)).await
}

pub(super) async fn act(State(app): Shared, Posted(visitor, form): Posted) -> Answer {
    expect_teacher(&visitor.caller)?;
    let news = match form.text("action").as_str() {
        "reload" => reload_all(&app).await.and_then(|faults| match faults.is_empty() {
            true => Ok("The problems have been read again.".to_owned()),
            false => Err(Fault::refused(format!("These stay as they were:\n{}", faults.join("\n")))),
        }),
        action @ ("rejudge" | "retry") => {
            let target =
                Target::Problem(form.text("subject"), (action == "retry").then_some(Verdict::JudgeError));
            rejudge(&app, &visitor.caller, target)
                .await
                .map(|queued| format!("{} queued again.", count(queued, "submission")))
        }
        _ => Err(Fault::malformed("the form names no action")),
    };
    show(&app, &visitor, news.map(Some)).await
}

async fn show(app: &App, visitor: &Visitor, news: Result<Option<String>, Fault>) -> Answer {
    let ((backlog, workers, verdicts), problems) =
        (app.ask(Database::overview).await?, app.library.shelf.all());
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
    Ok(Page::new("Class", Some(visitor)).after(news.as_ref().err()).with(html! {
        h1 { "Class" }
        (alarm(news.as_ref().err()))
        @if let Ok(Some(news)) = &news { p.note role="status" { (plain(news)) } }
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
        html! { a href={ "/api/v1/grades.csv?problem=" (escaped(id)) } { "its grades" } },
        buttons(visitor, id, &[("rejudge", "Rejudge all", Some(question)), ("retry", "Rejudge JE", None)]),
    ]
}
