//! Submitting, and reading submissions.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::IntoResponse;
use judge_engine::HandIn;
use judge_report::json::{score, without_data};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{document, ok};
use crate::file::File;
use crate::http::body::Body;
use crate::http::query::{self, Listing, submission_id};
use crate::http::submitting::{self, Offer};
use crate::http::{Answer, App, Fault, Lane, Shared};
use crate::store::{Caller, Entry, timestamp};

#[derive(Deserialize)]
struct Posted {
    problem: String,
    files: Vec<File>,
    language: Option<String>,
    entry: Option<String>,
    #[serde(default)]
    left_out: Vec<String>,
    idempotency_key: Option<String>,
}

pub(super) async fn submit(
    State(app): Shared,
    caller: Caller,
    headers: HeaderMap,
    body: axum::body::Body,
) -> Answer {
    let mut body = Body::read(&app, Some(&caller), body).await?;
    let _share = body.share.take();
    let offer = move |_: &App| {
        let Posted { problem, files, language, entry, left_out, idempotency_key } = body.json()?;
        let mut hand_in = HandIn::default();
        files.into_iter().try_for_each(|file| file.add_to(&mut hand_in)).map_err(Fault::malformed)?;
        hand_in.left_out = left_out;
        (hand_in.language, hand_in.entry) = (language, entry);
        let header = headers
            .get("idempotency-key")
            .map(|key| String::from_utf8_lossy(key.as_bytes()).trim_matches('"').to_owned());
        Ok(Offer { problem, hand_in, key: header.or(idempotency_key) })
    };
    let (id, is_new) = submitting::submit(&app, &caller, offer).await?;
    let reply = document(if is_new { StatusCode::CREATED } else { StatusCode::OK }, json!({ "id": id }));
    Ok(([(LOCATION, format!("/api/v1/submissions/{id}"))], reply).into_response())
}

pub(super) async fn show(State(app): Shared, caller: Caller, Path(id): Path<String>) -> Answer {
    ok(submission_document(&app, &caller, submission_id(&id)?).await?)
}

pub(in crate::http) async fn submission_document(
    app: &Arc<App>,
    caller: &Caller,
    id: i64,
) -> Result<Value, Fault> {
    app.work(caller, Lane::Quick, move |app, caller| {
        let (entry, record) = app.submission(caller, id, true)?;
        let mut document = summary(&entry);
        document["result"] = record.map(without_data).into();
        Ok(document)
    })
    .await
}

pub(super) async fn files(State(app): Shared, caller: Caller, Path(id): Path<String>) -> Answer {
    let id = submission_id(&id)?;
    app.work(&caller, Lane::Quick, move |app, caller| {
        app.submission(caller, id, false)?;
        let hand_in = app.database.hand_in(id)?.map_err(Fault::internal)?;
        ok(json!({ "files": File::all_of(&hand_in), "language": hand_in.language, "entry": hand_in.entry }))
    })
    .await
}

pub(super) async fn list(State(app): Shared, caller: Caller, uri: Uri) -> Answer {
    let listing: Listing = query::parse(&uri)?;
    let (filter, size) = listing.filter()?;
    app.work(&caller, Lane::Quick, move |app, caller| {
        let mut entries = app.database.submissions(caller, &filter, size + 1)?;
        let next = listing.next(&mut entries, size).map(|query| format!("/api/v1/submissions?{query}"));
        ok(json!({ "submissions": entries.iter().map(summary).collect::<Value>(), "next": next }))
    })
    .await
}

fn summary(entry: &Entry) -> Value {
    let (points, max) = entry.points();
    json!({
        "id": entry.id,
        "user": entry.user,
        "problem": entry.problem,
        "language": entry.language,
        "created": timestamp(entry.created),
        "state": entry.state.name(),
        "verdict": entry.verdict().map(|verdict| verdict.code()),
        "score": points.map(score),
        "max_score": max.map(score),
    })
}
