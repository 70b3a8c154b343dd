//! Finds what is wrong with a problem before students do.

mod data;
mod examples;
mod validators;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::error::Error;
use crate::problem::{Example, Expectation, Kind, ProgramId, Role, Sources};
use crate::results::{Event, Verdict};
use crate::run::{Entrant, Jury};

/// What checking a whole problem found.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Verification {
    /// The problem's id.
    pub problem: String,
    /// The number of its tests.
    pub tests: usize,
    /// Its time limit, unless that could not be inferred.
    pub time_limit: Option<Duration>,
    /// Whether the time limit came from the examples.
    pub is_inferred: bool,
    /// What must be mended.
    pub faults: Vec<Finding>,
    /// What deserves a look, or could not be checked.
    pub warnings: Vec<Finding>,
    /// The example submissions, the accepted ones first.
    pub examples: Vec<ExampleResult>,
}

/// One thing that is amiss.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// `problem`, `inputs`, `answers`, `repeats`, `validator`, `submissions` or `time_limit`.
    pub check: &'static str,
    /// It names the file. Lines after the first are a program's own words.
    pub message: String,
}

/// How one example submission did.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ExampleResult {
    /// `FOLDER/NAME`.
    pub name: String,
    /// `None` if it was not judged.
    pub verdict: Option<Verdict>,
    /// Its points.
    pub score: f64,
    /// The CPU time of its slowest test.
    pub slowest: Duration,
    /// Whether no fault was found in it.
    pub is_as_expected: bool,
    /// Why it was not judged.
    pub skipped: Option<String>,
}

struct Verifier<'a, 'j> {
    jury: &'a Jury<'j>,
    verification: Mutex<Verification>,
}

/// An example after its compiler, or why it is not judged.
type Candidate<'a> = (&'a Example, Result<Entrant<'a>, String>);

impl Jury<'_> {
    /// Checks the problem's inputs, answers, validators, example submissions and time limit. Whatever the problem
    /// is to blame for is a fault in the result, and no error.
    pub fn verify(&self) -> Result<Verification, Error> {
        let problem = self.problem;
        let is_inferred = self.lacks_time_limit();
        let verification =
            Verification { problem: problem.id().to_owned(), is_inferred, ..Verification::default() };
        let verifier = Verifier { jury: self, verification: verification.into() };
        problem.notes.iter().for_each(|note| verifier.warn("inputs", note));
        if problem.kind != Kind::Bare && !problem.statement.is_file() {
            verifier.warn("problem", "it has no statement");
        }

        let reference = verifier.reference_as_example();
        let examples: Vec<&Example> = reference.iter().chain(&problem.examples).collect();
        let candidates = verifier.build(&examples)?;
        if problem.judges().all(|judge| self.tool(judge).is_ok())
            && let Some(suite) = verifier.check_data()?
        {
            verifier.check_validators(&suite)?;
            verifier.check_examples(&suite, &candidates)?;
        }
        let stated = self.options.time_limit.unwrap_or(problem.limits(self.config()).cpu);
        let time_limit = if is_inferred { self.inferred.get().copied() } else { Some(stated) };
        Ok(Verification {
            time_limit,
            ..verifier.verification.into_inner().unwrap_or_else(PoisonError::into_inner)
        })
    }
}

impl<'a> Verifier<'a, '_> {
    /// Compiles the problem's programs and the `examples`, all at once.
    fn build(&self, examples: &[&'a Example]) -> Result<Vec<Candidate<'a>>, Error> {
        let jury = self.jury;
        let programs = &self.jury.problem.programs;
        jury.builder()?;
        let helpers = (0..programs.len()).filter(|&program| programs[program].role != Role::Reference);
        let work: Vec<Result<&Example, ProgramId>> =
            helpers.map(Err).chain(examples.iter().copied().map(Ok)).collect();
        (jury.listener)(Event::Stage("compiling", work.len()));
        let built = jury.workers.map(&work, |item| {
            let built = match *item {
                Ok(example) if example.demands.is_empty() => {
                    Ok(Some((example, Err("nothing is expected of its folder".to_owned()))))
                }
                Ok(example) => jury.enter_example(example).map(|entrant| Some((example, entrant))),
                Err(program) => jury.tool(program).map(|_| None),
            };
            (jury.listener)(Event::Judged);
            Ok(built)
        })?;
        let mut candidates = Vec::new();
        for (item, built) in work.into_iter().zip(built) {
            match (item, built) {
                (Err(program), Err(Error::Toolchain(cause)))
                    if programs[program].role == Role::InputValidator =>
                {
                    self.warn("inputs", format!("an input validator is skipped: {cause}"));
                }
                (_, Err(error @ Error::Toolchain(_))) => return Err(error),
                (item, built) => {
                    candidates.extend(
                        self.blame(if item.is_ok() { "submissions" } else { "problem" }, built)?.flatten(),
                    );
                }
            }
        }
        Ok(candidates)
    }

    /// The reference must be accepted like any example, unless it is one or has limits of its own.
    fn reference_as_example(&self) -> Option<Example> {
        let problem = self.jury.problem;
        let helper = &problem.programs[problem.references.first()?.program()?];
        let real = |sources: &Sources| sources.location.path().canonicalize().ok();
        let is_listed =
            problem.examples.iter().any(|example| real(&example.sources) == real(&helper.sources));
        (!is_listed && !helper.has_own_limits).then(|| Example {
            name: format!("reference/{}", helper.sources.location.name()),
            sources: helper.sources.clone(),
            demands: Expectation::of_folder("AC", false).into_iter().collect(),
            runs_all: false,
        })
    }

    /// Notes an error as a fault, unless it is the end of all work.
    fn blame<T>(&self, check: &'static str, result: Result<T, Error>) -> Result<Option<T>, Error> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => self.fault(check, error),
        }
        Ok(None)
    }

    fn fault(&self, check: &'static str, message: impl ToString) {
        let finding = Finding { check, message: message.to_string() };
        self.edit(|verification| {
            // Several checks may trip over one broken file.
            if !verification.faults.iter().any(|earlier| earlier.message == finding.message) {
                verification.faults.push(finding);
            }
        });
    }

    fn warn(&self, check: &'static str, message: impl ToString) {
        self.edit(|verification| verification.warnings.push(Finding { check, message: message.to_string() }));
    }

    fn edit(&self, change: impl FnOnce(&mut Verification)) {
        change(&mut self.verification.lock().unwrap_or_else(PoisonError::into_inner));
    }
}
