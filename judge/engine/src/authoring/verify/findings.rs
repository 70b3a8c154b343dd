//! The result of verifying a problem, and how the checks add to it.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::results::Verdict;

/// What checking a whole problem found.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Verification {
    /// The problem's id.
    pub problem: String,
    /// The number of its tests.
    pub tests: usize,
    /// Its time limit, unless that could not be inferred.
    pub time_limit: Option<Duration>,
    /// Whether the time limit came from the examples.
    pub is_inferred: bool,
    /// What must be mended.
    pub faults: Vec<Finding>,
    /// What deserves a look, or could not be checked.
    pub warnings: Vec<Finding>,
    /// The example submissions, the accepted ones first.
    pub examples: Vec<ExampleResult>,
}

/// One thing that is amiss.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// `problem`, `inputs`, `answers`, `repeats`, `validator`, `submissions` or `time_limit`.
    pub check: &'static str,
    /// It names the file. Lines after the first are a program's own words.
    pub message: String,
}

/// How one example submission did.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ExampleResult {
    /// `FOLDER/NAME`.
    pub name: String,
    /// `None` if it was not judged.
    pub verdict: Option<Verdict>,
    /// Its points.
    pub score: f64,
    /// The CPU time of its slowest test.
    pub slowest: Duration,
    /// Whether no fault was found in it.
    pub is_as_expected: bool,
    /// Why it was not judged.
    pub skipped: Option<String>,
}

impl Verification {
    /// Records an error as a fault, and gives `None` for it. Only an interruption stays an error.
    pub(super) fn or_fault<T>(&mut self, check: &'static str, result: Result<T>) -> Result<Option<T>> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => self.fault(check, error),
        }
        Ok(None)
    }

    pub(super) fn fault(&mut self, check: &'static str, message: impl ToString) {
        let message = message.to_string();
        // Several checks may fail on one broken file.
        if !self.faults.iter().any(|earlier| earlier.message == message) {
            self.faults.push(Finding { check, message });
        }
    }

    pub(super) fn warn(&mut self, check: &'static str, message: impl ToString) {
        self.warnings.push(Finding { check, message: message.to_string() });
    }
}
