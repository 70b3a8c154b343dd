//! What a platform's module finds out about a download.

use std::collections::BTreeSet;

use judge_marks::internal::Moment;
use serde::{Deserialize, Serialize};

use crate::container::{Container, Entry};
use crate::student::Student;

/// What the name of a file or folder says about its upload.
#[derive(Debug, Clone, Default)]
pub(crate) struct Upload {
    pub(crate) student: Student,
    pub(crate) late: bool,
    /// This text is the same for all files of one attempt.
    pub(crate) attempt: String,
    pub(crate) time: Option<Moment>,
    /// It is greater for a later upload within an attempt, and 0 where that is not known.
    pub(crate) order: u64,
    /// The path within the hand-in. It is empty for the folder that holds the hand-in.
    pub(crate) file: String,
    pub(crate) return_name: ReturnName,
}

/// The name under which the platform's upload of feedback finds a student's.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum ReturnName {
    /// The platform has no such upload, so any name will do.
    #[default]
    Any,
    /// The pages go into this folder.
    Folder(String),
    /// There is one file, which the platform shows under the name of the student's own. So it is plain text.
    TextFile(String),
    /// The name needs an id that the download does not have.
    Unknown,
}

impl ReturnName {
    pub(crate) const UNKNOWN: &str = "the download has no file that the platform could attach it to";
}

/// The entries of a download, divided into those that are a student's and the others.
pub(crate) struct Listing {
    pub(crate) container: Container,
    /// The path of the folder that holds the hand-ins, with its final `/`.
    pub(crate) prefix: String,
    pub(crate) uploads: Vec<(Upload, Entry)>,
    /// The entries in that folder that are no student's.
    pub(crate) others: Vec<Entry>,
    /// The paths that the teacher is told were ignored.
    pub(crate) ignored: BTreeSet<String>,
}

impl Upload {
    pub(super) fn new(id: &str, name: &str, file: &str) -> Self {
        let name = if name.trim().is_empty() { id } else { name.trim() };
        Self { student: Student::new(id, name), file: file.to_owned(), ..Self::default() }
    }
}
