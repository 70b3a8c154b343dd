//! The layouts in which courses publish their tests: OSTEP's and GitHub Classroom's.
//!
//! A reader gives a `Layout`, whose tests are shell lines. This file makes the problem's assignment of it.

mod autograding;
mod github_classroom;
mod installs;
mod javascript_regex;
mod layout;
mod ostep;
mod ownership;
mod shell;
mod temporary;
mod workflow;

use std::collections::BTreeSet;

use self::layout::CourseTest;
pub(super) use self::layout::Layout;
use super::teacher_files::{self, Rules};
use super::unit_tests::{self, Choices};
use crate::config::{Config, Language};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored;
use crate::location::Location;
use crate::problem::{Problem, matches};

/// Each test's hash covers those before it, and a hidden one runs them again.
const MOST_TESTS: usize = 2000;

/// What the problem's settings say about the build.
#[derive(Default)]
pub(super) struct Build<'a> {
    pub(super) command: Option<&'a str>,
    pub(super) flags: &'a [String],
}

/// Whether the folder has the files of one of the layouts.
pub(super) fn is_in(folder: &Location) -> bool {
    ostep::is_in(folder) || github_classroom::is_in(folder)
}

/// Loads a folder without settings. It gives `None` if the folder has no tests in one of the layouts.
pub(super) fn load(id: String, folder: Location) -> Result<Option<Problem>> {
    let mut problem = Problem::new(id, folder.clone(), folder);
    let Some(layout) = read(&mut problem, &Rules::default(), &Build::default())? else { return Ok(None) };
    unit_tests::use_listed_tests(&mut problem);
    layout.add_to(&mut problem);
    Ok(Some(problem))
}

/// Gives the problem the teacher's files, the build and the limits of its folder's layout. The tests are still to be
/// added, once the problem's groups are known.
pub(super) fn read(problem: &mut Problem, rules: &Rules, build: &Build) -> Result<Option<Layout>> {
    let folder = problem.folder.clone();
    if !is_in(&folder) {
        return Ok(None);
    }
    let is_ostep = ostep::is_in(&folder);
    let definitions = if is_ostep { Vec::new() } else { workflow::read(&folder)? };
    if !is_ostep && definitions.is_empty() {
        return Ok(None);
    } else if let Some(group) = github_classroom::group_of_unit_tests(&definitions)
        && unit_tests::add_to(problem, &Choices::default(), rules)?
    {
        problem.tests.listed.groups.push(group);
        problem.assignment.command = build.command.map(str::to_owned);
        return Ok(Some(Layout::default()));
    } else if definitions.len() > MOST_TESTS {
        return Err(Error::file(
            &definitions[0].file,
            format!("it has more than the limit of {MOST_TESTS} tests"),
        ));
    }
    let mut tree = teacher_files::read(&folder, rules)?;
    let mut layout = match is_ostep {
        true => {
            ownership::remove_solutions(&mut tree, &[], rules);
            ostep::read(&folder, &mut tree, build.flags)?
        }
        false => github_classroom::read(&folder, &definitions, &mut tree, rules)?,
    };
    add_assignment(problem, &layout, tree, rules)?;
    if !is_ostep {
        github_classroom::take_installs_out_of_scripts(&mut layout, &mut problem.assignment, &folder)?;
    }
    temporary::move_files(&mut layout, &mut problem.assignment.provided, &folder)?;
    let steps = [build.command.or(layout.build.as_deref()), layout.preparation.as_deref()];
    problem.assignment.command =
        steps.into_iter().flatten().map(str::to_owned).reduce(|first, then| first + "\n" + &then);
    set_limits(problem, &mut layout);
    for test in &mut layout.tests {
        test.script.needs = test.tools().into_iter().collect();
    }
    Ok(Some(layout))
}

fn add_assignment(problem: &mut Problem, layout: &Layout, tree: Tree, rules: &Rules) -> Result<()> {
    // An `a.out` is the teacher's compiled solution, and no expected output.
    let is_provided = |path: &&String| {
        layout.provided.iter().any(|glob| matches(glob, path))
            && !rules.required.contains(path)
            && (ignored::is_for_tests(path) || !ignored::is_build_product(path, &tree[*path]))
    };
    let provided = tree.keys().filter(is_provided).chain(&rules.provided).cloned().collect();
    let rules = Rules { provided, required: rules.required.clone(), ..Rules::default() };
    let mut assignment = teacher_files::sort(&problem.folder, tree, &[], &rules)?;
    let expected = BTreeSet::from_iter(assignment.expected.iter().chain(&layout.expected));
    assignment.expected =
        expected.into_iter().filter(|path| !assignment.provided.contains_key(*path)).cloned().collect();
    assignment.dropped.clone_from(&layout.dropped);
    if assignment.expected.is_empty() {
        let lines = layout.tests.iter().flat_map(CourseTest::lines);
        assignment.mentioned = ownership::named_files(lines, &assignment.provided);
    }

    let tools: BTreeSet<String> = layout.tests.iter().flat_map(CourseTest::tools).collect();
    let is_used = |language: &&Language| {
        let own = [language.compile(), language.run()].into_iter().filter_map(<[String]>::first);
        own.chain([&language.id]).any(|program| tools.contains(program))
            || (language.id == "python" && tools.contains("pytest"))
    };
    let used = Config::built_in().languages.iter().filter(is_used).map(|language| language.id.clone());
    let others: Vec<String> = used.filter(|id| !assignment.toolchains.contains(id)).collect();
    assignment.toolchains.extend(others);
    problem.assignment = assignment;
    Ok(())
}

/// The longest timeout becomes the problem's time limit. A limit in the problem's settings replaces them all.
fn set_limits(problem: &mut Problem, layout: &mut Layout) {
    let limits = &mut problem.limits.run;
    limits.memory = limits.memory.or(layout.memory);
    if limits.time.is_none() {
        limits.time = layout.tests.iter().filter_map(|test| test.timeout).max();
        for test in &mut layout.tests {
            test.script.limits.time = test.timeout.filter(|&timeout| Some(timeout) < limits.time);
        }
    }
}
