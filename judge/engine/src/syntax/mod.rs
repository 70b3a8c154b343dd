//! The tokens of a source in C, C++ or Rust with their places, and changes to it that keep every line's number.

pub(crate) mod preprocessor;
pub(crate) mod rust;

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Syntax {
    /// C or C++.
    C,
    Rust,
}

/// A name, a number, a literal, a whole directive of the preprocessor, or any other character.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'t> {
    pub(crate) text: &'t str,
    pub(crate) start: usize,
    /// Where the blanks and comments before it start.
    pub(crate) gap_start: usize,
    pub(crate) line: usize,
}

impl Token<'_> {
    pub(crate) fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub(crate) fn is_name(&self) -> bool {
        self.text.chars().all(is_in_name) && !self.text.starts_with(|first: char| first.is_ascii_digit())
    }

    /// The text of a string literal. Only an escaped quote or backslash is replaced.
    pub(crate) fn string(&self) -> Option<String> {
        let (prefix, rest) = self.text.split_once('"')?;
        let (inner, _) = rest.rsplit_once('"')?;
        Some(match prefix.chars().next_back() {
            Some('R') => inner.split_once('(')?.1.rsplit_once(')')?.0.to_owned(),
            Some('r' | '#') => inner.to_owned(),
            _ => regex!(r#"\\(["'\\])"#).replace_all(inner, "$1").into_owned(),
        })
    }
}

pub(crate) fn tokens(text: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = 0;
    let mut line = 1;
    while start < text.len() {
        let rest = &text[start..];
        let gap = gap_length(rest, syntax);
        let length = if gap > 0 { gap } else { token_length(rest, syntax) };
        if gap == 0 {
            let gap_start = tokens.last().map_or(start, Token::end);
            tokens.push(Token { text: &rest[..length], start, gap_start, line });
        }
        line += rest[..length].matches('\n').count();
        start += length;
    }
    tokens
}

/// The length of the blanks or the comment at the start of `text`.
fn gap_length(text: &str, syntax: Syntax) -> usize {
    if text.starts_with("//") {
        return text.find('\n').unwrap_or(text.len());
    } else if !text.starts_with("/*") {
        let is_blank = |letter: char| letter.is_whitespace() || letter == '\\' || letter == '\u{feff}';
        return text.len() - text.trim_start_matches(is_blank).len();
    }
    if syntax == Syntax::C {
        return length_through(text, 2, "*/");
    }
    let mut depth = 0;
    for mark in regex!(r"/\*|\*/").find_iter(text) {
        depth += if mark.as_str() == "/*" { 1 } else { -1 };
        if depth == 0 {
            return mark.end();
        }
    }
    text.len()
}

fn token_length(text: &str, syntax: Syntax) -> usize {
    let (raw_start, whole) = match syntax {
        Syntax::C => (
            regex!(r#"\A(?:u8|[uUL])?R"([^\s()\\]{0,16})\("#),
            regex!(
                r#"(?sx)\A(?: \# (?:"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?(?:\*/|\z)|\\\r?\n|[^\n])*
                | "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])+' | \d(?:'?\w)* )"#
            ),
        ),
        Syntax::Rust => (
            regex!(r#"\A[bc]?r(#*)""#),
            regex!(r#"(?sx)\A(?: "(?:\\.|[^"\\])*"? | '(?:\\.[^'\n]{0,8}|[^'\\\n])' | r\#\w+ )"#),
        ),
    };
    if let Some(found) = raw_start.captures(text) {
        let end = if syntax == Syntax::C { format!("){}\"", &found[1]) } else { format!("\"{}", &found[1]) };
        return length_through(text, found[0].len(), &end);
    }
    let name_length = text.find(|letter| !is_in_name(letter)).unwrap_or(text.len());
    let first_length = text.chars().next().map_or(1, char::len_utf8);
    whole.find(text).map_or(name_length.max(first_length), |found| found.end())
}

/// The length of `text` up to the end of the first `mark` at or after `from`, or else its whole length.
fn length_through(text: &str, from: usize, mark: &str) -> usize {
    text[from..].find(mark).map_or(text.len(), |found| from + found + mark.len())
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Whether the tokens from `index` on have these texts.
pub(crate) fn has_at(tokens: &[Token], index: usize, texts: &[&str]) -> bool {
    let found = tokens.get(index..index + texts.len());
    found.is_some_and(|found| found.iter().map(|token| token.text).eq(texts.iter().copied()))
}

/// The index of the bracket that closes `bracket`, if that is what stands at `open`.
pub(crate) fn closing(tokens: &[Token], open: usize, bracket: &str) -> Option<usize> {
    let mut depth = 0;
    tokens.get(open).filter(|token| token.text == bracket)?;
    (open..tokens.len()).find(|&index| {
        depth += nesting(&tokens[index]);
        depth == 0
    })
}

/// The part of a file that these tokens take, with the comments before them.
pub(crate) fn span(tokens: &[Token]) -> Range<usize> {
    tokens.first().zip(tokens.last()).map_or(0..0, |(first, last)| first.gap_start..last.end())
}

/// The numbers of the lines that these tokens are on.
pub(crate) fn lines(tokens: &[Token]) -> Range<usize> {
    tokens.first().zip(tokens.last()).map_or(0..0, |(first, last)| first.line..last.line + 1)
}

pub(crate) fn texts<'t>(tokens: &[Token<'t>]) -> Vec<&'t str> {
    tokens.iter().map(|token| token.text).collect()
}

/// Splits a list at the commas that are in no brackets.
pub(crate) fn arguments<'a, 't>(tokens: &'a [Token<'t>]) -> Vec<&'a [Token<'t>]> {
    let mut depth = 0;
    let is_comma = |token: &Token| {
        depth += nesting(token);
        depth == 0 && token.text == ","
    };
    tokens.split(is_comma).filter(|argument| !argument.is_empty()).collect()
}

/// This is 1 for a bracket that opens, and -1 for one that closes.
fn nesting(token: &Token) -> isize {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// Changes to a file, each at a place in its first text.
#[derive(Default)]
pub(crate) struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    /// `text` must have no line break.
    pub(crate) fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    pub(crate) fn insert(&mut self, place: usize, text: impl Into<String>) {
        self.replace(place..place, text);
    }

    pub(crate) fn remove(&mut self, range: Range<usize>) {
        self.replace(range, " ");
    }

    /// Of the text that is replaced, the line breaks stay, and so do `#if`, `#else` and `#endif`, whose partners may
    /// be elsewhere. A change within one that starts earlier is left out.
    pub(crate) fn applied_to(mut self, original: &str) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, range.end));
        let mut changed = String::new();
        let mut done = 0;
        for (range, text) in self.0 {
            let Some(kept) = original.get(done..range.start) else { continue };
            changed.extend([kept, &text]);
            for line in original[range.clone()].split('\n').skip(1) {
                let is_conditional = regex!(r"^\s*#\s*(if|ifn?def|elif|else|endif)\b").is_match(line);
                changed.extend(["\n", if is_conditional { line } else { "" }]);
            }
            done = range.end;
        }
        changed + &original[done..]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn brackets_in_literals_and_comments_are_no_tokens() {
        let c = "\u{feff}#define A \\\r\n {\r\n1'000 '}' /* /* */ R\"x(a)\" })x\" \"\\\"}\" // {";
        assert_eq!(
            texts(&tokens(c, Syntax::C)),
            ["#define A \\\r\n {\r", "1'000", "'}'", "R\"x(a)\" })x\"", "\"\\\"}\""]
        );
        let rust = "&'a '{' '\\'' /* /* */ { */ r#\"\"}\"# r#fn \"\n}\"";
        assert_eq!(
            texts(&tokens(rust, Syntax::Rust)),
            ["&", "'", "a", "'{'", "'\\''", "r#\"\"}\"#", "r#fn", "\"\n}\""]
        );
    }

    #[test]
    fn edits_keep_line_breaks_and_conditionals() {
        let mut edits = Edits::default();
        edits.insert(4, "lost");
        edits.replace(2..14, "new");
        assert_eq!(edits.applied_to("x a\nb\n#endif\nc d"), "x new\n\n#endif\n d");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_has_tokens(source in "[rR#é1'\"/*\\\\(){ \n]{0,30}") {
            for token in [Syntax::C, Syntax::Rust].into_iter().flat_map(|syntax| tokens(&source, syntax)) {
                prop_assert_eq!(token.text, &source[token.start..token.end()]);
                prop_assert!(token.string().is_none_or(|text| text.len() < token.text.len()));
            }
        }
    }
}
