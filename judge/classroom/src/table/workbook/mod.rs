//! An `.xlsx` workbook: one worksheet is read as comma-separated values, and its changed cells are written back.
//!
//! `calamine` reads the values. It cannot write, and the crates that can would rebuild the whole workbook from what
//! they understand of it, so the changed cells are put into the XML as it is.

mod cells;
mod package;
mod xml;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor};

use calamine::{DataRef, ExcelDateTime, Reader, Xlsx};

use self::cells::Place;
use self::package::{Package, WORKBOOK, damaged};
use super::limits::{check_place, check_size};

/// Only this many worksheets are searched for headings.
const MOST_WORKSHEETS: usize = 50;

/// A workbook, and the worksheet in it that is used.
pub(super) struct Workbook {
    bytes: Vec<u8>,
    part: String,
    formulas: BTreeSet<Place>,
}

impl Workbook {
    /// Also gives the values of the worksheet. That is the first whose values `fit`, or else the first that has any.
    pub(super) fn read(bytes: Vec<u8>, fit: impl Fn(&[u8]) -> bool) -> Result<(Self, Vec<u8>), String> {
        check_size(&bytes)?;
        let mut package = Package::open(&bytes)?;
        package.check_size()?;
        let worksheets = package.worksheets()?;
        let mut reader = Xlsx::new(Cursor::new(&bytes[..])).map_err(damaged)?;
        let percent_styles = package.percent_styles()?;
        let mut chosen = None;
        for worksheet in worksheets.into_iter().take(MOST_WORKSHEETS) {
            let values = values(&mut reader, &worksheet.name, &percent_styles);
            let values = values.map_err(|cause| format!("the worksheet \"{}\": {cause}", worksheet.name))?;
            if fit(&values) {
                chosen = Some((worksheet.part, values));
                break;
            } else if chosen.is_none() && !values.is_empty() {
                chosen = Some((worksheet.part, values));
            }
        }
        let (part, values) = chosen.ok_or("it is a workbook without any values")?;
        drop(reader);
        let formulas = cells::formulas(&package.text(&part)?).map_err(damaged)?;
        Ok((Self { bytes, part, formulas }, values))
    }

    pub(super) fn has_formula(&self, place: Place) -> bool {
        self.formulas.contains(&place)
    }

    pub(super) fn save(&self, changes: &BTreeMap<Place, String>) -> io::Result<Vec<u8>> {
        let parts = |package: &mut Package| {
            let worksheet = cells::with_changes(&package.text(&self.part)?, changes)?;
            Ok::<_, String>([(self.part.as_str(), worksheet), (WORKBOOK, package.recalculating()?)])
        };
        let mut package = Package::open(&self.bytes).map_err(io::Error::other)?;
        let parts = parts(&mut package).map_err(io::Error::other)?;
        package.with_parts(&parts)
    }
}

/// The worksheet as CSV, with each value in the row and the column that it has there. Cells are read one at a time,
/// so a value in a far corner is refused without making room for all the cells before it.
fn values(
    reader: &mut Xlsx<Cursor<&[u8]>>,
    worksheet: &str,
    percent_styles: &BTreeSet<usize>,
) -> Result<Vec<u8>, String> {
    let mut cells = reader.worksheet_cells_reader(worksheet).map_err(damaged)?;
    let mut csv = Vec::new();
    let mut last: Option<Place> = None;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let text = match cell.get_value() {
            DataRef::Float(share) if percent_styles.contains(&style) => {
                text(&DataRef::Float(100.0 * share)) + "%"
            }
            value => text(value),
        };
        if text.trim().is_empty() {
            continue;
        }
        let place = (cell.get_position().0 as usize, cell.get_position().1 as usize);
        check_place(place.0, place.1)?;
        if last >= Some(place) {
            return Err(damaged("its cells are out of order"));
        }
        let (row, column) = last.replace(place).unwrap_or_default();
        csv.extend(std::iter::repeat_n(b'\n', place.0 - row));
        csv.extend(std::iter::repeat_n(b',', if place.0 == row { place.1 - column } else { place.1 }));
        csv.extend(format!("\"{}\"", text.replace('"', "\"\"")).bytes());
        check_size(&csv)?;
    }
    Ok(csv)
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        // A spreadsheet shows 15 digits, which hides the errors of binary fractions.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        DataRef::Bool(value) => value.to_string().to_uppercase(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::DateTimeIso(text) => without_zeros(&text.replace('T', " ")),
        DataRef::DateTime(time) => date(time),
        DataRef::Error(error) => error.to_string(),
    }
}

fn date(time: &ExcelDateTime) -> String {
    // Dates count days from 1900 or 1904, up to the year 9999.
    if time.is_duration() || !(1000.0..2_950_000.0).contains(&time.as_f64()) {
        let seconds = (time.as_f64() * 86_400.0).round() as u64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    without_zeros(&format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}"))
}

/// A cell cannot tell a day or a minute from its first second, and people who type a deadline mean all of it.
fn without_zeros(time: &str) -> String {
    time.strip_suffix(" 00:00:00").or(time.strip_suffix(":00")).unwrap_or(time).to_owned()
}
