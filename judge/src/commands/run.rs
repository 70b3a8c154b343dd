use std::path::PathBuf;

use judge_engine::internal::sources_at;
use judge_engine::{Error, Listener, judge_spooled};
use judge_report::json;

use super::Status;
use super::reports::Reports;
use crate::arguments::{Global, Judging, ProblemName};
use crate::terminal::{self, Progress};

const EXAMPLES: &str = "\
Examples:
  judge run cube solve.c                        the problem's own tests
  judge run sokoban hand-in.zip --json          a zip or a folder, with the result as JSON
  judge run sliding-tree a.cpp --seeds 100-199  other inputs from the generator
  judge run sokoban Main.java --data maps/      your own inputs
  judge run sokoban a.py --html report.html     with a page that replays the moves

The submission and its compiler are confined. `judge doctor` shows how.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// A source file, a folder or a zip
    submission: PathBuf,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    reports: Reports,
}

pub(crate) fn run(arguments: Arguments, global: &Global) -> Result<Status, Error> {
    let Arguments { problem, submission, judging, reports } = arguments;
    reports.check(&submission)?;
    let attempt = || {
        let config = global.config()?;
        let mut problem = problem.load()?;
        problem.withhold(&submission);
        let mut options = judging.options()?;
        options.keep_data = reports.are_wanted();
        super::warn_of_stale_data(&problem, &options);
        let judge = |listener: Listener| judge_spooled(&config, &problem, &submission, &options, listener);
        let sources =
            if reports.show_sources() { sources_at(&submission, &config, &options) } else { Vec::new() };
        Progress::during(judge).map(|judgement| (problem, judgement, sources))
    };
    let (problem, judgement, sources) =
        attempt().or_else(|error| reports.write_error(&error, &submission).and(Err(error)))?;
    reports.write(&problem, &judgement, &sources)?;
    if global.json {
        terminal::print_pieces(json::spooled_judgement(&judgement))?;
    } else {
        terminal::print_judgement(&judgement)?;
    }
    Ok(judgement.summary().verdict.into())
}
