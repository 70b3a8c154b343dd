//! Judges one submission: compile, prepare the tests, run, validate, score.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::Isolation;

use crate::parallel::Workers;
use crate::round::{Attempt, Round};
use crate::suite::{Prepared, Suite, Test};
use crate::tester::Tester;
use crate::workshop::Workshop;
use crate::{
    Cancel, Config, Error, Event, Judgement, Listener, Problem, Selection, SpooledJudgement, Submission,
};

/// What differs from judging the usual way.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The tests to run.
    pub tests: Selection,
    /// A CPU time limit instead of the problem's.
    pub time_limit: Option<Duration>,
    /// A memory limit instead of the problem's.
    pub memory_limit: Option<ByteSize>,
    /// The language, instead of detecting it.
    pub language: Option<String>,
    /// The file with the entry point, instead of detecting it.
    pub entry: Option<String>,
    /// How many tests run at once; by default one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// Do not run the reference on tests that have no answer file.
    pub skip_reference: bool,
    /// The tier of confinement, instead of the config's or the strongest that works.
    pub isolation: Option<Isolation>,
    /// Neither take the build from the cache nor put it there.
    pub skip_cache: bool,
    /// Keep the start of each test's input, output and answer in its result.
    pub keep_data: bool,
    /// Ends the work early with [`Error::Interrupted`].
    pub cancel: Cancel,
}

/// Judges the file, folder or zip at `submission`. The program's `main` must have called
/// [`crate::serve_if_supervisor`].
pub fn judge(
    config: &Config,
    problem: &Problem,
    submission: &Path,
    options: &Options,
    listener: Listener,
) -> Result<Judgement, Error> {
    judge_spooled(config, problem, submission, options, listener)?.load()
}

/// Like [`judge`], for any number of tests: their results are not held in memory.
pub fn judge_spooled(
    config: &Config,
    problem: &Problem,
    path: &Path,
    options: &Options,
    listener: Listener,
) -> Result<SpooledJudgement, Error> {
    let suite = Suite::select(problem, &options.tests)?;
    let submission = Submission::read(path, config, problem, options)?;
    let workshop = Workshop::new(config, problem, options, &[path])?;
    let compiler = workshop.compiler(submission.language, listener)?;
    listener(Event::Compiling(submission.language.name()));
    let (compilation, program) = compiler.compile(&submission, problem)?;

    // Every input is checked before any is run, so that bad data is an error and never a verdict.
    let (test_count, workers) = (suite.test_count(), Workers::new(options.jobs, &options.cancel));
    let suite = &suite.prepare(&workers, listener, |test, spool| match program {
        None if test.is_generated() => Ok(Prepared::default()),
        _ => test.prepare(problem, program.is_some() && !options.skip_reference, spool),
    })?;

    listener(Event::Running(test_count));
    let attempt = program.as_ref().map(|program| {
        let tester = Tester::new(problem, program, &workshop);
        move |test: &Test, prepared: &Prepared| tester.test(test, prepared, &suite.spool)
    });
    let round = Round { problem, workshop: &workshop, suite, workers: &workers, listener };
    round.judge(&submission.language.id, compilation, attempt.as_ref().map(|run| run as Attempt))
}
