//! Applies a [`Comparison`] of any method.

use std::borrow::Cow;

use super::matching::{self, search};
use crate::error::Result;
use crate::plugin::Validation;
use crate::problem::{Comparison, Matching, Method};
use crate::text;

/// The output may match the `expected` text as it is stored, or without the byte-order mark and the CRLF that an editor
/// may have given it.
pub(crate) fn compare_by(comparison: Comparison, expected: &[u8], output: &[u8]) -> Result<Validation> {
    let cleaned = text::cleaned(expected);
    if matches!(cleaned, Cow::Owned(_))
        && let Ok(validation @ Validation { accepted: true, .. }) = compare_once(comparison, expected, output)
    {
        return Ok(validation);
    }
    compare_once(comparison, &cleaned, output)
}

fn compare_once(comparison: Comparison, expected: &[u8], output: &[u8]) -> Result<Validation> {
    let Comparison { method, ignores_case, trims } = comparison;
    let expected =
        if trims && method != Method::Regex { trimmed(expected).into() } else { Cow::from(expected) };
    let output = if trims { trimmed(output).into() } else { Cow::from(output) };
    Ok(match method {
        Method::Exact | Method::Tokens => {
            let rules =
                Matching { ignores_case, keeps_spaces: method == Method::Exact, ..Matching::default() };
            matching::compare(rules, &expected, &output)
        }
        Method::Contains => search::contains(&expected, &output, ignores_case),
        Method::Regex => search::matches(&expected, &output, ignores_case)?,
        Method::Lines => search::has_lines(&expected, &output, ignores_case),
    })
}

fn trimmed(text: &[u8]) -> Vec<u8> {
    String::from_utf8_lossy(text).replace("\r\n", "\n").trim().into()
}

#[cfg(test)]
mod tests {
    use super::Method::*;
    use super::*;

    fn message(comparison: Comparison, expected: &str, output: &str) -> Option<String> {
        let validation = compare_by(comparison, expected.as_bytes(), output.as_bytes()).unwrap();
        (!validation.accepted).then_some(validation.message)
    }

    #[test]
    fn each_method_says_what_is_wrong() {
        let table = [
            (Exact, "a\r\n", "a\n", None),
            (Exact, "a\r\n", "a\r\n", None),
            (Exact, "a\n", "a", Some("line 1: only the white space differs")),
            (Tokens, "a b", " a\nb\n", None),
            (Contains, "\u{feff}b\r\nc", "ab\ncd", None),
            (Contains, "b\nc", "bc", Some("expected to find `b\\nc`")),
            (Contains, "Usage", "usage: x", Some("expected to find `Usage`; the case differs")),
            (Regex, r"^\d+ ms\n$", "12 ms\n", None),
            (Regex, "^b$", "a\nb", Some("expected a match for the regular expression `^b$`")),
            (Lines, "a\nb\na\n", "b \r\n\na\na", None),
            (Lines, "a\nb\na\n", "b\na\n", Some("the line `a` is missing")),
            (Lines, "a\nb\n", "a\n\na\nb\n", Some("line 3: `a` comes too often")),
            (Lines, "a\n", "A\n", Some("line 1: `A` is not expected")),
        ];
        for (method, expected, output, wrong) in table {
            assert_eq!(message(method.into(), expected, output).as_deref(), wrong, "{method:?} {output:?}");
        }
    }

    #[test]
    fn each_method_can_ignore_case_and_trim() {
        for method in [Exact, Tokens, Contains, Regex, Lines] {
            assert!(message(method.into(), "Yes", "yES").is_some());
            assert_eq!(message(Comparison { ignores_case: true, ..method.into() }, "Yes", "yES"), None);
            assert_eq!(message(Comparison { trims: true, ..method.into() }, "a\nb", " a\r\nb\r\n"), None);
        }
        let trimming = |method: Method| Comparison { trims: true, ..method.into() };
        assert_eq!(message(trimming(Contains), " a\n", "bab"), None);
        assert!(message(trimming(Regex), "a\n", "a\n").is_some());
    }

    #[test]
    fn a_larger_regular_expression_searches_less() {
        let output = "a".repeat(100_000);
        assert_eq!(message(Regex.into(), "a", &output), None);
        assert!(message(Regex.into(), "(a?){900}b", &output).unwrap().starts_with("it is longer than the "));
        assert!(message(Regex.into(), "a", &output.repeat(50)).unwrap().contains("4 MiB"));
        assert!(compare_by(Regex.into(), b"(a{1000}){1000}", b"").is_err());
    }
}
