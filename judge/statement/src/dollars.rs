//! Finds formulas by their dollar signs, as MathJax and KaTeX do. They allow more than a parser of Markdown does.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use crate::markdown;

pub(crate) struct Formula<'a> {
    /// Where it stands in the text, with its dollar signs.
    pub(crate) range: Range<usize>,
    pub(crate) source: &'a str,
    pub(crate) is_display: bool,
}

/// A formula ends at the next dollar sign outside its braces. It has no empty line, unless it starts
/// with `$$` at the end of a line.
pub(crate) fn formulas(text: &str) -> Vec<Formula<'_>> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut open: Option<(usize, usize)> = None;
    let mut depth = 0_usize;
    let mut index = 0;
    while let Some(&byte) = bytes.get(index) {
        let next = bytes.get(index + 1).copied();
        let mut length = 1;
        match (byte, open) {
            (b'\\', _) => length = 2,
            (b'{', Some(_)) => depth += 1,
            (b'}', Some(_)) => depth = depth.saturating_sub(1),
            (b'\n', Some((start, _))) if next == Some(b'\n') => {
                open = open.filter(|_| depth == 0 && bytes[start..].starts_with(b"$$\n"));
            }
            (b'$', None) => {
                length = if next == Some(b'$') { 2 } else { 1 };
                open = Some((index, length));
                depth = 0;
            }
            (b'$', Some((start, signs))) if depth == 0 && (signs == 1 || next == Some(b'$')) => {
                length = signs;
                let source = &text[start + signs..index];
                found.push(Formula { range: start..index + signs, source, is_display: signs == 2 });
                open = None;
            }
            _ => {}
        }
        index += length;
    }
    found
}

/// Writes each formula on one line and without spaces inside its dollar signs, so that Markdown's parser finds it.
pub fn tighten_formulas(markdown: &str) -> String {
    let mut tight = String::with_capacity(markdown.len());
    let mut copied = 0;
    for (event, range) in markdown::parser(markdown).into_offset_iter() {
        let is_literal = matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock));
        if is_literal && range.start >= copied {
            tighten(&markdown[copied..range.start], &mut tight);
            tight += &markdown[range.clone()];
            copied = range.end;
        }
    }
    tighten(&markdown[copied..], &mut tight);
    tight
}

fn tighten(text: &str, tight: &mut String) {
    let mut copied = 0;
    let mut is_in_table = text.starts_with('|');
    for Formula { range, source, is_display } in formulas(text) {
        let before = &text[copied..range.start];
        if let Some((_, line)) = before.rsplit_once('\n') {
            is_in_table = line.trim_start().starts_with('|');
        }
        // The lines of a quotation keep their markers, and a comment must keep its line end.
        let has_comment = source.matches('%').count() > source.matches("\\%").count();
        let is_kept = source.contains("\n>") || has_comment || source.trim().is_empty();
        *tight += before;
        if is_kept {
            *tight += &text[range.clone()];
        } else {
            let source = unescaped(&Vec::from_iter(source.split_ascii_whitespace()).join(" "));
            let source =
                if is_in_table && !source.contains("\\|") { source.replace('|', "\\|") } else { source };
            *tight += &delimited(&source, is_display);
        }
        copied = range.end;
    }
    *tight += &text[copied..];
}

/// Some sites read the Markdown before its formulas, so their authors write `a\_i` and `\\{`. An underscore stays
/// escaped within a longer name, and in a formula with text.
fn unescaped(source: &str) -> String {
    let has_doubled = (source.contains(r"\\{") && source.contains(r"\\}")) || source.contains(r"\\#");
    let source = if has_doubled { source.replace(r"\\", r"\") } else { source.to_owned() };
    if ["\\text", "\\mathtt", "\\mathrm", "\\operatorname"].iter().any(|command| source.contains(command)) {
        return source;
    }
    let piece = |piece: &str| match piece.strip_suffix(r"\_") {
        Some(base) if is_subscripted(base) => format!("{base}_"),
        _ => piece.to_owned(),
    };
    source.split_inclusive(r"\_").map(piece).collect()
}

/// Whether `text` ends with a group or with a variable of one letter.
fn is_subscripted(text: &str) -> bool {
    text.ends_with('}') || text.chars().rev().take_while(char::is_ascii_alphabetic).count() == 1
}

/// Puts dollar signs around a formula of one line.
pub(crate) fn delimited(source: &str, is_display: bool) -> String {
    let signs = if is_display { "$$" } else { "$" };
    let source = source.trim();
    let backslashes = source.len() - source.trim_end_matches('\\').len();
    // A last backslash is left of the command `\ `, and would escape the closing sign.
    format!("{signs}{}{signs}", source[..source.len() - backslashes % 2].trim_end())
}

#[cfg(test)]
mod tests {
    #[test]
    fn formulas_are_tightened_outside_code() {
        let table = [
            ("$ a $ and `$ b $`", "$a$ and `$ b $`"),
            ("$$\na\n\n- b\n$$", "$$a - b$$"),
            ("\\$ 5 or $ \\text{$x$} \\ $", "\\$ 5 or $\\text{$x$}$"),
            (r"$\\{a\_i, max\_n\\}$", r"$\{a_i, max\_n\}$"),
            ("$$ a $\n\n$$ b $$", "$$ a $\n\n$$b$$"),
            ("5$\n\nand 6$", "5$\n\nand 6$"),
            ("| $|S|$ |\n", "| $\\|S\\|$ |\n"),
            ("```\n$ ls $ \n```", "```\n$ ls $ \n```"),
        ];
        for (loose, tight) in table {
            assert_eq!(super::tighten_formulas(loose), tight);
        }
    }
}
