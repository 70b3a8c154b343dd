//! The command line. Each command's own arguments are in its file under `commands`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use judge_engine::{Config, Error, Isolation};

use crate::commands::{check, completions, doctor, generate, run, show, solve};

const AFTER_HELP: &str = "\
Examples:
  judge list                             the problems
  judge show cube                        one statement
  judge run cube solve.c                 judge a submission
  judge check sokoban map.txt moves.txt  validate one output
  judge doctor                           what works on this machine

Exit status:
  0  accepted, or the command did its job
  1  not accepted, or a check found a fault
  2  the caller's mistake: arguments, a missing or malformed file, a broken problem
  3  the judge's own failure";

/// Compiles a program, runs it under limits, validates its output and compares it with a reference solver
#[derive(Parser)]
#[command(name = "judge", version, after_help = AFTER_HELP, max_term_width = 110)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) global: Global,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Judge a submission: compile it once, run every test, validate and score
    Run(run::Arguments),
    /// Validate one output
    Check(check::Arguments),
    /// Print the reference solver's answer
    Solve(solve::Arguments),
    /// Make a problem's test data, or check that it is current
    Gen(generate::Arguments),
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

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Global {
    /// Print the result as one JSON document
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Languages, limits and confinement, for run, list, show and doctor [default: config.toml in the working folder, if there is one]
    #[arg(long, global = true, value_name = "FILE", env = "JUDGE_CONFIG", hide_env_values = true)]
    config: Option<PathBuf>,
}

impl Global {
    pub(crate) fn config(&self) -> Result<Config, Error> {
        Config::load(
            self.config.as_deref().or_else(|| Some(Path::new("config.toml")).filter(|file| file.exists())),
        )
    }
}

#[derive(Args)]
pub(crate) struct Tier {
    /// What confines the submission; with none, it has all your rights [default: the strongest that works]
    #[arg(long, value_name = "TIER", value_parser = tier_parser())]
    pub(crate) isolation: Option<Isolation>,
}

fn tier_parser() -> impl TypedValueParser<Value = Isolation> {
    PossibleValuesParser::new(Isolation::ALL.iter().map(|tier| tier.name()))
        .try_map(|name| Isolation::ALL.iter().copied().find(|tier| tier.name() == name).ok_or("unknown tier"))
}

#[derive(Args)]
pub(crate) struct ProblemName {
    /// A problem's id (see `judge list`) or the path of its folder
    problem: PathBuf,
}

impl ProblemName {
    pub(crate) fn load(&self) -> Result<judge_engine::Problem, Error> {
        crate::puzzles::catalog().find(&self.problem)
    }
}
