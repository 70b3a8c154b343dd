//! What differs between the platforms' sheets. A platform that is not named here is read like a teacher's own sheet.

use super::headings::{FEEDBACK, FULL_NAMES, GRADES, Headings, IDS, NAME_PARTS, normalised};
use super::table::Table;
use super::{moodle, number};
use crate::download::platform::Platform;

/// The platform whose headings are in this row, if it has any known headings.
pub(super) fn recognise(table: &Table, row: usize) -> Option<Platform> {
    let headings = Headings::new(table, row);
    let has = |names: &[&str]| headings.first(names).is_some();
    let has_like = |pattern: &regex_lite::Regex| headings.first_like(pattern).is_some();
    let is_translated = moodle::has_translated_headings(table, row) && !has(&GRADES) && !has(&FULL_NAMES);
    Some(match () {
        () if has_like(regex!(r"\| ?\d+$")) && has(&IDS) => Platform::Blackboard,
        () if has_like(regex!(r"points grade\b|^end of line indicator$")) => Platform::D2l,
        () if has(&["id"]) && (has(&["sis user id", "sis login id"]) || has_like(regex!(r"\(\d+\)$"))) => {
            Platform::Canvas
        }
        () if has(&["id"]) && has(&["student"]) && has(&["section"]) => Platform::Canvas,
        () if has(&["total score"]) && has(&["max points"]) && has(&IDS) => Platform::Gradescope,
        () if has(&["identifier"]) || is_translated => Platform::Moodle,
        () if has(&IDS) || has(&FULL_NAMES) || has(&NAME_PARTS) => Platform::Plain,
        () => return None,
    })
}

/// The columns that have the ids of the platform's own downloads.
pub(super) fn own_id_columns(platform: Platform, headings: &Headings) -> Vec<usize> {
    match platform {
        Platform::Canvas => headings.all(&["id"]),
        Platform::Moodle => vec![headings.first(&["identifier"]).unwrap_or(0)],
        _ => headings.all(&IDS),
    }
}

/// Whether a column could take grades. `points` is its cell in the row of maxima, and `maxima` the column of maxima.
pub(super) fn takes_grades(
    platform: Platform,
    headings: &Headings,
    column: usize,
    points: &str,
    maxima: Option<usize>,
) -> bool {
    let text = &headings.normalised[column];
    match platform {
        Platform::Canvas if normalised(points).contains("read only") => false,
        Platform::Canvas => regex!(r"\(\d+\)$").is_match(text) || number::parse(points).is_ok(),
        Platform::Blackboard => regex!(r"\| ?\d+$").is_match(text) && !text.contains(": up to "),
        Platform::D2l => regex!(r"points grade\b").is_match(text),
        Platform::Moodle if headings.first(&GRADES).is_none() => maxima == Some(column + 1),
        _ => GRADES.contains(&text.as_str()),
    }
}

/// The column for the feedback that goes with the column `grade`.
pub(super) fn feedback_column(platform: Platform, headings: &Headings, grade: usize) -> Option<usize> {
    match platform {
        // Blackboard has one after each column of grades.
        Platform::Blackboard => {
            let grades = (0..headings.written.len()).filter(|&column| headings.written[column].contains('|'));
            let next = grades.clone().find(|&column| column > grade).unwrap_or(usize::MAX);
            let is_only = grades.count() == 1;
            let all = headings.all(&["feedback to learner", "feedback to user"]);
            all.into_iter().find(|column| is_only || (grade..next).contains(column))
        }
        Platform::Moodle => moodle::feedback_column(headings),
        Platform::Plain => headings.first(&FEEDBACK),
        _ => None,
    }
}

/// The column that says how late a hand-in was, with a number other than 0 if it was.
pub(super) fn lateness_column(platform: Platform, headings: &Headings) -> Option<usize> {
    headings.first_like(regex!("^lateness")).filter(|_| platform == Platform::Gradescope)
}

/// Whether a grade cell holds nothing that a teacher has put there.
pub(super) fn is_ungraded(cell: &str, platform: Platform) -> bool {
    // Blackboard writes words such as "Needs Grading" in the teacher's language. A typed letter grade is shorter.
    let is_blackboards = platform == Platform::Blackboard
        && regex!(r"^[^\d=]{7,}(?:\([\d.,]+\))?$").is_match(cell)
        && !is_excused(cell);
    is_blackboards || regex!(r"(?i)^(?:[-–—]*|needs (?:grading|marking)|not graded|ungraded)$").is_match(cell)
}

pub(super) fn is_excused(cell: &str) -> bool {
    regex!(r"(?i)^(?:ex$|excus|exempt|exent|dispens|entschuldigt|befreit|vrijgesteld|esonerat|isent)")
        .is_match(cell)
}
