//! Fills in a platform's own export of its gradebook, for the upload.

mod columns;
pub(crate) mod matching;

use std::path::Path;

use judge_engine::Error;
use judge_report::text::points;

use self::columns::Columns;
use crate::dates;
use crate::mark::Mark;
use crate::platform::status::{Delay, Status};
use crate::platform::{Platform, is_excused, moodle};
use crate::student::Student;
use crate::table::headings::{GRADES, Headings};
use crate::table::{Table, Text, number, read_file};

/// The judge's part of a feedback cell starts with this. A regrade replaces that part, and the teacher's part stays.
const SIGNATURE: &str = "Autograder:";
/// These two patterns match what [`Mark::feedback`] writes.
const RESULT: &str = r"(?:not judged|[^.]* (?:test|problem)s? passed)\.";
const CHANGES: &str = r"(?: Late: [\d.]+% off\.)?(?: Adjusted by hand\.)?";

pub(crate) struct Sheet {
    pub(crate) table: Table,
    columns: Columns,
    decimal_mark: char,
    /// The maximum that the teacher has given in place of the sheet's own.
    max_points: Option<f64>,
}

/// A grade that has been entered in the sheet.
pub(crate) struct Entered {
    pub(crate) maximum: f64,
    pub(crate) grade: String,
    /// The other grade that was in its cell.
    pub(crate) replaced: Option<String>,
}

impl Sheet {
    pub(crate) fn open(path: &Path, column: Option<&str>, max_points: Option<f64>) -> Result<Self, Error> {
        Self::parse(read_file(path)?, column, max_points).map_err(|cause| Error::file(path.display(), cause))
    }

    fn parse(bytes: Vec<u8>, column: Option<&str>, max_points: Option<f64>) -> Result<Self, String> {
        let text = Text::new(bytes, |table| columns::find_headings([table]).is_some())?;
        let starts = text.starts();
        let Some((start, top, platform)) = columns::find_headings(starts.iter().flatten()) else {
            let unknown =
                "it has no row of headings with a student's id or name, such as ID, Username or Identifier";
            return Err(starts.into_iter().find_map(Result::err).unwrap_or(unknown.to_owned()));
        };
        let mut table = text.table(start.separator, usize::MAX)?;
        // GitHub's roster has no column for grades.
        let lacks_grades = column.is_none() && Headings::new(&table, top).first(GRADES).is_none();
        if platform == Platform::GitHubClassroom && lacks_grades {
            table = table.with_column(top, "grade")?;
        }
        let columns = Columns::new(&table, top, platform, column)?;
        let sheet = Self { decimal_mark: decimal_mark(&table, &columns), table, columns, max_points };
        let known = [&sheet.columns.own_ids[..], &sheet.columns.names].concat();
        let is_student = |&row: &usize| known.iter().any(|&column| !sheet.table.cell(row, column).is_empty());
        sheet.maximum(sheet.columns.rows.clone().find(is_student).ok_or("it has no students")?)?;
        Ok(sheet)
    }

    pub(crate) fn platform(&self) -> Platform {
        self.columns.platform
    }

    /// The heading of the grades.
    pub(crate) fn column(&self) -> &str {
        &self.columns.headings.written[self.columns.grade]
    }

    pub(crate) fn name(&self, row: usize) -> String {
        self.columns.names.iter().map(|&column| self.table.cell(row, column)).collect::<Vec<_>>().join(" ")
    }

    /// The student in a row, under the id that a download from this platform would give them.
    pub(crate) fn student(&self, row: usize) -> Student {
        let columns = self.columns.own_ids.iter().chain(&self.columns.ids);
        let written =
            columns.map(|&column| self.table.cell(row, column)).find(|id| !id.is_empty()).unwrap_or_default();
        let id = match self.platform() {
            Platform::Moodle => moodle::participant(&written),
            _ => written.trim_start_matches('#'),
        };
        let name = Some(self.name(row)).filter(|name| !name.trim().is_empty());
        Student { aliases: vec![id.to_owned()], ..Student::new(id, name.as_deref().unwrap_or(id)) }
    }

    /// What Moodle's status or Gradescope's lateness says.
    pub(crate) fn status(&self, row: usize) -> Status {
        let cell = |column: usize| self.table.cell(row, column);
        let worksheet = &self.columns.worksheet;
        let time = worksheet.modified.and_then(|column| dates::read(&cell(column)).ok());
        let lateness = self.platform().lateness_column(&self.columns.headings);
        let delay = lateness.map(|column| Delay::of_clock(&cell(column)));
        let status = worksheet.status.map(|column| moodle::read_status(&cell(column)));
        Status { time, ..status.unwrap_or(Status { delay, ..Status::default() }) }
    }

    /// Whether it is a Moodle worksheet whose column of statuses cannot be found.
    pub(crate) fn lacks_status(&self) -> bool {
        self.columns.platform == Platform::Moodle && self.columns.worksheet.status.is_none()
    }

    /// The maximum of a row. Only a roster or a sheet of the teacher's own may have none.
    fn maximum(&self, row: usize) -> Result<Option<f64>, String> {
        let advice = |cause: String| format!("{cause}; give one with --max-points");
        let in_row = self.columns.maxima.map(|column| self.table.cell(row, column));
        let text = match self.columns.stated.clone().or(in_row) {
            _ if self.max_points.is_some() => return Ok(self.max_points),
            Some(text) => text,
            None if matches!(self.platform(), Platform::Plain | Platform::GitHubClassroom) => {
                return Ok(None);
            }
            None => return Err(advice(format!("it states no maximum for \"{}\"", self.column()))),
        };
        number::parse(&text).map(Some).map_err(|cause| advice(format!("the maximum \"{text}\" {cause}")))
    }

    /// Enters a mark, scaled to the row's maximum, or to its own maximum if the row has none.
    pub(crate) fn enter(&mut self, row: usize, mark: &Mark) -> Result<Entered, String> {
        let share =
            mark.share().ok_or("the score cannot be scaled: there is no maximum, and no reference")?;
        let Columns { grade, headings, worksheet, .. } = &self.columns;
        let before = self.table.cell(row, *grade);
        let value =
            |text: &str| text.replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite());
        let is_empty = self.platform().is_ungraded(&before);
        if self.table.has_stray_cells(row, headings.written.len()) {
            return Err(format!("row {} has more cells than there are headings", row + 1));
        } else if self.table.has_formula(row, *grade) {
            return Err(format!("the grade in row {} is a formula, and stays as it is", row + 1));
        } else if worksheet.is_locked(&self.table, row) {
            return Err(format!("the grade in row {} is locked, and stays as it is", row + 1));
        } else if !is_empty && value(&before).is_none() {
            let what = if is_excused(&before) { "excused".to_owned() } else { format!("\"{before}\"") };
            return Err(format!("the grade in row {} is {what}, and stays as it is", row + 1));
        }
        let maximum = self.maximum(row)?.or(mark.max_score).unwrap_or(100.0);
        let entered = points(share * maximum).replace('.', &self.decimal_mark.to_string());
        let replaced = (!is_empty && value(&before) != value(&entered)).then_some(before);
        self.table.set(row, *grade, entered.clone());
        if let Some(column) = self.columns.feedback.filter(|&column| !self.table.has_formula(row, column)) {
            let before = self.table.cell(row, column);
            let own = regex!(&format!("{SIGNATURE} {RESULT}{CHANGES}"));
            let text = format!("{} {SIGNATURE} {}", own.replace_all(&before, "").trim(), mark.feedback());
            self.table.set(row, column, text.trim_start().to_owned());
        }
        Ok(Entered { maximum, grade: entered, replaced })
    }
}

/// Takes the decimal mark from the maximum, or else from the grades, or else from any other number. If there is none,
/// semicolons between the cells are the sign of a decimal comma.
fn decimal_mark(table: &Table, columns: &Columns) -> char {
    if table.is_workbook() {
        return '.';
    }
    let first = columns.maxima.into_iter().chain([columns.grade]);
    let first = first.flat_map(|column| columns.rows.clone().map(move |row| (row, column)));
    let others = columns.rows.clone().flat_map(|row| (0..table.width(row)).map(move |column| (row, column)));
    let places = first.chain(others.filter(|(_, column)| !columns.ids.contains(column)));
    let cells = places.map(|(row, column)| table.cell(row, column));
    let found = columns.stated.clone().into_iter().chain(cells).find_map(|text| number::decimal_mark(&text));
    found.unwrap_or(if table.separator == b';' { ',' } else { '.' })
}
