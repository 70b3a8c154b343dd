//! Judges one submission: compile, prepare the tests, run, validate, score.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::Isolation;

use crate::suite::{Prepared, Suite};
use crate::test::Solving;
use crate::{
    Cancel, Config, Error, Event, Judgement, Jury, Listener, Problem, Seats, Selection, SpooledJudgement,
    Submission,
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
    /// Do not run the reference on tests that have no answer file, unless the validator needs an answer.
    pub skip_reference: bool,
    /// The tier of confinement, instead of the config's or the strongest that works.
    pub isolation: Option<Isolation>,
    /// Neither take the build from the cache nor put it there.
    pub skip_cache: bool,
    /// Keep the start of each test's input, output and answer in its result.
    pub keep_data: bool,
    /// Also run the tests that a failure has made pointless.
    pub all_tests: bool,
    /// Ends the work early with [`Error::Interrupted`].
    pub cancel: Cancel,
    /// The cores that several [`crate::Station`]s share, instead of `jobs`.
    pub seats: Seats,
    /// Even large tests are read only once.
    pub(crate) copies_tests: bool,
    /// The paths of the only files that may be the entry point, if there are any.
    pub(crate) entries_among: Vec<String>,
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
    let jury = Jury::new(Some(config), problem, options, listener).hiding(&[path]);
    let suite = Suite::select(problem, &options.tests)?;
    let submission = Submission::read(path, config, problem, options)?;
    jury.convene()?;
    if submission.is_undecided() {
        jury.settle_time_limit()?;
    }
    listener(Event::Compiling(submission.language().name()));
    let entrant = jury.enter(&submission, listener)?;
    jury.settle_time_limit()?;

    // Every input is checked before any is run, so that bad data is an error and never a verdict.
    let suite = suite.prepare(&jury, listener, |test, spool| match entrant.program {
        None if test.is_generated() => Ok(Prepared::default()),
        None => test.prepare(&jury, Solving::Never, spool),
        Some(_) => test.prepare(&jury, options.solving(), spool),
    })?;
    listener(Event::Running(suite.tests.len()));
    jury.round(&suite, entrant.language, options.all_tests, listener).run(&entrant)
}

impl Options {
    pub(crate) fn solving(&self) -> Solving {
        if self.skip_reference { Solving::IfNeeded } else { Solving::Always }
    }
}
