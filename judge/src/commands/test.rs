use std::path::PathBuf;

use judge_engine::Error;
use judge_engine::internal::{SampleOptions, Session};
use judge_report::json;

use super::Status;
use crate::arguments::{Global, Limiting, LooseSource, Machine};
use crate::terminal::{self, Progress};

const EXAMPLES: &str = "\
Examples:
  judge test a.cpp                   on the samples beside it
  judge test a.cpp --watch           again after each save
  judge test a.cpp --debug           with sanitizers, to find the line of a crash
  judge test a.py big.in more/       on these samples only
  judge test a.cpp --tolerance 1e-6  where numbers may be a little off

Samples are files such as 1.in and 1.out, a1.in and a1.ans, or in1.txt and out1.txt. They lie beside the source or
in a folder such as test/. Those of oj, cph and `judge listen` are found too.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A source file
    source: PathBuf,
    /// Inputs or folders of samples [default: those that are found beside the source]
    samples: Vec<PathBuf>,
    /// Run again whenever the source, a file that it includes, or a sample is saved
    #[arg(short, long)]
    watch: bool,
    /// Build with sanitizers and the library's checks, and show standard error
    #[arg(short, long)]
    debug: bool,
    /// c, cpp, rust, java, python, javascript, or one from your config.toml [default: by its ending]
    #[arg(long)]
    language: Option<String>,
    #[command(flatten)]
    loose: LooseSource,
    #[command(flatten)]
    limiting: Limiting,
    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let config = global.config()?;
    let mut options = arguments.machine.options(true)?;
    arguments.limiting.apply(&mut options);
    options.language = arguments.language.clone();
    let samples = arguments.samples.clone();
    let choices = SampleOptions { samples, is_debugging: arguments.debug, ..arguments.loose.options() };
    let source = &arguments.source;
    let run_once = |session: &Session| {
        let run = Progress::during(|listener| session.run(listener))?;
        let document = || json::sample_run(source, &run, arguments.watch);
        global.print(document, || terminal::sample_run(source, &run, arguments.debug))?;
        Ok(run.verdict.map_or(Status::Done, Status::from))
    };

    let mut session = Session::new(&config, &options, &choices, source);
    if !arguments.watch || !source.is_file() {
        return run_once(&session);
    }
    loop {
        match run_once(&session) {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            // The next save may mend it.
            Err(error) => terminal::print_error(&error.to_string()),
            Ok(_) => {}
        }
        terminal::remark_if_terminal("Waiting for a save. Ctrl-C ends this.");
        session.wait_for_change()?;
        global.print(String::new, || "\n".to_owned())?;
    }
}
