//! Splits a source in any language into tokens. Of the language, it knows only how comments are written.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::profile::Lines;

/// The keywords of many languages. Any other word is taken for a name that the student has chosen.
const KEYWORDS: &str = "and array as async await begin bool boolean break case catch char class cond const continue \
    data def default defer define do done double downto each echo elif else elseif elsif end enum esac except false fi \
    finally float fn for foreach from fun func function go group having if import in int integer interface is join \
    lambda let list local long loop map match mod new nil not null object of or order print procedure range rec \
    repeat return select self string struct switch then this throw to true try type unless until val var void when \
    where while with yield";

static KEYWORD_SET: LazyLock<FxHashSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum TokenKind {
    Name,
    Literal,
    /// A keyword or one character of punctuation.
    Fixed,
}

#[derive(Debug)]
pub(super) struct Token<'s> {
    pub(super) kind: TokenKind,
    pub(super) text: &'s str,
    pub(super) line: Lines,
}

/// Leaves out comments, and the braces and semicolons that a change of style adds or removes.
pub(super) fn split<'s>(path: &str, text: &'s str) -> Vec<Token<'s>> {
    let comments = comment_marks(path);
    let mut tokens = Vec::new();
    let mut rest = text;
    let mut row = 0;
    while let Some(first) = rest.chars().next() {
        let (kind, length) = match comments.iter().find(|(start, _)| rest.starts_with(start)) {
            Some((start, end)) => (None, comment_length(rest, start, end)),
            None if first.is_whitespace() || "{};".contains(first) => (None, first.len_utf8()),
            None => {
                let (kind, length) = token(rest, first);
                (Some(kind), length)
            }
        };
        let (text, after) = rest.split_at(length);
        tokens.extend(kind.map(|kind| Token { kind, text, line: Lines::from_rows(row, row) }));
        row += text.matches('\n').count();
        rest = after;
    }
    tokens
}

/// The kind and the length of the token at the start of `rest`.
fn token(rest: &str, first: char) -> (TokenKind, usize) {
    let word =
        rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default();
    match first {
        '0'..='9' => (TokenKind::Literal, word.len()),
        '"' | '\'' => {
            string_length(rest, first).map_or((TokenKind::Fixed, 1), |length| (TokenKind::Literal, length))
        }
        _ if word.is_empty() => (TokenKind::Fixed, first.len_utf8()),
        _ if KEYWORD_SET.contains(word.to_ascii_lowercase().as_str()) => (TokenKind::Fixed, word.len()),
        _ => (TokenKind::Name, word.len()),
    }
}

/// A quote that is not closed on its line opens no string. It may be Haskell's `x'` or Lisp's `'(a b)`.
fn string_length(rest: &str, quote: char) -> Option<usize> {
    let mut is_escaped = false;
    let mut line = rest.char_indices().skip(1).take(1000).take_while(|&(_, letter)| letter != '\n');
    let (end, _) = line.find(|&(_, letter)| {
        let is_end = letter == quote && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        is_end
    })?;
    Some(end + 1)
}

/// A comment that is never closed runs to the end of the file.
fn comment_length(rest: &str, start: &str, end: &str) -> usize {
    rest[start.len()..].find(end).map_or(rest.len(), |inner| start.len() + inner + end.len())
}

/// How each kind of comment starts and ends in a file with this path's ending.
fn comment_marks(path: &str) -> &'static [(&'static str, &'static str)] {
    match path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
        "sh" | "bash" | "rb" | "pl" | "pm" | "r" | "jl" | "ex" | "exs" | "nim" | "py" | "tcl" | "ps1" => {
            &[("#", "\n")]
        }
        "hs" | "elm" => &[("--", "\n"), ("{-", "-}")],
        "lua" => &[("--[[", "]]"), ("--", "\n")],
        "sql" | "vhd" | "vhdl" | "adb" | "ads" => &[("--", "\n"), ("/*", "*/")],
        "ml" | "mli" | "sml" => &[("(*", "*)")],
        "pas" | "pp" | "lpr" => &[("//", "\n"), ("(*", "*)"), ("{", "}")],
        "rkt" | "scm" | "lisp" | "clj" => &[(";", "\n"), ("#|", "|#")],
        "asm" | "s" => &[(";", "\n"), ("# ", "\n"), ("//", "\n"), ("/*", "*/")],
        "m" | "erl" | "pro" => &[("%", "\n"), ("//", "\n"), ("/*", "*/")],
        "f90" | "f95" => &[("!", "\n")],
        "vb" | "bas" => &[("'", "\n")],
        "php" => &[("#", "\n"), ("//", "\n"), ("/*", "*/")],
        _ => &[("//", "\n"), ("/*", "*/")],
    }
}
