//! Brings one student's mark and page up to date.

use judge_engine::internal::{JudgingError, PreparedProblem};
use judge_engine::{Error, Problem, SpooledJudgement, Submission, Verdict};
use judge_report::View;
use judge_report::html::FeedbackPage;
use judge_report::internal::feedback_text;
use judge_report::text::{choices, points};

use crate::change::Change;
use crate::download::Download;
use crate::download::hand_in::{HandIn, Program};
use crate::download::sources::compared_hashes;
use crate::lateness::Lateness;
use crate::mark::Mark;
use crate::names::hash;
use crate::platform::upload::ReturnName;
use crate::request::Request;
use crate::steps;
use crate::store::{Store, page_file};
use crate::summary::Work;

/// A note may quote a hand-in's file names, which can be of any length.
const NOTE_CHARACTERS: usize = 500;

/// The names and the contents of the files that a page lists.
type Sources = [(String, Vec<u8>)];

pub(crate) struct Grader<'a, 'e> {
    pub(crate) problem: &'a Problem,
    pub(crate) request: &'a Request,
    pub(crate) download: &'a Download<'a>,
    pub(crate) prepared: &'a PreparedProblem<'e>,
    pub(crate) store: &'a Store,
}

impl Grader<'_, '_> {
    /// An error means that the whole run must stop, because it was interrupted or the results cannot be stored.
    pub(crate) fn grade(&self, hand_in: &HandIn, lateness: Lateness, change: Change) -> Result<Work, Error> {
        let student = &hand_in.student;
        let mut mark = Mark {
            student: student.clone(),
            page: page_file(student),
            late: lateness.is_late,
            delay: lateness.delay,
            time: change.submitted.or(hand_in.time),
            is_draft: hand_in.stated.is_draft,
            revision: Some(self.prepared.terms().to_owned()),
            return_name: hand_in.return_name.clone(),
            change,
            ..Mark::default()
        };
        let entries = self.request.entries.iter().filter(|(id, _)| *id == student.id);
        let entries: Vec<&str> = entries.map(|(_, file)| file.as_str()).collect();
        match self.download.program(hand_in, &entries, self.prepared, &mut mark.notes) {
            Ok(program) => self.grade_program(Mark { penalty: lateness.penalty, ..mark }, &program),
            Err(Error::File { name, cause }) => self.refuse(mark, &format!("{name}: {cause}")),
            Err(error) => self.fail(mark, error),
        }
    }

    fn grade_program(&self, mut mark: Mark, program: &Program) -> Result<Work, Error> {
        let Program { submission, sources } = program;
        let key = self.prepared.key(submission)?;
        mark.fingerprint = Some(submission.fingerprint());
        mark.source_hashes = compared_hashes(sources);
        mark.transcript = Some(key.clone());
        mark.stamp = self.stamp(&mark, sources);
        if let Some(earlier) = self.store.current_mark(&mark) {
            return Ok(earlier.verdict.map_or(Work::Refused, |_| Work::Unchanged));
        }
        match self.judge(submission, &key) {
            Ok((judgement, work)) => self.record(mark, &judgement, sources).map(|()| work),
            Err(JudgingError::Tie(tie)) => self.refuse_tie(mark, &tie.description, sources),
            Err(JudgingError::Other(error)) => self.fail(mark, error),
        }
    }

    /// Hashes all that the result and the page depend on. The mark must be complete but for its result.
    fn stamp(&self, mark: &Mark, sources: &Sources) -> String {
        let release = env!("CARGO_PKG_VERSION");
        let suite = self.prepared.suite_key();
        let forced = self.store.times_forced();
        let shows_hidden = self.request.show_hidden;
        let sources = Vec::from_iter(sources.iter().map(|(name, bytes)| (name, hash(bytes))));
        // Only the page of a late hand-in quotes the rule.
        let rule = mark.penalty.map(|_| self.request.late_rule());
        hash(format!("{release} {suite} {forced} {shows_hidden} {sources:?} {rule:?} {mark:?}"))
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

    fn record(&self, mut mark: Mark, judgement: &SpooledJudgement, sources: &Sources) -> Result<(), Error> {
        mark.record(judgement)?;
        let earned = points(judgement.summary().score);
        let page = self.feedback(&mark, &mark.notes, Some(judgement), sources)?;
        // The page shows the penalty and these choices by itself, so they become notes only after it is made.
        mark.notes.extend(mark.penalty.map(|off| format!("late: {off}% is taken off {earned} points")));
        let choices = choices(&judgement.summary().compilation);
        mark.notes.extend(choices.iter().map(|choice| shortened(choice.trim_end_matches('.'))));
        self.store.replace(&mark, &page)
    }

    /// Records that the hand-in holds no program. The `cause` starts with a colon if it names no file.
    fn refuse(&self, mut mark: Mark, cause: &str) -> Result<Work, Error> {
        mark.note_refusal(&shortened(cause.trim_start_matches([':', ' '])));
        mark.stamp = self.stamp(&mark, &[]);
        if self.store.current_mark(&mark).is_none() {
            self.record_refusal(mark, &[])?;
        }
        Ok(Work::Refused)
    }

    /// Records that the hand-in holds several programs, among which the samples do not decide.
    fn refuse_tie(&self, mut mark: Mark, cause: &str, sources: &Sources) -> Result<Work, Error> {
        let advice = format!("the teacher can choose with --entry-for {}=FILE", mark.student.id);
        mark.note_refusal(&format!("{}; {advice}", shortened(cause)));
        self.record_refusal(mark, sources).map(|()| Work::Refused)
    }

    /// A hand-in that is not judged has a score only if the teacher has set one.
    fn record_refusal(&self, mut mark: Mark, sources: &Sources) -> Result<(), Error> {
        mark.set_score(None);
        if mark.score.is_some() {
            mark.max_score = self.prepared.max_score();
            mark.full_score = self.prepared.full_score()?;
        }
        self.store.replace(&mark, &self.feedback(&mark, &mark.notes, None, sources)?)
    }

    /// Records a failure of the judge, unless an earlier score can stay. Only the teacher gets the cause, since it
    /// may hold test data.
    fn fail(&self, mark: Mark, error: Error) -> Result<Work, Error> {
        if let Error::Interrupted = error {
            return Err(error);
        }
        if self.store.mark(&mark.student.id).is_none_or(|earlier| earlier.score.is_none()) {
            let change = Change::default();
            let mark = Mark { verdict: Some(Verdict::JudgeError), stamp: String::new(), change, ..mark };
            let notes = ["The judge failed, through no fault of this hand-in.".to_owned()];
            self.store.replace(&mark, &self.feedback(&mark, &notes, None, &[])?)?;
        }
        Ok(Work::Failed(shortened(&error.to_string())))
    }

    /// Gives the student's page, and stores the same as plain text if the platform wants that.
    fn feedback(
        &self,
        mark: &Mark,
        notes: &[String],
        judgement: Option<&SpooledJudgement>,
        sources: &Sources,
    ) -> Result<String, Error> {
        let earned = judgement.map(|judgement| judgement.summary().score);
        let steps = steps::of_mark(mark, "Points from the tests", earned, &self.request.late_rule());
        let mut page = FeedbackPage::new(self.problem);
        page.student = Some(&mark.student.name);
        page.score = mark.score;
        page.notes = notes;
        page.steps = Some(&steps);
        page.sources = sources.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect();
        let view = judgement.map(|judgement| View::new(judgement, self.request.show_hidden));
        if let ReturnName::TextFile(_) = mark.return_name {
            self.store.put_text(&mark.student, &feedback_text(&page, view)?)?;
        }
        view.map_or_else(|| Ok(page.unjudged()), |view| page.judged(view))
    }
}

fn shortened(note: &str) -> String {
    let line = note.trim().replace('\n', " ");
    line.char_indices().nth(NOTE_CHARACTERS).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
