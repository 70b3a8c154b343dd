//! Has a framework list a problem's unit tests, and gives the suite that the options select.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::context::Context;
use super::other_runner;
use crate::config::Selection;
use crate::error::{Error, Result};
use crate::frameworks::Teacher;
use crate::paths::{stem, without_ending};
use crate::problem::{Action, Case, ListedTest, MOST_TESTS, Suite, TestSettings, too_many_tests};

/// Lists the problem's unit tests, if it has any. Until then, the problem's summary and points are without them.
pub fn discover(context: &Context) -> Result<()> {
    let problem = context.problem;
    let discovered = &problem.tests.listed.discovered;
    if discovered.get().is_some() {
        return Ok(());
    }
    let tests = match (&problem.assignment.other_runner, teacher(context)?) {
        (Some(runner), _) => other_runner::list(context, runner)?
            .into_iter()
            .map(|case| listed(case, "tests".to_owned()))
            .collect(),
        (None, Some(teacher)) => tests_of_framework(context, &teacher)?,
        (None, None) => return Ok(()),
    };
    discovered.get_or_init(|| tests);
    Ok(())
}

/// The tests of each file form a group.
fn tests_of_framework(context: &Context, teacher: &Teacher) -> Result<Vec<ListedTest>> {
    let cases = teacher.framework().list(teacher)?;
    let files = &teacher.tests.files;
    if cases.is_empty() {
        return Err(teacher.fault(&files[0], "it defines no test that is not skipped"));
    } else if cases.len() > MOST_TESTS {
        return Err(too_many_tests(&context.problem.folder));
    }
    let mut ids = BTreeSet::new();
    for case in &cases {
        if !ids.insert(&case.id) {
            return Err(teacher.fault(&case.file, format!("two tests are called {}", case.name)));
        } else if case.weight.is_some_and(|weight| !(0.0..=1e15).contains(&weight)) {
            let cause = format!("the weight of {} must be a number from 0 to 1e15", case.name);
            return Err(teacher.fault(&case.file, cause));
        }
    }
    let stems: BTreeSet<&str> = files.iter().map(|file| stem(file)).collect();
    let in_group = |case: Case| {
        let group = match stems.len() == files.len() {
            true => stem(&case.file).to_owned(),
            false => without_ending(&case.file).replace('/', "."),
        };
        listed(case, group)
    };
    Ok(cases.into_iter().map(in_group).collect())
}

fn listed(case: Case, group: String) -> ListedTest {
    ListedTest {
        name: case.name.clone(),
        group,
        points: case.weight,
        hidden: case.hidden,
        input: Vec::new(),
        settings: TestSettings {
            title: case.title.clone(),
            checks: Vec::new(),
            action: Action::Unit(Arc::new(case)),
            ..TestSettings::default()
        },
    }
}

/// The tests that the options select.
pub(crate) fn selected_tests(context: &Context) -> Result<Suite> {
    let problem = context.problem;
    let selection = &context.options.tests;
    if !matches!(selection, Selection::Own) && problem.tests.usual.checks.is_empty() {
        return Err(Error::Request(format!("{} can only be judged on its own tests", problem.id())));
    }
    discover(context)?;
    problem.tests.select(selection)
}

/// There is none if the problem has no unit tests.
pub(super) fn teacher<'a, 'c>(context: &'a Context<'c>) -> Result<Option<Teacher<'a, 'c>>> {
    let assignment = &context.problem.assignment;
    let Some(tests) = &assignment.unit_tests else { return Ok(None) };
    let language = context.config().language(tests.framework.language())?;
    let limits = context.limits(Some(language));
    Ok(Some(Teacher { programs: &context.programs, assignment, tests, language, limits }))
}
