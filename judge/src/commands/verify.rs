use std::path::PathBuf;

use judge_engine::internal::{self, Context};
use judge_engine::{Error, Problem};
use judge_report::json;

use super::Status;
use crate::arguments::{Global, Limiting, Machine};
use crate::puzzles;
use crate::terminal::{self, Progress};

const EXAMPLES: &str = "\
Examples:
  judge verify my-problem        one that `judge new` made
  judge verify hello/ guess.zip  packages of Kattis, Polygon, CMS and other judges
  judge verify contest.toml      every problem of a set

The exit status is 1 if there is a fault. Warnings do not count.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Problems by their ids or paths, or files that list a set of them
    #[arg(required = true, value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    #[command(flatten)]
    limiting: Limiting,
    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let config = global.config()?;
    let catalog = puzzles::catalog();
    let mut options = arguments.machine.options(true)?;
    arguments.limiting.apply(&mut options);
    let mut problems: Vec<Problem> = Vec::new();
    for name in &arguments.problems {
        match catalog.find_set(name)? {
            Some(set) => {
                set.teams.as_deref().map(judge_classroom::read_teams).transpose()?;
                problems.extend(set.members.into_iter().map(|member| member.problem));
            }
            None => problems.push(catalog.find(name)?),
        }
    }
    let mut verifications = Vec::new();
    for problem in &problems {
        let verification = Progress::during(|listener| {
            internal::verify(&Context::new(Some(&config), problem, &options, listener))
        })?;
        if !global.json {
            let gap = if verifications.is_empty() { "" } else { "\n" };
            terminal::print(&format!("{gap}{}", terminal::verification(&verification)))?;
        }
        verifications.push(verification);
    }
    if global.json {
        terminal::print(&json::verifications(&verifications))?;
    }
    let is_sound = verifications.iter().all(|verification| verification.faults.is_empty());
    Ok(if is_sound { Status::Done } else { Status::Rejected })
}
