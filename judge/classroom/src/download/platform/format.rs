//! What each platform's module has to provide.

use std::collections::BTreeSet;

use judge_marks::Moment;

use crate::download::container::{Container, Entry};
use crate::student::Student;

/// How one platform lays out a download.
pub(crate) struct Format {
    /// The platform's name on the command line and in JSON.
    pub(crate) id: &'static str,
    pub(crate) name: &'static str,
    /// Reads a name at the top of a download, given whether it is a folder's. It gives `None` if it is no student's.
    pub(crate) read_name: fn(&str, bool) -> Option<Upload>,
    /// Adds what the platform's own files in the download say.
    pub(crate) read_extras: fn(&mut Listing) -> Result<(), String>,
    /// The ids in its downloads are numbers that mean nothing on any other platform.
    pub(crate) has_private_ids: bool,
}

/// What the name of a file or folder says about its upload.
#[derive(Debug, Clone, Default)]
pub(crate) struct Upload {
    pub(crate) student: Student,
    pub(crate) late: bool,
    /// Any text that is the same for all files of one attempt.
    pub(crate) attempt: String,
    pub(crate) time: Option<Moment>,
    /// It is greater for a later upload within an attempt, and 0 where that is not known.
    pub(crate) order: u64,
    /// The path within the hand-in. It is empty for the folder that holds the hand-in.
    pub(crate) file: String,
}

/// The entries of a download, sorted by whether they are a student's.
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
