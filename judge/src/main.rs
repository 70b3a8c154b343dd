//! The `judge` command. This crate alone joins the puzzles to the engine.

mod arguments;
mod commands;
mod interrupt;
mod puzzles;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use judge_engine::{Error, Verdict};

/// The exit statuses, which are the same for every command.
#[derive(Clone, Copy)]
enum Status {
    /// Accepted, or the command did its job.
    Done = 0,
    /// Judged and not accepted, or a check found a fault.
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

fn main() -> ExitCode {
    judge_engine::serve_if_supervisor();
    let arguments = arguments::Arguments::parse();
    let status = match std::panic::catch_unwind(|| commands::run(arguments)) {
        Ok(Ok(status)) => status,
        Ok(Err(Error::Interrupted)) => interrupt::die(),
        Ok(Err(error)) => {
            terminal::complain(&error.to_string());
            if error.is_callers_mistake() { Status::CallersMistake } else { Status::JudgesFailure }
        }
        Err(_) => {
            terminal::complain("this is a bug in judge, and no fault of the submission");
            Status::JudgesFailure
        }
    };
    ExitCode::from(status as u8)
}
