//! A result as the service stores and sends it, and the way back from that to a judgement.

use std::time::Duration;

use judge_engine::internal::Tie;
use judge_engine::{
    ByteSize, Error, Excerpt, GroupResult, Isolation, Judgement, Limits, SpooledJudgement, TestKind,
    TestResult, Validation, Verdict,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::allowance::Allowance;
use super::document::{Score, VerdictCode, Versioned};
use super::run::{Data, Group, Run, TestDocument, Text, run};
use crate::view::View;

/// A record holds at most this much test data. The tests after that have none.
const DATA_BYTES: usize = 2 << 20;

/// The result of a submission.
#[doc(hidden)]
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "Result")]
pub enum Record {
    /// The document of `judge run --json`.
    Judged(Box<Versioned<Run>>),
    /// The judge could run no test.
    Failed(Box<Versioned<Failure>>),
}

crate::documents! {
    #[derive(Deserialize, JsonSchema)]
    pub struct Failure from (problem: &str, language: &str, cause: &str) {
        problem: String = problem.to_owned(),
        language: String = language.to_owned(),
        isolation: Option<String> = None,
        verdict: VerdictCode = VerdictCode(Verdict::JudgeError),
        score: Score = Score(0.0),
        max_score: Option<Score> = None,
        reference_score: Option<Score> = None,
        compile: CompileLog = CompileLog::new(""),
        groups: Vec<Group> = Vec::new(),
        tests: Vec<TestDocument> = Vec::new(),
        /// Why the verdict is JE.
        error: String = cause.to_owned(),
        /// It is there if the submission has several programs and the judge cannot tell which is meant.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tie: Option<String> = None,
    }

    #[derive(Deserialize, JsonSchema)]
    pub struct CompileLog from (log: &str) {
        log: String = log.to_owned(),
    }
}

impl Record {
    /// Records the judgement as the reader of `view` may see it, with each test's data for a page.
    pub fn of(view: View) -> Result<Self, Error> {
        let tests = view.tests_up_to(DATA_BYTES).map(|test| test.map(with_data)).collect::<Result<_, _>>()?;
        Ok(Self::Judged(Versioned::new(run(view.judgement, tests)).into()))
    }

    /// Like [`Self::of`], but with the texts shortened to a small multiple of `bytes`. The first failures keep the
    /// most.
    #[doc(hidden)]
    pub fn within(view: View, bytes: usize) -> Result<Self, Error> {
        let mut allowance = Allowance::new(bytes);
        let mut run = run(view.judgement, Vec::new());
        allowance.fit_log(&mut run.compile.log);
        for test in view.tests_up_to(usize::MAX) {
            let mut test = with_data(test?);
            allowance.fit(&mut test);
            run.tests.push(test);
        }
        Ok(Self::Judged(Versioned::new(run).into()))
    }

    /// Shortens the texts further, as [`Self::within`] does.
    #[doc(hidden)]
    pub fn shorten(&mut self, bytes: usize) {
        let Self::Judged(run) = self else { return };
        let mut allowance = Allowance::new(bytes);
        allowance.fit_log(&mut run.body.compile.log);
        run.body.tests.iter_mut().for_each(|test| allowance.fit(test));
    }

    /// The number of tests that it lists.
    #[doc(hidden)]
    pub fn test_count(&self) -> usize {
        if let Self::Judged(run) = self { run.body.tests.len() } else { 0 }
    }

    /// Records a submission that could not be judged because of `cause`.
    pub fn failure(problem: &str, language: &str, cause: &str) -> Self {
        Self::Failed(Versioned::new(Failure::new(problem, language, cause)).into())
    }

    /// Records a submission whose student must say which program is meant.
    pub fn of_tie(problem: &str, language: &str, tie: &Tie) -> Self {
        let failure = Failure::new(problem, language, &format!("{}{}", tie.description, Tie::ADVICE));
        Self::Failed(Versioned::new(Failure { tie: Some(tie.description.clone()), ..failure }).into())
    }

    /// Reads a result of the service, and ignores the keys that a newer release has added.
    pub fn read(record: &Value) -> Result<Self, Error> {
        Self::deserialize(record).map_err(|_| unreadable())
    }

    /// Gives the record without its hidden tests, and without any verdict or score that depends on those.
    pub fn without_hidden_tests(mut self) -> Self {
        if let Self::Judged(run) = &mut self {
            run.body.withhold_hidden_tests();
        }
        self
    }

    /// Gives the record without its hidden tests and its points, and with this `verdict` on all its tests.
    pub fn with_verdict_only(mut self, verdict: Verdict) -> Self {
        if let Self::Judged(run) = &mut self {
            run.body.reduce_to(verdict);
        }
        self
    }

    /// If hidden tests are withheld, this gives their number and the verdict that the record has without them.
    pub fn withheld(&self) -> Option<(usize, Verdict)> {
        let Self::Judged(run) = self else { return None };
        Some((run.body.withheld_tests?, run.body.verdict.0))
    }

    /// Gives the description of the tie, if the submission has one.
    pub fn tie(&self) -> Option<&str> {
        let Self::Failed(failure) = self else { return None };
        // A record that was stored before there was a key for the tie has it only in its message.
        failure.body.tie.as_deref().or(failure.body.error.strip_suffix(Tie::ADVICE))
    }

    /// Gives the judgement that it was made of. The record of a failure gives its cause as an error.
    pub fn into_judgement(self) -> Result<SpooledJudgement, Error> {
        match self {
            Self::Judged(run) => judgement(run.body).map(Into::into).ok_or_else(unreadable),
            Self::Failed(failure) => Err(Error::Failed(failure.body.error)),
        }
    }
}

/// Removes the tests' data, which only a page needs, from a record. All other keys stay, even unknown ones.
pub fn without_data(mut record: Value) -> Value {
    let tests = record.get_mut("tests").and_then(Value::as_array_mut).into_iter().flatten();
    for test in tests.filter_map(Value::as_object_mut) {
        test.retain(|key, _| !["input", "output", "answer"].contains(&key.as_str()));
    }
    record
}

fn with_data(test: TestResult) -> TestDocument {
    TestDocument { data: Data::new(&test), ..TestDocument::new(&test) }
}

fn unreadable() -> Error {
    Error::Failed("the result is not in a form that this release can read".to_owned())
}

fn judgement(run: Run) -> Option<Judgement> {
    let isolation = Isolation::ALL.iter().find(|tier| tier.name() == run.isolation)?;
    let cpu = Duration::from_millis(run.limits.cpu_ms?);
    let limits = Limits::new(cpu, size(run.limits.memory_kib), size(run.limits.output_kib));
    let mut judgement = Judgement::new(run.verdict.0, *isolation, limits);
    judgement.problem = run.problem;
    judgement.language = run.language;
    judgement.score = run.score.0;
    judgement.max_score = run.max_score.map(|score| score.0);
    judgement.reference_score = run.reference_score.map(|score| score.0);
    judgement.minimizes = run.minimizes;

    let compilation = &mut judgement.compilation;
    compilation.language_name = run.compile.language_name;
    compilation.log = run.compile.log;
    compilation.entry = run.compile.entry;
    compilation.reason = run.compile.reason;
    compilation.left_out = run.compile.left_out;
    compilation.harness = run.compile.harness;
    compilation.wall = time(run.compile.wall_ms);
    compilation.cached = run.compile.cached;

    let mut tests = run.tests.into_iter().map(test_result);
    for document in run.groups {
        let mut group = GroupResult::new(document.name, document.verdict.0);
        group.gate = document.gate;
        group.score = document.score.0;
        group.max_score = document.max_score.map(|score| score.0);
        group.reference_score = document.reference_score.map(|score| score.0);
        group.tests = tests.by_ref().take(document.tests).collect();
        judgement.groups.push(group);
    }
    Some(judgement)
}

fn test_result(document: TestDocument) -> TestResult {
    let mut test = TestResult::unrun(&document.name, document.verdict.0, document.message);
    test.score = document.score.0;
    test.max_score = document.max_score.map(|score| score.0);
    test.reference_score = document.reference_score.map(|score| score.0);
    test.hidden = document.hidden;
    test.cpu = time(document.cpu_ms);
    test.wall = time(document.wall_ms);
    test.memory = size(document.memory_kib);
    test.attempts = document.attempts;
    test.busy_wait = document.busy_wait_ms.map(time);
    test.validation.accepted = test.verdict == Verdict::Accepted;
    test.validation.explanation = document.explanation;
    test.validation.details = document.details;
    test.stderr = document.stderr;
    test.reference = document.reference.map(|reference| {
        let mut validation = Validation::default();
        validation.message = reference.message;
        validation.details = reference.details;
        validation
    });
    test.input = document.data.input.map(excerpt);
    test.output = document.data.output.or(document.printed).map(excerpt);
    test.answer = document.data.answer.map(excerpt);
    test.kind = document.kind.and_then(|name| TestKind::from_name(&name)).unwrap_or_default();
    test.title = document.title;
    test.hint = document.hint;
    test.terminal = document.terminal.map(excerpt);
    test
}

fn excerpt(Text { text, left_out }: Text) -> Excerpt {
    let mut excerpt = Excerpt::default();
    excerpt.text = text;
    excerpt.left_out = ByteSize(left_out);
    excerpt
}

fn time(milliseconds: f64) -> Duration {
    Duration::from_micros((milliseconds * 1e3).round() as u64)
}

fn size(kib: u64) -> ByteSize {
    ByteSize(kib.saturating_mul(1024))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_that_was_stored_without_its_key_is_still_one() {
        let stored = "it has 2 entry points: a.c, b.c; hand in one, or choose it with --entry";
        assert_eq!(Record::failure("cube", "c", stored).tie(), Some("it has 2 entry points: a.c, b.c"));
        assert_eq!(Record::failure("cube", "c", "the judge failed").tie(), None);
    }
}
