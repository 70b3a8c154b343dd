//! People's own problems and packages, and the commands that check them.

mod bytes;
mod collections;
mod contests;
mod expectations;
mod export;
mod exported_validators;
mod formats;
mod interactive;
mod manual;
mod native;
mod packages;
mod published;
mod scoring;
mod validators;
mod verify;

use serde_json::{Value, json};

use crate::support::*;

/// Programs for a problem that asks for twice a number.
const DOUBLE: &str = "read n; echo $((2 * n))\n";
const SQUARE: &str = "read n; echo $((n * n))\n";
/// It ends by itself, at the latest by the limit on CPU time that the kernel keeps.
const BUSY: &str = "i=0; while [ $i -lt 10000000 ]; do i=$((i + 1)); done\n";

const LEGACY: &str = "name: Double\n";
const DRAFT: &str = "problem_format_version: 2023-07-draft\nname: Double\n";
const MODERN: &str = "problem_format_version: 2025-09\nname: Double\n";

/// A desk with the package `p`, whose tests are `sample/1` (2), `secret/1` (3) and `secret/2` (4), and with `a.sh`,
/// which is right.
fn package(settings: &str) -> Desk {
    let desk = bare_package(settings);
    add_tests(&desk, &[("secret/1", 3), ("secret/2", 4)]);
    desk
}

/// The same without the secret tests.
fn bare_package(settings: &str) -> Desk {
    let desk = Desk::with_shell();
    desk.write("p/problem.yaml", settings).write("p/submissions/accepted/a.sh", DOUBLE).write("a.sh", DOUBLE);
    desk.write("p/statement/problem.en.md", "# Double it\n");
    desk.write("p/input_validators/v.sh", "grep -qx '[0-9]*' && exit 42");
    add_tests(&desk, &[("sample/1", 2)]);
    desk
}

fn add_tests(desk: &Desk, tests: &[(&str, u32)]) {
    for (name, number) in tests {
        desk.write(&format!("p/data/{name}.in"), format!("{number}\n"));
        desk.write(&format!("p/data/{name}.ans"), format!("{}\n", 2 * number));
    }
}

/// A desk with the problem `p` in the judge's own format, whose test data is yet to be made.
fn native(more: &str) -> Desk {
    let desk = Desk::with_shell();
    let manifest = format!(
        "title = 'Double'\n{more}\ngenerator.program = 'gen.sh'\nreference.program = 'solve.sh'\n\
         input_validators = [{{ program = 'valid.sh' }}]\n\
         [[groups]]\nname = 'main'\ntests = [{{ seeds = '2-4' }}]\n"
    );
    desk.write("p/problem.toml", manifest).write("p/statement.md", "# Double it\n");
    desk.write("p/gen.sh", "echo $1\n")
        .write("p/solve.sh", DOUBLE)
        .write("p/valid.sh", "grep -qx '[0-9]*'\n");
    desk.write("a.sh", DOUBLE);
    desk
}

/// Judges the shell script `program` on the problem `p`.
fn run(desk: &Desk, program: &str, options: &str) -> Reply {
    desk.write("b.sh", program).judge(&format!("run p b.sh --json {options}"))
}

/// A program that is right except on these inputs.
fn failing_on(inputs: &str) -> String {
    format!("read n; case $n in {}) echo 1;; *) echo $((2 * n));; esac\n", inputs.replace(' ', "|"))
}

/// The verdict, the score, and the tests' verdicts.
#[track_caller]
fn outline(reply: &Reply) -> String {
    let result = reply.json();
    let tests = result["tests"].as_array().unwrap().iter().map(|test| test["verdict"].as_str().unwrap());
    format!(
        "{} {}: {}",
        result["verdict"].as_str().unwrap(),
        result["score"],
        tests.collect::<Vec<_>>().join(" ")
    )
}

/// The faults that `judge verify p` finds, a line each, after checking that its exit status fits them.
#[track_caller]
fn faults(desk: &Desk) -> String {
    let reply = desk.judge("verify p --json");
    let document = reply.json();
    let line = |fault: &Value| {
        format!("{}: {}\n", fault["check"].as_str().unwrap(), fault["message"].as_str().unwrap())
    };
    let faults: String = document["problems"][0]["faults"].as_array().unwrap().iter().map(line).collect();
    assert_eq!((reply.status, &document["ok"]), (i32::from(!faults.is_empty()), &json!(faults.is_empty())));
    faults
}
