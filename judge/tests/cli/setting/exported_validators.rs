//! The validators of an exported package decide as the problem's own do, whatever their protocol.

use std::process::Command;

use super::export::{assert_scores, export, judge, score};
use super::*;

/// A problem with the one test `3`, whose answer is `6`.
fn with_one_test(more: &str) -> Desk {
    let desk = native(more);
    desk.edit("p/problem.toml", "tests = [{ seeds = '2-4' }]", "points = 10\ntests = [{ seeds = '3-3' }]");
    desk
}

/// Whether the validator of `q`, which is one file in Python, accepts the output.
fn accepts(desk: &Desk, validator: &str, test: &str, arguments: &[&str], output: &str) -> bool {
    let mut command = Command::new("/usr/bin/python3");
    std::fs::create_dir_all(desk.path("feedback")).unwrap();
    command.arg("-S").arg(validator).args([format!("{test}.in"), format!("{test}.ans")]).arg("feedback/");
    command.args(arguments).current_dir(desk.path(""));
    command.stdin(std::fs::File::open(desk.write("output", output).path("output")).unwrap());
    let status = command.status().unwrap().code();
    assert!(matches!(status, Some(42 | 43)), "{validator} on {output:?}");
    status == Some(42)
}

#[test]
fn a_testlib_checker_gives_its_points_with_its_own_arguments() {
    let desk =
        with_one_test("validator = { program = 'check.sh', protocol = 'testlib', args = [\"0.25 '$x\"] }");
    let checker =
        "cmp -s $2 $3 && exit; [ $(cat $2) = 9 ] || exit 1; echo \"points ${4% \\'\\$x}\" >&2; exit 7";
    desk.write("p/check.sh", checker).judge("gen p").prints(0, &[]);
    assert_scores(&desk, &[(DOUBLE, 10.0), (SQUARE, 2.5), ("echo 1", 0.0)]);
    export(&desk, "--pass-fail");
    assert_eq!([score(&desk, "q", DOUBLE), score(&desk, "q", SQUARE)], [1.0, 0.0]);
    desk.write("q/output_validator/1-validator-check.sh", "exit 3");
    judge(&desk, "run q a.sh --json").verdict("JE");
}

#[test]
fn the_flags_with_which_bapctools_checks_answers_do_not_reach_a_testlib_checker() {
    let desk = with_one_test("validator = { program = 'check.sh', protocol = 'testlib' }");
    desk.write("p/check.sh", "[ $# = 3 ] || exit 3; echo points 0.5 >&2; exit 7").judge("gen p");
    export(&desk, "");
    assert!(Command::new("sh").arg(desk.path("q/output_validator/build")).status().unwrap().success());
    let accepts_with = |report: &str| {
        let arguments = ["case_sensitive", "space_change_sensitive", report];
        accepts(&desk, "q/output_validator/adapter.py", "q/data/secret/main/0003", &arguments, "6")
    };
    assert_eq!([accepts_with("report=full,2,1"), accepts_with("report=full,1,1")], [true, false]);
}

#[test]
fn a_testlib_interactor_hands_its_output_to_the_comparison() {
    let desk = with_one_test(
        "interactor = { program = 'talk.sh', protocol = 'testlib' }\nvalidator.builtin = 'tokens'",
    );
    desk.write("p/talk.sh", "cat $1; read reply; echo $reply > $2").judge("gen p").prints(0, &[]);
    assert_scores(&desk, &[(DOUBLE, 10.0), (SQUARE, 0.0)]);
}

#[test]
fn a_manager_talks_through_the_streams_and_its_checker_gives_a_share() {
    let desk = Desk::with_shell();
    desk.lay(
        "p",
        "== task.yaml: {name: p, title: P, time_limit: 1, memory_limit: 64, n_input: 1, infile: '', outfile: '', \
         total_value: 10, user_io: std_io}
        == input/input0.txt: 3\n== output/output0.txt: 6
        == check/manager
        #!/bin/sh
        read n; exec 4>$2 3<$1; echo $n >&4; read reply <&3
        case $reply in 6) echo 1;; 9) echo 0.5;; *) echo 0;; esac",
    );
    assert_scores(&desk, &[(DOUBLE, 10.0), (SQUARE, 5.0)]);
    desk.edit("p/task.yaml", "user_io: std_io", "num_processes: 2");
    desk.judge("export p --out r").error(2, &["runs several processes"]);
}

#[test]
fn comparisons_that_the_default_validator_lacks_are_made_by_a_script() {
    let table: [(&str, &str, &str, [&str; 2]); 3] = [
        ("contains", "", "b c\n", ["ab cd", "B c"]),
        ("regex", "", "^a+$\n", ["aa", "aa\n"]),
        ("lines", ", ignore_case = true", "a\nb\n", ["B \n\na", "a\nb\nb\n"]),
    ];
    let desk = Desk::with_shell();
    desk.write("p/testdata/main/1.in", "1\n");
    for (method, more, answer, outputs) in table {
        let validator = format!("validator = {{ builtin = '{method}'{more} }}");
        desk.write("p/problem.toml", format!("title = 'P'\n{validator}\n[[groups]]\nname = 'main'\n"));
        export(desk.write("p/testdata/main/1.ans", answer), "");
        for (output, expected) in outputs.into_iter().zip([1.0, 0.0]) {
            let program = format!("printf '{output}'");
            assert_eq!(["p", "q"].map(|problem| score(&desk, problem, &program)), [expected; 2], "{output}");
        }
    }
}

#[test]
fn each_normal_form_forgives_only_its_own_differences() {
    let desk = Desk::new();
    desk.write("test.ans", "a b\nc\n");
    let script = checkout().join("judge/engine/src/authoring/export/scripts/compare.py");
    let table = [
        ("line_ends", "a b\r\nc"),
        ("trimmed_lines", "a b \nc\n\n"),
        ("tokens_by_line", " a  b\nc\n"),
        ("tokens_by_filled_line", "a b\n\nc\n"),
        ("sorted_lines", "c\na b\n"),
        ("sorted_tokens", "a\nb c\n"),
        ("sorted_letters", "Cba"),
        ("", "a b\nd\n"),
    ];
    for pair in table.windows(2) {
        let arguments = [pair[0].0, "case_sensitive", "space_change_sensitive"];
        let decide = |output: &str| accepts(&desk, script.to_str().unwrap(), "test", &arguments, output);
        assert_eq!([decide(pair[0].1), decide(pair[1].1)], [true, false], "{}", pair[0].0);
    }
}

#[test]
fn the_puzzles_validators_in_python_agree_with_the_built_in_ones() {
    let desk = Desk::new();
    let table = [
        ("cube", "general/sample", "validator.py"),
        ("sokoban", "gate/sample-2", "validator.py"),
        ("sliding-tree", "seeds/0000", "1-validator-validator.py"),
    ];
    for (puzzle, test, script) in table {
        desk.judge(&format!("export {puzzle} --out {puzzle}.out")).prints(0, &["is built into the judge"]);
        let validator = format!("{puzzle}.out/output_validator/{script}");
        let test = checkout().join("testdata").join(puzzle).join(test).display().to_string();
        let right = std::fs::read_to_string(format!("{test}.ans")).unwrap();
        let half = &right[..right.len() / 2];
        for output in
            [&right, half, &right.to_lowercase(), &right.replace('\n', " \r\n"), &"L".repeat(11), ""]
        {
            let own = desk.judge_with(&format!("check {puzzle} {test}.in - --json"), output).json();
            let is_accepted = accepts(&desk, &validator, &test, &[], output);
            assert_eq!(is_accepted, own["verdict"] == "AC", "{puzzle}: {output:?}");
            if is_accepted && puzzle == "sliding-tree" {
                assert_eq!(desk.read("feedback/score.txt").trim(), own["score"].to_string());
            }
        }
    }
}
