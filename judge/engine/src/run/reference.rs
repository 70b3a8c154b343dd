//! Runs the problem's reference, and checks the answers that are stored.

use std::num::NonZeroUsize;
use std::time::Duration;

use super::context::Context;
use super::execute::{OutputIs, execute};
use crate::config::LimitChanges;
use crate::error::{Error, Result};
use crate::plugin::{Fault, Solver, Validation};
use crate::problem::{Check, Implementation, Role, TestData};
use crate::text::{self, Document};

/// The reference's answer to one input.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution {
    /// The text of an answer file.
    pub answer: Vec<u8>,
    /// What the validator says of it.
    pub validation: Validation,
}

/// The first of the problem's references that can be built on this machine.
pub(crate) fn reference<'a>(context: &Context<'a>) -> Result<&'a Implementation<dyn Solver>> {
    let mut first_error = None;
    for candidate in &context.problem.references {
        match candidate.program().and_then(|id| context.programs.get(id).err()) {
            Some(error) => first_error = first_error.or(Some(error)),
            None => return Ok(candidate),
        }
    }
    Err(first_error.unwrap_or_else(|| context.problem.lacks(Role::Reference)))
}

/// The inner error says that the reference found no right answer, which the caller may tolerate.
pub(crate) fn run_reference(context: &Context, data: TestData) -> Result<Result<Solution, Fault>> {
    run_reference_within(context, data, None, NonZeroUsize::MIN)
}

/// The reference's answer to the input called `name`, where there must be one.
pub(crate) fn reference_answer(context: &Context, data: TestData, name: &str) -> Result<Vec<u8>> {
    Ok(run_reference(context, data)?.map_err(|fault| fault.about(name))?.answer)
}

pub(super) fn run_reference_within(
    context: &Context,
    data: TestData,
    time: Option<Duration>,
    threads: NonZeroUsize,
) -> Result<Result<Solution, Fault>> {
    let solution = match reference(context)? {
        Implementation::Builtin(solver) => {
            let answer = match solver.solve_on_threads(data.input, time, threads) {
                Ok(answer) => answer,
                Err(fault) => return Ok(Err(fault)),
            };
            let validation =
                context.validate(TestData { answer: Some(&answer), ..data }, &answer, &"the validator")?;
            Solution { answer, validation }
        }
        Implementation::Program(id) => {
            let built = context.programs.get(*id)?;
            let limits = LimitChanges { time, ..LimitChanges::default() }.applied_to(built.program.limits);
            let output =
                if context.problem.has_outputs() { OutputIs::TheAnswer } else { OutputIs::ToBeChecked };
            let run = execute(context, &built.executable, limits, data, output)?;
            let Some(validation) = run.validation else {
                let cause = built.with_stderr(built.failure_under(&run.outcome, &limits), &run.outcome);
                return Ok(Err(Fault::Failed(cause)));
            };
            Solution { answer: run.outcome.stdout, validation }
        }
    };
    Ok(match &solution.validation {
        Validation { accepted: true, .. } => Ok(solution),
        wrong => Err(Fault::Failed(format!("the reference's answer is wrong: {}", wrong.message))),
    })
}

/// Validates a stored answer, unless the problem's answers need not be outputs. An answer that the validator
/// rejects would mislead everyone, so it is an error.
pub(super) fn validate_answer(
    context: &Context,
    data: TestData,
    answer: &Document,
) -> Result<Option<Validation>> {
    let bytes = answer.bytes()?;
    for check in &data.settings.checks {
        if let Check::Comparison(comparison) = check {
            comparison
                .check_expected(&text::cleaned(bytes))
                .map_err(|cause| Error::file(answer.name(), cause))?;
        }
    }
    if !context.problem.validation.answers_are_outputs || !context.problem.has_outputs() {
        return Ok(None);
    }
    match context.validate(TestData { answer: Some(bytes), ..data }, &text::cleaned(bytes), &answer.name())? {
        validation if validation.accepted => Ok(Some(validation)),
        wrong => Err(Error::file(answer.name(), format!("this answer is itself wrong: {}", wrong.message))),
    }
}
