//! Sorts the files of a teacher's folder into those that a submission is given and those that students write.
//!
//! A teacher's folder often holds a solution beside the tests. A student who hands in nothing must not be judged on
//! that, so a source is only given if it is clear that it is not the one under test.

use std::collections::BTreeSet;

use super::test_usage::{Usage, is_in_java_tests, is_source};
use crate::config::Config;
use crate::error::Result;
use crate::hash::Tree;
use crate::ignored::{self, base_name};
use crate::location::Location;
use crate::paths::{has_ending, inside, stem};
use crate::problem::{Assignment, Constants, matches, read_tree};
use crate::text;

/// The first of these folders that a problem has holds the teacher's solution.
pub(super) const SOLUTION_FOLDERS: [&str; 2] = ["solution", "solutions"];
pub(super) const STARTER_FOLDER: &str = "starter";
/// These entries at the top of a problem are for the judge and the teacher alone.
const PRIVATE: [&str; 4] = ["problem.toml", "config.toml", "statement.md", "submissions"];
/// The names of the service's database start with this.
const DATABASE: &str = "judge.db";

/// What the problem's settings say about its files.
#[derive(Default)]
pub(super) struct Rules {
    /// The globs of the files that are provided, whatever their names suggest.
    pub(super) provided: Vec<String>,
    /// The paths of the files that students must hand in.
    pub(super) required: Vec<String>,
    /// The globs of the files that no submission may see, such as expected outputs.
    pub(super) private: Vec<String>,
    /// Whether the folder `testdata` holds inputs and their answers, and not data that other tests read.
    pub(super) has_inputs: bool,
}

impl Rules {
    pub(super) fn provides(&self, path: &str) -> bool {
        self.provided.iter().any(|glob| matches(glob, path))
    }
}

/// What becomes of one of the teacher's files. [`Assignment`] explains the first three.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Provided,
    Expected,
    Fallback,
    /// No submission sees it.
    Private,
}

struct Sorter<'a> {
    tree: &'a Tree,
    tests: &'a [String],
    rules: &'a Rules,
    usage: &'a Usage,
    /// The sources in the teacher's folder of the solution.
    written: Vec<&'a String>,
}

/// Reads the files of a teacher's folder, without the private ones, the solution and the starter code.
pub(super) fn read(folder: &Location, rules: &Rules) -> Result<Tree> {
    let mut tree = Tree::new();
    for entry in folder.entries()? {
        let name = entry.name();
        let is_apart =
            entry.is_dir() && (name == STARTER_FOLDER || SOLUTION_FOLDERS.contains(&name.as_str()));
        let is_environment = entry.join("pyvenv.cfg").is_file() || entry.join("conda-meta").is_dir();
        if is_apart
            || is_environment
            || PRIVATE.contains(&name.as_str())
            || name.starts_with(DATABASE)
            || (rules.has_inputs && name == "testdata")
            || ignored::is_ignored(name.as_ref())
        {
            continue;
        }
        let top = if entry.is_dir() { name.as_str() } else { "" };
        let files = read_tree(&entry, &Constants::default())?;
        tree.extend(files.into_iter().map(|(path, bytes)| (inside(top, &path), bytes)));
    }
    tree.retain(|path, _| !rules.private.iter().any(|glob| matches(glob, path)));
    for (_, bytes) in
        tree.iter_mut().filter(|(path, bytes)| is_source(path) || ignored::is_script(path, bytes))
    {
        *bytes = text::clean(std::mem::take(bytes));
    }
    Ok(tree)
}

/// Makes the assignment of a folder with these files. `tests` are the paths of its unit tests, if it has any.
pub(super) fn sort(folder: &Location, tree: Tree, tests: &[String], rules: &Rules) -> Result<Assignment> {
    let solution = read_first(folder, &SOLUTION_FOLDERS)?;
    let starter = read_starter(folder)?;
    let usage = Usage::of(&tree, tests);
    let written = solution.keys().filter(|path| is_source(path) && !is_support(path, false));
    let sorter = Sorter { tree: &tree, tests, rules, usage: &usage, written: written.collect() };
    let kinds: Vec<Kind> = tree.iter().map(|(path, bytes)| sorter.kind(path, bytes)).collect();
    let mut unplaced = sorter.named_files();

    let mut assignment =
        Assignment { is_folder: true, required: rules.required.clone(), ..Assignment::default() };
    for ((path, bytes), kind) in tree.into_iter().zip(kinds) {
        if kind != Kind::Private {
            unplaced.retain(|other| base_name(other) != base_name(&path));
        }
        match kind {
            Kind::Provided => assignment.provided.insert(path, bytes),
            Kind::Expected => assignment.starter.insert(path, bytes),
            Kind::Fallback => assignment.fallback.insert(path, bytes),
            Kind::Private => None,
        };
    }
    let expected: BTreeSet<&String> =
        rules.required.iter().chain(assignment.starter.keys()).chain(&unplaced).collect();
    assignment.expected = expected.into_iter().cloned().collect();
    assignment.imported = usage.imported.into_iter().collect();
    assignment.words = usage.words;
    let paths = assignment.provided.keys().chain(assignment.fallback.keys()).chain(&assignment.expected);
    assignment.toolchains = languages_of(&Vec::from_iter(paths));
    assignment.solution = read_solution(folder)?;
    if !starter.is_empty() {
        assignment.starter = starter;
    }
    Ok(assignment)
}

impl Sorter<'_> {
    fn kind(&self, path: &String, bytes: &[u8]) -> Kind {
        let is_for_tests = ignored::is_for_tests(path);
        let is_library = ignored::is_framework(path) || path.starts_with("vendor/");
        if is_library || self.tests.contains(path) || self.rules.provides(path) {
            Kind::Provided
        } else if self.rules.required.contains(path) {
            Kind::Expected
        } else if (ignored::is_build_product(path, bytes) && !is_for_tests)
            || is_backup(path)
            || is_packed_grader(path)
        {
            Kind::Private
        } else if defines_nothing(path, bytes) && !is_for_tests {
            Kind::Fallback
        } else if is_source(path) {
            self.kind_of_source(path)
        } else if is_solution(path) && !is_for_tests && !self.tests.is_empty() && !self.usage.names(path) {
            Kind::Private
        } else if is_support(path, !self.tests.is_empty()) {
            Kind::Provided
        } else {
            Kind::Fallback
        }
    }

    fn kind_of_source(&self, path: &str) -> Kind {
        let usage = self.usage;
        let helpers = regex!(
            r"(?i)^(?:helpers?|utils?|utilities|support|common|grading|.*_test_.*|.*_(?:cases|data))$"
        );
        let is_helper_name = |path: &str| helpers.is_match(stem(path));
        // If the tests name no other source, one with a helper's name is the one under test.
        let names_other = self.tree.keys().any(|other| {
            is_source(other) && usage.names(other) && !is_helper_name(other) && !is_support(other, false)
        });
        let is_helper = is_helper_name(path) && (names_other || !usage.subjects.is_empty());
        let is_written = self.written.iter().any(|other| base_name(other) == base_name(path));
        // If the teacher has said which files students write, the others are given to them.
        let is_given = !self.rules.required.is_empty() || (!self.written.is_empty() && !is_written);
        if is_in_java_tests(path) && !is_written {
            Kind::Provided
        } else if usage.is_other_version(path) {
            Kind::Private
        } else if usage.is_subject(path) {
            Kind::Expected
        } else if is_solution(path) && !usage.names(path) {
            Kind::Private
        } else if is_solution(path) {
            // Tests may compare the student's `stack.py` with the teacher's `stack_solution.py`.
            let is_oracle = usage.subjects.iter().any(|subject| stem(path).contains(stem(subject)));
            if is_oracle { Kind::Provided } else { Kind::Expected }
        } else if is_support(path, false) {
            Kind::Provided
        } else if !(is_helper || is_given) && usage.may_test(path, self.tree) {
            Kind::Expected
        } else {
            Kind::Fallback
        }
    }

    /// The paths of the files that the settings or the tests say students write, one for each name.
    fn named_files(&self) -> Vec<String> {
        let solved = self.written.iter().copied().filter(|path| self.usage.names(path));
        let paths = self.rules.required.iter().chain(&self.usage.subjects).chain(solved);
        let mut names = BTreeSet::new();
        paths.filter(|path| names.insert(base_name(path))).cloned().collect()
    }
}

/// The files of the teacher's solution. There are none if the problem has no solution.
pub(super) fn read_solution(folder: &Location) -> Result<Tree> {
    let solution = read_first(folder, &SOLUTION_FOLDERS)?;
    if solution.is_empty() { super::exercism::read_example(folder) } else { Ok(solution) }
}

pub(super) fn read_starter(folder: &Location) -> Result<Tree> {
    read_first(folder, &[STARTER_FOLDER])
}

/// The files of the first of the folders with these `names` that there is.
fn read_first(folder: &Location, names: &[&str]) -> Result<Tree> {
    let found = names.iter().map(|name| folder.join(name)).find(Location::is_dir);
    found.map_or(Ok(Tree::new()), |place| read_tree(&place, &Constants::default()))
}

pub(super) fn is_solution(path: &str) -> bool {
    regex!(r"(?i:(?:^|[/_.-])(?:solutions?|soln?|solved|answers?)\d*(?:[/_.-]|$))|[a-z]Solution\d*\.")
        .is_match(path)
}

pub(super) fn is_backup(path: &str) -> bool {
    regex!(r"(?:~|\.(?:bak|orig|old|save))$").is_match(path)
}

/// Gradescope's teachers keep the archive that they upload beside their tests. It holds the hidden ones too.
fn is_packed_grader(path: &str) -> bool {
    regex!(r"(?i)^[^/]*(?:grader|gradescope)[^/]*\.(?:zip|tgz|tar(?:\.\w+)?)$").is_match(path)
}

/// Whether the file belongs to the tests or the build. Beside unit tests, so does all that is no source.
fn is_support(path: &str, has_unit_tests: bool) -> bool {
    let is_helper =
        regex!(r"(?i)^(?:conftest|fixtures?|oracle|reference|.*autograder.*|.*grad(?:er|ing)_.+)$")
            .is_match(stem(path));
    let is_build_file =
        regex!(r"(?i)^(?:(?:GNU)?makefile|CMakeLists\.txt|package\.json|pom\.xml|build\.gradle)$");
    // Gradescope's samples for Java have their annotations in `jh61b`, and name a class to compare with like `RefList`.
    let is_gradescopes = regex!(r"(?:^|/)(?:jh61b/|Ref[A-Z]\w*\.java$)").is_match(path);
    ignored::is_for_tests(path)
        || is_gradescopes
        || ignored::is_test_setting(path)
        || is_helper
        || is_build_file.is_match(base_name(path))
        || (has_unit_tests && !is_source(path))
}

/// Whether it is a header, an interface or a package's `__init__.py` that defines no function, and so gives no solution
/// away.
fn defines_nothing(path: &str, bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    if base_name(path) == "__init__.py" {
        return !regex!(r"\b(?:def|lambda)\b").is_match(&text);
    }
    let is_header = Config::built_in().languages.iter().any(|language| has_ending(path, language.headers()));
    let is_interface = path.ends_with(".java") && text.contains(&format!("interface {}", stem(path)));
    (is_header || is_interface) && !regex!(r"\)[\s\w]*\{").is_match(&text)
}

/// The ids of the languages of these files. PyPy is used only on request.
fn languages_of(paths: &[&String]) -> Vec<String> {
    let languages = Config::built_in().languages.iter().filter(|language| language.id != "pypy");
    let used = languages.filter(|language| paths.iter().any(|path| has_ending(path, language.extensions())));
    used.map(|language| language.id.clone()).collect()
}
