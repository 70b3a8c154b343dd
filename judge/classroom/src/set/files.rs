//! Which problem of a set each file of a hand-in is for, by the names of the file and its folders.

use std::collections::BTreeSet;

use judge_engine::{Error, ProblemSet};

use crate::download::{Source, no_source};
use crate::names::slug;
use crate::some_of;

/// Starts the cause of a refusal that only means that the student has left the problem out.
pub(super) const NOTHING: &str = "nothing is named after this problem";

/// Takes one problem's files out of a hand-in.
pub(crate) struct Sieve {
    /// What each problem is called, as slugs.
    names: Vec<[String; 2]>,
    wanted: usize,
}

impl Sieve {
    pub(super) fn new(set: &ProblemSet, wanted: usize) -> Self {
        let names = set.members.iter().map(|member| [slug(&member.name), slug(member.problem.id())]);
        Self { names: names.collect(), wanted }
    }

    /// The problem that has exactly this name. The set's own names come before the problems' ids.
    pub(crate) fn called(&self, name: &str) -> Option<usize> {
        let name = slug(name).replace('-', "");
        let joined = |slug: &str| slug.replace('-', "");
        [0, 1].into_iter().find_map(|kind| {
            self.names.iter().position(|names| !name.is_empty() && joined(&names[kind]) == name)
        })
    }

    /// Whether the file is named after the wanted problem.
    pub(crate) fn is_wanted(&self, path: &str) -> bool {
        self.owner(path) == Some(self.wanted)
    }

    /// Keeps its files and those of no problem. Another problem's stay only if its sources name them, so that a
    /// change to one problem does not judge the others again.
    pub(crate) fn sift(&self, files: &mut Vec<Source>) -> Result<(), Error> {
        let (code, data): (Vec<&Source>, Vec<&Source>) =
            files.iter().filter(|file| self.is_wanted(&file.path)).partition(|file| file.is_code);
        if code.is_empty() && !data.is_empty() {
            return Err(no_source(&data.iter().map(|file| &file.path).collect::<Vec<_>>()));
        } else if code.is_empty() {
            let loose = files.iter().filter(|file| file.is_code && self.owner(&file.path).is_none());
            let names: Vec<&str> = loose.map(|file| file.path.as_str()).collect();
            let rest = if names.is_empty() {
                String::new()
            } else {
                format!(", and {} after none", some_of(&names, 3))
            };
            return Err(Error::file("", format!("{NOTHING}{rest}")));
        }
        let mut words = BTreeSet::new();
        for text in code.iter().map(|file| file.text()) {
            words.extend(
                text.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
                    .map(str::to_owned),
            );
        }
        files.retain(|file| {
            self.owner(&file.path).is_none_or(|owner| owner == self.wanted)
                || parts(&file.path).next_back().is_some_and(|stem| stem != "main" && words.contains(stem))
        });
        Ok(())
    }

    /// A folder or file with exactly a problem's name decides, and otherwise the last that has it as a word.
    fn owner(&self, path: &str) -> Option<usize> {
        let within = |part: &str| {
            let words = format!("-{}-", slug(part));
            let named = self.names.iter().zip(0..);
            let found = named.flat_map(|(names, problem)| names.iter().map(move |name| (name, problem)));
            found
                .filter(|(name, _)| words.contains(&format!("-{name}-")))
                .max_by_key(|(name, _)| name.len())
                .map(|(_, problem)| problem)
        };
        parts(path).find_map(|part| self.called(part)).or_else(|| parts(path).rev().find_map(within))
    }
}

/// The names of its folders, and its own without the ending.
fn parts(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem).split('/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_most_telling_name_decides() {
        let names = [["a", "sliding-tree"], ["b", "tree"]].map(|names| names.map(str::to_owned));
        let sieve = Sieve { names: names.into(), wanted: 0 };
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
            assert_eq!(sieve.owner(path), owner, "{path}");
        }
    }
}
