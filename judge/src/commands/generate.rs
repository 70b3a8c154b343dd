use std::path::PathBuf;

use judge_engine::internal::{Context, check_test_data, generate_seeds, rebuild_test_data};
use judge_engine::{Error, Generation, Seeds};
use judge_report::json;

use super::Status;
use crate::arguments::{Global, Machine, ProblemName};
use crate::terminal::{count, plain};

const EXAMPLES: &str = "\
Examples:
  judge gen cube                                              write testdata/cube
  judge gen cube --check                                      exit 1 unless it is current
  judge gen sliding-tree --seeds 100-199 --out in/            write 0100.in, 0100.ans, ...
  judge gen sokoban --seeds 0-9 --arg boxes=5 --out in/       maps of one size
  judge gen sokoban --seeds 0-9 --arg difficulty=4 --out in/  maps of one difficulty, from 1 to 5";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// Write nothing; report the files that are missing or different
    #[arg(long, conflicts_with_all = ["seeds", "out", "no_answers", "words"])]
    check: bool,
    /// Make one test for each of these seeds, both ends included, instead of the problem's own
    #[arg(long, value_name = "A-B", requires = "out")]
    seeds: Option<Seeds>,
    /// The folder for the seeds' files
    #[arg(long, value_name = "DIR", requires = "seeds", value_hint = clap::ValueHint::DirPath)]
    out: Option<PathBuf>,
    /// Write only the seeds' inputs
    #[arg(long, requires = "seeds")]
    no_answers: bool,
    /// One argument for the generator: boxes=5 for sokoban, or any word for your own; may be repeated
    #[arg(long = "arg", value_name = "WORD", requires = "seeds")]
    words: Vec<String>,
    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let problem = arguments.problem.load()?;
    let generate = |context: &Context| match arguments.seeds.as_ref().zip(arguments.out.as_ref()) {
        Some((seeds, out)) => generate_seeds(context, seeds, &arguments.words, out, !arguments.no_answers),
        None if arguments.check => check_test_data(context),
        None => rebuild_test_data(context),
    };
    let generation = super::with_context(&problem, &arguments.machine, global, generate)?;
    global.print(|| json::generation(&generation), || plain(&summary(&generation, arguments.check)))?;
    let is_current = generation.outdated.is_empty() && generation.stray.is_empty();
    Ok(if is_current || !arguments.check { Status::Done } else { Status::Rejected })
}

fn summary(generation: &Generation, is_check: bool) -> String {
    let stray = |file| format!("{file} is not in problem.toml; list it there or remove it\n");
    let mut lines: String = generation.stray.iter().map(stray).collect();
    let files = count(generation.outdated.len(), "file");
    let state = match (generation.outdated.is_empty(), is_check) {
        (true, _) => "all current".to_owned(),
        (false, false) => format!("{files} written"),
        (false, true) => {
            lines.extend(generation.outdated.iter().map(|file| format!("{file} is missing or differs\n")));
            format!("{files} out of date; `judge gen` without --check rewrites them")
        }
    };
    format!("{lines}{}: {}, {state}\n", generation.folder, count(generation.tests, "test"))
}
