//! Gives each of the teacher's tests its verdict, from the report on a submission.

use std::collections::BTreeMap;

use judge_sandbox::{Ending, Limits};

use super::command::{NoReport, Run};
use crate::build::Executable;
use crate::error::{Error, Result};
use crate::frameworks::report_formats::{Report, ReportedTest, Status};
use crate::plugin::Validation;
use crate::problem::{Case, OtherRunner, Problem};
use crate::results::{Excerpt, TestResult, Verdict};
use crate::scoring::failure;
use crate::text::shorten;

/// This much is kept of each end of a test's explanation, and of the start of its output.
const KEPT_BYTES: usize = 2048;

/// Runs all the tests on a submission's build. It gives their results by the tests' names.
pub(in crate::run) fn results(
    problem: &Problem,
    runner: &OtherRunner,
    built: &Executable,
    limits: Limits,
) -> Result<BTreeMap<String, TestResult>> {
    let expected = runner.expected.get().expect("tests are discovered before they are run");
    let run = Run::of(runner, built, limits)?;
    // Where the solution has shown that the command works, only the submission can have broken it.
    if run.lacks_program() && problem.assignment.solution.is_empty() {
        let said = built.stderr_excerpt(&run.outcome);
        return Err(Error::Toolchain(format!("{}: `command` cannot be started\n{said}", runner.place)));
    }
    let report = run.report(expected.format);
    let mut namesakes: BTreeMap<&str, Vec<&ReportedTest>> = BTreeMap::new();
    for test in report.iter().flat_map(|report| &report.tests) {
        namesakes.entry(&test.name).or_default().push(test);
    }

    let tests = problem.tests.own()?.tests;
    let mut unreported = unreported_result(&run, report.is_ok(), built, limits);
    // What the runner has said outside its tests may be about any of them.
    if tests.iter().all(|test| !test.hidden) {
        unreported.validation.explanation = remarks(&report, |name| expected.namesakes.contains_key(name));
        unreported.stderr = built.stderr_excerpt(&run.outcome);
    }
    let result = |case: &Case| {
        let reported = namesakes.get(case.name.as_str()).map_or(&[][..], Vec::as_slice);
        match case.id.parse().ok().and_then(|earlier: usize| reported.get(earlier)) {
            Some(_) if reported.len() > expected.namesakes[&case.name] => TestResult::unrun(
                "",
                Verdict::WrongAnswer,
                "the report has this test more than once".to_owned(),
            ),
            Some(reported) => reported_result(case, reported),
            None => unreported.clone(),
        }
    };
    let results = tests.into_iter().filter_map(|test| {
        let result = result(test.settings.case()?);
        let name = test.name;
        Some((name.clone(), TestResult { name, memory: run.outcome.memory, attempts: 1, ..result }))
    });
    Ok(results.collect())
}

/// The result of each test that the report lacks.
fn unreported_result(run: &Run, is_readable: bool, built: &Executable, limits: Limits) -> TestResult {
    let failure = failure(&built.measurements(&run.outcome), &limits);
    // A runner exits with a status other than 0 whenever a test fails.
    let has_exited = matches!(run.outcome.ending, Ending::Exited(_));
    let (verdict, message) = match (failure, &run.text) {
        (Some((verdict, cause)), _) if !has_exited || verdict != Verdict::RunTimeError => (verdict, cause),
        (_, Err(NoReport::TooLarge)) => (Verdict::OutputLimit, "the tests' report is too large".to_owned()),
        (_, Err(NoReport::Missing)) => (Verdict::RunTimeError, "the tests ended without a report".to_owned()),
        _ if is_readable => (Verdict::RunTimeError, "the test did not report".to_owned()),
        _ => (Verdict::RunTimeError, "the tests' report is malformed".to_owned()),
    };
    TestResult::unrun("", verdict, message)
}

/// Says what is wrong with the report. A failed test of an unknown name is often a file that could not be loaded.
fn remarks(report: &Result<Report, String>, is_known: impl Fn(&str) -> bool) -> Option<String> {
    let report = match report {
        Ok(report) => report,
        Err(cause) => return Some(shorten(cause.as_bytes(), KEPT_BYTES, 0)),
    };
    let has_failed = |test: &&ReportedTest| [Status::Failed, Status::Error].contains(&test.status);
    let unknown = report.tests.iter().filter(has_failed).find(|test| !is_known(&test.name));
    let flaw = report.flaw.as_ref().map(|flaw| format!("the report is flawed: {flaw:.200}"));
    unknown.and_then(explanation).or(flaw)
}

fn reported_result(case: &Case, reported: &ReportedTest) -> TestResult {
    let maximum = case.weight.or(reported.max_score).filter(|&maximum| maximum > 0.0);
    let share = reported.score.zip(maximum).map(|(score, maximum)| (score / maximum).clamp(0.0, 1.0));
    let (verdict, usual) = match (share, reported.status) {
        (Some(1.0), _) | (None, Status::Passed) => (Verdict::Accepted, "the test passes"),
        (Some(share), _) if share > 0.0 => (Verdict::PartlyAccepted, "the test gives a part of its points"),
        (_, Status::Error) => (Verdict::RunTimeError, "an error was not caught"),
        (_, Status::Skipped) => (Verdict::WrongAnswer, "the test was skipped"),
        _ => (Verdict::WrongAnswer, "the test fails"),
    };
    let mut result = TestResult::unrun("", verdict, usual.to_owned());
    if verdict != Verdict::Accepted {
        let mut lines = reported.message.lines().chain(reported.details.lines()).map(str::trim);
        let first = lines.find(|line| !line.is_empty()).filter(|_| reported.status != Status::Skipped);
        result.validation.message = format!("{:.200}", first.unwrap_or(usual));
        result.validation.explanation =
            explanation(reported).filter(|text| *text != result.validation.message);
        let output = Some(&reported.output).filter(|output| !output.trim().is_empty());
        result.output = output.map(|output| Excerpt::up_to(output.as_bytes(), KEPT_BYTES));
    }
    if [Verdict::Accepted, Verdict::PartlyAccepted].contains(&verdict) {
        result.validation =
            Validation { accepted: true, score: share.unwrap_or(1.0), share, ..result.validation };
    }
    TestResult { cpu: reported.time, wall: reported.time, ..result }
}

/// What the runner has said of a failure, without the lines of a traceback that lie in the usual frameworks.
fn explanation(reported: &ReportedTest) -> Option<String> {
    let said = if reported.details.trim().is_empty() { &reported.message } else { &reported.details };
    let places = ["node_modules/", "node:", "<anonymous>)", "org.junit.", "java.base/"];
    let is_framework =
        |line: &&str| line.trim_start().starts_with("at ") && places.iter().any(|place| line.contains(place));
    let own: String = said.split_inclusive('\n').filter(|line| !is_framework(line)).collect();
    let own = own.trim_start_matches('\n').trim_end();
    (!own.is_empty()).then(|| shorten(own.as_bytes(), KEPT_BYTES, KEPT_BYTES))
}
