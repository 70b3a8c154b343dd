//! Compares a list with the right one, and names the first fault.

use std::fmt::Write;

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::group_diff_ops;

use super::{Face, Input};
use crate::Review;
use crate::wording::{character, count, excerpt};

/// This is more than twice the longest right list, so a longer output has a mistake within this many lines.
const LINES_READ: usize = 200;
const DIFF_LINES: usize = 24;

/// Checks that `output` lists every solution once, in order.
pub fn validate(input: &Input, output: &[u8]) -> Review {
    let output = output.trim_ascii_end();
    let lines: Vec<&[u8]> = match output {
        [] => Vec::new(),
        _ => output.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).take(LINES_READ).collect(),
    };
    let review = match first_fault(input, &lines) {
        None => Review::right(1, count(lines.len(), "solution")),
        Some(message) => {
            let explanation = format!("{}\n{}", input.cube().net(), diff(&input.solutions, &lines));
            Review::wrong(message, explanation)
        }
    };
    review.with("solutions", input.solutions.len())
}

fn first_fault(input: &Input, lines: &[&[u8]]) -> Option<String> {
    for (index, line) in lines.iter().enumerate() {
        let fault = line_fault(input, line).or_else(|| {
            let first = lines[..index].iter().position(|earlier| earlier == line)?;
            Some(format!("is repeated: it is already on line {}", first + 1))
        });
        if let Some(fault) = fault {
            let text = if line.is_empty() { String::new() } else { format!(" ({})", excerpt(line)) };
            return Some(format!("line {}{text} {fault}", index + 1));
        }
    }
    if let Some(missing) = input.solutions.iter().find(|solution| !lines.contains(&solution.as_bytes())) {
        let found = lines.len();
        let all = input.solutions.len();
        return Some(format!("solution {missing} is missing: the output has {found} of the {all} solutions"));
    }
    let before = lines.windows(2).position(|pair| pair[0] > pair[1])?;
    let late = excerpt(lines[before + 1]);
    let early = excerpt(lines[before]);
    let line = before + 2;
    Some(format!(
        "the order is wrong: {late} on line {line} must come before {early} (B < D < F < L < R < U)"
    ))
}

/// Why `line` is not a solution.
fn line_fault(input: &Input, line: &[u8]) -> Option<String> {
    if line.is_empty() {
        return Some("is empty, which does not solve the cube".to_owned());
    }
    if let Some(at) = line.iter().position(|&letter| Face::from_letter(letter).is_none()) {
        return Some(format!("has {}; the moves are B, D, F, L, R and U", character(&line[at..])));
    }
    if line.len() > input.n() {
        let moves = count(line.len(), "move");
        return Some(format!("is longer than n: it has {moves} and n is {}", input.n()));
    }
    let mut cube = input.cube();
    for (played, face) in line.iter().filter_map(|&letter| Face::from_letter(letter)).enumerate() {
        if cube.is_solved() {
            return Some(format!("runs on past a solved cube: it is solved after {}", count(played, "move")));
        }
        cube = cube.turned(face);
    }
    (!cube.is_solved()).then(|| "does not solve the cube".to_owned())
}

fn diff(expected: &[String], lines: &[&[u8]]) -> String {
    let found: Vec<String> = lines.iter().map(|line| excerpt(line)).collect();
    // `TextDiff` gives the same, but would have every one of the crate's algorithms compiled.
    let mut changes = Compact::new(Replace::new(Capture::new()), expected, &found[..]);
    let Ok(()) = myers::diff(&mut changes, expected, 0..expected.len(), &found[..], 0..found.len());

    let mut shown = Vec::new();
    for group in group_diff_ops(changes.into_inner().into_inner().into_ops(), 2) {
        shown.push(format!("@@ line {}", group[0].new_range().start + 1));
        for change in group.iter().flat_map(|operation| operation.iter_changes(expected, &found[..])) {
            // A tag displays as a space, `-` or `+`.
            shown.push(format!("{}{}", change.tag(), change.value()));
        }
    }
    let mut text = "--- expected\n+++ output\n".to_owned();
    for line in shown.iter().take(DIFF_LINES) {
        let _ = writeln!(text, "{line}");
    }
    if shown.len() > DIFF_LINES {
        text.push_str("... (the rest of the diff is left out)\n");
    }
    text
}
