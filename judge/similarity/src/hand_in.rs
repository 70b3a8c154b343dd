//! What is compared.

use crate::hash::hash;

/// This many characters of a wrong output are kept for showing.
const SHOWN_CHARACTERS: usize = 300;

/// The work of one student or team.
#[derive(Debug, Default)]
pub struct HandIn {
    /// No other hand-in of the comparison has this id.
    pub id: String,
    /// The name of the student or the team.
    pub name: String,
    /// Two hand-ins that have an owner in common are no pair.
    pub owners: Vec<String>,
    /// It is from an earlier year. Two such hand-ins are no pair.
    pub is_archived: bool,
    /// Its sources.
    pub files: Vec<File>,
    /// What it printed on the tests that it answered wrongly.
    pub wrong_outputs: Vec<WrongOutput>,
}

/// A source. The ending of its path tells its language.
#[derive(Debug, Clone)]
pub struct File {
    /// Its path within the hand-in.
    pub path: String,
    /// Its text, with `\n` line ends.
    pub text: String,
}

/// A wrong answer on one test.
#[derive(Debug, Clone)]
pub struct WrongOutput {
    /// The name of the test.
    pub test: String,
    /// The start of the output.
    pub start: String,
    /// A hash of the test's name and of the output's words.
    pub(crate) key: u64,
}

impl HandIn {
    pub(crate) fn is_paired_with(&self, other: &Self) -> bool {
        let both_have_sources = !self.files.is_empty() && !other.files.is_empty();
        let both_are_archived = self.is_archived && other.is_archived;
        both_have_sources
            && !both_are_archived
            && !self.owners.iter().any(|owner| other.owners.contains(owner))
    }
}

impl WrongOutput {
    /// Gives `None` for a blank output, which unrelated faults lead to.
    pub fn new(test: &str, output: &str) -> Option<Self> {
        let words = Vec::from_iter(output.split_whitespace());
        (!words.is_empty()).then(|| Self {
            test: test.to_owned(),
            start: output.trim_end().chars().take(SHOWN_CHARACTERS).collect(),
            key: hash((test, &words)),
        })
    }
}
