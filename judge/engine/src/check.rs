//! Validating one output and solving one input, with no submission to run.

use std::time::Duration;

use crate::text::DATA_LIMIT;
use crate::{Document, Error, Fault, Problem, Validation, Verdict, show_size};

/// The result of checking one output.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Check {
    /// `AC`, `WA`, or `OLE` for an output too large to read.
    pub verdict: Verdict,
    /// What the validator found.
    pub validation: Validation,
    /// What it found in the answer, if one was given.
    pub reference: Option<Validation>,
}

/// The reference's answer to one input.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution {
    /// The text of an answer file.
    pub answer: Vec<u8>,
    /// What the validator says of it.
    pub validation: Validation,
}

/// Validates `output`. A malformed input or a wrong `answer` is an error.
pub fn check(
    problem: &Problem,
    input: &Document,
    output: &Document,
    answer: Option<&Document>,
) -> Result<Check, Error> {
    let clean = read_input(problem, input)?;
    let reference = answer.map(|answer| review_answer(problem, &clean, answer)).transpose()?;
    let Ok(output) = output.bytes() else {
        let message = format!("the output is larger than the {} that can be checked", show_size(DATA_LIMIT));
        return Ok(Check {
            verdict: Verdict::OutputLimit,
            validation: Validation { message, ..Validation::default() },
            reference,
        });
    };
    let answer = answer.map(Document::bytes).transpose()?;
    let validation =
        problem.validator.validate(&clean, answer, output).map_err(|fault| fault.about(input.name()))?;
    Ok(Check { verdict: Verdict::of(&validation), validation, reference })
}

/// Runs the reference, which is bounded by work unless it is given a time limit.
pub fn solve(problem: &Problem, input: &Document, time_limit: Option<Duration>) -> Result<Solution, Error> {
    run_reference(problem, &read_input(problem, input)?, time_limit)?
        .map_err(|fault| fault.about(input.name()))
}

pub(crate) fn read_input(problem: &Problem, input: &Document) -> Result<Vec<u8>, Error> {
    problem.validator.read_input(input.bytes()?).map_err(|fault| fault.about(input.name()))
}

/// The inner error is the solver's, which the caller may put up with.
pub(crate) fn run_reference(
    problem: &Problem,
    input: &[u8],
    time_limit: Option<Duration>,
) -> Result<Result<Solution, Fault>, Error> {
    Ok(problem.solver()?.solve(input, time_limit).and_then(|answer| {
        match problem.validator.validate(input, Some(&answer), &answer)? {
            validation if validation.accepted => Ok(Solution { answer, validation }),
            wrong => Err(Fault::Failed(format!("the reference's answer is wrong: {}", wrong.message))),
        }
    }))
}

/// An answer that its own validator rejects would mislead everyone, so it is an error.
pub(crate) fn review_answer(problem: &Problem, input: &[u8], answer: &Document) -> Result<Validation, Error> {
    let bytes = answer.bytes()?;
    match problem.validator.validate(input, Some(bytes), bytes).map_err(|fault| fault.about(answer.name()))? {
        validation if validation.accepted => Ok(validation),
        wrong => Err(Error::file(answer.name(), format!("this answer is itself wrong: {}", wrong.message))),
    }
}
