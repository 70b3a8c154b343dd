use std::path::{Path, PathBuf};

use judge_engine::internal::{self, Context};
use judge_engine::{Error, Judgement, Verdict};
use judge_report::{html, json};

use super::{Status, reports};
use crate::arguments::{Global, Judging, ProblemName};
use crate::terminal::{self, Progress};

const EXAMPLES: &str = "\
Examples:
  judge compare sliding-tree old.cpp new.cpp --seeds 100-199
  judge compare sokoban a.py b.cpp c.rs --data microban.sok --html compare.html

The exit status is 0 whichever is better, and 1 if a submission does not compile.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// Source files, folders or zips
    #[arg(required = true, value_name = "SUBMISSION", num_args = 1..=64)]
    submissions: Vec<PathBuf>,
    /// Write a page with plots, as one HTML file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Judging")]
    judging: Judging,
}

pub(crate) fn run(arguments: Arguments, global: &Global) -> Result<Status, Error> {
    let paths: Vec<&Path> = arguments.submissions.iter().map(PathBuf::as_path).collect();
    arguments.html.iter().try_for_each(|page| reports::check_path(page, &paths))?;
    let config = global.config()?;
    let problem = arguments.problem.load()?;
    let options = arguments.judging.options()?;
    let comparison = Progress::during(|listener| {
        internal::compare(&Context::new(Some(&config), &problem, &options, listener).hiding(&paths), &paths)
    })?;
    reports::write(arguments.html.as_deref(), || Ok(html::comparison_page(&problem, &comparison)))?;
    global.print(|| json::comparison(problem.id(), &comparison), || terminal::comparison(&comparison))?;

    let mut judgements = comparison.contestants.iter().map(|one| &one.judgement);
    Ok(if judgements.clone().any(|judgement| judgement.verdict == Verdict::JudgeError) {
        Status::JudgesFailure
    } else if judgements.all(Judgement::has_compiled) {
        Status::Done
    } else {
        Status::Rejected
    })
}
