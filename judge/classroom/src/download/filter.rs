//! Tells which problem of a set each file of a hand-in is for, by the names of the file and its folders.

use std::collections::BTreeSet;

use judge_engine::{Error, ProblemSet};

use super::hand_in::{File, no_source, refusal};
use crate::mark::LEFT_OUT;
use crate::names::{slug, some_of};
use crate::platform::github;

/// Takes one problem's files out of a hand-in.
pub(crate) struct ProblemFilter {
    /// For each problem, the slugs of its name in the set and of its id.
    names: Vec<[String; 2]>,
    wanted: usize,
}

impl ProblemFilter {
    pub(crate) fn new(set: &ProblemSet, wanted: usize) -> Self {
        Self::of_names(set.members.iter().map(|member| [&*member.name, member.problem.id()]), wanted)
    }

    /// Like [`Self::new`], from each problem's name in the set and its id.
    pub(crate) fn of_names<'n>(names: impl Iterator<Item = [&'n str; 2]>, wanted: usize) -> Self {
        Self { names: names.map(|names| names.map(slug)).collect(), wanted }
    }

    /// The problem whose download has this name, without any ending.
    pub(crate) fn of_download(&self, name: &str) -> Option<usize> {
        self.called(name).or_else(|| self.called(name.strip_suffix(github::FOLDER_ENDING)?))
    }

    /// The problem that has exactly this name. The set's own names come before the problems' ids.
    pub(crate) fn called(&self, name: &str) -> Option<usize> {
        let name = slug(name).replace('-', "");
        let is_it = |own: &String| !name.is_empty() && own.replace('-', "") == name;
        [0, 1].into_iter().find_map(|kind| self.names.iter().position(|names| is_it(&names[kind])))
    }

    /// Whether the file is named after the wanted problem.
    pub(super) fn is_wanted(&self, path: &str) -> bool {
        self.owner(path) == Some(self.wanted)
    }

    /// Keeps the wanted problem's files and those of no problem. Another problem's files stay only if the wanted
    /// sources name them, so that a change to one problem does not have the others judged again.
    pub(super) fn apply(&self, files: &mut Vec<File>) -> Result<(), Error> {
        let (code, data): (Vec<&File>, Vec<&File>) =
            files.iter().filter(|file| self.is_wanted(&file.path)).partition(|file| file.is_code);
        if code.is_empty() && !data.is_empty() {
            return Err(no_source(&Vec::from_iter(data.iter().map(|file| &file.path))));
        } else if code.is_empty() {
            let loose = files.iter().filter(|file| file.is_code && self.owner(&file.path).is_none());
            let names: Vec<&str> = loose.map(|file| file.path.as_str()).collect();
            return Err(match names[..] {
                [] => refusal(LEFT_OUT),
                _ => refusal(format!("{LEFT_OUT}, and {} after none", some_of(&names, 3))),
            });
        }
        let is_separator = |letter: char| !letter.is_alphanumeric() && !"_-".contains(letter);
        let mut words = BTreeSet::new();
        for file in code {
            words.extend(file.text().split(is_separator).map(str::to_owned));
        }
        files.retain(|file| {
            self.owner(&file.path).is_none_or(|owner| owner == self.wanted)
                || parts(&file.path).next_back().is_some_and(|stem| stem != "main" && words.contains(stem))
        });
        Ok(())
    }

    /// The first part of the path that is exactly a problem's name decides, or else the last that has one as a word.
    fn owner(&self, path: &str) -> Option<usize> {
        let within = |part: &str| {
            let words = format!("-{}-", slug(part));
            let problems = self.names.iter().zip(0..);
            let names = problems.flat_map(|(names, problem)| names.iter().map(move |name| (name, problem)));
            let found = names.filter(|(name, _)| words.contains(&format!("-{name}-")));
            found.max_by_key(|(name, _)| name.len()).map(|(_, problem)| problem)
        };
        parts(path).find_map(|part| self.called(part)).or_else(|| parts(path).rev().find_map(within))
    }
}

/// The names of a file's folders, and its own name without the ending.
fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem).split('/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_telling_name_decides() {
        let names = [["a", "sliding-tree"], ["b", "tree"]].map(|names| names.map(str::to_owned));
        let filter = ProblemFilter { names: names.into(), wanted: 0 };
        let table = [
            ("A.py", Some(0)),
            ("SlidingTree.java", Some(0)),
            ("b/a.c", Some(1)),
            ("lab b/a.c", Some(0)),
            ("lab b/main.c", Some(1)),
            ("ann_sliding_tree (2).c", Some(0)),
            ("street.c", None),
        ];
        for (path, owner) in table {
            assert_eq!(filter.owner(path), owner, "{path}");
        }
    }
}
