//! What the readers of the layouts find, and the list of tests that is made of it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;

use super::shell::{self, Command};
use crate::hash::Tree;
use crate::problem::{
    Action, Assignment, Invocation, ListedTest, Problem, Script, ShellLine, Step, TestSettings,
};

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
    /// It is known only once the problem's groups are.
    pub(super) is_hidden: bool,
}

impl CourseTest {
    /// Its entry in the problem's list, still without an action.
    fn listed(&self) -> ListedTest {
        let settings =
            TestSettings { title: self.title.clone(), checks: Vec::new(), ..TestSettings::default() };
        let name = self.name.clone();
        ListedTest { name, group: GROUP.to_owned(), points: self.points, settings, ..ListedTest::default() }
    }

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

    /// Adds the tests to a problem that has all its groups. The visible tests run in a folder that never holds anything
    /// of a hidden test. The hidden ones run in another, each after all the tests that come before it.
    pub(in crate::format) fn add_to(mut self, problem: &mut Problem) {
        let list = &mut problem.tests.listed;
        let mut listed: Vec<ListedTest> = self.tests.iter().map(CourseTest::listed).collect();
        for (test, listed) in self.tests.iter_mut().zip(&listed) {
            test.is_hidden = list.hides(listed);
        }
        self.withhold_hidden_files(&mut problem.assignment);
        let mut visible = self.steps(false).into_iter();
        let all = if self.tests.iter().any(|test| test.is_hidden) { self.steps(true) } else { Vec::new() };
        for (index, test) in self.tests.iter().enumerate() {
            if let Some(step) = if test.is_hidden { all.get(index).cloned() } else { visible.next() } {
                listed[index].settings.action = Action::Script(step);
            }
        }
        list.tests.splice(..0, listed);
    }

    /// Makes inputs of those of the teacher's files that only hidden tests name.
    fn withhold_hidden_files(&mut self, assignment: &mut Assignment) {
        let visible = self.tests.iter().filter(|test| !test.is_hidden).flat_map(CourseTest::lines);
        let scripts = assignment.scripts().chain(assignment.command.as_deref());
        let shared: BTreeSet<String> =
            visible.chain(scripts).flat_map(shell::paths).map(str::to_owned).collect();
        for test in self.tests.iter_mut().filter(|test| test.is_hidden) {
            let named = test.lines().flat_map(shell::paths).filter(|path| !shared.contains(*path));
            for (path, bytes) in
                Vec::from_iter(named.filter_map(|path| assignment.provided.remove_entry(path)))
            {
                assignment.dropped.push(path.clone());
                test.inputs.push(path.clone());
                self.inputs.insert(path, bytes);
            }
        }
    }

    /// The steps of the visible tests, or of all.
    fn steps(&self, with_hidden: bool) -> Vec<Step> {
        let tests = self.tests.iter().filter(|test| with_hidden || !test.is_hidden);
        let mut scripts: Vec<Script> = tests.clone().map(|test| test.script.clone()).collect();
        if let Some(first) = scripts.first_mut() {
            let used: BTreeSet<&String> = tests.flat_map(|test| &test.inputs).collect();
            let inputs = self.inputs.iter().filter(|(path, _)| used.contains(path));
            Arc::make_mut(&mut first.files).extend(inputs.map(|(path, bytes)| (path.clone(), bytes.clone())));
            let opening =
                self.opening.iter().map(|text| ShellLine { text: text.clone(), must_succeed: true });
            first.before.splice(..0, opening);
        }
        Step::sequence(scripts)
    }
}
