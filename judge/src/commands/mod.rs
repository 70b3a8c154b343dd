//! A file for each command.

pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod completions;
pub(crate) mod doctor;
pub(crate) mod generate;
pub(crate) mod grade;
mod list;
pub(crate) mod new;
mod reports;
pub(crate) mod run;
pub(crate) mod serve;
pub(crate) mod show;
pub(crate) mod solve;
pub(crate) mod stress;
pub(crate) mod submit;
pub(crate) mod token;
pub(crate) mod verify;
pub(crate) mod worker;

use std::path::Path;

use judge_engine::{Document, Error, Jury, Problem};

use crate::Status;
use crate::arguments::{Arguments, Command, Global, Machine};
use crate::terminal::Progress;

pub(crate) fn run(Arguments { command, global }: Arguments) -> Result<Status, Error> {
    match command {
        Command::Run(arguments) => run::run(arguments, &global),
        Command::Grade(arguments) => grade::run(arguments, &global),
        Command::Check(arguments) => check::run(&arguments, &global),
        Command::Solve(arguments) => solve::run(&arguments, &global),
        Command::Gen(arguments) => generate::run(&arguments, &global),
        Command::New(arguments) => new::run(&arguments, &global),
        Command::Verify(arguments) => verify::run(&arguments, &global),
        Command::Stress(arguments) => stress::run(&arguments, &global),
        Command::Compare(arguments) => compare::run(arguments, &global),
        Command::Serve(arguments) => serve::run(arguments, &global),
        Command::Worker(arguments) => worker::run(&arguments, &global),
        Command::Token(arguments) => token::run(&arguments, &global),
        Command::Submit(arguments) => submit::run(arguments, &global),
        Command::List => list::run(&global),
        Command::Show(arguments) => show::run(&arguments, &global),
        Command::Doctor(arguments) => doctor::run(&arguments, &global),
        Command::Completions(arguments) => completions::run(&arguments),
    }
}

/// Does `work` for a command that has no submission. Only a problem with programs of its own needs the config.
fn with_jury<T>(
    problem: &Problem,
    machine: &Machine,
    global: &Global,
    work: impl FnOnce(&Jury) -> Result<T, Error>,
) -> Result<T, Error> {
    let config = problem.has_programs().then(|| global.config()).transpose()?;
    let options = machine.options(problem.has_programs())?;
    Progress::during(|listener| work(&Jury::new(config.as_ref(), problem, &options, listener)))
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// Reads a file, or standard input for `-`.
fn read(path: &Path) -> Result<Document, Error> {
    if is_standard_input(path) {
        Document::read("standard input", std::io::stdin().lock())
    } else {
        Document::open(path)
    }
}

/// Tells the user if the problem's own tests are about to be run, and are not what `judge gen` would make now.
fn warn_of_stale_data(problem: &judge_engine::Problem, options: &judge_engine::Options) {
    if let judge_engine::Selection::Own = options.tests
        && let Some(warning) = judge_engine::internal::stale_data(problem)
    {
        crate::terminal::remark(&format!("warning: {warning}"));
    }
}
