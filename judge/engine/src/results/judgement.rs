//! The result of judging a submission.

use std::ops::Range;
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::{Isolation, Limits};

use super::kind::TestKind;
use super::verdict::Verdict;
use crate::error::Result;
use crate::plugin::Validation;
use crate::spool::{Slot, Spool};

/// Everything that is known of one submission.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Judgement {
    /// The problem's id.
    pub problem: String,
    /// The language's id.
    pub language: String,
    /// What confined the submission.
    pub isolation: Isolation,
    /// The limits of each test.
    pub limits: Limits,
    /// Its verdict.
    pub verdict: Verdict,
    /// Its points.
    pub score: f64,
    /// The points to be had; `None` where there is no maximum.
    pub max_score: Option<f64>,
    /// The reference's points; `None` unless they are known for every test.
    pub reference_score: Option<f64>,
    /// Whether a lower score is the better one.
    pub minimizes: bool,
    /// How it was compiled.
    pub compilation: Compilation,
    /// The groups, in order.
    pub groups: Vec<GroupResult>,
}

impl Judgement {
    /// One with no points and no tests, to be filled in from a stored result.
    pub fn new(verdict: Verdict, isolation: Isolation, limits: Limits) -> Self {
        Self {
            problem: String::new(),
            language: String::new(),
            isolation,
            limits,
            verdict,
            score: 0.0,
            max_score: None,
            reference_score: None,
            minimizes: false,
            compilation: Compilation::default(),
            groups: Vec::new(),
        }
    }

    /// The score that counts as full marks: the maximum, or else the reference's. It is never 0, and there is
    /// none where a lower score is better.
    pub fn full_score(&self) -> Option<f64> {
        self.max_score.or(self.reference_score).filter(|&full| full > 0.0 && !self.minimizes)
    }

    /// Whether it got as far as its tests. The verdict `CE` may also be that of a unit test, while others were run.
    pub fn has_compiled(&self) -> bool {
        self.verdict != Verdict::CompileError
            || self.groups.iter().any(|group| group.verdict != Verdict::Skipped)
    }

    /// All tests, in order.
    pub fn tests(&self) -> impl Iterator<Item = &TestResult> {
        self.groups.iter().flat_map(|group| &group.tests)
    }
}

/// A [`Judgement`] whose tests wait in a temporary file, so that it is small however many there are.
#[derive(Debug)]
pub struct SpooledJudgement {
    pub(crate) summary: Judgement,
    pub(crate) tests: Tests,
    /// The places of each group's tests.
    pub(crate) groups: Vec<Range<usize>>,
}

#[derive(Debug)]
pub(crate) enum Tests {
    Spooled(Spool, Vec<Slot>),
    Held(Vec<TestResult>),
}

/// Its tests stay in memory.
impl From<Judgement> for SpooledJudgement {
    fn from(mut summary: Judgement) -> Self {
        let mut tests = Vec::new();
        let mut groups = Vec::new();
        for group in &mut summary.groups {
            groups.push(tests.len()..tests.len() + group.tests.len());
            tests.append(&mut group.tests);
        }
        Self { summary, tests: Tests::Held(tests), groups }
    }
}

impl SpooledJudgement {
    /// Everything but the tests: its groups have none.
    pub fn summary(&self) -> &Judgement {
        &self.summary
    }

    /// All tests, in order, read as they are asked for.
    pub fn tests(&self) -> impl Iterator<Item = Result<TestResult>> {
        let count = match &self.tests {
            Tests::Spooled(_, slots) => slots.len(),
            Tests::Held(tests) => tests.len(),
        };
        (0..count).map(|place| self.tests.get(place))
    }

    /// Each group, and how many of the [`Self::tests`] it has.
    pub fn groups(&self) -> impl Iterator<Item = (&GroupResult, usize)> {
        self.summary.groups.iter().zip(self.groups.iter().map(Range::len))
    }

    pub(crate) fn load(mut self) -> Result<Judgement> {
        for (group, tests) in self.summary.groups.iter_mut().zip(self.groups) {
            group.tests = tests.map(|place| self.tests.get(place)).collect::<Result<_, _>>()?;
        }
        Ok(self.summary)
    }
}

impl Tests {
    fn get(&self, place: usize) -> Result<TestResult> {
        match self {
            Self::Spooled(spool, slots) => spool.get(slots[place]),
            Self::Held(tests) => Ok(tests[place].clone()),
        }
    }
}

/// What the compiler made of a submission.
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Compilation {
    /// The language's name for people.
    pub language_name: String,
    /// The submission's file that has the entry point, or the function that the harness calls.
    pub entry: String,
    /// Whether the problem's harness supplied the rest of the program.
    pub harness: bool,
    /// The compiler's messages, shortened to 16 KiB.
    pub log: String,
    /// The time that it took.
    pub wall: Duration,
    /// Whether the build came from the cache.
    pub cached: bool,
    /// Why this entry was chosen, if the submission has other programs too.
    #[serde(default)]
    pub reason: Option<String>,
    /// The first of the submission's files for which there was no room.
    #[serde(default)]
    pub left_out: Vec<String>,
}

/// The result of one group of tests.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct GroupResult {
    /// Its name.
    pub name: String,
    /// Whether a failure in it rejects the submission.
    pub gate: bool,
    /// Its verdict.
    pub verdict: Verdict,
    /// The points earned.
    pub score: f64,
    /// The points to be had; `None` where there is no maximum.
    pub max_score: Option<f64>,
    /// The reference's points; `None` unless they are known for every test.
    pub reference_score: Option<f64>,
    /// Its tests, in order.
    pub tests: Vec<TestResult>,
}

impl GroupResult {
    /// One with no points and no tests.
    pub fn new(name: String, verdict: Verdict) -> Self {
        Self {
            name,
            gate: false,
            verdict,
            score: 0.0,
            max_score: None,
            reference_score: None,
            tests: Vec::new(),
        }
    }
}

/// The result of one test.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct TestResult {
    /// `GROUP/NAME`.
    pub name: String,
    /// Its verdict.
    pub verdict: Verdict,
    /// The points earned.
    pub score: f64,
    /// The reference's points, if its result is known.
    pub reference_score: Option<f64>,
    /// CPU time used.
    pub cpu: Duration,
    /// Time elapsed.
    pub wall: Duration,
    /// Peak resident memory.
    pub memory: ByteSize,
    /// How often it was run: twice if a busy machine may have spoilt the first run. The last one counts.
    pub attempts: u32,
    /// What the validator found. For a run that failed, only the message is set.
    pub validation: Validation,
    /// What the validator found in the reference's answer.
    pub reference: Option<Validation>,
    /// What a failed test wrote to standard error, shortened to 2 KiB.
    pub stderr: String,
    /// The points to be had; `None` where there is no maximum.
    #[serde(default)]
    pub max_score: Option<f64>,
    /// Whether the problem keeps its data from students, who are then shown it [`Self::concealed`].
    #[serde(default)]
    pub hidden: bool,
    /// Its input, if it was run with [`crate::Options::keep_data`].
    #[serde(default)]
    pub input: Option<Excerpt>,
    /// What the submission printed, likewise.
    #[serde(default)]
    pub output: Option<Excerpt>,
    /// The reference's answer, likewise, if there is one.
    #[serde(default)]
    pub answer: Option<Excerpt>,
    /// Whether its message only names the signal that the program crashed with, and so tells nothing of the test.
    /// It is `None` in a result that was stored without it.
    #[serde(default)]
    pub(crate) is_plain_crash: Option<bool>,
    /// What the test is about, in the teacher's words.
    #[serde(default)]
    pub title: Option<String>,
    /// The teacher's advice, if the test has failed.
    #[serde(default)]
    pub hint: Option<String>,
    /// The commands, what they printed and what was typed, as a terminal would have shown them.
    #[serde(default)]
    pub terminal: Option<Excerpt>,
    /// What the test runs.
    #[serde(default)]
    pub kind: TestKind,
    /// How long it waited for a core, if the machine was so busy that its time, near the limit, cannot be trusted.
    #[serde(default)]
    pub busy_wait: Option<Duration>,
}

/// The first 64 KiB of a text, or less.
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// Its start.
    pub text: String,
    /// The size of the rest.
    pub left_out: ByteSize,
}

impl Excerpt {
    pub(crate) const MOST_BYTES: usize = 64 * 1024;

    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self::up_to(bytes, Self::MOST_BYTES)
    }

    pub(crate) fn up_to(bytes: &[u8], most: usize) -> Self {
        let (start, rest) = bytes.split_at(most.min(bytes.len()));
        Self { text: String::from_utf8_lossy(start).into_owned(), left_out: ByteSize(rest.len() as u64) }
    }
}

impl TestResult {
    /// The result as a student may see it. Of a hidden test, that is its verdict, points, time and memory, and
    /// nothing that the test, the validator or the submission wrote. Of any other, it lacks only what a package's
    /// validator wrote for the staff.
    pub fn concealed(mut self) -> Self {
        if !self.hidden {
            self.reference.iter_mut().chain([&mut self.validation]).for_each(Validation::conceal);
            return self;
        }
        let Self { score, max_score, reference_score, cpu, wall, memory, attempts, hidden, .. } = self;
        let Self { is_plain_crash, verdict, kind, busy_wait, .. } = self;
        let message = self.validation.message;
        let is_stored_crash = || verdict == Verdict::RunTimeError && message.starts_with("crashed with");
        let is_public = is_plain_crash.unwrap_or_else(is_stored_crash);
        let message = if is_public { message } else { verdict.conceal(message, kind) };
        let bare = Self { is_plain_crash, kind, busy_wait, ..Self::unrun(&self.name, verdict, message) };
        Self { score, max_score, reference_score, cpu, wall, memory, attempts, hidden, ..bare }
    }

    /// One that has used nothing and earned nothing.
    pub fn unrun(name: &str, verdict: Verdict, message: String) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            score: 0.0,
            reference_score: None,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: ByteSize(0),
            attempts: 0,
            validation: Validation { message, ..Validation::default() },
            reference: None,
            stderr: String::new(),
            max_score: None,
            hidden: false,
            input: None,
            output: None,
            answer: None,
            is_plain_crash: None,
            title: None,
            hint: None,
            terminal: None,
            kind: TestKind::default(),
            busy_wait: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hidden_crash_that_was_stored_without_its_flag_keeps_its_message() {
        let concealed = |message: &str| {
            let stored = TestResult::unrun("secret/1", Verdict::RunTimeError, message.to_owned());
            TestResult { hidden: true, ..stored }.concealed().validation.message
        };
        assert_eq!(concealed("crashed with a trap (SIGTRAP)"), "crashed with a trap (SIGTRAP)");
        assert_eq!(concealed("exited with status 77"), "was killed, or exited with a status other than 0");
    }
}
