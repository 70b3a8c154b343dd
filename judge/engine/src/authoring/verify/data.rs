//! Checks that the inputs are valid, that the answers are current, and that no test is there twice.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::findings::Verification;
use super::validators::JUNK_LINE;
use crate::authoring::generate::check_test_data;
use crate::error::{Error, Result};
use crate::hash::Key;
use crate::problem::{Role, SelfTest, Test, TestData};
use crate::results::TestKind;
use crate::run::{Context, Preparation, PreparedSuite};
use crate::scoring::Aggregate;
use crate::text::DATA_LIMIT;
use crate::validator::run_input_validator;

/// A reference that hangs takes a minute on each test, so the work ends when a program has failed on this many.
const MOST_FAILURES: usize = 3;

/// Returns the suite, unless some test of it cannot be run.
pub(super) fn check(context: &Context, found: &mut Verification) -> Result<Option<PreparedSuite>> {
    let problem = context.problem;
    let Some(suite) = found.or_fault("inputs", problem.tests.own())? else { return Ok(None) };
    found.tests = suite.tests.len();
    if let Some(warning) = problem.verification.suite_warning {
        found.warn("problem", warning);
    }
    let errors = Mutex::new(BTreeMap::new());
    let failures = AtomicUsize::new(0);
    let keep = |test: &Test, error: Error| {
        let is_last =
            matches!(error, Error::Failed(_)) && failures.fetch_add(1, Relaxed) + 1 >= MOST_FAILURES;
        errors.lock().unwrap_or_else(PoisonError::into_inner).insert(test.name.clone(), error.clone());
        if is_last { Err(error) } else { Ok(()) }
    };
    let prepared = PreparedSuite::recovering(context, suite, Preparation::FOR_REUSE, context.listener, keep);
    let suite = if failures.into_inner() < MOST_FAILURES {
        Some(prepared?)
    } else {
        found.warn("inputs", format!("after {MOST_FAILURES} failures, the remaining tests were not made"));
        None
    };
    let errors = errors.into_inner().unwrap_or_else(PoisonError::into_inner);
    let is_whole = errors.is_empty();
    for error in errors.into_values() {
        let check = if let Error::File { name, .. } = &error { check_of_file(name) } else { "inputs" };
        found.or_fault::<()>(check, Err(error))?;
    }
    let Some(suite) = suite else { return Ok(None) };
    if is_whole && problem.has_inputs() {
        check_inputs(context, &suite, found)?;
    }
    if problem.tests.groups().is_some_and(|groups| !groups.is_empty())
        && let Some(generation) = found.or_fault("answers", check_test_data(context))?
    {
        for file in generation.outdated {
            found
                .fault(check_of_file(&file), format!("{file} is missing, or not what `judge gen` makes now"));
        }
        for file in generation.stray {
            found.fault("inputs", format!("{file} is not in problem.toml"));
        }
    }
    Ok(is_whole.then_some(suite))
}

/// The check that reports a fault in the file of this name.
fn check_of_file(name: &str) -> &'static str {
    if name.ends_with(".ans") { "answers" } else { "inputs" }
}

fn check_inputs(context: &Context, suite: &PreparedSuite, found: &mut Verification) -> Result<()> {
    let problem = context.problem;
    let mut validators = Vec::from_iter(problem.programs_in(Role::InputValidator));
    validators.retain(|&id| context.programs.get(id).is_ok());
    let validate = |test: &Test, input: &[u8]| {
        let data = TestData { input, answer: None, settings: &test.settings };
        validators
            .iter()
            .try_for_each(|&id| run_input_validator(&context.programs, id, data, &test.display_name()))
    };
    // The tests that are inputs come before the unit tests and the command-line tests.
    let is_input = |test: &&Test| test.settings.action.kind() == TestKind::Program;
    let indices = Vec::from_iter(0..suite.tests.iter().take_while(is_input).count());
    let checked = context.stage("validating the inputs", &indices, |&index| {
        let test = suite.get(index)?;
        let input = test.input()?;
        let mut key = Key::default();
        key.add(&input).add(format!("{:?} {:?}", test.settings.arguments, test.settings.files));
        // An interactor may take the whole test from its answer file or its arguments.
        if !problem.has_outputs() {
            test.settings.add_to(key.add(test.answer()?.unwrap_or_default()))?;
        }
        Ok((validate(&test, &input), key.name()))
    })?;
    let (results, keys): (Vec<_>, Vec<String>) = checked.into_iter().unzip();
    for result in results {
        found.or_fault("inputs", result)?;
    }
    check_repeats(suite, &keys, problem.verification.allows_repeats, found);

    if validators.is_empty() {
        if problem.puzzle().is_none() {
            found.warn("inputs", "no input validator was run, so the inputs are unchecked");
        }
        return Ok(());
    }
    if validate(&suite.tests[0], JUNK_LINE).is_ok() {
        found.warn("inputs", "the input validators admit a line of junk");
    }
    for (_, test) in
        problem.verification.self_tests.iter().filter(|(kind, _)| *kind == SelfTest::InvalidInput)
    {
        let input = test.file().map(|file| file.bytes(DATA_LIMIT)).transpose();
        if found.or_fault("inputs", input)?.flatten().is_some_and(|input| validate(test, &input).is_ok()) {
            found.fault(
                "inputs",
                format!("{}: it is meant to be invalid, but is admitted", test.display_name()),
            );
        }
    }
    Ok(())
}

/// Tests with equal `keys` are the same. A link repeats a test on purpose, and so may another subtask.
fn check_repeats(suite: &PreparedSuite, keys: &[String], are_allowed: bool, found: &mut Verification) {
    let groups = suite.scheme.listed();
    let has_subtasks = suite.scheme.aggregate != Aggregate::All
        && groups.iter().any(|group| group.maximum != Some(0.0) && group.aggregate != Aggregate::Sum);
    let is_sample = |test: &Test| test.name.split('/').any(|part| part.starts_with("sample"));
    let is_link = |index: &usize| suite.tests[*index].file().is_some_and(|file| file.path().is_symlink());
    let mut seen = BTreeMap::new();
    for (number, group) in groups.iter().enumerate() {
        for index in group.tests.clone().filter(|index| *index < keys.len() && !is_link(index)) {
            let first = *seen.entry((&keys[index], has_subtasks.then_some(number))).or_insert(index);
            if first != index {
                let [test, first] = [index, first].map(|index| &suite.tests[index]);
                let message = format!("{} is the same as {}", test.name, first.name);
                // Setters often repeat a sample, so that it counts towards the points.
                let report = if is_sample(first) == is_sample(test) && !are_allowed {
                    Verification::fault
                } else {
                    Verification::warn
                };
                report(found, "repeats", message);
            }
        }
    }
}
