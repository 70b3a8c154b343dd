//! Gradescope's `results.json`. Every text is marked as `text`, since the default would render HTML.

use judge_engine::{Error, Verdict};
use serde_json::{Value, json};

use crate::View;
use crate::text::{choices, out_of, plain};
use crate::view::{account, verdict_line};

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
    let mut tests = Vec::new();
    for test in view.tests().filter(|_| judgement.verdict != Verdict::CompileError) {
        let test = test?;
        let mut entry = json!({
            "name": plain(&test.name),
            "status": if test.verdict == Verdict::Accepted { "passed" } else { "failed" },
            "score": scaled(test.score),
            "output": account(&test),
        });
        if let Some(max) = test.max_score.or(test.reference_score) {
            entry["max_score"] = scaled(max).into();
        }
        tests.push(entry);
    }
    let total = out_of(judgement.score, judgement.max_score);
    let log = plain(&judgement.compilation.log);
    let choices: String = choices(&judgement.compilation).iter().map(|choice| plain(choice) + "\n").collect();
    let output = format!("{}: {total} points\n{choices}\n{log}", verdict_line(judgement.verdict));
    let mut document = document(output.trim_end());
    // It overrides the tests' sum, which a failed gate voids.
    document["score"] = scaled(judgement.score).min(max_points.unwrap_or(f64::MAX)).into();
    document["tests"] = tests.into();
    if judgement.max_score.is_none() {
        let order = if judgement.minimizes { "asc" } else { "desc" };
        document["leaderboard"] = json!([{ "name": "Score", "value": judgement.score, "order": order }]);
    }
    Ok(format!("{document:#}\n"))
}

/// The results of a submission that cannot be judged for this `cause`, which its author can mend.
pub fn refusal(cause: &str) -> String {
    let mut document = document(&format!("This submission cannot be judged: {}", plain(cause)));
    document["score"] = 0.into();
    format!("{document:#}\n")
}

/// The results when the judge has failed. They have no score, so that the failure is not recorded as a mark.
pub fn failure() -> String {
    let output = "The judge failed, so this submission has no mark yet. Please tell your teacher.";
    format!("{:#}\n", document(output))
}

fn document(output: &str) -> Value {
    json!({
        "output": output,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
    })
}
