//! What published packages have that the format does not provide for, and that their own judges accept.

use super::*;

const TIMED: &str = "limits: {time_limit: 1}\n";
const REJECTS: &str = "exit 43\n";

fn warnings(desk: &Desk) -> String {
    desk.judge("verify p --json").json()["problems"][0]["warnings"].to_string()
}

#[test]
fn a_key_that_cannot_bear_on_judging_is_only_a_warning() {
    let desk = package(&format!("{MODERN}source_url: x\nverified: me\nlimits: {{time_limit: 1, cores: 2}}"));
    desk.write("p/data/secret/test_group.yaml", "colour: red").write("p/data/secret/1.yaml", "note: big");
    run(&desk, DOUBLE, "").verdict("AC");
    let words =
        ["problem.yaml:3: `source_url`", "`cores`", "test_group.yaml:1: `colour`", "1.yaml:1: `note`"];
    assert_has(&warnings(&desk), &words);
    desk.write("p/data/secret/1.yaml", "output_validator_arg: [a]");
    run(&desk, DOUBLE, "").error(2, &["did you mean `output_validator_args`?"]);
}

#[test]
fn an_example_in_python_that_is_too_slow_is_tried_with_pypy() {
    let desk = package("limits: {time_limit: 1, time_multiplier: 1}");
    let slow = "import sys, time\nwhile sys.implementation.name != 'pypy' and time.process_time() < 5: pass\nprint(2 * int(input()))";
    let verify = |source: &str| desk.write("p/submissions/accepted/a.py", source).judge("verify p");
    verify(slow).prints(0, &["warning: accepted/a.py is fast enough only with PyPy", "no faults"]);
    verify(&slow.replace("2 *", "3 *")).prints(1, &["fault: accepted/a.py may only get AC, but gets TLE"]);
}

#[test]
fn leftovers_beside_a_validator_are_no_programs() {
    let desk = package(&format!("{TIMED}validation: custom"));
    desk.lay(
        "p/output_validators",
        "== v.sh: exit 42\n== validate.ctd.template: INT(1, 9)\n== answers.ctd: EOF\n== v.sh.bak\n== empty/.gitkeep",
    );
    run(&desk, SQUARE, "").verdict("AC");
}

#[test]
fn a_validator_is_not_used_where_the_package_asks_for_the_default() {
    let desk = package(&format!("{TIMED}validation: default"));
    run(desk.write("p/output_validators/v/v.sh", REJECTS), DOUBLE, "").verdict("AC");
    assert_has(&warnings(&desk), &["output_validators/v is not used"]);
}

#[test]
fn domjudge_needs_no_problem_yaml_and_may_name_the_packages_own_validator() {
    let desk = package("");
    std::fs::remove_file(desk.path("p/problem.yaml")).unwrap();
    desk.write(
        "p/domjudge-problem.ini",
        "name = \"Don't; double\"\ntimelimit='3'\nspecial_compare='compare'\n",
    );
    assert_eq!(run(&desk, DOUBLE, "").verdict("AC")["limits"]["cpu_ms"], 3000);
    assert_eq!(desk.judge("show p --json").json()["title"], "Don't; double");

    desk.edit("p/domjudge-problem.ini", "'compare'", "'own'").write("p/problem.yaml", LEGACY);
    run(&desk, DOUBLE, "").error(2, &["`special_compare` names a program on a DOMjudge server"]);
    run(desk.write("p/output_validators/own/v.sh", REJECTS), DOUBLE, "").verdict("WA");

    desk.write("p/output_validators/own/v.sh", "echo 5; read n; [ $n = 10 ] && exit 42; exit 43");
    desk.edit("p/domjudge-problem.ini", "special_compare", "special_run");
    assert_eq!(outline(&run(&desk, DOUBLE, "")), "AC 1: AC AC AC");
    desk.write("p/domjudge-problem.ini", "timelimit=1")
        .write("p/problem.yaml", "type: pass-fail interactive");
    assert_eq!(outline(&run(&desk, SQUARE, "")), "WA 0: WA SKIP SKIP");
}

#[test]
fn a_time_limit_from_domjudge_needs_only_the_usual_margin() {
    let desk = bare_package(LEGACY);
    let slow = "#include <stdio.h>\n#include <time.h>\nint main() { while (clock() < CLOCKS_PER_SEC / 4); puts(\"4\"); }";
    desk.write("p/.timelimit", "1").write("p/submissions/accepted/slow.c", slow);
    assert_eq!(faults(&desk), "");
    assert_has(
        &faults(desk.write("p/problem.yaml", "limits: {time_multiplier: 5}")),
        &["must be 5 times that"],
    );
}

#[test]
fn an_example_may_list_its_verdicts_in_its_source() {
    let desk = package(TIMED);
    let labelled = |label: &str, program: &str| format!("# @EXPECTED_RESULTS@: {label}\n{program}");
    desk.write("p/submissions/wrong_answer/either.sh", labelled("WRONG-ANSWER, RUN-ERROR", "exit 1"));
    desk.write("p/submissions/wrong_answer/stale.sh", labelled("CORRECT", SQUARE));
    desk.write("p/submissions/no_output/silent.sh", "true");
    assert_eq!(faults(&desk), "");
    desk.write("p/submissions/mixed/m.sh", labelled("CORRECT, TIMELIMIT", SQUARE));
    assert_has(&faults(&desk), &["mixed/m.sh may only get AC or TLE"]);
}

#[test]
fn grading_keys_of_early_packages_hold_for_every_group() {
    let desk = package(&format!("{TIMED}type: scoring\ngrading: {{on_reject: grade, accept_score: 5}}"));
    assert_eq!(outline(&run(&desk, DOUBLE, "")), "AC 15: AC AC AC");
    assert_eq!(outline(&run(&desk, &failing_on("3"), "")), "WA 0: AC WA AC");
}

#[test]
fn a_validator_of_the_draft_may_score_some_tests() {
    let desk = package(&format!("{DRAFT}{TIMED}type: scoring"));
    desk.write("p/output_validator/v/v.sh", "read n; [ $n = 6 ] && echo 0.5 > $3/score.txt; exit 42");
    desk.write("p/data/testdata.yaml", "grader_flags: ignore_sample");
    assert_eq!(outline(&run(&desk, DOUBLE, "")), "AC 1.5: AC AC AC");
    desk.write("p/data/secret/testdata.yaml", "accept_score: 10");
    assert_eq!(outline(&run(&desk, DOUBLE, "")), "AC 10.5: AC AC AC");
}

#[test]
fn an_included_source_is_compiled_even_if_nothing_refers_to_it() {
    let desk = package(TIMED);
    let first = "#include <stdio.h>\n__attribute__((constructor)) static void sign(void) { putchar('0'); }\n";
    desk.write("p/include/c/sign.c", first).write("p/data/sample/1.ans", "04");
    desk.write("a.c", "#include <stdio.h>\nint main(void) { puts(\"4\"); }\n");
    assert_eq!(outline(&desk.judge("run p a.c --json")), "WA 0: AC WA SKIP");
}

#[test]
fn an_included_driver_finds_no_python_but_the_submission() {
    let desk = package(TIMED);
    let driver = "import os\ntop = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))\n\
                  [own] = [f'{at}/{name}' for at, _, names in os.walk(top) for name in names\n\
                  if name.endswith('.py') and name != 'main.py']\nexec(open(own).read())\n";
    desk.write("p/include/python3/driver/main.py", driver).write("a.py", "print(2 * int(input()))");
    desk.judge("run p a.py --json").verdict("AC");
}

#[test]
fn data_that_bapctools_has_yet_to_make_is_named() {
    let desk = bare_package(TIMED);
    desk.write("p/generators/generators.yaml", "data: {}");
    run(&desk, DOUBLE, "").error(2, &["generators.yaml: ", "`bt generate` to make p/data/secret"]);
    run(desk.write("p/data/secret/1.in", "3"), DOUBLE, "").error(2, &["to make p/data/secret/1.ans"]);
    run(desk.write("p/data/secret/1.ans", "6"), DOUBLE, "").verdict("AC");
}
