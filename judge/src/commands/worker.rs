//! `judge worker`, and what `judge serve` shares with it.

use std::io::IsTerminal;

use judge_engine::Error;
use judge_server::Database;

use super::Status;
use crate::arguments::{Global, Machine, Storing};
use crate::puzzles;

const EXAMPLES: &str = "\
Examples:
  judge worker --database postgres://judge@db/judge
  PGPASSWORD=... judge worker --database 'postgres://judge@db/judge?sslmode=verify-full' -j 8

It gets the server's problems through the database, and needs only the compilers.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    running: Running,
}

const JOBS_HELP: &str =
    "Submissions to judge at once, and tests to run among them [default: the number of cores]";

#[derive(clap::Args)]
#[command(mut_arg("jobs", |jobs| jobs.help(JOBS_HELP)))]
pub(crate) struct Running {
    #[command(flatten)]
    storing: Storing,
    #[command(flatten)]
    machine: Machine,
    /// How the log on standard error is written [default: text at a terminal, else json]
    #[arg(long, value_name = "FORM", value_parser = ["text", "json"])]
    log: Option<String>,
    /// Also log every request that succeeds, and every claim
    #[arg(long)]
    verbose: bool,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    arguments.running.run(global, false, |machine, _| judge_server::work(machine))
}

impl Running {
    /// Sets up the log and the database, and does `work`. A signal is the normal way to end it, and so no error.
    pub(crate) fn run(
        &self,
        global: &Global,
        may_create: bool,
        work: impl FnOnce(&judge_server::Machine, &Database) -> Result<(), Error>,
    ) -> Result<Status, Error> {
        let as_json = self.log.as_ref().map_or(!std::io::stderr().is_terminal(), |form| form == "json");
        let _log = judge_server::start_log(as_json, self.verbose);
        let config = global.config()?;
        let database = self.storing.open(may_create)?;
        let options = self.machine.options(true)?;
        let machine = judge_server::Machine::new(database.clone(), config, puzzles::catalog(), options);
        match machine.and_then(|machine| work(&machine, &database)) {
            Ok(()) | Err(Error::Interrupted) => Ok(Status::Done),
            Err(error) => Err(error),
        }
    }
}
