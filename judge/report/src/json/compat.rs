//! Released functions that give or take a document as a `Value`.

use judge_engine::{Check, Error, Limits, Problem};
use serde_json::{Value, json};

use super::commands::{CheckDocument, Outline};
use super::document::{Score, Versioned};
use super::record::Record;
use crate::view::View;

/// The document of `judge check`, not yet printed.
pub fn check_value(check: &Check) -> Value {
    json!(Versioned::new(CheckDocument::new(check)))
}

/// One problem as `judge list` has it, with limits that are settled.
pub fn outline_under(problem: &Problem, settled: Limits) -> Result<Value, Error> {
    Ok(json!(Outline::of(problem, settled)?))
}

/// A score as every document writes it: a whole one as an integer.
pub fn score(score: f64) -> Value {
    json!(Score(score))
}

/// The document of `judge run` as the reader of `view` may see it, with each test's data for a page.
pub fn record(view: View) -> Result<Value, Error> {
    Ok(json!(Record::of(view)?))
}

/// The record of a submission that the judge could not begin or end, for this reason.
pub fn failure_record(problem: &str, language: &str, cause: &str) -> Value {
    json!(Record::failure(problem, language, cause))
}

/// A record without what only a page needs.
pub fn without_data(mut record: Value) -> Value {
    let tests = record["tests"].as_array_mut().into_iter().flatten();
    for test in tests.filter_map(Value::as_object_mut) {
        test.retain(|key, _| !["input", "output", "answer"].contains(&key.as_str()));
    }
    record
}
