//! Gradescope's `results.json`. Every text is marked as `text`, since the default would render HTML.

use judge_engine::{Error, TestResult, Verdict};
use serde_json::Number;

use crate::json::document::indented;
use crate::text::{choices, label, out_of, plain};
use crate::view::{View, describe, verdict_line};

crate::documents! {
    struct Results from (output: &str) {
        output: String = output.to_owned(),
        output_format: &'static str = "text",
        test_output_format: &'static str = "text",
        test_name_format: &'static str = "text",
        visibility: &'static str = "visible",
        stdout_visibility: &'static str = "hidden",
        /// This overrides the sum of the tests' scores, which does not count after a failed gate.
        #[serde(skip_serializing_if = "Option::is_none")]
        score: Option<Number> = None,
        #[serde(skip_serializing_if = "Option::is_none")]
        tests: Option<Vec<Test>> = None,
        #[serde(skip_serializing_if = "Option::is_none")]
        leaderboard: Option<[Column; 1]> = None,
    }

    struct Test from (test: &TestResult, scaled: impl Fn(f64) -> f64) {
        name: String = label(&test.name, test.title.as_deref()),
        status: &'static str = if test.verdict == Verdict::Accepted { "passed" } else { "failed" },
        score: f64 = scaled(test.score),
        output: String = describe(test),
        #[serde(skip_serializing_if = "Option::is_none")]
        max_score: Option<f64> = test.max_score.or(test.reference_score).map(scaled),
    }

    struct Column from (score: f64, minimizes: bool) {
        name: &'static str = "Score",
        value: f64 = score,
        order: &'static str = if minimizes { "asc" } else { "desc" },
    }
}

/// The results of a judgement, scaled to `max_points` if that is given.
pub fn results(view: View, max_points: Option<f64>) -> Result<String, Error> {
    let judgement = view.summary();
    if judgement.verdict == Verdict::JudgeError {
        return Ok(failure());
    }
    let factor = match (max_points, judgement.full_score()) {
        (None, _) => 1.0,
        (Some(points), Some(full)) => points / full,
        (Some(_), None) => {
            let cause = "the problem has no maximum, and the reference's score is not known";
            return Err(Error::Request(format!("cannot scale to --max-points: {cause}")));
        }
    };
    let scaled = |score: f64| (score * factor * 1e4).round() / 1e4;
    let tests = view.tests().filter(|_| judgement.has_compiled());
    let total = out_of(judgement.score, judgement.max_score);
    let log = plain(&judgement.compilation.log);
    let choices: String = choices(&judgement.compilation).iter().map(|choice| plain(choice) + "\n").collect();
    let output = format!("{}: {total} points\n{choices}\n{log}", verdict_line(judgement.verdict));
    let column = Column::new(judgement.score, judgement.minimizes);
    let results = Results {
        score: Number::from_f64(scaled(judgement.score).min(max_points.unwrap_or(f64::MAX))),
        tests: Some(tests.map(|test| Ok(Test::new(&test?, scaled))).collect::<Result<_, Error>>()?),
        leaderboard: judgement.max_score.is_none().then_some([column]),
        ..Results::new(output.trim_end())
    };
    Ok(indented(results) + "\n")
}

/// The results of a submission that cannot be judged for this `cause`, which its author can mend.
pub fn refusal(cause: &str) -> String {
    let output = format!("This submission cannot be judged: {}", plain(cause));
    indented(Results { score: Some(0.into()), ..Results::new(&output) }) + "\n"
}

/// The results when the judge has failed. They have no score, so that the failure is not recorded as a mark.
pub fn failure() -> String {
    let output = "The judge failed, so this submission has no mark yet. Please tell your teacher.";
    indented(Results::new(output)) + "\n"
}
