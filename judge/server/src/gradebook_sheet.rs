//! Writes gradebooks as CSV for a spreadsheet. No cell is a formula, and the byte-order mark tells Excel the encoding.

use judge_report::text::{inert, one_line, points};
use serde::Deserialize;

use crate::gradebook::{CourseMarks, Marks};
use crate::store::{Assignment, DecisionKind, Member};

/// A spreadsheet that writes decimal commas expects semicolons between the cells.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Style {
    #[default]
    Comma,
    Semicolon,
}

enum Cell {
    Text(String),
    /// A missing number is an empty cell, and never a zero.
    Number(Option<f64>),
}

pub(crate) fn of_course(book: &CourseMarks, students: &[Member], style: Style) -> Vec<u8> {
    let titles =
        book.assignments.iter().map(|(assignment, _)| (&*assignment.rules.title, assignment.maximum()));
    let row = |student: &Member| {
        let marks = book
            .assignments
            .iter()
            .map(|(assignment, marks)| (assignment, marks.of_student(student.account)));
        let open = marks.clone().filter(|(_, mark)| mark.has_handed_in() && !mark.is_final());
        let note =
            Vec::from_iter(open.map(|(assignment, _)| format!("{}: not final", assignment.rules.title)));
        let mut cells = start_of_row(student, book.total(student.account), book.maximum());
        cells.extend(marks.map(|(_, mark)| Cell::Number(mark.total)));
        cells.push(Cell::Text(note.join(", ")));
        cells
    };
    write(headings(titles, &["note"]), students.iter().map(row), style)
}

pub(crate) fn of_assignment(
    assignment: &Assignment,
    marks: &Marks,
    students: &[Member],
    style: Style,
) -> Vec<u8> {
    let problems = assignment.problems.iter().map(|problem| (&*problem.name, problem.weight));
    let row = |student: &Member| {
        let mark = marks.of_student(student.account);
        let by_hand = mark.in_force(DecisionKind::Add).chain(mark.in_force(DecisionKind::Set));
        let comments = Vec::from_iter(by_hand.map(|decision| one_line(&decision.content.reason)));
        let mut cells = start_of_row(student, mark.total, assignment.maximum());
        cells.extend(mark.parts.iter().map(|part| Cell::Number(part.points())));
        cells.push(Cell::Number(Some(mark.adjustment.add).filter(|&add| add != 0.0)));
        cells.push(Cell::Number(mark.adjustment.set));
        cells.extend([comments.join(" | "), mark.remarks(assignment).join(", ")].map(Cell::Text));
        cells
    };
    write(headings(problems, &["add", "set", "comment", "note"]), students.iter().map(row), style)
}

/// Each of the `parts` is a name and its maximum.
fn headings<'p>(parts: impl Iterator<Item = (&'p str, f64)>, last: &[&str]) -> Vec<Cell> {
    let mut headings = ["id", "name", "total", "max_total"].map(str::to_owned).to_vec();
    headings.extend(parts.map(|(name, maximum)| format!("{name} ({})", points(maximum))));
    headings.extend(last.iter().map(|&heading| heading.to_owned()));
    headings.into_iter().map(Cell::Text).collect()
}

fn start_of_row(student: &Member, total: Option<f64>, maximum: f64) -> Vec<Cell> {
    let [login, name] = [&student.name, &student.full_name].map(|text| Cell::Text(text.clone()));
    vec![login, name, Cell::Number(total), Cell::Number(Some(maximum))]
}

fn write(headings: Vec<Cell>, rows: impl Iterator<Item = Vec<Cell>>, style: Style) -> Vec<u8> {
    let (separator, decimal_mark) = if style == Style::Semicolon { (b';', ",") } else { (b',', ".") };
    let text = |cell: Cell| match cell {
        Cell::Text(text) => inert(&text),
        Cell::Number(number) => {
            number.map(|number| points(number).replace('.', decimal_mark)).unwrap_or_default()
        }
    };
    let mut builder = csv::WriterBuilder::new();
    let mut writer =
        builder.delimiter(separator).terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
    for row in std::iter::once(headings).chain(rows) {
        writer
            .write_record(row.into_iter().map(text))
            .expect("memory takes any bytes, and the rows are of one length");
    }
    writer.into_inner().expect("memory takes any bytes")
}
