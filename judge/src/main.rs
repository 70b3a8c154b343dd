//! The `judge` command. This crate alone joins the puzzles to the engine.

mod arguments;
mod commands;
mod interrupt;
mod puzzles;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use judge_engine::Error;

use self::arguments::Global;
use self::commands::{
    Status, check, compare, completions, doctor, export, generate, grade, list, listen, new, run, serve,
    show, similar, solve, standings, stress, submit, test, token, verify, worker,
};

const AFTER_HELP: &str = "\
Examples:
  judge list                             the problems
  judge show cube                        one statement
  judge run cube solve.c                 judge a submission
  judge test a.cpp                       run a source on the samples beside it
  judge grade cube class.zip --out lab3  grade a class
  judge similar class.zip --out lab3     find hand-ins that are alike
  judge new lab4                         start a problem of your own
  judge verify lab4                      check it, or another judge's package
  judge serve                            an online judge for a class
  judge doctor                           what works on this machine

Exit status:
  0  accepted, or the command did its job
  1  not accepted, or a check found a fault
  2  the caller's mistake: arguments, a missing or malformed file, a broken problem
  3  the judge's own failure";

/// An autograder: it judges programs, grades a class, checks problems, and runs an online judge
#[derive(Parser)]
#[command(name = "judge", version, after_help = AFTER_HELP, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// Judge a submission: compile it, run it confined on the tests, and score its outputs
    Run(run::Arguments),
    /// Run a source on the samples beside it, without a problem
    Test(test::Arguments),
    /// Take problems from the browser extension Competitive Companion, and save their samples
    Listen(listen::Arguments),
    /// Grade a class: from the platform's download to the sheet to upload, with a page for each student
    Grade(grade::Arguments),
    /// Find the hand-ins of a class that are alike, for a teacher to look at
    Similar(similar::Arguments),
    /// Validate one output
    Check(check::Arguments),
    /// Print the reference solver's answer
    Solve(solve::Arguments),
    /// Make a problem's test data, or check that it is current
    Gen(generate::Arguments),
    /// Make a problem of your own, ready to edit
    New(new::Arguments),
    /// Check a problem: its inputs, answers, validator, example submissions and time limit
    Verify(verify::Arguments),
    /// Write a problem as a Kattis package, for another judge
    Export(export::Arguments),
    /// Search generated inputs for one that a submission fails on
    Stress(stress::Arguments),
    /// Compare submissions on the same tests, and tell a difference from noise
    Compare(compare::Arguments),
    /// Run an online judge, with pages and an HTTP API
    Serve(serve::Arguments),
    /// Judge a server's submissions on this machine too
    Worker(worker::Arguments),
    /// Give out, list and revoke the tokens of a server's accounts
    Token(token::Arguments),
    /// Send a submission to a server, and wait for its result
    Submit(submit::Arguments),
    /// Compute the scoreboard of a contest from its CLICS event feed
    Standings(standings::Arguments),
    /// List the problems
    #[command(after_help = "Examples:\n  judge list\n  judge list --json")]
    List,
    /// Print a problem's statement, in Markdown
    Show(show::Arguments),
    /// Check the toolchains and the confinement on this machine
    Doctor(doctor::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
}

fn main() -> ExitCode {
    judge_engine::serve_if_supervisor();
    let arguments = Arguments::parse();
    let status = match std::panic::catch_unwind(|| dispatch(arguments)) {
        Ok(Ok(status)) => status,
        Ok(Err(Error::Interrupted)) => interrupt::die(),
        Ok(Err(error)) => {
            terminal::print_error(&error.to_string());
            if error.is_callers_mistake() { Status::CallersMistake } else { Status::JudgesFailure }
        }
        Err(_) => {
            terminal::print_error("this is a bug in judge, and no fault of the submission");
            Status::JudgesFailure
        }
    };
    ExitCode::from(status as u8)
}

fn dispatch(Arguments { command, global }: Arguments) -> Result<Status, Error> {
    match command {
        Command::Run(arguments) => run::run(arguments, &global),
        Command::Test(arguments) => test::run(&arguments, &global),
        Command::Listen(arguments) => listen::run(&arguments, &global),
        Command::Grade(arguments) => grade::run(arguments, &global),
        Command::Similar(arguments) => similar::run(arguments, &global),
        Command::Check(arguments) => check::run(&arguments, &global),
        Command::Solve(arguments) => solve::run(&arguments, &global),
        Command::Gen(arguments) => generate::run(&arguments, &global),
        Command::New(arguments) => new::run(&arguments, &global),
        Command::Verify(arguments) => verify::run(&arguments, &global),
        Command::Export(arguments) => export::run(&arguments, &global),
        Command::Stress(arguments) => stress::run(&arguments, &global),
        Command::Compare(arguments) => compare::run(arguments, &global),
        Command::Serve(arguments) => serve::run(arguments, &global),
        Command::Worker(arguments) => worker::run(&arguments, &global),
        Command::Token(arguments) => token::run(&arguments, &global),
        Command::Submit(arguments) => submit::run(arguments, &global),
        Command::Standings(arguments) => standings::run(&arguments, &global),
        Command::List => list::run(&global),
        Command::Show(arguments) => show::run(&arguments, &global),
        Command::Doctor(arguments) => doctor::run(&arguments, &global),
        Command::Completions(arguments) => completions::run(&arguments, Arguments::command()),
    }
}
