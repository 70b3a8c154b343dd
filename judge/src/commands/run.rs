//! `judge run`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use judge_engine::{ByteSize, Error, Options, Seeds, Selection, parse_size, parse_time};
use judge_report::json;

use crate::arguments::{Global, ProblemName, Tier};
use crate::terminal::{self, Output, Progress};
use crate::{Status, interrupt};

const EXAMPLES: &str = "\
Examples:
  judge run cube solve.c                        the problem's own tests
  judge run sokoban hand-in.zip --json          a zip or a folder, with the result as JSON
  judge run sliding-tree a.cpp --seeds 100-199  other inputs from the generator
  judge run sokoban Main.java --data maps/      your own inputs

The submission and its compiler are confined. `judge doctor` shows how.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// A source file, a folder or a zip
    submission: PathBuf,
    /// Run on a folder of inputs (*.in or *.txt, with .ans files if any) instead of the problem's tests
    #[arg(long, value_name = "DIR", conflicts_with = "seeds", value_hint = clap::ValueHint::DirPath)]
    data: Option<PathBuf>,
    /// Run on inputs generated from these seeds, both ends included
    #[arg(long, value_name = "A-B")]
    seeds: Option<Seeds>,
    /// An argument for the generator, such as boxes=5; may be repeated
    #[arg(long = "arg", value_name = "NAME=VALUE", requires = "seeds", conflicts_with = "data")]
    arguments: Vec<String>,
    /// Do not run the reference solver on inputs that have no answer file
    #[arg(long)]
    no_reference: bool,
    /// CPU time for each test, such as 1.5s [default: the problem's]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Memory for each test, such as 256MiB [default: the problem's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<ByteSize>,
    /// Tests to run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// c, cpp, rust, java, python, javascript, or one from your config.toml [default: detected]
    #[arg(long)]
    language: Option<String>,
    /// The file to start from, when the submission has several programs [default: detected]
    #[arg(long, value_name = "FILE")]
    entry: Option<String>,
    #[command(flatten)]
    tier: Tier,
    /// Compile anew, and keep nothing in the cache of builds
    #[arg(long)]
    no_cache: bool,
}

pub(crate) fn run(arguments: Arguments, global: &Global) -> Result<Status, Error> {
    let (config, problem) = (global.config()?, arguments.problem.load()?);
    let mut options = Options::default();
    options.tests = match (arguments.data, arguments.seeds) {
        (Some(folder), _) => Selection::Folder(folder),
        (None, Some(seeds)) => Selection::Seeds(seeds, arguments.arguments),
        (None, None) => Selection::Own,
    };
    options.skip_reference = arguments.no_reference;
    options.time_limit = arguments.time_limit;
    options.memory_limit = arguments.memory_limit;
    options.jobs = arguments.jobs;
    options.language = arguments.language;
    options.entry = arguments.entry;
    options.isolation = arguments.tier.isolation;
    options.skip_cache = arguments.no_cache;
    options.cancel = interrupt::catch()?;

    let judgement = Progress::during(|listener| {
        judge_engine::judge_spooled(&config, &problem, &arguments.submission, &options, listener)
    })?;
    let mut output = Output::new();
    if global.json {
        json::spooled_judgement(&judgement).try_for_each(|piece| output.write(&piece?))?;
    } else {
        terminal::judgement(&judgement, &mut output)?;
    }
    output.finish()?;
    Ok(judgement.summary().verdict.into())
}
