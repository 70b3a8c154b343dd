//! The steps of grading a class, in order.

use std::path::{Path, PathBuf};

use judge_engine::{Config, Error, Examiner, Listener, Options, Problem};
use judge_marks::internal::{LateRule, UnknownLateness};

use crate::download::{Download, Student, sorted};
use crate::grader::Grader;
use crate::publish::{CLASS_PAGE, GRADES, Outcome, Publisher, class_page};
use crate::set::Sieve;
use crate::sheet::{Mismatch, Rows, Sheet};
use crate::store::{OWN, PAGES, Store};
use crate::{Moment, Platform, Summary, Work, some_of};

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

/// Grades a class. The program's `main` must have called [`judge_engine::serve_if_supervisor`].
pub fn grade(
    config: &Config,
    problem: &Problem,
    options: &Options,
    request: &Request,
    listener: Listener,
) -> Result<Summary, Error> {
    grade_part(config, problem, options, request, None, listener)
}

/// How one problem of a set is graded.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    /// `None` if the download is for this problem alone.
    pub(crate) sieve: Option<&'a Sieve>,
    /// The request for the set, which is the one that fills the sheet.
    pub(crate) whole: &'a Request,
}

pub(crate) fn grade_part(
    config: &Config,
    problem: &Problem,
    options: &Options,
    request: &Request,
    part: Option<Part>,
    listener: Listener,
) -> Result<Summary, Error> {
    // Every mistake in the request is found before anything is judged.
    let sheet_name = request.check_paths(&[])?;
    let whole = part.map_or(request, |part| part.whole);
    let sieve = part.and_then(|part| part.sieve);
    let mut download = Download::open(&request.hand_ins, request.platform, &whole.own_paths(), sieve)?;
    let sheet = request.open_sheet()?;
    let is_unknown = |id: &String| download.hand_ins.iter().all(|hand_in| hand_in.student.id != *id);
    if let Some((id, _)) = request.entries.iter().find(|(id, _)| part.is_none() && is_unknown(id)) {
        return Err(Error::Request(format!("--entry-for: no hand-in has the id {id}")));
    }

    let ids = download.hand_ins.iter().map(|hand_in| hand_in.student.id.as_str());
    let mut absent =
        sorted(Store::other_marks(&request.out, ids).map(|mark| mark.student), |student| student);
    let pruned = if request.prune { std::mem::take(&mut absent) } else { Vec::new() };
    let students: Vec<&Student> =
        download.hand_ins.iter().map(|hand_in| &hand_in.student).chain(&absent).collect();
    let rows = sheet.as_ref().map(|sheet| request.find_rows(sheet, download.platform, &students));
    let rows = rows.transpose()?.unwrap_or_default();
    request.mark_late(&mut download)?;
    sheet.iter().for_each(|sheet| learn_from(sheet, &rows, &mut download));

    let mut options = options.clone();
    options.keep_data = true;
    let private = [whole.hand_ins.as_path(), &whole.out, whole.sheet.as_deref().unwrap_or(&whole.out)];
    let examiner = Examiner::new(config, problem, &options, &private, listener)
        .map_err(|error| with_kept_marks(error, &request.out))?;
    let rules = Some(problem.validator_name()).filter(|name| !name.is_empty()).unwrap_or(problem.title());
    let mut store = Store::open(&request.out, problem.id(), rules)?;
    pruned.iter().filter_map(|student| store.mark(&student.id)).for_each(|mark| store.remove_mark(&mark));
    if request.force {
        store.force()?;
    }
    let grader = Grader { problem, request, download: &download, sieve, examiner: &examiner, store: &store };
    let work = examiner.for_each(&download.hand_ins, |hand_in| grader.grade(hand_in))?;

    let Download { platform, hand_ins, strays, .. } = { download };
    let present = hand_ins.into_iter().zip(work).map(|(hand_in, work)| Outcome {
        id: hand_in.student.id,
        is_stale: matches!(work, Work::Failed(_)),
        work,
    });
    let absent = absent.into_iter().map(|student| Outcome {
        is_stale: store.mark(&student.id).is_some_and(|mark| !mark.fits_revision_of(&examiner)),
        id: student.id,
        work: Work::Absent,
    });
    let students = present.chain(absent).collect();
    let sheet = sheet.zip(sheet_name).filter(|_| part.is_none()).map(|(sheet, name)| (sheet, name, rows));
    let tests: Vec<&str> = examiner.test_names().collect();
    let publisher = Publisher { id: problem.id(), groups: examiner.group_names().collect(), store };
    publisher.publish(students, sheet, platform, strays, &|store, graded, out| {
        class_page(problem, &tests, store, graded, out)
    })
}

/// Adds to an error that kept a run from starting whose earlier marks in `out` were not graded again.
pub fn with_kept_marks(error: Error, out: &Path) -> Error {
    let mut names: Vec<String> =
        Store::other_marks(out, [].into_iter()).map(|mark| mark.student.name).collect();
    names.sort_unstable();
    let kept = format!("\nNot graded, and their earlier marks stay: {}", some_of(&names, 300));
    match error {
        _ if names.is_empty() => error,
        Error::File { name, cause } => Error::File { name, cause: cause + &kept },
        Error::Request(message) => Error::Request(message + &kept),
        Error::Failed(message) => Error::Failed(message + &kept),
        other => other,
    }
}

impl Request {
    /// The real paths of the sheet and the results, which may lie among the hand-ins.
    pub(crate) fn own_paths(&self) -> Vec<PathBuf> {
        self.sheet.iter().chain([&self.out]).flat_map(|path| path.canonicalize()).collect()
    }

    pub(crate) fn open_sheet(&self) -> Result<Option<Sheet>, Error> {
        self.sheet
            .as_deref()
            .map(|path| Sheet::open(path, self.column.as_deref(), self.max_points))
            .transpose()
    }

    /// Makes sure that no result takes the place of an input, and gives the name of the filled sheet in `out`.
    /// There may be `more` results than the usual.
    pub(crate) fn check_paths(&self, more: &[&str]) -> Result<Option<String>, Error> {
        let results = [&[OWN, PAGES, GRADES, CLASS_PAGE], more].concat();
        let is_within = |path: &Path, name: &str| {
            let both = path.canonicalize().ok().zip(self.out.join(name).canonicalize().ok());
            both.is_some_and(
                |(path, place)| if name.is_empty() { path == place } else { path.starts_with(place) },
            )
        };
        for input in self.sheet.iter().chain([&self.hand_ins]) {
            if results.iter().chain(&[""]).any(|name| is_within(input, name)) {
                return Err(Error::file(
                    input.display(),
                    "the results would be written over it; give another --out",
                ));
            }
        }
        let Some(sheet) = &self.sheet else { return Ok(None) };
        let name = sheet.file_name().unwrap_or_default().to_string_lossy();
        let is_free = |place: &String| {
            !results.iter().any(|own| own.eq_ignore_ascii_case(place)) && !is_within(sheet, place)
        };
        let free = [name.to_string(), format!("upload/{name}")].into_iter().find(is_free);
        free.map(Some).ok_or_else(|| {
            Error::file(sheet.display(), "its filled copy would be written over it; give another --out")
        })
    }

    pub(crate) fn find_rows(
        &self,
        sheet: &Sheet,
        platform: Platform,
        students: &[&Student],
    ) -> Result<Vec<Rows>, Error> {
        if let Some((id, _)) =
            self.matches.iter().find(|(id, _)| students.iter().all(|student| student.id != *id))
        {
            return Err(Error::Request(format!("--match: no hand-in has the id {id}")));
        }
        let file = self.sheet.as_deref().unwrap_or(&self.out).display();
        if self.late_penalty.is_some() && platform == Platform::Moodle && sheet.lacks_status() {
            let cause = "it has no column that the judge knows as the status, which tells who was late; export it \
                         in English, or leave out --late-penalty";
            return Err(Error::file(file, cause));
        }
        let rows = sheet.find(students, platform, &self.matches);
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
        LateRule { due: self.due, percent: self.late_penalty }
    }

    fn mark_late(&self, download: &mut Download) -> Result<(), Error> {
        for hand_in in &mut download.hand_ins {
            let Student { id, name, .. } = &hand_in.student;
            hand_in.late |= self.late_rule().is_late(hand_in.time).map_err(|unknown| {
                Error::Request(match unknown {
                    UnknownLateness::NoTime => {
                        format!("--due: the download does not say when {name} ({id}) handed in")
                    }
                    UnknownLateness::NoZone => {
                        "--due: the download's times have a time zone, so give the deadline's \
                        too, as in \"2026-03-02 23:59 +01:00\""
                            .to_owned()
                    }
                })
            })?;
        }
        Ok(())
    }
}

/// Takes what only the sheet knows: who was late or left a draft, and the names that Canvas squeezes into one word.
fn learn_from(sheet: &Sheet, rows: &[Rows], download: &mut Download) {
    for (hand_in, rows) in download.hand_ins.iter_mut().zip(rows) {
        let Ok(rows) = rows else { continue };
        hand_in.late |= rows.iter().all(|&row| sheet.status(row).is_late);
        hand_in.is_draft = rows.iter().all(|&row| sheet.status(row).is_draft);
        if download.platform == Platform::Canvas && !sheet.name(rows[0]).is_empty() {
            hand_in.student.name = sheet.name(rows[0]);
        }
    }
}
