//! Runs a problem's input validators.

use judge_sandbox::Ending;

use crate::build::Programs;
use crate::error::{Error, Result};
use crate::problem::{ProgramId, Role, TestData};
use crate::text;

/// Runs every input validator on the input called `name`, provided that they can judge an input of any origin.
pub(crate) fn validate_input(programs: &Programs, data: TestData, name: &str) -> Result<()> {
    let problem = programs.problem;
    let mut validators =
        problem.programs_in(Role::InputValidator).filter(|_| problem.validation.validates_any_input);
    validators.try_for_each(|id| run_input_validator(programs, id, data, name))
}

pub(crate) fn run_input_validator(
    programs: &Programs,
    id: ProgramId,
    data: TestData,
    name: &str,
) -> Result<()> {
    let built = programs.get(id)?;
    let program = built.program;
    let settings = data.settings;
    let arguments = program.arguments.iter().chain(settings.input_arguments.of(&program.sources.location));
    let outcome = built.run(arguments.chain(&settings.arguments), settings.files.as_ref(), data.input)?;
    let cause = match outcome.ending {
        Ending::Exited(42) => return Ok(()),
        Ending::Exited(0) if programs.problem.validation.zero_means_valid => return Ok(()),
        Ending::Exited(0) => format!("{}, where 42 means valid", built.failure(&outcome)),
        Ending::Exceeded(_) => built.failure(&outcome),
        _ => format!("{} rejects this input", program.title()),
    };
    let printed = text::shorten(outcome.stdout.trim_ascii(), 512, 512);
    let cause = format!("{cause}\n{printed}").trim_end().to_owned();
    Err(Error::file(name, built.with_stderr(cause, &outcome)))
}
