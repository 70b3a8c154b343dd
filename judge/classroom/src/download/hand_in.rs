//! One student's latest attempt, its files, and the errors that refuse it.

use std::collections::BTreeMap;

use judge_engine::Error;
use judge_marks::internal::Moment;

use crate::container::Entry;
use crate::names::some_of;
use crate::platform::upload::Upload;
use crate::student::Student;

pub(crate) struct HandIn {
    pub(crate) student: Student,
    pub(crate) late: bool,
    /// It was saved on the platform and never submitted.
    pub(crate) is_draft: bool,
    pub(crate) time: Option<Moment>,
    pub(super) attempts: usize,
    /// The entries, each with its path within the hand-in, or why they are not known.
    pub(super) entries: Result<Vec<Entry>, String>,
}

impl HandIn {
    /// Chooses the latest attempt among all of one student's uploads.
    pub(super) fn latest(uploads: &[(Upload, Entry)]) -> Self {
        let attempts: BTreeMap<&str, Option<Moment>> =
            uploads.iter().map(|(upload, _)| (upload.attempt.as_str(), upload.time)).collect();
        let is_later = |a: &Upload, b: &Upload| a.time.zip(b.time).is_some_and(|(a, b)| a.is_after(b));
        let all = uploads.iter().map(|(upload, _)| upload);
        let latest =
            all.fold(&uploads[0].0, |latest, next| if is_later(next, latest) { next } else { latest });
        let own = uploads.iter().filter(|(upload, _)| upload.attempt == latest.attempt);
        let late = own.clone().any(|(upload, _)| upload.late);
        let renamed = |(upload, entry): &(Upload, Entry)| {
            let path = if upload.file.is_empty() || entry.escapes() { &entry.path } else { &upload.file };
            Entry { path: path.clone(), order: upload.order, ..*entry }
        };
        let entries = if attempts.len() > 1 && attempts.values().any(Option::is_none) {
            let listed = some_of(&Vec::from_iter(attempts.keys()), 5);
            Err(format!("cannot tell which attempt is the latest: {listed}"))
        } else {
            Ok(own.map(renamed).collect())
        };
        let Upload { student, time, .. } = latest.clone();
        Self { student, late, is_draft: false, time, attempts: attempts.len(), entries }
    }
}

pub(super) struct File {
    pub(super) path: String,
    pub(super) bytes: Vec<u8>,
    /// It is a source or a header, and not data.
    pub(super) is_code: bool,
    /// It is greater for a later upload, and 0 where that is not known.
    pub(super) order: u64,
}

impl File {
    pub(super) fn text(&self) -> std::borrow::Cow<'_, str> {
        encoding_rs::UTF_8.decode(&self.bytes).0
    }
}

/// An error that is the fault of the hand-in, and not of the judge.
pub(super) fn refusal(cause: impl std::fmt::Display) -> Error {
    Error::file("", cause)
}

pub(super) fn no_source(others: &[impl AsRef<str>]) -> Error {
    refusal(format!("no source file in a known language, only {}", some_of(others, 3)))
}
