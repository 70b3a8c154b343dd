//! Unpacks the zip with a submission's additional files, within the limits of a run.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use judge_engine::internal::Bytes;

use crate::http::error::{HttpError, HttpResult, start_of};
use crate::http::running::check_amount_of_files;
use crate::limits::RUN_FILES_SIZE;

/// The engine checks the paths when it admits the run.
pub(super) fn unpacked(zip: &[u8]) -> HttpResult<BTreeMap<String, Bytes>> {
    let damaged =
        |error: zip::result::ZipError| HttpError::refused(format!("cannot be read as a zip: {error}"));
    let mut archive = zip::ZipArchive::new(Cursor::new(zip)).map_err(damaged)?;
    let mut files = BTreeMap::new();
    let mut bytes = 0;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        // Some Windows tools write backslashes, which the format forbids.
        let name = entry.name().map_err(damaged)?.replace('\\', "/");
        if entry.is_symlink() {
            return Err(HttpError::refused(format!("{} is a link", start_of(&name))));
        } else if !name.ends_with('/') {
            let mut contents = Vec::new();
            let read = entry.take(RUN_FILES_SIZE.as_u64() - bytes + 1).read_to_end(&mut contents);
            bytes += read.map_err(|error| damaged(error.into()))? as u64;
            files.insert(name.trim_start_matches("./").to_owned(), Bytes(contents));
            check_amount_of_files(files.len(), bytes)?;
        }
    }
    Ok(files)
}
