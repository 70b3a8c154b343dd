//! Infers a problem's time limit from the times of its example submissions.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::compile::{Compiled, compile_example};
use super::context::Context;
use super::judging::Judging;
use super::prepared_suite::{Preparation, PreparedSuite, PreparedTest};
use super::test_runner::TestRunner;
use crate::config::LimitChanges;
use crate::error::{Error, Result};
use crate::hash::Key;
use crate::problem::Example;
use crate::results::{Judgement, TestKind, TestResult, Verdict};
use crate::units::show_time;

/// An example gets this long for a test while the time limit is not known.
const PROVISIONAL_LIMIT: Duration = Duration::from_secs(20);

/// How one example did.
pub(crate) struct ExampleRun<'a> {
    pub(crate) example: &'a Example,
    pub(crate) judgement: Judgement,
    /// Tests that judging skipped, and that were then run to see whether the example meets its expectations.
    pub(crate) extra: Vec<TestResult>,
    /// Whether it was too slow wherever that is expected, even with the margin added to the limit.
    pub(crate) is_far_too_slow: bool,
}

/// Once a test gets one of the `verdicts`, the rest are skipped, since each of them may take very long.
pub(crate) struct EarlyStop {
    verdicts: &'static [Verdict],
    has_stopped: AtomicBool,
}

impl ExampleRun<'_> {
    /// The tests that were run.
    pub(crate) fn tests(&self) -> impl Iterator<Item = &TestResult> {
        self.judgement.tests().chain(&self.extra).filter(|test| test.verdict != Verdict::Skipped)
    }

    /// The slowest of the tests that came to an end and that must be well within the time limit.
    pub(crate) fn slowest(&self) -> Option<&TestResult> {
        let counts = |test: &&TestResult| {
            ![Verdict::TimeLimit, Verdict::JudgeError].contains(&test.verdict)
                // A command-line test may have a limit of its own.
                && test.kind != TestKind::Command
                && self.example.expectations.iter().any(|one| one.must_be_fast() && one.covers(&test.name))
        };
        self.tests().filter(counts).max_by_key(|test| test.cpu)
    }
}

impl EarlyStop {
    pub(crate) fn after(verdicts: &'static [Verdict]) -> Self {
        Self { verdicts, has_stopped: false.into() }
    }

    pub(crate) fn run(
        &self,
        test: &PreparedTest,
        run: impl FnOnce() -> Result<TestResult>,
    ) -> Result<TestResult> {
        if self.has_stopped.load(Ordering::Relaxed) {
            return Ok(TestResult::unrun(&test.name, Verdict::Skipped, String::new()));
        }
        let result = run()?;
        self.has_stopped.fetch_or(self.verdicts.contains(&result.verdict), Ordering::Relaxed);
        Ok(result)
    }
}

/// Infers the time limit if that is needed, or takes it from the cache.
pub(crate) fn settle_time_limit(context: &Context) -> Result<()> {
    if !context.lacks_time_limit() {
        return Ok(());
    }
    let suite =
        PreparedSuite::new(context, context.problem.tests.own()?, Preparation::FOR_REUSE, context.listener)?;
    let cache = context.programs.builder()?.cache.as_ref();
    let key = cache_key(context, &suite)?;
    let stored = cache.and_then(|cache| io::read_to_string(cache.get(&key)?).ok());
    if let Some(milliseconds) = stored.and_then(|text| text.parse().ok()) {
        context.inferred_time_limit.get_or_init(|| Duration::from_millis(milliseconds));
        return Ok(());
    }
    let runs = context.stage("inferring the time limit", &timed_examples(context), |&example| {
        match compile_example(context, example) {
            Ok(Ok(compiled)) => time_example(context, example, &compiled, &suite).map(Some),
            // A broken example is for `verify` to report.
            Ok(Err(_)) | Err(Error::File { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    })?;
    infer_time_limit(context, &suite, &runs)
}

/// Runs an example under the provisional limit, until one of its tests exceeds that.
pub(crate) fn time_example<'e>(
    context: &Context,
    example: &'e Example,
    compiled: &Compiled,
    suite: &PreparedSuite,
) -> Result<ExampleRun<'e>> {
    let provisional = LimitChanges { time: Some(PROVISIONAL_LIMIT), ..LimitChanges::default() };
    let early_stop = EarlyStop::after(&[Verdict::TimeLimit, Verdict::JudgeError]);
    let judging = Judging { runs_all: example.runs_all, ..Judging::new(context, suite) };
    let judgement = judging.run_with(compiled, |runner, test| {
        let runner = TestRunner {
            limits: provisional.applied_to(runner.limits),
            retries_near_misses: false,
            ..runner
        };
        early_stop.run(test, || runner.run(test))
    })?;
    Ok(ExampleRun { example, judgement: judgement.load()?, extra: Vec::new(), is_far_too_slow: false })
}

/// Sets the time limit from what [`time_example`] found, and keeps it in the cache.
pub(crate) fn infer_time_limit(
    context: &Context,
    suite: &PreparedSuite,
    runs: &[Option<ExampleRun>],
) -> Result<()> {
    let runs = || runs.iter().flatten();
    let finished = runs().filter(|run| run.tests().all(|test| test.verdict != Verdict::TimeLimit));
    let slowest = finished.filter_map(ExampleRun::slowest).max_by_key(|test| test.cpu);
    // If the validator is at fault, any limit will do, because the submission's own tests will show that fault.
    let judge_error = runs().flat_map(ExampleRun::tests).find(|test| test.verdict == Verdict::JudgeError);
    let Some(test) = slowest.or(judge_error) else {
        let cause = format!(
            "its time limit is inferred from its accepted submissions, and none of them can be run here and ends \
             within {}; give --time-limit",
            show_time(PROVISIONAL_LIMIT)
        );
        return Err(Error::file(&context.problem.folder, cause));
    };
    let timing = context.problem.limits.timing;
    let step = timing.step.unwrap_or(PROVISIONAL_LIMIT);
    let limit = step * (test.cpu.mul_f64(timing.accepted).div_duration_f64(step).ceil() as u32).max(1);
    context.inferred_time_limit.get_or_init(|| limit);
    if let (Some(cache), None) = (&context.programs.builder()?.cache, judge_error) {
        cache.put(&cache_key(context, suite)?, |file| write!(file, "{}", limit.as_millis()));
    }
    Ok(())
}

fn timed_examples<'a>(context: &Context<'a>) -> Vec<&'a Example> {
    context.problem.verification.examples.iter().filter(|example| example.must_be_fast()).collect()
}

/// The suite must have been prepared for reuse.
fn cache_key(context: &Context, suite: &PreparedSuite) -> Result<Key> {
    let problem = context.problem;
    let limits = &problem.limits;
    let mut key = context.validation_key()?;
    key.add(concat!("time limit ", env!("CARGO_PKG_VERSION")))
        .add(format!("{:?} {:?} {:?}", limits.timing, limits.run, context.options.memory_limit))
        .add(format!("{:?}", context.config().languages));
    for example in timed_examples(context) {
        key.add(format!("{} {:?}", example.name, example.expectations))
            .add_tree(&problem.read(&example.sources).unwrap_or_default());
    }
    for test in suite.iter() {
        key.add(test?.facts.key);
    }
    Ok(key)
}
