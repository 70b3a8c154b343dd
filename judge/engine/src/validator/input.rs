//! Runs a problem's input validators.

use judge_sandbox::{Ending, Outcome};

use crate::build::{BuiltProgram, Programs};
use crate::error::{Error, Result};
use crate::hash::Tree;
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
    let Some(checks) = &settings.input_checks else {
        let own = program.arguments.iter().chain(settings.input_arguments.of(&program.sources.location));
        let outcome = built.run(own.chain(&settings.arguments), settings.files.as_ref(), data.input)?;
        return expect_valid(programs, built, &outcome, name);
    };
    for (_, arguments) in checks.iter().filter(|(validator, _)| *validator == id) {
        expect_valid(programs, built, &run_with_file(built, arguments, data.input)?, name)?;
    }
    Ok(())
}

/// Gives the input on standard input, and also as a file if one of the `arguments` is `{input}`.
fn run_with_file(built: &BuiltProgram, arguments: &[String], input: &[u8]) -> Result<Outcome> {
    const FILE: &str = "input.txt";
    if arguments.iter().all(|word| word != "{input}") {
        return built.run(arguments, None, input);
    }
    let command =
        built.executable.command_in_new_folder(&Tree::from([(FILE.to_owned(), input.to_vec())]), &[])?;
    let filled = arguments.iter().map(|word| if word == "{input}" { FILE } else { word });
    command.with_arguments(filled).run(input, built.program.limits)
}

fn expect_valid(programs: &Programs, built: &BuiltProgram, outcome: &Outcome, name: &str) -> Result<()> {
    let program = built.program;
    let cause = match outcome.ending {
        Ending::Exited(42) => return Ok(()),
        Ending::Exited(0) if programs.problem.validation.zero_means_valid => return Ok(()),
        Ending::Exited(0) => format!("{}, where 42 means valid", built.failure(outcome)),
        Ending::Exceeded(_) => built.failure(outcome),
        _ => format!("{} rejects this input", program.title()),
    };
    let printed = text::shorten(outcome.stdout.trim_ascii(), 512, 512);
    let cause = format!("{cause}\n{printed}").trim_end().to_owned();
    Err(Error::file(name, built.with_stderr(cause, outcome)))
}
