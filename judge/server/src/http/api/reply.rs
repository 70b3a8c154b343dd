//! A response with a JSON document.

use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use judge_report::internal::{Versioned, compact};
use serde::Serialize;

use crate::http::error::HttpResult;

pub(in crate::http) fn document(status: StatusCode, body: impl Serialize) -> Response {
    (status, [(CONTENT_TYPE, "application/json")], compact(Versioned::new(body)) + "\n").into_response()
}

pub(super) fn ok(body: impl Serialize) -> HttpResult {
    Ok(document(StatusCode::OK, body))
}
