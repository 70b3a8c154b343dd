//! Grades a class in a set of problems: each problem as by itself, and then the totals and the standings.

mod files;
mod totals;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use judge_engine::{Config, Error, Listener, Member, Options, ProblemSet};
use judge_report::html::{Placing, standings_page, totals_page};
use judge_report::json::score as number;
use judge_report::text::{inert, points};
use serde_json::{Value, json};

pub(crate) use self::files::Sieve;
use self::totals::Record;
use crate::download::{Student, sorted};
use crate::grade::{Part, grade_part};
use crate::names::slug;
use crate::publish::{CLASS_PAGE, Outcome, Publisher};
use crate::store::Store;
use crate::{Graded, Moment, Platform, Request, Summary, Work};

pub(crate) const STANDINGS: &str = "standings.csv";
pub(crate) const PROBLEMS: &str = "problems";

/// The result of grading a class in a set of problems.
#[derive(Debug)]
#[non_exhaustive]
pub struct SetSummary {
    /// The totals, as if the set were one problem.
    pub totals: Summary,
    /// The best first, and last those without a total.
    pub standings: Vec<Placing>,
}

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
    let mut store = Store::open(&request.out, &set.id, &format!("set {}", set.title))?;

    let mut summaries = Vec::new();
    for (problem, member) in set.members.iter().enumerate() {
        let mut own = Request { out: request.out.join(folder_of(member)), ..request.clone() };
        let sieve = Sieve::new(set, problem);
        match downloads.as_ref().map(|downloads| &downloads[problem]) {
            None => {}
            // The sheet is of one assignment at most, so it says nothing of these downloads.
            Some(Some(download)) => (own.hand_ins, own.sheet) = (download.clone(), None),
            Some(None) => {
                summaries.push(None);
                continue;
            }
        }
        let part = Part { sieve: downloads.is_none().then_some(&sieve), whole: request };
        summaries.push(Some(grade_part(config, &member.problem, options, &own, Some(part), listener)?));
    }

    let platform =
        summaries.iter().flatten().map(|summary| summary.platform).next().unwrap_or(Platform::Plain);
    let records = records(set, &request.out, downloads.is_some() && platform == Platform::Moodle);
    let mut standings = totals::placings(set, start, &records);
    let students: Vec<&Student> = records.iter().map(|record| &record.student).collect();
    let rows = sheet.as_ref().map(|sheet| request.find_rows(sheet, platform, &students)).transpose()?;
    Store::other_marks(&request.out, students.iter().map(|student| &*student.id))
        .for_each(|mark| store.remove_mark(&mark));
    for (record, placing) in records.iter().zip(&standings) {
        let mark = record.total(set, placing);
        store.put_page(&mark, &totals_page(set, placing))?;
        store.put_mark(&mark)?;
    }

    let outcome = |(record, placing): (&Record, &Placing)| {
        let parts = graded_parts(set, record, &summaries);
        let work = match work_for(&parts) {
            Work::Judged(_) | Work::Reused | Work::Unchanged if placing.total.is_none() => Work::Refused,
            work => work,
        };
        Outcome { id: placing.id.clone(), work, is_stale: parts.iter().any(|(_, graded)| graded.stale) }
    };
    let work = records.iter().zip(&standings).map(outcome).collect();
    standings.sort_by_key(|placing| placing.rank.unwrap_or(usize::MAX));
    let kept = store.publish(STANDINGS, |_, out| write_standings(set, &standings, out))?;
    let class_page = |(member, summary): (&Member, &Option<Summary>)| {
        summary.as_ref().map(|_| format!("{}/{CLASS_PAGE}", folder_of(member)))
    };
    let page = standings_page(
        set,
        &set.members.iter().zip(&summaries).map(class_page).collect::<Vec<_>>(),
        &standings,
    );
    let mut ignored: Vec<String> =
        summaries.iter().flatten().flat_map(|summary| summary.ignored.clone()).collect();
    ignored.sort_unstable();
    ignored.dedup();
    let publisher =
        Publisher { id: &set.id, groups: set.members.iter().map(|member| &*member.name).collect(), store };
    let sheet = sheet.zip(sheet_name).zip(rows).map(|((sheet, name), rows)| (sheet, name, rows));
    let mut totals =
        publisher.publish(work, sheet, platform, ignored, &|_, _, out| out.write_all(page.as_bytes()))?;
    totals
        .kept
        .extend(kept.into_iter().chain(summaries.into_iter().flatten().flat_map(|summary| summary.kept)));
    Ok(SetSummary { totals, standings })
}

impl SetSummary {
    /// The document of `judge grade`, with the keys that a set adds.
    pub fn json(&self, set: &ProblemSet) -> String {
        let placing = |placing: &Placing| {
            let parts = set.members.iter().zip(&placing.parts).map(|(member, part)| {
                let (verdict, score) = part.as_ref().map_or((None, Some(0.0)), |part| (part.verdict, part.points));
                json!({ "name": member.name, "verdict": verdict.map(|verdict| verdict.code()), "score": score.map(number) })
            });
            json!({
                "rank": placing.rank,
                "id": placing.id,
                "name": placing.name,
                "total": placing.total.map(number),
                "minutes": placing.minutes,
                "problems": parts.collect::<Value>(),
            })
        };
        let member = |member: &Member| json!({ "name": member.name, "problem": member.problem.id(), "weight": number(member.weight) });
        let mut document = self.totals.document();
        document["ranked_by"] = set.standings.name().into();
        document["problems"] = set.members.iter().map(member).collect();
        document["standings"] = self.standings.iter().map(placing).collect();
        format!("{document:#}\n")
    }
}

/// Where the results of one problem are, from the top of the set's.
fn folder_of(member: &Member) -> String {
    format!("{PROBLEMS}/{}", member.name)
}

fn start_of(set: &ProblemSet) -> Result<Option<Moment>, Error> {
    let Some((text, place)) = &set.start else { return Ok(None) };
    let moment = text.parse().ok().filter(|_| text.contains(':'));
    moment.map(Some).ok_or_else(|| Error::file(place, "`start`: write a time like \"2026-03-02 09:00\""))
}

/// The download of each problem, if the hand-ins are a folder that holds nothing but those.
fn own_downloads(set: &ProblemSet, request: &Request) -> Option<Vec<Option<PathBuf>>> {
    let sieve = Sieve::new(set, 0);
    let skipped = request.own_paths();
    let mut downloads = vec![None; set.members.len()];
    for entry in std::fs::read_dir(&request.hand_ins).ok()?.flatten() {
        let path = entry.path();
        let name = entry.file_name().to_string_lossy().into_owned();
        if !judge_engine::is_litter(Path::new(&name))
            && !path.canonicalize().is_ok_and(|real| skipped.contains(&real))
        {
            let stem = if path.is_dir() { &name } else { name.strip_suffix(".zip")? };
            downloads[sieve.called(stem)?] = Some(path);
        }
    }
    downloads.iter().any(Option::is_some).then_some(downloads)
}

/// Moodle gives a student another id in each assignment, so there they are known `by_name`, unless two share one.
fn records(set: &ProblemSet, out: &Path, by_name: bool) -> Vec<Record> {
    let mut records: BTreeMap<String, Record> = BTreeMap::new();
    for (problem, member) in set.members.iter().enumerate() {
        let marks: Vec<_> = Store::other_marks(&out.join(folder_of(member)), [].into_iter()).collect();
        let names: Vec<String> = marks.iter().map(|mark| slug(&mark.student.name)).collect();
        for (mark, name) in marks.into_iter().zip(&names) {
            let is_telling = by_name && names.iter().filter(|&other| other == name).count() == 1;
            let new = || Record {
                student: mark.student.clone(),
                marks: set.members.iter().map(|_| None).collect(),
            };
            let record = records
                .entry(if is_telling { name.clone() } else { mark.student.id.clone() })
                .or_insert_with(new);
            record.marks[problem] = Some(mark);
        }
    }
    sorted(records.into_values(), |record| &record.student)
}

/// The student's result in each problem that this run has graded.
fn graded_parts<'s>(
    set: &'s ProblemSet,
    record: &Record,
    summaries: &'s [Option<Summary>],
) -> Vec<(&'s Member, &'s Graded)> {
    let parts =
        set.members.iter().zip(&record.marks).zip(summaries).filter_map(|((member, mark), summary)| {
            let id = &mark.as_ref()?.student.id;
            Some((member, summary.as_ref()?.students.iter().find(|graded| graded.id == *id)?))
        });
    parts.collect()
}

/// The most that this run did for the student in any problem.
fn work_for(parts: &[(&Member, &Graded)]) -> Work {
    let mut all = Work::Absent;
    for (member, graded) in parts {
        all = match (all, &graded.work) {
            (_, Work::Failed(cause)) => return Work::Failed(format!("{}: {cause}", member.name)),
            (Work::Judged(tests), Work::Judged(more)) => Work::Judged(tests + more),
            (_, &Work::Judged(tests)) => Work::Judged(tests),
            (Work::Absent | Work::Unchanged, Work::Reused) => Work::Reused,
            (Work::Absent, Work::Unchanged | Work::Refused) => Work::Unchanged,
            (all, _) => all,
        };
    }
    all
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
