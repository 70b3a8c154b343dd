//! Judges a claimed submission.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use judge_engine::internal::{JudgingError, OpenProblem};
use judge_engine::{Cancel, Error, Event, HandIn, SpooledJudgement, Verdict};
use judge_report::View;
use judge_report::internal::{Record, TestDocument, compact};
use tracing::warn;

use super::job::{Ending, Job, retry};
use crate::db::Database;
use crate::documents::{ProgressLine, TestEvent};
use crate::problems::{ServedProblems, id_in};
use crate::store::{Claim, Mark, Outcome, packed, packed_record};
use crate::threads::lock;

/// Progress is stored for this many tests. The later ones are shown only with the result.
const MOST_PROGRESS_LINES: usize = 2000;

pub(super) fn judge(job: &Job, database: &Database, problems: &ServedProblems, stop: &Cancel) -> Ending {
    let Claim { id, problem, language, failures, .. } = &job.claim;
    let Some(served) = job.problem(problems) else { return Ending::Interrupted };
    let outcome = match retry(stop, || database.hand_in(*id)) {
        Some(Ok(hand_in)) => outcome(job, &served.opened, &hand_in),
        Some(Err(damage)) => Err(Error::from(damage).into()),
        None => Err(Error::Interrupted.into()),
    };
    // The signal that stops the worker may have reached the submission too.
    let is_interrupted = matches!(outcome, Err(JudgingError::Other(Error::Interrupted)));
    if stop.is_set() || is_interrupted || !served.opened.has_its_files() {
        return Ending::Interrupted;
    } else if outcome.as_ref().map_or(true, |outcome| outcome.verdict == Verdict::JudgeError) {
        served.check_health();
    }
    match outcome {
        // A test's JE is tried only once more, since the validator mostly causes it and would do so again.
        Ok(outcome) if outcome.verdict == Verdict::JudgeError && *failures == 0 => {
            warn!(submission = id, problem, "a test ended in JE; trying once more");
            Ending::Failed
        }
        Ok(outcome) => Ending::Judged(outcome),
        Err(JudgingError::Tie(tie)) => {
            let record = Record::of_tie(id_in(problem), language, &tie);
            Ending::Judged(without_mark(&record, &record))
        }
        Err(JudgingError::Other(error)) => job.failed(&error),
    }
}

fn outcome(job: &Job, opened: &OpenProblem, hand_in: &HandIn) -> Result<Outcome, JudgingError> {
    let abandon = Arc::clone(&job.is_abandoned).into();
    let judgement = opened.judge_hand_in(hand_in, &|event| add_progress(job, event), &abandon)?;
    let summary = judgement.summary();
    let language = &summary.language;
    if *language != job.claim.language && !opened.finds_language(hand_in, &job.claim.language) {
        let cause = format!("this worker's config takes {} for {language}", job.claim.language);
        return Err(Error::Failed(cause).into());
    }
    let first_failure = first_failure(&judgement);
    let mark = Mark { summary: Box::new(summary.clone()), first_failure, terms: opened.terms().to_owned() };
    let (record, for_student) = packed_record(View::new(&judgement, false))?;
    Ok(Outcome {
        verdict: summary.verdict,
        mark: Some(mark).filter(|_| summary.verdict != Verdict::JudgeError),
        is_tie: false,
        for_student,
        visible_verdict: record.without_hidden_tests().withheld().map(|(_, verdict)| verdict),
        for_teacher: packed_record(View::new(&judgement, true))?.1,
    })
}

fn add_progress(job: &Job, event: Event) {
    let line = match event {
        Event::Running(tests) => ProgressLine::Compiled { tests },
        Event::Tested(test) => match TestEvent::new(&TestDocument::new(test)) {
            hidden if test.hidden => ProgressLine::TestedHidden { hidden },
            visible => ProgressLine::Tested(visible),
        },
        _ => return,
    };
    if job.lines.fetch_add(1, Ordering::Relaxed) <= MOST_PROGRESS_LINES {
        *lock(&job.progress) += &(compact(line) + "\n");
    }
}

/// Gives the verdict that a partly accepted submission gets where only right and wrong count.
fn first_failure(judgement: &SpooledJudgement) -> Option<Verdict> {
    let has_failed = |verdict: &Verdict| {
        !matches!(verdict, Verdict::Accepted | Verdict::PartlyAccepted | Verdict::Skipped)
    };
    let is_partial = judgement.summary().verdict == Verdict::PartlyAccepted;
    is_partial.then(|| {
        judgement.tests().flatten().map(|test| test.verdict).find(has_failed).unwrap_or(Verdict::WrongAnswer)
    })
}

/// Gives the outcome of a submission that the judge has given up on.
pub(super) fn given_up(Claim { problem, language, .. }: &Claim, for_student: &str, cause: &str) -> Outcome {
    let record = |cause| Record::failure(id_in(problem), language, cause);
    without_mark(&record(for_student), &record(cause))
}

fn without_mark(for_student: &Record, for_teacher: &Record) -> Outcome {
    let is_tie = for_student.tie().is_some();
    let [for_student, for_teacher] = [for_student, for_teacher].map(packed);
    let verdict = Verdict::JudgeError;
    Outcome { verdict, visible_verdict: None, mark: None, is_tie, for_student, for_teacher }
}
