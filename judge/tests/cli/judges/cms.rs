use super::*;

const TASK: &str = "
    == task.yaml
    name: double
    title: Double
    time_limit: 1
    memory_limit: 64
    == gen/GEN
    # N
    #ST: 0
    #COPY: gen/example.txt
    #ST: 30
    #STNAME: small
    3
    4 # The last of the small ones.
    # ST: 70
    #STDEP: small
    50
    == gen/example.txt: 2
    == gen/generatore.sh: echo $1
    == gen/valida.sh: [ $2 = 3 ] || [ $(cat $1) -lt 10 ]
    == sol/soluzione.sh: read n < input.txt; echo $((2 * n)) > output.txt";

fn in_files(program: &str) -> String {
    format!("exec < input.txt > output.txt; {program}")
}

#[test]
fn a_task_reads_and_writes_files_unless_it_says_otherwise() {
    let desk = problem(TASK);
    assert_eq!(mark(&run(&desk, &in_files(DOUBLE))), "AC 100");
    let message = |program: &str| run(&desk, program).verdict("WA")["tests"][0]["message"].take();
    assert_eq!(message("echo 4"), "it wrote no file output.txt; its standard output does not count");
    assert_eq!(message("ln -s input.txt output.txt"), "it wrote no file output.txt");
    // The files of an earlier try lie beside the source.
    desk.lay("own", "== input.txt: 9\n== output.txt: 18").write("own/a.sh", in_files(DOUBLE));
    assert_eq!(mark(&desk.judge("run p own --json")), "AC 100");
    desk.edit("p/task.yaml", "title", "infile: ''\noutfile:\ntitle").write("p/sol/soluzione.sh", DOUBLE);
    assert_eq!(mark(&run(&desk, DOUBLE)), "AC 100");
}

#[test]
fn the_tasks_own_programs_run_as_its_tools_run_them() {
    let desk = problem(TASK);
    desk.write("p/sol/soluzione.sh", DOUBLE).write("p/testo/step.txt", "1").write("p/.token", "5");
    desk.write("p/gen/generatore.sh", "echo $(($1 + $(cat testo/step.txt .token || true)))");
    for tier in ["namespaces", "landlock"] {
        let reply = desk
            .write("b.sh", in_files(&failing_on("51")))
            .judge(&format!("run p b.sh --json --no-cache --isolation {tier}"));
        assert_eq!(mark(&reply), "PA 30");
    }
    assert_eq!(verified(&desk), "sol/soluzione.sh AC 100\n");
    assert_eq!(mark(&run(desk.write("p/testo/step.txt", "2"), &in_files(&failing_on("51")))), "AC 100");
    let on_cms = "#include <stdio.h>\nint main(void) { int n;\n#ifdef EVAL\n\
                  freopen(\"input.txt\", \"r\", stdin); freopen(\"output.txt\", \"w\", stdout);\n#endif\n\
                  scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }";
    assert_eq!(mark(&desk.write("a.c", on_cms).judge("run p a.c --json")), "AC 100");
}

#[test]
fn a_subtask_has_the_tests_of_those_that_it_depends_on() {
    let desk = problem(TASK);
    let expected =
        "WA 0: subtask1/000=AC small/001=AC small/002=WA subtask3/003=AC subtask3/001=AC subtask3/002=WA";
    assert_eq!(outline(&run(&desk, &in_files(&failing_on("4")))), expected);
    assert_eq!(mark(&run(&desk, &in_files(&failing_on("50")))), "PA 30");
    let tests = run(&desk, &in_files(DOUBLE)).json()["tests"].take();
    assert_eq!(tests[1]["cpu_ms"], tests[4]["cpu_ms"], "the test was run once");
}

#[test]
fn solutions_are_held_to_their_check_comments() {
    let desk = problem(TASK);
    let labels = "# @check-accepted: small\n# @check-wrong-answer: subtask3\n";
    desk.write("p/sol/small.sh", format!("{labels}{}", in_files(&failing_on("50"))));
    assert_eq!(verified(&desk), "sol/small.sh PA 30\nsol/soluzione.sh AC 100\n");
    desk.edit("p/sol/small.sh", "accepted: small", "accepted: s*").edit("p/gen/GEN", "\n3\n", "\n30\n");
    assert_has(
        &verified(&desk),
        &["small.sh may only get AC, but gets WA on subtask3/003", "valida.sh rejects"],
    );
}

#[test]
fn cases_gen_names_generators_and_validators() {
    let desk = problem(TASK);
    let list = ": GEN default gen/generatore.sh N\n: GEN next gen/next.sh N\n: VAL default gen/same.sh $INPUT $N\n\
                : CONSTRAINT $N < 9\n: SUBTASK 40.5 first\n3\n: SUBTASK 59.5 second\n: RUN next '6' # seven\n";
    desk.write("p/gen/cases.gen", list)
        .lay("p/gen", "== next.sh: echo $(($1 + 1))\n== same.sh: [ $(cat $1) = $2 ]");
    assert_eq!(outline(&run(&desk, &in_files(&failing_on("7")))), "PA 40.5: first/000=AC second/001=WA");
    assert_has(&verified(&desk), &["fault: test second/001: the input validator same.sh rejects"]);
    run(desk.write("p/gen/cases.gen", "1\n: SHUFFLE"), DOUBLE)
        .error(2, &["cases.gen:2", "`SHUFFLE` is not supported"]);
}

#[test]
fn the_score_type_and_the_checker_decide_the_points() {
    let desk = problem(TASK);
    let checker =
        "case $(cat $3) in 1) echo 0.5; echo translate:partial >&2;; $(cat $2)) echo 1.0;; *) echo 0;; esac";
    desk.write("p/check/checker", format!("#!/bin/sh\n{checker}"));
    let with = |scoring: &str| {
        desk.write("p/task.yaml", format!("n_input: 4\n{scoring}"));
        run(&desk, &in_files(&failing_on("4")))
    };
    let halved = with("");
    assert_eq!(mark(&halved), "PA 50");
    assert_eq!(halved.json()["tests"][2]["message"], "Output is partially correct");
    assert_eq!(mark(&with("score_type: Sum\nscore_type_parameters: 10")), "PA 35");
    assert_eq!(mark(&with("score_type: GroupMin\nscore_type_parameters: [[20, 2], [80, 2]]")), "PA 60");
    assert_eq!(
        mark(&with("score_type: GroupMin\nscore_type_parameters: [[20, '00[12]'], [80, '003']]")),
        "PA 90"
    );
    with("score_type: GroupMul\nscore_type_parameters: []")
        .error(2, &["task.yaml:2", "`GroupMul` is not supported"]);
    desk.write("p/check/checker", "#!/bin/sh\necho 2");
    with("").error(3, &["gave the multiplier 2, which is not from 0 to 1"]);
}

#[test]
fn a_grader_is_linked_to_a_function_and_replaces_the_contestants_own() {
    let desk = problem(
        r#"
        == task.yaml: {name: twice, infile: '', outfile: ''}
        == input/input0.txt: 2
        == output/output0.txt: 4
        == sol/twice.h: int twice(int n);
        == sol/grader.c
        #include <stdio.h>
        #include "twice.h"
        int main(void) { int n; scanf("%d", &n); printf("%d\n", twice(n)); }
        == sol/grader.py: import twice; print(twice.twice(int(input())))"#,
    );
    desk.lay(
        "own",
        "== grader.c: int main(void) { return 1; }\n== mine.c: int twice(int n) { return 2 * n; }",
    );
    assert_eq!(mark(&desk.judge("run p own --json")), "AC 100");
    assert_eq!(
        mark(&desk.write("try-2.py", "def twice(n): return n + n").judge("run p try-2.py --json")),
        "AC 100"
    );
    run(&desk, DOUBLE).error(2, &["this problem takes only c, python"]);
}

#[test]
fn a_grader_in_python_starts_the_official_solution_and_one_that_could_start_itself() {
    let desk = problem(
        "
        == task.yaml: {name: twice, infile: '', outfile: ''}
        == input/input0.txt: 2
        == sol/solution.py: def twice(n): return 2 * n
        == sol/grader.py: print(__import__('twice').twice(int(input())))",
    );
    desk.judge("verify p").prints(0, &["solution.py  AC", "no faults"]);
    desk.write("a.py", "def twice(n): return n + n\nif __name__ == '__main__': print(input())");
    assert_eq!(mark(&desk.judge("run p a.py --json")), "AC 100");
}

#[test]
fn an_old_solution_may_lack_a_header_and_a_return_but_a_submission_may_not() {
    let desk = problem(
        r#"
        == task.yaml: {name: twice, infile: '', outfile: '', time_limit: 1}
        == input/input0.txt: 2
        == output/output0.txt: 4
        == sol/solution.cpp
        #include <cstdio>
        int both[2];
        __attribute__((noinline)) int read() { for (int i = 0; i < 2; i++) std::scanf("%d", both + i); }
        int main() { read(); std::printf("%d\n", 2 * std::accumulate(both, both + 2, 0)); }"#,
    );
    desk.judge("verify p").prints(0, &["solution.cpp  AC", "no faults"]);
    desk.write("a.cpp", desk.read("p/sol/solution.cpp")).judge("run p a.cpp --json").verdict("CE");
}

#[test]
fn verify_stops_making_answers_when_the_solution_keeps_failing() {
    let desk = problem("== task.yaml: {name: twice, infile: '', outfile: ''}\n== sol/solution.sh: exit 1");
    for number in 0..9 {
        desk.write(&format!("p/input/input{number}.txt"), format!("{number}\n"));
    }
    desk.judge("verify p --jobs 1").prints(1, &["the remaining tests were not made", "3 faults"]);
}

#[test]
fn outputs_are_handed_in_as_a_folder_or_a_zip_also_by_a_class() {
    let desk = problem(
        "
        == task.yaml: {output_only: true, infile: '', outfile: ''}
        == input/input0.txt: 2
        == output/output0.txt: 4
        == input/input1.txt: 3
        == output/output1.txt: 6",
    );
    desk.zip(
        "all.zip",
        &[("out/output_000.txt", "4\r\n"), ("out/output1.txt", "6"), ("make.py", "syntax error")],
    );
    assert_eq!(outline(&desk.judge("run p all.zip --json")), "AC 100: tests/000=AC tests/001=AC");
    let one = desk.write("output_001.txt", "6\n").judge("run p output_001.txt --json");
    assert_eq!(outline(&one), "PA 50: tests/000=WA tests/001=AC");
    assert_eq!(one.json()["tests"][0]["message"], "there is no file output_000.txt or output0.txt");
    assert_eq!(mark(&run(&desk, DOUBLE)), "AC 100");
    desk.lay("class", "== ada/output_000.txt: 4\n== ada/output_001.txt: 6\n== bo/output_000.txt: 4\n== bo/output_001.txt: 7");
    let graded = desk.judge("grade p class --out marks --json").json();
    assert_eq!(column(&graded["students"], "score"), serde_json::json!([100, 50]));
}
