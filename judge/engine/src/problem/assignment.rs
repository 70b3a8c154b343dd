//! What a course's assignment adds to a problem: the teacher's files, the teacher's build, and unit tests.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Mutex;

use serde::Deserialize;

use super::other_runner::OtherRunner;
use crate::hash::{Key, Tree};
use crate::ignored::base_name;
use crate::paths::{is_within, stem};

/// The teacher's files and build. The default is that of a problem which has neither.
#[derive(Default)]
pub(crate) struct Assignment {
    /// Whether a submission is judged as a whole folder. Otherwise the judge finds its program and compiles that.
    pub(crate) is_folder: bool,
    /// If no file is known to be expected, these are the names of those that the tests mention. A submission with one
    /// of them needs no source, since the tests may be about a web page or a text.
    pub(crate) mentioned: BTreeSet<String>,
    /// These files are added to a submission, and replace the student's.
    pub(crate) provided: Tree,
    /// These files are added only where the student has none.
    pub(crate) fallback: Tree,
    /// The paths of the files that students write, as far as they are known. None of them is ever added.
    pub(crate) expected: Vec<String>,
    /// The globs of the student's files that count for nothing, unless they are expected.
    pub(crate) dropped: Vec<String>,
    /// A submission that lacks one of these files does not compile.
    pub(crate) required: Vec<String>,
    /// The paths without an ending that the tests import. They tell where a student's files belong.
    pub(crate) imported: Vec<String>,
    /// The words of the unit tests and their helpers. A source with one of them as its name may be under test.
    pub(crate) words: BTreeSet<String>,
    /// The teacher's own versions of the expected files, which may be starter code or a solution.
    pub(crate) starter: Tree,
    /// The teacher's solution, at the paths that it has in a built folder. It is empty if there is none.
    pub(crate) solution: Tree,
    /// More words for the end of the compiler's command.
    pub(crate) flags: Vec<String>,
    /// The shell line that builds a folder.
    pub(crate) command: Option<String>,
    /// The command that starts a built folder's program.
    pub(crate) program: Vec<String>,
    /// The ids of the languages whose toolchains a folder's commands may start, beside the student's own.
    pub(crate) toolchains: Vec<String>,
    pub(crate) unit_tests: Option<UnitTests>,
    /// It takes the place of `unit_tests` where the judge has no driver for their framework.
    pub(crate) other_runner: Option<OtherRunner>,
}

#[derive(Debug)]
pub(crate) struct UnitTests {
    pub(crate) framework: FrameworkName,
    /// The paths of the provided files that define tests.
    pub(crate) files: Vec<String>,
    /// Whether the tests that the teacher has marked as skipped are run like the others.
    pub(crate) runs_skipped: bool,
    /// The compiled driver of a framework that has one. It is empty until the first submission needs it.
    pub(crate) driver: Mutex<Vec<u8>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FrameworkName {
    Junit,
    Node,
    Pytest,
    Unittest,
    Unity,
    Catch2,
    Cargo,
}

/// One unit test, as its framework lists it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Case {
    /// What the framework's driver calls it. It is unique, and has no tab or line end.
    pub(crate) id: String,
    /// Its name within its file, for people.
    pub(crate) name: String,
    pub(crate) file: String,
    /// The lines of the file that define it, counted from 1. Several cases may share them, and they may be unknown.
    pub(crate) lines: Range<usize>,
    pub(crate) title: Option<String>,
    /// Its points, if its source states any.
    pub(crate) weight: Option<f64>,
    /// Whether its source says that students may not see it.
    pub(crate) hidden: bool,
}

impl FrameworkName {
    /// The id of the language that its tests are written in.
    pub(crate) fn language(self) -> &'static str {
        match self {
            Self::Junit => "java",
            Self::Node => "javascript",
            Self::Pytest | Self::Unittest => "python",
            Self::Unity => "c",
            Self::Catch2 => "cpp",
            Self::Cargo => "rust",
        }
    }
}

impl Assignment {
    /// Whether the unit tests name the file at `path`.
    pub(crate) fn names(&self, path: &str) -> bool {
        self.words.contains(stem(path))
    }

    /// Whether a submission without any source is judged if it has a file at `path`, such as a web page.
    pub(crate) fn takes_without_sources(&self, path: &str) -> bool {
        self.mentioned.contains(base_name(path))
            || self.expected.iter().any(|own| base_name(own).eq_ignore_ascii_case(base_name(path)))
    }

    /// Removes the teacher's files that lie at or below `path`.
    pub(super) fn withhold(&mut self, path: &str) {
        self.provided.retain(|other, _| !is_within(other, path));
        self.fallback.retain(|other, _| !is_within(other, path));
        if let Some(tests) = &mut self.unit_tests {
            tests.files.retain(|other| !is_within(other, path));
        }
    }

    /// The texts of the scripts and makefiles that are provided.
    pub(crate) fn scripts(&self) -> impl Iterator<Item = &str> {
        let scripts = self.provided.iter().filter(|(path, bytes)| crate::ignored::is_script(path, bytes));
        scripts.filter_map(|(_, bytes)| str::from_utf8(bytes).ok())
    }

    /// Adds all that can change a mark to `key`. Nothing is added for a problem that is no assignment.
    pub(super) fn add_to(&self, key: &mut Key) {
        let Self { is_folder, provided, fallback, expected, required, flags, command, program, .. } = self;
        if !is_folder && provided.is_empty() && required.is_empty() && flags.is_empty() {
            return;
        }
        key.add(format!("{is_folder} {expected:?} {required:?} {flags:?} {command:?} {program:?}"));
        key.add_tree(provided).add_tree(fallback);
        if !self.dropped.is_empty() {
            key.add(format!("{:?}", self.dropped));
        }
        if let Some(UnitTests { framework, files, runs_skipped, .. }) = &self.unit_tests {
            key.add(format!("{framework:?} {files:?} {runs_skipped}"));
        }
        if let Some(runner) = &self.other_runner {
            runner.add_to(key);
        }
    }
}
