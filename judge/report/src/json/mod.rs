//! The documents that `--json` prints, as `docs/json.md` describes them.
//!
//! They are written out key by key instead of derived from the engine's types, so that a change inside the
//! engine cannot change them. Keys may be added; none is ever renamed or removed.

mod record;
mod setting;

use std::time::Duration;

use judge_engine::{
    Check, Config, Diagnosis, Error, Generation, GroupResult, Isolation, Judgement, Limits, Obstacle,
    Problem, Solution, SpooledJudgement, TestResult, Validation,
};
use serde_json::{Value, json};

pub use self::record::{failure_record, read_record, record, without_data};
pub use self::setting::{comparison, stress, verifications};

const FORMAT: u32 = 1;

/// The document of `judge run`.
pub fn judgement(judgement: &Judgement) -> String {
    let mut document = summary(judgement, judgement.groups.iter().map(|group| (group, group.tests.len())));
    document["tests"] = judgement.tests().map(test).collect();
    print(document)
}

/// The same text as [`judgement`], in pieces, of which only one is in memory at a time.
pub fn spooled_judgement(judgement: &SpooledJudgement) -> impl Iterator<Item = Result<String, Error>> {
    let head = format!("{:#}", spooled_summary(judgement));
    let head = format!("{},\n  \"tests\": [", head.strip_suffix("\n}").unwrap_or(&head));
    let tests = judgement.tests().enumerate().map(|(index, result)| {
        let text = format!("{}\n{:#}", if index == 0 { "" } else { "," }, test(&result?));
        // A line end within a string is escaped, so these are all the document's own.
        Ok(text.replace('\n', "\n    "))
    });
    std::iter::once(Ok(head)).chain(tests).chain([Ok("\n  ]\n}\n".to_owned())])
}

fn spooled_summary(judgement: &SpooledJudgement) -> Value {
    summary(judgement.summary(), judgement.groups())
}

/// Each group comes with the number of its tests.
fn summary<'j>(judgement: &Judgement, groups: impl Iterator<Item = (&'j GroupResult, usize)>) -> Value {
    let compilation = &judgement.compilation;
    json!({
        "format": FORMAT,
        "problem": judgement.problem,
        "language": judgement.language,
        "isolation": judgement.isolation.name(),
        "verdict": judgement.verdict.code(),
        "score": score(judgement.score),
        "max_score": judgement.max_score.map(score),
        "reference_score": judgement.reference_score.map(score),
        "minimizes": judgement.minimizes,
        "limits": limits(judgement.limits),
        "compile": {
            "language_name": compilation.language_name,
            "log": compilation.log,
            "entry": compilation.entry,
            "reason": compilation.reason,
            "left_out": compilation.left_out,
            "harness": compilation.harness,
            "wall_ms": milliseconds(compilation.wall),
            "cached": compilation.cached,
        },
        "groups": groups.map(group).collect::<Value>(),
    })
}

/// The document of `judge doctor`.
pub fn diagnosis(diagnosis: &Diagnosis) -> String {
    let obstacle = |obstacle: &Obstacle| json!({ "cause": obstacle.cause, "fix": obstacle.fix });
    print(json!({
        "format": FORMAT,
        "healthy": diagnosis.is_healthy(),
        "isolation": diagnosis.isolation.map(Isolation::name),
        "tiers": diagnosis.tiers.iter().map(|tier| json!({
            "name": tier.isolation.name(),
            "works": tier.obstacle.is_none(),
            "enforces": tier.enforces,
            "obstacle": tier.obstacle.as_ref().map(obstacle),
        })).collect::<Value>(),
        "languages": diagnosis.languages.iter().map(|language| json!({
            "id": language.id,
            "works": language.obstacle.is_none(),
            "tried": language.was_tried,
            "program": language.program.as_ref().map(|path| path.to_string_lossy()),
            "version": language.version,
            "obstacle": language.obstacle.as_ref().map(obstacle),
        })).collect::<Value>(),
        "cache": diagnosis.cache.as_ref().ok().map(|cache| json!({
            "folder": cache.folder.to_string_lossy(),
            "size_kib": cache.size.as_u64() / 1024,
            "bound_kib": cache.bound.as_u64() / 1024,
        })),
    }))
}

/// The document of `judge check`.
pub fn check(check: &Check) -> String {
    print(check_value(check))
}

/// The same, not yet printed.
pub fn check_value(check: &Check) -> Value {
    json!({
        "format": FORMAT,
        "verdict": check.verdict.code(),
        "score": score(check.validation.score),
        "reference_score": check.reference.as_ref().map(|reference| score(reference.score)),
        "message": check.validation.message,
        "explanation": check.validation.explanation,
        "details": check.validation.details,
        "reference": check.reference.as_ref().map(reference),
    })
}

/// The document of `judge solve`.
pub fn solution(solution: &Solution) -> String {
    print(json!({
        "format": FORMAT,
        "answer": String::from_utf8_lossy(&solution.answer),
        "score": score(solution.validation.score),
        "message": solution.validation.message,
        "details": solution.validation.details,
    }))
}

/// The document of `judge gen`.
pub fn generation(generation: &Generation) -> String {
    print(json!({
        "format": FORMAT,
        "folder": generation.folder,
        "tests": generation.tests,
        "outdated": generation.outdated,
        "stray": generation.stray,
        "reused": generation.reused,
    }))
}

/// The document of `judge list`.
pub fn problems(problems: &[Problem], config: &Config) -> Result<String, Error> {
    let outlines: Result<Value, Error> = problems.iter().map(|problem| outline(problem, config)).collect();
    Ok(print(json!({ "format": FORMAT, "problems": outlines? })))
}

/// The document of `judge show`.
pub fn problem(problem: &Problem, config: &Config) -> Result<String, Error> {
    let mut document = json!({ "format": FORMAT });
    for (key, value) in outline(problem, config)?.as_object().into_iter().flatten() {
        document[key] = value.clone();
    }
    document["statement"] = problem.statement()?.into();
    Ok(print(document))
}

fn outline(problem: &Problem, config: &Config) -> Result<Value, Error> {
    let mut outline = outline_under(problem, problem.limits(config))?;
    if problem.infers_time_limit() {
        (outline["limits"]["cpu_ms"], outline["limits"]["wall_ms"]) = (Value::Null, Value::Null);
    }
    Ok(outline)
}

/// One problem as `judge list` has it, with limits that are settled.
pub fn outline_under(problem: &Problem, settled: Limits) -> Result<Value, Error> {
    let groups = problem.summary()?;
    let limits = limits(settled);
    Ok(json!({
        "id": problem.id(),
        "title": problem.title(),
        "folder": problem.folder().map(|folder| folder.to_string_lossy()),
        "limits": limits,
        "max_score": problem.max_score()?.map(score),
        "groups": groups.iter().map(|group| json!({
            "name": group.name,
            "gate": group.gate,
            "tests": group.tests,
            "max_score": group.max_score.map(score),
        })).collect::<Value>(),
    }))
}

fn group((group, tests): (&GroupResult, usize)) -> Value {
    json!({
        "name": group.name,
        "gate": group.gate,
        "verdict": group.verdict.code(),
        "score": score(group.score),
        "max_score": group.max_score.map(score),
        "reference_score": group.reference_score.map(score),
        "tests": tests,
    })
}

fn test(test: &TestResult) -> Value {
    json!({
        "name": test.name,
        "verdict": test.verdict.code(),
        "score": score(test.score),
        "max_score": test.max_score.map(score),
        "reference_score": test.reference_score.map(score),
        "hidden": test.hidden,
        "cpu_ms": milliseconds(test.cpu),
        "wall_ms": milliseconds(test.wall),
        "memory_kib": test.memory.as_u64() / 1024,
        "attempts": test.attempts,
        "message": test.validation.message,
        "explanation": test.validation.explanation,
        "details": test.validation.details,
        "stderr": test.stderr,
        "reference": test.reference.as_ref().map(reference),
    })
}

fn reference(validation: &Validation) -> Value {
    json!({ "message": validation.message, "details": validation.details })
}

fn limits(limits: Limits) -> Value {
    json!({
        "cpu_ms": limits.cpu.as_millis(),
        "wall_ms": limits.wall.as_millis(),
        "memory_kib": limits.memory.as_u64() / 1024,
        "output_kib": limits.output.as_u64() / 1024,
    })
}

/// A score as every document writes it: a whole one as an integer.
pub fn score(score: f64) -> Value {
    if score as i64 as f64 == score { json!(score as i64) } else { json!(score) }
}

fn milliseconds(time: Duration) -> f64 {
    (time.as_micros() / 100) as f64 / 10.0
}

fn print(document: Value) -> String {
    format!("{document:#}\n")
}
