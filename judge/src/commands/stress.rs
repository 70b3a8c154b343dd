use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_engine::internal::{self, Context};
use judge_engine::{Counterexample, Error, Options, Seeds, StressRequest, parse_time};
use judge_report::json;

use super::Status;
use crate::arguments::{Building, Global, Limiting, Machine, ProblemName};
use crate::terminal::{self, Progress, one_line};

const EXAMPLES: &str = "\
Examples:
  judge stress cube solve.c                                     for 10 s, or until it fails
  judge stress sokoban a.py --arg boxes=2 --time 1m
  judge stress tests/ a.cpp --generator gen.py --reference slow.py  with programs of your own

A generator is given a seed and then the arguments, and prints an input.
The exit status is 1 if the submission fails.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// A source file, a folder or a zip
    submission: PathBuf,
    /// How long to search
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "10s", alias = "duration")]
    time: Duration,
    /// Try only these seeds, both ends included [default: from 0 up]
    #[arg(long, value_name = "A-B")]
    seeds: Option<Seeds>,
    /// An argument for the generator; may be repeated [default: those of the problem's tests, in turn]
    #[arg(long = "arg", value_name = "WORD", allow_hyphen_values = true)]
    arguments: Vec<String>,
    /// A program to use instead of the problem's generator
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// A submission to use instead of the problem's reference
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// The folder for the failing input [default: stress-PROBLEM]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    out: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Judging")]
    limiting: Limiting,
    #[command(flatten)]
    building: Building,
    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let config = global.config()?;
    let mut problem = arguments.problem.load()?;
    let mut options = arguments.machine.options(true)?;
    arguments.limiting.apply(&mut options);
    arguments.building.apply(&mut options);
    options.keep_data = true;
    arguments.generator.iter().for_each(|path| problem.set_generator(path));
    arguments.reference.iter().for_each(|path| problem.set_reference(path));
    let mut request = StressRequest::default();
    request.time = arguments.time;
    request.seeds = arguments.seeds.clone();
    request.arguments = arguments.arguments.clone();
    let stress = Progress::during(|listener| {
        let context =
            Context::new(Some(&config), &problem, &options, listener).hiding(&[&arguments.submission]);
        internal::stress(&context, &arguments.submission, &request)
    })?;

    let folder = arguments.out.clone().unwrap_or_else(|| format!("stress-{}", problem.id()).into());
    let save = |found: &Counterexample| {
        let input = folder.join(format!("{:04}.in", found.seed));
        let command = arguments.repetition(&input, &options, global);
        save(found, &input, &command).map(|()| (input, command))
    };
    let saved = stress.counterexample.as_ref().map(save).transpose()?;
    let saved = saved.as_ref().map(|(input, command)| (input.as_path(), command.as_str()));
    global.print(|| json::stress(problem.id(), &stress, saved), || terminal::stress(&stress, saved))?;
    Ok(stress.verdict.into())
}

impl Arguments {
    /// The command that judges the submission on the saved `input` in the same way.
    fn repetition(&self, input: &Path, options: &Options, global: &Global) -> String {
        let text = |path: &Path| {
            let text = path.to_string_lossy();
            if text.starts_with('-') { format!("./{text}") } else { text.into_owned() }
        };
        let kibibytes = options.memory_limit.map(|size| size.as_u64().div_ceil(1024));
        let flags = [
            ("--data", Some(text(input))),
            ("--time-limit", options.time_limit.map(|time| format!("{}ms", time.as_millis()))),
            ("--memory-limit", kibibytes.map(|size| format!("{size}KiB"))),
            ("--language", options.language.clone()),
            ("--entry", options.entry.as_deref().map(Path::new).map(text)),
            ("--isolation", options.isolation.map(|tier| tier.name().to_owned())),
            ("--config", global.config.as_deref().map(text)),
        ];
        let flags = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten();
        let words: Vec<String> =
            [text(&self.problem.problem), text(&self.submission)].into_iter().chain(flags).collect();
        // Quoting fails only on a NUL character, which no argument of a process can hold.
        format!("judge run {}", shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())
    }
}

/// Writes the `input`, and beside it the answer, the submission's output, and a script that repeats the failure.
fn save(found: &Counterexample, input: &Path, command: &str) -> Result<(), Error> {
    let script = format!("# {}\n{command}\n", one_line(&terminal::origin(found)));
    let output = found.result.output.as_ref().map(|output| output.text.as_bytes());
    let files = [
        ("in", Some(&found.input[..])),
        ("ans", found.answer.as_deref()),
        ("output", output),
        ("sh", Some(script.as_bytes())),
    ];
    for (ending, bytes) in files {
        let file = input.with_extension(ending);
        if let Some(bytes) = bytes {
            super::write(&file, bytes)?;
        } else if file.exists() {
            // A file that an earlier search has left would belong to another input.
            fs::remove_file(&file).map_err(|error| Error::io(file.display(), &error))?;
        }
    }
    Ok(())
}
