//! What is kept of a hand-in's sources for comparing them.

use std::hash::Hash;

use crate::hash::hash;
use crate::starter::StarterLines;

/// Only this many words of one literal count, so that a pasted text or table does not outweigh the code.
const MOST_WORDS: usize = 40;

/// Lines of a source. They count from 1, and both ends are included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Lines {
    pub(crate) first: u32,
    pub(crate) last: u32,
}

impl Lines {
    /// Rows count from 0.
    pub(crate) fn from_rows(first: usize, last: usize) -> Self {
        Self { first: first as u32 + 1, last: last as u32 + 1 }
    }

    pub(crate) fn only_first(self) -> Self {
        Self { first: self.first, last: self.first }
    }
}

/// A statement without the statements in it. In a language that has no grammar, it is a line.
#[derive(Debug, Clone)]
pub(crate) struct Statement {
    /// A hash of it that does not depend on the student's names.
    pub(crate) shape: u64,
    /// The number of its nodes or tokens.
    pub(crate) size: u32,
    /// The index of its file within the hand-in.
    pub(crate) file: u32,
    pub(crate) lines: Lines,
    pub(crate) is_starter: bool,
}

/// The file that features and statements are taken from.
#[derive(Default)]
pub(crate) struct Origin {
    /// Its index within the hand-in.
    pub(crate) file: u32,
    pub(crate) starter: StarterLines,
}

impl Origin {
    /// Whether the code in these lines is the starter's, which gives no features.
    pub(crate) fn is_starter(&self, lines: Lines) -> bool {
        self.starter.contains(&lines.first)
    }

    pub(crate) fn statement(&self, shape: u64, size: u32, lines: Lines) -> Statement {
        Statement { shape, size, file: self.file, lines, is_starter: self.is_starter(lines) }
    }
}

/// The features of a hand-in. Each is the hash of a small piece of the program, and is listed as often as it occurs.
#[derive(Default)]
pub(crate) struct Features {
    /// These do not change when the student's own names do.
    pub(crate) structure: Vec<u64>,
    /// These include the student's own names.
    pub(crate) naming: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct Profile {
    pub(crate) features: Features,
    pub(crate) statements: Vec<Statement>,
}

impl Features {
    /// The `family` keeps equal values apart that mean different things.
    pub(crate) fn add(&mut self, family: &str, value: impl Hash) {
        self.structure.push(hash((family, value)));
    }

    pub(crate) fn add_named(&mut self, value: impl Hash) {
        self.naming.push(hash(("named", value)));
    }

    /// Adds a literal, and each two neighbouring words in it, which outlast a small change to a message.
    pub(crate) fn add_literal(&mut self, text: &str) {
        self.add("literal", text);
        let words = text.split_inclusive(|letter: char| !letter.is_alphanumeric());
        for neighbours in words.clone().zip(words.skip(1)).take(MOST_WORDS) {
            self.add("words", neighbours);
        }
    }
}
