//! Gradescope's `results.json`, which also gives each test's points and says who may see it.

use serde::Deserialize;

use super::{Report, ReportedTest, Status, without_colours};

/// The name of the test that stands for a score which no test accounts for.
const WHOLE_SCORE: &str = "score";
/// Runners round their scores, so two that differ by no more than this are the same.
const TOLERANCE: f64 = 1e-6;

#[derive(Deserialize)]
struct Results {
    #[serde(default)]
    tests: Vec<Entry>,
    score: Option<f64>,
    output: Option<String>,
    visibility: Option<Visibility>,
}

#[derive(Default, Deserialize)]
struct Entry {
    name: Option<String>,
    score: Option<f64>,
    max_score: Option<f64>,
    status: Option<Stated>,
    output: Option<String>,
    visibility: Option<Visibility>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stated {
    Passed,
    Failed,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Visibility {
    Visible,
    Hidden,
    AfterDueDate,
    AfterPublished,
}

pub(super) fn parse(text: &str) -> Result<Report, String> {
    let Results { mut tests, score, output, visibility } = serde_json::from_str(text)
        .map_err(|error| format!("it is not Gradescope's results.json: {error}"))?;
    if score.is_some() && tests.iter().all(|entry| entry.score.is_none()) {
        tests.push(Entry { name: Some(WHOLE_SCORE.to_owned()), score, output, ..Entry::default() });
    }
    let sum: f64 = tests.iter().filter_map(|entry| entry.score).sum();
    let flaw = score.filter(|score| (score - sum).abs() > TOLERANCE).map(|score| {
        format!("its score is {score}, but the judge adds up those of its tests, which gives {sum}")
    });
    let tests = tests.into_iter().zip(1..).map(|(entry, place)| test(entry, place, visibility));
    Ok(Report { tests: tests.collect(), flaw })
}

/// A test without a name is named by its `place`.
fn test(entry: Entry, place: usize, usual: Option<Visibility>) -> ReportedTest {
    let Entry { name, score, max_score, status, output, visibility } = entry;
    let has_passed = match status {
        Some(status) => matches!(status, Stated::Passed),
        None => score.is_some_and(|score| score + TOLERANCE >= max_score.unwrap_or(score)),
    };
    ReportedTest {
        name: name.filter(|name| !name.trim().is_empty()).unwrap_or_else(|| place.to_string()),
        status: if has_passed { Status::Passed } else { Status::Failed },
        details: without_colours(&output.unwrap_or_default()),
        // A test that has only a status informs the student, and is worth nothing.
        score: Some(score.unwrap_or(0.0)),
        max_score,
        hidden: visibility.or(usual).is_some_and(|visibility| visibility != Visibility::Visible),
        ..ReportedTest::default()
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::statuses;
    use super::Status::*;
    use super::*;

    #[test]
    fn a_status_overrides_the_score_and_a_test_the_usual_visibility() {
        let report = parse(
            r#"{"visibility": "after_due_date", "score": 8, "leaderboard": [], "tests": [
                {"name": "full", "score": 2, "max_score": 2.0, "visibility": "visible", "extra_data": {}},
                {"name": "part", "score": 1, "max_score": 2, "output": "\u001b[31mhalf\u001b[0m"},
                {"name": "enough", "score": 5, "max_score": 10, "status": "passed"},
                {"status": "failed", "visibility": null}
            ]}"#,
        )
        .unwrap();
        assert_eq!(
            statuses(&report),
            [("full", Passed), ("part", Failed), ("enough", Passed), ("4", Failed)]
        );
        assert_eq!(Vec::from_iter(report.tests.iter().map(|test| test.hidden)), [false, true, true, true]);
        let ReportedTest { score, max_score, details, .. } = &report.tests[1];
        assert_eq!((*score, *max_score, details.as_str()), (Some(1.0), Some(2.0), "half"));
        assert_eq!(report.flaw, None);
    }

    #[test]
    fn a_score_for_the_whole_is_a_test_unless_the_tests_have_scores() {
        let report = parse(r#"{"score": 7.5, "tests": [{"name": "style", "status": "passed"}]}"#).unwrap();
        assert_eq!(statuses(&report), [("style", Passed), ("score", Passed)]);
        assert_eq!(report.tests[1].score, Some(7.5));
        let report = parse(r#"{"score": 10, "tests": [{"score": 1}]}"#).unwrap();
        assert!(report.flaw.unwrap().starts_with("its score is 10"));
    }

    #[test]
    fn what_is_not_understood_is_named() {
        assert!(parse(r#"{"tests": [{"visibility": "secret"}]}"#).unwrap_err().contains("`secret`"));
        assert!(parse(r#"{"score": 1e999}"#).unwrap_err().contains("out of range"));
        assert!(parse(&format!(r#"{{"tests": {}"#, "[".repeat(100_000))).is_err());
    }
}
