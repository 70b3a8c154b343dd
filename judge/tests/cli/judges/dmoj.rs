use super::*;

const TESTS: &str = "== 1.in: 2\n== 1.out: 4\n== 2.in: 3\n== 2.out: 6\n== 3.in: 4\n== 3.out: 8";

fn with_settings(settings: &str) -> Desk {
    let desk = problem(TESTS);
    desk.write("p/init.yml", settings);
    desk
}

/// A problem with one case of 10 points, whose answer is 4.
fn one_case(settings: &str) -> Desk {
    with_settings(&format!("test_cases: [{{in: 1.in, out: 1.out, points: 10}}]\n{settings}"))
}

#[test]
fn batches_have_dependencies_and_a_case_without_points_comes_first() {
    let desk = with_settings(
        "test_cases:\n- {in: 1.in, out: 1.out, points: 0}\n- {points: 30, batched: [{in: 2.in, out: 2.out}]}\n\
         - {in: 3.in, out: 3.out, points: 5}\n- {points: 65, dependencies: [1], batched: [{in: 3.in, out: 3.out}]}",
    );
    assert_eq!(mark(&run(&desk, DOUBLE)), "AC 100");
    assert_eq!(
        outline(&run(&desk, &failing_on("3"))),
        "PA 5: pretests/1=AC batch1/2=WA cases/3=AC batch2/4=SKIP"
    );
    assert_eq!(
        outline(&run(&desk, &failing_on("2"))),
        "WA 0: pretests/1=WA batch1/2=SKIP cases/3=SKIP batch2/4=SKIP"
    );
}

#[test]
fn cases_are_found_in_the_archive_by_their_names() {
    let desk = with_settings("archive: data.zip\ntest_cases: {case_points: [10, 20]}");
    let cases = [
        ("d.10.in", "4"),
        ("d.10.out", "8"),
        ("d.2.1.in", "2"),
        ("d.2.1.out", "4"),
        ("d.2.2.in", "3"),
        ("d.2.2.out", "6"),
    ];
    desk.zip("p/data.zip", &cases);
    // `read` fails on a last line that lacks its line end.
    let strict = failing_on("4").replace("read n;", "read n || exit 1;");
    assert_eq!(outline(&run(&desk, &strict)), "PA 10: batch1/1=AC batch1/2=AC cases/3=WA");
}

#[test]
fn a_generator_gives_the_answer_on_its_standard_error() {
    let desk = with_settings(
        "generator: gen.sh\npoints: 5\ntest_cases: [{generator_args: [6]}, {generator_args: [7]}]",
    );
    desk.write("p/gen.sh", "echo $1; echo $(($1 * 2)) >&2");
    assert_eq!(outline(&run(&desk, &failing_on("7"))), "PA 5: cases/1=AC cases/2=WA");
}

#[test]
fn each_kind_of_checker_gives_its_points() {
    let table = [
        ("checker: {name: floats, args: {precision: 2}}", "", "4.001", "AC 10"),
        ("checker: floats", "", "4.001", "WA 0"),
        ("checker: {name: bridged, args: {files: c.sh}}", "cmp -s $2 $3", "5", "WA 0"),
        (
            "checker: {name: bridged, args: {files: c.sh, type: testlib}}",
            "echo points 7 >&2; exit 7",
            "5",
            "PA 7",
        ),
        (
            "checker: {name: bridged, args: {files: [c.sh], type: coci}}",
            "echo partial 1/4 >&2; exit 7",
            "5",
            "PA 2.5",
        ),
        (
            "checker: {name: bridged, args: {files: c.sh, args_format_string: '{output_file}'}}",
            "grep -q 5 $1",
            "5",
            "AC 10",
        ),
        ("interactive: {files: c.sh}", "cat $1; read reply; [ $reply = $(cat $2) ]", "4", "AC 10"),
        ("interactive: {files: c.sh}", "cat $1; read reply; [ $reply = $(cat $2) ]", "5", "WA 0"),
    ];
    for (settings, checker, output, expected) in table {
        assert_eq!(
            mark(&run(one_case(settings).write("p/c.sh", checker), &format!("echo {output}"))),
            expected,
            "{settings}"
        );
    }
}

#[test]
fn a_checker_in_python_gets_dmojs_arguments() {
    let desk = one_case("checker: {name: c.py, args: {share: 0.5}}");
    let checker = "from dmoj.result import CheckerResult\n\
                   def check(process_output, judge_output, judge_input, point_value, share, **kwargs):\n\
                   \x20   print('noise')\n\
                   \x20   return process_output == judge_output or CheckerResult(True, point_value * share, 'close')";
    let close = run(desk.write("p/c.py", checker), "echo 5");
    assert_eq!(mark(&close), "PA 5");
    assert_has(close.json()["tests"][0]["message"].as_str().unwrap(), &["close"]);
    assert_eq!(mark(&run(&desk, DOUBLE)), "AC 10");
}

#[test]
fn an_interactive_grader_in_python_talks_with_the_submission() {
    let desk = one_case("custom_judge: g.py");
    let grader = "from dmoj.graders.interactive import InteractiveGrader\n\
                  class Grader(InteractiveGrader):\n\
                  \x20   def interact(self, case, interactor):\n\
                  \x20       print('noise')\n\
                  \x20       interactor.writeln(int(case.input_data()))\n\
                  \x20       return interactor.readtoken() == b'!' and interactor.readint(0, 9) == int(case.output_data())";
    desk.write("p/g.py", grader);
    assert_eq!(mark(&run(&desk, "read n; echo ! $((2 * n))")), "AC 10");
    assert_eq!(mark(&run(&desk, "echo ! 5")), "WA 0");
    let message = run(&desk, "echo ! 50").verdict("WA")["tests"][0]["message"].take();
    assert_eq!(message, "expected a number from 0 to 9, found 50");
}

#[test]
fn a_signature_grader_calls_a_function_and_sets_the_submissions_main_aside() {
    let desk = one_case("signature_grader: {entry: grader.c, header: twice.h}");
    let grader = "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { printf(\"%d\\n\", twice(2)); }";
    desk.write("p/grader.c", grader).write("p/twice.h", "#define TWO 2\nint twice(int n);");
    desk.write("a.c", "int twice(int n) { return TWO * n; }\nint main(void) { return 1; }");
    assert_eq!(mark(&desk.judge("run p a.c --json")), "AC 10");
}

#[test]
fn what_is_unsupported_is_refused_by_name() {
    let table = [
        ("custom_judge: c.py", "init.yml:2: `custom_judge`: graders other than a plain `InteractiveGrader`"),
        ("points+: 1 + 1", "`points+`: keys whose values are computed by Python are not supported"),
        ("checker: linecount", "the checker `linecount` is not supported"),
        ("checker: c.py", "checkers and graders that use `submission_source` are not supported"),
        ("archive: ../a.sh", "which is outside it"),
    ];
    for (settings, message) in table {
        run(one_case(settings).write("p/c.py", "def check(submission_source): pass"), DOUBLE)
            .error(2, &[message]);
    }
}
