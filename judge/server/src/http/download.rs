//! A response that a browser saves as a file.

use std::io::{Cursor, Write};

use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use judge_engine::HandIn;
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use crate::percent::escaped;

/// The `name` may be anybody's text, since it is escaped.
pub(super) fn download(name: &str, media_type: &str, bytes: impl Into<Vec<u8>>) -> Response {
    let name = escaped(name);
    let headers = [
        (CONTENT_TYPE, media_type.to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"; filename*=UTF-8''{name}")),
    ];
    (headers, bytes.into()).into_response()
}

pub(super) fn zipped(hand_in: &HandIn) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in hand_in.contents() {
        zip.start_file(name.trim_start_matches("./"), SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}
