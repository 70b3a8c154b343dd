//! A file for each command.

pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod doctor;
pub(crate) mod generate;
pub(crate) mod grade;
mod list;
mod reports;
pub(crate) mod run;
pub(crate) mod show;
pub(crate) mod solve;

use std::path::Path;

use judge_engine::{Document, Error};

use crate::Status;
use crate::arguments::{Arguments, Command};

pub(crate) fn run(Arguments { command, global }: Arguments) -> Result<Status, Error> {
    match command {
        Command::Run(arguments) => run::run(arguments, &global),
        Command::Grade(arguments) => grade::run(arguments, &global),
        Command::Check(arguments) => check::run(&arguments, &global),
        Command::Solve(arguments) => solve::run(&arguments, &global),
        Command::Gen(arguments) => generate::run(&arguments, &global),
        Command::List => list::run(&global),
        Command::Show(arguments) => show::run(&arguments, &global),
        Command::Doctor(arguments) => doctor::run(&arguments, &global),
        Command::Completions(arguments) => completions::run(&arguments),
    }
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
