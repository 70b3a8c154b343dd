//! Unit tests that the teacher's own command runs, and that it describes in a report.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;

use crate::hash::Key;

pub(crate) struct OtherRunner {
    /// This bash line runs all the tests, at the top of the built folder.
    pub(crate) command: String,
    /// The path of the report within that folder. Without one, the report is the command's standard output.
    pub(crate) report: Option<String>,
    /// The report's format, if the problem states it.
    pub(crate) format: Option<ReportFormat>,
    /// The names of the tests that count, if the problem states them.
    pub(crate) names: Vec<String>,
    /// The file and line that describe it, for errors.
    pub(crate) place: String,
    /// It is set when the tests are discovered.
    pub(crate) expected: OnceLock<ExpectedReport>,
}

/// What the teacher's side says about the report on any submission.
pub(crate) struct ExpectedReport {
    pub(crate) format: ReportFormat,
    /// How many tests may have each name.
    pub(crate) namesakes: BTreeMap<String, usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ReportFormat {
    Junit,
    Tap,
    Gradescope,
}

impl OtherRunner {
    /// Adds all that can change a result to `key`, apart from the list of tests.
    pub(super) fn add_to(&self, key: &mut Key) {
        let Self { command, report, format, .. } = self;
        key.add(format!("{command:?} {report:?} {format:?}"));
    }
}
