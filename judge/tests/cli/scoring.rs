//! Points, gates, the reference's results, and other inputs than the problem's own.

use serde_json::{Value, json};

use crate::support::*;

fn example(desk: &Desk, problem: &str, example: &str, options: &str) -> Reply {
    let name = example.rsplit('/').next().unwrap();
    desk.copy(&format!("problems/{problem}/submissions/{example}"), name)
        .judge(&format!("run {problem} {name} --json {options}"))
}

fn totals(result: &Value) -> Value {
    json!([result["score"], result["max_score"], result["reference_score"]])
}

fn sum(tests: &Value, key: &str) -> u64 {
    column(tests, key).as_array().unwrap().iter().map(|score| score.as_u64().unwrap()).sum()
}

#[test]
fn the_cube_has_twenty_and_eighty_points() {
    let result = example(&Desk::new(), "cube", "PA/one_move.c", "").verdict("PA");
    assert_eq!(totals(&result), json!([20, 100, 100]));
    assert_eq!(column(&result["groups"], "verdict"), json!(["AC", "WA"]));
    assert_eq!(column(&result["groups"], "max_score"), json!([20, 80]));
    assert_eq!((sum(&result["tests"], "score"), sum(&result["tests"], "reference_score")), (20, 100));
}

#[test]
fn sliding_tree_scores_are_added_and_a_failed_test_is_zero() {
    let result = example(&Desk::new(), "sliding-tree", "PA/always_left.c", "").verdict("PA");
    let tests = &result["tests"];
    assert_eq!(totals(&result), json!([sum(tests, "score"), null, sum(tests, "reference_score")]));
    assert_eq!(tests.as_array().unwrap().len(), 50);
    for test in tests.as_array().unwrap() {
        assert_eq!(test["score"] == 0, test["verdict"] == "WA");
        assert!(test["reference_score"].as_u64().unwrap() > 500_000, "{test}");
    }
}

/// A program that looks its answer up by its input, and knows only the tests that `knows`.
fn write_cheat(desk: &Desk, knows: impl Fn(&str) -> bool) {
    desk.copy("testdata/sokoban", "answers");
    let mut lookups = String::new();
    for entry in walkdir::WalkDir::new(desk.path("answers")).into_iter().map(Result::unwrap) {
        let path = entry.path().to_str().unwrap();
        if let Some(test) = path.strip_suffix(".in").filter(|test| knows(test)) {
            let [input, answer] =
                [path, &format!("{test}.ans")].map(|file| std::fs::read_to_string(file).unwrap());
            lookups += &format!("if (!strcmp(board, {input:?})) puts({answer:?});\n");
        }
    }
    desk.write("a.c", format!("#include <stdio.h>\n#include <string.h>\nchar board[9999];\nint main(void) {{ fread(board, 1, 9998, stdin);\n{lookups}}}"));
}

#[test]
fn past_the_gate_each_map_is_a_point() {
    let desk = Desk::new();
    write_cheat(&desk, |test| !test.ends_with("scored/07"));
    let result = desk.judge("run sokoban a.c --json").verdict("PA");
    assert_eq!(totals(&result), json!([19, 20, 20]));
    assert_eq!(column(&result["groups"], "verdict"), json!(["AC", "PA"]));
    let failed: Vec<_> =
        result["tests"].as_array().unwrap().iter().filter(|test| test["verdict"] != "AC").collect();
    assert_eq!(
        json!([failed.len(), failed[0]["name"], failed[0]["score"], failed[0]["reference_score"]]),
        json!([1, "scored/07", 0, 1])
    );

    write_cheat(&desk, |test| test.contains("/gate/"));
    assert_eq!(desk.judge("run sokoban a.c --json").verdict("PA")["score"], 0);
}

#[test]
fn a_failure_in_the_gate_skips_the_rest_whatever_the_jobs() {
    let desk = Desk::new();
    write_cheat(&desk, |test| !test.ends_with("gate/sample-2"));
    for jobs in [1, 8] {
        let result = desk.judge(&format!("run sokoban a.c -j {jobs} --json")).verdict("WA");
        assert_eq!(totals(&result), json!([0, 20, 20]));
        assert_eq!(column(&result["groups"], "verdict"), json!(["WA", "SKIP"]));
        let verdicts = column(&result["tests"], "verdict");
        assert_eq!(verdicts.as_array().unwrap()[..2], ["AC", "WA"]);
        assert!(verdicts.as_array().unwrap()[2..].iter().all(|verdict| verdict == "SKIP"));
    }
    desk.judge("run sokoban a.c").prints(1, &["tests not run: gate/sample-2 failed"]);
}

#[test]
fn the_first_failure_in_order_decides_even_if_it_ends_last() {
    let desk = Desk::new();
    desk.write("one/b.in", "######\n#@$ .#\n######\n");
    desk.write(
        "a.py",
        "import time\nif len(input()) == 5:\n    time.sleep(0.5)\nelse:\n    raise ValueError('too wide')\n",
    );
    let result = desk.run_once("a.py", "-j 2").verdict("WA");
    assert_eq!(column(&result["tests"], "verdict"), json!(["WA", "RE"]));
    assert_has(
        result["tests"][1]["stderr"].as_str().unwrap(),
        &["File \"a.py\", line 5", "ValueError: too wide"],
    );
}

#[test]
fn seeds_are_one_plain_group_with_the_reference_beside_it() {
    let desk = Desk::new();
    let result = example(&desk, "cube", "AC/solve.c", "--seeds 98-100").verdict("AC");
    assert_eq!(column(&result["tests"], "name"), json!(["seeds/0098", "seeds/0099", "seeds/0100"]));
    assert_eq!(totals(&result), json!([3, 3, 3]));

    let result = example(&desk, "sliding-tree", "AC/do_nothing.py", "--seeds 0").verdict("AC");
    assert_eq!(
        totals(&result),
        json!([71_429, null, desk.judge_with("solve sliding-tree --json", TILES).json()["score"]])
    );
    let result = example(&desk, "sliding-tree", "AC/do_nothing.py", "--seeds 0 --no-reference").verdict("AC");
    assert_eq!(totals(&result), json!([71_429, null, null]));
}

#[test]
fn a_folder_of_inputs_reaches_the_submission_clean_and_in_order() {
    let desk = Desk::new();
    for (index, saved) in ways_of_saving(&format!("\n{BOARD}\n")).iter().enumerate() {
        desk.write(&format!("maps/{}.txt", 7 + index), saved);
    }
    desk.write("maps/7.ans", "\u{feff}RLR\r\n").write("maps/notes.md", "");
    desk.write("a.py", format!("import sys\nassert sys.stdin.buffer.read() == b{BOARD:?}\nsys.stdout.buffer.write('R\\r\\n'.encode('utf-16'))"));
    let tests = &desk.judge("run sokoban a.py --data maps --json").verdict("AC")["tests"];
    assert_eq!(column(tests, "name"), json!(["data/7", "data/8", "data/9", "data/10", "data/11"]));
    assert_eq!(
        column(&column(tests, "reference"), "message").as_array().unwrap()[..2],
        ["3 moves, 1 push", "1 move, 1 push"]
    );
}

#[test]
fn bad_data_is_an_error_and_never_a_verdict() {
    let desk = Desk::new();
    desk.write("a.c", RIGHT_IN_C);
    desk.write("one/b.in", "#####\n#@$.\n#####\n")
        .run_once("a.c", "")
        .error(2, &["one/b.in", "not enclosed"]);
    desk.write("one/b.in", "#######\n#@$$..#\n#######\n")
        .run_once("a.c", "")
        .error(2, &["one/b.in", "unsolvable"]);
    desk.write("one/b.in", BOARD)
        .write("one/b.ans", "L")
        .run_once("a.c", "")
        .error(2, &["one/b.ans: this answer is itself wrong"]);
}

#[test]
fn a_submission_may_solve_what_the_reference_cannot() {
    let desk = Desk::new();
    let wall = "#".repeat(200);
    desk.write("one/a.in", format!("{wall}\n#@$.#\n{wall}\n")).write("a.c", RIGHT_IN_C);
    assert_eq!(totals(&desk.run_once("a.c", "").verdict("AC")), json!([1, 1, 0]));
}
