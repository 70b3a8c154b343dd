//! Which problem of a set each file of a hand-in is for, by the names of the file and its folders.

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
        let (name, joined) = (slug(name).replace('-', ""), |slug: &str| slug.replace('-', ""));
        [0, 1].into_iter().find_map(|kind| {
            self.names.iter().position(|names| !name.is_empty() && joined(&names[kind]) == name)
        })
    }

    /// Keeps its files, and those of no problem that they include or import. The hand-in also has files with
    /// the `unread` names, which are no sources.
    pub(crate) fn sift(&self, files: &mut Vec<Source>, unread: &[String]) -> Result<(), Error> {
        files.retain(|file| self.owner(&file.path).is_none_or(|owner| owner == self.wanted));
        let (own, others): (Vec<Source>, Vec<Source>) =
            files.drain(..).partition(|file| self.owner(&file.path).is_some());
        let unread: Vec<&String> =
            unread.iter().filter(|path| self.owner(path) == Some(self.wanted)).collect();
        if own.is_empty() && !unread.is_empty() {
            return Err(no_source(&unread));
        } else if own.is_empty() {
            let names: Vec<&str> = others.iter().map(|file| file.path.as_str()).collect();
            let rest = if names.is_empty() {
                String::new()
            } else {
                format!(", and {} after none", some_of(&names, 3))
            };
            return Err(Error::file("", format!("{NOTHING}{rest}")));
        }
        let texts: Vec<_> = own.iter().map(|file| String::from_utf8_lossy(&file.bytes)).collect();
        let imports = texts
            .iter()
            .flat_map(|text| text.lines())
            .filter(|line| regex!("include|import|require|mod ").is_match(line));
        let words: Vec<&str> = imports
            .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter)))
            .collect();
        files.extend(
            others
                .into_iter()
                .filter(|file| parts(&file.path).next_back().is_some_and(|stem| words.contains(&stem))),
        );
        files.extend(own);
        Ok(())
    }

    /// A folder or file with exactly a problem's name decides, and otherwise the last that has it as a word.
    fn owner(&self, path: &str) -> Option<usize> {
        let within = |part: &str| {
            let (words, named) = (format!("-{}-", slug(part)), self.names.iter().zip(0..));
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
