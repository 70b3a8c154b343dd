//! Writes the files that cover the whole class. The stored marks are read one at a time, to save memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use judge_engine::{Error, Problem};
use judge_report::html::{ClassPage, Row};
use judge_report::text::{inert, points};

use crate::adjust::Changes;
use crate::feedback_zip::{self, Entries};
use crate::mark::Mark;
use crate::platform::Platform;
use crate::sheet::matching::Rows;
use crate::sheet::{Entered, Sheet};
use crate::store::{CLASS_PAGE, FEEDBACK_ZIP, GRADES, PAGES, Store};
use crate::summary::{FilledSheet, Graded, Summary, Work};

/// Writes the teacher's page about these students.
pub(crate) type Page<'p> = &'p dyn Fn(&Store, &[Graded], &mut dyn Write) -> io::Result<()>;
/// Gives the files for `feedback.zip` of the student who has this place among the outcomes, and this mark.
pub(crate) type Feedback<'f> = &'f dyn Fn(&Store, usize, &Mark) -> Entries;

const STALE: &str = "the mark is from an earlier run, and may be out of date";

/// What a run did for one student.
pub(crate) struct Outcome {
    pub(crate) id: String,
    pub(crate) work: Work,
    /// Any mark that the student has is from an earlier run, and might not be given today.
    pub(crate) is_stale: bool,
}

pub(crate) struct Publisher<'a> {
    pub(crate) id: &'a str,
    pub(crate) groups: Vec<&'a str>,
    pub(crate) platform: Platform,
    pub(crate) ignored: Vec<String>,
    /// The sheet, the name of its filled copy, and each student's rows.
    pub(crate) sheet: Option<(Sheet, String, Vec<Rows>)>,
    pub(crate) store: Store,
    /// What should have been applied to these marks.
    pub(crate) changes: &'a Changes,
}

impl Publisher<'_> {
    pub(crate) fn publish(
        self,
        outcomes: Vec<Outcome>,
        page: Page,
        feedback: Option<Feedback>,
    ) -> Result<Summary, Error> {
        let Self { id, groups, platform, ignored, sheet, mut store, changes } = self;
        let mut unapplied = changes.unused();
        let mut students = Vec::with_capacity(outcomes.len());
        let mut transcripts = BTreeSet::new();
        for Outcome { id, work, is_stale } in outcomes {
            let mark = stored(&store, &id).map_err(|error| Error::Failed(error.to_string()))?;
            unapplied.extend(
                why_unapplied(changes, &mark, &work).map(|cause| format!("{}: {cause}", mark.student)),
            );
            students.push(Graded::new(&mark, work, is_stale, store.reported(&id)));
            transcripts.extend(mark.transcript);
        }

        let mut kept =
            Vec::from_iter(store.publish(GRADES, |store, out| grades(store, &students, &groups, out))?);
        kept.extend(store.publish(CLASS_PAGE, |store, out| page(store, &students, out))?);
        let mut filled = None;
        if let Some((mut sheet, name, rows)) = sheet {
            filled = Some(fill(&mut sheet, &name, &store, &students, rows)?);
            kept.extend(store.publish(&name, |_, out| out.write_all(&sheet.table.save()?))?);
        }
        let mut without_feedback = Vec::new();
        if let Some(feedback) = feedback {
            let entries = |store: &Store, place: usize| match &students[place] {
                student if student.stale => Err(STALE.to_owned()),
                student => {
                    feedback(store, place, &stored(store, &student.id).map_err(|error| error.to_string())?)
                }
            };
            let written = feedback_zip::write(&mut store, students.len(), &entries)?;
            kept.extend(written.kept);
            without_feedback = written.left_out;
        }

        // After a failure all transcripts stay, so that the next run need not repeat the tests that were finished.
        if !students.iter().any(|student| matches!(student.work, Work::Failed(_))) {
            store.keep_only_transcripts(&transcripts);
        }
        let [grades, class_page, pages, feedback] =
            [GRADES, CLASS_PAGE, PAGES, FEEDBACK_ZIP].map(|name| store.path(name));
        let reported = students.iter().map(|student| (student.id.clone(), (student.verdict, student.score)));
        store.finish(reported.collect())?;
        let problem = id.to_owned();
        Ok(Summary {
            problem,
            platform,
            students,
            pages,
            grades,
            class_page,
            sheet: filled,
            ignored,
            kept,
            feedback,
            without_feedback,
            unapplied,
        })
    }
}

/// Says why a student's change has had no effect on their `mark`, if it has had none.
fn why_unapplied(changes: &Changes, mark: &Mark, work: &Work) -> Option<&'static str> {
    let change = changes.of(&mark.student);
    match work {
        _ if change == Default::default() => None,
        Work::Failed(_) if change != mark.change => Some("the judge failed"),
        _ if change != mark.change => Some("not in this download, so the earlier mark stays"),
        _ if change.add != 0.0 && mark.score.is_none() => {
            Some("there is no mark to add to; give one with `set`")
        }
        _ => None,
    }
}

pub(crate) fn class_page(
    problem: &Problem,
    tests: &[&str],
    store: &Store,
    students: &[Graded],
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut page = ClassPage::new(problem, tests);
    let mut full_score = None;
    for student in students {
        let mark = stored(store, &student.id)?;
        page.count(&row(student, &mark, tests));
        full_score = full_score.or(mark.full_score);
    }
    let rows = students.iter().map(|student| Ok(row(student, &stored(store, &student.id)?, tests)));
    page.write(full_score, rows, out)
}

fn stored(store: &Store, id: &str) -> io::Result<Mark> {
    store.mark(id).ok_or_else(|| io::Error::other(format!("the mark of {id} was removed during the run")))
}

/// Tests are looked up by their names, since a mark from an earlier run may have other tests.
fn row(student: &Graded, mark: &Mark, tests: &[&str]) -> Row {
    let own: BTreeMap<&str, _> =
        mark.tests.iter().map(|(name, verdict, score)| (&**name, (*verdict, *score))).collect();
    let mut row = Row::default();
    row.id = student.id.clone();
    row.name = student.name.clone();
    row.page = student.page.clone();
    row.verdict = student.verdict;
    row.score = student.score;
    row.late = student.late;
    row.adjusted = student.adjusted;
    row.note = student.note.clone();
    row.tests = tests.iter().map(|test| own.get(test).copied()).collect();
    row.fingerprint =
        mark.fingerprint.as_ref().and_then(|hash| u128::from_str_radix(hash.get(..32)?, 16).ok());
    row
}

fn grades(store: &Store, students: &[Graded], groups: &[&str], out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let headings = ["id", "name", "verdict", "score", "max_score", "late", "note"];
    writer.write_record(headings.iter().chain(groups).map(|heading| inert(heading)))?;
    let figure = |score: Option<f64>| score.map(points).unwrap_or_default();
    let usual_max = students.iter().find_map(|student| student.max_score);
    for student in students {
        let mark = stored(store, &student.id)?;
        let earned = |group: &&str| Some(mark.groups.iter().find(|(name, _)| name == group)?.1);
        let cells = [
            inert(&student.id),
            inert(&student.name),
            student.verdict.map(|verdict| verdict.code().to_owned()).unwrap_or_default(),
            figure(student.score),
            figure(student.max_score.or(usual_max)),
            if student.late { "yes" } else { "" }.to_owned(),
            inert(&student.note),
        ];
        writer.write_record(cells.into_iter().chain(groups.iter().map(earned).map(figure)))?;
    }
    writer.flush()
}

fn fill(
    sheet: &mut Sheet,
    name: &str,
    store: &Store,
    students: &[Graded],
    rows: Vec<Rows>,
) -> Result<FilledSheet, Error> {
    let mut filled = FilledSheet {
        path: store.path(name),
        platform: sheet.platform(),
        column: sheet.column().to_owned(),
        max_points: None,
        entered: 0,
        replaced: 0,
        replacements: Vec::new(),
        left_out: Vec::new(),
    };
    let scored = students.iter().zip(rows).enumerate().filter(|(_, (student, _))| student.score.is_some());
    for (index, (student, rows)) in scored {
        let mark = stored(store, &student.id).map_err(|error| Error::Failed(error.to_string()))?;
        let results = match rows {
            _ if student.stale => vec![Err(STALE.to_owned())],
            Ok(rows) => rows.into_iter().map(|row| sheet.enter(row, &mark)).collect(),
            Err(mismatch) => vec![Err(mismatch.to_string())],
        };
        for result in results {
            match result {
                Ok(Entered { maximum, grade, replaced }) => {
                    filled.max_points = Some(maximum);
                    filled.entered += 1;
                    filled.replacements.extend(replaced.map(|before| (index, before, grade)));
                    filled.replaced = filled.replacements.len();
                }
                Err(cause) => filled.left_out.push((index, cause)),
            }
        }
    }
    Ok(filled)
}
