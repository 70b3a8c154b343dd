//! The folders of a package's `data`, before any file is written.

use std::collections::BTreeSet;

use super::package::allowed_name;
use super::subtasks::{Subtask, Tests};
use super::yaml::Table;
use crate::problem::{Problem, Suite, Test};

/// A statement with more samples than this is hard to read.
const MOST_SAMPLES: usize = 10;

#[derive(Default)]
pub(super) struct DataFolder {
    pub(super) name: String,
    /// The keys that say how it is scored.
    pub(super) scoring: Table,
    /// The name of each test, and its index in the suite.
    pub(super) tests: Vec<(String, usize)>,
    pub(super) score_use: ScoreUse,
    /// It repeats tests only because others depend on them.
    pub(super) is_repetition: bool,
    pub(super) has_grader: bool,
    pub(super) folders: Vec<Self>,
}

/// What the tests of a folder do with a score that the problem's validator gives.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum ScoreUse {
    #[default]
    Ignored,
    /// An output that earns only a part of its test's points is rejected.
    MustBeFull,
    /// It is reported as a share of the test's points.
    Share,
    /// It is reported as that share of these points.
    ShareOf(f64),
    /// It is reported times this factor.
    Times(f64),
}

impl DataFolder {
    pub(super) fn of_tests(name: &str, suite: &Suite, tests: impl IntoIterator<Item = usize>) -> Self {
        let indices = Vec::from_iter(tests);
        let paths = Vec::from_iter(indices.iter().map(|&index| suite.tests[index].name.as_str()));
        let tests = ordered_names(without_common_folder(paths)).into_iter().zip(indices).collect();
        Self { name: name.to_owned(), tests, ..Self::default() }
    }

    pub(super) fn of_folders(name: &str, folders: Vec<Self>) -> Self {
        Self { name: name.to_owned(), folders, ..Self::default() }
    }

    /// Makes the folder `secret`, in which the `groups` run in this order.
    pub(super) fn secret(mut groups: Vec<Self>) -> Self {
        let names = ordered_names(groups.iter().map(|group| short_name(&group.name)).collect());
        groups.iter_mut().zip(names).for_each(|(group, name)| group.name = name);
        Self::of_folders("secret", groups)
    }

    /// Makes `data` itself.
    pub(super) fn top(sample: Self, secret: Self) -> Self {
        let sample = Some(sample).filter(|sample| !sample.tests.is_empty());
        Self::of_folders("data", sample.into_iter().chain([secret]).collect())
    }

    /// This folder and all within it, with their paths. Each comes before those that it holds.
    pub(super) fn all(&self) -> Vec<(String, &Self)> {
        let inner = self.folders.iter().flat_map(Self::all);
        let inner = inner.map(|(path, folder)| (format!("{}/{path}", self.name), folder));
        [(self.name.clone(), self)].into_iter().chain(inner).collect()
    }
}

/// The tests that a statement shows: those that are called samples, or else the public ones.
pub(super) fn samples(problem: &Problem, suite: &Suite) -> Tests {
    // A test that is in several groups counts once.
    let mut seen = BTreeSet::new();
    let is_first = |(_, test): &(usize, &Test)| test.identity().is_none_or(|identity| seen.insert(identity));
    let distinct = Vec::from_iter(suite.tests.iter().enumerate().filter(is_first));
    let all = || distinct.iter().copied();
    let is_interactive = problem.interactor().is_some() && problem.submissions.graders.files.is_empty();
    let named = all().filter(|(_, test)| match test.hidden {
        // The input of an interactive sample is hidden, since only the interactor reads it.
        true => is_interactive && test.name.starts_with("sample"),
        false => test.name.split('/').any(|part| part.starts_with("sample")),
    });
    let named: Tests = named.map(|(index, _)| index).collect();
    if !named.is_empty() {
        return named;
    }
    let public: Tests = all().filter(|(_, test)| !test.hidden).map(|(index, _)| index).collect();
    if public.len() <= MOST_SAMPLES { public } else { public.into_iter().take(1).collect() }
}

pub(super) fn of_pass_fail(suite: &Suite, samples: &Tests, score_use: ScoreUse) -> DataFolder {
    let folder =
        |name: &str, tests: Vec<usize>| DataFolder { score_use, ..DataFolder::of_tests(name, suite, tests) };
    let sample = |name: &str| folder(name, Vec::from_iter(samples.clone()));
    let mut groups = Vec::new();
    for group in suite.scheme.listed() {
        let tests = Vec::from_iter(group.tests.clone().filter(|test| !samples.contains(test)));
        if !tests.is_empty() {
            groups.push(folder(&group.name, tests));
        }
    }
    let secret = match &mut groups[..] {
        // The format demands secret tests.
        [] => sample("secret"),
        [only] => DataFolder { name: "secret".to_owned(), ..std::mem::take(only) },
        _ => DataFolder::secret(groups),
    };
    DataFolder::top(sample("sample"), secret)
}

/// The subtasks that belong in `secret`. One that has only samples and no points is left to the folder `sample`.
pub(super) fn secret_subtasks<'s>(subtasks: &'s [Subtask], samples: &Tests) -> Vec<&'s Subtask> {
    let is_shown = |subtask: &Subtask| {
        subtask.rule.maximum() == Some(0.0) && subtask.tests.clone().all(|test| samples.contains(&test))
    };
    let secret = Vec::from_iter(subtasks.iter().filter(|subtask| !is_shown(subtask)));
    if secret.is_empty() { subtasks.iter().collect() } else { secret }
}

fn short_name(group: &str) -> &str {
    group.strip_prefix("secret/").unwrap_or(if group.is_empty() { "tests" } else { group })
}

fn without_common_folder(mut paths: Vec<&str>) -> Vec<&str> {
    while let Some(folder) = paths.first().and_then(|&first| Some(&first[..=first.find('/')?]))
        && paths.iter().all(|path| path.starts_with(folder))
    {
        paths.iter_mut().for_each(|path| *path = &path[folder.len()..]);
    }
    paths
}

/// The format runs tests and groups in the order of their names. These get numbers if that order would be another.
pub(super) fn ordered_names(names: Vec<&str>) -> Vec<String> {
    let names = Vec::from_iter(names.into_iter().map(allowed_name));
    // Some tools compare the names with their endings, and some without.
    let is_before = |one: &String, next: &String| one < next && format!("{one}.") < format!("{next}.");
    let is_reserved = |name: &String| ["test_group", "testdata"].contains(&name.as_str());
    let is_unique = BTreeSet::from_iter(names.iter().map(|name| name.to_lowercase())).len() == names.len();
    if is_unique && names.is_sorted_by(is_before) && !names.iter().any(is_reserved) {
        return names;
    }
    let digits = names.len().to_string().len();
    names.iter().zip(1..).map(|(name, number): (_, usize)| format!("{number:0digits$}-{name}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_allowed_ones_and_keep_their_order() {
        let table: [(&[&str], &[&str]); 5] = [
            (&["a", "b c", "c/ö"], &["a", "b_c", "c-_"]),
            (&["2", "10"], &["1-2", "2-10"]),
            (&["a", "a-1"], &["1-a", "2-a-1"]),
            (&["a b", "a+b"], &["1-a_b", "2-a_b"]),
            (&["..", "test_group"], &["1-_", "2-test_group"]),
        ];
        for (names, expected) in table {
            assert_eq!(ordered_names(names.to_vec()), expected);
        }
    }
}
