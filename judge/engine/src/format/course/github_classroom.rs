//! The tests of a GitHub Classroom assignment, as the action `education/autograding` and the newer graders run them.

use std::collections::BTreeSet;
use std::time::Duration;

use bytesize::ByteSize;

use super::autograding::{self, Definition};
use super::layout::{CourseTest, Layout};
use super::shell::Command;
use super::{installs, javascript_regex, ownership, shell, workflow};
use crate::error::{Error, Result};
use crate::format::teacher_files::Rules;
use crate::format::test_usage::is_source;
use crate::hash::Tree;
use crate::ignored::{self, base_name};
use crate::location::Location;
use crate::paths::{ending, inside};
use crate::problem::{
    Aggregation, Assignment, Comparison, Constants, Group, Input, Invocation, Method, Output, OutputCheck,
    Script, ShellLine, read_tree,
};
use crate::text;

/// A test's command often compiles too, and GitHub sets no limit of its own.
const MEMORY: ByteSize = ByteSize::gib(2);
/// With one of these files, a student could change how the teacher's tests are found and run.
const TEST_SETTINGS: &str = "**/{conftest.py,pytest.ini,.pytest.ini,pytest.toml,tox.ini,setup.cfg,pyproject.toml,jest.config.*,.npmrc}";
const TEST_RUNNERS: &str = "{pytest,unittest,doctest,sitecustomize}{,.py}";

/// Whether the folder has a file that defines tests.
pub(super) fn is_in(folder: &Location) -> bool {
    let workflow = || folder.join(workflow::FILE).text().unwrap_or_default();
    folder.join(autograding::FILE).is_file() || text::decode(&workflow()).contains("-grader@")
}

/// If all that GitHub runs is a framework's unit tests, the judge can run those itself. This is then their group.
pub(super) fn group_of_unit_tests(definitions: &[Definition]) -> Option<Group> {
    let [only] = definitions else { return None };
    let is_junit =
        regex!(r"^(?:mvn|gradle|\./mvnw|\./gradlew)(?: +(?:-[\w-]+|clean))* +test(?: +-[\w-]+)*\s*$")
            .is_match(&only.run);
    (only.is_pytest || is_junit).then(|| Group {
        name: "tests".to_owned(),
        points: only.points,
        aggregation: if is_junit && only.points.is_some() { Aggregation::All } else { Aggregation::Sum },
        patterns: vec!["*".to_owned()],
        place: only.file.clone(),
        ..Group::default()
    })
}

/// Makes the layout of the tests with these `definitions`, and adds the hidden files that they need to the teacher's `tree`.
pub(super) fn read(
    folder: &Location,
    definitions: &[Definition],
    tree: &mut Tree,
    rules: &Rules,
) -> Result<Layout> {
    add_hidden_files(folder, tree)?;
    let lines = definitions.iter().flat_map(|test| test.setup.iter().chain([&test.run]));
    let lines = Vec::from_iter(lines.map(String::as_str));
    let commands = Vec::from_iter(lines.iter().copied().flat_map(shell::commands));
    refuse_unusable(&commands, tree, rules).map_err(|cause| Error::file(&definitions[0].file, cause))?;
    ownership::remove_solutions(tree, &lines, rules);
    ownership::remove_leftover_outputs(tree, &commands);
    let has_points = definitions.iter().any(|test| test.points.is_some());
    let provided = ownership::checkers(tree, &lines);
    let mut layout = Layout { memory: Some(MEMORY), provided, ..Layout::default() };

    for (definition, number) in definitions.iter().zip(1..) {
        let name = Vec::from_iter(definition.name.split_whitespace()).join(" ");
        let name = if name.is_empty() { format!("{number}") } else { name };
        let place = format!("{}: test {name:?}", definition.file);
        let script = script(definition, tree).map_err(|cause| Error::file(&place, cause))?;
        let script = Script { place, ..script };
        let points = definition.points.or(has_points.then_some(0.0));
        let timeout = Some(Duration::from_secs_f64(definition.minutes * 60.0));
        layout.tests.push(CourseTest { name, points, timeout, script, ..CourseTest::default() });
    }
    let mut exercises = ownership::exercises(definitions, tree);
    exercises.retain(|path| !rules.provides(path));
    tree.retain(|path, _| !exercises.contains(path));
    layout.dropped = dropped(tree);
    let named = layout.tests.iter().flat_map(CourseTest::lines).flat_map(shell::paths);
    let is_students = |path: &&str| {
        regex!(r"^\w[\w/.-]*$").is_match(path)
            && is_source(path)
            && !ignored::is_for_tests(path)
            && !tree.contains_key(*path)
    };
    layout.expected = named.filter(is_students).map(str::to_owned).chain(exercises).collect();
    Ok(layout)
}

/// Fails if the tests' `commands` need what neither the teacher's `tree` nor a submission has.
fn refuse_unusable(commands: &[Command], tree: &Tree, rules: &Rules) -> Result<(), String> {
    let of_git = commands.iter().filter(|command| command.program() == "git");
    let verbs = BTreeSet::from_iter(of_git.filter_map(|command| command.call().get(1)).map(String::as_str));
    let reads_history =
        ["log", "rev-list", "shortlog", "branch", "tag", "show"].iter().any(|&verb| verbs.contains(verb));
    if reads_history && !verbs.contains("init") {
        return Err("`git` needs a repository's history, which is no part of a submission".to_owned());
    }
    match ownership::missing_checker(commands, tree).filter(|path| !rules.required.contains(path)) {
        Some(path) => Err(format!(
            "it starts {path}, which the folder lacks; if students write it, name it in `required` under [build] \
             in problem.toml"
        )),
        None => Ok(()),
    }
}

/// Does to the teacher's shell scripts that the tests start what is done to the tests' own lines.
pub(super) fn take_installs_out_of_scripts(
    layout: &mut Layout,
    assignment: &mut Assignment,
    folder: &Location,
) -> Result<()> {
    let mut files = assignment.fallback.clone();
    files.extend(assignment.provided.clone());
    let is_shell_script = |path: &&str| {
        let names_shell =
            |bytes: &Vec<u8>| regex!(r"^#![^\n]*\b(?:ba|da)?sh\b").is_match(&text::decode(bytes));
        ending(path) == "sh" || files.get(*path).is_some_and(names_shell)
    };
    for test in &mut layout.tests {
        let mut installed = BTreeSet::new();
        for path in test.lines().flat_map(shell::paths).filter(is_shell_script) {
            let Some(script) = assignment.provided.get_mut(path) else { continue };
            let kept = installs::take_out(&text::decode(&files[path]), &files, &mut installed);
            *script = kept.map_err(|cause| Error::file(folder.join(path), cause))?.into();
        }
        test.script.prerequisites.extend(installed);
    }
    Ok(())
}

fn script(test: &Definition, files: &Tree) -> Result<Script, String> {
    if test.is_pytest {
        return Err("the Python grader is supported only as the sole test; use [unit_tests] in problem.toml"
            .to_owned());
    } else if test.run.trim().is_empty() {
        return Err("it has no command to run".to_owned());
    }
    let mut installed = BTreeSet::new();
    let mut line = |text: &str| {
        installs::take_out(&text.replace("\r\n", "\n"), files, &mut installed).map(with_escapes_in_echo)
    };
    let setup = test.setup.iter().map(|text| line(text)).collect::<Result<Vec<_>, _>>()?;
    let setup = setup.into_iter().filter(|text| !regex!(r"^(?:true|&&|;|\s)*$").is_match(text));
    let command = Invocation::Shell(line(&test.run)?);
    // Without both an input and an output, only the exit status counts.
    let is_compared = !test.input.is_empty() || !test.output.is_empty();
    Ok(Script {
        prerequisites: installed.into_iter().collect(),
        before: setup.map(|text| ShellLine { text, must_succeed: true }).collect(),
        command,
        input: Input::Bytes(test.input.clone().into()),
        checks: is_compared.then(|| check(test)).transpose()?.into_iter().collect(),
        ..Script::default()
    })
}

/// GitHub's shell is dash, whose `echo` makes a line end of `\n`. That of bash has to be asked.
fn with_escapes_in_echo(line: String) -> String {
    let has_escapes =
        |command: &shell::Command| command.program() == "echo" && line[command.place.clone()].contains('\\');
    if shell::commands(&line).iter().any(has_escapes) { format!("shopt -s xpg_echo; {line}") } else { line }
}

fn check(test: &Definition) -> Result<OutputCheck, String> {
    let (method, expected) = match test.comparison.as_str() {
        "exact" => (Method::Exact, test.output.clone()),
        "" | "included" | "contains" => (Method::Contains, test.output.clone()),
        "regex" => (Method::Regex, javascript_regex::translate(&test.output)?),
        other => return Err(crate::error::unknown("comparison", other, &["exact", "included", "regex"])),
    };
    OutputCheck::new(Output::Stdout, Comparison { trims: true, ..method.into() }, expected.into())
}

/// Adds the tools' settings, and the scripts in `.github`. The definitions of the tests stay out of a submission's reach.
fn add_hidden_files(folder: &Location, tree: &mut Tree) -> Result<()> {
    let entries = std::fs::read_dir(std::path::Path::new(".").join(folder.path()))
        .map_err(|error| Error::io(folder, &error))?;
    let names = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    for name in names.filter(|name| ignored::is_course_setting(name)) {
        let place = folder.join(&name);
        for (path, bytes) in read_tree(&place, &Constants::default())? {
            let path = if place.is_dir() { inside(&name, &path) } else { name.clone() };
            let bytes = if ignored::is_script(&path, &bytes) { text::clean(bytes) } else { bytes };
            if path != autograding::FILE && !(place.is_dir() && ["yml", "yaml"].contains(&ending(&path))) {
                tree.insert(path, bytes);
            }
        }
    }
    Ok(())
}

/// The globs of the student's files that would take the place of the teacher's, or change how those are run.
fn dropped(tree: &Tree) -> Vec<String> {
    let mut globs = Vec::new();
    if tree.keys().any(|path| ignored::is_for_tests(path)) {
        globs.extend([TEST_SETTINGS, TEST_RUNNERS, "**/{test_*,*_test}.py", "**/*.{test,spec}.js"]);
    }
    if tree.contains_key("package.json") {
        globs.push("node_modules");
    }
    // `make` prefers these names.
    if tree.keys().any(|path| base_name(path).eq_ignore_ascii_case("makefile")) {
        globs.push("**/{GNUmakefile,makefile}");
    }
    globs.into_iter().map(String::from).collect()
}
