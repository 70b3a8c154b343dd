//! Released functions that the product no longer uses.

use judge_engine::{Check, Error, Judgement, Limits, Problem, SpooledJudgement};
use serde_json::{Value, json};

use super::commands::{CheckDocument, Outline};
use super::document::{Score, Versioned, print};
use super::record::Record;
use super::run::{Group, Run, TestDocument};
use crate::view::View;

/// The document of `judge run`, in one piece.
pub fn judgement(judgement: &Judgement) -> String {
    let groups = judgement.groups.iter().map(|group| Group::new(group, group.tests.len())).collect();
    print(Run::new(judgement, groups, judgement.tests().map(TestDocument::new).collect()))
}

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

/// Reads the judgement in a result of the service. The result of a failure gives its cause as an error.
pub fn read_record(record: &Value) -> Result<SpooledJudgement, Error> {
    Record::read(record)?.into_judgement()
}
