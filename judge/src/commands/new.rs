use std::fs;
use std::path::{Path, PathBuf};

use judge_engine::{Error, Generation, internal};
use judge_report::json;

use super::Status;
use crate::arguments::{Global, Machine};
use crate::puzzles;
use crate::terminal::{count, one_line};

/// The files of a new problem. Those under a kind's name go into that kind, and those under `common/` into every kind
/// that has inputs.
static TEMPLATES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

const EXAMPLES: &str = "\
Examples:
  judge new lab4                     a problem with one right answer for each input
  judge new tour --kind score        one whose outputs are better or worse
  judge new stats --kind pytest      an assignment that is graded by unit tests

The programs of the first four kinds are in Python. Any of them can be replaced by one in another language.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The folder to make, whose name is the problem's id
    #[arg(value_name = "NAME", value_hint = clap::ValueHint::DirPath)]
    folder: PathBuf,
    /// How submissions are judged
    #[arg(long, value_enum, default_value_t = Kind::Answer)]
    kind: Kind,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Kind {
    /// They are compared with the reference's answer
    Answer,
    /// A validator checks them, since several are right
    Checker,
    /// A validator gives each a score
    Score,
    /// The submission talks with an interactor
    Interactive,
    /// Unit tests in Python, with pytest
    Pytest,
    /// Unit tests in Python, with unittest
    Unittest,
    /// Unit tests in Java, with JUnit 5
    Junit,
    /// Unit tests in JavaScript, with node --test
    Node,
    /// Unit tests in Rust, with cargo test
    Cargo,
    /// Unit tests in C++, with Catch2
    Catch2,
    /// A runner of your own, which writes TAP, JUnit XML or results.json
    Runner,
    /// A program that is tested on the command line
    Command,
    /// A project in C that your Makefile builds
    Make,
}

impl Kind {
    /// Whether its tests are inputs, which a generator makes. The other kinds are assignments.
    fn has_inputs(self) -> bool {
        matches!(self, Self::Answer | Self::Checker | Self::Score | Self::Interactive)
    }
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let folder = &arguments.folder;
    let refusal = |cause: &str| Error::file(folder.display(), cause);
    let name = folder.file_name().ok_or_else(|| refusal("give the problem's folder a name"))?;
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    if folder.symlink_metadata().is_ok() && !is_empty {
        return Err(refusal("it is there already; give another name"));
    }
    let title = one_line(&name.to_string_lossy());
    let escaped_title = title.replace('\\', "\\\\").replace('"', "\\\"");
    let kind = format!("{:?}/", arguments.kind).to_lowercase();
    let has_inputs = arguments.kind.has_inputs();
    let mut files = String::new();
    for (path, bytes) in TEMPLATES {
        let common = path.strip_prefix("common/").filter(|_| has_inputs);
        let Some(path) = path.strip_prefix(&kind).or(common) else { continue };
        let title = if path.ends_with(".toml") { &escaped_title } else { &title };
        let text = String::from_utf8_lossy(bytes).replace("{{title}}", title);
        super::write(&folder.join(path), text.as_bytes())?;
        files += &format!("  {path}\n");
    }

    let problem = puzzles::catalog().find(&folder.join("problem.toml"))?;
    let generation = match has_inputs {
        true => super::with_context(&problem, &arguments.machine, global, internal::rebuild_test_data)?,
        false => {
            super::discover(&problem, &arguments.machine, &global.config()?)?;
            let mut generation = Generation::default();
            generation.folder = folder.display().to_string();
            generation.tests = problem.listed_tests()?.len();
            generation
        }
    };
    let shown = one_line(&folder.to_string_lossy());
    let tests = count(generation.tests, "test");
    let path = Path::new(if shown.starts_with('-') { "." } else { "" }).join(&shown).display().to_string();
    let path = shlex::try_quote(&path).unwrap_or_default();
    let first_step = if has_inputs { format!("  judge gen {path}\n") } else { String::new() };
    let steps = format!("Edit these, and then run:\n{first_step}  judge verify {path}\n");
    let text = || format!("Made {shown}, with {tests}:\n{files}\n{steps}");
    global.print(|| json::generation(&generation), text)?;
    Ok(Status::Done)
}
