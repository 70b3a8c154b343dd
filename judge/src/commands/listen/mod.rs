mod http;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use judge_engine::Error;
use judge_engine::internal::ReceivedProblem;
use judge_report::json;

use self::http::Refusal;
use super::Status;
use crate::arguments::Global;
use crate::terminal;

/// The extension sends each problem to all of these ports. Those of the most widely used editors come last, so that
/// the judge does not keep one from starting.
const PORTS: [u16; 7] = [10043, 10042, 6174, 4244, 1327, 10045, 27121];

const EXAMPLES: &str = "\
Examples:
  judge listen                           until Ctrl-C
  judge listen round5/ --once            one problem, or all of one contest
  judge listen --template ~/cp/main.cpp  with a copy of this file in each folder

Open a problem or a contest in the browser, and click the button of the extension Competitive Companion.
Then run `judge test` on your source in the problem's folder.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Where to make the problems' folders [default: the working folder]
    #[arg(value_hint = clap::ValueHint::DirPath)]
    folder: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: the first free one that the extension sends to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// A file to copy into each new folder; may be repeated
    #[arg(long = "template", value_name = "FILE")]
    templates: Vec<PathBuf>,
    /// End after one problem, or after all the problems of one contest
    #[arg(long)]
    once: bool,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let parent = arguments.folder.clone().unwrap_or_default();
    for template in &arguments.templates {
        judge_engine::Document::open(template)?.into_string()?;
    }
    let (listener, port) = bind(arguments.port)?;
    std::fs::create_dir_all(&parent).map_err(|error| Error::io(parent.display(), &error))?;
    let greeting = || format!("judge is listening for Competitive Companion at http://127.0.0.1:{port}\n");
    global.print(|| json::listening(port), greeting)?;

    let save = |message: Vec<u8>| {
        let problem = ReceivedProblem::parse(&message).map_err(|cause| Refusal::new(400, cause))?;
        let saved = problem.save(&parent, &arguments.templates);
        Ok((problem, saved.map_err(|error| Refusal::new(500, error.to_string()))?))
    };
    let mut received = 0;
    for (connection, message) in http::requests(listener) {
        let saved = message.and_then(save);
        http::answer(connection, saved.as_ref().err());
        match saved {
            Ok((problem, (folder, is_new))) => {
                let document = || json::received(&problem, &folder, is_new);
                global.print(document, || terminal::received(&problem, &folder, is_new))?;
                received += 1;
                if arguments.once && received >= problem.batch_size() {
                    break;
                }
            }
            Err(refusal) => terminal::remark(&format!("refused a request: {}", refusal.cause)),
        }
    }
    Ok(Status::Done)
}

fn bind(chosen: Option<u16>) -> Result<(TcpListener, u16), Error> {
    let bind = |port: u16| {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.local_addr().map(|address| (listener, address.port()))
    };
    match chosen {
        Some(port) => {
            bind(port).map_err(|error| Error::Request(format!("cannot listen on port {port}: {error}")))
        }
        None => PORTS.into_iter().find_map(|port| bind(port).ok()).ok_or_else(|| {
            let advice = "add another in the extension's options, and give it with --port";
            Error::Request(format!("none of the extension's ports is free; {advice}"))
        }),
    }
}
