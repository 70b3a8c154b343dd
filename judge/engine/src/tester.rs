//! Runs one test, fairly, and gives it its verdict.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use judge_sandbox::{Ending, Limit, Limits, Outcome};

use crate::build::Program;
use crate::spool::Spool;
use crate::suite::{Prepared, Test};
use crate::verdict::{self, Symptoms};
use crate::workshop::Workshop;
use crate::{Error, Excerpt, Problem, TestResult, Validation, Verdict, text};

/// What is kept of the output of a run that failed, which is often a flood.
const FAILED_OUTPUT_BYTES: usize = 2048;

/// Runs share it, and one that is tried again has it to itself, whichever submission the others are of.
static CORES: RwLock<()> = RwLock::new(());

pub(crate) struct Tester<'a> {
    problem: &'a Problem,
    program: &'a Program<'a>,
    limits: Limits,
    keeps_output: bool,
}

impl<'a> Tester<'a> {
    pub(crate) fn new(problem: &'a Problem, program: &'a Program, workshop: &Workshop) -> Self {
        Self { problem, program, limits: workshop.limits, keeps_output: workshop.options.keep_data }
    }

    /// Whatever goes wrong on the judge's side is `JE`, so that the other tests still run.
    pub(crate) fn test(&self, test: &Test, prepared: &Prepared, spool: &Spool) -> Result<TestResult, Error> {
        match self.try_test(test, prepared, spool) {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            Err(error) => Ok(TestResult::unrun(&test.name, Verdict::JudgeError, error.to_string())),
            result => result,
        }
    }

    fn try_test(&self, test: &Test, prepared: &Prepared, spool: &Spool) -> Result<TestResult, Error> {
        let input = &test.input(self.problem, prepared, spool)?;
        let (outcome, attempts) = self.run(input)?;
        let symptoms = Symptoms {
            complained_of_memory: self.program.complained_of_memory(&outcome),
            ..(&outcome).into()
        };
        let failure = verdict::failure(&symptoms, &self.limits);
        if matches!(failure, Some((Verdict::RunTimeError, _))) {
            self.program.rule_out_toolchain(&outcome)?;
        }
        let stderr = self.program.last_words(&outcome);
        let (verdict, validation, output) = match failure {
            Some((verdict, message)) => {
                let output = self.keeps_output.then(|| Excerpt::up_to(&outcome.stdout, FAILED_OUTPUT_BYTES));
                (verdict, Validation { message, ..Validation::default() }, output)
            }
            None => {
                let (output, answer) = (text::clean(outcome.stdout), test.answer(prepared, spool)?);
                let validation = self.problem.validator.validate(input, answer.as_deref(), &output);
                let validation = validation.map_err(|fault| fault.about("the validator"))?;
                (Verdict::of(&validation), validation, self.keeps_output.then(|| Excerpt::of(&output)))
            }
        };
        Ok(TestResult {
            cpu: outcome.cpu,
            wall: outcome.wall,
            memory: outcome.memory,
            attempts,
            validation,
            stderr: if verdict == Verdict::Accepted { String::new() } else { stderr },
            output,
            ..TestResult::unrun(&test.name, verdict, String::new())
        })
    }

    /// The outcome that counts, and the number of runs that it took.
    fn run(&self, input: &[u8]) -> Result<(Outcome, u32), Error> {
        let mut lenient = self.limits;
        lenient.cpu += margin(self.limits.cpu);
        let first = {
            let _shared = CORES.read().unwrap_or_else(PoisonError::into_inner);
            self.program.run(input, lenient)?
        };
        if !is_doubtful(first.ending, first.cpu, self.limits.cpu) {
            return Ok((first, 1));
        }
        drop(first);
        let _alone = CORES.write().unwrap_or_else(PoisonError::into_inner);
        Ok((self.program.run(input, self.limits)?, 2))
    }
}

/// How long a run may go on past its limit, to show that it misses it only narrowly.
fn margin(limit: Duration) -> Duration {
    (limit / 5).max(Duration::from_millis(20))
}

/// Whether other work on the machine may have caused the failure.
fn is_doubtful(ending: Ending, cpu: Duration, limit: Duration) -> bool {
    match ending {
        // The kernel kills with this signal when the machine is out of memory.
        Ending::Exceeded(Limit::Waiting) | Ending::Signalled(libc::SIGKILL) => true,
        Ending::Exceeded(_) => false,
        Ending::Exited(_) | Ending::Signalled(_) => cpu > limit,
    }
}
