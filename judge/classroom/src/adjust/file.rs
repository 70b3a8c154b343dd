//! Reads the sheet of `--adjust`.

use std::path::Path;

use judge_engine::Error;
use judge_marks::internal::Moment;
use unicode_normalization::UnicodeNormalization;

use crate::change::{Change, OwnDeadline};
use crate::dates;
use crate::table::headings::{FULL_NAMES, Headings, IDS, NAME_PARTS, is_among};
use crate::table::{Table, Text, number, read_file};

/// The headings of the columns that change something.
const CHANGES: [&str; 5] = ["add", "set", "due", "submitted", "comment,comments"];
const LONGEST_COMMENT: usize = 10_000;

/// One row of the file.
pub(super) struct Line {
    /// It counts from 1, as a spreadsheet does.
    pub(super) row: usize,
    pub(super) id: String,
    pub(super) change: Change,
}

/// The rows that change something, and the headings of the columns that were not read.
pub(super) fn read(path: &Path) -> Result<(Vec<Line>, Vec<String>), Error> {
    parse(read_file(path)?).map_err(|cause| Error::file(path.display(), cause))
}

fn parse(bytes: Vec<u8>) -> Result<(Vec<Line>, Vec<String>), String> {
    let text = Text::new(bytes, |table| top_row(table).is_some())?;
    let starts = text.starts();
    let Some((start, top)) = starts.iter().flatten().find_map(|start| Some((start, top_row(start)?))) else {
        let unknown = "it has no row of headings with `id` and any of `add`, `set`, `due` and `comment`";
        return Err(starts.into_iter().find_map(Result::err).unwrap_or(unknown.to_owned()));
    };
    let table = text.table(start.separator, usize::MAX)?;
    let headings = Headings::new(&table, top);
    if let Some(twice) = ["id"].iter().chain(&CHANGES).find_map(|known| headings.all(known).get(1).copied()) {
        return Err(format!("it has two columns called \"{}\"", headings.written[twice]));
    }
    let mut lines = Vec::new();
    for row in top + 1..table.height() {
        lines.extend(line(&table, &headings, row).map_err(|cause| format!("row {}: {cause}", row + 1))?);
    }
    let is_known = |text: &String| {
        [IDS, FULL_NAMES, NAME_PARTS].iter().chain(&CHANGES).any(|known| is_among(known, text))
    };
    Ok((lines, headings.written.into_iter().filter(|text| !text.is_empty() && !is_known(text)).collect()))
}

fn top_row(table: &Table) -> Option<usize> {
    (0..table.height()).find(|&row| {
        let headings = Headings::new(table, row);
        headings.first(IDS).is_some() && CHANGES.iter().any(|known| headings.first(known).is_some())
    })
}

/// A row that changes nothing gives `None`, so the file may list the whole class.
fn line(table: &Table, headings: &Headings, row: usize) -> Result<Option<Line>, String> {
    let cell =
        |column: Option<usize>| column.map(|column| table.cell(row, column)).filter(|text| !text.is_empty());
    let cells = CHANGES.map(|known| cell(headings.first(known)));
    if table.has_stray_cells(row, headings.written.len()) {
        return Err(
            "it has more cells than there are headings; put a text with commas in quotation marks".to_owned()
        );
    } else if cells.iter().all(Option::is_none) {
        return Ok(None);
    }
    let id = cell(headings.first("id").or(headings.first(IDS))).ok_or("it has no id")?;
    if number::rounded_id(&id, row).is_some() {
        return Err(format!("a spreadsheet has rounded the id \"{id}\"; format that column as text"));
    }
    let [add, set, due, submitted, comment] = cells;
    if comment.as_ref().is_some_and(|comment| comment.chars().count() > LONGEST_COMMENT) {
        return Err(format!("the comment is longer than the limit of {LONGEST_COMMENT} characters"));
    }
    let change = Change {
        add: value("add", add, points)?.unwrap_or(0.0),
        set: value("set", set, points)?,
        due: value("due", due, deadline)?,
        submitted: value("submitted", submitted, time)?,
        comments: Vec::from_iter(comment.map(|comment| comment.replace("\r\n", "\n"))),
    };
    Ok(Some(Line { row: row + 1, id, change }))
}

fn value<T>(
    heading: &str,
    text: Option<String>,
    read: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, String> {
    text.map(|text| read(&text).map_err(|cause| format!("`{heading}`: \"{text}\" {cause}"))).transpose()
}

/// Reads `+2`, `-1,5` or `−3`. A spreadsheet may have put `'` before the sign.
fn points(text: &str) -> Result<f64, String> {
    let text = text.nfkc().collect::<String>().replace(['−', '–'], "-").replace([' ', '\''], "");
    if regex!(r"^[+-]?[1-9]\d{0,2},\d{3}$").is_match(&text) {
        return Err("can be read in two ways".to_owned());
    }
    let number = text.replace(',', ".").parse().ok().filter(|number: &f64| number.abs() <= 1e15);
    number.ok_or("is not a number of points".to_owned())
}

fn deadline(text: &str) -> Result<OwnDeadline, String> {
    if text.eq_ignore_ascii_case("none") {
        Ok(OwnDeadline::Waived)
    } else {
        dates::read(text).map(OwnDeadline::At)
    }
}

fn time(text: &str) -> Result<Moment, String> {
    dates::read(text)
        .and_then(|time| if text.contains(':') { Ok(time) } else { Err("has no time of day".to_owned()) })
}
