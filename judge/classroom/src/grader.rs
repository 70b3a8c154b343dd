//! Brings one student's mark and page up to date.

use judge_engine::internal::{JudgingError, PreparedProblem};
use judge_engine::{Error, Problem, SpooledJudgement, Submission, Verdict};
use judge_marks::internal::penalty;
use judge_report::View;
use judge_report::html::FeedbackPage;
use judge_report::text::{choices, points};

use crate::download::Download;
use crate::download::hand_in::HandIn;
use crate::mark::Mark;
use crate::names::hash;
use crate::request::Request;
use crate::store::{Store, page_file};
use crate::summary::Work;

/// A note may quote a hand-in's file names, which can be of any length.
const NOTE_CHARACTERS: usize = 500;

pub(crate) struct Grader<'a, 'e> {
    pub(crate) problem: &'a Problem,
    pub(crate) request: &'a Request,
    pub(crate) download: &'a Download<'a>,
    pub(crate) prepared: &'a PreparedProblem<'e>,
    pub(crate) store: &'a Store,
}

impl Grader<'_, '_> {
    /// An error means that the whole run must stop, because it was interrupted or the results cannot be stored.
    pub(crate) fn grade(&self, hand_in: &HandIn) -> Result<Work, Error> {
        let HandIn { ref student, late, time, is_draft, .. } = *hand_in;
        let page = page_file(student);
        let revision = Some(self.prepared.terms().to_owned());
        let mut mark =
            Mark { student: student.clone(), page, late, time, is_draft, revision, ..Mark::default() };
        let entries = self.request.entries.iter().filter(|(id, _)| *id == student.id);
        let entries: Vec<&str> = entries.map(|(_, file)| file.as_str()).collect();
        match self.download.submission(hand_in, &entries, self.prepared, &mut mark.notes) {
            Ok(submission) => self.grade_submission(mark, &submission),
            Err(Error::File { name, cause }) => self.refuse(mark, &format!("{name}: {cause}")),
            Err(error) => self.fail(mark, error),
        }
    }

    fn grade_submission(&self, mut mark: Mark, submission: &Submission) -> Result<Work, Error> {
        let key = self.prepared.key(submission)?;
        mark.penalty = penalty(self.request.late_penalty, mark.late);
        mark.fingerprint = Some(submission.fingerprint());
        mark.transcript = Some(key.clone());
        mark.stamp = self.stamp(&mark);
        if let Some(earlier) = self.store.current_mark(&mark) {
            return Ok(earlier.verdict.map_or(Work::Refused, |_| Work::Unchanged));
        }
        match self.judge(submission, &key) {
            Ok((judgement, work)) => self.record(mark, &judgement).map(|()| work),
            Err(JudgingError::Tie(tie)) => self.refuse_tie(mark, &tie.description),
            Err(JudgingError::Other(error)) => self.fail(mark, error),
        }
    }

    /// Hashes all that the result and the page depend on. The mark must be complete but for its result.
    fn stamp(&self, mark: &Mark) -> String {
        let release = env!("CARGO_PKG_VERSION");
        let suite = self.prepared.suite_key();
        let forced = self.store.times_forced();
        let shows_hidden = self.request.show_hidden;
        hash(format!("{release} {suite} {forced} {shows_hidden} {mark:?}"))
    }

    /// One `JE` makes the whole judgement an error, though the other tests' results are kept for the next run.
    fn judge(&self, submission: &Submission, key: &str) -> Result<(SpooledJudgement, Work), JudgingError> {
        let judge = |transcript: &mut _| self.prepared.judge_submission(submission, transcript);
        let (judgement, ran) = self.store.with_transcript(key, judge)?;
        for test in judgement.tests().filter(|_| judgement.summary().verdict == Verdict::JudgeError) {
            let test = test?;
            if test.verdict == Verdict::JudgeError {
                return Err(Error::Failed(format!("test {}: {}", test.name, test.validation.message)).into());
            }
        }
        Ok((judgement, ran.map_or(Work::Reused, Work::Judged)))
    }

    fn record(&self, mut mark: Mark, judgement: &SpooledJudgement) -> Result<(), Error> {
        mark.record(judgement)?;
        let earned = points(judgement.summary().score);
        mark.notes.extend(mark.penalty.map(|off| format!("late: {off}% is taken off {earned} points")));
        let page = self.page(&mark, &mark.notes).judged(View::new(judgement, self.request.show_hidden))?;
        // The page shows these choices by itself, so they become notes only after it is made.
        let choices = choices(&judgement.summary().compilation);
        mark.notes.extend(choices.iter().map(|choice| shortened(choice.trim_end_matches('.'))));
        self.store.replace(&mark, &page)
    }

    /// Records that the hand-in holds no program. The `cause` starts with a colon if it names no file.
    fn refuse(&self, mut mark: Mark, cause: &str) -> Result<Work, Error> {
        mark.note_refusal(&shortened(cause.trim_start_matches([':', ' '])));
        mark.stamp = self.stamp(&mark);
        if self.store.current_mark(&mark).is_none() {
            self.store.replace(&mark, &self.page(&mark, &mark.notes).unjudged())?;
        }
        Ok(Work::Refused)
    }

    /// Records that the hand-in holds several programs, among which the samples do not decide.
    fn refuse_tie(&self, mut mark: Mark, cause: &str) -> Result<Work, Error> {
        let advice = format!("the teacher can choose with --entry-for {}=FILE", mark.student.id);
        mark.note_refusal(&format!("{}; {advice}", shortened(cause)));
        self.store.replace(&mark, &self.page(&mark, &mark.notes).unjudged()).map(|()| Work::Refused)
    }

    /// Records a failure of the judge, unless an earlier score can stay. Only the teacher gets the cause, since it
    /// may hold test data.
    fn fail(&self, mark: Mark, error: Error) -> Result<Work, Error> {
        if let Error::Interrupted = error {
            return Err(error);
        }
        if self.store.mark(&mark.student.id).is_none_or(|earlier| earlier.score.is_none()) {
            let mark = Mark { verdict: Some(Verdict::JudgeError), stamp: String::new(), ..mark };
            let notes = ["The judge failed, through no fault of this hand-in.".to_owned()];
            self.store.replace(&mark, &self.page(&mark, &notes).unjudged())?;
        }
        Ok(Work::Failed(shortened(&error.to_string())))
    }

    fn page<'p>(&'p self, mark: &'p Mark, notes: &'p [String]) -> FeedbackPage<'p> {
        let mut page = FeedbackPage::new(self.problem);
        page.student = Some(&mark.student.name);
        page.score = mark.score;
        page.notes = notes;
        page
    }
}

fn shortened(note: &str) -> String {
    let line = note.trim().replace('\n', " ");
    line.char_indices().nth(NOTE_CHARACTERS).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
