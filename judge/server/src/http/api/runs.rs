//! Runs of a program on one input, which earn no mark.

use axum::extract::{Path, Request};
use axum::http::header::LOCATION;
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use judge_engine::internal::{RunLimits, RunProgram, RunRequest};
use schemars::JsonSchema;
use serde::Deserialize;

use super::reply::{document, ok};
use super::run_documents::{LanguageList, RunDocument, RunOrder};
use crate::http::app::{App, Shared};
use crate::http::body::Body;
use crate::http::error::{HttpError, HttpResult, start_of};
use crate::http::query;
use crate::http::running::{too_many_waiting, wait_for};
use crate::http::submitting::check_names;
use crate::limits::RUN_BODY;
use crate::store::{Api, Caller, NewRun, QueuedRun, StoredRun};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Waiting {
    /// The answer comes once the run is done, unless no worker has begun it within a minute.
    #[serde(default)]
    wait: bool,
}

pub(super) async fn add(app: Shared, caller: Caller, request: Request) -> HttpResult {
    let Waiting { wait } = query::parse(request.uri())?;
    app.expect_runs(&caller)?;
    let mut body = Body::read_up_to(RUN_BODY, &app, Some(&caller), request.into_body()).await?;
    let queued =
        app.work(&caller, move |app, caller| app.queue_run(caller, admit(app, caller, body.json()?)?));
    let queued = queued.await?.ok_or_else(too_many_waiting)?;
    let run = if wait {
        wait_for(&app, &caller, &queued, false).await?
    } else {
        find(&app, &caller, queued.name).await?
    };
    let location = format!("/api/v1/runs/{}", run.name);
    Ok(([(LOCATION, location)], document(StatusCode::CREATED, RunDocument::new(&run)?)).into_response())
}

pub(super) async fn show(app: Shared, caller: Caller, Path(name): Path<String>, uri: Uri) -> HttpResult {
    let Waiting { wait } = query::parse(&uri)?;
    let mut run = find(&app, &caller, name).await?;
    if wait && run.finished.is_none() {
        let _permit = app.quotas.hold_stream(&caller)?;
        run = wait_for(&app, &caller, &QueuedRun { id: run.id, name: run.name }, false).await?;
    }
    ok(RunDocument::new(&run)?)
}

pub(super) async fn remove(app: Shared, caller: Caller, Path(name): Path<String>) -> HttpResult {
    let run = find(&app, &caller, name).await?;
    let id = run.id;
    app.query(move |database| database.remove_run(id)).await?;
    ok(RunDocument::new(&run)?)
}

pub(super) async fn languages(app: Shared, caller: Caller) -> HttpResult {
    app.work(&caller, |app, _| ok(LanguageList::new(app))).await
}

/// Another token's run gets the same error as none, which hides whether it exists.
async fn find(app: &App, caller: &Caller, name: String) -> HttpResult<StoredRun> {
    let missing = HttpError::not_found(format!("this token has no run {}", start_of(&name)));
    let token = caller.token.clone();
    app.query(move |database| database.run(&token, &name, false)).await?.ok_or(missing)
}

fn admit(app: &App, caller: &Caller, order: RunOrder) -> HttpResult<NewRun> {
    let input = order.input()?;
    let has_own_settings = order.has_own_settings();
    let mut hand_in = order.files.into_hand_in().map_err(HttpError::malformed)?;
    hand_in.language = order.language;
    hand_in.entry = order.entry;
    if let Some(problem) = &order.problem {
        if has_own_settings {
            return Err(HttpError::malformed("a run with a `problem` takes no arguments, options or limits"));
        }
        let assignment = order.assignment.map(|id| id.to_string());
        let problem = app.own_problem(caller, assignment.as_deref(), problem)?;
        return app.admit_own_input(caller, &problem, &hand_in, input, RunLimits::MOST_KEPT.as_u64());
    } else if order.assignment.is_some() {
        return Err(HttpError::malformed("a run with an `assignment` needs a `problem`"));
    }
    check_names(&hand_in)?;
    let limits = order.limits.within(app.runner.usual_limits(), app.runner.most_limits())?;
    let mut request = RunRequest::new(RunProgram::of_hand_in(&hand_in), input, limits);
    request.arguments = order.arguments;
    request.program.options.compiler = order.compiler_options;
    app.admit_run(Api::Own, &request, String::new())
}
