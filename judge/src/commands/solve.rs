use std::path::PathBuf;
use std::time::Duration;

use judge_engine::{Error, internal, parse_time};
use judge_report::json;

use super::Status;
use crate::arguments::{Global, Machine, ProblemName};
use crate::terminal;

const EXAMPLES: &str = "\
Examples:
  echo 5 GOWWYORRGGBWRWBOBOYGYRYB | judge solve cube
  judge solve sliding-tree 0007.in --time-limit 3s
  judge solve sokoban level.txt --time-limit 10s -j 4

The exit status is 2 for an input that has no solution, and 3 when the solver gives up.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("jobs", |jobs| jobs.help("Threads for the Sokoban solver [default: 1]")))]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// The input; - is standard input
    #[arg(default_value = "-")]
    input: PathBuf,
    /// Search for this long, such as 3s [default: a fixed amount of work, so that every machine gives the same answer]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let problem = arguments.problem.load()?;
    let input = super::read(&arguments.input)?;
    let solution = super::with_context(&problem, &arguments.machine, global, |context| {
        internal::solve(context, &input, arguments.time_limit)
    })?;
    let text = || terminal::plain(&String::from_utf8_lossy(&solution.answer));
    global.print(|| json::solution(&solution), text)?;
    Ok(Status::Done)
}
