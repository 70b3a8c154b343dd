//! A file of a hand-in, and the error that refuses a hand-in.

use judge_engine::Error;

use crate::names::some_of;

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

/// The path without its ending, if it is that of an archive.
pub(super) fn archive_stem(path: &str) -> Option<&str> {
    Some(&path[..regex!(r"(?i)\.(?:zip|tar|tar\.gz|tgz)$").find(path)?.start()])
}
