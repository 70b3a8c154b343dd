//! The tests of the projects of "Operating Systems: Three Easy Pieces", as its `tester/run-tests.sh` runs them.
//!
//! `tests/N.run` is a shell line, whose output, errors and status must equal `N.out`, `N.err` and `N.rc`.

use std::collections::BTreeSet;

use super::layout::{CourseTest, Layout};
use super::shell::{self, Command};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored::base_name;
use crate::location::Location;
use crate::paths::{ending, is_within, join};
use crate::problem::{Invocation, Method, Output, OutputCheck, Script, ShellLine, Status, matches};
use crate::text;

const FOLDER: &str = "tests";
/// The tester makes this folder, and the tests write into it.
const OUTPUTS: &str = "tests-out";
/// This script runs once, before all tests.
const PREPARATION: &str = "tests/pre";
const BUILD: &str = include_str!("build.sh");

/// The files in the folder of tests.
struct Reader<'a> {
    folder: &'a Location,
    files: Tree,
    /// The tester runs all lines in one shell, so these commands from earlier lines hold for the later ones.
    settings: String,
    /// The paths of the programs that the tests start.
    programs: BTreeSet<String>,
}

pub(super) fn is_in(folder: &Location) -> bool {
    let entries = folder.join(FOLDER).entries().unwrap_or_default();
    entries.iter().any(|file| number_of_test(&format!("{FOLDER}/{}", file.name())).is_some())
}

/// Reads the tests, and takes their files out of the teacher's `tree`. The `flags` are for the compiler.
pub(super) fn read(folder: &Location, tree: &mut Tree, flags: &[String]) -> Result<Layout> {
    let (files, others) = std::mem::take(tree).into_iter().partition(|(path, _)| is_within(path, FOLDER));
    *tree = others;
    let mut reader = Reader { folder, files, settings: String::new(), programs: BTreeSet::new() };
    reader.undo_windows_line_ends();
    let preparation = reader.read_preparation()?;
    let numbers: BTreeSet<u32> = reader.files.keys().filter_map(|path| number_of_test(path)).collect();
    let tests = numbers.iter().map(|&number| reader.test(number)).collect::<Result<_>>()?;
    let mut layout = Layout { tests, ..Layout::default() };

    // A path with an ending is that of a script, which needs no build.
    let Reader { files, mut programs, .. } = reader;
    programs.retain(|path| !is_within(path, FOLDER) && ending(path).is_empty() && !path.contains('/'));
    tree.retain(|path, _| !is_within(path, OUTPUTS) && !programs.contains(path));
    for (path, bytes) in files {
        let owner = regex!(r"^tests/(\d+)").captures(&path).and_then(|found| found[1].parse().ok());
        let is_prepared = !is_expected(&path) && shell::paths(&preparation).any(|glob| matches(glob, &path));
        if is_prepared || owner.is_none_or(|owner| !numbers.contains(&owner)) && !is_expected(&path) {
            tree.insert(path, bytes);
        } else {
            add_input(&mut layout, path, bytes, owner);
        }
    }
    layout.opening.push(format!("mkdir -p {OUTPUTS}"));
    layout.expected = programs.iter().map(|program| format!("{program}.c")).collect();
    layout.dropped =
        [FOLDER, OUTPUTS].map(String::from).into_iter().chain(programs.iter().cloned()).collect();
    layout.provided.push(FOLDER.to_owned());
    let builds_itself = shell::commands(&preparation).iter().any(is_compiler);
    layout.build = (!programs.is_empty() && !builds_itself).then(|| build_script(&programs, flags));
    layout.preparation = (!preparation.is_empty()).then(|| format!("mkdir -p {OUTPUTS}; bash {PREPARATION}"));
    Ok(layout)
}

/// Gives a file to the test whose number it has, and to those that name it. An expected output is only given to the latter.
fn add_input(layout: &mut Layout, path: String, bytes: Vec<u8>, owner: Option<u32>) {
    let is_expected = is_expected(&path);
    for test in &mut layout.tests {
        let is_own = owner.is_some_and(|owner| test.name == owner.to_string());
        let is_named = test
            .lines()
            .flat_map(shell::paths)
            .any(|word| word == path || (!is_expected && matches(word, &path)));
        if is_expected && is_named {
            std::sync::Arc::make_mut(&mut test.script.files).insert(path.clone(), bytes.clone());
        } else if !is_expected && (is_own || is_named) {
            test.inputs.push(path.clone());
        }
    }
    if !is_expected {
        layout.inputs.insert(path, bytes);
    }
}

impl Reader<'_> {
    /// Outputs are compared byte for byte, and may have CRLF on purpose. Only the tester's own lines show that the whole
    /// folder has been converted.
    fn undo_windows_line_ends(&mut self) {
        let is_converted = |(path, bytes): (&String, &Vec<u8>)| {
            ["run", "rc"].contains(&ending(path)) && *text::cleaned(bytes) != **bytes
        };
        if self.files.iter().any(is_converted) {
            self.files.values_mut().for_each(|bytes| *bytes = text::clean(std::mem::take(bytes)));
        }
    }

    fn text(&self, path: &str) -> Option<String> {
        self.files.get(path).map(|bytes| String::from_utf8_lossy(&text::cleaned(bytes)).into_owned())
    }

    fn error(&self, path: &str, cause: impl std::fmt::Display) -> Error {
        Error::file(self.folder.join(path), cause)
    }

    fn read_preparation(&mut self) -> Result<String> {
        let script = self.text(PREPARATION).unwrap_or_default();
        self.files
            .entry(PREPARATION.to_owned())
            .and_modify(|bytes| *bytes = format!("#!/bin/bash\n{script}").into());
        if let Some(path) = written_by(&script).find(|path| is_expected(path)) {
            return Err(
                self.error(PREPARATION, format!("it writes {path}; do that in the test's own .pre file"))
            );
        }
        self.learn_from(PREPARATION, &script)?;
        Ok(script)
    }

    /// Reads a line as `eval $(cat FILE)` does, which makes one space of all white space.
    fn line(&mut self, path: &str) -> Result<Option<String>> {
        let Some(text) = self.text(path) else { return Ok(None) };
        let own = Vec::from_iter(text.split_ascii_whitespace()).join(" ");
        let line = format!("{}{own}", self.settings);
        self.learn_from(path, &own)?;
        Ok(Some(line))
    }

    /// Notes the settings that the `line` in the file at `path` makes, and the programs that it starts.
    fn learn_from(&mut self, path: &str, line: &str) -> Result<()> {
        let mut current = Some(String::new());
        for command in shell::commands(line) {
            let is_assignment =
                command.call().is_empty() && command.words.iter().all(|word| word.contains('='));
            let within = |path: &str| join(current.as_deref()?, path);
            match (command.program(), command.call()) {
                ("cd", [_, folder]) => current = within(folder),
                (program, _)
                    if is_assignment || ["export", "unset", "ulimit", "umask"].contains(&program) =>
                {
                    self.settings += &format!("{}; ", &line[command.place.clone()]);
                }
                (program, _) if program.starts_with('.') && program.contains('/') && current.is_some() => {
                    let cause = format!(
                        "it starts {program}, which lies outside the project's folder; move that into it"
                    );
                    let inner = within(program).ok_or_else(|| self.error(path, cause))?;
                    self.programs.insert(inner);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn test(&mut self, number: u32) -> Result<CourseTest> {
        let path = |ending: &str| format!("{FOLDER}/{number}.{ending}");
        let optional = |text: String| ShellLine { text, must_succeed: false };
        let before = self.line(&path("pre"))?;
        let command = self.line(&path("run"))?.unwrap_or_default();
        let after = self.line(&path("post"))?;
        let status = self.expected(&path("rc"))?;
        let status = String::from_utf8_lossy(&status).trim().parse::<u8>();
        let status = status.map_err(|_| self.error(&path("rc"), "it holds no exit status from 0 to 255"))?;

        let mut outputs = vec![(Output::Stdout, path("out")), (Output::Stderr, path("err"))];
        if self.files.contains_key(&path("other")) {
            outputs.push((Output::File(format!("{OUTPUTS}/{number}.other")), path("other")));
        }
        let mut checks = Vec::new();
        for (output, path) in outputs {
            let is_made = before.iter().flat_map(|line| written_by(line)).any(|written| written == path);
            let expected = if is_made { Vec::new() } else { self.expected(&path)? };
            let made_at = is_made.then_some(path);
            checks.push(OutputCheck { output, comparison: Method::Exact.into(), expected, made_at });
        }
        let script = Script {
            place: self.folder.join(path("run")).to_string(),
            before: before.into_iter().map(optional).collect(),
            command: Invocation::Shell(command),
            status: Status::Is(status.into()),
            checks,
            after: after.into_iter().map(optional).collect(),
            ..Script::default()
        };
        let description = self.text(&path("desc")).unwrap_or_default();
        let title = Vec::from_iter(description.split_whitespace()).join(" ");
        let title = (!title.is_empty()).then_some(title);
        Ok(CourseTest { name: number.to_string(), title, script, ..CourseTest::default() })
    }

    fn expected(&self, path: &str) -> Result<Vec<u8>> {
        let cause = "no such file; every test needs its .out, .err and .rc, even if they are empty";
        self.files.get(path).cloned().ok_or_else(|| self.error(path, cause))
    }
}

fn number_of_test(path: &str) -> Option<u32> {
    regex!(r"^tests/(0|[1-9]\d*)\.run$").captures(path)?[1].parse().ok()
}

/// Whether the file is the tester's own, and no input of a test.
fn is_expected(path: &str) -> bool {
    regex!(r"^tests/\d+\.(?:out|err|rc|other|run|desc|pre|post)$").is_match(path)
}

/// The paths to which the `line` redirects an output.
fn written_by(line: &str) -> impl Iterator<Item = &str> {
    line.split('>').skip(1).filter_map(|rest| shell::paths(rest).next())
}

fn is_compiler(command: &Command) -> bool {
    ["make", "gcc", "g++", "cc", "c++", "clang", "clang++"].contains(&base_name(command.program()))
}

fn build_script(programs: &BTreeSet<String>, flags: &[String]) -> String {
    let programs = shlex::try_join(programs.iter().map(String::as_str)).unwrap_or_default();
    let flags = shlex::try_join(flags.iter().map(String::as_str)).unwrap_or_default();
    format!("programs=({programs})\nflags=({flags})\n{BUILD}")
}
