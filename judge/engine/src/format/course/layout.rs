//! What the readers of the layouts find, and the list of tests that is made of it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;

use super::shell::{self, Command};
use crate::hash::Tree;
use crate::problem::{Action, Invocation, ListedTest, Script, ShellLine, Step, TestList, TestSettings};

const GROUP: &str = "tests";

/// A course's tests, which run in their order in one folder, and what they ask of the build.
#[derive(Default)]
pub(in crate::format) struct Layout {
    pub(super) tests: Vec<CourseTest>,
    /// These shell lines run before the first test.
    pub(super) opening: Vec<String>,
    /// The files that belong to single tests. They are in the folder from the first test on.
    pub(super) inputs: Tree,
    /// The script that builds a submission, unless the problem names a command.
    pub(super) build: Option<String>,
    /// This line runs after any build, as a part of it.
    pub(super) preparation: Option<String>,
    /// The globs of the teacher's files that replace the student's, beside the usual ones.
    pub(super) provided: Vec<String>,
    /// The paths of the files that the tests expect students to write.
    pub(super) expected: Vec<String>,
    /// The globs of the student's files that count for nothing.
    pub(super) dropped: Vec<String>,
    pub(super) memory: Option<ByteSize>,
}

#[derive(Default)]
pub(super) struct CourseTest {
    pub(super) name: String,
    pub(super) title: Option<String>,

    pub(super) points: Option<f64>,
    pub(super) timeout: Option<Duration>,
    /// The paths of those of the layout's inputs that it uses.
    pub(super) inputs: Vec<String>,
    pub(super) script: Script,
}

impl CourseTest {
    /// All of its shell lines.
    pub(super) fn lines(&self) -> impl Iterator<Item = &str> {
        let Script { before, command, after, .. } = &self.script;
        let own = if let Invocation::Shell(line) = command { Some(line) } else { None };
        before.iter().chain(after).map(|line| &line.text).chain(own).map(String::as_str)
    }

    /// The programs that must be installed for it.
    pub(super) fn tools(&self) -> BTreeSet<String> {
        let commands: Vec<Command> = self.lines().flat_map(shell::commands).collect();
        commands.iter().flat_map(Command::tools).map(str::to_owned).collect()
    }
}

impl Layout {
    /// Whether the judge works out how a submission is compiled.
    pub(in crate::format) fn compiles(&self) -> bool {
        self.build.is_some()
    }

    /// Adds the tests to a `list` that has all its groups. The visible tests run in a folder that never holds anything
    /// of a hidden test. The hidden ones run in another, each after all the tests that come before it.
    pub(in crate::format) fn add_to(&self, list: &mut TestList) {
        let listed = |test: &CourseTest| ListedTest {
            name: test.name.clone(),
            group: GROUP.to_owned(),
            points: test.points,
            settings: TestSettings {
                title: test.title.clone(),
                checks: Vec::new(),
                ..TestSettings::default()
            },
            ..ListedTest::default()
        };
        let is_hidden: Vec<bool> = self.tests.iter().map(|test| list.hides(&listed(test))).collect();
        let visible = self.tests.iter().zip(&is_hidden).filter(|(_, is_hidden)| !**is_hidden);
        let mut visible = self.steps(&Vec::from_iter(visible.map(|(test, _)| test))).into_iter();
        let all =
            if is_hidden.contains(&true) { self.steps(&Vec::from_iter(&self.tests)) } else { Vec::new() };
        let others = std::mem::take(&mut list.tests);
        for (index, test) in self.tests.iter().enumerate() {
            let Some(step) = (if is_hidden[index] { all.get(index).cloned() } else { visible.next() }) else {
                continue;
            };
            let mut listed = listed(test);
            listed.settings.action = Action::Script(step);
            list.tests.push(listed);
        }
        list.tests.extend(others);
    }

    fn steps(&self, tests: &[&CourseTest]) -> Vec<Step> {
        let mut scripts: Vec<Script> = tests.iter().map(|test| test.script.clone()).collect();
        if let Some(first) = scripts.first_mut() {
            let used: BTreeSet<&String> = tests.iter().flat_map(|test| &test.inputs).collect();
            let inputs = self.inputs.iter().filter(|(path, _)| used.contains(path));
            Arc::make_mut(&mut first.files).extend(inputs.map(|(path, bytes)| (path.clone(), bytes.clone())));
            let opening =
                self.opening.iter().map(|text| ShellLine { text: text.clone(), must_succeed: true });
            first.before.splice(..0, opening);
        }
        Step::sequence(scripts)
    }
}
