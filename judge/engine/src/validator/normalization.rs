//! Compares an output with the answer after both have been put into a normal form, as other judges do by default.

use super::matching;
use crate::plugin::Validation;
use crate::problem::{Matching, NormalForm};

pub(super) fn compare(form: NormalForm, rules: Matching, answer: &[u8], output: &[u8]) -> Validation {
    let rules = Matching { keeps_spaces: true, ..rules };
    let mut validation = matching::compare(rules, &normalized(form, answer), &normalized(form, output));
    let is_sorted =
        matches!(form, NormalForm::SortedLines | NormalForm::SortedTokens | NormalForm::SortedLetters);
    if is_sorted && !validation.accepted {
        validation.message = format!("after sorting, {}", validation.message);
    }
    validation
}

fn normalized(form: NormalForm, text: &[u8]) -> Vec<u8> {
    let lines = text.split(|&byte| byte == b'\n');
    let mut normal = Vec::with_capacity(text.len() + 1);
    match form {
        NormalForm::LineEnds => {
            for line in text.strip_suffix(b"\n").unwrap_or(text).split(|&byte| byte == b'\n') {
                normal.extend(line.strip_suffix(b"\r").unwrap_or(line));
                normal.push(b'\n');
            }
            return normal;
        }
        NormalForm::TrimmedLines => {
            for line in lines {
                normal.extend(line.trim_ascii_end());
                normal.push(b'\n');
            }
        }
        NormalForm::TokensByLine => lines.for_each(|line| add_line(&mut normal, line)),
        NormalForm::TokensByFilledLine => {
            lines.filter(|line| !line.trim_ascii().is_empty()).for_each(|line| add_line(&mut normal, line));
        }
        NormalForm::SortedLines => {
            let spaced = normalized(NormalForm::TokensByFilledLine, text);
            normal = sorted(spaced.split(|&byte| byte == b'\n'));
        }
        NormalForm::SortedTokens => normal = sorted(tokens(text)),
        NormalForm::SortedLetters => {
            normal.extend(tokens(text).flatten().map(u8::to_ascii_lowercase));
            normal.sort_unstable();
        }
    }
    normal.truncate(normal.trim_ascii_end().len());
    normal.push(b'\n');
    normal
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

/// Adds the tokens of `line` with one space between them.
fn add_line(normal: &mut Vec<u8>, line: &[u8]) {
    for (index, token) in tokens(line).enumerate() {
        if index > 0 {
            normal.push(b' ');
        }
        normal.extend(token);
    }
    normal.push(b'\n');
}

/// Puts each of the parts on a line of its own.
fn sorted<'t>(parts: impl Iterator<Item = &'t [u8]>) -> Vec<u8> {
    let mut parts = Vec::from_iter(parts.filter(|part| !part.is_empty()));
    parts.sort_unstable();
    parts.join(&b'\n')
}

#[cfg(test)]
mod tests {
    use super::NormalForm::*;
    use super::*;

    #[test]
    fn each_form_forgives_only_its_own_differences() {
        let outputs = [
            "a b\r\nc",
            "a b \nc\n\n",
            " a  b\nc\n",
            "a b\n\nc\n",
            "c\na b\n",
            "a\nb c\n",
            "Cba",
            "a b\nd\n",
        ];
        let table = [
            (LineEnds, 1),
            (TrimmedLines, 2),
            (TokensByLine, 3),
            (TokensByFilledLine, 4),
            (SortedLines, 5),
            (SortedTokens, 6),
            (SortedLetters, 7),
        ];
        for (form, forgiven) in table {
            let accepts =
                |output: &str| compare(form, Matching::default(), b"a b\nc\n", output.as_bytes()).accepted;
            assert_eq!(outputs.map(accepts), std::array::from_fn(|index| index < forgiven), "{form:?}");
        }
    }

    #[test]
    fn numbers_may_differ_within_a_tolerance_but_not_move_to_another_line() {
        let rules = Matching { absolute: Some(0.01), ..Matching::default() };
        let accepts = |output: &[u8]| compare(TokensByFilledLine, rules, b"1.0 2\n", output).accepted;
        assert_eq!([accepts(b"1.001  2.0"), accepts(b"1.1 2"), accepts(b"1\n2")], [true, false, false]);
    }
}
