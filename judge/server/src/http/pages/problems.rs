//! The list of problems, and each one's statement with the form that submits to it.

use std::sync::Arc;

use axum::extract::Path;
use axum::http::Uri;
use axum::response::{IntoResponse, Redirect};
use judge_engine::internal::RunResult;
use judge_engine::{show_size, show_time};
use judge_report::html::{figure, table};
use judge_report::text::one_line;
use maud::html;
use serde::Deserialize;

use super::courses;
use super::form::{Form, Posted};
use super::frame::{Page, Within};
use super::hand_in::Entered;
use super::submit_form::submit_form;
use super::{assets, contest, own_input, standings, statement};
use crate::http::access::{Visitor, expect_service_problems};
use crate::http::app::{App, Shared};
use crate::http::error::{HttpError, HttpResult};
use crate::http::query::{self, Translated};
use crate::http::running::{take_result, too_many_waiting};
use crate::http::scope::OwnProblem;
use crate::http::submitting::{self, Upload};
use crate::percent::escaped;
use crate::problems::ServedProblem;
use crate::store::Caller;

/// The parts of a problem's address, which may lie within an assignment's.
#[derive(Clone, Deserialize)]
pub(super) struct Place {
    assignment: Option<String>,
    id: String,
    /// The address of one of the statement's files ends with this.
    #[serde(default)]
    path: String,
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
    Ok(Page::new("Problems", Some(&visitor))
        .with(html! { h1 { "Problems" } div #problems data-live="10" { (table) } }))
}

pub(super) async fn show(app: Shared, visitor: Visitor, Path(place): Path<Place>, uri: Uri) -> HttpResult {
    page(app, visitor, place, uri, Arc::default(), Ok(None)).await
}

pub(super) async fn pdf(app: Shared, visitor: Visitor, Path(place): Path<Place>, uri: Uri) -> HttpResult {
    let Translated { lang } = query::parse(&uri)?;
    app.work(&visitor.caller, move |app, caller| {
        let own = place.find(app, caller)?;
        let chosen = own.served.statements.choose(lang.as_deref()).ok();
        let pdf = chosen.and_then(|(statement, _)| statement.pdf.as_ref());
        statement::send(pdf.ok_or_else(|| HttpError::not_found("this statement is no PDF"))?, "statement.pdf")
    })
    .await
}

/// Serves a picture or an attachment to whoever may read the statement. A client of the API may send its token.
pub(super) async fn file(app: Shared, caller: Caller, Path(place): Path<Place>) -> HttpResult {
    app.work(&caller, move |app, caller| {
        let own = place.find(app, caller)?;
        let file = own.served.statements.file(&place.path);
        let file = file.ok_or_else(|| HttpError::not_found("the statement has no such file"))?;
        statement::send(file, file.name())
    })
    .await
}

pub(super) async fn submit(
    app: Shared,
    Path(place): Path<Place>,
    uri: Uri,
    Posted(visitor, form): Posted,
) -> HttpResult {
    if own_input::is_asked_for(&form) {
        let result = run(&app, &visitor.caller, place.clone(), uri.clone(), form.clone()).await;
        return page(app, visitor, place, uri, form, result.map(Some)).await;
    }
    let target = place.clone();
    let address = uri.clone();
    let fields = form.clone();
    let upload = move |app: &App, caller: &Caller| {
        let problem = target.find(app, caller)?;
        let hand_in = Entered::read(app, caller, &address, fields)?.hand_in(&problem.served)?;
        // After a second click, or Back and Submit, the submission that is already there opens.
        Ok(Upload { problem, hand_in, key: None, merges_with_latest: true })
    };
    match submitting::submit(&app, &visitor.caller, upload).await {
        Ok((submission, _)) => Ok(Redirect::to(&format!("/submissions/{submission}")).into_response()),
        Err(error) => page(app, visitor, place, uri, form, Err(error)).await,
    }
}

async fn run(
    app: &Shared,
    caller: &Caller,
    place: Place,
    uri: Uri,
    form: Arc<Form>,
) -> HttpResult<RunResult> {
    let queue = move |app: &App, caller: &Caller| {
        let problem = place.find(app, caller)?;
        let input = own_input::input(&form);
        let hand_in = Entered::read(app, caller, &uri, form)?.hand_in(&problem.served)?;
        app.queue_run(
            caller,
            app.admit_own_input(caller, &problem, &hand_in, input, own_input::SHOWN.as_u64())?,
        )
    };
    let queued = app.work(caller, queue).await?.ok_or_else(too_many_waiting)?;
    let busy = || HttpError::unavailable("no worker has found time for this run; try again");
    take_result(app, caller, queued).await?.ok_or_else(busy)
}

/// The `outcome` is the result of a run, if there was one, or what was wrong with the form.
async fn page(
    app: Shared,
    visitor: Visitor,
    place: Place,
    uri: Uri,
    form: Arc<Form>,
    outcome: HttpResult<Option<RunResult>>,
) -> HttpResult {
    let caller = visitor.caller.clone();
    app.work(&caller, move |app, caller| {
        let own = place.find(app, caller)?;
        let Within { trail, conditions } = match &app.contest {
            Some(running) => contest::within_contest(running, caller, own.served.id()),
            None => courses::within_assignment(app, caller, &own)?,
        };
        let Translated { lang } = query::parse(&uri)?;
        let entered = Entered::read(app, caller, &uri, form)?;
        let error = outcome.as_ref().err();
        let result = outcome.as_ref().ok().and_then(Option::as_ref);
        let own_input = app.expect_own_input(caller, &own).map(|()| own_input::section(&entered.form, result));
        let problem = own.served.opened.problem();
        let id = escaped(own.served.id());
        let assignment = own.within.as_ref().map(|own| format!("&assignment={}", own.assignment.id));
        let query = format!("?problem={id}{}", assignment.unwrap_or_default());
        let page = Page { head: assets::statement_links(), ..Page::new(problem.title(), Some(&visitor)) };
        Ok(page.after(error).with(html! {
            (trail)
            p.trail {
                a href="#submit" { "Submit" } " · "
                a href={ "/submissions" (query) } { "Submissions" }
                @if problem.has_inputs() && app.offers_checks(caller) { " · " a href={ "/check" (query) } { "Check an output" } }
            }
            (statement::article(&own, caller, lang.as_deref()))
            (submit_form(&own.served, &visitor, &entered, conditions, own_input.unwrap_or_default(), error))
        }))
    })
    .await
}
