use std::path::PathBuf;

use judge_engine::internal::Tie;
use judge_engine::{Error, HandIn};
use judge_report::internal::{Record, print};
use judge_server::{Client, Service};

use super::Status;
use crate::arguments::{Building, Global};
use crate::terminal::{self, Progress};

const EXAMPLES: &str = "\
Examples:
  export JUDGE_SERVER=https://judge.example.org JUDGE_TOKEN=judge_...
  judge submit cube solve.c
  judge submit sokoban project/ --json

It prints and exits as `judge run` does. If it is stopped, the submission is still judged.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The id of one of the server's problems
    problem: String,
    /// A source file, a folder or a zip
    submission: PathBuf,
    /// The server's address
    #[arg(long, value_name = "URL", env = "JUDGE_SERVER")]
    #[arg(default_value_t = format!("http://{}", Service::default().listen))]
    server: String,
    /// Your token. Others on this machine can read a command line, but not the variable
    #[arg(long, env = "JUDGE_TOKEN", hide_env_values = true)]
    token: String,
    /// Print the address of its page as soon as it is stored, and do not wait for the result
    #[arg(long)]
    no_wait: bool,
    #[command(flatten)]
    building: Building,
}

#[derive(serde::Serialize)]
struct Receipt {
    id: i64,
    page: String,
}

pub(crate) fn run(arguments: Arguments, global: &Global) -> Result<Status, Error> {
    let client = Client::new(&arguments.server, &arguments.token)?;
    let mut hand_in = HandIn::default();
    hand_in.language = arguments.building.language;
    hand_in.entry = arguments.building.entry;
    let id = client.submit(&arguments.problem, &arguments.submission, hand_in)?;
    if arguments.no_wait {
        let page = client.page(id);
        terminal::print(&if global.json { print(Receipt { id, page }) } else { page + "\n" })?;
        return Ok(Status::Done);
    }
    terminal::remark_if_terminal(&format!("submitted: {}", client.page(id)));
    let result = Progress::during(|listener| client.follow(id, listener))?;
    let record = Record::read(&result)?;
    if let Some(tie) = record.tie() {
        return Err(Error::file(arguments.submission.display(), format!("{tie}{}", Tie::ADVICE)));
    }
    let judgement = record.into_judgement()?;
    if global.json {
        terminal::print(&format!("{result:#}\n"))?;
    } else {
        terminal::print_judgement(&judgement)?;
    }
    Ok(judgement.summary().verdict.into())
}
