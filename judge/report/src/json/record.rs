//! A result as a service stores and sends it: the document of `judge run`, which is read back here.

use std::time::Duration;

use judge_engine::{
    ByteSize, Error, Excerpt, GroupResult, Isolation, Judgement, Limits, SpooledJudgement, TestResult,
    Validation, Verdict,
};
use serde_json::{Value, json};

use super::{FORMAT, spooled_summary, test};
use crate::View;

/// The most test data in one record. Later tests have none.
const DATA_BYTES: usize = 2 << 20;
const DATA_KEYS: [&str; 3] = ["input", "output", "answer"];

/// The document of `judge run` as the reader of `view` may see it, with each test's data for a page.
pub fn record(view: View) -> Result<Value, Error> {
    let with_data = |result: TestResult| {
        let mut document = test(&result);
        for (key, excerpt) in DATA_KEYS.into_iter().zip([result.input, result.output, result.answer]) {
            if let Some(Excerpt { text, left_out, .. }) = excerpt {
                document[key] = json!({ "text": text, "left_out": left_out.as_u64() });
            }
        }
        document
    };
    let mut document = spooled_summary(view.judgement);
    document["tests"] =
        view.tests_up_to(DATA_BYTES).map(|test| test.map(with_data)).collect::<Result<_, _>>()?;
    Ok(document)
}

/// The record of a submission that the judge could not begin or end, for this reason.
pub fn failure_record(problem: &str, language: &str, cause: &str) -> Value {
    json!({
        "format": FORMAT,
        "problem": problem,
        "language": language,
        "isolation": null,
        "verdict": Verdict::JudgeError.code(),
        "score": 0,
        "max_score": null,
        "reference_score": null,
        "compile": { "log": "" },
        "groups": [],
        "tests": [],
        "error": cause,
    })
}

/// A record without what only a page needs.
pub fn without_data(mut record: Value) -> Value {
    let tests = record["tests"].as_array_mut().into_iter().flatten();
    for test in tests.filter_map(Value::as_object_mut) {
        test.retain(|key, _| !DATA_KEYS.contains(&key.as_str()));
    }
    record
}

/// The judgement in a record, with or without its data. That of a failure is an error.
pub fn read_record(record: &Value) -> Result<SpooledJudgement, Error> {
    let cause = record["error"].as_str().unwrap_or("the result is not in a form that this release can read");
    judgement(record).map(Into::into).ok_or_else(|| Error::Failed(cause.to_owned()))
}

fn judgement(record: &Value) -> Option<Judgement> {
    let limits = &record["limits"];
    let compile = &record["compile"];
    let isolation = Isolation::ALL.iter().find(|tier| record["isolation"] == tier.name())?;
    let limits =
        Limits::new(time(&limits["cpu_ms"])?, size(&limits["memory_kib"])?, size(&limits["output_kib"])?);
    let mut judgement = Judgement::new(verdict(record)?, *isolation, limits);
    (judgement.problem, judgement.language) = (text(&record["problem"])?, text(&record["language"])?);
    [judgement.max_score, judgement.reference_score] = yardsticks(record);
    (judgement.score, judgement.minimizes) = (record["score"].as_f64()?, record["minimizes"] == true);

    let compilation = &mut judgement.compilation;
    (compilation.log, compilation.entry) = (text(&compile["log"])?, text(&compile["entry"])?);
    (compilation.language_name, compilation.wall) =
        (text(&compile["language_name"])?, time(&compile["wall_ms"])?);
    (compilation.harness, compilation.cached) = (compile["harness"] == true, compile["cached"] == true);

    compilation.reason = text(&compile["reason"]);
    compilation.left_out = compile["left_out"].as_array().into_iter().flatten().filter_map(text).collect();

    let mut tests = record["tests"].as_array()?.iter().map(test_result);
    for document in record["groups"].as_array()? {
        let mut group = GroupResult::new(text(&document["name"])?, verdict(document)?);
        (group.gate, group.score) = (document["gate"] == true, document["score"].as_f64()?);
        [group.max_score, group.reference_score] = yardsticks(document);
        group.tests = tests.by_ref().take(document["tests"].as_u64()? as usize).collect::<Option<_>>()?;
        judgement.groups.push(group);
    }
    Some(judgement)
}

fn test_result(document: &Value) -> Option<TestResult> {
    let mut test = TestResult::unrun(document["name"].as_str()?, verdict(document)?, String::new());
    [test.max_score, test.reference_score] = yardsticks(document);
    (test.score, test.hidden) = (document["score"].as_f64()?, document["hidden"] == true);
    (test.cpu, test.wall) = (time(&document["cpu_ms"])?, time(&document["wall_ms"])?);
    (test.memory, test.attempts) = (size(&document["memory_kib"])?, document["attempts"].as_u64()? as u32);
    (test.validation, test.reference) = (validation(document)?, validation(&document["reference"]));
    test.validation.accepted = test.verdict == Verdict::Accepted;
    test.stderr = text(&document["stderr"])?;
    [test.input, test.output, test.answer] = DATA_KEYS.map(|key| excerpt(&document[key]));
    Some(test)
}

fn validation(document: &Value) -> Option<Validation> {
    let mut validation = Validation::default();
    (validation.message, validation.explanation) =
        (text(&document["message"])?, text(&document["explanation"]));
    let details = document["details"].as_object()?.iter();
    validation.details =
        details.filter_map(|(name, figure)| Some((name.clone(), figure.as_u64()?))).collect();
    Some(validation)
}

fn excerpt(document: &Value) -> Option<Excerpt> {
    let mut excerpt = Excerpt::default();
    (excerpt.text, excerpt.left_out) = (text(&document["text"])?, ByteSize(document["left_out"].as_u64()?));
    Some(excerpt)
}

fn yardsticks(document: &Value) -> [Option<f64>; 2] {
    ["max_score", "reference_score"].map(|key| document[key].as_f64())
}

fn verdict(document: &Value) -> Option<Verdict> {
    Verdict::from_code(document["verdict"].as_str()?)
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn time(milliseconds: &Value) -> Option<Duration> {
    Some(Duration::from_micros((milliseconds.as_f64()? * 1e3).round() as u64))
}

fn size(kib: &Value) -> Option<ByteSize> {
    Some(ByteSize(kib.as_u64()?.checked_mul(1024)?))
}
