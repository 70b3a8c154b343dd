//! The assignments that courses set: unit tests, command lines, and the teacher's files and build.

mod course_layouts;
mod junit;
mod node;
mod python;
mod teacher_files;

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
