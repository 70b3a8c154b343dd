//! The Markdown that is being written, and what must be remembered until the statement's end.

use std::collections::HashMap;

use super::paragraph::Paragraph;
use crate::markdown::indented;

/// The blocks of the statement, or of one part of it such as a cell or a list's item.
#[derive(Default)]
pub(super) struct Output {
    pub(super) paragraph: Paragraph,
    blocks: Vec<String>,
}

impl Output {
    pub(super) fn end_paragraph(&mut self) {
        let paragraph = self.paragraph.take();
        self.blocks.extend(Some(paragraph).filter(|text| !text.is_empty()));
    }

    pub(super) fn block(&mut self, block: String) {
        self.end_paragraph();
        self.blocks.extend(Some(block).filter(|text| !text.is_empty()));
    }

    pub(super) fn into_blocks(mut self) -> Vec<String> {
        self.end_paragraph();
        self.blocks
    }
}

/// The things that LaTeX numbers.
#[derive(Default)]
pub(super) struct Numbering {
    /// How many there have been of each kind, such as `Figure`.
    counts: HashMap<&'static str, usize>,
    /// The number that a `\label` would now stand for.
    latest: usize,
    pub(super) labels: HashMap<String, usize>,
    footnotes: Vec<String>,
}

impl Numbering {
    pub(super) fn next(&mut self, kind: &'static str) -> usize {
        let count = self.counts.entry(kind).or_default();
        *count += 1;
        self.latest = *count;
        self.latest
    }

    pub(super) fn label(&mut self, name: String) {
        self.labels.insert(name, self.latest.max(1));
    }

    /// Gives the mark that refers to the new footnote.
    pub(super) fn footnote(&mut self, text: &str) -> String {
        let mark = format!("[^{}]", self.footnotes.len() + 1);
        self.footnotes.push(indented(text, &format!("{mark}: "), "    "));
        mark
    }

    pub(super) fn into_footnotes(self) -> Vec<String> {
        self.footnotes
    }
}
