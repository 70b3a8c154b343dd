//! A response that a browser saves as a file.

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};

use crate::documents::escaped;

/// The `name` may be anybody's text, since it is escaped.
pub(super) fn download(name: &str, media_type: &str, bytes: impl Into<Vec<u8>>) -> Response {
    let name = escaped(name);
    let headers = [
        (CONTENT_TYPE, media_type.to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"; filename*=UTF-8''{name}")),
    ];
    (headers, bytes.into()).into_response()
}
