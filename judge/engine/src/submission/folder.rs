//! Makes a submission that is judged as a whole folder: the student's files, moved to where the tests look for them,
//! together with the teacher's.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::candidates::{Candidate, Signs};
use super::layout::{HashedTree, Layout};
use super::project::{belongs_to, language_of};
use super::purpose;
use crate::config::Language;
use crate::hash::Tree;
use crate::ignored::{self, base_name};
use crate::paths::{ancestors, below, ending, folder_of, inside, is_within, stem, without_ending};
use crate::problem::{Assignment, matches};
use crate::text;

/// A match with a file that students write says more about a folder's place than a match with any other.
const EXPECTED_VOTES: usize = 4;

/// The student's folder `from` is the folder `to` of the built folder.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move<'a> {
    from: &'a str,
    to: &'a str,
}

/// `tree` holds the student's files below the folder `wrapper`. There is no candidate if the assignment needs a source,
/// and none of them is one. If the tests can use none of its files, the candidate's entry is a file that it lacks.
pub(super) fn candidate<'a>(
    tree: Tree,
    wrapper: &str,
    assignment: &Assignment,
    languages: &[&'a Language],
) -> Option<Candidate<'a>> {
    let mut tree = placed(tree, wrapper, assignment);
    let likely_language = main_language(&tree, assignment, languages)
        .or_else(|| language_without_sources(&tree, assignment, languages))?;
    let helpers = helpers_named_like_tests(&tree, assignment);
    tree.retain(|path, bytes| {
        assignment.expected.contains(path) || helpers.contains(path) || counts(path, bytes, assignment)
    });
    for (_, bytes) in tree.iter_mut().filter(|(path, bytes)| ignored::is_script(path, bytes)) {
        *bytes = text::clean(std::mem::take(bytes));
    }
    let language = main_language(&tree, assignment, languages).unwrap_or(likely_language);
    let is_own = |path: &&String| ignored::may_be_source(path) && belongs_to(language, path);
    let own: Vec<String> = tree.keys().filter(is_own).cloned().collect();
    let entry =
        entry(&tree, &own, assignment).map_or(format!("*.{}", language.extensions()[0]), String::clone);

    // If the student has no source, the tests are about the other files that they name. The teacher's may be solved.
    let is_given = |path: &str| !own.is_empty() || !assignment.takes_without_sources(path);
    let lacking = assignment.fallback.iter().filter(|(path, _)| !collides(path, &tree) && is_given(path));
    let added =
        lacking.chain(&assignment.provided).map(|(path, bytes)| (path.clone(), bytes.clone())).collect();
    let mut layout = Layout::of_entry(&HashedTree::new(tree), &entry);
    layout.added = added;
    layout.own_entry = entry;
    layout.steps.compiled =
        own.iter().filter(|path| language_of(&[language], path).is_some()).cloned().collect();
    layout.reached = own;
    Some(Candidate { language, layouts: vec![layout], signs: Signs::default(), has_main: false })
}

/// The file that stands for the submission, whose `own` sources are in `tree`. If the tests can reach none of those,
/// whatever passes them is the teacher's or a library's. The entry is then an expected file, which it may lack.
fn entry<'t>(tree: &'t Tree, own: &'t [String], assignment: &'t Assignment) -> Option<&'t String> {
    let Assignment { expected, words, .. } = assignment;
    let is_reachable = |path: &&String| {
        let is_named = without_ending(path).split('/').any(|part| words.contains(part));
        is_named || !is_reached_by_name(path) || words.is_empty() || expected.is_empty()
    };
    let expected_source = expected.iter().find(|path| own.contains(path));
    expected_source
        .or_else(|| own.iter().find(is_reachable))
        .or_else(|| expected.iter().find(|path| tree.contains_key(*path)))
        .or(expected.first())
        .or_else(|| tree.keys().find(|path| assignment.takes_without_sources(path)))
}

/// Moves the student's files to the paths at which the teacher's files and imports expect them.
pub(crate) fn placed(tree: Tree, wrapper: &str, assignment: &Assignment) -> Tree {
    let whole: Vec<String> = tree.keys().map(|path| inside(wrapper, path)).collect();
    let best = best_move(&whole, assignment).unwrap_or(Move { from: wrapper, to: "" });
    let by_makefile = own_makefile(&whole, best, assignment);
    let Move { from, to } = by_makefile.unwrap_or(best);
    let mut placed = Tree::new();
    let (moved, others): (Vec<_>, Vec<_>) =
        whole.iter().zip(tree).partition(|(path, _)| is_within(path, from));
    for (path, (_, bytes)) in moved {
        placed.insert(inside(to, below(from, path)), bytes);
    }
    for (_, (path, bytes)) in others {
        if !collides(&path, &placed) {
            placed.insert(path, bytes);
        }
    }
    for path in assignment.expected.iter().filter(|_| by_makefile.is_none()) {
        if !collides(path, &placed)
            && let Some(bytes) = stand_in(path, &placed, assignment).and_then(|other| placed.remove(&other))
        {
            placed.insert(path.clone(), bytes);
        }
    }
    placed
}

/// If the student's own makefile builds the files that `best` would move, their places and names must stay as it has them.
fn own_makefile<'a>(paths: &[String], best: Move<'a>, assignment: &Assignment) -> Option<Move<'a>> {
    let is_makefile = |path: &str| ["Makefile", "makefile", "GNUmakefile"].contains(&path);
    let has_makefile =
        |folder: &&str| paths.iter().any(|path| is_within(path, folder) && is_makefile(below(folder, path)));
    let is_used = best.to.is_empty()
        && assignment.unit_tests.is_none()
        && !assignment.provided.keys().any(|path| is_makefile(path));
    let from = [best.from].into_iter().chain(ancestors(best.from)).find(has_makefile);
    from.filter(|_| is_used).map(|from| Move { from, to: "" })
}

/// Each of the teacher's paths votes for the moves that bring one of the student's `paths` to it.
fn best_move<'a>(paths: &'a [String], assignment: &'a Assignment) -> Option<Move<'a>> {
    let mut files: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let mut modules: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for path in paths.iter().filter(|path| !ignored::is_installed(path)) {
        files.entry(base_name(path)).or_default().push(path);
        for module in [without_ending(path)].into_iter().chain(ancestors(path)) {
            modules.entry(base_name(module)).or_default().insert(module);
        }
    }
    let mut votes: BTreeMap<Move, usize> = BTreeMap::new();
    let others = assignment.provided.keys().chain(assignment.fallback.keys()).map(|path| (path, 1));
    for (target, weight) in assignment.expected.iter().map(|path| (path, EXPECTED_VOTES)).chain(others) {
        for path in files.get(base_name(target)).into_iter().flatten() {
            let found = Move::between(path, target);
            // A name such as `README.md` or `__init__.py` is too common to send a folder deeper.
            if weight == EXPECTED_VOTES || found.to.is_empty() {
                *votes.entry(found).or_default() += weight;
            }
        }
    }
    for target in &assignment.imported {
        let namesakes = modules.get(base_name(target)).into_iter().flatten();
        // The folder `calc` is not the module `calc` if it holds a file `calc.py`.
        let is_outer =
            |module: &str| namesakes.clone().any(|other| *other != module && is_within(other, module));
        for module in namesakes.clone().filter(|module| !is_outer(module)) {
            *votes.entry(Move::between(module, target)).or_default() += 2;
        }
    }
    let rank = |(found, count): &(Move, usize)| {
        let is_draft = purpose::is_draft(&format!("{}/", base_name(found.from)));
        (*count, !is_draft, Reverse((found.from.len(), found.to.len())))
    };
    votes.into_iter().max_by_key(rank).map(|(found, _)| found)
}

impl<'a> Move<'a> {
    /// The move that brings `path` to `target`, and keeps as much of its end as it can.
    fn between(path: &'a str, target: &'a str) -> Self {
        let pairs = ancestors(path).zip(ancestors(target));
        let kept = pairs.take_while(|(from, to)| below(from, path) == below(to, target));
        kept.last().map_or(Self { from: "", to: "" }, |(from, to)| Self { from, to })
    }
}

/// The student's file that can only be meant for the `expected` path: it has that name in another folder or in other
/// capitals, or else it is the only one with that ending on both sides.
fn stand_in(expected: &str, tree: &Tree, assignment: &Assignment) -> Option<String> {
    let is_free = |path: &&String| {
        !assignment.expected.contains(path)
            && !assignment.fallback.contains_key(*path)
            && counts(path, &[], assignment)
    };
    let is_alike = |path: &&String| ending(path) == ending(expected) && ignored::may_be_source(path);
    let alike: Vec<&String> = tree.keys().filter(is_alike).filter(is_free).collect();
    let namesakes: Vec<&String> = alike
        .iter()
        .copied()
        .filter(|path| base_name(path).eq_ignore_ascii_case(base_name(expected)))
        .collect();
    let may_rename = assignment.expected.iter().filter(is_alike).count() == 1
        && !assignment.required.iter().any(|path| path == expected);
    let is_used_by_name = |path: &str| match ending(path) {
        "java" => assignment.names(path),
        _ => assignment.imported.iter().any(|module| module == without_ending(path)),
    };
    match (&namesakes[..], &alike[..]) {
        ([only], _) => Some((*only).clone()),
        ([], [only]) if may_rename && !is_used_by_name(only) => Some((*only).clone()),
        _ => None,
    }
}

/// Whether a file of the student's is used. Build products are not, since they could take the place of a build.
/// Nor are files that would replace the teacher's, or change how the teacher's tests are found and run.
fn counts(path: &str, bytes: &[u8], assignment: &Assignment) -> bool {
    let has_units = assignment.unit_tests.is_some() || assignment.other_runner.is_some();
    // The tests name `TestScores.java` if it is the exercise.
    let is_own_test = ignored::is_for_tests(path) && (path.contains('/') || !assignment.names(path));
    let is_teachers_module = |folder: &str| assignment.provided.contains_key(&format!("{folder}.py"));
    !(ignored::is_build_product(path, bytes)
        || assignment.dropped.iter().any(|glob| matches(glob, path))
        || hides_provided(path, assignment)
        || ancestors(path).any(is_teachers_module)
        || (has_units && (is_own_test || ignored::is_test_setting(path))))
}

/// Whether the file is in the way of a provided one. Python would also take a `tests.py` for the folder `tests`.
fn hides_provided(path: &str, assignment: &Assignment) -> bool {
    let is_named_for_tests = ending(path) == "py" && ignored::is_for_tests(path);
    collides(path, &assignment.provided)
        || (is_named_for_tests && collides(without_ending(path), &assignment.provided))
}

/// Whether the file is a source that other code can only use by naming it. That is not so in C, where all are linked.
fn is_reached_by_name(path: &str) -> bool {
    ["py", "java", "js", "mjs", "cjs"].contains(&ending(path))
}

/// The student's modules that are named like tests, as `PrimeTest.java` is, and that their other modules use.
fn helpers_named_like_tests(tree: &Tree, assignment: &Assignment) -> BTreeSet<String> {
    if assignment.unit_tests.is_none() {
        return BTreeSet::new();
    }
    let is_module = |path: &&String| {
        is_reached_by_name(path) && ignored::may_be_source(path) && !ignored::is_for_tests(folder_of(path))
    };
    let modules = Vec::from_iter(tree.keys().filter(is_module));
    let is_teachers = |path: &str| {
        hides_provided(path, assignment) || assignment.provided.keys().any(|other| stem(other) == stem(path))
    };
    let helpers = modules.iter().copied().filter(|path| ignored::is_for_tests(path) && !is_teachers(path));
    let helpers = Vec::from_iter(helpers);
    if helpers.is_empty() {
        return BTreeSet::new();
    }
    let mut used = BTreeSet::new();
    for path in modules {
        let source = String::from_utf8_lossy(&tree[path]);
        used.extend(text::words(&source).filter(|word| *word != stem(path)).map(str::to_owned));
    }
    helpers.into_iter().filter(|path| used.contains(stem(path))).cloned().collect()
}

/// Whether `path` cannot be added to `tree`, because a file or a folder there is in its way.
fn collides(path: &str, tree: &Tree) -> bool {
    let next = tree.range(format!("{path}/")..).next();
    next.is_some_and(|(other, _)| is_within(other, path))
        || ancestors(path).chain([path]).any(|part| tree.contains_key(part))
}

/// A submission without a source is given the language of the tests. There is none if it cannot be judged without one.
fn language_without_sources<'a>(
    tree: &Tree,
    assignment: &Assignment,
    languages: &[&'a Language],
) -> Option<&'a Language> {
    let has_work = tree.keys().any(|path| assignment.takes_without_sources(path));
    let of_tests = assignment.unit_tests.as_ref().map_or("bash", |tests| tests.framework.language());
    languages.iter().copied().find(|language| language.id == of_tests && has_work)
}

/// The language of the unit tests, or else that of the expected files, or else the one with the most code.
fn main_language<'a>(
    tree: &Tree,
    assignment: &Assignment,
    languages: &[&'a Language],
) -> Option<&'a Language> {
    let of_tests = assignment.unit_tests.as_ref().map(|tests| tests.framework.language());
    let sources = |language: &'a Language| {
        tree.iter().filter(move |(path, _)| ignored::may_be_source(path) && belongs_to(language, path))
    };
    let is_usable = |language: &Language| !language.is_auxiliary() && !language.is_absent();
    let rank = |language: &&'a Language| {
        let is_expected = sources(language).any(|(path, _)| assignment.expected.contains(path));
        let size: usize = sources(language).map(|(_, bytes)| bytes.len()).sum();
        // `a.c` also has the ending `C` of C++, apart from its case.
        let is_exact =
            sources(language).any(|(path, _)| language.extensions().iter().any(|own| own == ending(path)));
        (of_tests == Some(&language.id), is_expected, is_usable(language), size, is_exact)
    };
    languages.iter().rev().copied().filter(|language| sources(language).next().is_some()).max_by_key(rank)
}
