//! Problems in the formats of other judges. Each asks for twice a number.

mod cms;
mod communication;
mod dmoj;
mod hydro;
mod library_checker;
mod polygon;
mod tps;

use serde_json::Value;

use crate::support::*;

const DOUBLE: &str = "read n; echo $((2 * n))\n";

/// A desk with the problem `p`, which has these files, and with `a.sh`, which is right.
fn problem(files: &str) -> Desk {
    let desk = Desk::with_shell();
    desk.lay("p", files).write("a.sh", DOUBLE);
    desk
}

fn run(desk: &Desk, program: &str) -> Reply {
    desk.write("b.sh", program).judge("run p b.sh --json")
}

/// A program that is right except on these inputs.
fn failing_on(inputs: &str) -> String {
    format!("read n; case $n in {}) echo 1;; *) echo $((2 * n));; esac\n", inputs.replace(' ', "|"))
}

/// The verdict, the score, and each test with its verdict.
#[track_caller]
fn outline(reply: &Reply) -> String {
    let result = reply.json();
    let test =
        |test: &Value| format!(" {}={}", test["name"].as_str().unwrap(), test["verdict"].as_str().unwrap());
    let tests: String = result["tests"].as_array().unwrap().iter().map(test).collect();
    format!("{} {}:{tests}", result["verdict"].as_str().unwrap(), result["score"])
}

/// The verdict and the score.
#[track_caller]
fn mark(reply: &Reply) -> String {
    outline(reply).split(':').next().unwrap().to_owned()
}

/// What `judge verify p` finds: a line for each example with its verdict and score, and then one for each fault.
#[track_caller]
fn verified(desk: &Desk) -> String {
    let found = desk.judge("verify p --json").json()["problems"][0].take();
    let example =
        |one: &Value| format!("{} {} {}\n", one["name"], one["verdict"], one["score"]).replace('"', "");
    let fault = |fault: &Value| format!("fault: {}\n", fault["message"].as_str().unwrap());
    let examples = found["submissions"].as_array().unwrap().iter().map(example);
    examples.chain(found["faults"].as_array().unwrap().iter().map(fault)).collect()
}
