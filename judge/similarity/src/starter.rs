//! Recognises the lines of a source that are still as the starter code has them.
//!
//! The starter code's features have no weight either. That alone is not enough, since what a student adds changes the
//! tree of the code around it.

use rustc_hash::FxHashSet;

use crate::hand_in::File;
use crate::hash::hash;

/// The hashes of each two neighbouring lines in the starter code. One line alone, such as `i++;`, could be anybody's.
#[derive(Default)]
pub(crate) struct Starter(FxHashSet<(u64, u64)>);

/// The numbers of a source's lines that are starter code.
pub(crate) type StarterLines = FxHashSet<u32>;

impl Starter {
    pub(crate) fn new(files: &[File]) -> Self {
        Self(files.iter().flat_map(|file| neighbours(&file.text)).map(|(hashes, _)| hashes).collect())
    }

    pub(crate) fn lines_in(&self, text: &str) -> StarterLines {
        if self.0.is_empty() {
            return StarterLines::default();
        }
        neighbours(text)
            .filter(|(hashes, _)| self.0.contains(hashes))
            .flat_map(|(_, numbers)| numbers)
            .collect()
    }
}

/// The hashes and the numbers of each two neighbouring lines. White space and blank lines do not count.
fn neighbours(text: &str) -> impl Iterator<Item = ((u64, u64), [u32; 2])> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let mut previous = None;
    lines.filter_map(move |(line, number)| {
        let own = hash(String::from_iter(line.split_whitespace()));
        let (before, number_before) = previous.replace((own, number))?;
        Some(((before, own), [number_before, number]))
    })
}
