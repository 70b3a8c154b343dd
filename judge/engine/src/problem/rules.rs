//! The rules that a problem sets for its limits, its submissions, its validation and its verification.

use std::collections::BTreeMap;
use std::time::Duration;

use bytesize::ByteSize;

use super::example::Example;
use super::sources::{Constants, read_tree};
use super::task::{Channel, LinkedGraders, OutputNames};
use super::test::Test;
use crate::config::{Language, LimitChanges, Pattern, SETTINGS_LIMIT};
use crate::error::Result;
use crate::hash::Tree;
use crate::location::Location;

/// How the problem changes the limits of the config.
#[derive(Default)]
pub(crate) struct LimitRules {
    pub(crate) run: LimitChanges,
    pub(crate) by_language: Vec<(String, LimitChanges)>,
    /// Compilers get at least these limits.
    pub(crate) compile: LimitChanges,
    pub(crate) timing: Timing,
}

/// How the time limit relates to the times of the examples.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Timing {
    /// The limit is at least this many times what an accepted example takes.
    pub(crate) accepted: f64,
    /// An example that is too slow takes at least this many times the limit.
    pub(crate) too_slow: f64,
    /// This is set if the limit is to be inferred, and the limit is then a multiple of it.
    pub(crate) step: Option<Duration>,
}

/// What the problem asks of a submission, and what it adds to it.
#[derive(Default)]
pub(crate) struct SubmissionRules {
    /// A submission must be in one of these languages, unless the list is empty.
    pub(crate) languages: Vec<String>,
    pub(crate) code_limit: Option<ByteSize>,
    /// The keys are the ids of languages.
    pub(crate) harnesses: BTreeMap<String, Harness>,
    /// Whether a whole program may take the place of the function that a harness calls. By default it may if the
    /// function is missing or does not compile with the harness.
    pub(crate) whole_programs: Option<bool>,
    /// This folder holds a folder for each language, whose files are added to a submission.
    pub(crate) includes: Option<Location>,
    /// Whether a submission is kept from writing to its working folder.
    pub(crate) is_read_only: bool,
    /// More words for the compiler, by the id of the language.
    pub(crate) flags: BTreeMap<String, Vec<String>>,
    pub(crate) channel: Channel,
    pub(crate) graders: LinkedGraders,
    pub(crate) output_names: OutputNames,
}

/// The rest of the program, for submissions that are only a function.
pub(crate) struct Harness {
    pub(crate) file: Location,
    /// This pattern finds the function's definition.
    pub(crate) function: Pattern,
}

/// The sources that the problem adds to a submission. They are read once, so that all submissions get the same.
pub(super) struct Additions {
    /// The keys are the ids of languages.
    pub(super) harnesses: BTreeMap<String, String>,
    /// Each tree comes with the name of its folder, which is a language or `default`.
    pub(super) included: Vec<(String, Tree)>,
}

/// How the problem's validators and input validators are run and understood.
pub(crate) struct ValidationRules {
    /// A submission may be run this many times on one test.
    pub(crate) passes: u32,
    pub(crate) needs_answers: bool,
    /// Whether an answer file must itself be a right output. Otherwise it may hold whatever the validator needs.
    pub(crate) answers_are_outputs: bool,
    /// Whether a student who checks an output on an input of their own may be told the reference's answer.
    pub(crate) reveals_answers: bool,
    /// Whether the validator starts in a copy of the submission's files.
    pub(crate) shows_submission: bool,
    /// Whether a student sees only the messages that the validator addresses to the team.
    pub(crate) hides_judge_messages: bool,
    /// Whether the validator's protocol is only a guess, which must be tried before it is trusted.
    pub(crate) is_protocol_guessed: bool,
    /// Whether the input validators can judge any input. Otherwise they need the arguments of one of the groups.
    pub(crate) validates_any_input: bool,
    /// Whether an input validator may accept with status 0, as well as with 42.
    pub(crate) zero_means_valid: bool,
    /// Whether a submission is only partly accepted if it passes every test, but some with only a part of the points.
    pub(crate) needs_full_marks: bool,
}

/// What `judge verify` checks beside the tests, and what the loader has already found for it to report.
#[derive(Default)]
pub(crate) struct VerificationPlan {
    pub(crate) examples: Vec<Example>,
    pub(crate) self_tests: Vec<(SelfTest, Test)>,
    /// The input validators in Checktestdata or VIVA, which the judge does not run.
    pub(crate) input_grammars: Vec<Location>,
    /// Each warning comes with the name of the check that reports it.
    pub(crate) warnings: Vec<(&'static str, String)>,
    /// This is reported when the tests are checked.
    pub(crate) suite_warning: Option<&'static str>,
    /// This is reported when the examples are checked.
    pub(crate) missing_examples_fault: Option<&'static str>,
    /// Whether its own judge allows two tests to be the same, so that a repeat is no fault.
    pub(crate) allows_repeats: bool,
    /// Whether its own judge runs the examples in Python with PyPy.
    pub(crate) was_run_with_pypy: bool,
}

/// What a test of the problem's own validators is meant to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SelfTest {
    InvalidInput,
    InvalidOutput,
    ValidOutput,
    /// The statement shows the file with this ending as a sample's output, so it must be right.
    ShownOutput(&'static str),
}

impl LimitRules {
    pub(crate) fn of_language(&self, language: &Language) -> LimitChanges {
        let own = self.by_language.iter().find(|(name, _)| language.is_called(name));
        own.map(|&(_, limits)| limits).unwrap_or_default()
    }
}

impl Default for Timing {
    fn default() -> Self {
        Self { accepted: 2.0, too_slow: 1.5, step: None }
    }
}

impl Default for ValidationRules {
    fn default() -> Self {
        Self {
            passes: 1,
            needs_answers: true,
            answers_are_outputs: false,
            reveals_answers: false,
            shows_submission: false,
            hides_judge_messages: false,
            is_protocol_guessed: false,
            validates_any_input: true,
            zero_means_valid: true,
            needs_full_marks: false,
        }
    }
}

impl Additions {
    pub(super) fn read(rules: &SubmissionRules, constants: &Constants) -> Result<Self> {
        let mut harnesses = BTreeMap::new();
        for (language, harness) in &rules.harnesses {
            harnesses.insert(language.clone(), harness.file.read(SETTINGS_LIMIT)?.into_string()?);
        }
        let mut included = Vec::from_iter(rules.graders.files.clone());
        for folder in rules.includes.as_ref().map(Location::entries).transpose()?.unwrap_or_default() {
            included.push((folder.name(), read_tree(&folder, constants)?));
        }
        Ok(Self { harnesses, included })
    }
}
