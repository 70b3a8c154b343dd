//! What the teacher asks for, and the checks of it that come before anything is judged.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use judge_engine::Error;
use judge_marks::internal::{UnknownLateness, is_late};

use crate::download::hand_in::HandIn;
use crate::platform::Platform;
use crate::sheet::Sheet;
use crate::sheet::matching::{Finder, Mismatch, Rows};
use crate::store::{CLASS_PAGE, GRADES, OWN, PAGES};
use crate::student::Student;

/// What to grade, and where the results go.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Request {
    /// The download: a zip or a folder, which is never changed.
    pub hand_ins: PathBuf,
    /// The folder for the results. If it has those of an earlier run, only what has changed is judged.
    pub out: PathBuf,
    /// The download's platform, instead of recognising it.
    pub platform: Option<Platform>,
    /// The platform's export of its gradebook, a copy of which is filled in.
    pub sheet: Option<PathBuf>,
    /// The sheet's column for the grades, if it has several.
    pub column: Option<String>,
    /// The maximum of that column, instead of the one that the sheet states.
    pub max_points: Option<f64>,
    /// Pairs of a hand-in's id and an id in the student's row.
    pub matches: Vec<(String, String)>,
    /// Pairs of a hand-in's id and the file that its program starts in.
    pub entries: Vec<(String, String)>,
    /// The deadline, for downloads that have times.
    pub due: Option<Moment>,
    /// The percentage of its points that a late hand-in loses.
    pub late_penalty: Option<f64>,
    /// Put the data of hidden tests on the students' pages.
    pub show_hidden: bool,
    /// Run every test again, even if nothing has changed.
    pub force: bool,
    /// Drop the earlier marks of students who are not in the download.
    pub prune: bool,
}

/// A date and a time of day, with its time zone if that is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct Moment(pub(crate) judge_marks::internal::Moment);

/// Reads a time like `2026-03-02`, `2026-03-02 23:59` or `2026-03-02 23:59:30 +01:00`.
impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self)
    }
}

impl Request {
    /// The canonical paths of the sheet and the results, which may lie among the hand-ins.
    pub(crate) fn own_paths(&self) -> Vec<PathBuf> {
        self.sheet.iter().chain([&self.out]).flat_map(|path| path.canonicalize()).collect()
    }

    pub(crate) fn open_sheet(&self) -> Result<Option<Sheet>, Error> {
        let open = |path| Sheet::open(path, self.column.as_deref(), self.max_points);
        self.sheet.as_deref().map(open).transpose()
    }

    /// Makes sure that no result takes the place of an input, and gives the name of the filled sheet in `out`.
    /// `more` names the results that only a set has.
    pub(crate) fn check_paths(&self, more: &[&str]) -> Result<Option<String>, Error> {
        let results = [&[OWN, PAGES, GRADES, CLASS_PAGE], more].concat();
        let real = |name: &str| self.out.join(name).canonicalize().ok();
        let is_within = |path: &Path, name: &str| {
            path.canonicalize().is_ok_and(|path| real(name).is_some_and(|place| path.starts_with(place)))
        };
        let overwritten = |input: &Path, by: &str| {
            Error::file(input.display(), format!("{by} would be written over it; give another --out"))
        };
        for input in self.sheet.iter().chain([&self.hand_ins]) {
            let is_out = input.canonicalize().is_ok_and(|input| Some(input) == real(""));
            if is_out || results.iter().any(|name| is_within(input, name)) {
                return Err(overwritten(input, "the results"));
            }
        }
        let Some(sheet) = &self.sheet else { return Ok(None) };
        let name = sheet.file_name().unwrap_or_default().to_string_lossy();
        let is_result = |place: &str| results.iter().any(|own| own.eq_ignore_ascii_case(place));
        let places = [name.to_string(), format!("upload/{name}")];
        let free = places.into_iter().find(|place| !is_result(place) && !is_within(sheet, place));
        free.map(Some).ok_or_else(|| overwritten(sheet, "its filled copy"))
    }

    /// Finds each student's rows. It is an error if the sheet does not go with the download at all.
    pub(crate) fn find_rows(
        &self,
        sheet: &Sheet,
        platform: Platform,
        students: &[&Student],
    ) -> Result<Vec<Rows>, Error> {
        let is_unknown = |id: &String| students.iter().all(|student| student.id != *id);
        if let Some((id, _)) = self.matches.iter().find(|(id, _)| is_unknown(id)) {
            return Err(Error::Request(format!("--match: no hand-in has the id {id}")));
        }
        let file = self.sheet.as_deref().unwrap_or(&self.out).display();
        if self.late_penalty.is_some() && platform == Platform::Moodle && sheet.lacks_status() {
            let cause = "it has no column that the judge knows as the status, which tells who was late; export it \
                         in English, or leave out --late-penalty";
            return Err(Error::file(file, cause));
        }
        let rows = Finder::new(sheet, platform, students).find_all(students, &self.matches);
        if rows.iter().all(|rows| *rows == Err(Mismatch::NoRow)) {
            let Student { id, name, .. } = students[0];
            let advice = match platform {
                Platform::D2l => {
                    "D2L's downloads and sheets share only the names, so export it with first and last names"
                }
                _ => "is it the export for this course and assignment?",
            };
            let cause = format!("it has none of the students who handed in, such as {name} ({id}); {advice}");
            return Err(Error::file(file, cause));
        }
        Ok(rows)
    }

    /// Whether the time of the hand-in is past `--due`.
    pub(crate) fn is_late(&self, HandIn { student, time, .. }: &HandIn) -> Result<bool, Error> {
        let Student { id, name, .. } = student;
        let advice = "give the deadline's too, as in \"2026-03-02 23:59 +01:00\"";
        let cause = match is_late(*time, self.due.map(|due| due.0)) {
            Ok(is_late) => return Ok(is_late),
            Err(UnknownLateness::NoTime) => format!("the download does not say when {name} ({id}) handed in"),
            Err(UnknownLateness::NoZone) => format!("the download's times have a time zone, so {advice}"),
        };
        Err(Error::Request(format!("--due: {cause}")))
    }
}
