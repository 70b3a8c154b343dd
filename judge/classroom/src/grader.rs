//! Brings one student's mark and page up to date.

use judge_engine::internal::TIE_ADVICE;
use judge_engine::{Error, Examiner, Problem, SpooledJudgement, Submission, Verdict};
use judge_report::View;
use judge_report::html::FeedbackPage;
use judge_report::text::{choices, points};

use crate::download::{Download, HandIn};
use crate::mark::Mark;
use crate::names::hash;
use crate::set::Sieve;
use crate::store::Store;
use crate::{Request, Work};

/// A note may quote a hand-in's file names, which can be of any length.
const NOTE_CHARACTERS: usize = 500;

pub(crate) struct Grader<'a, 'e> {
    pub(crate) problem: &'a Problem,
    pub(crate) request: &'a Request,
    pub(crate) download: &'a Download,
    pub(crate) sieve: Option<&'a Sieve>,
    pub(crate) examiner: &'a Examiner<'e>,
    pub(crate) store: &'a Store,
}

impl Grader<'_, '_> {
    /// It fails only if the run cannot go on: it is interrupted, or the results cannot be stored.
    pub(crate) fn grade(&self, hand_in: &HandIn) -> Result<Work, Error> {
        let earlier = self.store.mark(&hand_in.student.id);
        let HandIn { student, late, time, .. } = hand_in;
        let mut mark = Mark {
            student: student.clone(),
            page: student.page(),
            late: *late,
            time: *time,
            is_draft: hand_in.is_draft,
            revision: Some(self.examiner.revision().to_owned()),
            ..Mark::default()
        };

        let entries = self.request.entries.iter().filter(|(id, _)| *id == student.id);
        let entries: Vec<&str> = entries.map(|(_, file)| file.as_str()).collect();
        let (page, work) =
            match self.download.submission(hand_in, self.sieve, &entries, self.examiner, &mut mark.notes) {
                Ok(submission) => {
                    let key = self.examiner.key(&submission)?;
                    mark.penalty = self.request.late_rule().penalty(mark.late);
                    mark.fingerprint = Some(submission.fingerprint());
                    mark.transcript = Some(key.clone());
                    if self.is_current(&mut mark, earlier.as_ref()) {
                        return Ok(if earlier.is_some_and(|earlier| earlier.verdict.is_some()) {
                            Work::Unchanged
                        } else {
                            Work::Refused
                        });
                    }
                    match self.judge(&submission, &key) {
                        Ok((judgement, ran)) => {
                            (self.judged(&mut mark, &judgement)?, ran.map_or(Work::Reused, Work::Judged))
                        }
                        Err(Error::File { cause, .. }) if cause.ends_with(TIE_ADVICE) => {
                            let advice =
                                format!("; the teacher can choose with --entry-for {}=FILE", student.id);
                            let tie = shortened(cause.trim_end_matches(TIE_ADVICE));
                            mark.notes.insert(0, format!("not judged: {tie}{advice}"));
                            (self.page(&mark, &mark.notes).unjudged(), Work::Refused)
                        }
                        Err(error) => self.failed(&mut mark, error)?,
                    }
                }
                Err(Error::File { name, cause }) => {
                    let cause = format!("{name}: {cause}");
                    mark.notes.insert(
                        0,
                        format!("not judged: {}", shortened(cause.trim_start_matches([':', ' ']))),
                    );
                    if self.is_current(&mut mark, earlier.as_ref()) {
                        return Ok(Work::Refused);
                    }
                    (self.page(&mark, &mark.notes).unjudged(), Work::Refused)
                }
                Err(error) => self.failed(&mut mark, error)?,
            };

        if matches!(work, Work::Failed(_)) && earlier.as_ref().is_some_and(|earlier| earlier.score.is_some())
        {
            return Ok(work);
        }
        self.store.put_page(&mark, &page)?;
        self.store.put_mark(&mark)?;
        earlier
            .iter()
            .filter(|earlier| earlier.page != mark.page)
            .for_each(|earlier| self.store.remove_page(earlier));
        Ok(work)
    }

    /// Stamps a mark that has all but its result, and tells whether the earlier one and its page are the same.
    fn is_current(&self, mark: &mut Mark, earlier: Option<&Mark>) -> bool {
        let release = env!("CARGO_PKG_VERSION");
        let suite = self.examiner.suite_key();
        let forced = self.store.times_forced();
        let shows_hidden = self.request.show_hidden;
        mark.stamp = hash(format!("{release} {suite} {forced} {shows_hidden} {mark:?}"));
        earlier.is_some_and(|earlier| earlier.stamp == mark.stamp && self.store.has_page(earlier))
    }

    /// One `JE` makes the whole of it an error, though the other tests are kept for the next run.
    fn judge(&self, submission: &Submission, key: &str) -> Result<(SpooledJudgement, Option<usize>), Error> {
        let (judgement, ran) = self.store.with_transcript(key, |transcript| {
            self.examiner
                .judge(submission, transcript)
                .map(|(judgement, ran)| ((judgement, ran), ran.is_some()))
        })?;
        for test in judgement.tests().filter(|_| judgement.summary().verdict == Verdict::JudgeError) {
            let test = test?;
            if test.verdict == Verdict::JudgeError {
                return Err(Error::Failed(format!("test {}: {}", test.name, test.validation.message)));
            }
        }
        Ok((judgement, ran))
    }

    fn judged(&self, mark: &mut Mark, judgement: &SpooledJudgement) -> Result<String, Error> {
        mark.record(judgement)?;
        let earned = points(judgement.summary().score);
        mark.notes.extend(mark.penalty.map(|off| format!("late: {off}% is taken off {earned} points")));
        let page = self.page(mark, &mark.notes).judged(View::new(judgement, self.request.show_hidden));
        // The page has these already.
        let choices = choices(&judgement.summary().compilation);
        mark.notes.extend(choices.iter().map(|choice| shortened(choice.trim_end_matches('.'))));
        page
    }

    /// The cause may hold test data, so it is for the teacher alone.
    fn failed(&self, mark: &mut Mark, error: Error) -> Result<(String, Work), Error> {
        if let Error::Interrupted = error {
            return Err(error);
        }
        (mark.verdict, mark.stamp) = (Some(Verdict::JudgeError), String::new());
        let page =
            self.page(mark, &["The judge failed, through no fault of this hand-in.".to_owned()]).unjudged();
        Ok((page, Work::Failed(shortened(&error.to_string()))))
    }

    fn page<'p>(&'p self, mark: &'p Mark, notes: &'p [String]) -> FeedbackPage<'p> {
        let mut page = FeedbackPage::new(self.problem);
        (page.student, page.score, page.notes) = (Some(&*mark.student.name), mark.score, notes);
        page
    }
}

fn shortened(note: &str) -> String {
    let line = note.trim().replace('\n', " ");
    line.char_indices().nth(NOTE_CHARACTERS).map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
}
