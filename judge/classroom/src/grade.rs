//! The steps of grading a class, in order.

use std::path::Path;

use judge_engine::internal::PreparedProblem;
use judge_engine::{Config, Error, Listener, Options, Problem};

use crate::download::Download;
use crate::download::filter::ProblemFilter;
use crate::grader::Grader;
use crate::names::some_of;
use crate::platform::Platform;
use crate::platform::github::Roster;
use crate::publish::{Outcome, Publisher, class_page};
use crate::request::Request;
use crate::sheet::Sheet;
use crate::sheet::matching::Rows;
use crate::store::Store;
use crate::student::{Student, sorted};
use crate::summary::{Summary, Work};

/// Grades a class. The program's `main` must have called [`judge_engine::serve_if_supervisor`].
pub fn grade(
    config: &Config,
    problem: &Problem,
    options: &Options,
    request: &Request,
    listener: Listener,
) -> Result<Summary, Error> {
    grade_problem(config, problem, options, request, None, listener)
}

/// What a problem is given if it is graded as part of a set.
#[derive(Clone, Copy)]
pub(crate) struct InSet<'a> {
    /// It is `None` if the download is for this problem alone.
    pub(crate) filter: Option<&'a ProblemFilter>,
    /// The request for the whole set. Only the set's totals are entered in its sheet.
    pub(crate) request: &'a Request,
}

pub(crate) fn grade_problem(
    config: &Config,
    problem: &Problem,
    options: &Options,
    request: &Request,
    set: Option<InSet>,
    listener: Listener,
) -> Result<Summary, Error> {
    // Every mistake in the request is found before anything is judged.
    let sheet_name = request.check_paths(&[])?;
    let InSet { filter, request: whole } = set.unwrap_or(InSet { filter: None, request });
    let roster = Roster::of_sheet(whole.sheet.as_deref());
    let mut download =
        Download::open(&request.hand_ins, request.platform, &roster, &whole.own_paths(), filter)?;
    let sheet = request.open_sheet()?;
    let present = download.hand_ins.iter().map(|hand_in| &hand_in.student);
    let is_unknown = |id: &String| present.clone().all(|student| student.id != *id);
    if let Some((id, _)) = request.entries.iter().find(|(id, _)| set.is_none() && is_unknown(id)) {
        return Err(Error::Request(format!("--entry-for: no hand-in has the id {id}")));
    }

    let others = Store::marks_except(&request.out, present.clone()).map(|mark| mark.student);
    let mut absent = sorted(others, |student| student);
    let pruned = if request.prune { std::mem::take(&mut absent) } else { Vec::new() };
    let students: Vec<&Student> = present.chain(&absent).collect();
    let rows = sheet.as_ref().map(|sheet| request.find_rows(sheet, download.platform, &students));
    let rows = rows.transpose()?.unwrap_or_default();
    for hand_in in &mut download.hand_ins {
        hand_in.late |= request.is_late(hand_in)?;
    }
    sheet.iter().for_each(|sheet| learn_from(sheet, &rows, &mut download));

    let mut options = options.clone();
    options.keep_data = true;
    let private = [whole.hand_ins.as_path(), &whole.out, whole.sheet.as_deref().unwrap_or(&whole.out)];
    let prepared = PreparedProblem::new(config, problem, &options, &private, listener)
        .map_err(|error| with_kept_marks(error, &request.out))?;
    let validator = Some(problem.validator_name()).filter(|name| !name.is_empty()).unwrap_or(problem.title());
    let mut store = Store::open(&request.out, problem.id(), validator)?;
    pruned.iter().filter_map(|student| store.mark(&student.id)).for_each(|mark| store.remove_mark(&mark));
    if request.force {
        store.force()?;
    }
    let grader = Grader { problem, request, download: &download, prepared: &prepared, store: &store };
    let work = prepared.for_each(&download.hand_ins, |hand_in| grader.grade(hand_in))?;

    // The braces drop the rest of the download here, which frees the list of its entries.
    let Download { platform, hand_ins, ignored, .. } = { download };
    let present = hand_ins.into_iter().zip(work).map(|(hand_in, work)| Outcome {
        id: hand_in.student.id,
        is_stale: matches!(work, Work::Failed(_)),
        work,
    });
    let absent = absent.into_iter().map(|student| Outcome {
        is_stale: store.mark(&student.id).is_some_and(|mark| !mark.fits_revision_of(&prepared)),
        id: student.id,
        work: Work::Absent,
    });
    let students = present.chain(absent).collect();
    let sheet = sheet.zip(sheet_name).filter(|_| set.is_none()).map(|(sheet, name)| (sheet, name, rows));
    let tests: Vec<&str> = prepared.test_names().collect();
    let groups = prepared.group_names().collect();
    let publisher = Publisher { id: problem.id(), groups, platform, ignored, sheet, store };
    publisher.publish(students, &|store, graded, out| class_page(problem, &tests, store, graded, out))
}

/// Adds the names of the students whose earlier marks stay in `out` to an error that kept a run from starting.
pub fn with_kept_marks(error: Error, out: &Path) -> Error {
    let mut names: Vec<String> = Store::marks_except(out, []).map(|mark| mark.student.name).collect();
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
