//! Groups and scores of packages.

use super::*;

/// `secret/g1` has the inputs 3 and 4, `g2` has 5 and 6, and `g3` has 7 and 8.
fn grouped(settings: &str, files: &str) -> Desk {
    let desk = bare_package(&format!("{settings}type: scoring\nlimits: {{time_limit: 1}}"));
    let names = [1, 2, 3].map(|group| [1, 2].map(|test| format!("secret/g{group}/{test}")));
    add_tests(&desk, &names.as_flattened().iter().map(String::as_str).zip(3..).collect::<Vec<_>>());
    desk.lay("p", files);
    desk
}

#[track_caller]
fn assert_outlines(desk: &Desk, table: &[(&str, &str)]) {
    for (wrong, expected) in table {
        assert_eq!(outline(&run(desk, &failing_on(wrong), "")), *expected, "wrong on {wrong}");
    }
}

#[test]
fn groups_of_2025() {
    let desk = grouped(
        MODERN,
        "== data/secret/g1/test_group.yaml: max_score: 20
         == data/secret/g2/test_group.yaml: {max_score: 30, score_aggregation: sum}
         == data/secret/g3/test_group.yaml: {max_score: 50, score_aggregation: min, require_pass: [sample, secret/g1]}",
    );
    assert_outlines(
        &desk,
        &[
            ("0", "AC 100: AC AC AC AC AC AC AC"),
            ("2", "PA 50: WA AC AC AC AC SKIP SKIP"),
            ("3", "PA 30: AC WA SKIP AC AC SKIP SKIP"),
            ("5 8", "PA 35: AC AC AC WA AC AC WA"),
            ("4 5 6", "WA 0: AC AC WA WA WA SKIP SKIP"),
        ],
    );
    let result = run(&desk, &failing_on("3"), "--all-tests").json();
    assert_eq!(json!([result["score"], result["max_score"]]), json!([30, 100]));
    assert_eq!(column(&result["groups"], "name"), json!(["sample", "secret/g1", "secret/g2", "secret/g3"]));
    desk.judge("run p b.sh")
        .prints(1, &["1 test not run: secret/g1/1 failed", "2 tests not run: the group secret/g1 must"]);
    desk.write("p/data/secret/test_group.yaml", "max_score: 90");
    run(&desk, DOUBLE, "").error(2, &["its groups add up to 100"]);
}

#[test]
fn score_files_of_2025() {
    // Without groups, each of the six tests is worth 10.
    let desk = grouped(MODERN, "== data/secret/test_group.yaml: max_score: 60");
    let table = [
        ("max_score: 60", "echo 0.5 > $3score_multiplier.txt; exit 42", "AC 30"),
        ("max_score: 60", "echo 2.5 > $3score.txt; exit 42", "AC 15"),
        ("max_score: 60", "echo 11 > $3score.txt; exit 42", "JE 0"),
        ("max_score: 60", "echo 1.5 > $3score_multiplier.txt; exit 42", "JE 0"),
        ("max_score: 60", "echo 0 > $3score.txt; exit 43", "WA 0"),
        ("max_score: 60", "echo 1 > $3score.txt; exit 43", "JE 0"),
        ("score_aggregation: min", "cat $1 > $3score.txt; exit 42", "AC 3"),
        ("score_aggregation: pass-fail", "echo 1 > $3score.txt; exit 42", "JE 0"),
        ("max_score: unbounded", "cat $1 > $3score.txt; exit 42", "AC 33"),
        ("max_score: unbounded", "exit 42", "JE 0"),
    ];
    for (settings, validator, expected) in table {
        desk.write("p/data/secret/test_group.yaml", settings).write("p/output_validator/v.sh", validator);
        assert_eq!(
            outline(&run(&desk, DOUBLE, "")).split(':').next(),
            Some(expected),
            "{settings}: {validator}"
        );
    }
}

#[test]
fn groups_of_the_drafts() {
    let desk = grouped(
        DRAFT,
        "== data/secret/g1/testdata.yaml: scoring: {score: 40, aggregation: sum}
         == data/secret/g3/testdata.yaml: scoring: {require-pass: secret/g2}",
    );
    assert_outlines(&desk, &[("3", "PA 80: AC WA AC AC AC AC AC"), ("6", "PA 40: AC AC AC AC WA SKIP SKIP")]);
    let result =
        run(desk.write("p/output_validator/v.sh", "echo 1 > $3score.txt; exit 42"), DOUBLE, "").verdict("JE");
    assert_has(result["tests"][1]["message"].as_str().unwrap(), &["drafts of the format read in two ways"]);
    desk.lay("p/data/secret/g1/deep", "== testdata.yaml: scoring: {score: 5}");
    run(&desk, DOUBLE, "").error(2, &["nested groups are not supported"]);
}

#[test]
fn legacy_subtasks() {
    let files = "== data/testdata.yaml: {on_reject: continue, grader_flags: ignore_sample, range: 0 100}
         == data/secret/testdata.yaml: grader_flags: first_error accept_if_any_accepted
         == data/secret/g1/testdata.yaml: {on_reject: break, accept_score: 20, grader_flags: min}
         == data/secret/g2/testdata.yaml: {accept_score: 15, grader_flags: always_accept}
         == data/secret/g3/testdata.yaml: {accept_score: 50, grader_flags: avg}";
    for settings in [LEGACY, DRAFT] {
        let desk = grouped(settings, files);
        assert_outlines(
            &desk,
            &[
                ("0", "AC 100: AC AC AC AC AC AC AC"),
                ("3 5", "PA 65: AC WA SKIP WA AC AC AC"),
                ("2 7", "PA 75: WA AC AC AC AC WA AC"),
            ],
        );
        assert_eq!(desk.judge("show p --json").json()["max_score"], 100);
        desk.edit("p/data/testdata.yaml", "0 100", "0 99")
            .judge("run p a.sh")
            .error(3, &["is outside its range, 0 to 99"]);
    }
}

#[test]
fn by_default_a_legacy_package_counts_the_samples_and_gives_nothing_after_a_failure() {
    assert_outlines(
        &grouped(LEGACY, ""),
        &[("0", "AC 7: AC AC AC AC AC AC AC"), ("6", "WA 0: AC AC AC AC WA SKIP SKIP")],
    );
}

#[test]
fn a_legacy_scorer_and_grader() {
    let desk = grouped(
        "validation: custom score\ngrading: {objective: min}\n",
        "== output_validators/v.sh: cat > $3score.txt; exit 42
         == data/secret/g3/testdata.yaml: {grading: custom, grader_flags: 100}
         == graders/g.sh: read verdict score; read verdict other; echo $verdict $(($1 * score + other))",
    );
    assert_eq!(run(&desk, DOUBLE, "").verdict("AC")["score"], 4 + 14 + 22 + 1416);
    let comparison = desk.write("b.sh", "echo 4").judge("compare p a.sh b.sh --json").json();
    assert_eq!(comparison["pairs"][0]["leader"], "b.sh");
    desk.write("p/graders/g.sh", "echo fine")
        .judge("run p a.sh")
        .error(3, &["the grader g.sh printed \"fine\""]);
}

#[test]
fn a_hidden_test_tells_of_a_crash_but_not_of_an_exit_status() {
    let desk = package(&format!("{LEGACY}limits: {{time_limit: 1}}"));
    let report = |ending: &str| {
        let program = format!("read n; [ $n = 2 ] || {ending}; echo $((2 * n))");
        run(&desk, &program, "--junit report.xml").verdict("RE");
        desk.read("report.xml")
    };
    assert_has(&report("kill -SEGV $$"), &["crashed with a segmentation fault"]);
    for ending in ["exit 77", "kill -USR1 $$"] {
        assert_has(&report(ending), &["was killed, or exited with a status other than 0"]);
    }
}
