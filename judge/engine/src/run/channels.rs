//! Runs a program that reads and writes files, or that is started in two steps.

use judge_sandbox::{Ending, Limit, Limits, Outcome};

use crate::build::{Command, Executable, FileContents};
use crate::error::Result;
use crate::hash::Tree;
use crate::plugin::Validation;
use crate::validator::Decision;

/// The file that the first of two steps leaves for the second.
const MESSAGE: &str = "message.txt";

/// Runs `program` with files of these names in place of its streams. The outcome's standard output is the output
/// file. If that is missing, the decision says so.
pub(crate) fn run_with_files(
    program: &Executable,
    (input_name, output_name): (Option<&str>, Option<&str>),
    input: &[u8],
    limits: Limits,
) -> Result<(Outcome, Option<Decision>)> {
    let files = Tree::from_iter(input_name.map(|name| (name.to_owned(), input.to_vec())));
    let command = program.command_in_new_folder(&files, output_name.as_slice())?;
    let has_stdin = input_name.is_none() || program.may_use_streams();
    let mut outcome = command.run(if has_stdin { input } else { &[] }, limits)?;
    let Some(name) = output_name else { return Ok((outcome, None)) };
    let has_printed = !outcome.stdout.is_empty();
    let output = read_output(&command, name, &mut outcome, limits)?;
    if output.is_none() && program.may_use_streams() {
        return Ok((outcome, None));
    }
    let is_missing = output.is_none() && outcome.ending == Ending::Exited(0);
    outcome.stdout = output.unwrap_or_default();
    let rejection = is_missing.then(|| {
        let advice = if has_printed { "; its standard output does not count" } else { "" };
        Decision::Final(Validation {
            message: format!("it wrote no file {name}{advice}"),
            ..Validation::default()
        })
    });
    Ok((outcome, rejection))
}

/// The first step gets the input, and the second gives the output. They share the limit on CPU time.
pub(crate) fn run_in_two_steps(program: &Executable, input: &[u8], limits: Limits) -> Result<Outcome> {
    let command = program.command_in_new_folder(&Tree::new(), &[MESSAGE])?.with_arguments(["0", MESSAGE]);
    let mut first = command.run(input, limits)?;
    let message = read_output(&command, MESSAGE, &mut first, limits)?;
    if first.ending != Ending::Exited(0) {
        return Ok(first);
    }
    let files = Tree::from([(MESSAGE.to_owned(), message.unwrap_or_default())]);
    let mut second =
        program.command_in_new_folder(&files, &[])?.with_arguments(["1", MESSAGE]).run(&[], limits)?;
    second.cpu += first.cpu;
    second.wall += first.wall;
    second.memory = second.memory.max(first.memory);
    if second.cpu > limits.cpu && !matches!(second.ending, Ending::Exceeded(_)) {
        second.ending = Ending::Exceeded(Limit::Cpu);
    }
    Ok(second)
}

/// Reads a file that the run has written. If it is too large, the `outcome` is changed to say so.
fn read_output(
    command: &Command,
    name: &str,
    outcome: &mut Outcome,
    limits: Limits,
) -> Result<Option<Vec<u8>>> {
    Ok(match command.written(name, limits.output)? {
        FileContents::Bytes(bytes) => Some(bytes),
        FileContents::TooLarge => {
            outcome.ending = Ending::Exceeded(Limit::Output);
            None
        }
        FileContents::Missing | FileContents::NoPlainFile => None,
    })
}
