//! Grades a class in a set of problems: first each problem by itself, and then the totals and the standings.

mod feedback;
pub(crate) mod totals;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;

use judge_engine::{Config, Error, Listener, Member, Options, ProblemSet};
use judge_marks::internal::Moment;
use judge_report::html::{Placing, standings_page};
use judge_report::internal::totals_page_with;
use judge_report::text::{inert, points};

use self::totals::{PROBLEMS, StudentMarks, folder_of};
use crate::adjust::Changes;
use crate::download::filter::ProblemFilter;
use crate::download::layout;
use crate::grade::{InSet, grade_problem};
use crate::mark::Mark;
use crate::placeholder;
use crate::platform::Platform;
use crate::publish::{Feedback, Outcome, Publisher};
use crate::request::Request;
use crate::sheet::Sheet;
use crate::store::{CLASS_PAGE, Store};
use crate::student::Student;
use crate::summary::{SetSummary, Summary, Work};

const STANDINGS: &str = "standings.csv";

/// Grades a class. Either each hand-in has files that are named after the problems, or the download is a folder
/// with a download for each problem. The program's `main` must have called [`judge_engine::serve_if_supervisor`].
pub fn grade_set(
    config: &Config,
    set: &ProblemSet,
    options: &Options,
    request: &Request,
    listener: Listener,
) -> Result<SetSummary, Error> {
    let sheet_name = request.check_paths(&[STANDINGS, PROBLEMS])?;
    let start = start_of(set)?;
    let sheet = request.open_sheet()?;
    let downloads = own_downloads(set, request);
    let changes = read_changes(set, request, downloads.as_deref(), sheet.as_ref())?;
    let mut store = Store::open(&request.out, &set.id, &format!("set {}", set.title))?;

    // A problem that has no download has no summary.
    let mut summaries = Vec::new();
    for (index, member) in set.members.iter().enumerate() {
        let own = Request { out: request.out.join(folder_of(member)), ..request.clone() };
        let own = match downloads.as_ref().map(|downloads| downloads[index].clone()) {
            None => Some(own),
            // Each download is an assignment of its own, so the set's sheet cannot say who was late in it.
            Some(download) => download.map(|hand_ins| Request { hand_ins, sheet: None, ..own }),
        };
        let filter = downloads.is_none().then(|| ProblemFilter::new(set, index));
        let in_set = Some(InSet { filter: filter.as_ref(), request, changes: &changes });
        let summary = own.map(|own| grade_problem(config, &member.problem, options, &own, in_set, listener));
        summaries.push(summary.transpose()?);
    }

    let platform = summaries.iter().flatten().next().map_or(Platform::Plain, |summary| summary.platform);
    let class =
        totals::read_marks(set, &request.out, downloads.is_some() && platform == Platform::Moodle, &changes);
    let placings = totals::placings(set, start, &class);
    let students: Vec<&Student> = class.iter().map(|own| &own.student).collect();
    let rows = sheet.as_ref().map(|sheet| request.find_rows(sheet, platform, &students)).transpose()?;
    Store::marks_except(&request.out, students).for_each(|mark| store.remove_mark(&mark));
    let mut outcomes = Vec::new();
    for (own, placing) in class.iter().zip(&placings) {
        // Where each problem has a download, it is that problem's zip of feedback that the platform takes.
        let first = own.marks.iter().flatten().next();
        let return_name =
            first.map_or(platform.return_name_without_hand_in(), |mark| mark.return_name.clone());
        let return_name = if downloads.is_some() { Default::default() } else { return_name };
        let total = Mark { return_name, ..own.total(set, placing) };
        let link = |_: &Member, page: &str| format!("../{page}");
        store.put(&total, &totals_page_with(set, placing, &feedback::steps_of(&total), &link))?;
        outcomes.push(outcome(set, own, placing.total.is_some(), &summaries));
    }

    let mut standings = placings.clone();
    standings.sort_by_key(|placing| placing.rank.unwrap_or(usize::MAX));
    let kept = store.publish(STANDINGS, |_, out| write_standings(set, &standings, out))?;
    let class_page = |(member, summary): (&Member, &Option<Summary>)| {
        summary.as_ref().map(|_| format!("{}/{CLASS_PAGE}", folder_of(member)))
    };
    let class_pages: Vec<_> = set.members.iter().zip(&summaries).map(class_page).collect();
    placeholder::write(request, &set.id)?;
    let page = standings_page(set, &class_pages, &standings);
    let ignored = BTreeSet::from_iter(summaries.iter().flatten().flat_map(|summary| &summary.ignored));
    let ignored = ignored.into_iter().cloned().collect();
    let groups = set.members.iter().map(|member| &*member.name).collect();
    let sheet = sheet.zip(sheet_name).zip(rows).map(|((sheet, name), rows)| (sheet, name, rows));
    let publisher = Publisher { id: &set.id, groups, platform, ignored, sheet, store, changes: &changes };
    let feedback: Feedback =
        &|store, place, total| feedback::entries(store, set, &class[place], &placings[place], total);
    let mut totals =
        publisher.publish(outcomes, &|_, _, out| out.write_all(page.as_bytes()), Some(feedback))?;
    totals.kept.extend(kept);
    totals.kept.extend(summaries.into_iter().flatten().flat_map(|summary| summary.kept));
    Ok(SetSummary { totals, standings })
}

/// Reads the adjustments, for the students of all the `downloads` and those who have marks from earlier runs.
fn read_changes(
    set: &ProblemSet,
    request: &Request,
    downloads: Option<&[Option<PathBuf>]>,
    sheet: Option<&Sheet>,
) -> Result<Changes, Error> {
    if request.adjust.is_none() {
        return Ok(Changes::default());
    }
    let filter = ProblemFilter::new(set, 0);
    let shared =
        downloads.is_none().then(|| request.open_download(&request.hand_ins, Some(&filter))).transpose()?;
    let mut platform = shared.as_ref().map(|download| download.platform);
    let mut lists = Vec::new();
    for (index, member) in set.members.iter().enumerate() {
        let path = downloads.and_then(|downloads| downloads[index].as_ref());
        let own = path.map(|path| request.open_download(path, None)).transpose()?;
        platform = platform.or(own.as_ref().map(|download| download.platform));
        let download = own.as_ref().or(shared.as_ref());
        let mut students = Vec::from_iter(download.iter().flat_map(|download| download.students()).cloned());
        if !request.prune || download.is_none() {
            let earlier =
                Vec::from_iter(Store::marks_except(&request.out.join(folder_of(member)), &students));
            students.extend(earlier.into_iter().map(|mark| mark.student));
        }
        lists.push(students);
    }
    let by_name = downloads.is_some() && platform == Some(Platform::Moodle);
    let mut class = BTreeMap::<String, Student>::new();
    for students in lists {
        for (key, student) in totals::keys(students.iter(), by_name).into_iter().zip(students) {
            let other_id = by_name.then(|| student.id.clone());
            class.entry(key).or_insert(student).aliases.extend(other_id);
        }
    }
    let mut changes =
        request.changes(&Vec::from_iter(class.values()), platform.unwrap_or(Platform::Plain), sheet)?;
    class.values().filter(|_| by_name).for_each(|student| changes.extend_to_aliases(student));
    Ok(changes)
}

fn start_of(set: &ProblemSet) -> Result<Option<Moment>, Error> {
    let Some((text, place)) = &set.start else { return Ok(None) };
    let moment = text.parse().ok().filter(|_| text.contains(':'));
    moment.map(Some).ok_or_else(|| Error::file(place, "`start`: write a time like \"2026-03-02 09:00\""))
}

/// The download of each problem, if the hand-ins are a folder that holds nothing but those.
fn own_downloads(set: &ProblemSet, request: &Request) -> Option<Vec<Option<PathBuf>>> {
    let filter = ProblemFilter::new(set, 0);
    let mut downloads = vec![None; set.members.len()];
    for (name, path) in layout::parts(&request.hand_ins, &request.own_paths())? {
        downloads[filter.of_download(&name)?] = Some(path);
    }
    downloads.iter().any(Option::is_some).then_some(downloads)
}

/// Sums up what this run did for a student, as the most that it did in any problem.
fn outcome(set: &ProblemSet, own: &StudentMarks, has_total: bool, summaries: &[Option<Summary>]) -> Outcome {
    let mut work = if own.marks.iter().all(Option::is_none) { Work::Refused } else { Work::Absent };
    let mut is_stale = false;
    for ((member, mark), summary) in set.members.iter().zip(&own.marks).zip(summaries) {
        let Some(mark) = mark else { continue };
        let mut students = summary.iter().flat_map(|summary| &summary.students);
        let Some(graded) = students.find(|graded| graded.id == mark.student.id) else { continue };
        is_stale |= graded.stale;
        work = match (work, &graded.work) {
            (first @ Work::Failed(_), _) => first,
            (_, Work::Failed(cause)) => Work::Failed(format!("{}: {cause}", member.name)),
            (Work::Judged(tests), Work::Judged(more)) => Work::Judged(tests + more),
            (_, &Work::Judged(tests)) => Work::Judged(tests),
            (Work::Absent | Work::Unchanged, Work::Reused) => Work::Reused,
            (Work::Absent, Work::Unchanged | Work::Refused) => Work::Unchanged,
            (work, _) => work,
        };
    }
    if !has_total && !matches!(work, Work::Absent | Work::Failed(_)) {
        work = Work::Refused;
    }
    Outcome { id: own.student.id.clone(), work, is_stale }
}

fn write_standings(set: &ProblemSet, standings: &[Placing], out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let headings = ["rank", "id", "name", "total", "minutes"].into_iter();
    writer.write_record(headings.chain(set.members.iter().map(|member| &*member.name)).map(inert))?;
    for placing in standings {
        let rank = placing.rank.map(|rank| rank.to_string());
        let minutes = placing.minutes.map(|time| time.to_string());
        let cells =
            [rank, Some(inert(&placing.id)), Some(inert(&placing.name)), placing.total.map(points), minutes];
        let parts = placing.parts.iter().map(|part| part.as_ref()?.points.map(points));
        writer.write_record(cells.into_iter().chain(parts).map(Option::unwrap_or_default))?;
    }
    writer.flush()
}
