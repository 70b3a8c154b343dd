//! Splits a source in Java or JavaScript into tokens that know their places, and pairs its brackets.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Java,
    JavaScript,
}

/// A name, a number, a whole literal, or any other single character but white space.
#[derive(Clone, Copy)]
pub(super) struct Token<'t> {
    pub(super) text: &'t str,
    /// Its offset in the source.
    pub(super) start: usize,
    /// For an opening bracket, this is the index of the one that closes it, or else of the last token. For any other
    /// token, it is its own index.
    pub(super) last: usize,
}

/// The tokens of a source, without its comments.
pub(super) struct Tokens<'t> {
    pub(super) all: Vec<Token<'t>>,
}

impl<'t> Tokens<'t> {
    pub(super) fn of(source: &'t str, syntax: Syntax) -> Self {
        let mut all: Vec<Token> = Vec::new();
        let mut open = Vec::new();
        let mut rest = source.trim_start();
        while !rest.is_empty() {
            let previous = all.last().map_or("", |token| token.text);
            let (text, after) = rest.split_at(length(rest, previous, syntax));
            if !text.starts_with("//") && !text.starts_with("/*") {
                let index = all.len();
                all.push(Token { text, start: source.len() - rest.len(), last: index });
                if matches!(text, "(" | "[" | "{") {
                    open.push(index);
                } else if matches!(text, ")" | "]" | "}")
                    && let Some(opening) = open.pop()
                {
                    all[opening].last = index;
                }
            }
            rest = after.trim_start();
        }
        for opening in open {
            all[opening].last = all.len() - 1;
        }
        Self { all }
    }

    /// It is empty past the end.
    pub(super) fn text(&self, index: usize) -> &'t str {
        self.all.get(index).map_or("", |token| token.text)
    }

    /// The text of the token before this one.
    pub(super) fn before(&self, index: usize) -> &'t str {
        self.text(index.wrapping_sub(1))
    }

    /// The index after this token, or after the brackets that it opens.
    pub(super) fn after(&self, index: usize) -> usize {
        self.all.get(index).map_or(index, |token| token.last) + 1
    }

    /// The indices of the tokens between this opening bracket and its partner.
    pub(super) fn within(&self, opening: usize) -> Range<usize> {
        opening + 1..(self.after(opening) - 1).max(opening + 1)
    }

    /// The indices in `range`, without those that are within brackets there.
    pub(super) fn outer(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let indices = std::iter::successors(Some(range.start), |&index| Some(self.after(index)));
        indices.take_while(move |&index| index < range.end)
    }

    /// Splits `range` at each `separator` that is not within brackets.
    pub(super) fn split(&self, range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let mut start = range.start;
        let ends =
            self.outer(range.clone()).filter(|&index| self.text(index) == separator).chain([range.end]);
        ends.map(|end| std::mem::replace(&mut start, end + 1)..end).filter(|part| !part.is_empty()).collect()
    }

    /// The offsets in the source of the tokens in `range`.
    pub(super) fn span(&self, range: Range<usize>) -> Range<usize> {
        match self.all.get(range.start..range.end.min(self.all.len())).unwrap_or_default() {
            tokens @ [first, ..] => {
                let last = tokens[tokens.len() - 1];
                first.start..last.start + last.text.len()
            }
            [] => 0..0,
        }
    }
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(is_in_name)
}

pub(super) fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// What a string literal says, on one line. It is `None` for any other token.
pub(super) fn string_value(token: &str) -> Option<String> {
    let quote = ["\"\"\"", "\"", "'", "`"].into_iter().find(|quote| token.starts_with(quote))?;
    let inner = token[quote.len()..].strip_suffix(quote)?;
    let unescaped =
        regex!(r"\\u([0-9a-fA-F]{4})|\\[nrt]|\\(.)").replace_all(inner, |found: &regex_lite::Captures| {
            let letter = found
                .get(1)
                .and_then(|digits| char::from_u32(u32::from_str_radix(digits.as_str(), 16).ok()?));
            letter.map_or_else(|| found.get(2).map_or(" ", |plain| plain.as_str()).to_owned(), String::from)
        });
    Some(unescaped.replace(char::is_control, " "))
}

/// The lines that `span` touches, counted from 1.
pub(super) fn lines_of(source: &str, span: &Range<usize>) -> Range<usize> {
    let line = |offset: usize| memchr::memchr_iter(b'\n', &source.as_bytes()[..offset]).count() + 1;
    line(span.start)..line(span.end) + 1
}

/// The `source` with each span replaced by its new text. Every line keeps its number. An edit within another is
/// passed over.
pub(super) fn edited(source: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    let mut result = String::new();
    let mut done = 0;
    for (span, new) in edits {
        if span.start >= done {
            result.extend([&source[done..span.start], &new]);
            result.extend(source[span.clone()].matches('\n'));
            done = span.end;
        }
    }
    result + &source[done..]
}

/// The length of the token or comment at the start of `rest`. One that is not closed ends with its line or the source.
fn length(rest: &str, previous: &str, syntax: Syntax) -> usize {
    let through =
        |from: usize, end: &str| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
    let is_script = syntax == Syntax::JavaScript;
    match rest.as_bytes() {
        [b'/', b'/', ..] => through(2, "\n"),
        [b'/', b'*', ..] => through(2, "*/"),
        [b'"', b'"', b'"', ..] if !is_script => quoted_length(rest, "\"\"\""),
        [b'"' | b'\'', ..] => quoted_length(rest, &rest[..1]),
        [b'`', ..] if is_script => template_length(rest, 0),
        [b'/', ..] if is_script && !ends_value(previous) => {
            regex!(r"^/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+/").find(rest).map_or(1, |found| found.end())
        }
        _ => {
            let name_length = rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len());
            name_length.max(rest.chars().next().map_or(0, char::len_utf8))
        }
    }
}

/// Whether a slash after this token divides. Otherwise it starts a regular expression.
fn ends_value(token: &str) -> bool {
    let is_keyword = matches!(token, "return" | "typeof" | "case" | "in" | "of" | "await" | "yield" | "else");
    (is_name(token) && !is_keyword) || token.ends_with([')', ']', '"', '\'', '`'])
}

fn quoted_length(rest: &str, quote: &str) -> usize {
    let mut letters = rest.char_indices().skip(quote.len());
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '\n' if quote.len() == 1 => return at,
            _ if rest[at..].starts_with(quote) => return at + quote.len(),
            _ => {}
        }
    }
    rest.len()
}

/// A template literal holds code between `${` and `}`, which may hold further templates.
fn template_length(rest: &str, depth: usize) -> usize {
    const DEEPEST: usize = 32;
    let mut at = 1;
    let mut braces = 0;
    let mut previous = "";
    while let Some(letter) = rest[at..].chars().next() {
        let here = &rest[at..];
        let step = match letter {
            '`' if braces == 0 || depth == DEEPEST => return at + 1,
            '`' => template_length(here, depth + 1),
            '\\' => here.chars().take(2).map(char::len_utf8).sum(),
            '$' if here.starts_with("${") => 2,
            _ if braces > 0 => length(here, previous, Syntax::JavaScript),
            _ => letter.len_utf8(),
        };
        match &here[..step] {
            "${" => braces += 1,
            "{" if braces > 0 => braces += 1,
            "}" if braces > 0 => braces -= 1,
            _ => {}
        }
        previous = if letter.is_whitespace() { previous } else { &here[..step] };
        at += step;
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_is_one_token_whatever_it_holds() {
        let table = [
            (Syntax::Java, r#"f('"', "\"}") /* ) */ // ("#, vec!["f", "(", "'\"'", ",", r#""\"}""#, ")"]),
            (Syntax::Java, "\"\"\"\n\"a\\\"\"\"\" é", vec!["\"\"\"\n\"a\\\"\"\"\"", "é"]),
            (Syntax::JavaScript, "a / b, /[/)']/", vec!["a", "/", "b", ",", "/[/)']/"]),
            (Syntax::JavaScript, "`a${{b: `}`}['}']}{` x", vec!["`a${{b: `}`}['}']}{`", "x"]),
            (Syntax::JavaScript, "'open\n`open ${", vec!["'open", "`open ${"]),
        ];
        for (syntax, source, expected) in table {
            let tokens = Tokens::of(source, syntax);
            assert_eq!(Vec::from_iter(tokens.all.iter().map(|token| token.text)), expected);
        }
    }
}
