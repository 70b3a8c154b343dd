//! Finds a sheet's row of headings, and what each column is for.

use std::cmp::Reverse;
use std::ops::Range;

use crate::names::some_of;
use crate::platform::Platform;
use crate::platform::moodle::Worksheet;
use crate::table::headings::{FULL_NAMES, Headings, IDS, MAXIMA, NAME_PARTS, normalised};
use crate::table::{Table, number};

pub(super) struct Columns {
    pub(super) platform: Platform,
    /// The rows below the headings.
    pub(super) rows: Range<usize>,
    pub(super) headings: Headings,
    /// Every column that identifies a student.
    pub(super) ids: Vec<usize>,
    /// The columns that hold the ids of this platform's downloads.
    pub(super) own_ids: Vec<usize>,
    /// The columns that together hold the student's name.
    pub(super) names: Vec<usize>,
    pub(super) grade: usize,
    /// The maximum that the sheet states for all rows, as it is written.
    pub(super) stated: Option<String>,
    /// The column with each row's maximum. It is only used where no maximum is stated.
    pub(super) maxima: Option<usize>,
    pub(super) feedback: Option<usize>,
    /// It has no columns unless the platform is Moodle.
    pub(super) worksheet: Worksheet,
}

/// Finds the table with the right separator, its row of headings, and its platform. A title above the headings may
/// hold a word such as `Name`, so a platform's own headings count before any others, and then the widest row.
pub(super) fn find_headings<'t>(
    starts: impl IntoIterator<Item = &'t Table>,
) -> Option<(&'t Table, usize, Platform)> {
    let rows = starts.into_iter().flat_map(|table| (0..table.height()).map(move |row| (table, row)));
    let divided = rows.filter(|&(table, row)| table.width(row) > 1);
    let found = divided.filter_map(|(table, row)| Some((table, row, Platform::of_sheet(table, row)?)));
    found.min_by_key(|&(table, row, platform)| (platform == Platform::Plain, Reverse(table.width(row))))
}

impl Columns {
    /// `wanted` names the column for the grades, which is needed if there are several.
    pub(super) fn new(
        table: &Table,
        top: usize,
        platform: Platform,
        wanted: Option<&str>,
    ) -> Result<Self, String> {
        let headings = Headings::new(table, top);
        let rows = top + 1..table.height();
        let worksheet = match platform {
            Platform::Moodle => Worksheet::new(table, &headings, rows.clone())?,
            _ => Worksheet::default(),
        };
        let ids = headings.all(IDS);
        let own_ids = platform.own_id_columns(&headings);
        let names = worksheet.names.clone().or(headings.first(FULL_NAMES).map(|name| vec![name]));
        let names = names.unwrap_or_else(|| headings.all(NAME_PARTS));

        let points_row = points_row(table, platform, &headings, rows.clone());
        let points = |column: usize| points_row.map(|row| table.cell(row, column)).unwrap_or_default();
        let maxima = headings.first(MAXIMA).or(worksheet.maximum);
        let takes_grades =
            |&column: &usize| platform.takes_grades(&headings, column, &points(column), maxima);
        let is_free = |column: &usize| [&ids, &own_ids, &names].iter().all(|taken| !taken.contains(column));
        let candidates: Vec<usize> = (0..table.width(top)).filter(takes_grades).collect();
        let free: Vec<usize> = (0..table.width(top)).filter(is_free).collect();
        let grade = choose(&headings, &candidates, &free, wanted)?;

        let title = &headings.written[grade];
        if platform == Platform::D2l && regex!(r"grade symbol\b").is_match(&headings.normalised[grade]) {
            let advice = "choose a column of points";
            return Err(format!("\"{title}\" takes the symbols of a scheme, and no numbers; {advice}"));
        }
        let stated = regex!(r"(?i)(?:max ?points|\[[^\]:]*): ?(\d(?:[\d.,]*\d)?)").captures(title);
        let stated = stated.map_or_else(|| points(grade), |found| found[1].to_owned());
        let stated = Some(stated).filter(|text| !text.is_empty());
        let maxima = maxima.filter(|_| stated.is_none());
        let feedback = platform.feedback_column(&headings, grade).filter(|&column| column != grade);
        Ok(Self { platform, rows, headings, ids, own_ids, names, grade, stated, maxima, feedback, worksheet })
    }
}

/// Finds the row with each column's maximum. If Canvas has translated its label, it is a row near the top without an
/// id.
fn points_row(table: &Table, platform: Platform, headings: &Headings, rows: Range<usize>) -> Option<usize> {
    let is_labelled = |row: &usize| table.row(*row).iter().any(|cell| normalised(cell) == "points possible");
    let has_maxima = |&row: &usize| {
        let is_maximum =
            |(heading, cell): (&String, String)| heading.ends_with(')') && number::parse(&cell).is_ok();
        headings.all(IDS).iter().all(|&column| table.cell(row, column).is_empty())
            && headings.written.iter().zip(table.row(row)).any(is_maximum)
    };
    let labelled = rows.clone().find(is_labelled);
    labelled.or_else(|| rows.take(3).find(has_maxima).filter(|_| platform == Platform::Canvas))
}

/// Chooses the column for the grades: the one among the `free` that is `wanted`, or else the only candidate.
fn choose(
    headings: &Headings,
    candidates: &[usize],
    free: &[usize],
    wanted: Option<&str>,
) -> Result<usize, String> {
    let listed = |columns: &[usize]| {
        some_of(&Vec::from_iter(columns.iter().map(|&at| format!("\"{}\"", headings.written[at]))), 30)
    };
    let is_called = |column: usize, wanted: &str| {
        let text = &headings.normalised[column];
        let parts =
            regex!(r"^(.*?)(?: ?\((\d+)\)| ?(?:\[.*\])? ?\| ?(\d+)| points grade\b.*)$").captures(text);
        text == wanted
            || parts.is_some_and(|parts| parts.iter().flatten().any(|part| part.as_str() == wanted))
    };
    let found = match wanted.map(normalised) {
        Some(wanted) => free.iter().copied().filter(|&column| is_called(column, &wanted)).collect(),
        None => candidates.to_vec(),
    };
    let number = found.len();
    Err(match (&found[..], wanted) {
        ([only], _) => return Ok(*only),
        ([], Some(wanted)) => {
            let others = if candidates.is_empty() { free } else { candidates };
            format!("it has no column for grades called \"{wanted}\", only {}", listed(others))
        }
        ([], None) if free.is_empty() => "it has no column for grades".to_owned(),
        ([], None) => {
            format!("cannot tell which column is for the grades; name one with --column: {}", listed(free))
        }
        _ => format!("{number} columns could take the grades; choose one with --column: {}", listed(&found)),
    })
}
