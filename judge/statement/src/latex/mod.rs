//! Converts a statement in LaTeX to Markdown, with its formulas between dollar signs.

mod converter;
mod environment;
mod output;
mod paragraph;
mod picture;
mod punctuation;
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use self::converter::Converter;
use self::paragraph::Style;
use crate::limits::Refusal;
use crate::tex::{self, Expander};
use crate::warnings::{Converted, Warnings};

/// Converts `source`. `read` gives the text of a file that it includes, or `None` if it may not read that.
pub fn to_markdown(source: &str, read: &mut dyn FnMut(&str) -> Option<String>) -> Result<Converted, Refusal> {
    let mut expander = Expander::new();
    let nodes = tex::parse(expander.expand(source, read)?)?;

    // As in LaTeX, a first pass finds the numbers of the labels.
    let mut first = Converter::new(HashMap::new(), Warnings::default());
    first.blocks(&nodes, Style::default());
    let mut second = Converter::new(first.numbering.labels, expander.warnings);
    let body = second.blocks(&nodes, Style::default());

    let title = Some(second.title).filter(|title| !title.is_empty()).map(|title| format!("# {title}"));
    let blocks = Vec::from_iter(title.into_iter().chain(body).chain(second.numbering.into_footnotes()));
    Ok(Converted { text: blocks.join("\n\n") + "\n", warnings: second.warnings.0 })
}
