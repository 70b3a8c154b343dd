use judge_engine::{Error, show_size, show_time};
use judge_report::json;

use super::Status;
use crate::arguments::{Global, ProblemName};
use crate::terminal::{self, plain};

const EXAMPLES: &str = "\
Examples:
  judge show sokoban
  judge show cube --harness c > main.c   the rest of the program, which includes solve.c";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// Print the source that completes a function-only submission in this language instead
    #[arg(long, value_name = "LANGUAGE", conflicts_with = "json")]
    harness: Option<String>,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let config = global.config()?;
    let problem = arguments.problem.load()?;
    let text = if let Some(language) = &arguments.harness {
        plain(&problem.harness_source(language, &format!("solve.{language}"))?)
    } else if global.json {
        json::problem(&problem, &config)?
    } else {
        let limits = problem.limits(&config);
        let time =
            if problem.infers_time_limit() { "an inferred limit".to_owned() } else { show_time(limits.cpu) };
        let memory = show_size(limits.memory);
        let output = show_size(limits.output);
        plain(&format!(
            "{}\n\n## Limits\n\nEach test has {time} of CPU time, {memory} of memory and {output} of output.\n",
            problem.statement()?.trim_end()
        ))
    };
    terminal::print(&text)?;
    Ok(Status::Done)
}
