//! Runs one test, fairly, and gives it its verdict.

use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use judge_sandbox::{Ending, Limit, Limits, Outcome, Parting};

use super::context::{Jury, TestData};
use super::execute::Trial;
use super::prepared_test::{Part, Prepared, Test};
use crate::build::Runnable;
use crate::error::Error;
use crate::plugin::Validation;
use crate::results::{Excerpt, TestResult, Verdict};
use crate::scoring::failure;
use crate::spool::Spool;
use crate::units::show_time;

/// What is kept of the output of a run that failed, which is often a flood.
const FAILED_OUTPUT_BYTES: usize = 2048;

/// Runs share it, and one that is tried again has it to itself, whichever submission the others are of.
static CORES: RwLock<()> = RwLock::new(());

#[derive(Clone, Copy)]
pub(crate) struct Tester<'a, 'j> {
    pub(crate) jury: &'a Jury<'j>,
    pub(crate) program: &'a Runnable<'a>,
    pub(crate) limits: Limits,
    /// A run that misses the time limit narrowly is tried again.
    pub(crate) is_lenient: bool,
}

impl<'a, 'j> Tester<'a, 'j> {
    pub(crate) fn new(jury: &'a Jury<'j>, program: &'a Runnable, limits: Limits) -> Self {
        Self { jury, program, limits, is_lenient: true }
    }

    /// Whatever goes wrong on the judge's side is `JE`, so that the other tests still run.
    pub(crate) fn test(&self, test: &Test, prepared: &Prepared, spool: &Spool) -> Result<TestResult, Error> {
        let attempt = || {
            prepared.breakdown.clone().map_or(Ok(()), |cause| Err(Error::Failed(cause)))?;
            let input = test.input(self.jury, prepared, spool)?;
            let answer = test.answer(prepared, spool)?;
            let result = self
                .result(&test.name, TestData { input: &input, answer: answer.as_deref(), case: &test.case });
            // The files for its working folder are read for each run.
            if test.case.files.is_some() { test.unchanged(Part::Input, prepared, result) } else { result }
        };
        attempt().or_else(|error| {
            if let Error::Interrupted = error {
                return Err(error);
            }
            let cause = error.to_string();
            let (message, details) = cause.split_once('\n').unwrap_or((&cause, ""));
            let mut result = TestResult::unrun(&test.name, Verdict::JudgeError, message.to_owned());
            result.validation.explanation = (!details.is_empty()).then(|| details.to_owned());
            result.validation.for_student = Some(Verdict::JudgeError.words().to_owned());
            Ok(result)
        })
    }

    pub(crate) fn result(&self, name: &str, sample: TestData) -> Result<TestResult, Error> {
        let (Trial { outcome, validation, parting }, attempts) = self.run(sample)?;
        let (verdict, validation, kept) = match validation {
            Some(validation) => (Verdict::of(&validation), validation, Excerpt::MOST_BYTES),
            None => {
                let (verdict, message) = self.explain(&outcome, parting)?;
                (verdict, Validation { message, ..Validation::default() }, FAILED_OUTPUT_BYTES)
            }
        };
        let has_failed = verdict != Verdict::Accepted;
        Ok(TestResult {
            cpu: outcome.cpu,
            wall: outcome.wall,
            memory: outcome.memory,
            attempts,
            validation,
            stderr: if has_failed { self.program.executable.stderr_excerpt(&outcome) } else { String::new() },
            output: self.jury.options.keep_data.then(|| Excerpt::up_to(&outcome.stdout, kept)),
            ..TestResult::unrun(name, verdict, String::new())
        })
    }

    fn explain(&self, outcome: &Outcome, parting: Option<Parting>) -> Result<(Verdict, String), Error> {
        let failure = failure(&self.program.executable.measurements(outcome), &self.limits);
        let (verdict, message) =
            failure.ok_or_else(|| Error::Failed("the output was not validated".into()))?;
        if verdict == Verdict::RunTimeError {
            self.program.rule_out_toolchain(outcome)?;
        }
        let cause = match (outcome.ending, parting) {
            (Ending::Exceeded(Limit::Wall), Some(Parting::Flood)) => {
                "it wrote far more than the interactor has read"
            }
            (Ending::Exceeded(Limit::Wall), Some(Parting::GuestLeft)) => {
                "it and the interactor were waiting for each other; flush the output after each line"
            }
            _ => return Ok((verdict, message)),
        };
        Ok((verdict, format!("stopped after {}, idle: {cause}", show_time(self.limits.wall))))
    }

    /// The trial that counts, and the number of them that it took.
    fn run(&self, sample: TestData) -> Result<(Trial, u32), Error> {
        let try_out = |limits: Limits| self.jury.try_out(&self.program.executable, limits, sample, false);
        let mut lenient = self.limits;
        if self.is_lenient {
            lenient.cpu += margin(self.limits.cpu);
        }
        let first = {
            let _shared = CORES.read().unwrap_or_else(PoisonError::into_inner);
            try_out(lenient)?
        };
        // The interactor's rejection stands, and the judge has then killed the submission itself.
        let is_rejected = first.parting == Some(Parting::HostLeft)
            && first.validation.as_ref().is_some_and(|validation| !validation.accepted);
        if is_rejected || !is_doubtful(first.outcome.ending, first.outcome.cpu, self.limits.cpu) {
            return Ok((first, 1));
        }
        drop(first);
        let _alone = CORES.write().unwrap_or_else(PoisonError::into_inner);
        Ok((try_out(self.limits)?, 2))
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
