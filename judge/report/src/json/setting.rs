//! The documents of the commands that setters and contestants use.

use std::path::Path;

use judge_engine::{Comparison, Contestant, Duel, Finding, Stress, Verification};
use serde_json::{Value, json};

use super::{FORMAT, milliseconds, print, score, test};

/// The document of `judge verify`.
pub fn verifications(verifications: &[Verification]) -> String {
    let findings = |findings: &[Finding]| {
        findings
            .iter()
            .map(|finding| json!({ "check": finding.check, "message": finding.message }))
            .collect::<Value>()
    };
    let problem = |verification: &Verification| {
        json!({
            "problem": verification.problem,
            "ok": verification.faults.is_empty(),
            "tests": verification.tests,
            "time_limit_ms": verification.time_limit.map(|limit| limit.as_millis()),
            "time_limit_inferred": verification.is_inferred,
            "faults": findings(&verification.faults),
            "warnings": findings(&verification.warnings),
            "submissions": verification.examples.iter().map(|example| json!({
                "name": example.name,
                "ok": example.is_as_expected,
                "verdict": example.verdict.map(|verdict| verdict.code()),
                "score": example.verdict.map(|_| score(example.score)),
                "slowest_ms": example.verdict.map(|_| milliseconds(example.slowest)),
                "skipped": example.skipped,
            })).collect::<Value>(),
        })
    };
    print(json!({
        "format": FORMAT,
        "ok": verifications.iter().all(|verification| verification.faults.is_empty()),
        "problems": verifications.iter().map(problem).collect::<Value>(),
    }))
}

/// The document of `judge stress`. `saved` is the file of the failing input, and the command that repeats it.
pub fn stress(problem: &str, stress: &Stress, saved: Option<(&Path, &str)>) -> String {
    let failure = stress.counterexample.as_ref().zip(saved).map(|(found, (file, command))| {
        json!({
            "seed": found.seed,
            "generator": found.generator,
            "args": found.arguments,
            "input": file.to_string_lossy(),
            "input_bytes": found.input.len(),
            "command": command,
            "test": test(&found.result),
        })
    });
    print(json!({
        "format": FORMAT,
        "problem": problem,
        "verdict": stress.verdict.code(),
        "compile": { "log": stress.compilation.log },
        "tried": stress.tried,
        "wall_ms": milliseconds(stress.elapsed),
        "failure": failure,
    }))
}

/// The document of `judge compare`.
pub fn comparison(problem: &str, comparison: &Comparison) -> String {
    let contestants = &comparison.contestants;
    let submission = |contestant: &Contestant| {
        let judgement = &contestant.judgement;
        let tests = judgement.tests().zip(&contestant.scores).zip(&contestant.relative);
        json!({
            "name": contestant.name,
            "language": judgement.language,
            "verdict": judgement.verdict.code(),
            "score": score(judgement.score),
            "max_score": judgement.max_score.map(score),
            "relative": contestant.mean_relative(),
            "wins": contestant.wins,
            "losses": contestant.losses,
            "slowest_ms": milliseconds(contestant.slowest()),
            "tests": tests.map(|((test, own), relative)| json!({
                "name": test.name,
                "verdict": test.verdict.code(),
                "score": own.map(score),
                "relative": relative,
                "cpu_ms": milliseconds(test.cpu),
            })).collect::<Value>(),
        })
    };
    let pair = |duel: &Duel| {
        json!({
            "leader": contestants[duel.leader].name,
            "trailer": contestants[duel.trailer].name,
            "wins": duel.wins,
            "losses": duel.losses,
            "ties": comparison.sizes.len() - duel.wins - duel.losses,
            "lead": duel.lead,
            "p_value": duel.p_value,
            "significant": duel.is_significant(),
        })
    };
    print(json!({
        "format": FORMAT,
        "problem": problem,
        "input_bytes": comparison.sizes,
        "submissions": contestants.iter().map(submission).collect::<Value>(),
        "pairs": comparison.duels.iter().map(pair).collect::<Value>(),
        "sizes": comparison.bands.iter().map(|band| json!({
            "min_bytes": band.smallest,
            "max_bytes": band.largest,
            "tests": band.tests,
            "relative": band.relative,
        })).collect::<Value>(),
    }))
}
