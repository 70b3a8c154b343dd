//! `judge export`: the package that it writes, and that it gives the verdicts and scores of the problem.

use super::*;

const VERSIONS: [&str; 2] = ["2025-09", "2023-07-draft"];

/// Runs the judge with the system's Python, which starts sooner than a version manager's.
pub(super) fn judge(desk: &Desk, line: &str) -> Reply {
    let mut command = desk.command(&Vec::from_iter(line.split_whitespace()));
    command.env("PATH", format!("/usr/bin:{}", std::env::var("PATH").unwrap()));
    desk.reply(command, "")
}

/// Exports `p` as `q`, in place of any earlier export.
pub(super) fn export(desk: &Desk, options: &str) -> Value {
    let _ = std::fs::remove_dir_all(desk.path("q"));
    let reply = judge(desk, &format!("export p --out q --json {options}"));
    assert_eq!(reply.status, 0, "{}", reply.stderr);
    reply.json()
}

pub(super) fn score(desk: &Desk, problem: &str, program: &str) -> f64 {
    let result =
        judge(desk.write("b.sh", program), &format!("run {problem} b.sh --json --no-reference")).json();
    assert_ne!(result["verdict"], "JE", "{result}");
    (result["score"].as_f64().unwrap() * 1e6).round() / 1e6
}

/// Checks that each program gets its score on `p`, and on its export in either version.
#[track_caller]
pub(super) fn assert_scores(desk: &Desk, table: &[(&str, f64)]) {
    let scores =
        |problem: &str| Vec::from_iter(table.iter().map(|(program, _)| score(desk, problem, program)));
    let expected = Vec::from_iter(table.iter().map(|(_, score)| *score));
    assert_eq!(scores("p"), expected);
    for version in VERSIONS {
        export(desk, &format!("--format {version}"));
        assert_eq!(scores("q"), expected, "{version}");
    }
}

fn losses(export: &Value) -> String {
    column(&export["losses"], "message").to_string()
}

#[test]
fn gates_dependencies_and_aggregations_give_the_same_scores() {
    let desk = native("");
    let groups = [
        "name = 'sample'\ngate = true\ntests = [{ seeds = '1-1' }]",
        "name = 'small'\npoints = 30\ntests = [{ seeds = '2-4' }]",
        "name = 'all'\npoints = 20\naggregate = 'all'\ntests = [{ seeds = '5-6' }]",
        "name = 'last'\npoints = 50\naggregate = 'min'\nrequires = ['small', 'all']\ntests = [{ seeds = '7-8' }]",
    ];
    desk.edit("p/problem.toml", "name = 'main'\ntests = [{ seeds = '2-4' }]", &groups.join("\n[[groups]]\n"));
    desk.write("p/submissions/PA/five.sh", failing_on("5")).write("p/submissions/WA/one.sh", failing_on("1"));
    // The tests are made for the package, and the problem's own folder stays as it is.
    let written = export(&desk, "");
    assert_eq!(json!([written["tests"], written["examples"], written["scoring"]]), json!([8, 3, true]));
    assert_eq!(desk.read("q/data/secret/4-last/0008.ans"), "16\n");
    assert!(!desk.path("p/testdata").exists());
    judge(&desk, "verify q").prints(0, &["partially_accepted/five.sh", "accepted/solve.sh", "no faults"]);

    desk.judge("gen p").prints(0, &[]);
    let [gate, small, all, last] = ["1", "3", "6", "7"].map(failing_on);
    assert_scores(&desk, &[(&gate, 0.0), (&small, 40.0), (&all, 30.0), (&last, 50.0)]);
    assert_has(&losses(&export(&desk, "--pass-fail")), &["the points are left out"]);
    assert_eq!([score(&desk, "q", DOUBLE), score(&desk, "q", &last)], [1.0, 0.0]);
}

#[test]
fn legacy_grading_is_kept_or_its_loss_is_named() {
    let desk = bare_package("type: scoring\nlimits: {time_limit: 1}");
    add_tests(&desk, &[("secret/a/1", 3), ("secret/a/2", 4), ("secret/b/1", 5), ("secret/b/2", 6)]);
    desk.lay(
        "p/data",
        "== testdata.yaml: {on_reject: continue, grader_flags: ignore_sample}
        == secret/testdata.yaml: grader_flags: first_error accept_if_any_accepted
        == secret/a/testdata.yaml: {on_reject: break, grader_flags: min, accept_score: 40}
        == secret/b/testdata.yaml: {grader_flags: avg always_accept, accept_score: 60}",
    );
    let [sample, first, second] = ["2", "4", "5"].map(failing_on);
    assert_scores(&desk, &[(&sample, 100.0), (&first, 60.0), (&second, 70.0)]);

    desk.edit("p/data/secret/b/testdata.yaml", "avg", "max");
    assert_has(&losses(&export(&desk, "")), &["the group `secret/b` earns the mean of its tests"]);
    assert_eq!(export(&desk, "--format 2023-07-draft")["losses"], json!([]));
    assert_eq!(score(&desk, "q", &second), 100.0);
}

#[test]
fn a_legacy_package_keeps_its_credits_limits_statement_and_labels_in_a_zip() {
    let desk = package(
        "name: 'no: \"x\"'\nauthor: Ann and Bo\nsource: Cup\nsource_url: http://cup.invalid\nlicense: CC0\n\
         limits: {time_limit: 1.5, memory: 100}\nvalidator_flags: float_tolerance 0.5",
    );
    desk.lay(
        "p",
        "== statement/problem.en.md\n# Double it\n\nTwice $n$, 100%. ![](n.png)
        == statement/n.png: picture\n== statement/solution.png: secret\n== attachments/tool.py: pass
        == include/shell/note.txt: given\n== submissions/compiler_error/a.sh: true
        == submissions/wrong_answer/a b.sh: read n; [ $n = 4 ] && exit 1; echo 99",
    );
    assert_has(&losses(&export(&desk, "")), &["compiler_error/a.sh is left out"]);
    let settings =
        ["\"en\": \"no: \\\"x\\\"\"", "[\"Ann\", \"Bo\"]", "cup.invalid", "\"cc0\"", "time_resolution: 0.1"];
    assert_has(&desk.read("q/problem.yaml"), &settings);
    assert_has(&desk.read("q/statement/problem.en.tex"), &["\\problemname{}\n\nTwice $n$, 100\\%."]);
    let files =
        ["statement/n.png", "attachments/tool.py", "include/shell/note.txt", "statement/solution.png"];
    assert_eq!(files.map(|name| desk.path("q").join(name).exists()), [true, true, true, false]);

    desk.judge("export p --out sub/double.zip").prints(0, &["a pass-fail package of 2025-09, with 3 tests"]);
    desk.judge("verify sub/double.zip").prints(0, &["wrong_answer/a_b.sh", "no faults"]);
    let result = desk.write("b.sh", "read n; echo $((2 * n)).4").judge("run sub/double.zip b.sh --json");
    let limits = &result.verdict("AC")["limits"];
    assert_eq!(json!([limits["cpu_ms"], limits["memory_kib"]]), json!([1500, 102_400]));
}

#[test]
fn expectations_of_single_groups_follow_the_renamed_tests() {
    let desk = bare_package(&format!("{MODERN}limits: {{time_limit: 1}}"));
    add_tests(&desk, &[("secret/easy/1", 3), ("secret/hard/1", 4)]);
    desk.write("p/submissions/wrong_answer/w.sh", failing_on("4"));
    desk.write("p/submissions/submissions.yaml", "wrong_answer/w.sh: {secret/easy: {permitted: [AC]}}");
    export(&desk, "");
    judge(&desk, "verify q").prints(0, &["no faults"]);
    desk.write("q/submissions/wrong_answer/w.sh", failing_on("3"));
    judge(&desk, "verify q").prints(1, &["may only get AC, but gets WA on secret/easy-1"]);
}

#[test]
fn a_folder_of_tests_keeps_its_order_and_gets_what_the_format_demands() {
    let desk = Desk::with_shell();
    desk.lay("p", "== 2.in: 2\n== 2.out: 4\n== 10.in: 3\n== 10.out: 6");
    assert_scores(&desk, &[(SQUARE, 1.0)]);
    let written = export(&desk, "--pass-fail");
    assert_has(&losses(&written), &["known_inputs.py", "no statement"]);
    assert_has(&written["warnings"].to_string(), &["demands an accepted submission"]);
    judge(desk.write("q/submissions/accepted/a.sh", DOUBLE), "verify q").prints(0, &["no faults"]);
    judge(desk.write("q/data/secret/2-10.in", "03\n"), "verify q")
        .prints(1, &["2-10.in", "rejects this input"]);
}

#[test]
fn nothing_is_overwritten_and_a_failure_leaves_nothing() {
    let desk = native("");
    desk.write("out/taken/mine.txt", "mine").write("out/taken.zip", "mine");
    for out in ["out/taken", "out/taken.zip", "p", "."] {
        desk.judge(&format!("export p --out {out}")).error(2, &["is there already"]);
    }
    desk.write("p/solve.sh", "read n; [ $n != 4 ] && echo 1");
    for out in ["out/new", "out/new.zip"] {
        desk.judge(&format!("export p --out {out}")).error(3, &["0004", "exited with status 1"]);
    }
    assert_eq!(std::fs::read_dir(desk.path("out")).unwrap().count(), 2);
    assert_eq!([desk.read("out/taken/mine.txt"), desk.read("out/taken.zip")], ["mine", "mine"]);

    std::fs::create_dir(desk.path("out/New")).unwrap();
    desk.write("p/solve.sh", DOUBLE).judge("export p --out out/New").prints(0, &["only lower-case letters"]);
    desk.write("commands/problem.toml", "[[tests]]\nname = 'a'\nstdout = 'a'\n");
    desk.judge("export commands --out q").error(2, &["is graded by unit tests or commands"]);
}

#[test]
fn graders_start_from_a_file_called_main() {
    let desk = Desk::new();
    desk.lay(
        "p",
        "== task.yaml: {name: a, title: A, time_limit: 5, memory_limit: 256, n_input: 1, infile: '', outfile: ''}
        == input/input0.txt: 3\n== output/output0.txt: 6
        == sol/grader.py
        import a
        if __name__ == '__main__': print(a.twice(int(input())))
        == sol/solution.py: def twice(n): return 2 * n
        == sol/grader.pas: uses a; begin end.
        == sol/grader.java
        public class grader { public static void main(String[] words) { System.out.println(a.twice(3)); } }",
    );
    export(&desk, "");
    assert_has(&desk.read("q/include/python3/main.py"), &["'grader'"]);
    assert_eq!(desk.read("q/include/pascal/main.pas"), "uses a; begin end.\n");
    assert_has(&desk.read("q/include/java/Main.java"), &["grader.main("]);
    judge(&desk, "verify q").prints(0, &["accepted/solution  AC", "no faults"]);
    desk.write("a.java", "class a { static int twice(int n) { return 2 * n; } }");
    judge(&desk, "run q a.java --json").verdict("AC");
}

#[test]
fn an_example_in_java_is_named_after_its_class_and_a_binary_is_left_out() {
    let desk = Desk::new();
    desk.lay(
        "p",
        "== problem.yaml: {name: P, limits: {time_limit: 5}}
        == data/secret/1.in: 3\n== data/secret/1.ans: 6
        == submissions/accepted/ada.java: public class Twice { public static void main(String[] words) {} }",
    );
    desk.write("p/submissions/accepted/ada.exe", b"MZ\x90\0\x03\0\0\0");
    assert_has(&losses(&export(&desk, "")), &["ada.exe is left out, since it has no source"]);
    assert_has(&desk.read("q/submissions/accepted/ada/Twice.java"), &["class Twice"]);
}

#[test]
fn files_become_streams_and_input_validators_keep_their_arguments() {
    let desk = Desk::with_shell();
    desk.lay(
        "p",
        "== task.yaml: {name: p, title: P, time_limit: 1, memory_limit: 64, n_input: 1}
        == input/input0.txt: 3\n== output/output0.txt: 6
        == sol/solution.py: print(2 * int(open('input.txt').read()), file=open(\"output.txt\", 'w'))",
    );
    assert_has(&losses(&export(&desk, "")), &["take the place of input.txt and output.txt"]);
    judge(&desk, "verify q").prints(0, &["accepted/solution.py  AC", "no faults"]);

    let desk = native("");
    desk.write("p/valid.sh", "read n; [ $n -le ${1:-4} ]");
    let large = "[[groups]]\nname = 'more'\ninput_args = ['9']\ntests = [{ seeds = '9-9' }]\n";
    export(desk.write("p/problem.toml", desk.read("p/problem.toml") + large), "");
    desk.write("q/data/secret/main/0002.in", "8\n").write("q/data/secret/main/0002.ans", "16\n");
    judge(&desk, "verify q").prints(1, &["main/0002.in: ", "rejects this input", "1 fault"]);
}
