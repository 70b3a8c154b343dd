use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use judge_engine::internal::{self, Context, LooseFiles};
use judge_engine::{Config, Counterexample, Error, Options, Seeds, Stress, StressRequest, parse_time};
use judge_report::json;

use super::Status;
use crate::arguments::{Building, Global, Limiting, LooseSource, Machine, ProblemName};
use crate::terminal::{self, Progress, one_line};

const USAGE: &str = "\
judge stress [OPTIONS] <PROBLEM> <SUBMISSION>
       judge stress [OPTIONS] <GENERATOR> <SLOW> <FAST>";

const EXAMPLES: &str = "\
Examples:
  judge stress gen.py slow.py fast.cpp                          without a problem
  judge stress cube solve.c                                     for 10 s, or until it fails
  judge stress sokoban a.py --arg boxes=2 --time 1m
  judge stress tests/ a.cpp --generator gen.py --reference slow.py  with programs of your own

A generator is given a seed and then the arguments, and prints an input.
The exit status is 1 if the submission fails.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = USAGE)]
pub(crate) struct Arguments {
    #[command(flatten)]
    problem: ProblemName,
    /// A source file, a folder or a zip
    submission: PathBuf,
    /// The source to test, if there is no problem; the first two are then a generator and a slow, right solution
    #[arg(conflicts_with_all = ["generator", "reference", "entry"])]
    fast: Option<PathBuf>,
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
    /// The folder for the failing input [default: stress-PROBLEM, or that of FAST]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    out: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Judging")]
    limiting: Limiting,
    #[command(flatten)]
    building: Building,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten, next_help_heading = "Without a problem")]
    loose: LooseSource,
}

/// A search, with the saved input of its failure and the command that repeats that.
struct Report {
    problem: String,
    stress: Stress,
    saved: Option<(PathBuf, String)>,
}

pub(crate) fn run(arguments: &Arguments, global: &Global) -> Result<Status, Error> {
    let config = global.config()?;
    let mut options = arguments.machine.options(true)?;
    arguments.limiting.apply(&mut options);
    arguments.building.apply(&mut options);
    options.keep_data = true;
    let Report { problem, stress, saved } = match &arguments.fast {
        Some(fast) => arguments.search_loose_files(fast, &config, &options, global)?,
        None => arguments.search_problem(&config, &options, global)?,
    };
    let saved = saved.as_ref().map(|(input, command)| (input.as_path(), command.as_str()));
    let shows_outputs = arguments.fast.is_some();
    global.print(
        || json::stress(&problem, &stress, saved),
        || terminal::stress(&stress, saved, shows_outputs),
    )?;
    Ok(stress.verdict.into())
}

impl Arguments {
    fn request(&self) -> StressRequest {
        let mut request = StressRequest::default();
        request.time = self.time;
        request.seeds = self.seeds.clone();
        request.arguments = self.arguments.clone();
        request
    }

    fn search_problem(&self, config: &Config, options: &Options, global: &Global) -> Result<Report, Error> {
        if let Some(option) = self.loose.words().first() {
            return Err(Error::Request(format!("{option} is only for `judge stress GENERATOR SLOW FAST`")));
        }
        let mut problem = self.problem.load()?;
        self.generator.iter().for_each(|path| problem.set_generator(path));
        self.reference.iter().for_each(|path| problem.set_reference(path));
        let stress = Progress::during(|listener| {
            let context = Context::new(Some(config), &problem, options, listener).hiding(&[&self.submission]);
            internal::stress(&context, &self.submission, &self.request())
        })?;

        let folder = self.out.clone().unwrap_or_else(|| format!("stress-{}", problem.id()).into());
        let save = |found: &Counterexample| {
            let input = folder.join(format!("{:04}.in", found.seed));
            let words =
                vec![word(&self.problem.problem), word(&self.submission), "--data".to_owned(), word(&input)];
            let command = repetition("run", words, options, global);
            save(found, &input, &command).map(|()| (input, command))
        };
        let saved = stress.counterexample.as_ref().map(save).transpose()?;
        Ok(Report { problem: problem.id().to_owned(), stress, saved })
    }

    fn search_loose_files(
        &self,
        fast: &Path,
        config: &Config,
        options: &Options,
        global: &Global,
    ) -> Result<Report, Error> {
        let files = LooseFiles { generator: &self.problem.problem, slow: &self.submission, fast };
        let stress = Progress::during(|listener| {
            internal::stress_loose_files(
                config,
                options,
                &self.loose.options(),
                files,
                &self.request(),
                listener,
            )
        })?;
        let folder = self.out.as_deref().or(fast.parent()).unwrap_or(Path::new(""));
        let save = |found: &Counterexample| {
            let input = internal::save_failure(found, fast, folder)?;
            let words = [vec![word(fast), word(&input)], self.loose.words()].concat();
            Ok::<_, Error>((input, repetition("test", words, options, global)))
        };
        let saved = stress.counterexample.as_ref().map(save).transpose()?;
        Ok(Report {
            problem: fast.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            stress,
            saved,
        })
    }
}

/// The `command` with these `words`, and with the options that make it judge as the search has done.
fn repetition(command: &str, mut words: Vec<String>, options: &Options, global: &Global) -> String {
    let kibibytes = options.memory_limit.map(|size| size.as_u64().div_ceil(1024));
    let flags = [
        ("--time-limit", options.time_limit.map(|time| format!("{}ms", time.as_millis()))),
        ("--memory-limit", kibibytes.map(|size| format!("{size}KiB"))),
        ("--language", options.language.clone()),
        ("--entry", options.entry.as_deref().map(Path::new).map(word)),
        ("--isolation", options.isolation.map(|tier| tier.name().to_owned())),
        ("--config", global.config.as_deref().map(word)),
    ];
    words.extend(flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?])).flatten());
    // Quoting fails only on a NUL character, which no argument of a process can hold.
    format!("judge {command} {}", shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())
}

/// Writes a path so that it is not taken for an option.
fn word(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') { format!("./{text}") } else { text.into_owned() }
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
