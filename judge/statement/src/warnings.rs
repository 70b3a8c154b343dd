//! What a conversion tells the statement's author.

const MOST_WARNINGS: usize = 20;
const MOST_QUOTED_CHARACTERS: usize = 60;

/// The result of a conversion.
#[derive(Debug)]
pub struct Converted {
    /// The Markdown or the HTML.
    pub text: String,
    /// Each says what is not shown as it was meant to be.
    pub warnings: Vec<String>,
}

/// The first few distinct warnings.
#[derive(Default)]
pub(crate) struct Warnings(pub(crate) Vec<String>);

impl Warnings {
    pub(crate) fn add(&mut self, warning: String) {
        if self.0.len() < MOST_WARNINGS && !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }
}

/// Quotes the start of a piece of the statement.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(MOST_QUOTED_CHARACTERS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}
