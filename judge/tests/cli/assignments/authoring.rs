//! `judge new`, `verify`, `show` and `list` on assignments, and the commands that refuse them.

use super::*;

fn examples(reply: &Reply) -> Value {
    let examples = &reply.json()["problems"][0]["submissions"];
    json!([column(examples, "name"), column(examples, "ok")])
}

#[test]
fn every_template_is_sound() {
    let desk = Desk::new();
    for kind in ["pytest", "unittest", "junit", "node", "cargo", "runner", "command", "make"] {
        desk.judge(&format!("new {kind} --kind {kind}"))
            .prints(0, &["solution/", "starter/", "judge verify"]);
        desk.judge(&format!("verify {kind}"))
            .prints(0, &["solution  AC", "starter", "no faults, 0 warnings"]);
    }
    desk.judge("show runner").prints(0, &["The whole run of the unit tests has 30 s"]);
    // Compiling Catch2 takes too long to do it once more here.
    desk.judge("new catch2 --kind catch2").prints(0, &["with 5 tests"]);
}

#[test]
fn verify_wants_full_marks_of_the_solution_alone() {
    let desk = Desk::with_system_python();
    desk.judge("new lab --kind unittest").prints(0, &["with 5 tests"]);
    let solution = desk.read("lab/solution/stats.py");
    desk.write("lab/starter/stats.py", &solution).edit("lab/solution/stats.py", ") / len", ") // len");
    let faults =
        ["solution is PA, not AC; WA on mean/", "starter must not get full marks, but gets 10 points"];
    desk.judge("verify lab").prints(1, &faults);

    // A source beside the tests may be either.
    ["lab/solution", "lab/starter"].iter().for_each(|name| std::fs::remove_dir_all(desk.path(name)).unwrap());
    let reply = desk.write("lab/stats.py", &solution).judge("verify lab --json");
    assert_eq!((reply.status, examples(&reply)), (0, json!([["solution"], [true]])));
    desk.write("lab/stats.py", "def mean(:")
        .judge("verify lab")
        .prints(0, &["put a solution into solution/"]);

    let settings = r#"{"files": {"solution": ["stats.py"], "example": [".meta/example.py"]}}"#;
    desk.write("lab/.meta/config.json", settings).write("lab/.meta/example.py", &solution);
    let reply = desk.judge("verify lab --json");
    assert_eq!((reply.status, examples(&reply)), (0, json!([["solution", "starter"], [true, true]])));

    desk.write("lab/test_stats.py", "import unittest\nclass A(unittest.TestCase):\n  def test(:");
    desk.judge("verify lab").prints(1, &["test_stats.py", "1 fault"]);
}

#[test]
fn an_assignment_is_described_and_has_no_inputs() {
    let desk = Desk::with_system_python();
    desk.judge("new lab --kind unittest").prints(0, &[]);
    let lines =
        ["- To hand in: stats.py\n", "- Provided: test_stats.py\n", "_unchanged (2 points, hidden)\n"];
    desk.judge("show lab").prints(0, &lines);
    let shown = desk.judge("show lab --json").json();
    assert_eq!((&shown["hand_in"], &shown["max_score"]), (&json!(["stats.py"]), &json!(10)));
    assert_eq!(column(&shown["tests"], "hidden"), json!([false, false, false, false, true]));
    assert_eq!(column(&desk.judge("list --json").json()["problems"][1]["groups"], "tests"), json!([2, 2, 1]));

    let refused = [
        "gen lab",
        "gen lab --check",
        "gen lab --seeds 1 --out made",
        "stress lab lab/solution",
        "solve lab one/a.in",
        "check lab one/a.in one/a.in",
    ];
    for command in refused {
        desk.judge(command).error(2, &["lab is graded by unit tests or commands", "use `judge run`"]);
    }
}
