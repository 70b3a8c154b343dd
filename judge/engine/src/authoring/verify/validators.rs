//! The validator rejects junk without breaking down, and agrees with the outputs that the problem shows.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::Verifier;
use crate::error::Error;
use crate::problem::{Checker, Kind, PreparedSuite, SelfTest};
use crate::run::{Test, TestData};
use crate::text::{self, DATA_LIMIT};

pub(super) const WORDS: &[u8] = b"junk -?! x7 {} lorem_ipsum\n";
/// Junk is tried on this many tests, spread over the suite.
const TRIED: usize = 3;
/// After a validator has taken this long to break down, it gets no more junk.
const LONGEST_BREAKDOWN: Duration = Duration::from_secs(5);

struct Junk {
    name: &'static str,
    text: fn(&[u8]) -> Vec<u8>,
    /// Some problems do have such an answer, and some validators read no further than they must.
    may_pass: bool,
}

const JUNK: [Junk; 5] = [
    Junk { name: "an empty output", text: |_| Vec::new(), may_pass: true },
    Junk { name: "a line of junk", text: |_| WORDS.to_vec(), may_pass: false },
    Junk { name: "huge numbers", text: |_| b"-99999999999999999999999 ".repeat(200), may_pass: true },
    Junk { name: "bytes that are not text", text: |_| (0..=255).rev().collect(), may_pass: true },
    Junk {
        name: "the answer with junk after it",
        text: |answer| [answer, b"\n", WORDS].concat(),
        may_pass: true,
    },
];

impl Verifier<'_, '_> {
    pub(super) fn check_validators(&self, suite: &PreparedSuite) -> Result<(), Error> {
        let problem = self.jury.problem;
        if !matches!(problem.checker, Checker::Matching) {
            self.check_junk(suite)?;
        }
        for judge in problem.judges() {
            if self.jury.tool(judge).is_ok_and(|tool| tool.has_scored_rejection.load(Ordering::Relaxed)) {
                let title = problem.programs[judge].title();
                self.warn(
                    "validator",
                    format!(
                        "{title} writes a score of 0 when it rejects, which other judges take for its failure"
                    ),
                );
            }
        }
        if !problem.has_outputs() {
            return Ok(());
        }
        // An answer file of a package need not be an output, unless the statement shows it as one.
        let is_shown = |test: &&Test| problem.kind == Kind::Package && test.name.starts_with("sample/");
        for test in suite.tests.iter().filter(is_shown) {
            let has = |ending: &str| test.file().is_some_and(|file| file.with_extension(ending).is_file());
            if has("out") || !has("ans.statement") {
                self.blame("answers", self.check_output(test, if has("out") { "out" } else { "ans" }, true))?;
            }
        }
        for (kind, test) in problem.self_tests.iter().filter(|(kind, _)| *kind != SelfTest::InvalidInput) {
            self.blame("validator", self.check_output(test, "out", *kind == SelfTest::ValidOutput))?;
        }
        Ok(())
    }

    /// Validates the file beside the test's input that has this ending.
    fn check_output(&self, test: &Test, ending: &str, is_right: bool) -> Result<(), Error> {
        let Some(file) = test.file().map(|file| file.with_extension(ending)) else { return Ok(()) };
        let input = test.load_input(self.jury)?;
        let answer = test.answer_file()?;
        let answer = answer.as_ref().map(|answer| answer.bytes()).transpose()?;
        let output = if ending == "ans" {
            text::cleaned(answer.unwrap_or_default()).into()
        } else {
            file.bytes(DATA_LIMIT)?
        };
        let validation =
            self.jury.validate(TestData { input: &input, answer, case: &test.case }, &output, &file)?;
        match (validation.accepted, is_right) {
            (false, true) => {
                Err(Error::file(file, format!("the validator rejects it: {}", validation.message)))
            }
            (true, false) => Err(Error::file(file, "it is meant to be wrong, but the validator accepts it")),
            _ => Ok(()),
        }
    }

    fn check_junk(&self, suite: &PreparedSuite) -> Result<(), Error> {
        let jury = self.jury;
        let count = suite.tests.len();
        let mut places: Vec<usize> = (0..TRIED).map(|step| step * count / TRIED).collect();
        places.dedup();
        let trials: Vec<(&Junk, usize)> =
            JUNK.iter().flat_map(|junk| places.iter().map(move |&place| (junk, place))).collect();
        let attempt = |&(junk, place): &(&Junk, usize)| {
            let (test, prepared) = suite.test(place)?;
            let input = test.input(jury, &prepared, &suite.spool)?;
            let answer = test.answer(&prepared, &suite.spool)?;
            let text = (junk.text)(answer.as_deref().unwrap_or_default());
            let sample = TestData { input: &input, answer: answer.as_deref(), case: &test.case };
            let started = Instant::now();
            let result = jury.accepts_monologue(sample, &text);
            let has_hung = result.is_err() && started.elapsed() > LONGEST_BREAKDOWN;
            Ok(((&test.name, str::from_utf8(&text).is_ok(), result), has_hung))
        };
        let results = jury.workers.map_until(&trials, attempt, |&(_, has_hung)| has_hung)?;
        let results: Vec<_> = results.into_iter().map(|(result, _)| result).collect();
        for (junk, results) in JUNK.iter().zip(results.chunks(places.len())) {
            let breakdown = results
                .iter()
                .find_map(|(test, is_text, result)| Some((test, *is_text, result.as_ref().err()?)));
            // Nobody reads what an interactor says here, so it may break down where a dialogue would go well.
            let is_telling =
                jury.problem.interactor.is_none() || results.iter().all(|(.., result)| result.is_err());
            let (is_fault, message) = match breakdown {
                Some((test, is_text, error)) => {
                    (is_text && is_telling, format!("given {} on {test}, {error}", junk.name))
                }
                None if results.iter().all(|(_, _, result)| matches!(result, Ok(true))) => {
                    (!junk.may_pass, format!("the validator accepts {}", junk.name))
                }
                None => continue,
            };
            if is_fault { self.fault("validator", message) } else { self.warn("validator", message) }
        }
        Ok(())
    }
}
