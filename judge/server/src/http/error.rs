//! Why a request has no result.

use std::fmt::Display;
use std::path::PathBuf;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use judge_engine::Error;
use tracing::error;

use crate::db::DbError;

pub(super) type HttpResult<T = Response> = Result<T, HttpError>;

/// A handler's response only carries this error. The middleware then writes it as JSON or as a page.
#[derive(Debug, Clone)]
pub(crate) struct HttpError {
    pub(super) status: StatusCode,
    /// Programs rely on the code, so it is never renamed.
    pub(super) code: &'static str,
    pub(super) message: String,
    pub(super) retry_seconds: Option<u64>,
    pub(super) cause: Option<Cause>,
}

/// The causes that a page treats specially.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Cause {
    /// The submission needs an entry, or another one than it names.
    Entry,
    ProblemNotLoaded(PathBuf),
}

impl HttpError {
    pub(super) fn new(status: StatusCode, code: &'static str, message: impl Display) -> Self {
        Self { status, code, message: message.to_string(), retry_seconds: None, cause: None }
    }

    pub(super) fn malformed(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "malformed", message)
    }

    pub(super) fn no_action() -> Self {
        Self::malformed("the form names no action")
    }

    pub(super) fn forbidden(message: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", message)
    }

    pub(super) fn not_found(message: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    /// Another student's submission gets the same error, which hides whether it exists.
    pub(super) fn no_submission(id: impl ToString) -> Self {
        Self::not_found(format!("you have no submission {}", start_of(&id.to_string())))
    }

    /// Somebody else has changed what the caller wants to change.
    pub(super) fn conflict(message: impl Display) -> Self {
        Self::new(StatusCode::CONFLICT, "conflict", message)
    }

    pub(super) fn too_large(message: impl Display) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message)
    }

    /// The request is well formed, but cannot be judged.
    pub(super) fn refused(message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "refused", message)
    }

    pub(super) fn too_many(message: impl Display, seconds: u64) -> Self {
        Self { retry_seconds: Some(seconds), ..Self::new(StatusCode::TOO_MANY_REQUESTS, "too_many", message) }
    }

    pub(super) fn unavailable(message: impl Display) -> Self {
        Self { retry_seconds: Some(2), ..Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", message) }
    }

    /// The cause goes to the log, and not to the caller.
    pub(super) fn internal(cause: impl Display) -> Self {
        error!(cause = cause.to_string(), "request failed");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "failed", "the judge failed; its log says why")
    }

    /// Converts an error of the store, where any failure that is not the caller's mistake is the database's.
    pub(super) fn of_store(error: Error) -> Self {
        if error.is_callers_mistake() { error.into() } else { DbError(error.to_string()).into() }
    }
}

impl From<DbError> for HttpError {
    fn from(DbError(cause): DbError) -> Self {
        error!(cause, "the database failed");
        Self::unavailable("the database cannot be reached, or its disk is full; try again")
    }
}

impl From<Error> for HttpError {
    fn from(error: Error) -> Self {
        // The engine's advice names flags, where the API has keys. This changes only the wording, and decides nothing.
        let with_key = |text: String, key| text.replace(&format!("--{key}"), &format!("`{key}`"));
        let message = ["language", "entry", "answer"].into_iter().fold(error.to_string(), with_key);
        match error {
            Error::Interrupted => Self::unavailable("the server is stopping; try again"),
            _ if error.is_callers_mistake() => Self::refused(message),
            _ => Self::internal(error),
        }
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let mut response = self.status.into_response();
        response.extensions_mut().insert(self);
        response
    }
}

/// Shortens a caller's text, so that a message can quote it.
pub(super) fn start_of(text: &str) -> String {
    text.char_indices().nth(80).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
