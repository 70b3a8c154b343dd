//! Takes one program through one test: it prepares the folder, runs the command, and has the outcome checked.

use std::borrow::Cow;

use judge_sandbox::{InteractionEnd, Limits, Outcome};

use super::context::Context;
use crate::build::Executable;
use crate::error::Result;
use crate::plugin::Validation;
use crate::problem::TestData;
use crate::text;
use crate::validator::{Decision, Observed, interact};

pub(super) struct Execution {
    /// The outcome of the last pass, with the most time and memory that any pass used.
    pub(super) outcome: Outcome,
    /// This is `None` if the run failed.
    pub(super) validation: Option<Validation>,
    /// This is `None` unless there is an interactor.
    pub(super) interaction_end: Option<InteractionEnd>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum OutputIs {
    ToBeChecked,
    /// The program is the reference, so the validator also gets its output as the answer.
    TheAnswer,
}

pub(super) fn execute(
    context: &Context,
    program: &Executable,
    limits: Limits,
    data: TestData,
    output: OutputIs,
) -> Result<Execution> {
    let checks = context.check_runner(Some(program))?;
    let settings = data.settings;
    let mut input = Cow::Borrowed(data.input);
    let mut earlier = None::<Outcome>;
    for _ in 0..context.problem.validation.passes {
        let data = TestData { input: &input, ..data };
        let command = program.command(&settings.arguments, settings.files.as_ref())?;
        let (mut outcome, so_far, interaction_end) = match checks.interactor() {
            Some(interactor) => {
                let (outcome, decision, end) = interact(interactor, &command, limits, data)?;
                (outcome, Some(decision), Some(end))
            }
            None => (command.run(data.input, limits)?, None, None),
        };
        if settings.puzzle().is_some() {
            outcome.stdout = text::clean(outcome.stdout);
        }
        if let Some(earlier) = earlier {
            outcome.cpu = outcome.cpu.max(earlier.cpu);
            outcome.wall = outcome.wall.max(earlier.wall);
            outcome.memory = outcome.memory.max(earlier.memory);
        }
        let observed = Observed { ending: outcome.ending, stdout: &outcome.stdout };
        let answer = if output == OutputIs::TheAnswer { Some(observed.stdout) } else { data.answer };
        let validation =
            match checks.apply(TestData { answer, ..data }, observed, so_far, &"the validator")? {
                Decision::RunFailed => None,
                Decision::Final(validation) => Some(validation),
                Decision::NextPass(next) => {
                    input = next.into();
                    earlier = Some(outcome);
                    continue;
                }
            };
        return Ok(Execution { outcome, validation, interaction_end });
    }
    Err(checks.too_many_passes())
}
