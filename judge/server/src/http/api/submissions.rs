//! Submitting, and reading submissions.

use axum::extract::{Path, Request};
use axum::http::header::LOCATION;
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use judge_report::json::without_data;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::reply::{document, ok};
use crate::documents::{Files, Stored, SubmissionDocument, SubmitRequest, WithResult};
use crate::http::app::{App, Shared};
use crate::http::body::Body;
use crate::http::error::{HttpError, HttpResult};
use crate::http::query::{self, Listing, submission_id};
use crate::http::submitting::{self, Upload};
use crate::limits::NAME_BYTES;
use crate::store::Caller;

/// The result is passed on as it was stored, so that it keeps the keys of a newer release too.
type JudgedSubmission = WithResult<SubmissionDocument, Value>;

#[derive(JsonSchema)]
pub(super) struct KeyHeader {
    /// It is used instead of the body's key.
    #[schemars(rename = "Idempotency-Key", length(min = 1, max = NAME_BYTES))]
    _key: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SubmissionList {
    submissions: Vec<SubmissionDocument>,
    /// The path and query of the next page.
    next: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SubmittedFiles {
    files: Files,
    language: Option<String>,
    entry: Option<String>,
}

pub(super) async fn submit(app: Shared, caller: Caller, request: Request) -> HttpResult {
    let header = request.headers().get("idempotency-key");
    let key = header.map(|key| String::from_utf8_lossy(key.as_bytes()).trim_matches('"').to_owned());
    let mut body = Body::read(&app, Some(&caller), request.into_body()).await?;
    let _permit = body.permit.take();
    let upload = move |app: &App, caller: &Caller| {
        let request: SubmitRequest = body.json()?;
        let mut hand_in = request.files.into_hand_in().map_err(HttpError::malformed)?;
        hand_in.left_out = request.left_out;
        hand_in.language = request.language;
        hand_in.entry = request.entry;
        let assignment = request.assignment.map(|id| id.to_string());
        let problem = app.own_problem(caller, assignment.as_deref(), &request.problem)?;
        Ok(Upload { problem, hand_in, key: key.or(request.idempotency_key), merges_with_latest: false })
    };
    let (id, is_new) = submitting::submit(&app, &caller, upload).await?;
    let reply = document(if is_new { StatusCode::CREATED } else { StatusCode::OK }, Stored { id });
    Ok(([(LOCATION, format!("/api/v1/submissions/{id}"))], reply).into_response())
}

pub(super) async fn show(app: Shared, caller: Caller, Path(id): Path<String>) -> HttpResult {
    ok(with_result(&app, &caller, submission_id(&id)?).await?)
}

pub(super) async fn with_result(app: &Shared, caller: &Caller, id: i64) -> HttpResult<JudgedSubmission> {
    app.work(caller, move |app, caller| {
        let submission = app.submission(caller, id, true)?;
        let result = submission.record()?.map(without_data).into();
        Ok(WithResult { submission: SubmissionDocument::new(&submission), result })
    })
    .await
}

pub(super) async fn files(app: Shared, caller: Caller, Path(id): Path<String>) -> HttpResult {
    let id = submission_id(&id)?;
    app.work(&caller, move |app, caller| {
        app.submission(caller, id, false)?;
        let hand_in = app.database.hand_in(id)?.map_err(HttpError::internal)?;
        ok(SubmittedFiles { files: Files::of(&hand_in), language: hand_in.language, entry: hand_in.entry })
    })
    .await
}

pub(super) async fn list(app: Shared, caller: Caller, uri: Uri) -> HttpResult {
    let (submissions, next) = query::parse::<Listing>(&uri)?.read(&app, &caller).await?;
    let next = next.map(|query| format!("/api/v1/submissions?{query}"));
    ok(SubmissionList { submissions: submissions.iter().map(SubmissionDocument::new).collect(), next })
}
