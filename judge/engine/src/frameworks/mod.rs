//! The frameworks of unit tests. Each lists the teacher's tests, and says how they are built and run.
//!
//! The tests are run by a *driver*, a small program of the judge's in their own language. `report` describes what a
//! driver reads and writes. The `run` layer starts the drivers and gives the verdicts.

mod blame;
mod cargo;
mod catch2;
mod compiled;
mod junit;
mod node;
mod python;
mod report;
pub(crate) mod report_formats;
mod tokens;
mod unity;

use std::collections::{BTreeMap, BTreeSet};

use judge_sandbox::Limits;

use self::blame::Blamed;
pub(crate) use self::report::{Conclusion, Progress, REPORT_VARIABLE, Report, Request};
use crate::build::{Executable, Programs};
use crate::config::Language;
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::paths::stem;
use crate::problem::{Assignment, Case, FrameworkName, UnitTests};
use crate::submission::Layout;
use crate::text::words;

pub(crate) trait Framework: Sync {
    /// Lists the cases in the order in which they run. It sees nothing of any student's.
    fn list(&self, teacher: &Teacher) -> Result<Vec<Case>>;

    /// The `text` of a test file without these cases. Every other line keeps its number.
    fn without(&self, text: &str, cases: &[&Case]) -> String {
        without_lines(text, cases, |_| String::new())
    }

    /// Says how to build and run these `cases`, which may be none. The others are already cut out of the `layout`, whose
    /// `steps.compiled` are the student's own sources. A framework that is not installed is an error.
    fn plan(&self, teacher: &Teacher, layout: &Layout, cases: &[&Case]) -> Result<Plan>;

    /// Finds the cases that the errors in the `log` of a failed build are about.
    fn blamed(&self, _: &Teacher, _: &Layout, log: &str, cases: &[&Case]) -> Result<Blamed> {
        Ok(blame::by_lines(log, cases))
    }
}

/// How one submission's tests are built and run. Both happen at the top of its folder.
#[derive(Default)]
pub(crate) struct Plan {
    /// These files are added to the folder. The driver's belong into `.judge/`, where no student's file can be.
    pub(crate) files: Tree,
    /// This bash script builds the tests, and ends with the first command that fails. It may be empty.
    pub(crate) script: String,
    /// This bash line starts the driver.
    pub(crate) command: String,
}

/// The teacher's side of an assignment with unit tests, and the means to build parts of it.
#[derive(Clone, Copy)]
pub(crate) struct Teacher<'a, 'c> {
    pub(crate) programs: &'a Programs<'c>,
    pub(crate) assignment: &'a Assignment,
    pub(crate) tests: &'a UnitTests,
    pub(crate) language: &'a Language,
    /// The limits of one test.
    pub(crate) limits: Limits,
}

impl Teacher<'_, '_> {
    pub(crate) fn framework(&self) -> &'static dyn Framework {
        match self.tests.framework {
            FrameworkName::Junit => &junit::JUnit,
            FrameworkName::Node => &node::Node,
            FrameworkName::Pytest => &python::PYTEST,
            FrameworkName::Unittest => &python::UNITTEST,
            FrameworkName::Unity => &unity::Unity,
            FrameworkName::Catch2 => &catch2::Catch2,
            FrameworkName::Cargo => &cargo::Cargo,
        }
    }

    /// Runs a bash `script` on `files` that are none of a student's, confined. The cache keeps what it makes, which
    /// [`Executable::product`] reads. If it fails, the inner error has its messages.
    pub(crate) fn build(&self, files: Tree, script: &str) -> Result<Result<Executable, String>> {
        self.build_slowly(files, script, 1)
    }

    /// Like [`Self::build`], with this many `times` the compiler's usual time.
    fn build_slowly(&self, files: Tree, script: &str, times: u32) -> Result<Result<Executable, String>> {
        let mut compiler = self.programs.builder()?.folder_compiler(self.language, self.limits, &|_| {})?;
        let usual = compiler.limits;
        compiler.limits = Limits::new(usual.cpu * times, usual.memory, usual.output);
        let (compilation, built) =
            compiler.compile_unchecked(&[Layout::of_scripts(files).built_by(script)])?;
        Ok(built.ok_or(compilation.log))
    }

    /// The error for a fault in the teacher's file at `path`.
    pub(crate) fn fault(&self, path: &str, cause: impl std::fmt::Display) -> Error {
        Error::file(self.programs.problem.folder.join(path), cause)
    }

    /// The `layout` with only the `kept` ones of `all` cases. A file that keeps none goes, unless another names it.
    pub(crate) fn keeping(&self, layout: &Layout, all: &[&Case], kept: &[&Case]) -> Layout {
        let kept_lines: BTreeSet<_> = kept.iter().map(|case| (&case.file, case.lines.start)).collect();
        let mut cut: BTreeMap<&String, Vec<&Case>> = BTreeMap::new();
        for case in all.iter().filter(|case| !kept_lines.contains(&(&case.file, case.lines.start))) {
            cut.entry(&case.file).or_default().push(case);
        }
        let mut layout = layout.clone();
        for (&file, cases) in &cut {
            if let Some(bytes) = layout.added.get_mut(file) {
                *bytes = self.framework().without(&String::from_utf8_lossy(bytes), cases).into();
            }
        }
        let is_emptied = |file: &String| cut.contains_key(file) && kept.iter().all(|case| case.file != *file);
        let is_named = |file: &String| {
            let mut others = layout.added.iter().filter(|(path, _)| !is_emptied(path));
            others.any(|(path, bytes)| {
                crate::paths::ending(path) == crate::paths::ending(file)
                    && is_used_in(&String::from_utf8_lossy(bytes), stem(file))
            })
        };
        let removed: Vec<&String> =
            cut.keys().copied().filter(|file| is_emptied(file) && !is_named(file)).collect();
        layout.added.retain(|path, _| !removed.contains(&path));
        layout
    }
}

/// Whether the `name` of a file is a word of `source`, outside the lines that are comments.
fn is_used_in(source: &str, name: &str) -> bool {
    let mut code =
        source.lines().filter(|line| line.contains(name) && !regex!(r"^\s*(?:# |//|/?\*)").is_match(line));
    code.any(|line| words(line).any(|word| word == name)) || (name.contains('.') && source.contains(name))
}

/// The `word` as it is written in a script.
fn quoted(word: &str) -> String {
    shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned()
}

/// The `text` with the lines of these cases left empty. The first line of each becomes what `filler` makes of it.
fn without_lines(text: &str, cases: &[&Case], filler: impl Fn(&str) -> String) -> String {
    let mut lines: Vec<String> = text.split('\n').map(str::to_owned).collect();
    let ranges: BTreeSet<(usize, usize)> =
        cases.iter().map(|case| (case.lines.start, case.lines.end)).collect();
    for (start, end) in ranges {
        for (number, line) in (1..end).zip(&mut lines).skip(start.saturating_sub(1)) {
            *line = if number == start { filler(line) } else { String::new() };
        }
    }
    lines.join("\n")
}
