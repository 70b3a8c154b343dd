//! The Markdown that is read, and the pieces in which it is written.

use pulldown_cmark::{Options, Parser};

pub(crate) fn parser(markdown: &str) -> Parser<'_> {
    let extensions = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_MATH;
    Parser::new_ext(markdown, extensions)
}

/// Escapes what Markdown would take for markup within a line.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let is_markup = match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '$' | '~' => true,
            '<' | '&' => characters.peek() != Some(&' '),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(if character == '\n' { ' ' } else { character });
    }
    escaped
}

/// Keeps a line of a paragraph from starting a list, a heading or a quotation.
pub(crate) fn escape_line_start(line: &str) -> String {
    let rest = line.trim_start_matches(|character: char| character.is_ascii_digit());
    let digits = &line[..line.len() - rest.len()];
    let markers: &[char] = if digits.is_empty() { &['-', '+', '#', '>', '=', '|'] } else { &['.', ')'] };
    if rest.starts_with(markers) { format!("{digits}\\{rest}") } else { line.to_owned() }
}

/// A fenced block that shows `text` as it is. It has no line end after its last line.
pub fn code_block(label: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backticks(text).max(2) + 1);
    let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("{fence}{label}\n{text}{line_end}{fence}")
}

pub(crate) fn code_span(text: &str) -> String {
    let fence = "`".repeat(longest_backticks(text) + 1);
    let padding = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn longest_backticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

/// Writes the address of a link or a picture.
pub(crate) fn destination(address: &str) -> String {
    if !address.is_empty() && !address.contains([' ', '(', ')', '<', '>', '\\', '$', '`']) {
        return address.to_owned();
    }
    format!("<{}>", address.replace('\\', "\\\\").replace('<', "\\<").replace('>', "\\>"))
}

/// Puts `first` before the first line, and `others` before each further line that is not empty.
pub(crate) fn indented(text: &str, first: &str, others: &str) -> String {
    let line = |(index, line): (usize, &str)| match (index, line) {
        (0, _) => format!("{first}{line}"),
        (_, "") => others.trim_end().to_owned(),
        _ => format!("{others}{line}"),
    };
    Vec::from_iter(text.split('\n').enumerate().map(line)).join("\n")
}
