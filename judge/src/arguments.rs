//! The arguments that several commands share. Each command's own arguments are in its file under `commands`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use judge_engine::internal::SampleOptions;
use judge_engine::{ByteSize, Config, Error, Isolation, Options, Seeds, Selection, parse_size, parse_time};

use crate::terminal;

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub(crate) struct Global {
    /// Print the result as one JSON document
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Languages, limits and confinement [default: config.toml in the working folder, if there is one]
    #[arg(long, global = true, value_name = "FILE", env = "JUDGE_CONFIG", hide_env_values = true)]
    pub(crate) config: Option<PathBuf>,
}

impl Global {
    pub(crate) fn config(&self) -> Result<Config, Error> {
        let usual = Some(Path::new("config.toml")).filter(|file| file.exists());
        Config::load(self.config.as_deref().or(usual))
    }

    /// Prints a command's result in the form that was asked for.
    pub(crate) fn print(&self, json: impl Fn() -> String, text: impl Fn() -> String) -> Result<(), Error> {
        terminal::print(&if self.json { json() } else { text() })
    }
}

#[derive(Args, Default)]
pub(crate) struct Tier {
    /// What confines the submission; with none, it has all your rights [default: the strongest that works]
    #[arg(long, value_name = "TIER", value_parser = one_of(Isolation::ALL, Isolation::name))]
    pub(crate) isolation: Option<Isolation>,
}

/// Parses one of `all` by its name.
pub(crate) fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(name))
        .try_map(move |given| all.iter().copied().find(|&one| name(one) == given).ok_or("unknown name"))
}

/// The options that say how programs are run on this machine.
#[derive(Args, Default)]
pub(crate) struct Machine {
    /// Tests to run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    tier: Tier,
    /// Compile and run anew what is known from earlier, and keep nothing in the cache
    #[arg(long)]
    no_cache: bool,
}

impl Machine {
    /// If the command `runs_programs`, Ctrl-C is caught from now on, so that there is time to clean up after them.
    pub(crate) fn options(&self, runs_programs: bool) -> Result<Options, Error> {
        let mut options = Options::default();
        options.jobs = self.jobs;
        options.isolation = self.tier.isolation;
        options.skip_cache = self.no_cache;
        if runs_programs {
            options.cancel = crate::interrupt::catch()?;
        }
        Ok(options)
    }
}

#[derive(Args)]
pub(crate) struct Limiting {
    /// CPU time for each test, such as 1.5s [default: the problem's]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Memory for each test, such as 256MiB [default: the problem's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<ByteSize>,
}

impl Limiting {
    pub(crate) fn apply(&self, options: &mut Options) {
        options.time_limit = self.time_limit;
        options.memory_limit = self.memory_limit;
    }
}

#[derive(Args)]
pub(crate) struct Building {
    /// c, cpp, rust, java, python, javascript, or one from your config.toml [default: detected]
    #[arg(long)]
    pub(crate) language: Option<String>,
    /// The file to start from, when the submission has several programs [default: detected]
    #[arg(long, value_name = "FILE")]
    pub(crate) entry: Option<String>,
}

impl Building {
    pub(crate) fn apply(&self, options: &mut Options) {
        options.language = self.language.clone();
        options.entry = self.entry.clone();
    }
}

/// The options of `test` and `stress` for a source that has no problem to say how it is judged.
#[derive(Args)]
pub(crate) struct LooseSource {
    /// Let numbers differ by this much, absolutely or relatively, such as 1e-6
    #[arg(short = 'e', long, value_name = "ERROR", value_parser = parse_tolerance)]
    tolerance: Option<f64>,
    /// Let YES match yes
    #[arg(long)]
    ignore_case: bool,
    /// One more flag for the compiler, such as -DLOCAL; may be repeated
    #[arg(long = "flag", value_name = "FLAG", allow_hyphen_values = true)]
    flags: Vec<String>,
}

impl LooseSource {
    pub(crate) fn options(&self) -> SampleOptions {
        let Self { tolerance, ignore_case, flags } = self;
        SampleOptions {
            tolerance: *tolerance,
            ignores_case: *ignore_case,
            flags: flags.clone(),
            ..Default::default()
        }
    }

    /// The options that were given, as words of a command line.
    pub(crate) fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        words
            .extend(self.tolerance.iter().flat_map(|error| ["--tolerance".to_owned(), format!("{error:e}")]));
        words.extend(self.ignore_case.then(|| "--ignore-case".to_owned()));
        words.extend(self.flags.iter().flat_map(|flag| ["--flag".to_owned(), flag.clone()]));
        words
    }
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|error| (0.0..f64::INFINITY).contains(error))
        .ok_or("write a number from 0 up, like 1e-6")
}

/// The options of `run`, `grade` and `compare` that say how a submission is judged.
#[derive(Args)]
pub(crate) struct Judging {
    /// Run on a folder of inputs (*.in or *.txt, with .ans files if any), one input, or a collection of Sokoban levels, instead of the problem's tests
    #[arg(long, value_name = "PATH", conflicts_with = "seeds", value_hint = clap::ValueHint::AnyPath)]
    data: Option<PathBuf>,
    /// Run on inputs generated from these seeds, both ends included
    #[arg(long, value_name = "A-B")]
    seeds: Option<Seeds>,
    /// One argument for the generator: boxes=5 for sokoban, or any word for your own; may be repeated
    #[arg(long = "arg", value_name = "WORD", requires = "seeds", conflicts_with = "data")]
    arguments: Vec<String>,
    /// Do not run the reference solver on inputs that have no answer file
    #[arg(long)]
    no_reference: bool,
    /// Also run the tests that a failure has made pointless
    #[arg(long)]
    all_tests: bool,
    #[command(flatten)]
    limiting: Limiting,
    #[command(flatten)]
    building: Building,
    #[command(flatten)]
    machine: Machine,
}

impl Judging {
    pub(crate) fn options(self) -> Result<Options, Error> {
        let mut options = self.machine.options(true)?;
        options.tests = match (self.data, self.seeds) {
            (Some(folder), _) => Selection::Folder(folder),
            (None, Some(seeds)) => Selection::Seeds(seeds, self.arguments),
            (None, None) => Selection::Own,
        };
        options.skip_reference = self.no_reference;
        options.all_tests = self.all_tests;
        self.limiting.apply(&mut options);
        self.building.apply(&mut options);
        Ok(options)
    }
}

#[derive(Args)]
pub(crate) struct Storing {
    /// sqlite://PATH or postgres://USER@HOST/NAME
    #[arg(long, global = true, value_name = "URL", default_value = "sqlite://judge.db")]
    #[arg(env = "JUDGE_DATABASE", hide_env_values = true)]
    database: String,
}

impl Storing {
    pub(crate) fn open(&self, may_create: bool) -> Result<judge_server::Database, Error> {
        judge_server::Database::open(&self.database, may_create)
    }
}

pub(crate) fn parse_points(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|points| (0.01..=1e15).contains(points)).ok_or("write a number above 0, like 10")
}

#[derive(Args)]
pub(crate) struct ProblemName {
    /// A problem's id (see `judge list`) or its path: a folder or zip with problem.toml, *.in and *.ans files, or a package of Kattis, Polygon, CMS, TPS, DMOJ, Hydro or Library Checker
    pub(crate) problem: PathBuf,
}

impl ProblemName {
    pub(crate) fn load(&self) -> Result<judge_engine::Problem, Error> {
        let catalog = crate::puzzles::catalog();
        if catalog.find_set(&self.problem)?.is_some() {
            let cause = "is a set of problems, which only `verify` and `grade` take";
            return Err(Error::file(self.problem.display(), cause));
        }
        catalog.find(&self.problem)
    }
}
