//! Checks an output or solves an input, where the user names the files and there is no submission to run.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use super::context::Context;
use super::reference::{Solution, reference_answer, run_reference_within, validate_answer};
use crate::error::{Error, Result};
use crate::plugin::Validation;
use crate::problem::{Listing, Problem, Test, TestData};
use crate::results::Verdict;
use crate::text::{self, DATA_LIMIT, Document};
use crate::units::show_size;
use crate::validator::validate_input;

/// The result of checking one output.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Check {
    /// `AC`, `WA`, `OLE` for an output too large to read, or `JE` if the validator's program breaks down.
    pub verdict: Verdict,
    /// What the validator found.
    pub validation: Validation,
    /// What it found in the answer, if one was given.
    pub reference: Option<Validation>,
}

/// Validates `output`. A malformed input or a wrong `answer` is an error. Where an answer is needed and none is
/// given, it is that of the problem's test in the same file, or else the reference's.
pub fn check(
    context: &Context,
    input: &Document,
    output: &Document,
    answer: Option<&Document>,
) -> Result<Check> {
    with_input(context, input, |data, own| {
        let reference = answer.map(|answer| validate_answer(context, data, answer)).transpose()?.flatten();
        let unchecked = |verdict: Verdict, message: String| {
            let validation = Validation { message, ..Validation::default() };
            Ok(Check { verdict, validation, reference: reference.clone() })
        };
        let Ok(output) = output.bytes() else {
            let message =
                format!("the output is larger than the {} that can be checked", show_size(DATA_LIMIT));
            return unchecked(Verdict::OutputLimit, message);
        };
        let is_missing = answer.is_none() && context.problem.validation.needs_answers;
        let found = is_missing.then(|| find_answer(context, data, own, input.name())).transpose()?;
        let answer = answer.map(Document::bytes).transpose()?.or(found.as_deref());
        // An editor may have added a byte-order mark or CRLF. Line ends count only in an exact comparison.
        let output = match data.settings.matching() {
            Some(_) if answer == Some(output) => output.into(),
            Some(matching) if matching.keeps_spaces => text::unmarked(output),
            _ => text::cleaned(output),
        };
        match context.validate(TestData { answer, ..data }, &output, &input.name()) {
            Ok(validation) => Ok(Check { verdict: Verdict::of(&validation), validation, reference }),
            Err(Error::Failed(cause)) if context.problem.puzzle().is_none() => {
                unchecked(Verdict::JudgeError, cause)
            }
            Err(error) => Err(error),
        }
    })
}

/// Runs the reference. A built-in one is bounded by work unless it is given a time limit, and uses one thread
/// unless [`crate::Options::jobs`] is set.
pub fn solve(context: &Context, input: &Document, time_limit: Option<Duration>) -> Result<Solution> {
    let threads = context.options.jobs.unwrap_or(NonZeroUsize::MIN);
    with_input(context, input, |data, _| {
        run_reference_within(context, data, time_limit, threads)?.map_err(|fault| fault.about(input.name()))
    })
}

/// Validates the user's input and hands it to `work`, together with the problem's test in that file if there is one.
fn with_input<T>(
    context: &Context,
    input: &Document,
    work: impl FnOnce(TestData, Option<&Test>) -> Result<T>,
) -> Result<T> {
    let problem = context.problem;
    problem.expect_inputs()?;
    if !problem.has_outputs() {
        let cause = "is interactive or has several passes, so no single output answers it; use `judge run`";
        return Err(Error::Request(format!("{} {cause}", problem.id())));
    }
    let clean = problem.tests.usual.normalized(text::cleaned(input.bytes()?).into_owned(), input.name())?;
    let own = if problem.puzzle().is_none() { own_test_in(problem, Path::new(input.name())) } else { None };
    let settings = own.as_ref().map_or(&problem.tests.usual, |test| &test.settings);
    let data = TestData { input: &clean, answer: None, settings };
    validate_input(&context.programs, data, input.name())?;
    work(data, own.as_ref())
}

fn own_test_in(problem: &Problem, path: &Path) -> Option<Test> {
    let real = path.canonicalize().ok()?;
    let is_it = |test: &&Test| {
        let file = test.file().filter(|file| file.path().file_name() == real.file_name());
        file.is_some_and(|file| file.path().canonicalize().is_ok_and(|own| own == real))
    };
    match &problem.tests.listing {
        Listing::Stored(suite) => suite.tests.iter().find(is_it).cloned(),
        Listing::Groups(_) => problem.tests.own().ok()?.tests.iter().find(is_it).cloned(),
    }
}

fn find_answer(context: &Context, data: TestData, own: Option<&Test>, name: &str) -> Result<Vec<u8>> {
    match own.map(Test::answer_file).transpose()?.flatten() {
        Some(stored) => stored.into_bytes(),
        None if context.problem.has_reference() => reference_answer(context, data, name),
        None => {
            Err(Error::Request("this problem needs the answer to compare with; give --answer".to_owned()))
        }
    }
}
