//! Compares how an example did with what is expected of it.

use crate::problem::{Expectation, matches};
use crate::results::{Judgement, TestResult, Verdict};
use crate::run::ExampleRun;

/// Says how the expectation is not met, in words that follow the example's name.
pub(super) fn unmet(expected: &Expectation, run: &ExampleRun) -> Option<String> {
    let Judgement { verdict, score, max_score, compilation, .. } = &run.judgement;
    let tests = || run.tests().filter(|test| expected.covers(&test.name));
    let describe =
        |test: &TestResult| format!("{} on {}: {}", test.verdict, test.name, test.validation.message);
    let scope = expected.tests.as_ref().map_or(String::new(), |tests| format!(" of {tests}"));
    let is_full = max_score.is_some_and(|max| *score >= max - 1e-9);
    if !run.judgement.has_compiled() {
        let is_meant = expected.is_unfinished || expected.verdict == Some(Verdict::CompileError);
        return (!is_meant).then(|| format!("does not compile:\n{}", compilation.log.trim_end()));
    } else if let Some(test) = run.tests().find(|test| test.verdict == Verdict::JudgeError) {
        return Some(format!("gets {}", describe(test)));
    } else if let Some(wanted) = expected.verdict.filter(|wanted| wanted != verdict) {
        let first = tests().find(|test| test.verdict != Verdict::Accepted);
        let cause = first.map_or(String::new(), |test| format!("; {}", describe(test)));
        return Some(format!("is {verdict}, not {wanted}{cause}"));
    } else if let Some(full_marks) = expected.full_marks {
        let cause = if full_marks { "must get full marks" } else { "must not get full marks" };
        return (full_marks != is_full).then(|| format!("{cause}, but gets {score} points"));
    } else if expected.is_unfinished {
        return None;
    } else if let Some(test) = tests().find(|test| !expected.permitted.has(test.verdict)) {
        return Some(format!("may only get {}, but gets {}", expected.permitted, describe(test)));
    } else if !tests().any(|test| expected.required.has(test.verdict)) {
        let required = expected.required;
        return Some(format!("must get {required} on some test{scope}, but never does; it is {verdict}"));
    }
    let partial = tests().find(|test| test.validation.share.is_some_and(|share| share < 1.0));
    let has_failure = tests().any(|test| ![Verdict::Accepted, Verdict::Skipped].contains(&test.verdict));
    match (partial, expected.partial_tests) {
        (Some(test), Some(false)) => {
            return Some(format!("must get all the points of each test{scope}, but not on {}", test.name));
        }
        (None, Some(true)) => {
            return Some(format!("must get a part of the points on some test{scope}, but never does"));
        }
        (None, _) if expected.loses_points && !has_failure => {
            return Some(format!("must fail some test{scope}, but never does"));
        }
        _ => {}
    }
    let has_points = [Verdict::Accepted, Verdict::PartlyAccepted].contains(verdict);
    if expected.is_partial && (!has_points || is_full) {
        return Some(format!("must earn some points but not all; it is {verdict} with {score}"));
    }
    let says = |test: &TestResult, words: &String| {
        test.validation.explanation.iter().chain([&test.validation.message]).any(|said| said.contains(words))
    };
    if let Some(words) = expected.message.as_ref().filter(|words| !tests().any(|test| says(test, words))) {
        return Some(format!("must make the validator say {words:?} on some test{scope}, but never does"));
    }
    let (low, high) = expected.score?;
    let outside =
        scores(expected, run).into_iter().find(|(_, score)| !(low - 1e-6..=high + 1e-6).contains(score));
    outside.map(|(name, score)| format!("scores {score}{name}, which is not from {low} to {high}"))
}

/// The scores that an expectation concerns: the total, or those of groups, or else those of tests. Each comes with
/// the words that say where it was earned.
fn scores(expected: &Expectation, run: &ExampleRun) -> Vec<(String, f64)> {
    let judgement = &run.judgement;
    let Some(glob) = expected.tests.as_ref().filter(|glob| *glob != "secret") else {
        return vec![(String::new(), judgement.score)];
    };
    let groups = judgement.groups.iter().filter(|group| matches(glob, &group.name));
    let mut scores: Vec<_> = groups.map(|group| (format!(" in {}", group.name), group.score)).collect();
    if scores.is_empty() {
        let tests = run.tests().filter(|test| expected.covers(&test.name));
        scores.extend(tests.map(|test| (format!(" on {}", test.name), test.score)));
    }
    scores
}
