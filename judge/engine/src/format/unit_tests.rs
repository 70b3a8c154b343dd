//! A teacher's folder of unit tests, which needs no settings.

use std::time::Duration;

use bytesize::ByteSize;

use super::teacher_files::{self, Rules};
use super::{compiled_tests, java_tests};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored::{self, base_name};
use crate::location::Location;
use crate::paths::ending;
use crate::problem::{FrameworkName, Problem, UnitTests, matches};

/// A test's time and memory include those of its framework, so the defaults are above those of a contest.
const TIME: Duration = Duration::from_secs(5);
const MEMORY: ByteSize = ByteSize::mib(512);

/// What the problem's settings say about its unit tests. All else is detected.
#[derive(Default)]
pub(super) struct Choices {
    pub(super) framework: Option<FrameworkName>,
    /// The globs of the files of tests.
    pub(super) files: Vec<String>,
    pub(super) runs_skipped: Option<bool>,
}

/// Loads a folder without settings. It gives `None` if the folder has no unit tests.
pub(super) fn load(id: String, folder: Location) -> Result<Option<Problem>> {
    let mut problem = Problem::new(id, folder.clone(), folder);
    use_listed_tests(&mut problem);
    if add_to(&mut problem, &Choices::default(), &Rules::default())? {
        return Ok(Some(problem));
    }
    refuse_other_runners(&problem.folder).map(|()| None)
}

/// Gives the problem the unit tests in its folder and the teacher's files. It returns whether there are any.
pub(super) fn add_to(problem: &mut Problem, choices: &Choices, rules: &Rules) -> Result<bool> {
    let folder = &problem.folder;
    let mut tree = teacher_files::read(folder, rules)?;
    compiled_tests::take_out_of_rust_sources(folder, &mut tree)?;
    let Some((framework, files)) = find(folder, &tree, choices)? else { return Ok(false) };
    for (_, bytes) in tree.iter_mut().filter(|(path, _)| ending(path) == "py") {
        replace_gradescope_paths(bytes);
    }
    // Exercism marks most tests as skipped, and its own tester runs them all.
    let is_exercism = super::exercism::FOLDERS.iter().any(|name| folder.join(name).is_dir());
    let runs_skipped = choices.runs_skipped.unwrap_or(is_exercism);
    problem.assignment = teacher_files::sort(folder, tree, &files, rules)?;
    if framework == FrameworkName::Cargo {
        compiled_tests::expect_rust_library(&mut problem.assignment);
    }
    problem.assignment.unit_tests =
        Some(UnitTests { framework, files, runs_skipped, driver: Default::default() });
    problem.tests.listed.awaits_discovery = true;
    Ok(true)
}

/// Sets what holds for every problem whose tests each bring their own checks.
pub(super) fn use_listed_tests(problem: &mut Problem) {
    problem.tests.usual.checks.clear();
    problem.validation.needs_answers = false;
    problem.limits.run.time.get_or_insert(TIME);
    problem.limits.run.memory.get_or_insert(MEMORY);
}

/// Tests for Gradescope name its folders of the teacher's and the student's files. Here both are the working folder.
fn replace_gradescope_paths(source: &mut Vec<u8>) {
    if let Ok(text) = str::from_utf8(source) {
        *source = regex!(r"/autograder/(?:submission|source)\b").replace_all(text, ".").into_owned().into();
    }
}

/// The framework of the tests among these files, and the paths of those that define them.
fn find(folder: &Location, tree: &Tree, choices: &Choices) -> Result<Option<(FrameworkName, Vec<String>)>> {
    let mut found: Vec<(FrameworkName, &String)> = Vec::new();
    let java = java_tests::files(tree);
    for (path, bytes) in tree {
        let is_chosen = choices.files.iter().any(|glob| matches(glob, path));
        if java.contains(path) && (is_chosen || choices.files.is_empty()) {
            found.push((FrameworkName::Junit, path));
        } else if is_chosen || (choices.files.is_empty() && ignored::is_for_tests(path)) {
            let text = String::from_utf8_lossy(bytes);
            found.extend(framework_of(path, &text, is_chosen).map(|framework| (framework, path)));
        }
    }
    // pytest also runs the tests of unittest.
    let has_conftest = tree.keys().any(|path| base_name(path) == "conftest.py");
    let needs_pytest = |&(framework, _): &(FrameworkName, _)| {
        framework == FrameworkName::Pytest || (framework == FrameworkName::Unittest && has_conftest)
    };
    let detected = match found.iter().any(needs_pytest) {
        true => Some(FrameworkName::Pytest),
        false => found.first().map(|&(framework, _)| framework),
    };
    let Some(framework) = choices.framework.or(detected) else { return Ok(None) };
    let (own, others): (Vec<_>, Vec<_>) =
        found.iter().partition(|(other, _)| other.language() == framework.language());
    if let (None, [(_, path), ..], [(_, other), ..]) = (choices.framework, &own[..], &others[..]) {
        let cause = format!(
            "{other} has tests in another language; choose by `framework` under [unit_tests] in problem.toml"
        );
        return Err(Error::file(folder.join(path), cause));
    }
    let files: Vec<String> = own.into_iter().map(|(_, path): (_, &String)| path.clone()).collect();
    Ok((!files.is_empty()).then_some((framework, files)))
}

/// The framework of the tests that this file defines, if it defines any. Unless it `is_chosen`, it must also have a
/// name that the framework looks for.
fn framework_of(path: &str, text: &str, is_chosen: bool) -> Option<FrameworkName> {
    match ending(path) {
        "py" if is_chosen || regex!(r"^test|_tests?\.py$").is_match(base_name(path)) => {
            python_framework(text)
        }
        "js" | "mjs" | "cjs" => regex!(r#"["']node:test["']"#).is_match(text).then_some(FrameworkName::Node),
        _ if ignored::is_framework(path) && !is_chosen => None,
        "c" => compiled_tests::is_for_unity(text).then_some(FrameworkName::Unity),
        "cpp" | "cc" | "cxx" => compiled_tests::is_for_catch2(text).then_some(FrameworkName::Catch2),
        "rs" => compiled_tests::is_for_cargo(path, text).then_some(FrameworkName::Cargo),
        _ => None,
    }
}

/// Fails if the folder has tests in JavaScript that are written for another runner than Node's own.
fn refuse_other_runners(folder: &Location) -> Result<()> {
    let tree = teacher_files::read(folder, &Rules::default())?;
    let has_tests = regex!(r"(?m)^\s*x?(?:describe|it|test)(?:\.\w+)?\s*\(");
    let is_script = |path: &str| regex!(r"\.[cm]?[jt]sx?$").is_match(path) && ignored::is_for_tests(path);
    let mut scripts = tree.iter().filter(|(path, _)| is_script(path));
    let Some((path, _)) = scripts.find(|(_, bytes)| has_tests.is_match(&String::from_utf8_lossy(bytes)))
    else {
        return Ok(());
    };
    let cause = "its tests are for a runner such as Jest, Mocha or Vitest, and not JavaScript for node:test; \
                 to use that runner, give its `command` and `report` under [unit_tests] in problem.toml";
    Err(Error::file(folder.join(path), cause))
}

fn python_framework(text: &str) -> Option<FrameworkName> {
    let is_pytest = regex!(
        r"(?m)^(?:import pytest|from pytest\b|(?:async )?def test_|class Test\w*(?:\((?:object)?\))?:)"
    );
    let is_unittest = regex!(r"(?m)^class \w+\([^)]*Test").is_match(text);
    match is_unittest && !is_pytest.is_match(text) {
        true => Some(FrameworkName::Unittest),
        false => (is_unittest || text.contains("def test")).then_some(FrameworkName::Pytest),
    }
}
