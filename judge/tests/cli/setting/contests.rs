//! `judge stress` and `judge compare`.

use super::*;

#[test]
fn stress_saves_the_smallest_failure_and_the_command_that_repeats_it() {
    let desk = native("");
    desk.write("p/gen.sh", "echo $((105 - $1))").write("it's wrong.sh", failing_on("103 98 96"));
    let stress = |options: &str| {
        let mut command = desk.command(&["stress", "p", "it's wrong.sh", "--json", "--time", "1m"]);
        command.args(options.split(' '));
        desk.reply(command, "")
    };
    assert_eq!(stress("--seeds 0-1").verdict("AC")["tried"], 2);
    let failure = &stress("--seeds 0-9 --time-limit 1.5s -j 10").verdict("WA")["failure"];
    assert_eq!(json!([failure["seed"], failure["input"]]), json!([7, "stress-p/0007.in"]));
    let saved = ["in", "ans", "output"].map(|ending| desk.read(&format!("stress-p/0007.{ending}")));
    assert_eq!(saved, ["98\n", "196\n", "1\n"]);
    assert_has(&desk.read("stress-p/0007.sh"), &["# seed 7\n", failure["command"].as_str().unwrap()]);

    let repeat = desk
        .wrapped(&["sh", "-c", "judge() { \"$0\" \"$@\" --json; }; . stress-p/0007.sh"], &desk.command(&[]));
    assert_eq!(desk.reply(repeat, "").verdict("WA")["limits"]["cpu_ms"], 1500);
}

#[test]
fn stress_ends_with_its_time_and_blames_the_right_program() {
    let desk = native("");
    desk.judge("stress p a.sh --time 200ms").prints(0, &["No failure on"]);
    desk.write("b.c", "oops").judge("stress p b.c").prints(1, &["CE compile error"]);
    desk.write("p/gen.sh", "echo -$1").write("b.sh", "exit 1");
    desk.judge("stress p b.sh --seeds 3")
        .error(2, &["seed 3: the input validator valid.sh rejects this input"]);
    desk.write("p/gen.sh", "echo $1").write("p/solve.sh", "exit 4");
    desk.judge("stress p a.sh --seeds 3").error(3, &["seed 3: the reference solve.sh exited with status 4"]);
    assert!(!desk.path("stress-p").exists());
}

#[test]
fn stress_takes_a_puzzles_kinds_of_input_or_programs_of_ones_own() {
    let desk = package(LEGACY);
    let failure = &desk
        .write("b.sh", "")
        .judge("stress cube b.sh --seeds 0-4 --out found --json")
        .verdict("WA")["failure"];
    assert_eq!(failure["args"], json!(["n=1"]));
    assert!(!desk.read("found/0000.ans").is_empty());

    desk.write("gen.sh", "echo $(($1 + $2))").write("b.sh", SQUARE);
    desk.judge("stress p b.sh").error(2, &["it has no generator", "--generator"]);
    desk.judge("stress p b.sh --generator gen.sh --arg 2 --seeds 0-3")
        .prints(1, &["seed 1 (2)", "expected `6`, found `9`"]);
    desk.judge("stress p b.sh --generator gen.sh --arg 2 --seeds 0-3 --reference b.sh")
        .prints(0, &["No failure on 4 inputs"]);
}

#[test]
fn compare_counts_wins_splits_by_size_and_tells_a_lead_from_noise() {
    let desk = native("scoring = 'sum'\nvalidator = { program = 'score.sh', needs_answer = false }");
    desk.write("p/score.sh", "cat > $3score.txt; exit 42").write("half.sh", "cat");
    desk.write("lucky.sh", "read n; [ $n = 9 ] && exit 1; [ $n = 10 ] && echo 40 || echo $((2 * n))");
    let reply = desk.judge("compare p half.sh a.sh lucky.sh --seeds 5-14 --json");
    let result = reply.json();
    let submissions = &reply.json()["submissions"];
    assert_eq!(reply.status, 0);
    let columns = ["score", "relative", "wins", "losses"].map(|key| column(submissions, key));
    assert_eq!(json!(columns), json!([[95, 190, 192], [0.475, 0.95, 0.9], [0, 1, 1], [10, 1, 1]]));
    assert_eq!(
        result["sizes"],
        json!([
            {"min_bytes": 2, "max_bytes": 2, "tests": 5, "relative": [0.5, 1.0, 0.8]},
            {"min_bytes": 3, "max_bytes": 3, "tests": 5, "relative": [0.45, 0.9, 1.0]},
        ])
    );
    let pairs = ["leader", "trailer", "wins", "ties", "significant"].map(|key| column(&result["pairs"], key));
    let expected = json!([
        ["a.sh", "a.sh", "lucky.sh"],
        ["lucky.sh", "half.sh", "half.sh"],
        [1, 10, 9],
        [8, 0, 0],
        [false, true, true]
    ]);
    assert_eq!(json!(pairs), expected);
    assert_eq!(result["pairs"][1]["p_value"], 3.0 * 2.0 / 1024.0);
    desk.judge("compare p a.sh a.sh half.sh --seeds 1-2")
        .prints(0, &["no difference", "could be noise", "50.00%"]);
}

#[test]
fn compare_ranks_by_marks_and_a_failed_gate_voids_the_other_tests() {
    let desk = Desk::with_shell();
    let groups =
        "[{ name = 'gate', gate = true }, { name = 'easy', points = 40 }, { name = 'hard', points = 60 }]";
    desk.write("p/problem.toml", format!("title = 'Double'\ngroups = {groups}"));
    for (group, number) in [("gate", 1), ("easy", 2), ("hard", 3), ("hard", 4), ("hard", 5)] {
        desk.write(&format!("p/testdata/{group}/{number}.in"), format!("{number}\n"));
        desk.write(&format!("p/testdata/{group}/{number}.ans"), format!("{}\n", 2 * number));
    }
    desk.write("a.sh", failing_on("1")).write("b.sh", failing_on("3 4 5"));
    let result = desk.judge("compare p a.sh b.sh --json").json();
    assert_eq!(column(&result["submissions"], "score"), json!([0, 40]));
    assert_eq!(result["pairs"][0]["leader"], "b.sh", "{result:#}");
}

#[test]
fn compare_runs_the_tests_behind_a_failure_and_says_when_it_cannot_compare() {
    let desk = package(MODERN);
    let result = desk.write("b.sh", failing_on("2")).judge("compare p a.sh b.sh --json").json();
    assert_eq!(column(&result["submissions"][1]["tests"], "score"), json!([null, 1, 1]));
    desk.write("b.c", "oops").judge("compare p a.sh b.c").prints(1, &["b.c does not compile"]);
    desk.judge("compare p a.sh b.sh --html b.sh").error(2, &["it is the submission"]);
    desk.judge("compare p a.sh c.sh").error(2, &["c.sh: no such file"]);
}
