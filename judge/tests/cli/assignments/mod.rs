//! The assignments that courses set: unit tests, command lines, and the teacher's files and build.

mod authoring;
mod cargo;
mod catch2;
mod command_lines;
mod course_layouts;
mod dialogues;
mod junit;
mod memory_checks;
mod node;
mod other_runners;
mod python;
pub(crate) mod reports;
mod teacher_files;
mod unity;

use serde_json::{Value, json};

use crate::support::*;

/// Each test of a result as `NAME VERDICT`, where the name is without its group.
fn verdicts(result: &Value) -> Vec<String> {
    let line = |test: &Value| {
        let (_, name) = test["name"].as_str().unwrap().split_once('/').unwrap();
        format!("{name} {}", test["verdict"].as_str().unwrap())
    };
    result["tests"].as_array().unwrap().iter().map(line).collect()
}

/// Judges `submission` on these `[[tests]]`, with `head` before them. Each is the lines of its table, its verdict, and
/// words that its result must have.
#[track_caller]
fn expect_commands(desk: &Desk, head: &str, submission: &str, tests: &[(&str, &str, &str)]) -> Value {
    let tables: String = tests.iter().map(|(table, ..)| format!("[[tests]]\n{table}\n")).collect();
    let reply = desk
        .write("lab/problem.toml", format!("{head}\n{tables}"))
        .judge(&format!("run lab {submission} --json"));
    let result = reply.json();
    assert_eq!(result["tests"].as_array().map(Vec::len), Some(tests.len()), "{result:#}");
    for ((table, verdict, words), test) in tests.iter().zip(result["tests"].as_array().unwrap()) {
        assert_eq!(test["verdict"], *verdict, "{submission}\n{table}\n{test:#}");
        let texts = [&test["message"], &test["explanation"], &test["stderr"], &test["terminal"]["text"]];
        assert_has(&Vec::from_iter(texts.iter().filter_map(|text| text.as_str())).join("\n"), &[words]);
    }
    result
}
