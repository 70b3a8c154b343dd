use std::num::NonZeroUsize;
use std::path::PathBuf;

use judge_classroom::{Platform, SimilarityRequest, find_similar};
use judge_engine::Error;

use super::Status;
use crate::arguments::{Global, one_of};
use crate::terminal::{self, Progress};

const EXAMPLES: &str = "\
Examples:
  judge similar class.zip                          the pairs that are most alike
  judge similar class.zip --out lab3               and a page that shows them side by side
  judge similar class.zip --base starter/          without the code that you gave out
  judge similar class.zip --archive last-year.zip  also against an earlier year

A high similarity is a reason to read two hand-ins, and no proof of copying. No mark is changed.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A download as `judge grade` takes it: from a platform, or a folder or file per student; zipped or not
    hand_ins: PathBuf,
    /// The starter code, which does not count: a file, a folder or a zip; may be repeated
    #[arg(long, value_name = "PATH")]
    base: Vec<PathBuf>,
    /// The hand-ins of an earlier year, which are compared only with this year's; may be repeated
    #[arg(long = "archive", value_name = "PATH")]
    archives: Vec<PathBuf>,
    /// How many pairs to keep; 0 keeps all
    #[arg(long, value_name = "N", default_value_t = 100)]
    top: usize,
    /// The folder for similar.html; if the class was graded into it, shared wrong outputs are shown too
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    out: Option<PathBuf>,
    /// How HAND_INS is laid out [default: recognised]
    #[arg(long, value_parser = one_of(Platform::ALL, Platform::id))]
    platform: Option<Platform>,
}

pub(crate) fn run(arguments: Arguments, global: &Global) -> Result<Status, Error> {
    let Arguments { hand_ins, base, archives, top, out, platform } = arguments;
    let request = SimilarityRequest { hand_ins, base, archives, top: NonZeroUsize::new(top), out, platform };
    let config = global.config()?;
    let report = Progress::during(|_| find_similar(&config, &request))?;
    if global.json {
        terminal::print_pieces(report.json().map(Ok))?;
    } else {
        terminal::print(&terminal::similar(&report))?;
    }
    Ok(Status::Done)
}
