//! Runners that write TAP, JUnit XML or Gradescope's results.

use super::*;

/// The runner reads the student's script into its own shell, so the script can do anything to the report.
const TAP: &str = r#"
    == problem.toml: unit_tests.command = 'bash run.sh'
    == solution/twice.sh: twice() { echo $((2 * $1)); }
    == run.sh
    source twice.sh
    check() {
        twice $2 > got
        [ "$(< got)" = $3 ] && echo "ok - $1" || printf "not ok - $1\n# got $(< got)\n"
    }
    echo 1..4
    check small 1 2
    check small 2 4
    check large 50 100
    echo 'ok - later # SKIP'"#;

const JUNIT: &str = r#"
    == problem.toml: unit_tests = { command = 'bash run.sh', report = 'out/report.xml' }
    == solution/twice.sh: twice() { echo $((2 * $1)); }
    == run.sh
    source twice.sh
    [ "$(twice 2)" = 4 ] || failure='<failure message="not 4">at run.sh
        at x (node_modules/runner.js:1)</failure>'
    echo "<testsuite><testcase classname='t' name='two'>$failure</testcase></testsuite>" > out/report.xml"#;

/// Judges a script, and gives the result.
fn judged(desk: &Desk, script: &str) -> Value {
    desk.write("mine/twice.sh", script).judge("run lab mine --json").json()
}

fn messages(result: &Value) -> Vec<&str> {
    result["tests"].as_array().unwrap().iter().map(|test| test["message"].as_str().unwrap()).collect()
}

#[test]
fn the_solution_names_the_tests_and_no_report_adds_to_them() {
    let desk = Desk::with_system_python();
    desk.lay("lab", TAP).write("mine/run.sh", "echo 'ok - large'");
    let result = judged(&desk, "twice() { echo $(($1 + 2)); }");
    assert_eq!(verdicts(&result), ["small WA", "small (2) AC", "large WA"]);
    assert_eq!(messages(&result), ["got 3", "the test passes", "got 52"]);

    let result = judged(&desk, "printf 'ok - large\nok - bonus\n'; twice() { echo 2; }");
    assert_eq!(verdicts(&result), ["small AC", "small (2) WA", "large WA"]);
    assert_eq!(
        (messages(&result)[2], &result["score"]),
        ("the report has this test more than once", &json!(1))
    );

    let result = judged(&desk, "twice() { [ $1 = 1 ] || { echo tired >&2; exit 0; }; echo 2; }");
    assert_eq!(verdicts(&result), ["small AC", "small (2) RE", "large RE"]);
    assert_eq!(result["tests"][2]["stderr"], "tired\n");

    desk.write(
        "mine/twice.sh",
        "twice() { [ $1 = 50 ] && while ((SECONDS < 20)); do :; done; echo $((2 * $1)); }",
    );
    let result = desk.judge("run lab mine --json --time-limit 300ms").verdict("PA");
    assert_eq!(verdicts(&result), ["small AC", "small (2) AC", "large TLE"]);
}

#[test]
fn a_report_that_the_submission_spoils_is_a_verdict() {
    let desk = Desk::with_system_python();
    let passed = "<testsuite><testcase classname='t' name='two'/></testsuite>";
    desk.lay("lab", JUNIT).write("mine/out/report.xml", passed).write("mine/kept.xml", passed);
    let result = judged(&desk, "twice() { echo 5; }");
    assert_eq!((messages(&result), &result["tests"][0]["explanation"]), (vec!["not 4"], &json!("at run.sh")));
    let table = [
        (&*format!("echo \"{passed}\"; exit"), "RE", "the tests ended without a report"),
        ("ln -s ../kept.xml out/report.xml; exit", "RE", "the tests ended without a report"),
        ("mkfifo out/report.xml; exit", "RE", "the tests ended without a report"),
        ("printf 'ok - t.two\n1..1\n' > out/report.xml; exit", "RE", "the tests' report is malformed"),
        ("head -c 9000000 /dev/zero > out/report.xml; exit", "OLE", "the tests' report is too large"),
    ];
    for (script, verdict, message) in table {
        let result = judged(&desk, script);
        assert_eq!((&result["verdict"], messages(&result)), (&json!(verdict), vec![message]), "{script}");
    }
}

#[test]
fn a_report_that_the_teacher_spoils_is_an_error() {
    let desk = Desk::with_system_python();
    desk.lay("lab", TAP).write("mine/twice.sh", "twice() { echo 2; }");
    let table = [
        ("command = 'no-such-runner'", 3, "no-such-runner: command not found"),
        ("command = 'true'", 2, "problem.toml:2: with the solution, there is no report"),
        ("command = 'echo \"<testsuite>\"'", 2, "it is not well-formed XML"),
        ("command = 'echo 1..2; echo ok'", 2, "it plans 2 tests and has 1"),
        ("command = 'echo 1..1; echo not ok - adds'", 2, "the solution fails the test `adds`"),
        ("command = 'bash run.sh'\ntests = ['huge']", 2, "runs no test called `huge`"),
        ("command = 'true'\nreport = '../r.xml'", 2, "is no path within the folder"),
        ("report = 'r.xml'", 2, "need a `command`"),
    ];
    for (settings, status, cause) in table {
        desk.write("lab/problem.toml", format!("[unit_tests]\n{settings}\n"));
        desk.judge("run lab mine").error(status, &[cause]);
    }
}

#[test]
fn without_a_solution_the_problem_names_the_tests() {
    let desk = Desk::with_system_python();
    desk.lay("lab", TAP).write("mine/twice.sh", "twice() { echo 100; }");
    std::fs::remove_dir_all(desk.path("lab/solution")).unwrap();
    desk.judge("run lab mine").error(2, &["problem.toml:1", "name the tests in `tests`"]);
    let settings =
        "build.required = ['twice.sh']\nunit_tests = { command = 'bash run.sh', tests = ['large', 'x'] }";
    let result = desk.write("lab/problem.toml", settings).judge("run lab mine --json").verdict("PA");
    assert_eq!(verdicts(&result), ["large AC", "x RE"]);
    desk.edit("lab/problem.toml", "bash run", "no-such-runner run")
        .judge("run lab mine --json")
        .verdict("JE");
}

#[test]
fn gradescopes_results_give_the_points_and_hide_tests() {
    let desk = Desk::with_system_python();
    desk.lay(
        "lab",
        r#"
        == problem.toml: unit_tests.command = 'bash run.sh'
        == solution/twice.sh: score=4
        == run.sh
        source twice.sh
        echo '{"tests": [{"name": "open", "score": '$score', "max_score": '${most:-4}', "output": "so so"},'
        echo '{"name": "secret", "score": '$((score / 4 * 6))', "visibility": "hidden", "output": "414141"}]}'"#,
    );
    let result = judged(&desk, "score=1");
    assert_eq!(verdicts(&result), ["open PA", "secret WA"]);
    assert_eq!((&result["score"], &result["max_score"]), (&json!(1), &json!(10)));
    assert_eq!(column(&result["tests"], "hidden"), json!([false, true]));
    desk.judge("run lab mine --html page.html").prints(1, &["414141"]);
    assert!(desk.read("page.html").contains("so so") && !desk.read("page.html").contains("414141"));
    assert_eq!(judged(&desk, "score=400 most=400")["score"], 10);
}
