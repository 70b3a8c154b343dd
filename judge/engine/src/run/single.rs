//! Judges one submission: compile, prepare the tests, run, validate, score.

use std::path::Path;

use super::context::Jury;
use super::prepared_test::{Prepared, Solving};
use crate::config::{Config, Options};
use crate::error::Error;
use crate::problem::{Problem, Suite};
use crate::results::{Event, Judgement, Listener, SpooledJudgement};
use crate::submission::Submission;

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
