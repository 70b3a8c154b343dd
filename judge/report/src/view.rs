//! A judgement as its reader may see it. Every report for students gets its tests from here.

use judge_engine::{
    Error, Excerpt, GroupResult, Judgement, SpooledJudgement, TestKind, TestResult, Verdict, show_size,
};

use crate::text::{one_line, plain};

/// One report holds at most this much test data. The tests after that have none.
const DATA_BYTES: usize = 16 << 20;
/// A report in plain text quotes this much of an input or an output.
const QUOTED_CHARACTERS: usize = 1000;

/// A test and its place among all.
pub(crate) type Numbered = (usize, TestResult);

/// A judgement without the data of its hidden tests, unless that is asked for.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) judgement: &'a SpooledJudgement,
    pub(crate) shows_hidden: bool,
}

impl<'a> View<'a> {
    /// Makes a view of `judgement`, which has test data only if it was made with `keep_data`.
    pub fn new(judgement: &'a SpooledJudgement, shows_hidden: bool) -> Self {
        Self { judgement, shows_hidden }
    }

    pub(crate) fn summary(self) -> &'a Judgement {
        self.judgement.summary()
    }

    pub(crate) fn conceals(self, test: &TestResult) -> bool {
        test.hidden && !self.shows_hidden
    }

    pub(crate) fn tests(self) -> impl Iterator<Item = Result<TestResult, Error>> + 'a {
        self.tests_up_to(DATA_BYTES)
    }

    /// Lists the tests, and drops their data once the inputs and outputs so far exceed `data_bytes`.
    pub(crate) fn tests_up_to(self, data_bytes: usize) -> impl Iterator<Item = Result<TestResult, Error>> {
        let mut bytes = 0;
        self.judgement.tests().map(move |test| {
            let mut test = if self.shows_hidden { test? } else { test?.concealed() };
            let data = [&test.input, &test.output, &test.answer, &test.terminal];
            bytes += data.into_iter().flatten().map(|excerpt| excerpt.text.len()).sum::<usize>();
            if bytes > data_bytes {
                test.input = None;
                test.output = None;
                test.answer = None;
                test.terminal = None;
            }
            Ok(test)
        })
    }

    /// Lists each group with its [`Self::tests`].
    pub(crate) fn groups(self) -> impl Iterator<Item = Result<(&'a GroupResult, Vec<Numbered>), Error>> {
        let mut tests = self.tests().enumerate().map(|(index, test)| Ok((index, test?)));
        let mut next = move |count| tests.by_ref().take(count).collect::<Result<_, Error>>();
        self.judgement.groups().map(move |(group, count)| Ok((group, next(count)?)))
    }
}

/// Writes a verdict like `WA wrong answer`.
pub(crate) fn verdict_line(verdict: Verdict) -> String {
    format!("{verdict} {}", verdict.words())
}

/// Describes all that is known of a test, in plain text.
pub(crate) fn describe(test: &TestResult) -> String {
    let mut text = format!("{}: {}\n", verdict_line(test.verdict), one_line(&test.validation.message));
    if let Some(reference) = &test.reference {
        text += &format!("reference: {}\n", one_line(&reference.message));
    }
    if test.attempts > 0 && test.kind != TestKind::Unit {
        text += &format!("{} ms, {}\n", test.cpu.as_millis(), show_size(test.memory));
    }
    if test.verdict == Verdict::Accepted {
        return text;
    }
    let quoted = |excerpt: &Excerpt| match excerpt.text.char_indices().nth(QUOTED_CHARACTERS) {
        Some((end, _)) => format!("{}\n[... shortened]", &excerpt.text[..end]),
        None => excerpt.text.clone(),
    };
    let parts = [
        ("", test.validation.explanation.clone()),
        ("In a terminal:\n", test.terminal.as_ref().map(quoted)),
        ("Input:\n", test.input.as_ref().map(quoted)),
        ("Output:\n", test.output.as_ref().map(quoted)),
        ("Standard error:\n", Some(test.stderr.clone())),
        ("Hint: ", test.hint.clone()),
    ];
    for (heading, part) in parts {
        if let Some(part) = part.filter(|part| !part.trim().is_empty()) {
            text += &format!("\n{heading}{}\n", plain(part.trim_end()));
        }
    }
    text
}
