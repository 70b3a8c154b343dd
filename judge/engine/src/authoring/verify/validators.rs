//! Checks that the validator rejects junk without failing, and agrees with the outputs that the problem shows.

use std::time::{Duration, Instant};

use super::findings::Verification;
use crate::error::{Error, Result};
use crate::problem::{Channel, Check, SelfTest, Test, TestData};
use crate::run::{Context, PreparedSuite};
use crate::text::{self, DATA_LIMIT, Document};

pub(super) const JUNK_LINE: &[u8] = b"junk -?! x7 {} lorem_ipsum\n";
/// Junk is tried on this many tests, spread over the suite.
const TRIED: usize = 3;
/// After a validator has taken this long to fail, it gets no more junk.
const LONGEST_FAILURE: Duration = Duration::from_secs(5);

struct Junk {
    name: &'static str,
    text: fn(&[u8]) -> Vec<u8>,
    /// Some problems do have such an answer, and some validators read no further than they must.
    may_pass: bool,
}

const JUNK: [Junk; 5] = [
    Junk { name: "an empty output", text: |_| Vec::new(), may_pass: true },
    Junk { name: "a line of junk", text: |_| JUNK_LINE.to_vec(), may_pass: false },
    Junk { name: "huge numbers", text: |_| b"-99999999999999999999999 ".repeat(200), may_pass: true },
    Junk { name: "bytes that are not text", text: |_| (0..=255).rev().collect(), may_pass: true },
    Junk {
        name: "the answer with junk after it",
        text: |answer| [answer, b"\n", JUNK_LINE].concat(),
        may_pass: true,
    },
];

/// What the validator made of one kind of junk on one test.
struct Trial<'a> {
    test: &'a str,
    is_text: bool,
    is_rewarded: Result<bool>,
    has_hung: bool,
}

pub(super) fn check(context: &Context, suite: &PreparedSuite, found: &mut Verification) -> Result<()> {
    let problem = context.problem;
    let usual = &problem.tests.usual;
    let is_built_in =
        usual.matching().is_some() || usual.checks.iter().any(|check| matches!(check, Check::Normalized(..)));
    // A manager cannot be tried without processes at the other ends of its pipes.
    if !is_built_in && !matches!(problem.submissions.channel, Channel::Manager(_)) {
        check_junk(context, suite, found)?;
    }
    for id in problem.validators().filter(|&id| context.validation_cache.has_scored_rejection(id)) {
        let fault = "writes a score of 0 when it rejects, which other judges take for its failure";
        found.warn("validator", format!("{} {fault}", problem.programs[id].title()));
    }
    for (kind, test) in problem.verification.self_tests.iter().filter(|_| problem.has_outputs()) {
        match kind {
            SelfTest::ShownOutput(ending) => {
                found.or_fault("answers", check_output(context, test, ending, true))?
            }
            SelfTest::ValidOutput => found.or_fault("validator", check_output(context, test, "out", true))?,
            SelfTest::InvalidOutput => {
                found.or_fault("validator", check_output(context, test, "out", false))?
            }
            SelfTest::InvalidInput => None,
        };
    }
    Ok(())
}

/// Validates the file beside the test's input that has this ending.
fn check_output(context: &Context, test: &Test, ending: &str, is_right: bool) -> Result<()> {
    let Some(file) = test.file().map(|file| file.with_extension(ending)) else { return Ok(()) };
    let input = test.read_input()?;
    let answer = test.answer_file()?.map(Document::into_bytes).transpose()?;
    let output = if ending == "ans" {
        text::clean(answer.clone().unwrap_or_default())
    } else {
        file.bytes(DATA_LIMIT)?
    };
    let data = TestData { input: &input, answer: answer.as_deref(), settings: &test.settings };
    let validation = context.validate(data, &output, &file)?;
    match (validation.accepted, is_right) {
        (false, true) => Err(Error::file(file, format!("the validator rejects it: {}", validation.message))),
        (true, false) => Err(Error::file(file, "it is meant to be wrong, but the validator accepts it")),
        _ => Ok(()),
    }
}

fn check_junk(context: &Context, suite: &PreparedSuite, found: &mut Verification) -> Result<()> {
    let mut indices: Vec<usize> = (0..TRIED).map(|step| step * suite.tests.len() / TRIED).collect();
    indices.dedup();
    let pairs: Vec<(&Junk, usize)> =
        JUNK.iter().flat_map(|junk| indices.iter().map(move |&index| (junk, index))).collect();
    let try_junk = |&(junk, index): &(&Junk, usize)| {
        let test = suite.get(index)?;
        let input = test.input()?;
        let answer = test.answer()?;
        let text = (junk.text)(answer.as_deref().unwrap_or_default());
        let data = TestData { input: &input, answer: answer.as_deref(), settings: &test.settings };
        let started = Instant::now();
        let is_rewarded = context.check_runner(None).and_then(|checks| checks.rewards(data, &text));
        let has_hung = is_rewarded.is_err() && started.elapsed() > LONGEST_FAILURE;
        Ok(Trial {
            test: &suite.tests[index].name,
            is_text: str::from_utf8(&text).is_ok(),
            is_rewarded,
            has_hung,
        })
    };
    let trials = context.workers.map_until(&pairs, try_junk, |trial| trial.has_hung)?;
    for (junk, trials) in JUNK.iter().zip(trials.chunks(indices.len())) {
        let failure = trials.iter().find_map(|trial| Some((trial, trial.is_rewarded.as_ref().err()?)));
        // The junk is sent without reading an interactor's replies, so it may fail where a real dialogue would not.
        let is_certain =
            context.problem.interactor().is_none() || trials.iter().all(|trial| trial.is_rewarded.is_err());
        let (is_fault, message) = match failure {
            Some((trial, error)) => {
                (trial.is_text && is_certain, format!("given {} on {}, {error}", junk.name, trial.test))
            }
            None if trials.iter().all(|trial| matches!(trial.is_rewarded, Ok(true))) => {
                (!junk.may_pass, format!("the validator accepts {}", junk.name))
            }
            None => continue,
        };
        if is_fault { found.fault("validator", message) } else { found.warn("validator", message) }
    }
    Ok(())
}
