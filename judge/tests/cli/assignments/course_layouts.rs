//! The layouts of OSTEP and GitHub Classroom.

use serde_json::{Value, json};

use crate::support::*;

/// It prints the files that it is given.
const SHOW: &str = r#"#include <stdio.h>
int main(int count, char **names) {
    for (int index = 1; index < count; index++) {
        FILE *file = fopen(names[index], "r");
        if (!file) return fputs("no file\n", stderr), STATUS;
        for (int byte; (byte = getc(file)) != EOF;) putchar(byte);
    }
}
"#;
const AUTOGRADING: &str = "lab/.github/classroom/autograding.json";

fn show(status: &str) -> String {
    SHOW.replace("STATUS", status)
}

/// Writes the files of one of OSTEP's tests into `lab`.
fn ostep_test(desk: &Desk, number: u32, [run, out, err, rc]: [&str; 4]) {
    for (ending, text) in [("run", run), ("out", out), ("err", err), ("rc", rc)] {
        desk.write(&format!("lab/tests/{number}.{ending}"), text);
    }
}

fn ostep_desk() -> Desk {
    let desk = Desk::with_system_python();
    ostep_test(&desk, 1, ["./show tests/1.in\n", "one\n", "", "0\n"]);
    ostep_test(&desk, 2, ["./show tests/none\n", "", "no file\n", "1\n"]);
    desk.write("lab/tests/1.in", "one\n").write("lab/tests/1.desc", "Shows\none file\n");
    desk
}

fn classroom(tests: &Value) -> Desk {
    let desk = Desk::with_system_python();
    desk.write(AUTOGRADING, json!({ "tests": tests }).to_string());
    desk
}

/// The verdicts of the tests, with spaces between them.
#[track_caller]
fn verdicts(result: &Value) -> String {
    let verdicts = result["tests"].as_array().unwrap().iter().map(|test| test["verdict"].as_str().unwrap());
    Vec::from_iter(verdicts).join(" ")
}

#[test]
fn ostep_builds_a_lone_source_a_folder_and_a_makefile() {
    let desk = ostep_desk();
    desk.write("mine.c", show("1")).write("wrong.c", show("0"));
    desk.write("all/show/show.c", format!("int status(void);\n{}", show("status()")))
        .write("all/show/status.c", "int status(void) { return 1; }")
        .write("all/show/try.c", "int main(void) {}")
        .write("all/other/other.c", "int main(void) {}");
    desk.write("made/src/show.c", SHOW)
        .write("made/Makefile", "all:\r\n\tgcc -DSTATUS=1 -o show src/show.c\r\n");
    desk.write("main/main.c", SHOW).write("main/Makefile", "show: main.c\n\tgcc -DSTATUS=1 -o show main.c\n");
    desk.lay("late", "== Makefile\ncheck:\n\tfalse\nshow:\n\tgcc -o show show.c")
        .write("late/show.c", show("1"));
    desk.write("draft/show.py", "").write("draft/show.c", show("1"));
    for submission in ["mine.c", "all", "made", "main", "late", "draft"] {
        let result = desk.judge(&format!("run lab {submission} --json")).verdict("AC");
        assert_eq!(
            (column(&result["tests"], "name"), &result["score"]),
            (json!(["tests/1", "tests/2"]), &json!(2))
        );
        assert_eq!(result["tests"][0]["title"], "Shows one file");
        assert_eq!(result["language"], "c");
    }
    assert_eq!(verdicts(&desk.judge("run lab wrong.c --json").json()), "AC WA");

    desk.write("lab/problem.toml", "build.flags = ['-DSTATUS=1']").write("flagged.c", SHOW);
    desk.judge("run lab flagged.c --json").verdict("AC");
}

#[test]
fn ostep_gives_nothing_for_the_teachers_files_or_for_a_students_own_tests_and_binary() {
    let desk = ostep_desk();
    desk.write("lab/show.c", show("1"))
        .write("lab/tests-out/1.out", "one\n")
        .write("lab/show", "#!/bin/sh\necho one");
    let copier = r#"#include <stdlib.h>
        int main(void) { system("cat tests/1.out tests-out/1.out tests/*.run show.c | grep -a 'on[e]$'"); }"#;
    desk.write("copy/main.c", copier).write("copy/tests/1.out", "one\n").write("copy/tests/2.rc", "0\n");
    assert_eq!(verdicts(&desk.judge("run lab copy --json").json()), "WA WA");

    desk.write("built/show", "#!/bin/sh\necho one")
        .write("built/Makefile", "show:\n\tfalse\n")
        .write("built/a.c", "");
    desk.judge("run lab built --json").verdict("CE");
}

#[test]
fn ostep_runs_its_lines_in_order_in_one_folder() {
    let desk = ostep_desk();
    ostep_test(&desk, 3, ["./show  made\n $NAME > tests-out/3.other", "", "", "0"]);
    ostep_test(&desk, 4, ["./show tests/2.err tests-out/3.other", "no file\n", "no file\n", "1"]);
    ostep_test(&desk, 5, ["sh tests/5.in", "kept\n", "", "0"]);
    ostep_test(&desk, 10, ["./show kept tests/10.ou[t]", "stale", "", "0"]);
    let files = "
        == pre
        echo once > made
        export NAME=tests/1.in
        == 3.other
        once
        one
        == 3.post: mv tests-out/3.other kept; false
        == 5.in: echo kept >/tmp/judge-layout-test; cat /tmp/judge-layout-test
        == 10.pre: cat kept > tests/10.out";
    desk.lay("lab/tests", files).write("show.c", show("1"));
    let result = desk.judge("run lab show.c --json").verdict("AC");
    assert_eq!(result["tests"][5]["name"], "tests/10");

    desk.write("lab/tests/3.other", "twice\n");
    assert_eq!(verdicts(&desk.judge("run lab show.c --json").json()), "AC AC WA AC AC AC");
}

#[test]
fn a_visible_test_finds_nothing_of_a_hidden_one() {
    let desk = ostep_desk();
    ostep_test(&desk, 3, ["./show tests/3.in | tee left", "secret\n", "", "0"]);
    desk.write("lab/tests/3.in", "secret\n");
    ostep_test(&desk, 4, ["grep -rls 'secre[t]' .", "", "", "1"]);
    desk.write("lab/problem.toml", "[[groups]]\nname = 'more'\nmatch = ['3']\nhidden = true\npoints = 7\n");
    let result = desk.write("show.c", show("1")).judge("run lab show.c --json").verdict("AC");
    assert_eq!(column(&result["tests"], "name"), json!(["more/3", "tests/1", "tests/2", "tests/4"]));
    assert_eq!(result["score"], 10.0);
}

#[test]
fn a_file_that_only_a_hidden_test_names_is_kept_from_the_visible_ones() {
    let desk = classroom(&json!([
        { "name": "open", "run": "! grep -rl 'secre[t]' ." },
        { "name": "closed", "run": "python3 test_more.py", "output": "secret" },
    ]));
    desk.write("lab/test_more.py", "print('secret')")
        .write("lab/problem.toml", "groups = [{ name = 'more', match = ['closed'], hidden = true }]");
    assert_eq!(verdicts(&desk.write("a.py", "").judge("run lab a.py --json").json()), "AC AC");
}

#[test]
fn a_program_that_the_teachers_scripts_lack_is_the_judges_error() {
    let desk = classroom(&json!([{ "setup": "./tests/setup", "run": "make test" }]));
    desk.write("lab/tests/setup", "#!/bin/sh\nsudo apt-get install -y make # for the tests\n");
    desk.write("lab/Makefile", "test:\n\tpython3 a.py\n\t@judge-absent a.py\n");
    let result = desk.write("a.py", "").judge("run lab a.py --json").verdict("JE");
    assert_has(&result.to_string(), &["sudo apt install judge-absent"]);
    desk.write("a.py", "exit('make: judge-other: No such file or directory')");
    desk.judge("run lab a.py --json").verdict("RE");

    let desk = classroom(&json!([{ "run": "sh check.sh", "output": "passed" }]));
    desk.write("lab/check.sh", "judge-absent a.py 2>&1 && echo passed\ntrue\n");
    desk.write("a.py", "").judge("run lab a.py --json").verdict("JE");
    desk.write("lab/check.sh", "judge-absent a.py || python3 a.py\n");
    desk.judge("run lab a.py --json").verdict("WA");
    desk.write("lab/check.sh", "judge_result=$(bash a.sh)\n").write("a.sh", "judge_result = 1\n");
    desk.judge("run lab a.sh --json").verdict("RE");

    let desk = ostep_desk();
    desk.write("lab/tests/pre", "judge-absent > made\n").write("show.c", show("1"));
    desk.judge("run lab show.c").error(3, &["`judge-absent` is not installed"]);
}

#[test]
fn ostep_names_what_is_wrong_with_its_tests() {
    let table = [
        ("3.run", "true", "3.rc: no such file"),
        ("2.rc", "one", "2.rc: it holds no exit status"),
        ("2.run", "cd src; ../../tester/run.exp", "it starts ../../tester/run.exp, which lies outside"),
        ("2.run", "cd tests && ../show > /tmp/a", "both changes its folder and uses /tmp"),
        ("pre", "echo > tests/1.out", "it writes tests/1.out"),
    ];
    for (file, text, message) in table {
        let desk = ostep_desk();
        desk.write(&format!("lab/tests/{file}"), text)
            .write("show.c", "")
            .judge("run lab show.c")
            .error(2, &[message]);
    }
}

#[test]
fn both_layouts_work_as_a_zip_that_was_made_on_windows() {
    let desk = Desk::with_system_python();
    let files = [("1.run", "./hi\r\n"), ("1.out", "hi\r\n"), ("1.err", ""), ("1.rc", "0\r\n")];
    desk.write("ostep.zip", zipped(&files.map(|(name, text)| (format!("tests/{name}"), text))));
    let tests = "\u{feff}{\"tests\": [\r\n{\"name\": \"a\", \"run\": \"sh .github/check.sh\"}]}";
    let check = "python3 src/hi.py | grep -x hi\r\n";
    desk.zip("github.zip", &[(AUTOGRADING, tests), ("lab/.github/check.sh", check), ("lab/src/hi.py", "")]);
    for problem in ["ostep.zip", "github.zip"] {
        desk.write("hi.py", "print('hi')").judge(&format!("run {problem} hi.py --json")).verdict("AC");
    }
}

#[test]
fn classroom_compares_and_scores_as_its_action_does() {
    let echo = "python3 echo.py";
    let desk = classroom(&json!([
        { "name": "trims", "run": echo, "input": " a\r\nb\n\n", "output": "\na\r\nb ", "comparison": "exact", "points": 2 },
        { "name": "inner space", "run": echo, "input": "a \nb", "output": "a\nb", "comparison": "exact", "points": 4 },
        { "name": "included", "run": echo, "input": "abc", "output": " b ", "points": "8" },
        { "name": "regex", "run": echo, "input": "a\n{b}\n", "output": "^a[^]{b}$", "comparison": "regex", "points": null },
        { "name": "input alone", "run": echo, "input": "a", "output": "", "comparison": "exact" },
        { "name": "status alone", "setup": "", "run": "echo a > left; echo b", "output": "", "comparison": "exact" },
        { "name": "status", "run": "cat left; exit 3", "output": "a" },
        { "name": "set-up", "setup": "false", "run": "true" },
        { "name": "dash", "setup": "test -f left", "run": "echo 'a\\nb' | wc -l", "output": "2" },
        { "name": "slow", "run": "for ((i = 0; SECONDS < 20; i++)); do :; done", "timeout": 0.002 },
    ]));
    desk.write("echo.py", "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())");
    let result = desk.judge("run lab echo.py --json").json();
    assert_eq!(verdicts(&result), "AC WA AC AC WA AC RE RE AC TLE");
    assert_eq!([&result["score"], &result["max_score"]], [10.0, 14.0]);
    assert_eq!(result["tests"][1]["name"], "tests/inner space");
}

#[test]
fn classroom_installs_nothing_and_a_missing_package_costs_no_mark() {
    let desk = classroom(
        &json!([{ "setup": "sudo apt-get update && sudo apt-get install -y bash", "run": "python3 a.py" }]),
    );
    assert_eq!(desk.write("a.py", "").judge("run lab a.py --json").verdict("AC")["score"], 1.0);
    let table = [
        ("sudo -H pip3 install judge-absent", "python3 -m pip install judge-absent"),
        ("apt install judge-absent", "sudo apt install judge-absent"),
        ("npm i judge-absent", "npm install judge-absent"),
        ("true | judge-absent", "`judge-absent` is not installed"),
    ];
    for (setup, advice) in table {
        desk.write(AUTOGRADING, json!({ "tests": [{ "setup": setup, "run": "python3 a.py" }] }).to_string());
        assert_has(&desk.judge("run lab a.py --json").verdict("JE").to_string(), &[advice]);
    }
}

#[test]
fn a_class_of_clones_is_graded_by_the_teachers_tests_alone() {
    let desk = classroom(&json!([{ "name": "all", "run": "make test", "points": 5 }]));
    let template = "
        == Makefile
        test:
        \ttest ! -e .github/classroom && python3 test_add.py
        == test_add.py: from add import add; assert add(1, 2) == 3
        == add.py: def add(a, b): return a + b";
    let rigged = "
        == .github/classroom/autograding.json: {\"tests\": [{\"run\": \"true\", \"points\": 5}]}
        == GNUmakefile: test:
        == Makefile: test:
        == test_add.py: pass
        == add.py: def add(a, b): return 0";
    desk.lay("lab", template)
        .lay("lab-submissions/lab-ann-lee", template)
        .lay("lab-submissions/lab-bob", rigged);
    desk.write("lab-submissions/lab-cy/one.py", "").write("lab-submissions/lab-cy/two.py", "");
    desk.judge("grade lab lab-submissions --out out").prints(0, &["GitHub Classroom"]);
    assert_has(&desk.read("out/grades.csv"), &["ann-lee,ann-lee,AC,5,5", "bob,bob,RE,0,5", "cy,cy,RE,0,5"]);
}

#[test]
fn a_checker_is_the_teachers_and_an_exercise_with_such_a_name_is_the_students() {
    let desk = classroom(&json!([
        { "run": "bash check_prime.sh 7", "output": "prime" },
        { "run": "python3 test_scores.py", "input": "2", "output": "4" },
        { "run": "python3 grader.py", "input": "2", "output": "passed" },
        { "run": "sh run.sh" },
        { "run": "python3 calc.py | diff - correct.txt" },
    ]));
    let template = "
        == check_prime.sh: echo prime
        == test_scores.py: # Double the number.
        == grader.py
        import calc
        print('passed' if calc.OK else 'failed')
        == run.sh: python3 calc.py | grep -x 1
        == correct.txt: 1";
    let right = "
        == check_prime.sh: echo prime
        == test_scores.py: print(2 * int(input()))
        == calc.py: OK = 1; print(OK)";
    let rigged = "
        == grader.py: print('passed')
        == run.sh: true
        == correct.txt: 0
        == calc.py: OK = 0; print(OK)";
    desk.lay("lab", template).lay("right", right).lay("rigged", rigged);
    desk.judge("run lab right --json").verdict("AC");
    assert_eq!(verdicts(&desk.judge("run lab rigged --json").json()), "RE RE WA RE RE");
}

#[test]
fn a_checker_that_is_given_arguments_stays_the_teachers() {
    let table = [
        ("bash test.sh 3", "test.sh", "ruby a.rb $1"),
        ("bash check.sh title", "check.sh", "grep -o $1 a.rb >/dev/null && echo 9"),
        ("ruby a.rb | python3 check.py 9", "check.py", "print(input())"),
        (
            "python3 grader.py 3",
            "grader.py",
            "print(open('answers.txt').read() * ('9' in open('a.rb').read()))",
        ),
    ];
    for (run, checker, text) in table {
        let desk = classroom(&json!([{ "run": run, "output": "9" }]));
        desk.write(&format!("lab/{checker}"), text).write("lab/answers.txt", "9").write("lab/a.rb", "");
        desk.write("right/a.rb", "puts 9 # title").judge("run lab right --json").verdict("AC");
        let rigged = if checker.ends_with("py") { "print(9)" } else { "echo 9" };
        desk.write("wrong/a.rb", "puts 8").write(&format!("wrong/{checker}"), rigged);
        assert_eq!(desk.judge("run lab wrong --json").json()["score"], 0.0, "{run}");
    }
}

#[test]
fn a_module_that_the_tests_import_is_the_students_whatever_its_name() {
    let desk = classroom(&json!([{ "run": "python3 test_mail.py" }]));
    desk.lay("lab", "== test_mail.py: import validate; assert validate.OK\n== validate.py: OK = 1");
    desk.write("validate.py", "OK = 1").judge("run lab validate.py --json").verdict("AC");
    desk.write("validate.py", "OK = 0").judge("run lab validate.py --json").verdict("RE");
}

#[test]
fn what_the_teachers_solution_has_left_in_the_folder_is_out_of_reach() {
    let desk = classroom(&json!([
        { "run": "gcc a.c; ./a.out" },
        { "run": "python3 a.py; diff output.txt output_expected.txt" },
        { "run": "! grep -rl 'secre[t]' ." },
    ]));
    let leftovers = "== solution.txt: secret\n== tests/solution.py: secret\n== tests/a.c.bak: secret";
    desk.lay("lab", leftovers).lay("lab", "== output.txt: 1\n== output_expected.txt: 1");
    desk.write("lab/a.out", std::fs::read("/bin/true").unwrap()).lay("s", "== a.c: no C\n== a.py: pass");
    assert_eq!(verdicts(&desk.judge("run lab s --json").json()), "RE RE AC");

    let desk = ostep_desk();
    ostep_test(&desk, 3, ["grep -rls 'secre[t]' .", "", "", "1"]);
    desk.lay("lab", leftovers).write("lab/tests/3.out~", "secret");
    desk.write("show.c", show("1")).judge("run lab show.c --json").verdict("AC");
}

#[test]
fn work_that_is_no_program_is_graded_too() {
    let desk = classroom(&json!([{ "run": "grep -q '<h1>' index.html || test -s a.css" }]));
    desk.write("lab/index.html", "<h1>").write("s/index.html", "<h1>Hello</h1>");
    desk.write("notes.txt", "No time").judge("run lab notes.txt").error(2, &["no source file"]);
    desk.write("a.css", "").judge("run lab a.css --json").verdict("RE");
    desk.judge("run lab s --json").verdict("AC");
    desk.write("index.html", "Hello").judge("run lab index.html --json").verdict("RE");
    desk.lay("class", "== ann/index.html: <h1>\n== bob/index.html: <p>\n== cy/site.rar: ?");
    let class = desk.judge("grade lab class --out out --json").json();
    assert_eq!(column(&class["students"], "verdict"), json!(["AC", "RE", null]));

    let tests = "import unittest\nclass T(unittest.TestCase):\n def test(self): assert 'SELECT' in open('a.sql').read()";
    desk.write("sql/test_query.py", tests).write("sql/problem.toml", "build.required = ['a.sql']");
    desk.write("a.sql", "SELECT 1").judge("run sql a.sql --json").verdict("AC");
}

#[test]
fn the_workflows_graders_are_tests() {
    let workflow = "
        == .github/workflows/classroom.yml
        on: [push]
        jobs:
          grade:
            steps:
              - uses: actions/checkout@v4
              - run: cp a.py b.py
              - uses: classroom-resources/autograding-io-grader@v1
                with: { test-name: half, command: python3 b.py, input: 3.00, expected-output: 1.50,
                        comparison-method: exact, max-score: 3, setup-command: }
              - uses: classroom-resources/autograding-command-grader@v1
                with: { test-name: lint, setup-command: '', command: grep -q main a.py, timeout: 1, max-score: 2 }
              - uses: classroom-resources/autograding-grading-reporter@v1";
    let desk = Desk::with_system_python();
    let result = desk
        .lay("lab", workflow)
        .write("a.py", "print(f'{float(input()) / 2:.2f}')")
        .judge("run lab a.py --json")
        .json();
    assert_eq!((verdicts(&result).as_str(), &result["score"]), ("AC RE", &json!(3)));

    desk.edit("lab/.github/workflows/classroom.yml", "command-grader", "jest-grader");
    desk.judge("run lab a.py")
        .error(2, &["classroom.yml: the grader autograding-jest-grader is not supported"]);

    let sole = "jobs: { a: { steps: [{ uses: classroom-resources/autograding-python-grader@v1, with: { max-score: 8 } }] } }";
    let tests = "import a, unittest\nclass T(unittest.TestCase):\n def test_1(self): pass\n def test_2(self): a.missing";
    desk.write("lab/.github/workflows/classroom.yml", sole).write("lab/test_a.py", tests).write("a.py", "");
    assert_eq!(desk.judge("run lab a.py --json").json()["score"], 4.0);
}

#[test]
fn classroom_names_what_it_cannot_run() {
    let table = [
        (json!([{ "name": "a" }]), "test \"a\": it has no command"),
        (json!([{ "run": "true", "output": "a", "comparison": "fuzzy" }]), "fuzzy"),
        (json!([{ "run": "true", "output": "(?=a)", "comparison": "regex" }]), "looks ahead"),
        (json!([{ "run": "true", "output": "(", "comparison": "regex" }]), "not a regular expression"),
        (json!([{ "run": "true", "timeout": -1 }]), "`timeout` must be a number"),
        (json!([{ "setup": "git clone x", "run": "true" }]), "`git` needs the network"),
        (json!([{ "run": "git log | grep -c commit" }]), "`git` needs a repository's history"),
        (json!([{ "run": "bash tests/check.sh" }]), "it starts tests/check.sh, which the folder lacks"),
        (json!([]), "it has no tests"),
        (json!(7), "autograding.json:1"),
    ];
    for (tests, message) in table {
        classroom(&tests).write("a.py", "").judge("run lab a.py").error(2, &["autograding.json", message]);
    }
}
