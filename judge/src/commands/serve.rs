use std::io::IsTerminal;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;

use judge_engine::Error;
use judge_engine::internal::ContestFile;
use judge_report::internal::{Versioned, compact};
use judge_server::{Database, Role, Service};

use super::Status;
use super::worker::Running;
use crate::arguments::Global;
use crate::{puzzles, terminal};

const EXAMPLES: &str = "\
Examples:
  judge serve                                     the bundled problems and this folder's, kept in judge.db
  judge serve lab4 different.zip                  only these
  judge serve contest.toml                        a live contest, with a clock and a scoreboard
  judge serve --database postgres://judge@db/judge --no-worker
  judge serve --api judge0 --api jobe             also stand in for Judge0 and for CodeRunner's Jobe

`judge token add NAME --role teacher` makes the token to sign in with.
It has no TLS of its own: for other machines, put a reverse proxy before it.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The problems to serve, by id or path, or a contest's file [default: all of `judge list`]
    problems: Vec<PathBuf>,
    /// The host and port to listen on; port 0 is any free one
    #[arg(long, value_name = "ADDR", default_value_t = Service::default().listen)]
    listen: String,
    /// Judge nothing here, and leave that to `judge worker`
    #[arg(long)]
    no_worker: bool,
    /// The submissions that a student may make in a minute
    #[arg(long, value_name = "N", default_value_t = Service::default().rate)]
    rate: NonZeroU32,
    /// Show students each other's names in the standings
    #[arg(long)]
    names_in_standings: bool,
    /// The address under which Canvas or Moodle reaches it [default: the one that it listens on]
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// Do not let students run a program on an input of their own
    #[arg(long)]
    no_own_input: bool,
    /// Also speak this protocol, under /judge0 or /jobe; it can be given twice
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    api: Vec<Api>,
    /// Let Judge0's callbacks go to this host, or host:port; it can be given several times
    #[arg(long, value_name = "HOST", value_delimiter = ',', requires = "api")]
    callback_host: Vec<String>,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Api {
    Judge0,
    Jobe,
}

#[derive(serde::Serialize)]
struct Serving {
    url: String,
}

pub(crate) fn run(arguments: Arguments, global: &Global) -> Result<Status, Error> {
    let mut service = Service::default();
    service.listen = arguments.listen;
    service.contest = contest_among(&arguments.problems)?;
    service.problems = arguments.problems;
    service.rate = arguments.rate;
    service.has_worker = !arguments.no_worker;
    service.names_in_standings = arguments.names_in_standings;
    service.public_url = arguments.public_url;
    service.allows_own_input = !arguments.no_own_input;
    service.has_judge0_api = arguments.api.contains(&Api::Judge0);
    service.has_jobe_api = arguments.api.contains(&Api::Jobe);
    service.callback_hosts = arguments.callback_host;
    arguments.running.run(global, true, |machine, database| {
        judge_server::serve(machine, &service, |address| {
            let url = format!("http://{address}");
            terminal::print(&match global.json {
                true => compact(Versioned::new(Serving { url })) + "\n",
                false => format!("judge is serving at {url}\n{}", first_steps(database, &service)?),
            })
        })
    })
}

/// Reads a contest's file before anything is started, so that a mistake in it is named at once.
fn contest_among(paths: &[PathBuf]) -> Result<Option<Arc<ContestFile>>, Error> {
    let catalog = puzzles::catalog();
    for path in paths {
        match judge_server::read_contest(&catalog, path)? {
            Some(_) if paths.len() > 1 => {
                return Err(Error::file(
                    path.display(),
                    "a contest is served alone; list all its problems in its file",
                ));
            }
            Some(contest) => return Ok(Some(contest)),
            None => {}
        }
    }
    Ok(None)
}

/// A token is shown only to someone at a terminal, and never written to a log.
fn first_steps(database: &Database, service: &Service) -> Result<String, Error> {
    let is_contest = service.contest.is_some();
    // A contest's teams have got their accounts by now.
    let is_set_up = database.accounts()?.iter().any(|account| !is_contest || account.role == Role::Teacher);
    let name = if is_contest { "jury" } else { "teacher" };
    Ok(if is_set_up {
        String::new()
    } else if std::io::stdout().is_terminal() {
        let token = database.add_token(name, Some(Role::Teacher))?;
        format!("Sign in there as the {name}, with this token. It is shown only once.\n\n  {token}\n\n")
    } else if is_contest {
        "It has no jury yet. Make an account with: judge token add NAME --role teacher\n".to_owned()
    } else {
        "It has no account yet. Make one with: judge token add NAME --role teacher\n".to_owned()
    })
}
