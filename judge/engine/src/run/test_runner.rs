//! Runs one test and gives it its verdict. A run that a busy machine may have spoilt is repeated.

use judge_sandbox::{Ending, InteractionEnd, Limit, Limits, Outcome};

use super::context::Context;
use super::cores;
use super::execute::{Execution, OutputIs, execute};
use super::folder::Batches;
use super::prepared_suite::{Part, PreparedTest};
use super::script::{ScriptRunner, Sequences};
use crate::build::Runnable;
use crate::error::{Error, Result};
use crate::plugin::Validation;
use crate::problem::{Action, TestData};
use crate::results::{Excerpt, TestResult, Verdict};
use crate::scoring::{busy_wait, failure, is_crash};
use crate::text;
use crate::units::show_time;

/// A run that fails has often printed without end, so only this much of its output is kept.
const FAILED_OUTPUT_BYTES: usize = 2048;

#[derive(Clone, Copy)]
pub(crate) struct TestRunner<'a, 'c> {
    pub(crate) context: &'a Context<'c>,
    pub(crate) program: &'a Runnable<'a>,
    pub(crate) batches: &'a Batches,
    pub(crate) sequences: &'a Sequences,
    pub(crate) limits: Limits,
    /// Whether a run that misses the time limit narrowly is repeated.
    pub(crate) retries_near_misses: bool,
}

impl TestRunner<'_, '_> {
    /// Whatever goes wrong on the judge's side becomes the verdict `JE`, so that the other tests still run.
    pub(crate) fn run(&self, test: &PreparedTest) -> Result<TestResult> {
        let cause = match self.try_run(test) {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => error.to_string(),
            result => return result,
        };
        let (message, details) = cause.split_once('\n').unwrap_or((&cause, ""));
        let mut result = TestResult::unrun(&test.name, Verdict::JudgeError, message.to_owned());
        result.validation.explanation = (!details.is_empty()).then(|| details.to_owned());
        result.validation.for_student = Some(Verdict::JudgeError.words().to_owned());
        Ok(result)
    }

    fn try_run(&self, test: &PreparedTest) -> Result<TestResult> {
        if let Some(cause) = &test.facts.validator_failure {
            return Err(Error::Failed(cause.clone()));
        }
        if let Action::Unit(case) = &test.settings.action {
            return self.batches.result(
                self.context.problem,
                &self.program.executable,
                test,
                case,
                self.limits,
            );
        }
        if let Action::Script(step) = &test.settings.action {
            let Self { context, program, limits, retries_near_misses, .. } = *self;
            let result = ScriptRunner { context, program, limits, retries_near_misses }
                .result(step, self.sequences)?;
            return Ok(TestResult { name: test.name.clone(), ..result });
        }
        let input = test.input()?;
        let answer = test.answer()?;
        let data = TestData { input: &input, answer: answer.as_deref(), settings: &test.settings };
        if self.program.is_outputs() {
            return self.check_handed_in(test, data);
        }
        let result = self.run_on(&test.name, data);
        // The files for the working folder are read anew for each run.
        if test.settings.files.is_some() { test.if_unchanged(Part::Input, result) } else { result }
    }

    /// Checks the file that was handed in for a test of an output-only task.
    fn check_handed_in(&self, test: &PreparedTest, data: TestData) -> Result<TestResult> {
        let names = test.named_files().map_or(&[][..], |files| &files.output_names);
        let output = self.program.executable.file_called(names).map(text::cleaned);
        let validation = match &output {
            Some(output) => self.context.validate(data, output, &"the validator")?,
            None => Validation {
                message: format!("there is no file {}", names.join(" or ")),
                ..Validation::default()
            },
        };
        let result = TestResult::unrun(&test.name, Verdict::of(&validation), String::new());
        let output = self.context.options.keep_data.then(|| Excerpt::of(&output.unwrap_or_default()));
        Ok(TestResult { validation, output, ..result })
    }

    pub(crate) fn run_on(&self, name: &str, data: TestData) -> Result<TestResult> {
        let (Execution { outcome, validation, interaction_end }, attempts) = self.execute_fairly(data)?;
        let (verdict, validation, kept) = match validation {
            Some(validation) => (Verdict::of(&validation), validation, Excerpt::MOST_BYTES),
            None => {
                let (verdict, message) = self.explain(&outcome, interaction_end)?;
                (verdict, Validation { message, ..Validation::default() }, FAILED_OUTPUT_BYTES)
            }
        };
        let has_failed = verdict != Verdict::Accepted;
        Ok(TestResult {
            cpu: outcome.cpu,
            wall: outcome.wall,
            memory: outcome.memory,
            attempts,
            busy_wait: busy_wait(&outcome, &self.limits),
            validation,
            stderr: if has_failed { self.program.executable.stderr_excerpt(&outcome) } else { String::new() },
            output: self.context.options.keep_data.then(|| Excerpt::up_to(&outcome.stdout, kept)),
            is_plain_crash: Some(verdict == Verdict::RunTimeError && is_crash(outcome.ending)),
            ..TestResult::unrun(name, verdict, String::new())
        })
    }

    /// Gives the verdict of a run that failed, and its cause.
    fn explain(&self, outcome: &Outcome, end: Option<InteractionEnd>) -> Result<(Verdict, String)> {
        let failure = failure(&self.program.executable.measurements(outcome), &self.limits);
        let (verdict, message) =
            failure.ok_or_else(|| Error::Failed("the output was not validated".into()))?;
        if verdict == Verdict::RunTimeError {
            self.program.rule_out_toolchain(outcome)?;
        }
        let cause = match end.filter(|_| outcome.ending == Ending::Exceeded(Limit::Wall)) {
            Some(InteractionEnd::Backlog) => "it wrote far more than the interactor has read",
            Some(InteractionEnd::SubmissionFirst) => {
                "it and the interactor were waiting for each other; flush the output after each line"
            }
            _ => return Ok((verdict, message)),
        };
        Ok((verdict, format!("stopped after {}, idle: {cause}", show_time(self.limits.wall))))
    }

    /// Gives the execution that counts, and the number of attempts that it took.
    fn execute_fairly(&self, data: TestData) -> Result<(Execution, u32)> {
        let run =
            |limits| execute(self.context, &self.program.executable, limits, data, OutputIs::ToBeChecked);
        let lenient = if self.retries_near_misses { cores::lenient(self.limits) } else { self.limits };
        let first = cores::shared(|| run(lenient))?;
        // The interactor's rejection stands, and the judge has then killed the submission itself.
        let is_rejected = first.interaction_end == Some(InteractionEnd::InteractorFirst)
            && first.validation.as_ref().is_some_and(|validation| !validation.accepted);
        if is_rejected || !cores::is_doubtful(&first.outcome, self.limits.cpu) {
            return Ok((first, 1));
        }
        drop(first);
        Ok((cores::alone(|| run(self.limits))?, 2))
    }
}
