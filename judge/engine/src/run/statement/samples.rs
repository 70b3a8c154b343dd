//! Chooses the samples that a statement shows.

use std::collections::HashSet;

use bytesize::ByteSize;
use judge_statement::Sample;

use crate::error::Result;
use crate::format::stored_samples;
use crate::location::Location;
use crate::problem::{Problem, Source, Suite, Test};
use crate::results::{Excerpt, TestKind};
use crate::run::context::Context;
use crate::run::prepared_suite::{Preparation, PreparedSuite, PreparedTest};
use crate::text;

/// These limits hold for tests that are meant as samples, by their folder or their name.
const MOST_SAMPLES: usize = 20;
const SAMPLE_LIMIT: ByteSize = ByteSize::kib(64);
/// These hold for any other tests that are not hidden.
const MOST_OTHERS: usize = 3;
const OTHER_LIMIT: ByteSize = ByteSize::kib(4);

/// Gives the samples of a problem whose tests have been prepared.
pub(in crate::run) fn of_prepared(problem: &Problem, suite: &PreparedSuite) -> Result<Vec<Sample>> {
    if let Some(samples) = in_sample_folder(problem) {
        return Ok(samples);
    }
    let samples =
        shown_tests(problem, &suite.tests).into_iter().map(|index| prepared(problem, &suite.get(index)?));
    samples.filter_map(Result::transpose).collect()
}

/// Gives the start of the input and of the answer, for the first few tests that are shown.
pub(in crate::run) fn excerpts(
    problem: &Problem,
    suite: &PreparedSuite,
) -> Result<Vec<(Excerpt, Option<Excerpt>)>> {
    let excerpt = |bytes: Vec<u8>| Excerpt::up_to(&bytes, OTHER_LIMIT.as_u64() as usize);
    let of_test = |index: usize| {
        let test = suite.get(index)?;
        let answer = shown_output(problem, &test).or(test.answer()?.map(text::clean));
        Ok((excerpt(test.input()?), answer.map(excerpt)))
    };
    shown_tests(problem, &suite.tests).into_iter().take(MOST_OTHERS).map(of_test).collect()
}

/// Gives the samples that are stored. One whose answer is not stored has none.
pub(super) fn stored(problem: &Problem) -> Vec<Sample> {
    in_sample_folder(problem).unwrap_or_else(|| {
        let tests = problem.tests.own().map(|suite| suite.tests).unwrap_or_default();
        let sample = |test: &Test| {
            let answer = test.answer_file().ok()?.map(|answer| answer.into_bytes()).transpose().ok()?;
            shown(problem, test, test.read_input().ok()?, answer)
        };
        shown_tests(problem, &tests).into_iter().filter_map(|index| sample(&tests[index])).collect()
    })
}

/// Gives the samples, and runs the problem's generator and reference for those that are not stored.
pub(super) fn made(context: &Context) -> Result<Vec<Sample>> {
    let problem = context.problem;
    let suite = problem.tests.own()?;
    let tests = Vec::from_iter(
        shown_tests(problem, &suite.tests).into_iter().map(|index| suite.tests[index].clone()),
    );
    let is_answer_made = problem.validation.needs_answers && problem.has_reference();
    let is_made = |test: &Test| {
        let is_generated = matches!(test.source, Source::Recipe(_))
            || test.named_files().is_some_and(|files| files.generator().is_some());
        let has_input = test.file().is_none_or(Location::is_file);
        is_generated || (is_answer_made && has_input && matches!(test.answer_file(), Ok(None)))
    };
    if problem.statements.sample_folder.is_some() || !tests.iter().any(is_made) {
        return Ok(stored(problem));
    }
    of_prepared(problem, &PreparedSuite::new(context, Suite { tests, ..suite }, Preparation::PLAIN, &|_| {})?)
}

fn in_sample_folder(problem: &Problem) -> Option<Vec<Sample>> {
    let folder = problem.folder.join(problem.statements.sample_folder.as_ref()?);
    let read = |file: &Location| small_text(file.bytes(SAMPLE_LIMIT).ok()?, SAMPLE_LIMIT);
    Some(stored_samples(problem, &folder, read).take(MOST_SAMPLES).collect())
}

/// Gives the positions of the tests that are shown. The files of an interactive test are not what the submission
/// reads and writes, so none of those is.
fn shown_tests(problem: &Problem, tests: &[Test]) -> Vec<usize> {
    let is_visible = |test: &Test| !test.hidden && test.settings.action.kind() == TestKind::Program;
    // A test that is in several groups is shown once.
    let mut seen = HashSet::new();
    let mut is_new = |test: &Test| test.identity().is_none_or(|identity| seen.insert(identity));
    let visible = (0..tests.len())
        .filter(|&index| problem.has_outputs() && is_visible(&tests[index]) && is_new(&tests[index]));
    let shown = visible
        .enumerate()
        .filter(|&(earlier, index)| earlier < MOST_OTHERS || is_named_as_sample(&tests[index]));
    shown.map(|(_, index)| index).take(MOST_SAMPLES).collect()
}

fn is_named_as_sample(test: &Test) -> bool {
    test.name.contains("sample") || test.name.contains("example")
}

fn prepared(problem: &Problem, test: &PreparedTest) -> Result<Option<Sample>> {
    Ok(shown(problem, test, test.input()?, test.answer()?))
}

/// A test that is too large is left out, since a part of it could not be tried.
fn shown(problem: &Problem, test: &Test, input: Vec<u8>, answer: Option<Vec<u8>>) -> Option<Sample> {
    let limit = if is_named_as_sample(test) { SAMPLE_LIMIT } else { OTHER_LIMIT };
    let answer = match shown_output(problem, test).or(answer) {
        Some(answer) => Some(small_text(answer, limit)?),
        None => None,
    };
    Some(Sample::Files(small_text(input, limit)?, answer))
}

/// The output that a package has for its statement, in place of the test's answer.
fn shown_output(problem: &Problem, test: &Test) -> Option<Vec<u8>> {
    test.file()?.with_extension(problem.tests.shown_output_ending?).text()
}

fn small_text(bytes: Vec<u8>, limit: ByteSize) -> Option<String> {
    (bytes.len() as u64 <= limit.as_u64()).then(|| String::from_utf8_lossy(&text::clean(bytes)).into_owned())
}
