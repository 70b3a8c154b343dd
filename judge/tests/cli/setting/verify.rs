//! `judge verify` on data, validators and time limits.

use super::*;

#[test]
fn faults_in_a_packages_data() {
    let table = [
        (
            "== data/secret/2.in: four\n== data/secret/2.ans: 0",
            "inputs: p/data/secret/2.in: the input validator v.sh rejects",
        ),
        ("== input_validators/v.sh: exit 0", "where 42 means valid"),
        (
            "== input_validators/w.c: oops",
            "problem: p/input_validators/w.c: the input validator does not compile",
        ),
        ("== data/secret/3.in: 3\n== data/secret/3.ans: 6", "repeats: secret/3 is the same as secret/1"),
        ("== data/secret/2.ans: 9", "submissions: accepted/a.sh may only get AC, but gets WA on secret/2"),
        ("== data/sample/1.out: 5", "answers: p/data/sample/1.out: the validator rejects it"),
        ("== data/invalid_input/1.in: 5", "invalid_input/1.in: it is meant to be invalid"),
        (
            "== data/invalid_output/1.in\n== data/invalid_output/1.ans\n== data/invalid_output/1.out",
            "meant to be wrong",
        ),
        (
            "== data/valid_output/1.in\n== data/valid_output/1.ans\n== data/valid_output/1.out: 1",
            "validator: p/data/valid_output/1.out",
        ),
        ("== output_validator/v.sh: exit 42", "validator: the validator accepts a line of junk"),
        (
            "== output_validator/v.sh: read n; [ $((n)) = $(cat $2) ] && exit 42; exit 43",
            "validator: given a line of junk on sample/1",
        ),
    ];
    for (files, words) in table {
        assert_has(&faults(package(MODERN).lay("p", files)), &[words]);
    }
}

#[test]
fn a_scorer_may_accept_junk_if_it_gives_nothing_for_it() {
    let desk = package(&format!("{MODERN}type: scoring"));
    desk.write("p/output_validator/v.sh", "cmp -s - $2 || echo 0 > $3score.txt; exit 42");
    assert_eq!(faults(&desk), "");
}

#[test]
fn what_cannot_be_run_here_is_skipped_and_said() {
    let desk = package(LEGACY);
    desk.lay(
        "p",
        "== input_validators/v.ctd
         == input_validators/w.lisp
         == input_validators/README.md
         == submissions/accepted/a.lisp
         == submissions/accepted/old.py: #!/usr/bin/env python2
         == submissions/accepted/a.zig
         == submissions/notes/a.sh",
    );
    desk.write(
        "config.toml",
        desk.read("config.toml") + "[languages.zig]\nextensions = ['zig']\nrun = ['no-such-zig']",
    );
    let words = [
        "v.ctd is skipped",
        "an input validator is skipped: cannot run p/input_validators/w.lisp",
        "its language is not",
        "python2 is not",
        "`no-such-zig` is not installed",
        "nothing is expected",
    ];
    desk.judge("verify p").prints(0, &words);
    std::fs::remove_dir_all(desk.path("p/submissions/accepted")).unwrap();
    assert_has(&faults(&desk), &["there is no submission in submissions/accepted"]);
}

#[test]
fn the_time_limit_needs_a_margin_on_both_sides() {
    let taking = |milliseconds: u32| {
        format!(
            "#include <stdio.h>\n#include <time.h>\nint main() {{ int n; scanf(\"%d\", &n); while (n == 3 && clock() < {milliseconds}000); printf(\"%d\", 2 * n); }}"
        )
    };
    let desk = package("limits: {time_limit: 0.2, time_multiplier: 4, time_safety_margin: 3}");
    desk.write("p/submissions/accepted/tight.c", taking(100))
        .write("p/submissions/time_limit_exceeded/near.c", taking(300));
    desk.write("p/submissions/time_limit_exceeded/far.sh", BUSY);
    let found = faults(&desk);
    assert_has(
        &found,
        &["time_limit: accepted/tight.c takes 0.1", "must be 4 times that", "near.c takes only 0.3"],
    );
    assert_eq!(found.lines().count(), 2, "{found}");
    // Judging stops at the narrow miss, but a later test shows the margin.
    desk.edit(
        "p/submissions/time_limit_exceeded/near.c",
        "printf",
        "while (n == 4 && clock() < 5000000); printf",
    );
    assert_eq!(faults(&desk).lines().count(), 1);
}

#[test]
fn a_problem_of_ones_own() {
    let desk = native("");
    assert_has(&faults(&desk), &["p/testdata/main/0002.in: no such test; `judge gen`"]);
    desk.judge("gen p").prints(0, &[]);
    desk.write("p/submissions/PA/square.sh", SQUARE).write("p/submissions/wrong_answer/square.sh", SQUARE);
    desk.judge("verify p").prints(0, &["reference/solve.sh", "no faults, 0 warnings"]);

    desk.write("p/submissions/WA/square.sh", SQUARE)
        .write("p/testdata/main/0004.ans", "9\n")
        .write("p/testdata/main/x.in", "");
    let words = [
        "answers: p/testdata/main/0004.ans is missing, or not what `judge gen` makes now",
        "main/x.in is not in problem.toml",
        "WA/square.sh is PA, not WA; WA on main/0003",
        "reference/solve.sh is PA, not AC",
    ];
    assert_has(&faults(&desk), &words);
    assert_has(
        &faults(desk.write("p/gen.sh", "echo 1").edit("p/testdata/main/0003.in", "3", "2")),
        &["repeats: main/0003"],
    );
}

#[test]
fn several_problems_and_a_bundled_one() {
    let desk = package(MODERN);
    desk.write("p/data/secret/2.ans", "9\n")
        .write("set.toml", "problems = [{ problem = 'cube' }, { problem = 'p' }]");
    let reply = desk.judge("verify set.toml cube --json");
    assert_eq!((reply.status, column(&reply.json()["problems"], "ok")), (1, json!([true, false, true])));
    desk.judge("verify cube nothing").error(2, &["unknown problem `nothing`"]);
    desk.judge("run set.toml a.sh").error(2, &["is a set of problems"]);
}
