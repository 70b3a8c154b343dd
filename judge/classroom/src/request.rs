//! What the teacher asks for, and the checks of it that come before anything is judged.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use judge_engine::Error;
use judge_marks::internal::{LateRate, LateRule, Period};
use judge_report::internal::SIMILARITY_PAGE;

use crate::adjust::Changes;
use crate::download::Download;
use crate::download::filter::ProblemFilter;
use crate::platform::Platform;
use crate::platform::github::Roster;
use crate::sheet::Sheet;
use crate::sheet::matching::{Finder, Mismatch, Rows};
use crate::store::{CLASS_PAGE, FEEDBACK_ZIP, GRADES, OWN, PAGES};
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
    /// The penalty is taken off for each of these periods that has begun since the deadline, instead of once.
    #[doc(hidden)]
    pub late_period: Option<Period>,
    /// The greatest percentage that a late hand-in loses.
    pub late_cap: Option<f64>,
    /// A hand-in within this time after the deadline is not late.
    pub grace: Duration,
    /// A sheet of extensions and marks by hand.
    pub adjust: Option<PathBuf>,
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
    /// The sheet and the adjustments.
    pub(crate) fn teachers_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.sheet.iter().chain(&self.adjust)
    }

    /// The canonical paths of the teacher's files and the results, which may lie among the hand-ins.
    pub(crate) fn own_paths(&self) -> Vec<PathBuf> {
        self.teachers_files().chain([&self.out]).flat_map(|path| path.canonicalize()).collect()
    }

    /// Opens its download, or that of one problem within it.
    pub(crate) fn open_download<'f>(
        &self,
        path: &Path,
        filter: Option<&'f ProblemFilter>,
    ) -> Result<Download<'f>, Error> {
        Download::open(
            path,
            self.platform,
            &Roster::of_sheet(self.sheet.as_deref()),
            &self.own_paths(),
            filter,
        )
    }

    pub(crate) fn open_sheet(&self) -> Result<Option<Sheet>, Error> {
        let open = |path| Sheet::open(path, self.column.as_deref(), self.max_points);
        self.sheet.as_deref().map(open).transpose()
    }

    /// Makes sure that no result takes the place of an input, and gives the name of the filled sheet in `out`.
    /// `more` names the results that only a set has.
    pub(crate) fn check_paths(&self, more: &[&str]) -> Result<Option<String>, Error> {
        let results = [&[OWN, PAGES, GRADES, CLASS_PAGE, SIMILARITY_PAGE, FEEDBACK_ZIP], more].concat();
        let real = |name: &str| self.out.join(name).canonicalize().ok();
        let is_within = |path: &Path, name: &str| {
            path.canonicalize().is_ok_and(|path| real(name).is_some_and(|place| path.starts_with(place)))
        };
        let overwritten = |input: &Path, by: &str| {
            Error::file(input.display(), format!("{by} would be written over it; give another --out"))
        };
        for input in self.teachers_files().chain([&self.hand_ins]) {
            let is_out = input.canonicalize().is_ok_and(|input| Some(input) == real(""));
            if is_out || results.iter().any(|name| is_within(input, name)) {
                return Err(overwritten(input, "the results"));
            }
        }
        let Some(sheet) = &self.sheet else { return Ok(None) };
        let name = sheet.file_name().unwrap_or_default().to_string_lossy();
        let is_result = |place: &str| results.iter().any(|own| own.eq_ignore_ascii_case(place));
        let places = [name.to_string(), format!("upload/{name}")];
        let free = places
            .into_iter()
            .find(|place| !is_result(place) && !self.teachers_files().any(|file| is_within(file, place)));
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

    pub(crate) fn late_rule(&self) -> LateRule {
        let rate = LateRate { percent: self.late_penalty.unwrap_or(0.0), period: self.late_period };
        LateRule { rate, cap: self.late_cap, grace: self.grace }
    }

    /// Reads the file of adjustments, if there is one, for a class of these `students`.
    pub(crate) fn changes(
        &self,
        students: &[&Student],
        platform: Platform,
        sheet: Option<&Sheet>,
    ) -> Result<Changes, Error> {
        let read = |path| Changes::read(path, students, platform, sheet, &self.matches);
        self.adjust.as_deref().map_or(Ok(Changes::default()), read)
    }
}
