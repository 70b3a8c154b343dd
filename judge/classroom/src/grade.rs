//! The steps of grading a class, in order.

use std::path::{Path, PathBuf};

use judge_engine::internal::PreparedProblem;
use judge_engine::{Config, Error, Listener, Options, Problem};

use crate::adjust::Changes;
use crate::download::Download;
use crate::download::filter::ProblemFilter;
use crate::grader::Grader;
use crate::names::some_of;
use crate::platform::Platform;
use crate::platform::status::Status;
use crate::publish::{Feedback, Outcome, Page, Publisher, class_page};
use crate::request::Request;
use crate::sheet::Sheet;
use crate::sheet::matching::Rows;
use crate::store::Store;
use crate::student::{Student, sorted};
use crate::summary::{Summary, Work};
use crate::{feedback_zip, lateness, placeholder};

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
    /// Of these, only the times hold in each problem.
    pub(crate) changes: &'a Changes,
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
    let whole = set.map_or(request, |set| set.request);
    let filter = set.and_then(|set| set.filter);
    let mut download = whole.open_download(&request.hand_ins, filter)?;
    let sheet = request.open_sheet()?;
    let is_unknown = |id: &String| download.students().all(|student| student.id != *id);
    if let Some((id, _)) = request.entries.iter().find(|(id, _)| set.is_none() && is_unknown(id)) {
        return Err(Error::Request(format!("--entry-for: no hand-in has the id {id}")));
    }
    let (absent, pruned) = earlier_students(request, &download);
    let own_changes = match set {
        Some(_) => Changes::default(),
        None => request.changes(
            &Vec::from_iter(download.students().chain(&absent)),
            download.platform,
            sheet.as_ref(),
        )?,
    };
    let changes = set.map_or(&own_changes, |set| set.changes);
    download.add_empty_hand_ins(own_changes.marked_by_hand().cloned());

    let students: Vec<&Student> = download.students().chain(&absent).collect();
    let rows = sheet.as_ref().map(|sheet| request.find_rows(sheet, download.platform, &students));
    let rows = rows.transpose()?.unwrap_or_default();
    sheet.iter().for_each(|sheet| learn_from(sheet, &rows, &mut download));
    let lateness = lateness::of_class(request, &download.hand_ins, changes)?;

    let mut options = options.clone();
    options.keep_data = true;
    let private =
        Vec::from_iter(whole.teachers_files().chain([&whole.hand_ins, &whole.out]).map(PathBuf::as_path));
    let prepared = PreparedProblem::new(config, problem, &options, &private, listener)
        .map_err(|error| with_kept_marks(error, &request.out))?;
    let store = open_store(problem, request, &pruned)?;
    let grader = Grader { problem, request, download: &download, prepared: &prepared, store: &store };
    let work = prepared.for_each(
        &Vec::from_iter(download.hand_ins.iter().zip(lateness)),
        |&(hand_in, lateness)| {
            let change = changes.of(&hand_in.student);
            grader.grade(hand_in, lateness, if set.is_some() { change.times() } else { change })
        },
    )?;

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
    let publisher =
        Publisher { id: problem.id(), groups, platform, ignored, sheet, store, changes: &own_changes };
    // A download that has all problems of a set gets its feedback back in one zip.
    let feedback: Feedback = &|store, _, mark| feedback_zip::entries(store, mark);
    let page: Page = &|store, graded, out| class_page(problem, &tests, store, graded, out);
    placeholder::write(request, problem.id())?;
    publisher.publish(students, page, Some(feedback).filter(|_| filter.is_none()))
}

/// The students who have a mark from an earlier run and are not in the download: those who stay, and those who go.
/// A mark that was set without a hand-in always goes, and is made again if the adjustments still have it.
fn earlier_students(request: &Request, download: &Download) -> (Vec<Student>, Vec<Student>) {
    let mut absent = Vec::new();
    let mut pruned = Vec::new();
    for mark in Store::marks_except(&request.out, download.students()) {
        let list = if request.prune || mark.has_no_hand_in() { &mut pruned } else { &mut absent };
        list.push(mark.student);
    }
    (sorted(absent, |student| student), pruned)
}

fn open_store(problem: &Problem, request: &Request, pruned: &[Student]) -> Result<Store, Error> {
    let validator = Some(problem.validator_name()).filter(|name| !name.is_empty()).unwrap_or(problem.title());
    let mut store = Store::open(&request.out, problem.id(), validator)?;
    pruned.iter().filter_map(|student| store.mark(&student.id)).for_each(|mark| store.remove_mark(&mark));
    if request.force {
        store.force()?;
    }
    Ok(store)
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
        // A team is as late as its member who is the least so.
        let statuses = rows.iter().map(|&row| sheet.status(row));
        let status =
            statuses.clone().min_by_key(|status| status.delay.map(|delay| delay.least)).unwrap_or_default();
        let delay = status.delay.filter(|delay| delay.least > 0).or(hand_in.stated.delay).or(status.delay);
        hand_in.stated = Status { delay, is_draft: statuses.clone().all(|status| status.is_draft), ..status };
        if download.platform == Platform::Canvas && !sheet.name(rows[0]).is_empty() {
            hand_in.student.name = sheet.name(rows[0]);
        }
    }
}
