use std::path::PathBuf;

use judge_engine::Error;
use judge_engine::internal::{self, Context, Export, ExportRequest, PackageVersion};
use judge_report::json;

use super::Status;
use crate::arguments::{Global, Limiting, Machine, ProblemName};
use crate::terminal::{Progress, count, one_line};

const EXAMPLES: &str = "\
Examples:
  judge export lab4 --out lab4.zip                          a package of the version 2025-09
  judge export lab4 --out lab4.zip --pass-fail              one without points, as BAPCtools needs it
  judge export lab4 --out out/lab4 --format 2023-07-draft   one that Kattis's problemtools reads";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// The package's folder, or a file whose name ends in .zip or .kpp; nothing is overwritten
    #[arg(long, value_name = "DIR|FILE.zip", value_hint = clap::ValueHint::AnyPath)]
    out: PathBuf,
    /// The version of the package format
    #[arg(long, value_name = "VERSION", default_value = "2025-09")]
    format: Format,
    /// Leave out the points, so that a submission has to pass every test
    #[arg(long)]
    pass_fail: bool,
    #[command(flatten)]
    limiting: Limiting,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(name = "2025-09")]
    Modern,
    #[value(name = "2023-07-draft")]
    Draft,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let problem = arguments.problem.load()?;
    let config = global.config()?;
    let mut options = arguments.machine.options(true)?;
    arguments.limiting.apply(&mut options);
    super::warn_of_stale_data(&problem, &options);
    let request = ExportRequest {
        out: &arguments.out,
        version: match arguments.format {
            Format::Modern => PackageVersion::Modern,
            Format::Draft => PackageVersion::Draft,
        },
        pass_fail: arguments.pass_fail,
        puzzle_validator: puzzle_validator(problem.validator_name()),
    };
    let export = Progress::during(|listener| {
        internal::export(&Context::new(Some(&config), &problem, &options, listener), &request)
    })?;
    global.print(|| json::export(&export), || summary(&export))?;
    Ok(Status::Done)
}

/// The program that does the work of the built-in validator with this name on another judge.
fn puzzle_validator(name: &str) -> Option<&'static str> {
    match name {
        "cube" => Some(include_str!("../../../problems/validators/cube.py")),
        "sliding-tree" => Some(include_str!("../../../problems/validators/sliding-tree.py")),
        "sokoban" => Some(include_str!("../../../problems/validators/sokoban.py")),
        _ => None,
    }
}

fn summary(export: &Export) -> String {
    let kind = if export.is_scoring { "scoring" } else { "pass-fail" };
    let tests = count(export.tests, "test");
    let examples = count(export.examples, "example");
    let mut lines =
        vec![format!("{}: a {kind} package of {}, with {tests} and {examples}", export.out, export.version)];
    if !export.losses.is_empty() {
        lines.extend([String::new(), "Not carried over as it is:".to_owned()]);
        lines.extend(export.losses.iter().map(|loss| format!("- {}: {}", loss.part, loss.message)));
    }
    if !export.warnings.is_empty() {
        lines.push(String::new());
        lines.extend(export.warnings.iter().map(|warning| format!("warning: {warning}")));
    }
    lines.iter().map(|line| one_line(line) + "\n").collect()
}
