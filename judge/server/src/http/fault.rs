//! Why a request has no result.

use std::fmt::Display;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use judge_engine::Error;
use tracing::error;

use crate::db::Lost;

/// The envelope writes it as JSON or as a page.
#[derive(Debug, Clone)]
pub(super) struct Fault {
    pub(super) status: StatusCode,
    /// For programs. A code is never renamed.
    pub(super) code: &'static str,
    pub(super) message: String,
    /// In seconds.
    pub(super) retry_after: Option<u64>,
}

impl Fault {
    pub(super) fn new(status: StatusCode, code: &'static str, message: impl Display) -> Self {
        Self { status, code, message: message.to_string(), retry_after: None }
    }

    pub(super) fn malformed(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, "malformed", message)
    }

    pub(super) fn forbidden(message: impl Display) -> Self {
        Self::new(StatusCode::FORBIDDEN, "forbidden", message)
    }

    pub(super) fn not_found(message: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, "not_found", message)
    }

    pub(super) fn too_large(message: impl Display) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", message)
    }

    /// It is well formed, and cannot be judged.
    pub(super) fn refused(message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, "refused", message)
    }

    pub(super) fn too_many(message: impl Display, seconds: u64) -> Self {
        Self { retry_after: Some(seconds), ..Self::new(StatusCode::TOO_MANY_REQUESTS, "too_many", message) }
    }

    pub(super) fn unavailable(message: impl Display) -> Self {
        Self { retry_after: Some(2), ..Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", message) }
    }

    /// The cause is for the log alone.
    pub(super) fn internal(cause: impl Display) -> Self {
        error!(cause = cause.to_string(), "request failed");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "failed", "the judge failed; its log says why")
    }

    /// For an error of work on the database, where that is the only failure of the judge's own.
    pub(super) fn of_store(error: Error) -> Self {
        if error.is_callers_mistake() { error.into() } else { Lost(error.to_string()).into() }
    }
}

impl From<Lost> for Fault {
    fn from(Lost(cause): Lost) -> Self {
        error!(cause, "the database failed");
        Self::unavailable("the database cannot be reached, or its disk is full; try again")
    }
}

/// The engine names its options as the command line does.
impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => Self::unavailable("the server is stopping; try again"),
            _ if !error.is_callers_mistake() => Self::internal(error),
            _ => {
                let flags = ["language", "entry", "answer"].into_iter();
                Self::refused(flags.fold(error.to_string(), |text, key| {
                    text.replace(&format!("--{key}"), &format!("`{key}`"))
                }))
            }
        }
    }
}

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        let mut response = self.status.into_response();
        response.extensions_mut().insert(self);
        response
    }
}

/// As much of a caller's text as a message quotes.
pub(super) fn start_of(text: &str) -> String {
    text.char_indices().nth(80).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
