//! Compiles a submission's program. Of several that could be meant, it takes the one that does best on the samples.

use std::cmp::Ordering;

use super::context::Context;
use super::discover::selected_tests;
use super::folder::{self, Batches};
use super::prepared_suite::{Preparation, PreparedSuite, PreparedTest};
use super::script::Sequences;
use super::test_runner::TestRunner;
use crate::build::{Compiler, Runnable};
use crate::config::Language;
use crate::error::{Error, Result};
use crate::problem::{Example, Scoring};
use crate::results::{Compilation, Event, Listener, Verdict};
use crate::submission::{Candidate, JudgingError, MOST_TRIED, Signs, Submission};

const MOST_SAMPLES: usize = 5;

/// A submission that has been through its compiler.
pub(crate) struct Compiled<'a> {
    pub(crate) language: &'a Language,
    pub(crate) compilation: Compilation,
    /// This is `None` if it does not compile.
    pub(crate) program: Option<Runnable<'a>>,
    batches: Batches,
    sequences: Sequences,
}

/// How well a candidate has done. The fields are compared in order, and greater is better.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Merit {
    passed: usize,
    /// What the samples earned, if the validator scores outputs.
    score: f64,
    /// This is false for a whole program that does not compile with the harness.
    fits: bool,
    signs: Signs,
}

struct Tried<'s, 'a> {
    candidate: &'s Candidate<'a>,
    compiled: Compiled<'a>,
    merit: Merit,
}

struct Choice<'a, 'c> {
    context: &'a Context<'c>,
    listener: Listener<'a>,
}

impl Compiled<'_> {
    /// There is no runner if it does not compile.
    pub(crate) fn runner<'r, 'c>(&'r self, context: &'r Context<'c>) -> Option<TestRunner<'r, 'c>> {
        let limits = context.limits(Some(self.language));
        let program = self.program.as_ref()?;
        let Self { batches, sequences, .. } = self;
        Some(TestRunner { context, program, batches, sequences, limits, retries_near_misses: true })
    }
}

/// If samples are needed, they come from `suite`, or else are prepared here. No hidden test is run.
pub(crate) fn compile<'a>(
    context: &'a Context,
    submission: &Submission<'a>,
    suite: Option<&PreparedSuite>,
    listener: Listener<'a>,
) -> Result<Compiled<'a>, JudgingError> {
    if !submission.missing.is_empty() {
        return Ok(lacking_files(submission));
    }
    let choice = Choice { context, listener };
    let (mut compiled, reason) = match suite {
        _ if !submission.is_undecided() => {
            (choice.compile(submission.likeliest()?)?, submission.reason.clone())
        }
        Some(suite) => choice.choose(submission, suite)?,
        None => {
            let mut samples = selected_tests(context)?;
            samples.tests.retain(|test| !test.hidden);
            samples.tests.truncate(MOST_SAMPLES);
            choice.choose(submission, &PreparedSuite::new(context, samples, Preparation::PLAIN, &|_| {})?)?
        }
    };
    if compiled.program.is_none() {
        choice.compiler(compiled.language)?.compile_probe()?;
    }
    compiled.compilation.reason = reason;
    compiled.compilation.left_out = submission.left_out.iter().take(20).cloned().collect();
    Ok(compiled)
}

/// A submission without a file that the problem requires fails like one that does not compile.
fn lacking_files<'a>(submission: &Submission<'a>) -> Compiled<'a> {
    let language = submission.language();
    let line = |path: &String| format!("{path}: error: this file is required, and was not handed in\n");
    let compilation = Compilation {
        language_name: language.name().to_owned(),
        entry: submission.candidates[0].entry().to_owned(),
        log: submission.missing.iter().map(line).collect(),
        ..Compilation::default()
    };
    Compiled {
        language,
        compilation,
        program: None,
        batches: Batches::default(),
        sequences: Sequences::default(),
    }
}

/// Compiles one of the problem's examples. The inner error says why it cannot be judged on this machine.
pub(crate) fn compile_example<'a>(
    context: &'a Context,
    example: &Example,
) -> Result<Result<Compiled<'a>, String>> {
    let tree = example.files.clone().map_or_else(|| context.problem.read(&example.sources), Ok)?;
    if let Some(cause) = context.programs.missing_language(&example.sources, &tree) {
        return Ok(Err(cause));
    }
    context.emit(Event::Building(&example.name));
    let submission = Submission::of_tree(&example.sources, tree, context.config(), Some(context.problem))?;
    match compile(context, &submission, None, context.listener).map_err(Error::from) {
        Err(Error::Toolchain(cause)) => Ok(Err(cause.lines().next().unwrap_or_default().to_owned())),
        compiled => compiled.map(Ok),
    }
}

impl<'a> Choice<'a, '_> {
    /// Gives the best candidate, and the reason for it.
    fn choose(
        &self,
        submission: &Submission<'a>,
        suite: &PreparedSuite,
    ) -> Result<(Compiled<'a>, Option<String>), JudgingError> {
        let samples: Vec<PreparedTest> = suite.samples().take(MOST_SAMPLES).collect::<Result<_, _>>()?;
        let (candidates, untried) =
            submission.candidates.split_at(submission.candidates.len().min(MOST_TRIED));
        let mut tried = self.try_all(candidates, &samples)?;
        let best = tried[0].merit;
        let equals: Vec<&Candidate> =
            tried.iter().filter(|one| one.merit == best).map(|one| one.candidate).collect();
        // If nothing compiles, the mark is the same whichever is meant, and the compiler has more to tell.
        if untried.is_empty() && equals.len() > 1 && tried.iter().all(|one| one.compiled.program.is_none()) {
            let reason = format!("none of its {} programs compiles", tried.len());
            return Ok((tried.swap_remove(0).compiled, Some(reason)));
        }

        // While no sample is passed, an untried candidate with the same signs is as likely as the best.
        let as_likely = untried.iter().filter(|other| best.passed == 0 && other.signs == best.signs);
        let tied: Vec<&Candidate> = equals.into_iter().chain(as_likely).collect();
        if tied.len() > 1 {
            let remark = match best.passed {
                _ if samples.is_empty() => ", and the problem has no samples to tell them apart".to_owned(),
                0 if untried.is_empty() => ", and none passes a sample".to_owned(),
                0 => format!(", and none of the first {MOST_TRIED} passes a sample"),
                _ => ", which do equally well on the samples".to_owned(),
            };
            return Err(submission.tie(&tied, &remark));
        }
        let reason = reason_for_first(&tried, &submission.candidates, samples.len());
        Ok((tried.swap_remove(0).compiled, reason.or(submission.reason.clone())))
    }

    /// Tries the candidates until none of the rest can win. It gives at least one, and the best comes first.
    fn try_all<'s>(
        &self,
        candidates: &'s [Candidate<'a>],
        samples: &[PreparedTest],
    ) -> Result<Vec<Tried<'s, 'a>>> {
        let mut tried: Vec<Tried> = Vec::new();
        let mut first_error = None;
        for (index, candidate) in candidates.iter().enumerate() {
            let beats =
                |other: Merit| other.passed == samples.len() && other.fits && other.signs > candidate.signs;
            if tried.iter().any(|other| beats(other.merit)) {
                break;
            }
            // The last candidate needs no samples to win over those that do not fit.
            let is_last = index + 1 == candidates.len();
            let is_alone = is_last && first_error.is_none() && tried.iter().all(|other| !other.merit.fits);
            match self.try_on(candidate, if is_alone { &[] } else { samples }) {
                Ok(one) => tried.push(one),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        tried.sort_by(|a, b| b.merit.partial_cmp(&a.merit).unwrap_or(Ordering::Equal));
        // A candidate that the judge could not try may be the right one, unless another passes all the samples.
        let is_settled = tried.first().is_some_and(|best| best.merit.passed >= samples.len().max(1));
        first_error.filter(|_| !is_settled).map_or(Ok(tried), Err)
    }

    fn try_on<'s>(&self, candidate: &'s Candidate<'a>, samples: &[PreparedTest]) -> Result<Tried<'s, 'a>> {
        let problem = self.context.problem;
        let compiled = self.compile(candidate)?;
        let fits = compiled.program.is_some() || !(candidate.signs.has_harness && candidate.has_main);
        let mut merit = Merit { passed: 0, score: 0.0, fits, signs: candidate.signs };
        let Some(runner) = compiled.runner(self.context) else {
            return Ok(Tried { candidate, compiled, merit });
        };
        for test in samples {
            let result = runner.run(test)?;
            let validation = result.validation;
            match result.verdict {
                Verdict::Accepted => merit.passed += 1,
                Verdict::JudgeError => {
                    return Err(Error::Failed(format!("test {}: {}", test.name, validation.message)));
                }
                // A program that waits for something else would use up the time limit on each sample.
                Verdict::TimeLimit if merit.passed == 0 => break,
                _ => {}
            }
            if problem.tests.scoring == Scoring::Sum {
                merit.score += if problem.minimizes { -validation.score } else { validation.score };
            }
        }
        Ok(Tried { candidate, compiled, merit })
    }

    fn compile(&self, candidate: &Candidate<'a>) -> Result<Compiled<'a>> {
        let language = candidate.language;
        let compiler;
        let (compilation, executable, batches) = if self.context.problem.assignment.is_folder {
            let limits = self.context.limits(Some(language));
            compiler = self.context.programs.builder()?.folder_compiler(language, limits, self.listener)?;
            folder::build(self.context, &compiler, &candidate.layouts[0])?
        } else {
            compiler = self.compiler(language)?;
            let (compilation, executable) = compiler.compile_unchecked(&candidate.layouts)?;
            (compilation, executable, Batches::default())
        };
        let folder = self.context.programs.submission_folder();
        let program = executable.map(|executable| Runnable::new(compiler, executable.starting_in(folder)));
        Ok(Compiled { language, compilation, program, batches, sequences: Sequences::default() })
    }

    fn compiler(&self, language: &Language) -> Result<Compiler<'a>> {
        let limits = self.context.limits(Some(language));
        self.context.programs.builder()?.compiler(language, limits, self.listener)
    }
}

/// Why the first of `tried` was taken. It needs no reason if all the candidates start in the same file.
fn reason_for_first(tried: &[Tried], candidates: &[Candidate], samples: usize) -> Option<String> {
    let best = tried[0].merit;
    let is_other = |candidate: &Candidate| candidate.entry() != tried[0].candidate.entry();
    let next = candidates.iter().find(|candidate| is_other(candidate))?;
    Some(match tried.iter().find(|one| is_other(one.candidate)) {
        Some(runner_up) if runner_up.merit.passed < best.passed => {
            format!("it passes {} of {samples} samples, and no other program as many", best.passed)
        }
        Some(runner_up) if runner_up.merit.score < best.score => "it scores best on the samples".to_owned(),
        runner_up => {
            let other = runner_up.map_or(next, |runner_up| runner_up.candidate);
            format!("no other does better on the samples, and {}", best.signs.advantage(other))
        }
    })
}
