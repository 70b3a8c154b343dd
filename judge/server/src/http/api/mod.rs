//! The routes under `/api/v1`, as `assets/openapi.yaml` describes them.
//!
//! Documents are written out key by key. Keys may be added; none is ever renamed or removed.

mod problems;
mod submissions;
pub(super) mod teaching;

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::{Map, Value, json};

pub(super) use self::submissions::submission_document;
use super::{Answer, App, Fault, Shared, events, metrics};

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/api/v1/openapi.json", get(openapi))
        .route("/api/v1/health", get(health))
        .route("/api/v1/problems", get(problems::list))
        .route("/api/v1/problems/{id}", get(problems::show))
        .route("/api/v1/problems/{id}/check", post(problems::check))
        .route("/api/v1/submissions", get(submissions::list).post(submissions::submit))
        .route("/api/v1/submissions/{id}", get(submissions::show))
        .route("/api/v1/submissions/{id}/files", get(submissions::files))
        .route("/api/v1/submissions/{id}/events", get(events::events))
        .route("/api/v1/submissions/{id}/rejudge", post(teaching::rejudge_submission))
        .route("/api/v1/problems/{id}/rejudge", post(teaching::rejudge_problem))
        .route("/api/v1/reload", post(teaching::reload))
        .route("/api/v1/standings", get(teaching::standings))
        .route("/api/v1/grades.csv", get(teaching::grades))
        // Where monitors look by default.
        .route("/healthz", get(health))
        .route("/metrics", get(metrics::metrics))
}

/// Whether programs, and not people, ask for this path.
pub(super) fn has(path: &str) -> bool {
    path.starts_with("/api/") || ["/api", "/healthz", "/metrics"].contains(&path)
}

/// The keys of `value` come after `format`.
pub(super) fn document(status: StatusCode, value: Value) -> Response {
    let mut keys = Map::from_iter([("format".to_owned(), json!(1))]);
    if let Value::Object(more) = value {
        keys.extend(more);
    }
    let mut bytes = serde_json::to_vec(&keys).unwrap_or_default();
    bytes.push(b'\n');
    (status, [(CONTENT_TYPE, "application/json")], bytes).into_response()
}

fn ok(value: Value) -> Answer {
    Ok(document(StatusCode::OK, value))
}

async fn health(State(app): Shared) -> Answer {
    let workers = app.ask(|database| database.workers()).await?;
    ok(json!({ "status": "ok", "workers": workers.len() }))
}

async fn openapi() -> Answer {
    static DOCUMENT: LazyLock<Result<String, String>> = LazyLock::new(|| {
        let document = serde_saphyr::from_str::<Value>(include_str!("../../../assets/openapi.yaml"));
        document.map(|document| format!("{document:#}\n")).map_err(|error| error.to_string())
    });
    Ok(([(CONTENT_TYPE, "application/json")], DOCUMENT.as_deref().map_err(Fault::internal)?).into_response())
}
