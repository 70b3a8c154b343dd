//! Runs one test, fairly, and gives it its verdict.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use judge_sandbox::{Ending, Limit, Limits, Outcome};

use crate::build::Program;
use crate::verdict::{self, Symptoms};
use crate::{Error, Problem, TestResult, Validation, Verdict, text};

/// Runs share it, and one that is tried again has it to itself, whichever submission the others are of.
static CORES: RwLock<()> = RwLock::new(());

pub(crate) struct Tester<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) program: &'a Program<'a>,
    pub(crate) limits: Limits,
}

impl Tester<'_> {
    /// `answer` is asked for only if the output is to be validated.
    pub(crate) fn test(
        &self,
        name: &str,
        input: &[u8],
        answer: impl FnOnce() -> Result<Option<Vec<u8>>, Error>,
    ) -> Result<TestResult, Error> {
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
        let (verdict, validation) = match failure {
            Some((verdict, message)) => (verdict, Validation { message, ..Validation::default() }),
            None => {
                let output = text::clean(outcome.stdout);
                let validation = self.problem.validator.validate(input, answer()?.as_deref(), &output);
                let validation = validation.map_err(|fault| fault.about("the validator"))?;
                (Verdict::of(&validation), validation)
            }
        };
        Ok(TestResult {
            cpu: outcome.cpu,
            wall: outcome.wall,
            memory: outcome.memory,
            attempts,
            validation,
            stderr: if verdict == Verdict::Accepted { String::new() } else { stderr },
            ..TestResult::unrun(name, verdict, String::new())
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
