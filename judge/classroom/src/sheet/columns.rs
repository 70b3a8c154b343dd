//! Finds a sheet's platform, its row of headings, and what each column is for.

use std::ops::Range;

use super::moodle::{self, Worksheet};
use super::number;
use super::table::Table;
use crate::names::heading;
use crate::{Platform, some_of};

/// Headings as [`heading`] writes them.
const IDS: [&str; 20] = [
    "id",
    "identifier",
    "username",
    "user name",
    "user id",
    "login",
    "sid",
    "student id",
    "student number",
    "id number",
    "sis user id",
    "sis login id",
    "integration id",
    "orgdefinedid",
    "org defined id",
    "email",
    "email address",
    "submission id",
    "github username",
    "student repository name",
];
pub(super) const FULL_NAMES: [&str; 4] = ["student", "name", "full name", "student name"];
pub(super) const NAME_PARTS: [&str; 6] =
    ["first name", "firstname", "given name", "last name", "lastname", "surname"];
const GRADES: [&str; 6] = ["grade", "score", "mark", "points", "total score", "points awarded"];
const MAXIMA: [&str; 5] = ["maximum grade", "max points", "max score", "maximum", "points available"];
const FEEDBACK: [&str; 4] = ["feedback", "feedback comments", "comment", "comments"];

pub(super) struct Columns {
    pub(super) platform: Platform,
    /// The rows below the headings.
    pub(super) rows: Range<usize>,
    pub(super) headings: Vec<String>,
    /// Every column that identifies a student.
    pub(super) ids: Vec<usize>,
    /// Those of them that hold the ids of this platform's downloads.
    pub(super) own_ids: Vec<usize>,
    /// Together they are the student's name.
    pub(super) names: Vec<usize>,
    pub(super) grade: usize,
    pub(super) maximum: Option<Maximum>,
    pub(super) feedback: Option<usize>,
    /// It has no columns unless the platform is Moodle.
    pub(super) worksheet: Worksheet,
}

pub(super) enum Maximum {
    /// As it is written.
    Stated(String),
    Column(usize),
}

/// The row of headings and its platform. A title above it may hold a word such as `Name`, so a platform's own
/// headings count before any others.
pub(super) fn find_headings(table: &Table) -> Option<(usize, Platform)> {
    let rows = (0..table.height()).filter(|&row| table.width(row) > 1);
    let found = rows.filter_map(|row| Some((row, platform(table, row)?)));
    found.min_by_key(|&(row, platform)| {
        (platform == Platform::Plain, std::cmp::Reverse(table.width(row)), row)
    })
}

fn platform(table: &Table, row: usize) -> Option<Platform> {
    let headings: Vec<String> = table.row(row).iter().map(|text| heading(text)).collect();
    let has = |names: &[&str]| headings.iter().any(|heading| names.contains(&heading.as_str()));
    let has_like = |pattern: &regex_lite::Regex| headings.iter().any(|heading| pattern.is_match(heading));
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

impl Columns {
    /// `wanted` names the column for the grades, which is needed if there are several.
    pub(super) fn new(
        table: &Table,
        top: usize,
        platform: Platform,
        wanted: Option<&str>,
    ) -> Result<Self, String> {
        let headings = table.row(top);
        let rows = top + 1..table.height();
        let worksheet = match platform {
            Platform::Moodle => Worksheet::new(table, &headings, rows.clone()),
            _ => Worksheet::default(),
        };
        if let Some(scale) = worksheet.scale {
            return Err(format!(
                "the assignment is graded on a scale (\"{}\"), and Moodle takes no numbers for that; grade it in \
                 points, or leave out --sheet and use grades.csv",
                headings[scale]
            ));
        }
        let mut columns = Self {
            platform,
            rows,
            headings,
            ids: Vec::new(),
            own_ids: Vec::new(),
            names: Vec::new(),
            grade: 0,
            maximum: None,
            feedback: None,
            worksheet,
        };
        columns.ids = columns.all(&IDS);
        columns.names =
            columns.first(&FULL_NAMES).map_or_else(|| columns.all(&NAME_PARTS), |name| vec![name]);
        // Moodle's second column has the names, unless marking is anonymous.
        if platform == Platform::Moodle && columns.first(&["identifier"]).is_none() {
            columns.names =
                [1].into_iter().filter(|&second| columns.worksheet.status != Some(second)).collect();
        }
        columns.own_ids = match platform {
            Platform::Canvas => columns.all(&["id"]),
            Platform::Moodle => vec![columns.first(&["identifier"]).unwrap_or(0)],
            _ => columns.ids.clone(),
        };

        // Canvas has the maxima in a row near the top that is no student's.
        let is_points = |&row: &usize| {
            let has_maximum = |(column, heading): (usize, &String)| {
                heading.ends_with(')') && number::parse(&table.cell(row, column)).is_ok()
            };
            columns.ids.iter().all(|&column| table.cell(row, column).is_empty())
                && columns.headings.iter().enumerate().any(has_maximum)
        };
        let is_labelled = |row: &usize| table.row(*row).iter().any(|cell| heading(cell) == "points possible");
        let unlabelled =
            || columns.rows.clone().take(3).find(is_points).filter(|_| platform == Platform::Canvas);
        let points_row = columns.rows.clone().find(is_labelled).or_else(unlabelled);
        let points = |column: usize| points_row.map(|row| table.cell(row, column)).unwrap_or_default();
        let maxima = columns.first(&MAXIMA).or(columns.worksheet.maximum);
        let is_candidate = |(column, text): &(usize, String)| match platform {
            Platform::Canvas if heading(&points(*column)).contains("read only") => false,
            Platform::Canvas => regex!(r"\(\d+\)$").is_match(text) || number::parse(&points(*column)).is_ok(),
            Platform::Blackboard => regex!(r"\| ?\d+$").is_match(text) && !text.contains(": up to "),
            Platform::D2l => regex!(r"points grade\b").is_match(text),
            Platform::Moodle if columns.first(&GRADES).is_none() => maxima == Some(column + 1),
            _ => GRADES.contains(&text.as_str()),
        };
        let candidates = columns.headings.iter().map(|text| heading(text)).enumerate().filter(is_candidate);
        columns.grade = columns.choose(&candidates.map(|(column, _)| column).collect::<Vec<_>>(), wanted)?;

        let title = &columns.headings[columns.grade];
        if platform == Platform::D2l && regex!(r"grade symbol\b").is_match(&heading(title)) {
            return Err(format!(
                "\"{title}\" takes the symbols of a scheme, and no numbers; choose a column of points"
            ));
        }
        let stated = regex!(r"(?i)(?:max ?points|\[[^\]:]*): ?(\d(?:[\d.,]*\d)?)").captures(title);
        let stated = stated.map(|found| found[1].to_owned()).or(Some(points(columns.grade)));
        columns.maximum =
            stated.filter(|text| !text.is_empty()).map(Maximum::Stated).or(maxima.map(Maximum::Column));
        columns.feedback = columns.feedback();
        Ok(columns)
    }

    pub(super) fn first(&self, names: &[&str]) -> Option<usize> {
        self.all(names).first().copied()
    }

    pub(super) fn all(&self, names: &[&str]) -> Vec<usize> {
        (0..self.headings.len())
            .filter(|&column| names.contains(&heading(&self.headings[column]).as_str()))
            .collect()
    }

    pub(super) fn first_like(&self, pattern: &regex_lite::Regex) -> Option<usize> {
        self.headings.iter().position(|text| pattern.is_match(&heading(text)))
    }

    fn choose(&self, candidates: &[usize], wanted: Option<&str>) -> Result<usize, String> {
        let listed = |columns: &[usize]| {
            some_of(
                &columns.iter().map(|&column| format!("\"{}\"", self.headings[column])).collect::<Vec<_>>(),
                30,
            )
        };
        let free: Vec<usize> = (0..self.headings.len())
            .filter(|column| {
                !self.ids.contains(column) && !self.own_ids.contains(column) && !self.names.contains(column)
            })
            .collect();
        let called = |wanted: &str| {
            let wanted = heading(wanted);
            let title = regex!(r"^(.*?)(?: ?\((\d+)\)| ?(?:\[.*\])? ?\| ?(\d+)| points grade\b.*)$");
            let is_called = |column: &usize| {
                let text = heading(&self.headings[*column]);
                let parts = title.captures(&text);
                text == wanted
                    || parts.is_some_and(|parts| parts.iter().flatten().any(|part| part.as_str() == wanted))
            };
            free.iter().copied().filter(is_called).collect::<Vec<_>>()
        };
        match (&wanted.map_or_else(|| candidates.to_vec(), called)[..], wanted) {
            ([only], _) => Ok(*only),
            ([], Some(wanted)) => {
                let others = if candidates.is_empty() { &free } else { candidates };
                Err(format!("it has no column for grades called \"{wanted}\", only {}", listed(others)))
            }
            ([], None) if free.is_empty() => Err("it has no column for grades".to_owned()),
            ([], None) => Err(format!(
                "cannot tell which column is for the grades; name one with --column: {}",
                listed(&free)
            )),
            (several, _) => Err(format!(
                "{} columns could take the grades; choose one with --column: {}",
                several.len(),
                listed(several)
            )),
        }
    }

    /// Blackboard has one after each column of grades.
    fn feedback(&self) -> Option<usize> {
        match self.platform {
            Platform::Blackboard => {
                let is_grade = |column: &usize| self.headings[*column].contains('|');
                let next = (self.grade + 1..self.headings.len()).find(is_grade).unwrap_or(usize::MAX);
                let all = self.all(&["feedback to learner", "feedback to user"]);
                let is_only = (0..self.headings.len()).filter(is_grade).count() == 1;
                all.into_iter().find(|&column| is_only || (self.grade..next).contains(&column))
            }
            Platform::Moodle => moodle::feedback_column(&self.headings),
            Platform::Plain => self.first(&FEEDBACK),
            _ => None,
        }
        .filter(|&column| column != self.grade)
    }
}
