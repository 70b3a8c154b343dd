use super::*;

const EXPORT: &str = "
    == problem.yaml: title: Double
    == testdata/a1.in: 2
    == testdata/a1.out: 4
    == testdata/a2.in: 3
    == testdata/a2.ans: 6
    == testdata/a10.in: 4
    == testdata/a10.out: 8";

fn with_config(config: &str) -> Desk {
    let desk = problem(EXPORT);
    desk.write("p/testdata/config.yaml", config);
    desk
}

#[test]
fn cases_are_found_by_their_names_and_share_a_hundred_whole_points() {
    let desk = problem(EXPORT);
    let reply = run(&desk, &failing_on("3"));
    assert_eq!(outline(&reply), "PA 67: subtask1/a1=AC subtask1/a2=WA subtask1/a10=AC");
    assert_eq!(reply.json()["limits"]["cpu_ms"], 1000);
    assert_eq!(mark(&run(&desk, "read n; printf '%s  \\n\\n' $((2 * n))")), "AC 100");
    assert_eq!(mark(&run(&desk, "read n; echo \" $((2 * n))\"")), "WA 0");
    let numbered = problem(
        "== config.yml: time: 2s\n== 1-1.in: 2\n== 1-1.out: 4\n== 2-1.in: 3\n== 2-1.out: 6\n== 2-2.in: 4\n== 2-2.out: 8",
    );
    assert_eq!(
        outline(&run(&numbered, &failing_on("4"))),
        "PA 50: subtask1/1-1=AC subtask2/2-1=AC subtask2/2-2=WA"
    );
}

#[test]
fn subtasks_have_their_types_and_conditions() {
    let desk = with_config(
        "time: 500ms\nmemory: 64MB\nfilename: twice\nsubtasks:\n\
         - {id: 2, if: [1], cases: [{input: a10.in, output: a10.out}]}\n\
         - {id: 1, score: 20, cases: [{input: a1.in, output: a1.out}]}\n\
         - {id: 3, score: 30, type: max, cases: [{input: a1.in, output: a1.out}, {input: a2.in, output: a2.ans}]}",
    );
    let in_files = |program: &str| run(&desk, &format!("exec < twice.in > twice.out; {program}"));
    let right = in_files(DOUBLE);
    assert_eq!(mark(&right), "AC 100");
    assert_eq!(right.json()["limits"]["memory_kib"], 64 << 10);
    assert_eq!(
        outline(&in_files(&failing_on("2"))),
        "PA 30: subtask1/a1=WA subtask2/a10=SKIP subtask3/a1=WA subtask3/a2=AC"
    );
}

#[test]
fn each_type_of_checker_gets_its_files_and_gives_its_points() {
    let table = [
        ("testlib", "cmp -s $2 $3 && echo ok fine >&2 || { echo points 50 >&2; exit 7; }", "PA 83.5"),
        ("lemon", "cmp -s $2 $3 && echo $4 > $5 || echo 3 > $5", "PA 70"),
        ("syzoj", "cmp -s user_out answer && echo 100 || echo 0", "PA 67"),
        ("hustoj", "[ $(cat $3) = $((2 * $(cat $1))) ] || exit 9", "PA 67"),
        ("qduoj", "[ $(cat $2) = $((2 * $(cat $1))) ]", "PA 67"),
        ("kattis", "cmp -s - $2 && exit 42; exit 43", "PA 67"),
    ];
    for (kind, checker, expected) in table {
        let desk = with_config(&format!("checker_type: {kind}\nchecker: {{file: c.sh, lang: auto}}"));
        assert_eq!(mark(&run(desk.write("p/testdata/c.sh", checker), &failing_on("3"))), expected, "{kind}");
    }
    assert_eq!(
        mark(&run(&with_config("checker_type: testlib\nchecker: rcmp4"), "read n; echo $((2 * n)).00001")),
        "AC 100"
    );
}

#[test]
fn an_interactor_a_manager_or_handed_in_outputs_may_take_the_place_of_a_run() {
    let desk = with_config("type: interactive\ninteractor: i.sh");
    desk.write(
        "p/testdata/i.sh",
        "cat $1; read n; [ $n = $(cat $3) ] && echo ok >&2 || echo wrong answer no >&2",
    );
    assert_eq!(mark(&run(&desk, &failing_on("3"))), "PA 67");
    desk.write("p/testdata/config.yaml", "type: communication\nmanager: m.sh\nnum_processes: 1");
    desk.write(
        "p/testdata/m.sh",
        "exec 4> $2 3< $1; read n; echo $n >&4; read reply <&3; echo $((reply == 2 * n))",
    );
    assert_eq!(mark(&run(&desk, &failing_on("3"))), "PA 67");
    desk.write("p/testdata/config.yaml", "type: submit_answer\nsubType: multi\nfilename: 'd#.txt'");
    assert_eq!(
        mark(&desk.zip("o.zip", &[("d1.txt", "4"), ("d3.txt", "8")]).judge("run p o.zip --json")),
        "PA 67"
    );
}

#[test]
fn what_is_unsupported_is_refused_by_name() {
    let table = [
        ("type: objective", "config.yaml:1: `type`: problems of the type `objective` are not supported"),
        ("multi_pass: 2", "`multi_pass`: this key is not supported"),
        (
            "cases: [{input: a1.in, time: 3s}, {input: a2.in}]",
            "limits that differ from test to test are not supported",
        ),
        ("cases: [{input: ../problem.yaml}]", "which is outside it"),
        ("memory: plenty", "`memory`: expected a limit such as 256m"),
    ];
    for (config, message) in table {
        run(&with_config(config), DOUBLE).error(2, &[message]);
    }
}
