//! The comparisons that search an output instead of reading it from start to end.

use std::borrow::Cow;
use std::collections::HashMap;

use bytesize::ByteSize;

use super::visible::{shown, whole_characters};
use crate::error::{Error, Result};
use crate::plugin::Validation;
use crate::problem::BoundedRegex;
use crate::units::show_size;

/// A message quotes this much of a text.
const QUOTED_BYTES: usize = 80;

pub(crate) fn contains(expected: &[u8], output: &[u8], ignores_case: bool) -> Validation {
    match find(output, expected, ignores_case) {
        Some(_) => Validation::right("contains the expected text"),
        None if find(output, expected, true).is_some() => {
            wrong(format!("expected to find {}; the case differs", quoted(expected)))
        }
        None => wrong(format!("expected to find {}", quoted(expected))),
    }
}

pub(crate) fn matches(pattern: &[u8], output: &[u8], ignores_case: bool) -> Result<Validation> {
    let BoundedRegex { regex, most_bytes } = BoundedRegex::new(pattern, ignores_case)
        .map_err(|cause| Error::Failed(format!("the answer is {cause}")))?;
    Ok(if output.len() > most_bytes {
        let limit = show_size(ByteSize(most_bytes as u64));
        wrong(format!("it is longer than the {limit} that can be searched for {}", quoted(pattern)))
    } else if regex.is_match(&String::from_utf8_lossy(output)) {
        Validation::right("matches the regular expression")
    } else {
        wrong(format!("expected a match for the regular expression {}", quoted(pattern)))
    })
}

/// Only the expected lines are kept in memory, so an output of very many lines costs none.
pub(crate) fn has_lines(expected: &[u8], output: &[u8], ignores_case: bool) -> Validation {
    let mut missing = HashMap::<Cow<[u8]>, usize>::new();
    for (_, line) in lines(expected) {
        *missing.entry(folded(line, ignores_case)).or_default() += 1;
    }
    for (number, line) in lines(output) {
        match missing.get_mut(&*folded(line, ignores_case)) {
            None => return wrong(format!("line {number}: {} is not expected", quoted(line))),
            Some(0) => return wrong(format!("line {number}: {} comes too often", quoted(line))),
            Some(count) => *count -= 1,
        }
    }
    match lines(expected).find(|(_, line)| missing[&*folded(line, ignores_case)] > 0) {
        Some((_, line)) => wrong(format!("the line {} is missing", quoted(line))),
        None => Validation::right("has the expected lines"),
    }
}

/// The start of a text on one line, for a message.
pub(crate) fn quoted(text: &[u8]) -> String {
    let part = whole_characters(text, 0, QUOTED_BYTES);
    let dots = if part.end < text.len() { "…" } else { "" };
    format!("`{}{dots}`", shown(&text[part]).replace('\n', "\\n").replace('\r', "\\r"))
}

fn find(text: &[u8], wanted: &[u8], ignores_case: bool) -> Option<usize> {
    memchr::memmem::find(&folded(text, ignores_case), &folded(wanted, ignores_case))
}

fn folded(text: &[u8], ignores_case: bool) -> Cow<'_, [u8]> {
    if ignores_case { text.to_ascii_lowercase().into() } else { text.into() }
}

/// The lines that are not empty, with their numbers and without the white space at their ends.
fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

fn wrong(message: String) -> Validation {
    Validation { message, ..Validation::default() }
}
