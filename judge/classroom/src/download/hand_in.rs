//! One student's latest attempt, its files, and the errors that refuse it.

use std::collections::BTreeMap;

use judge_engine::Error;
use judge_marks::internal::Moment;

use crate::container::Entry;
use crate::mark::NO_HAND_IN;
use crate::names::some_of;
use crate::platform::Platform;
use crate::platform::status::{Delay, Status};
use crate::platform::upload::{ReturnName, Upload};
use crate::student::Student;

pub(crate) struct HandIn {
    pub(crate) student: Student,
    pub(crate) stated: Status,
    /// When it was handed in, if the download says.
    pub(crate) time: Option<Moment>,
    pub(crate) return_name: ReturnName,
    /// What the download calls each of the student's attempts.
    pub(crate) attempts: Vec<String>,
    /// The entries, each with its path within the hand-in, or why they are not known.
    pub(super) entries: Result<Vec<Entry>, String>,
}

impl HandIn {
    /// Stands for a student who has handed in nothing.
    pub(super) fn empty(student: Student, platform: Platform) -> Self {
        let return_name = platform.return_name_without_hand_in();
        let stated = Status::default();
        Self {
            student,
            stated,
            time: None,
            return_name,
            attempts: Vec::new(),
            entries: Err(NO_HAND_IN.to_owned()),
        }
    }

    /// When it was handed in, if the download or the sheet says.
    pub(crate) fn known_time(&self) -> Option<Moment> {
        self.time.or(self.stated.time)
    }

    /// Chooses the latest attempt among all of one student's uploads.
    pub(super) fn latest(uploads: &[(Upload, Entry)], platform: Platform) -> Self {
        let attempts: BTreeMap<&str, Option<Moment>> =
            uploads.iter().map(|(upload, _)| (upload.attempt.as_str(), upload.time)).collect();
        let is_later = |a: &Upload, b: &Upload| a.time.zip(b.time).is_some_and(|(a, b)| a.is_after(b));
        let all = uploads.iter().map(|(upload, _)| upload);
        let latest =
            all.fold(&uploads[0].0, |latest, next| if is_later(next, latest) { next } else { latest });
        let own = uploads.iter().filter(|(upload, _)| upload.attempt == latest.attempt);
        let late = own.clone().any(|(upload, _)| upload.late);
        let delay =
            (platform == Platform::Canvas).then_some(if late { Delay::SOME } else { Delay::default() });
        let last_file = own.clone().map(|(upload, _)| upload).max_by_key(|upload| upload.order);
        let return_name = last_file.unwrap_or(latest).return_name.clone();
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
        Self {
            student,
            stated: Status { delay, ..Status::default() },
            time,
            return_name,
            attempts: attempts.into_keys().map(str::to_owned).collect(),
            entries,
        }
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

/// A hand-in's program, and the files that its page lists.
pub(crate) struct Program<'e> {
    pub(crate) submission: judge_engine::Submission<'e>,
    pub(crate) sources: Vec<(String, Vec<u8>)>,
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
