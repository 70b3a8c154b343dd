//! Each subcommand is one benchmark, and works in a temporary folder. `docs/development.md` has their figures.

mod check;
mod class;
mod compile;
mod grade;
mod run;
mod samples;
mod serve;
mod similar;
mod sliding_tree;
mod sokoban;
mod starts;
mod support;
mod unit_tests;
mod verify;

use std::path::PathBuf;

use clap::Parser;

/// Measures the judge beside a peer. Give programs and files by their absolute paths.
#[derive(Parser)]
enum Benchmark {
    /// The cost of one more test, beside a bare start and bubblewrap
    Run { bwrap: String },
    /// Grading a class, beside a shell loop
    Grade { bash: String },
    /// Tests and classes in Python, Java and Node, beside bare starts and a shell loop
    Starts(starts::Options),
    /// The service under load, on both databases
    Serve { wrk: String, pgbench: PathBuf },
    /// Runs through Judge0's API, one by one and in batches, on both databases, beside bare starts of the program
    Runs(serve::runs::Options),
    /// Every page of a large course, on both databases, beside a style sheet that the server only has to send
    Course { initdb: PathBuf },
    /// A real contest from its event feed, replayed fast before many viewers, beside a style sheet
    Contest(serve::contest::Options),
    /// Verifying a package, beside problemtools
    Verify {
        verifyproblem: String,
        /// Measure only this package: compiled, custom or python
        #[arg(long)]
        only: Option<String>,
    },
    /// A whole run of a short program, beside its compiler alone
    Compile { gpp: String, javac: String },
    /// From saving a C++ file to the verdicts on its samples, beside g++ followed by `oj test`
    Samples(samples::Options),
    /// A run of 50 unit tests, beside pytest and beside JUnit's console launcher, which is given by its class path
    UnitTests { python: String, javac: String, java: String, launcher: String },
    /// Validating an output, beside cmp
    Check { cmp: String },
    /// The average precision of ranked copies, beside the package dolos-lib and JPlag's published scores
    SimilarPrecision { dolos: String, emse25_sm: PathBuf, ir_plag: PathBuf },
    /// Comparing a class, beside the package dolos-lib
    SimilarSpeed { dolos: String, emse25_sm: PathBuf },
    /// The sliding-tree reference, beside another solver or a .tsv file of its scores
    SlidingTree { baseline: String },
    /// The Sokoban reference on files of levels, beside Festival if --peer names it
    Sokoban {
        #[arg(long)]
        peer: Option<PathBuf>,
        #[arg(required = true)]
        levels: Vec<PathBuf>,
    },
}

fn main() -> support::Fallible<()> {
    // Cargo adds `--bench` to the arguments.
    let benchmark = Benchmark::parse_from(std::env::args_os().filter(|argument| argument != "--bench"));
    let folder = tempfile::tempdir()?;
    std::env::set_current_dir(&folder)?;
    match benchmark {
        Benchmark::Run { bwrap } => run::measure(&bwrap),
        Benchmark::Grade { bash } => grade::measure(&bash),
        Benchmark::Starts(options) => starts::measure(options),
        Benchmark::Serve { wrk, pgbench } => serve::measure(&wrk, &pgbench),
        Benchmark::Runs(options) => serve::runs::measure(options),
        Benchmark::Course { initdb } => serve::course::measure(&initdb),
        Benchmark::Contest(options) => serve::contest::measure(options),
        Benchmark::Verify { verifyproblem, only } => verify::measure(&verifyproblem, only.as_deref()),
        Benchmark::Compile { gpp, javac } => compile::measure(&gpp, &javac),
        Benchmark::Samples(options) => samples::measure(options),
        Benchmark::UnitTests { python, javac, java, launcher } => {
            unit_tests::measure(&python, &javac, &java, &launcher)
        }
        Benchmark::Check { cmp } => check::measure(&cmp),
        Benchmark::SimilarPrecision { dolos, emse25_sm, ir_plag } => {
            similar::precision::measure(&dolos, &emse25_sm, &ir_plag)
        }
        Benchmark::SimilarSpeed { dolos, emse25_sm } => similar::speed::measure(&dolos, &emse25_sm),
        Benchmark::SlidingTree { baseline } => sliding_tree::measure(&baseline),
        Benchmark::Sokoban { peer, levels } => sokoban::measure(peer.as_deref(), &levels),
    }
}
