//! Checks that each example does what is expected of it, and that the time limit has a margin on both sides.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::expectations::unmet;
use super::findings::{ExampleResult, Verification};
use super::pypy;
use crate::error::Result;
use crate::problem::{Example, Expectation, Timing};
use crate::results::{TestResult, Verdict};
use crate::run::{
    Compiled, Context, EarlyStop, ExampleRun, Judging, PreparedSuite, PreparedTest, TestRunner,
    infer_time_limit, time_example,
};
use crate::units::show_time;

/// An example with its program, or with the reason why it is not judged.
pub(super) type CompiledExample<'a> = (&'a Example, Result<Compiled<'a>, String>);

/// The name of the check that an example fails, and the words that follow the example's name.
type ExampleFault = (&'static str, String);

pub(super) fn check(
    context: &Context,
    suite: &PreparedSuite,
    examples: &[CompiledExample],
    found: &mut Verification,
) -> Result<()> {
    if let Some(fault) = context.problem.verification.missing_examples_fault {
        found.fault("submissions", fault);
    } else if context.problem.has_inputs()
        && !examples.iter().any(|(example, compiled)| compiled.is_ok() && example.must_be_fast())
    {
        found.warn("submissions", "no accepted example was run, so the time limit is unchecked");
    }
    let Some(timed) = time_examples(context, suite, examples, found)? else { return Ok(()) };

    // Those that run into the time limit take longest, so they start first.
    let mut order = Vec::from_iter(0..examples.len());
    order.sort_by_key(|&index| examples[index].0.must_be_fast());
    let judged = context.stage("judging the examples", &order, |&index| {
        let (example, compiled) = &examples[index];
        let compiled = compiled.as_ref().ok().filter(|_| timed[index].is_none());
        Ok(compiled.map(|compiled| (index, judge_example(context, suite, example, compiled))))
    })?;
    let mut judged: BTreeMap<_, _> = judged.into_iter().flatten().collect();

    for (index, ((example, compiled), timed)) in examples.iter().zip(timed).enumerate() {
        let mut result = ExampleResult { name: example.name.clone(), ..ExampleResult::default() };
        let run =
            found.or_fault("submissions", timed.map(Ok).or(judged.remove(&index)).transpose())?.flatten();
        if let Err(cause) = compiled {
            result.is_as_expected = true;
            result.skipped = Some(cause.clone());
        } else if let (Ok(compiled), Some(run)) = (compiled, run) {
            let (run, fault) = with_second_try(context, suite, compiled, run, found)?;
            result.verdict = Some(run.judgement.verdict);
            result.score = run.judgement.score;
            result.slowest = longest_time(&run);
            match fault {
                Some((check, cause)) => found.fault(check, format!("{} {cause}", example.name)),
                None => result.is_as_expected = true,
            }
        }
        found.examples.push(result);
    }
    Ok(())
}

/// Gives the run that counts, and its fault. If PyPy mends the fault of an example in Python, that is only a warning.
fn with_second_try<'a>(
    context: &Context,
    suite: &PreparedSuite,
    compiled: &Compiled,
    run: ExampleRun<'a>,
    found: &mut Verification,
) -> Result<(ExampleRun<'a>, Option<ExampleFault>)> {
    let limit = context.limits(Some(compiled.language)).cpu;
    let fault = first_fault(context, &run, limit);
    if let Some((check, _)) = &fault
        && let Some(faster) = pypy::compile(context, compiled, &run)?
    {
        let second = judge_example(context, suite, run.example, &faster)?;
        if first_fault(context, &second, limit).is_none() {
            let name = &run.example.name;
            found.warn(check, format!("{name} is fast enough only with PyPy, which Kattis and DOMjudge use"));
            return Ok((second, None));
        }
    }
    Ok((run, fault))
}

/// Infers the time limit if that is needed, and returns `None` if it cannot be. Otherwise it returns for each example
/// the run that timed it, provided that the limit would have changed nothing in that run.
fn time_examples<'a>(
    context: &Context,
    suite: &PreparedSuite,
    examples: &[CompiledExample<'a>],
    found: &mut Verification,
) -> Result<Option<Vec<Option<ExampleRun<'a>>>>> {
    if !context.lacks_time_limit() {
        return Ok(Some(examples.iter().map(|_| None).collect()));
    }
    let runs = context.stage("inferring the time limit", examples, |(example, compiled)| {
        let compiled = compiled.as_ref().ok().filter(|_| example.must_be_fast());
        compiled.map(|compiled| time_example(context, example, compiled, suite)).transpose()
    });
    let Some(runs) = found.or_fault("submissions", runs)? else { return Ok(None) };
    if found.or_fault("time_limit", infer_time_limit(context, suite, &runs))?.is_none() {
        return Ok(None);
    }
    let if_still_valid = |((example, compiled), run): (&CompiledExample, Option<ExampleRun<'a>>)| {
        let limits = context.limits(Some(compiled.as_ref().ok()?.language));
        let run = run?;
        let is_within = run.tests().all(|test| test.cpu <= limits.cpu && test.wall <= limits.wall);
        let is_open = |expected: &Expectation| expected.must_be_too_slow() || unmet(expected, &run).is_some();
        let is_valid = is_within && !example.expectations.iter().any(is_open);
        (is_valid || run.judgement.verdict == Verdict::JudgeError).then_some(run)
    };
    Ok(Some(examples.iter().zip(runs).map(if_still_valid).collect()))
}

/// Judges an example under the time limit, and runs skipped tests too where an expectation is still unmet.
fn judge_example<'a>(
    context: &Context,
    suite: &PreparedSuite,
    example: &'a Example,
    compiled: &Compiled,
) -> Result<ExampleRun<'a>> {
    // The flag is true while an expectation of TLE still needs a test that exceeds the limit plus its margin.
    let expectations =
        Vec::from_iter(example.expectations.iter().map(|one| (one, AtomicBool::new(one.must_be_too_slow()))));
    let early_stop = EarlyStop::after(&[Verdict::JudgeError]);
    let run_test = |runner: TestRunner, test: &PreparedTest| {
        let flags = || expectations.iter().filter(|(one, _)| one.covers(&test.name)).map(|(_, flag)| flag);
        early_stop.run(test, || {
            if !flags().any(|is_open| is_open.load(Ordering::Relaxed)) {
                return runner.run(test);
            }
            let (result, is_far_too_slow) = run_with_margin(runner, test)?;
            flags().for_each(|is_open| _ = is_open.fetch_and(!is_far_too_slow, Ordering::Relaxed));
            Ok(result)
        })
    };
    let judging = Judging { runs_all: example.runs_all, ..Judging::new(context, suite) };
    let judgement = judging.run_with(compiled, run_test)?.load()?;
    let mut run = ExampleRun { example, judgement, extra: Vec::new(), is_far_too_slow: false };
    let Some(runner) = compiled.runner(context) else { return Ok(run) };

    for (expected, is_open) in &expectations {
        let settles = |test: &TestResult| {
            expected.covers(&test.name)
                && expected.required.has(test.verdict)
                && !is_open.load(Ordering::Relaxed)
        };
        if run.judgement.verdict == Verdict::JudgeError || run.tests().any(settles) {
            continue;
        }
        let is_wanted = |test: &TestResult| test.verdict == Verdict::Skipped && expected.covers(&test.name);
        let wanted = run.judgement.tests().enumerate().filter(|(_, test)| is_wanted(test));
        let indices: Vec<usize> = wanted.map(|(index, _)| index).collect();
        let run_one = |&index: &usize| run_test(runner, &suite.get(index)?);
        run.extra.extend(context.workers.map_until(&indices, run_one, settles)?);
    }
    run.is_far_too_slow = !expectations.iter().any(|(_, is_open)| is_open.load(Ordering::Relaxed));
    Ok(run)
}

/// Gives the result that the test has under the real limit, and whether it exceeds even the limit with its margin.
fn run_with_margin(runner: TestRunner, test: &PreparedTest) -> Result<(TestResult, bool)> {
    let margin = runner.limits.cpu.mul_f64(runner.context.problem.limits.timing.too_slow - 1.0);
    let mut limits = runner.limits;
    limits.cpu += margin;
    limits.wall += margin;
    let result = TestRunner { limits, retries_near_misses: false, ..runner }.run(test)?;
    Ok(if result.verdict == Verdict::TimeLimit {
        (result, true)
    } else if result.cpu > runner.limits.cpu {
        let too_slow =
            TestResult::unrun(&test.name, Verdict::TimeLimit, format!("took {}", show_time(result.cpu)));
        (TestResult { cpu: result.cpu, ..too_slow }, false)
    } else if result.wall > runner.limits.wall {
        (runner.run(test)?, false)
    } else {
        (result, false)
    })
}

fn first_fault(context: &Context, run: &ExampleRun, limit: Duration) -> Option<ExampleFault> {
    let Timing { accepted, too_slow, .. } = context.problem.limits.timing;
    let expectations = &run.example.expectations;
    let shown = show_time(limit);
    if let Some(cause) = expectations.iter().find_map(|expected| unmet(expected, run)) {
        Some(("submissions", cause))
    } else if let Some(test) = run.slowest().filter(|test| test.cpu.mul_f64(accepted) > limit) {
        let takes = format!("takes {} on {}", show_time(test.cpu), test.name);
        Some(("time_limit", format!("{takes}; the time limit, {shown}, must be {accepted} times that")))
    } else if expectations.iter().any(Expectation::must_be_too_slow) && !run.is_far_too_slow {
        let takes = format!("takes only {}", show_time(longest_time(run)));
        Some(("time_limit", format!("{takes}; it must take {too_slow} times the time limit, {shown}")))
    } else {
        None
    }
}

fn longest_time(run: &ExampleRun) -> Duration {
    run.tests().map(|test| test.cpu).max().unwrap_or_default()
}
