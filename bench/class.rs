//! A class of cube hand-ins.

use std::fs;

use crate::support::{CHECKOUT, Fallible, write};

/// The arguments that grade the class.
pub(crate) const GRADE: &[&str] = &["grade", "cube", "class", "--out", "out"];
/// Of every twenty hand-ins, this many are each of these examples.
const MIX: [(usize, &str); 4] =
    [(12, "AC/solve.c"), (4, "PA/one_move.c"), (3, "WA/backwards.c"), (1, "CE/missing_semicolon.c")];

/// Writes `class/N/solve.c`, and returns the sources. No two are the same, so each is compiled and run.
pub(crate) fn write_class(size: usize) -> Fallible<Vec<String>> {
    let examples = MIX.iter().flat_map(|&(times, name)| std::iter::repeat_n(name, times)).cycle();
    let hand_in = |(student, example): (usize, &str)| {
        let example = fs::read_to_string(format!("{CHECKOUT}/problems/cube/submissions/{example}"))?;
        let source = format!("int student = {student};\n{example}");
        write(&format!("class/{student}/solve.c"), &source).map(|()| source)
    };
    (0..size).zip(examples).map(hand_in).collect()
}

/// Each student's id and score, once the class is graded.
pub(crate) fn scores() -> Fallible<Vec<(String, usize)>> {
    let grades = fs::read_to_string("out/grades.csv")?;
    let score = |row: &str| Some((row.split(',').next()?.to_owned(), row.split(',').nth(3)?.parse().ok()?));
    Ok(grades.lines().filter_map(score).collect())
}
