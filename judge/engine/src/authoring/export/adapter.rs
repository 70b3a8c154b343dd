//! Puts programs of any protocol under `adapter.py`, which speaks that of the format.

use serde::Serialize;

use super::folders::ScoreUse;
use super::programs::{Bundle, PortableProgram, script};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored::base_name;
use crate::problem::{Program, Protocol, Report, Scale};

const ADAPTER: &str = include_str!("scripts/adapter.py");
const PROTOCOLS: &str = include_str!("scripts/protocols.py");

#[derive(Default)]
pub(super) struct Adapter {
    programs: Bundle,
    listed: Vec<Listed>,
}

/// One program in `steps.json`.
#[derive(Serialize)]
struct Listed {
    folder: String,
    role: &'static str,
    protocol: &'static str,
    arguments: Vec<String>,
    takes_test_arguments: bool,
}

impl Adapter {
    /// Adds a program whose `files` have the scripts `build` and `run`. It is a validator, an interactor or a manager.
    pub(super) fn add(
        &mut self,
        role: &'static str,
        protocol: Protocol,
        own_arguments: &[String],
        files: Tree,
    ) {
        let paths: &[&str] = match protocol {
            Protocol::Icpc => &["{input}", "{answer}", "{feedback}"],
            Protocol::Testlib => &["{input}", "{output}", "{answer}"],
            Protocol::Templated(_) => &[],
        };
        let folder = format!("{}-{role}", self.listed.len() + 1);
        self.programs.add(&folder, files);
        self.listed.push(Listed {
            folder,
            role,
            protocol: protocol_name(protocol),
            arguments: paths.iter().map(|&path| path.to_owned()).chain(own_arguments.to_vec()).collect(),
            takes_test_arguments: !paths.is_empty(),
        });
    }

    pub(super) fn finish(self) -> Result<Tree> {
        let steps =
            serde_json::to_string_pretty(&self.listed).map_err(|error| Error::Failed(error.to_string()))?;
        let mut files = self.programs.finish();
        files.insert("adapter.py".to_owned(), ADAPTER.into());
        files.insert("protocols.py".to_owned(), PROTOCOLS.into());
        files.insert("steps.json".to_owned(), (steps + "\n").into());
        files.insert("run".to_owned(), script("exec python3 -B \"$here/adapter.py\" \"$@\"\n"));
        Ok(files)
    }
}

/// The name of the function in `protocols.py`.
fn protocol_name(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::Icpc => "icpc",
        Protocol::Testlib | Protocol::Templated(Report::Testlib) => "testlib",
        Protocol::Templated(Report::Cms) => "cms",
        Protocol::Templated(Report::Percent) => "percent",
        Protocol::Templated(Report::ScoreFile) => "score_file",
        Protocol::Templated(Report::Status) => "status",
        Protocol::Templated(Report::ZeroOrOne) => "zero_or_one",
        Protocol::Templated(Report::Coci) => "coci",
        Protocol::Templated(Report::Hydro) => "hydro",
        Protocol::Templated(Report::Output) => "output",
    }
}

/// A program cannot give a score unless its sources have the words that its protocol needs for one.
pub(super) fn may_give_scores(validator: &PortableProgram) -> bool {
    let words: &[&str] = match validator.program.protocol {
        Protocol::Icpc => &["score"],
        Protocol::Testlib | Protocol::Templated(Report::Testlib | Report::Hydro | Report::Coci) => {
            &["quitp", "points", "_pc", "partial"]
        }
        Protocol::Templated(Report::Status | Report::ZeroOrOne | Report::Output) => &[],
        Protocol::Templated(Report::Cms | Report::Percent | Report::ScoreFile) => return true,
    };
    let mut own = validator.files.iter().filter(|(name, _)| base_name(name) != "testlib.h");
    own.any(|(_, bytes)| words.iter().any(|word| memchr::memmem::find(bytes, word.as_bytes()).is_some()))
}

/// Tells the adapter which file to write, and what to multiply a score or a share by.
pub(super) fn report_argument(scale: Scale, score_use: ScoreUse) -> String {
    let full_score = match scale {
        Scale::UpTo(most) if most > 0.0 => most,
        _ => 1.0,
    };
    match score_use {
        ScoreUse::MustBeFull if matches!(scale, Scale::UpTo(_) | Scale::Share) => {
            format!("report=full,{},1", 1.0 / full_score)
        }
        ScoreUse::Ignored | ScoreUse::MustBeFull => "report=nothing".to_owned(),
        ScoreUse::Share => format!("report=score_multiplier.txt,{},1", 1.0 / full_score),
        ScoreUse::ShareOf(points) => format!("report=score.txt,{},{points}", points / full_score),
        ScoreUse::Times(factor) => format!("report=score.txt,{factor},{factor}"),
    }
}

/// Tells the adapter what a test is worth, if the `program` asks for that.
pub(super) fn points_argument(program: &Program, scale: Scale) -> Option<String> {
    let Scale::UpTo(points) = scale else { return None };
    program.arguments.iter().any(|word| word == "{points}").then(|| format!("points={points}"))
}
