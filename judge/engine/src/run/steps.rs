//! Puts the steps of preparing and judging in order.

use std::path::Path;

use super::compile::{Compiled, compile};
use super::context::Context;
use super::discover::selected_tests;
use super::judging::Judging;
use super::prepared_suite::{Preparation, PreparedSuite, Solving};
use super::time_limit::settle_time_limit;
use crate::config::{Config, Options};
use crate::error::{Error, Result};
use crate::plugin::Validation;
use crate::problem::{Problem, ProgramId, Suite, TestData};
use crate::results::{Event, Judgement, Listener, SpooledJudgement};
use crate::submission::Submission;
use crate::text::Document;

/// Judges the file, folder or zip at `submission`. The program's `main` must have called
/// [`crate::serve_if_supervisor`].
pub fn judge(
    config: &Config,
    problem: &Problem,
    submission: &Path,
    options: &Options,
    listener: Listener,
) -> Result<Judgement> {
    judge_spooled(config, problem, submission, options, listener)?.load()
}

/// Like [`judge`], for any number of tests: their results are not held in memory.
pub fn judge_spooled(
    config: &Config,
    problem: &Problem,
    path: &Path,
    options: &Options,
    listener: Listener,
) -> Result<SpooledJudgement> {
    let context = Context::new(Some(config), problem, options, listener).hiding(&[path]);
    let suite = selected_tests(&context)?;
    let compiled = compile_before_tests(&context, path)?;
    let how = match compiled.program {
        Some(_) => Preparation::PLAIN.with_reference(&context),
        None => Preparation { solving: Solving::Never, ..Preparation::PLAIN },
    };
    let suite = prepare(&context, suite, how)?;
    listener(Event::Running(suite.tests.len()));
    Judging { listener, ..Judging::new(&context, &suite) }.run(&compiled)
}

/// Makes the problem ready for submissions to be judged on this `suite`.
pub(crate) fn prepare(context: &Context, suite: Suite, how: Preparation) -> Result<PreparedSuite> {
    build_validators(context)?;
    settle_time_limit(context)?;
    PreparedSuite::new(context, suite, how, context.listener)
}

/// Compiles the only submission before the tests are prepared, so that a compile error costs no wait for them.
pub(crate) fn compile_before_tests<'a>(context: &'a Context, path: &Path) -> Result<Compiled<'a>> {
    let submission = Submission::read(path, context.config(), context.problem, context.options)?;
    build_validators(context)?;
    // The choice among several programs runs them on the samples, which needs the time limit.
    if submission.is_undecided() {
        settle_time_limit(context)?;
    }
    context.emit(Event::Compiling(submission.language().name()));
    Ok(compile(context, &submission, None, context.listener)?)
}

/// This finds a broken validator before any submission is run.
fn build_validators(context: &Context) -> Result<()> {
    let build = || {
        let validators: Vec<ProgramId> = context.problem.validators().collect();
        context.workers.map(&validators, |&id| context.programs.get(id).map(drop))?;
        match validators.first() {
            Some(&id) if context.problem.validation.is_protocol_guessed => try_on_nonsense(context, id),
            _ => Ok(()),
        }
    };
    context.validators_built.get_or_init(build).clone()
}

/// If the guess of its protocol is wrong, a checker may always exit with 0, and so seem to accept everything.
fn try_on_nonsense(context: &Context, checker: ProgramId) -> Result<()> {
    for test in context.problem.tests.own()?.tests.iter().take(3) {
        let input = test.read_input()?;
        let answer = test.answer_file()?.map(Document::into_clean).transpose()?;
        let data = TestData { input: &input, answer: answer.as_deref(), settings: &test.settings };
        // A checker that fails on nonsense gives `JE`, and so no wrong mark.
        let validation = context.validate(data, b"-9187.3 nonsense ?\n", &"the checker");
        if !matches!(validation, Ok(Validation { accepted: true, score: 1.0, .. })) {
            return Ok(());
        }
    }
    let cause =
        "it accepts nonsense; a checker here must tell its verdict by its exit status, as testlib's do";
    Err(Error::file(&context.problem.programs[checker].sources.location, cause))
}
