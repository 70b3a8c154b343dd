//! Which samples `judge test` finds, and what it says about them.

use super::*;

#[track_caller]
fn names(desk: &Desk, arguments: &str) -> Value {
    let result = desk.judge(&format!("test {arguments} --json")).verdict("AC");
    assert!(column(&result["tests"], "verdict").as_array().unwrap().iter().all(|verdict| verdict == "AC"));
    column(&result["tests"], "name")
}

#[test]
fn samples_are_found_as_tools_and_people_name_them() {
    let pairs = [
        ("1.in", "1.out"),
        ("2.in", "2.ans"),
        ("a.in1", "a.ans1"),
        ("a_1.in", "a_1.ans"),
        ("a_input0.txt", "a_output0.txt"),
        ("in1.txt", "ans1.txt"),
        ("in_2.txt", "out_2.txt"),
        ("input.txt", "output.txt"),
        ("test/sample-2.in", "test/sample-2.out"),
        ("test/sample-10.in", "test/sample-10.out"),
        ("tests/sample-1.in", "tests/sample-1.out"),
        ("input/input00.txt", "output/output00.txt"),
        ("tests/a/big.in", "tests/a/big.out"),
        ("a/small.in", "a/small.out"),
    ];
    let desk = Desk::with_shell();
    for ((input, answer), number) in pairs.iter().zip(1..) {
        desk.write(&format!("w/{input}"), format!("{number}\n"));
        desk.write(&format!("w/{answer}"), format!("{}\n", 2 * number));
    }
    desk.write("w/a.sh", DOUBLE).write("w/2.out", "what an earlier run has printed");
    desk.write("w/notes in class.txt", "no input");
    assert_eq!(names(&desk, "w/a.sh"), json!(pairs.map(|(input, _)| format!("w/{input}"))));
    assert_eq!(
        names(&desk, "w/a.sh w/input/input00.txt w/a"),
        json!(["w/input/input00.txt", "w/a/small.in"])
    );
}

#[test]
fn each_source_of_a_contest_gets_its_own_samples() {
    let desk = Desk::with_shell();
    let stored =
        json!({"name": "B", "timeLimit": 1500, "memoryLimit": 64, "tests": [{"input": "7", "output": "7"}]});
    desk.write("a.sh", DOUBLE)
        .write("b.sh", "cat")
        .write(".cph/.b.sh_0a1b.prob", format!("\u{feff}{stored}"));
    desk.lay(".", "== a1.in: 1\n== a1.out: 2\n== b1.in: 1\n== b1.out: 1\n== c1.in: 1\n== c1.out: 9");
    assert_eq!(names(&desk, "a.sh"), json!(["a1.in"]));
    assert_eq!(names(&desk, "b.sh"), json!(["b1.in", "cph 1"]));
    desk.judge("test b.sh").prints(0, &["1.5 s, 64 MiB", "named after another problem: c1.in"]);
    desk.judge("test b.sh --time-limit 3s").prints(0, &["3 s, 64 MiB"]);
}

#[test]
fn a_failure_shows_its_data_as_text() {
    let desk = Desk::with_shell();
    desk.write("a.sh", r"printf '5\033[2J\n'; echo why >&2").lay(".", "== 1.in: 2\n== 1.out: 4");
    let shown = "Input:\n  2\nExpected:\n  4\nGot:\n  5\\x1b[2J\nStandard error:\n  why\n";
    desk.judge("test a.sh").prints(1, &[shown, "WA wrong answer: 0 of 1 sample passed"]);
}

#[test]
fn an_input_without_an_answer_is_run_and_gets_no_verdict() {
    let desk = Desk::with_shell();
    desk.write("a.sh", DOUBLE).write("a.in", "21\n").write("a.out", b"\x7fELF, as a compiler leaves it");
    desk.judge("test a.sh").prints(0, &["Got:\n  42\n", "1 input ran without an answer"]);
    let result = desk.judge("test a.sh --json").json();
    let test = &result["tests"][0];
    assert_eq!(json!([result["verdict"], test["verdict"], test["answer"]]), json!([null, null, null]));
    desk.write("a.sh", "exit 3").judge("test a.sh --json").verdict("RE");
}

#[test]
fn the_comparison_follows_the_options_and_the_settings() {
    let desk = Desk::with_shell();
    desk.write("a.sh", "echo yes 0.3333333").lay(".", "== 1.in: 1\n== 1.out: YES 0.333333");
    desk.judge("test a.sh --ignore-case").prints(1, &["It would pass with --tolerance 1e-6."]);
    desk.judge("test a.sh --ignore-case --tolerance 1e-6 --json").verdict("AC");
    desk.write("samples.toml", "tolerance = 1e-6\nignore_case = true\n")
        .judge("test a.sh --json")
        .verdict("AC");
    desk.judge("test a.sh --tolerance 1e-9 --json").verdict("WA");
}

#[test]
fn a_problem_may_name_files_for_input_and_output() {
    let desk = Desk::with_shell();
    desk.lay(".", "== 1.in: 7\n== 1.out: 7\n== samples.toml\ninput_file = 'x.in'\noutput_file = 'x.out'");
    desk.write("a.sh", "cat x.in > x.out").judge("test a.sh --json").verdict("AC");
    desk.write("a.sh", "cat x.in")
        .judge("test a.sh")
        .prints(1, &["did not write its output to the file x.out"]);
}

#[test]
fn every_way_of_saving_gives_the_same_result() {
    let desk = Desk::with_shell();
    let files =
        [("a.sh", DOUBLE), ("1.in", "2\n"), ("1.out", "4\n"), ("samples.toml", "[limits]\ntime = '3s'\n")];
    for way in 0..ways_of_saving("").len() {
        for (name, text) in files {
            desk.write(name, &ways_of_saving(text)[way]);
        }
        assert_eq!(desk.judge("test a.sh --json").verdict("AC")["limits"]["cpu_ms"], 3000);
    }
}

#[test]
fn bad_input_is_named() {
    let desk = Desk::with_shell();
    desk.judge("test a.sh").error(2, &["a.sh: no such file"]);
    desk.judge("test a.sh --watch").error(2, &["a.sh: no such file"]);
    desk.judge("test one").error(2, &["one: is a folder"]);
    desk.write("a.sh", DOUBLE).judge("test a.sh").error(2, &["a.sh: no samples were found", "1.in"]);
    desk.judge("test a.sh 9.in").error(2, &["9.in: no such file"]);
    desk.judge("test a.sh --tolerance nan").error(2, &["a number from 0 up"]);
    desk.write("a.xyz", "?").judge("test a.xyz one").error(2, &["a.xyz", "--language"]);
    desk.write("samples.toml", "\ntimes = 1").judge("test a.sh").error(2, &["samples.toml:2", "`times`"]);
    desk.write("samples.toml", "input_file = '../x'")
        .judge("test a.sh")
        .error(2, &["samples.toml", "`../x`"]);
    desk.write(".cph/.a.sh_00.prob", "{").judge("test a.sh").error(2, &[".cph/.a.sh_00.prob", "line 1"]);
    for number in 0..=1000 {
        desk.write(&format!("many/{number}.in"), "");
    }
    desk.write("many/a.sh", DOUBLE).judge("test many/a.sh").error(2, &["limit of 1000 samples"]);
}
