//! Collects a paragraph's text with its styles, and writes it as Markdown.

use crate::markdown::{code_span, escape, escape_line_start};

pub(super) const LINE_BREAK: &str = "\\\n";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Font {
    Bold,
    Italic,
    Underlined,
    Struck,
    Raised,
    Lowered,
    Code,
}

/// The fonts that can hold others, from the outermost, each with its delimiter in Markdown and its element in HTML.
const MARKUP: [(Font, Option<&str>, &str); 6] = [
    (Font::Bold, Some("**"), "b"),
    (Font::Italic, Some("*"), "i"),
    (Font::Underlined, None, "u"),
    (Font::Struck, None, "s"),
    (Font::Raised, None, "sup"),
    (Font::Lowered, None, "sub"),
];

/// A set of fonts.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Style(u8);

impl Style {
    pub(super) fn with(self, font: Font) -> Self {
        Self(self.0 | 1 << font as u8)
    }

    pub(super) fn has(self, font: Font) -> bool {
        self.with(font) == self
    }
}

struct Run {
    style: Style,
    text: String,
    /// Whether the text is Markdown already, such as a formula or a link.
    is_markup: bool,
}

#[derive(Default)]
pub(super) struct Paragraph {
    /// The lines before the last forced break.
    lines: Vec<String>,
    runs: Vec<Run>,
}

impl Paragraph {
    pub(super) fn text(&mut self, text: &str, style: Style) {
        if text == " " && self.runs.last().is_none_or(|last| last.text.ends_with(' ')) {
            return;
        }
        match self.runs.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.style == style && !last.is_markup => last.text += text,
            _ => self.runs.push(Run { style, text: text.to_owned(), is_markup: false }),
        }
    }

    pub(super) fn markup(&mut self, text: String, style: Style) {
        self.runs.push(Run { style, text, is_markup: true });
    }

    pub(super) fn break_line(&mut self) {
        let line = styled(&std::mem::take(&mut self.runs), &MARKUP);
        if !line.trim().is_empty() {
            self.lines.push(escape_line_start(line.trim()));
        }
    }

    /// Gives the Markdown, and starts a new paragraph.
    pub(super) fn take(&mut self) -> String {
        self.break_line();
        std::mem::take(&mut self.lines).join(LINE_BREAK)
    }
}

fn styled(runs: &[Run], fonts: &[(Font, Option<&str>, &str)]) -> String {
    let Some((&(font, delimiter, element), inner_fonts)) = fonts.split_first() else { return unstyled(runs) };
    let chunks = runs.chunk_by(|one, other| one.style.has(font) == other.style.has(font));
    let mut chunks = chunks.map(|chunk| (chunk[0].style.has(font), styled(chunk, inner_fonts))).peekable();
    let mut markdown = String::new();
    while let Some((has_font, text)) = chunks.next() {
        let (before, core, after) = split_spaces(&text);
        if !has_font || core.is_empty() {
            markdown += &text;
            continue;
        }
        markdown += before;
        let next = after.chars().chain(chunks.peek().into_iter().flat_map(|(_, next)| next.chars())).next();
        let fits = can_delimit(markdown.chars().next_back(), core.chars().next())
            && can_delimit(next, core.chars().next_back());
        markdown += &match delimiter.filter(|_| fits) {
            Some(delimiter) => format!("{delimiter}{core}{delimiter}{after}"),
            None => format!("<{element}>{core}</{element}>{after}"),
        };
    }
    markdown
}

/// Markdown ignores a delimiter that has a letter outside it and punctuation inside it.
fn can_delimit(outside: Option<char>, inside: Option<char>) -> bool {
    let is_apart = outside.is_none_or(|outside| outside.is_whitespace() || outside.is_ascii_punctuation());
    outside != Some('*') && inside != Some('*') && (is_apart || inside.is_some_and(char::is_alphanumeric))
}

fn split_spaces(text: &str) -> (&str, &str, &str) {
    let (before, rest) = text.split_at(text.len() - text.trim_start().len());
    let (core, after) = rest.split_at(rest.trim_end().len());
    (before, core, after)
}

fn unstyled(runs: &[Run]) -> String {
    let mut markdown = String::new();
    for Run { style, text, is_markup } in runs {
        let (before, core, after) = split_spaces(text);
        let own = match (is_markup, style.has(Font::Code) && !core.is_empty()) {
            (true, _) => text.clone(),
            (false, true) => format!("{before}{}{after}", code_span(core)),
            (false, false) => escape(text),
        };
        // Side by side, these would be read as a picture, a link or a displayed formula.
        if [('!', '['), (']', '('), (']', '['), ('$', '$')]
            .iter()
            .any(|&(end, start)| markdown.ends_with(end) && own.starts_with(start))
        {
            markdown += "<wbr>";
        }
        markdown += &own;
    }
    markdown
}
