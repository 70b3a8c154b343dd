//! Takes one program through one test: it prepares the folder, runs the command, and has the outcome checked.

use std::borrow::Cow;

use judge_sandbox::{InteractionEnd, Limits, Outcome};

use super::channels::{run_in_two_steps, run_with_files};
use super::context::Context;
use crate::build::Executable;
use crate::error::Result;
use crate::plugin::Validation;
use crate::problem::{Channel, TestData};
use crate::text;
use crate::validator::{CheckRunner, Decision, Observed, communicate, interact};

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
    let first_pass = data;
    let mut input = Cow::Borrowed(data.input);
    let mut earlier = None::<Outcome>;
    for _ in 0..context.problem.validation.passes {
        let data = TestData { input: &input, ..data };
        let Some(Pass { mut outcome, so_far, interaction_end }) =
            run_pass(&context.problem.submissions.channel, &checks, program, limits, data)?
        else {
            // The interactor keeps its files from pass to pass, so all passes are repeated.
            drop(checks);
            return execute(context, program, limits, first_pass, output);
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

/// One run of the program, whose output is yet to be checked.
struct Pass {
    outcome: Outcome,
    /// What an interactor has decided, or the judge for lack of an output.
    so_far: Option<Decision>,
    interaction_end: Option<InteractionEnd>,
}

/// It gives `None` if the test must be repeated, which the program then does with a fresh start.
fn run_pass(
    channel: &Channel,
    checks: &CheckRunner,
    program: &Executable,
    limits: Limits,
    data: TestData,
) -> Result<Option<Pass>> {
    let command = || program.command(&data.settings.arguments, data.settings.files.as_ref());
    let mut interaction_end = None;
    let (outcome, so_far) = match (channel, checks.interactor()) {
        (Channel::Manager(rules), Some(manager)) => {
            let (outcome, decision) = communicate(manager, program, *rules, limits, data)?;
            (outcome, Some(decision))
        }
        (_, Some(interactor)) => {
            let Some((outcome, decision, end)) = interact(interactor, &command()?, limits, data)? else {
                return Ok(None);
            };
            interaction_end = Some(end);
            (outcome, Some(decision))
        }
        (Channel::Files { input, output }, None) => {
            run_with_files(program, (input.as_deref(), output.as_deref()), data.input, limits)?
        }
        (Channel::TwoSteps, None) => (run_in_two_steps(program, data.input, limits)?, None),
        (_, None) => (command()?.run(data.input, limits)?, None),
    };
    Ok(Some(Pass { outcome, so_far, interaction_end }))
}
