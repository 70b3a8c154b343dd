//! The command line. Each command's own arguments are in its file under `commands`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use judge_engine::{ByteSize, Config, Error, Isolation, Options, Seeds, Selection, parse_size, parse_time};

use crate::commands::{
    check, compare, completions, doctor, generate, grade, new, run, serve, show, solve, stress, submit,
    token, verify, worker,
};

const AFTER_HELP: &str = "\
Examples:
  judge list                             the problems
  judge show cube                        one statement
  judge run cube solve.c                 judge a submission
  judge grade cube class.zip --out lab3  grade a class
  judge check sokoban map.txt moves.txt  validate one output
  judge new lab4                         start a problem of your own
  judge serve                            an online judge for a class
  judge doctor                           what works on this machine

Exit status:
  0  accepted, or the command did its job
  1  not accepted, or a check found a fault
  2  the caller's mistake: arguments, a missing or malformed file, a broken problem
  3  the judge's own failure";

/// Compiles a program, runs it under limits, validates its output and compares it with a reference solver
#[derive(Parser)]
#[command(name = "judge", version, after_help = AFTER_HELP, max_term_width = 110)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) global: Global,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Judge a submission: compile it once, run every test, validate and score
    Run(run::Arguments),
    /// Grade a class: from the platform's download to the sheet to upload, with a page for each student
    Grade(grade::Arguments),
    /// Validate one output
    Check(check::Arguments),
    /// Print the reference solver's answer
    Solve(solve::Arguments),
    /// Make a problem's test data, or check that it is current
    Gen(generate::Arguments),
    /// Make a problem of your own, ready to edit
    New(new::Arguments),
    /// Check a problem: its inputs, answers, validator, example submissions and time limit
    Verify(verify::Arguments),
    /// Search generated inputs for one that a submission fails on
    Stress(stress::Arguments),
    /// Compare submissions on the same tests, and tell a difference from noise
    Compare(compare::Arguments),
    /// Run an online judge, with pages and an HTTP API
    Serve(serve::Arguments),
    /// Judge a server's submissions on this machine too
    Worker(worker::Arguments),
    /// Give out, list and revoke the tokens of a server's accounts
    Token(token::Arguments),
    /// Send a submission to a server, and wait for its result
    Submit(submit::Arguments),
    /// List the problems
    #[command(after_help = "Examples:\n  judge list\n  judge list --json")]
    List,
    /// Print a problem's statement, in Markdown
    Show(show::Arguments),
    /// Check the toolchains and the confinement on this machine
    Doctor(doctor::Arguments),
    /// Print a completion script for a shell
    Completions(completions::Arguments),
}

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
        Config::load(
            self.config.as_deref().or_else(|| Some(Path::new("config.toml")).filter(|file| file.exists())),
        )
    }
}

#[derive(Args)]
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
#[derive(Args)]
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
    /// Ctrl-C is put off until there has been time to clean up only if the command `runs_programs`.
    pub(crate) fn options(&self, runs_programs: bool) -> Result<Options, Error> {
        let mut options = Options::default();
        (options.jobs, options.isolation, options.skip_cache) =
            (self.jobs, self.tier.isolation, self.no_cache);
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
        (options.time_limit, options.memory_limit) = (self.time_limit, self.memory_limit);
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
        (options.language, options.entry) = (self.language.clone(), self.entry.clone());
    }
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
    /// An argument for the generator, such as boxes=5; may be repeated
    #[arg(long = "arg", value_name = "NAME=VALUE", requires = "seeds", conflicts_with = "data")]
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
        (options.skip_reference, options.all_tests) = (self.no_reference, self.all_tests);
        self.limiting.apply(&mut options);
        self.building.apply(&mut options);
        Ok(options)
    }
}

#[derive(Args)]
pub(crate) struct Storing {
    /// sqlite://PATH or postgres://USER@HOST/NAME
    #[arg(
        long,
        global = true,
        value_name = "URL",
        env = "JUDGE_DATABASE",
        hide_env_values = true,
        default_value = "sqlite://judge.db"
    )]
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
    /// A problem's id (see `judge list`) or its path: a folder or zip with problem.toml, an ICPC or Kattis package, or *.in and *.ans files
    pub(crate) problem: PathBuf,
}

impl ProblemName {
    pub(crate) fn load(&self) -> Result<judge_engine::Problem, Error> {
        let catalog = crate::puzzles::catalog();
        match catalog.find_set(&self.problem)? {
            Some(_) => Err(Error::file(
                self.problem.display(),
                "is a set of problems, which only `verify` and `grade` take",
            )),
            None => catalog.find(&self.problem),
        }
    }
}
