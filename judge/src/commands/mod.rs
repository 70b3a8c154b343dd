//! Each command has a file with its arguments and its `run`. This file has what several of them use.

pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod completions;
pub(crate) mod doctor;
pub(crate) mod export;
pub(crate) mod generate;
pub(crate) mod grade;
pub(crate) mod list;
pub(crate) mod listen;
pub(crate) mod new;
mod reports;
pub(crate) mod run;
pub(crate) mod serve;
pub(crate) mod show;
pub(crate) mod similar;
pub(crate) mod solve;
pub(crate) mod standings;
pub(crate) mod stress;
pub(crate) mod submit;
pub(crate) mod test;
pub(crate) mod token;
pub(crate) mod verify;
pub(crate) mod worker;

use std::fs;
use std::path::Path;

use judge_engine::internal::{self, Context};
use judge_engine::{Config, Document, Error, Options, Problem, Selection, Verdict};

use crate::arguments::{Global, Machine};
use crate::terminal::{self, Progress};

/// The exit statuses, which are the same for every command.
#[derive(Clone, Copy)]
pub(crate) enum Status {
    /// The submission was accepted, or the command did its job.
    Done = 0,
    /// The submission was judged and not accepted, or a check found a fault.
    Rejected = 1,
    CallersMistake = 2,
    JudgesFailure = 3,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Done,
            Verdict::JudgeError => Self::JudgesFailure,
            _ => Self::Rejected,
        }
    }
}

/// Does `work` for a command that has no submission. Only a problem with programs of its own needs the config.
fn with_context<T>(
    problem: &Problem,
    machine: &Machine,
    global: &Global,
    work: impl FnOnce(&Context) -> Result<T, Error>,
) -> Result<T, Error> {
    let config = problem.has_programs().then(|| global.config()).transpose()?;
    let options = machine.options(problem.has_programs())?;
    Progress::during(|listener| work(&Context::new(config.as_ref(), problem, &options, listener)))
}

/// Has the problem's unit tests listed, if it has any, so that its outline includes them.
fn discover(problem: &Problem, machine: &Machine, config: &Config) -> Result<(), Error> {
    let options = machine.options(true)?;
    Progress::during(|listener| internal::discover(&Context::new(Some(config), problem, &options, listener)))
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

/// Writes a file, and makes its folder if that is missing.
fn write(file: &Path, bytes: &[u8]) -> Result<(), Error> {
    let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, bytes));
    written.map_err(|error| Error::io(file.display(), &error))
}

/// Tells the user if the problem's own tests are about to be run, and are not what `judge gen` would make now.
fn warn_of_stale_data(problem: &Problem, options: &Options) {
    if let Selection::Own = options.tests
        && let Some(warning) = internal::stale_data(problem)
    {
        terminal::remark(&format!("warning: {warning}"));
    }
}
