//! One submission: its tests as they arrive, then its report, and its sources.

use axum::extract::Path;
use axum::response::{IntoResponse, Redirect};
use judge_engine::Verdict;
use judge_report::View;
use judge_report::html::badge;
use judge_report::internal::{Record, SourceFiles, feedback_with_links};
use judge_report::text::{count, one_line, plain};
use maud::{Markup, PreEscaped, html};

use super::assets::replay_links;
use super::form::Posted;
use super::frame::{Page, buttons, time};
use super::own_files::OwnFiles;
use super::{contest, courses};
use crate::http::access::Visitor;
use crate::http::app::{App, Shared};
use crate::http::error::{HttpError, HttpResult};
use crate::http::query::submission_id;
use crate::http::rejudging::{self, Target};
use crate::http::scope::problem_address;
use crate::store::{Submission, shown_name};

pub(super) async fn page(app: Shared, visitor: Visitor, Path(id): Path<String>) -> HttpResult {
    let id = submission_id(&id)?;
    let caller = visitor.caller.clone();
    app.work(&caller, move |app, caller| show(app, &visitor, &app.submission(caller, id, true)?)).await
}

fn show(app: &App, visitor: &Visitor, submission: &Submission) -> HttpResult {
    let record = submission.record()?.map(|record| Record::read(&record));
    let files = OwnFiles::read(app, submission)?;
    let sources = SourceFiles::new(files.hand_in.contents());
    let problem = files.served.as_ref().map(|served| served.opened.problem());
    let may_rejudge = submission.is_for_staff && record.is_some();
    let withheld = record.iter().flatten().find_map(Record::withheld);
    let tie = record.iter().flatten().find_map(Record::tie).map(|tie| files.question(tie, visitor));
    let (head, report) = match record.map(|record| record?.into_judgement()) {
        None => (refresh(submission), progress(submission)),
        Some(Err(cause)) => (html! {}, tie.unwrap_or_else(|| failure(&cause.to_string()))),
        Some(Ok(judgement)) => {
            let report = feedback_with_links(View::new(&judgement, submission.is_for_staff), &sources);
            (problem.map(replay_links).unwrap_or_default(), PreEscaped(report.map_err(HttpError::internal)?))
        }
    };
    let title = problem.map_or(&*submission.problem, |problem| problem.title());
    let warning = files.served.as_ref().and_then(|served| served.stale_data.as_ref());
    let Submission { id, user, full_name, .. } = submission;
    Ok(Page { head, ..Page::new(&format!("Submission {id}"), Some(visitor)) }.with(html! {
        p.student { "Submission " (id) " by " (shown_name(user, full_name)) ", " (time(submission.created)) }
        h1 { a href=(problem_address(submission.assignment, &submission.problem)) { (one_line(title)) } }
        (files.links())
        (courses::links_of_submission(app, &visitor.caller, submission)?)
        @if let Some(running) = &app.contest { (contest::notes_on_submission(running, submission)) }
        @if let Some(warning) = warning.filter(|_| submission.is_for_staff) { p.note.alarm { (plain(warning)) } }
        @if let Some((tests, _)) = withheld { p.note {
            "This page leaves out " (count(tests, "hidden test"))
            @if submission.gives_verdict_only { " until the contest has ended. They count in the verdict." }
            @else { ", until your teacher releases the results." }
        } }
        (report)
        (sources.listings(&|_, _| None))
        @if may_rejudge { (buttons(visitor, "", &[("rejudge", "Judge again", None)])) }
    }))
}

pub(super) async fn rejudge(app: Shared, id: Path<String>, Posted(visitor, _): Posted) -> HttpResult {
    let id = submission_id(&id)?;
    rejudging::rejudge(app.clone(), visitor.caller, Target::Submission(id)).await?;
    let counts_in_contest =
        app.contest.as_ref().is_some_and(|contest| contest.current().submission(id).is_some());
    let next = if counts_in_contest { "/jury/rejudge".to_owned() } else { format!("/submissions/{id}") };
    Ok(Redirect::to(&next).into_response())
}

/// It names the address, because a browser only scrolls if the page's own address has a fragment.
fn refresh(submission: &Submission) -> Markup {
    html! { noscript { meta http-equiv="refresh" content={ "2; url=/submissions/" (submission.id) }; } }
}

/// The page's script fills this section in as the tests arrive.
fn progress(submission: &Submission) -> Markup {
    html! { section #live data-events={ "/api/v1/submissions/" (submission.id) "/events" } {
        div.result.SKIP { p.verdict role="status" { (submission.state.name()) } progress aria-label="Tests run" {} }
        div.arrivals {}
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
