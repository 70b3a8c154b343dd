//! What a teacher or a student is told about an assignment before anything is judged.

use super::model::Problem;
use super::test::Test;
use crate::error::{Error, Result};
use crate::results::TestKind;

/// The outline of a test.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TestSummary {
    /// `GROUP/NAME`.
    pub name: String,
    /// What it is about, in the teacher's words.
    pub title: Option<String>,
    /// What it is worth.
    pub max_score: Option<f64>,
    /// Whether students are kept from all but its result.
    pub hidden: bool,
    /// Whether it is an input for the submission's program, and neither a unit test nor a command-line test.
    pub has_data: bool,
}

impl TestSummary {
    pub(crate) fn of(test: &Test) -> Self {
        Self {
            name: test.name.clone(),
            title: test.settings.title.clone(),
            max_score: test.settings.worth.maximum(),
            hidden: test.hidden,
            has_data: test.settings.action.kind() == TestKind::Program,
        }
    }
}

#[doc(hidden)]
impl Problem {
    /// Its unit tests and command-line tests. The unit tests are there only once they have been discovered.
    pub fn listed_tests(&self) -> Result<Vec<TestSummary>> {
        Ok(self.tests.own()?.tests.iter().map(TestSummary::of).filter(|test| !test.has_data).collect())
    }

    /// The paths of the files that students write, as far as they are known.
    pub fn files_to_hand_in(&self) -> Vec<String> {
        let assignment = &self.assignment;
        if assignment.is_folder { assignment.expected.clone() } else { assignment.required.clone() }
    }

    /// The paths of the teacher's files that are added to each submission, and replace the student's.
    pub fn provided_files(&self) -> Vec<String> {
        self.assignment.provided.keys().cloned().collect()
    }

    /// The paths of the teacher's files that are added to a submission which lacks them.
    pub fn fallback_files(&self) -> Vec<String> {
        self.assignment.fallback.keys().cloned().collect()
    }

    /// Whether a submission is judged as a whole folder, so that there is no language or program to choose.
    pub fn takes_whole_folders(&self) -> bool {
        self.assignment.is_folder
    }

    /// What the limits hold for, as the start of a sentence.
    #[doc(hidden)]
    pub fn subject_of_limits(&self) -> &'static str {
        if self.assignment.other_runner.is_some() { "The whole run of the unit tests" } else { "Each test" }
    }

    /// Whether any of its tests is an input for the submission's program.
    pub fn has_inputs(&self) -> bool {
        self.tests.groups().is_none_or(|groups| !groups.is_empty())
    }

    /// Whether a submission can be run on an input alone, with no other program to talk to.
    #[doc(hidden)]
    pub fn takes_own_input(&self) -> bool {
        let is_program = self.submissions.output_names.is_empty();
        self.has_inputs() && is_program && self.interactor().is_none()
    }

    /// Refuses a command that works on inputs, unless the problem has some.
    pub(crate) fn expect_inputs(&self) -> Result<()> {
        let cause = "is graded by unit tests or commands, so it has no inputs to make, solve or check";
        let advice = "use `judge run` or `judge verify`";
        if self.has_inputs() { Ok(()) } else { Err(Error::Request(format!("{} {cause}; {advice}", self.id))) }
    }
}
