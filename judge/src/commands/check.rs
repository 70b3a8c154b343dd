use std::path::PathBuf;

use judge_engine::{Error, internal};
use judge_report::json;

use super::{Status, is_standard_input, read, with_context};
use crate::arguments::{Global, Machine, ProblemName};
use crate::{puzzles, terminal};

const EXAMPLES: &str = "\
Examples:
  judge check sokoban map.txt moves.txt
  ./a.out < 0007.in | judge check sliding-tree 0007.in - --answer 0007.ans";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// The test's input; - is standard input
    input: PathBuf,
    /// The output to validate; - is standard input
    output: PathBuf,
    /// The reference's answer, to compare the output with or to show beside it
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Read a Sokoban solution in run-length notation, such as 3r2(ul)
    #[arg(long, alias = "rle")]
    run_length: bool,
    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let problem = arguments.problem.load()?;
    let files = [&arguments.input, &arguments.output].into_iter().chain(&arguments.answer);
    if files.filter(|file| is_standard_input(file)).count() > 1 {
        return Err(Error::Request("only one of the files can be standard input (-)".to_owned()));
    }
    let input = read(&arguments.input)?;
    let mut output = read(&arguments.output)?;
    if arguments.run_length {
        output = puzzles::expand_run_length(&problem, output, &arguments.output)?;
    }
    let answer = arguments.answer.as_deref().map(read).transpose()?;
    let check = with_context(&problem, &arguments.machine, global, |context| {
        internal::check(context, &input, &output, answer.as_ref())
    })?;
    global.print(|| json::check(&check), || terminal::check(&check))?;
    Ok(check.verdict.into())
}
