//! The Java sources of a built folder, and the files that `javac` is given for some of the tests.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::libraries::{Jars, TeachersJars, is_reserved};
use super::listing::{Classes, SKIP_ANNOTATIONS, Test};
use super::parts::Parts;
use super::syntax::{Source, simple_name};
use crate::error::Result;
use crate::frameworks::Teacher;
use crate::frameworks::tokens::{edited, is_in_name};
use crate::paths::{ending, stem};
use crate::problem::{Assignment, Case, UnitTests};
use crate::submission::Layout;
use crate::{ignored, text};

/// A class in the tests' own package would take the place of these, if the tests import them with `*`.
const PROTECTED: [(&str, &str); 6] = [
    ("org.junit.", "Test Assert Assume Before BeforeClass After AfterClass Rule"),
    ("org.junit.jupiter.api.", "Test Assertions Assumptions BeforeEach BeforeAll AfterEach AfterAll Nested"),
    ("org.junit.jupiter.params.", "ParameterizedTest"),
    ("junit.framework.", "TestCase Assert"),
    ("org.hamcrest.", "MatcherAssert Matchers CoreMatchers"),
    ("org.assertj.core.api.", "Assertions"),
];
const LONGEST_PATH: usize = 250;

pub(super) struct Project<'s> {
    assignment: &'s Assignment,
    settings: &'s UnitTests,
    pub(super) classes: Classes<'s>,
    pub(super) tests: Vec<Test<'s>>,
    pub(super) parts: Parts<'s>,
    jars: TeachersJars,
}

impl<'s> Project<'s> {
    /// Reads the teacher's sources, and the student's if there is a `layout`, and gives their project to `work`.
    pub(super) fn with<T>(
        teacher: &Teacher,
        layout: Option<&Layout>,
        work: impl FnOnce(&Project) -> Result<T>,
    ) -> Result<T> {
        let assignment = teacher.assignment;
        let own = layout.into_iter().flat_map(|layout| &layout.files.tree);
        let texts = [java_texts(&assignment.provided), java_texts(own), java_texts(&assignment.fallback)];
        let [provided, mut own, fallback] = texts
            .each_ref()
            .map(|texts| Vec::from_iter(texts.iter().map(|(path, text)| Source::read(path, text))));
        let jars = TeachersJars::read(teacher)?;
        let is_expected = |source: &Source| assignment.expected.iter().any(|path| path == source.path);
        own.retain(|source| {
            let is_taken = |name: &str| is_reserved(name) || (jars.define(name) && !is_expected(source));
            !source.top_classes().any(|class| is_taken(&class.binary_name))
        });
        let is_in_place =
            |source: &Source| staged_path(source).is_some_and(|path| source.path.ends_with(&path));
        own.sort_by_cached_key(|source| (!is_expected(source), !is_in_place(source), source.path.len()));

        let classes = Classes::of(provided.iter().chain(&fallback));
        let tests = classes.tests(&teacher.tests.files);
        let all = provided.iter().chain(&own).chain(&fallback).filter(|source| staged_path(source).is_some());
        let parts = Parts::of(&Vec::from_iter(all), teacher, &tests);
        work(&Project { assignment, settings: teacher.tests, classes, tests, parts, jars })
    }

    pub(super) fn tests_of(&self, cases: &[&Case]) -> Vec<&Test<'s>> {
        let ids = BTreeSet::from_iter(cases.iter().map(|case| &case.id));
        self.tests.iter().filter(|test| ids.contains(&test.id)).collect()
    }

    fn is_teachers(&self, source: &Source) -> bool {
        let assignment = self.assignment;
        let is_fallback =
            || assignment.fallback.get(source.path).is_some_and(|bytes| bytes == source.text.as_bytes());
        assignment.provided.contains_key(source.path) || is_fallback()
    }

    /// The jars that these tests need, whose `needed` parts are given.
    pub(super) fn jars(&self, tests: &[&Test], needed: &BTreeSet<usize>) -> Result<Jars> {
        let parts =
            needed.iter().map(|&index| &self.parts.all[index]).filter(|part| self.is_teachers(part.source));
        let names = parts.flat_map(|part| &part.names).map(String::as_str);
        // A variable may be called `junit`.
        let names = names.filter(|name| name.matches('.').count() > 1);
        self.jars.with_libraries(names.chain(tests.iter().map(|test| test.engine.package())))
    }

    /// Finds an import in the `needed` parts that no jar has, and that does not look like one of a student's classes.
    pub(super) fn foreign_import(&self, needed: &BTreeSet<usize>) -> Option<(&'s str, &'s str)> {
        let assignment = self.assignment;
        let written =
            assignment.expected.iter().chain(assignment.starter.keys()).chain(assignment.solution.keys());
        let written =
            Vec::from_iter(written.map(|path| crate::paths::without_ending(path).replace('/', ".")));
        let imports = needed.iter().map(|&index| &self.parts.all[index]).flat_map(|part| {
            let imports = part.source.imports.iter().filter(|import| part.names.contains(&import.name));
            imports.map(|import| (part.source.path, import.name.as_str()))
        });
        let mut unknown = Vec::from_iter(imports.filter(|(_, name)| !self.jars.is_external(name)));
        let is_written =
            |name: &&str| name.split('.').any(|word| written.iter().any(|it| simple_name(it) == word));
        let packages = self.parts.all.iter().map(|part| part.source.package.as_str());
        let own = packages.chain(unknown.iter().map(|&(_, name)| name).filter(is_written));
        let own = BTreeSet::from_iter(own.filter_map(organisation));
        let is_own = |start: &str| own.contains(start) || written.iter().any(|path| path.contains(start));
        unknown.retain(|(_, name)| organisation(name).is_some_and(|start| !is_own(start)));
        unknown.first().copied()
    }

    /// The files of the `needed` parts, by the paths under which they are compiled.
    pub(super) fn files(&self, needed: &BTreeSet<usize>) -> BTreeMap<String, &'s Source<'s>> {
        let files = needed.iter().rev().map(|&index| &self.parts.all[index]).filter(|part| part.is_file());
        files.filter_map(|part| Some((staged_path(part.source)?, part.source))).collect()
    }

    /// The sources that are not among the compiled `files`, and none of the teacher's.
    pub(super) fn other_files(&self, files: &BTreeMap<String, &Source>) -> BTreeMap<String, &'s Source<'s>> {
        let is_own = |index: &usize| !self.is_teachers(self.parts.all[*index].source);
        let mut others = self.files(&(0..self.parts.all.len()).filter(is_own).collect());
        others.retain(|path, _| !files.contains_key(path));
        others
    }

    /// The text of one of the compiled `files`, with only its `needed` parts. Every line keeps its number.
    pub(super) fn staged_text(
        &self,
        source: &Source,
        needed: &BTreeSet<usize>,
        files: &BTreeMap<String, &Source>,
    ) -> String {
        let span = |range: &Range<usize>| source.tokens.span(range.clone());
        let parts = self.parts.all.iter().enumerate().filter(|(_, part)| std::ptr::eq(part.source, source));
        let unneeded = parts.filter(|(index, _)| !needed.contains(index));
        let mut edits = Vec::from_iter(unneeded.map(|(_, part)| (span(&part.range), String::new())));
        let is_test_file = self.settings.files.iter().any(|file| file == source.path);
        if is_test_file && self.settings.runs_skipped {
            let methods = source.classes.iter().flat_map(|class| &class.methods).map(|method| &method.head);
            let heads = source.classes.iter().map(|class| &class.head).chain(methods);
            let marks = heads.flat_map(|head| SKIP_ANNOTATIONS.map(|name| head.annotation(name))).flatten();
            edits.extend(marks.map(|mark| (span(&mark.range), String::new())));
        }
        for import in &source.imports {
            let Some(package) = import.name.strip_suffix('*') else { continue };
            let import_span = span(&import.range);
            if self.jars.is_external(&import.name) {
                let single = self.protecting_imports(source, package);
                edits.push((import_span.end..import_span.end, single));
            } else if source.tokens.text(import.range.start + 1) != "static"
                && !files.values().any(|file| package.starts_with(&file.package) && !file.package.is_empty())
            {
                // To `javac`, a package of which nothing is compiled does not exist.
                edits.push((import_span, String::new()));
            }
        }
        edited(source.text, edits)
    }

    /// Single imports of the classes of a library's `package` for which a student's could be taken.
    fn protecting_imports(&self, source: &Source, package: &str) -> String {
        let classes =
            PROTECTED.iter().filter(|(known, _)| *known == package).flat_map(|(_, names)| names.split(' '));
        let is_hidden = |class: &&str| {
            let is_declared = source.classes.iter().any(|own| own.head.name == *class);
            let is_imported = source.imports.iter().any(|import| simple_name(&import.name) == *class);
            let has_namesake = self.parts.defines(&format!("{}{class}", source.package));
            has_namesake && !is_declared && !is_imported && self.is_teachers(source)
        };
        classes.filter(is_hidden).map(|class| format!(" import {package}{class};")).collect()
    }
}

/// The paths and the clean texts of the Java sources among these files.
fn java_texts<'t>(files: impl IntoIterator<Item = (&'t String, &'t Vec<u8>)>) -> Vec<(&'t str, String)> {
    let sources =
        files.into_iter().filter(|(path, _)| ending(path) == "java" && ignored::may_be_source(path));
    let decoded = |bytes: &[u8]| String::from_utf8_lossy(&text::as_utf8(&text::cleaned(bytes))).into_owned();
    sources.map(|(path, bytes)| (path.as_str(), decoded(bytes))).collect()
}

/// The path that `javac` demands of a source: the folders of its package, and the name of its public class.
fn staged_path(source: &Source) -> Option<String> {
    let rank =
        |class: &&super::syntax::Class| (!class.head.is("public"), class.head.name != stem(source.path));
    let name = &source.top_classes().min_by_key(rank)?.binary_name;
    let is_valid = name.split('.').all(|part| !part.is_empty() && part.chars().all(is_in_name));
    (is_valid && name.len() < LONGEST_PATH).then(|| format!("{}.java", name.replace('.', "/")))
}

/// The start of a full name that says who publishes it, such as `com.google.`.
fn organisation(name: &str) -> Option<&str> {
    regex!(r"^(?:(?:org|com|net|io|edu)\.\w+|jakarta|javafx|lombok)\.").find(name).map(|found| found.as_str())
}
