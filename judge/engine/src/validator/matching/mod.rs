//! The built-in comparisons of an output with the answer. This file has those that read both from start to end:
//! exactly, by tokens, or with a tolerance.

mod decimal;
pub(super) mod search;
mod visible;

use std::ops::Range;

use self::decimal::Decimal;
use self::visible::{shown, whole_characters};
use crate::plugin::Validation;
use crate::problem::Matching;

/// What is shown of a line on each side of a difference.
const CONTEXT_BYTES: usize = 60;
const TOKEN_BYTES: usize = 40;

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
}

pub(super) fn compare(rules: Matching, answer: &[u8], output: &[u8]) -> Validation {
    let mut expected = Cursor { text: answer, at: 0 };
    let mut found = Cursor { text: output, at: 0 };
    // A wrong token matters more than a wrong space before it.
    let mut spacing = None;
    let is_identical = answer == output;
    while !is_identical && expected.at + found.at < answer.len() + output.len() {
        let starts = (expected, found);
        if expected.take(true) != found.take(true) && rules.keeps_spaces {
            spacing = spacing.or(Some(starts));
        }
        let mut expected_end = expected;
        let mut found_end = found;
        let right = expected_end.take(false);
        let given = found_end.take(false);
        let message = match (right, given) {
            ([], []) => break,
            ([], _) => {
                format!("line {}: found {} after the end of the answer", found.line(), quoted(given))
            }
            (_, []) if output.trim_ascii().is_empty() => {
                format!("the output is empty; expected {}", quoted(right))
            }
            (_, []) => format!("the output ends too soon; expected {} next", quoted(right)),
            _ => {
                let Some(how) = difference(rules, right, given) else {
                    expected = expected_end;
                    found = found_end;
                    continue;
                };
                // Long tokens are shown from a little before their difference.
                let same = right.iter().zip(given).take_while(|(right, given)| right == given).count();
                let skipped = if same < TOKEN_BYTES - 4 { 0 } else { same - TOKEN_BYTES / 2 };
                expected.at += skipped;
                found.at += skipped;
                let [right, given] = [right, given].map(|token| quoted_from(token, skipped));
                format!("line {}: expected {right}, found {given}{how}", found.line())
            }
        };
        return wrong(message, expected, found, false);
    }
    match spacing {
        None => Validation::right("matches the answer"),
        Some((expected, found)) => {
            wrong(format!("line {}: only the white space differs", found.line()), expected, found, true)
        }
    }
}

/// Gives `None` if the tokens match, and otherwise a remark on how they differ, which may be empty.
fn difference(rules: Matching, right: &[u8], given: &[u8]) -> Option<String> {
    if right == given || (rules.ignores_case && right.eq_ignore_ascii_case(given)) {
        return None;
    }
    let is_numeric = rules.absolute.or(rules.relative).is_some();
    let Some(number) = is_numeric.then(|| float(right)).flatten() else {
        return Some(match right.eq_ignore_ascii_case(given) {
            true => "; the case differs".to_owned(),
            false => visible::first_difference(right, given).unwrap_or_default(),
        });
    };
    let Some(value) = float(given) else { return Some(", which is not a number".to_owned()) };
    let error = (value - number).abs();
    let relative = rules.relative.unwrap_or(0.0) * number.abs();
    let allowed = [relative, rules.absolute.unwrap_or(0.0)].into_iter().fold(0.0, f64::max);
    // Rounding to binary moves the error by this much at most.
    let is_close = (error - allowed).abs() <= 4.0 * f64::EPSILON * number.abs().max(value.abs());
    let exactly = is_close.then(|| is_within_exactly(rules, right, given)).flatten();
    (!exactly.unwrap_or(error <= allowed))
        .then(|| format!(": off by {error:.1e}, where {allowed:.1e} is allowed"))
}

fn is_within_exactly(rules: Matching, right: &[u8], given: &[u8]) -> Option<bool> {
    let right = Decimal::parse(right)?;
    let given = Decimal::parse(given)?;
    let absolute = Decimal::of(rules.absolute.unwrap_or(0.0))?;
    let relative = Decimal::of(rules.relative.unwrap_or(0.0))?.times(right)?;
    Some(given.is_within(absolute, right)? || given.is_within(relative, right)?)
}

impl<'a> Cursor<'a> {
    /// Moves past the next run of white space, or of anything else.
    fn take(&mut self, spaces: bool) -> &'a [u8] {
        let rest = &self.text[self.at..];
        let length = rest.iter().position(|byte| matches!(byte, b' ' | b'\t'..=b'\r') != spaces);
        self.at += length.unwrap_or(rest.len());
        &rest[..length.unwrap_or(rest.len())]
    }

    fn line(self) -> usize {
        memchr::memchr_iter(b'\n', &self.text[..self.at]).count() + 1
    }

    /// The text of its line. With `shows_spaces`, the text ends at the next token and every space is made visible.
    fn surroundings(mut self, shows_spaces: bool) -> String {
        let before = &self.text[..self.at];
        let at = self.at;
        let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
        let end = match shows_spaces {
            true => at + self.take(true).len(),
            false => memchr::memchr(b'\n', &self.text[at..]).map_or(self.text.len(), |length| at + length),
        };
        let from = start.max(at.saturating_sub(CONTEXT_BYTES));
        let Range { start: from, end: to } =
            whole_characters(self.text, from, end.min(at + CONTEXT_BYTES) - from);
        let dots = |is_cut: bool| if is_cut { "…" } else { "" };
        let text = shown(&self.text[from..to]);
        let text = match shows_spaces {
            true => text.escape_debug().to_string().replace(' ', "·"),
            false if at == self.text.len() => return "(nothing more)".to_owned(),
            false => text.trim_end().to_owned(),
        };
        format!("{}{text}{}", dots(from > start), dots(to < end))
    }
}

/// A finite number in decimal notation. Rust's own parser also takes `inf` and `nan`.
fn float(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn quoted(token: &[u8]) -> String {
    quoted_from(token, 0)
}

fn quoted_from(token: &[u8], start: usize) -> String {
    let part = whole_characters(token, start, TOKEN_BYTES);
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    format!("`{}{}{}`", dots(part.start > 0), shown(&token[part.clone()]), dots(part.end < token.len()))
}

fn wrong(message: String, expected: Cursor, found: Cursor, shows_spaces: bool) -> Validation {
    let [expected, found] = [expected, found].map(|cursor| cursor.surroundings(shows_spaces));
    let explanation = Some(format!("expected: {expected}\nfound:    {found}\n"));
    Validation { message, explanation, ..Validation::default() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::format::matching_of;

    fn compare(arguments: &str, answer: &str, output: &str) -> Validation {
        let arguments: Vec<String> = arguments.split_whitespace().map(str::to_owned).collect();
        super::compare(matching_of(&arguments).unwrap(), answer.as_bytes(), output.as_bytes())
    }

    #[test]
    fn each_argument_of_the_default_validator() {
        let table = [
            ("", "Yes 1\n", "yES\x0b\r\n1", true),
            ("", "1.0", "1", false),
            ("", "a b", "a", false),
            ("", "a", "a b", false),
            ("", "", "\n", true),
            ("case_sensitive", "Yes", "yes", false),
            ("space_change_sensitive", "a b\n", "A b\n", true),
            ("space_change_sensitive", "a b\n", "a  b\n", false),
            ("space_change_sensitive", "a\n", "a", false),
            ("space_change_sensitive", "a\n", " a\n", false),
            ("float_tolerance 0.5", "inf", "0", false),
            ("float_tolerance 0.5", "inf", "inf", true),
            ("float_tolerance 0.5", "nan", "NaN", true),
            ("float_tolerance 0.5", "1.0", "nan", false),
            ("float_tolerance 0.5", "1.0", "inf", false),
            ("float_tolerance 0.5", "1e999", "1e998", false),
            ("float_tolerance 1e-6", "16.0", "1.6e1", true),
            ("float_tolerance 1e-6", "16", "+16.", true),
            ("float_tolerance 1e-6", "16.0", "0x10", false),
            ("float_tolerance 1e-6", "16.0", "16abc", false),
            ("float_absolute_tolerance 0.5", "100", "100.5", true),
            ("float_absolute_tolerance 0.5", "100", "101", false),
            ("float_absolute_tolerance 0.1", "0.3", "4e-1", true),
            ("float_absolute_tolerance 0.001", "123456789012.345", "123456789012.344", true),
            ("float_absolute_tolerance 0.5", "90071992547409920", "90071992547409921", false),
            ("float_relative_tolerance 0.1", "-1.1", "-1.21", true),
            ("float_relative_tolerance 0.1", "-1.1", "-1.2100000000000001", false),
            ("float_relative_tolerance 0.5", "-100", "-149", true),
            ("float_relative_tolerance 0.5", "0", "0.1", false),
            ("float_relative_tolerance 0.01 float_absolute_tolerance 0.2", "0 100", ".1 101", true),
        ];
        for (arguments, answer, output, accepted) in table {
            assert_eq!(
                compare(arguments, answer, output).accepted,
                accepted,
                "{arguments}: {answer:?} {output:?}"
            );
        }
        for arguments in [vec!["float_tolerance"], vec!["float_tolerance", "-1"], vec!["fuzzy"]] {
            assert!(matching_of(&arguments.into_iter().map(String::from).collect::<Vec<_>>()).is_err());
        }
    }

    #[test]
    fn a_difference_is_placed_and_shown() {
        let token = compare("", "1 2\n3 4\n", "1 2\n3 5\n");
        assert_eq!(token.message, "line 2: expected `4`, found `5`");
        assert_eq!(token.explanation.unwrap(), "expected: 3 4\nfound:    3 5\n");
        assert_eq!(compare("", "ab", "a\u{200b}b").message, "line 1: expected `ab`, found `a<U+200B>b`");
        assert!(compare("", "cat", "c\u{430}t").message.ends_with("it has U+0430 where U+0061 is expected"));
        let long = compare("", &format!("{}1", "é".repeat(99)), &format!("{}2", "é".repeat(99)));
        assert_eq!(long.message, format!("line 1: expected `…{0}1`, found `…{0}2`", "é".repeat(10)));
        let spaces = compare("space_change_sensitive", "a b\nc\n", "a b \r\nc\n");
        assert_eq!(spaces.message, "line 1: only the white space differs");
        assert_eq!(spaces.explanation.unwrap(), "expected: a·b\\n\nfound:    a·b·\\r\\n\n");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_agrees_with_splitting_and_with_equality(answer in "[ab \né]{0,6}", output in "[ab \né]{0,6}") {
            let by_tokens = answer.split_whitespace().eq(output.split_whitespace());
            prop_assert_eq!(compare("", &answer, &output).accepted, by_tokens);
            prop_assert_eq!(compare("space_change_sensitive", &answer, &output).accepted, answer == output);
        }
    }
}
