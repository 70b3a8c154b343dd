use super::*;

const TASK: &str = r#"
    == problem.json: {"name": "double", "title": "Double", "type": "Batch", "time_limit": 1.0, "memory_limit": 64}
    == subtasks.json
    {"global_validators": ["digits.sh"], "subtask_sensitive_validators": ["size.sh {subtask}"], "subtasks": {
      "full": {"index": 2, "score": 75}, "samples": {"index": 0, "score": 0}, "small": {"index": 1, "score": 25}}}
    == solutions.json
    {"model.sh": {"verdict": "model_solution"}, "small.sh": {"verdict": "incorrect", "except": {"small": "correct"}},
     "odd.sh": {"verdict": "made_up"}}
    == gen/data
    @subtask samples
    manual 1.in
    # These are in two subtasks.
    @testset shared
    gen 3
    @subtask small
    @include shared
    gen 4
    @subtask full
    @include small shared
    gen 50
    == gen/manual/1.in: 2
    == gen/gen.sh: echo $1
    == gen/input.footer: end
    == validator/digits.sh: tr -d '\n' | grep -qx '[0-9]*end'
    == validator/size.sh: read n; [ $1 = full ] || [ $n -lt 10 ]
    == checker/checker.sh: cmp -s $2 $3 && echo 1 || echo 0
    == solution/model.sh: read n; echo $((2 * n))
    == solution/small.sh: read n; echo $((2 * n % 10))
    == solution/odd.sh: true"#;

#[test]
fn tests_are_made_from_the_list_and_solutions_get_their_verdicts() {
    let desk = problem(TASK);
    let expected =
        "PA 25: samples/0-01=AC small/shared-01=AC small/1-01=AC full/shared-01=AC full/1-01=AC full/2-01=WA";
    assert_eq!(outline(&run(&desk, &failing_on("50"))), expected);
    assert_eq!(verified(&desk), "solution/model.sh AC 100\nsolution/small.sh PA 25\n");
    desk.judge("verify p").prints(0, &["odd.sh is skipped: the label `made_up` is not supported"]);
    desk.edit("p/gen/data", "gen 4", "gen 40");
    assert_has(&verified(&desk), &["small.sh may only get AC, but gets WA on small/1-01", "size.sh rejects"]);
    desk.write("p/solution/small.sh", DOUBLE);
    assert_has(&verified(&desk), &["small.sh must get WA on some test of {samples,full}, but never does"]);
}

#[test]
fn stored_tests_are_taken_if_they_are_all_there() {
    let desk = problem(TASK);
    desk.lay("p/tests", "== mapping\nsmall a\nfull a\nfull b\n== a.in: 7\n== a.out: 14");
    assert_has(&outline(&run(&desk, DOUBLE)), &["full/2-01=AC"]);
    desk.write("p/tests/b.in", "8\n");
    assert_eq!(outline(&run(&desk, &failing_on("8"))), "PA 25: small/a=AC full/a=AC full/b=WA");
}

#[test]
fn an_export_for_cms_has_its_subtasks_and_solutions_in_folders() {
    let desk = problem(
        r#"
        == problem.json: {"code": "double", "name": "Double", "task_type": "Batch", "memory_limit": 67108864}
        == subtasks/00-small.json: {"score": 30, "testcases": ["1"]}
        == subtasks/01-full.json: {"score": 70, "testcases": ["1", "2"]}
        == tests/1.in: 2
        == tests/1.out: 4
        == tests/2.in: 3
        == tests/2.out: 6
        == solutions/incorrect/square.sh: read n; echo $((n * n))"#,
    );
    assert_eq!(verified(&desk), "solutions/incorrect/square.sh PA 30\n");
    assert_eq!(run(&desk, DOUBLE).verdict("AC")["limits"]["memory_kib"], 64 << 10);
}

#[test]
fn only_the_file_passes_from_the_first_step_to_the_second() {
    let desk = problem(TASK);
    let steps = "if [ $1 = 0 ]; then read n; echo $n > $2; else echo $((2 * $(cat $2))); fi";
    desk.edit("p/problem.json", "Batch", "TwoSteps").write("p/solution/model.sh", steps);
    assert_eq!(mark(&run(&desk, steps)), "AC 100");
    assert_eq!(mark(&run(&desk, &steps.replace("$2", "own").replace("2 *", "2 * 0"))), "WA 0");
    assert_eq!(mark(&run(&desk, DOUBLE)), "WA 0");
}

#[test]
fn a_checker_may_judge_what_the_manager_prints() {
    let desk = problem(TASK);
    desk.edit("p/problem.json", "Batch", "Communication");
    desk.write("p/grader/manager.sh", "exec 4> $2 3< $1; head -n 1 >&4; read reply <&3; echo \"got $reply\"");
    assert_eq!(mark(&run(&desk, DOUBLE)), "AC 100");
    assert_eq!(mark(&run(&desk, &failing_on("50"))), "PA 25");
}

#[test]
fn what_is_unsupported_or_broken_is_refused() {
    let table = [
        ("problem.json", "Batch", "Notice", "tasks of the type `notice` are not supported"),
        ("problem.json", "1.0", "\"soon\"", "problem.json:1: invalid type"),
        ("gen/data", "manual 1.in", "copy ../../a.sh", "which is outside it"),
        ("gen/data", "gen 4", "../gen 4", "data:8: there is no generator `../gen`"),
        ("gen/data", "@include shared", "@include later", "data:7: there is no earlier set `later`"),
        ("subtasks.json", "digits.sh", "lost.cpp", "it has no validator `lost.cpp`"),
    ];
    for (file, from, to, message) in table {
        run(problem(TASK).edit(&format!("p/{file}"), from, to), DOUBLE).error(2, &[message]);
    }
}
