//! `judge gen`.

use serde_json::json;

use crate::support::*;

#[test]
fn seeds_become_numbered_files() {
    let desk = Desk::new();
    desk.judge("gen sliding-tree --seeds 0-1 --out made/here").prints(0, &["2 tests, 4 files written"]);
    assert_eq!(desk.read("made/here/0000.in"), TILES);
    assert_eq!(desk.read("made/here/0001.ans"), desk.judge("solve sliding-tree made/here/0001.in").stdout);

    let written = desk.judge("gen cube --seeds 9999-10000 --out bare --no-answers --json").json();
    assert_eq!(written["outdated"], json!(["bare/9999.in", "bare/10000.in"]));
    assert_eq!(std::fs::read_dir(desk.path("bare")).unwrap().count(), 2);
    desk.judge("gen cube --seeds 0 --out one/a.in/below")
        .error(2, &["one/a.in/below/0000.in: is not a folder"]);
}

#[test]
fn check_finds_changed_missing_and_stray_files_and_gen_mends_without_removing() {
    let desk = Desk::new();
    desk.judge("gen cube --check").prints(0, &["bundled testdata/cube: 50 tests, all current"]);
    desk.judge("gen cube").prints(0, &["testdata/cube: 50 tests, 100 files written"]);
    desk.judge("gen cube --check").prints(0, &["all current"]);

    desk.write("testdata/cube/general/sample.ans", "DBD\n");
    std::fs::remove_file(desk.path("testdata/cube/one-move/0003.in")).unwrap();
    desk.judge("gen cube --check")
        .prints(1, &["general/sample.ans is missing or differs", "one-move/0003.in is missing"]);
    assert_eq!(desk.read("testdata/cube/general/sample.ans"), "DBD\n");

    desk.write("testdata/cube/general/mine.in", CUBE).judge("gen cube").prints(0, &["2 files written"]);
    assert_eq!(desk.read("testdata/cube/general/sample.ans"), CUBE_LIST);
    desk.judge("gen cube --check").prints(1, &["general/mine.in is not in problem.toml"]);
}

#[test]
fn a_copy_of_a_problem_is_found_first_and_has_its_own_data() {
    let desk = Desk::new();
    for file in ["problem.toml", "harness.c", "statement.md"] {
        desk.copy(&format!("problems/cube/{file}"), &format!("cube/{file}"));
    }
    desk.write("cube/problem.toml", desk.read("cube/problem.toml").replace("points = 80", "points = 30"));
    desk.copy("problems/cube/submissions/AC/solve.c", "solve.c");
    desk.judge("run cube solve.c").error(2, &["cube/testdata/one-move/0000.in: no such test; `judge gen`"]);
    desk.judge("gen cube").prints(0, &["cube/testdata: 50 tests"]);
    for name in ["cube", "./cube/", "cube/problem.toml"] {
        let result = desk.judge(&format!("run {name} solve.c --json")).verdict("AC");
        assert_eq!((&result["problem"], &result["score"]), (&json!("cube"), &json!(50)));
    }
}

#[test]
fn seeds_without_answers_need_no_reference() {
    let desk = Desk::with_system_python();
    desk.lay(
        "echo",
        "== problem.toml
        title = 'Echo'
        generator.program = 'seed.py'
        groups = [{ name = 'all', points = 1 }]
        == seed.py: import sys; print(sys.argv[1])",
    );
    desk.judge("gen echo --seeds 3-4 --out made --no-answers").prints(0, &["2 tests, 2 files written"]);
    assert_eq!(desk.read("made/0004.in"), "4\n");
    desk.judge("gen echo --seeds 3-4 --out made").error(2, &["reference"]);
}
