//! `judge stress` with a generator, a slow solution and a fast one.

use super::*;

fn desk() -> Desk {
    let desk = Desk::with_shell();
    desk.write("w/gen.sh", "echo $(($1 + ${2:-0}))").write("w/slow.sh", DOUBLE);
    desk.write("w/fast.sh", "read n; echo $((n == 3 ? 0 : 2 * n))");
    desk
}

#[test]
fn the_failure_becomes_a_sample_of_the_fast_solution() {
    let desk = desk();
    let stress =
        |options: &str| desk.judge(&format!("stress w/gen.sh w/slow.sh w/fast.sh --time 2m {options}"));
    assert_eq!(stress("--seeds 0-2 --json").verdict("AC")["tried"], 3);
    desk.write("w/fast.stress-1.in", "8\n").write("w/fast.stress-1.ans", "16\n");
    let command = "judge test w/fast.sh w/fast.stress-1-2.in --tolerance 1e-6";
    stress("--seeds 0-2 --arg 2 -e 1e-6")
        .prints(1, &["The input:\n  3\n\nExpected:\n  6\n\nGot:\n  0\n", command]);

    let result = desk.judge("test w/fast.sh --json").verdict("WA");
    assert_eq!(column(&result["tests"], "name"), json!(["w/fast.stress-1-2.in", "w/fast.stress-1.in"]));
    assert_eq!(column(&result["tests"], "verdict"), json!(["WA", "AC"]));
}

#[test]
fn the_program_at_fault_is_named() {
    let desk = desk();
    desk.judge("stress w/none.sh w/slow.sh w/fast.sh").error(2, &["w/none.sh: no such file"]);
    desk.judge("stress cube w/fast.sh --ignore-case").error(2, &["--ignore-case is only for"]);
    desk.write("w/slow.sh", "exit 4");
    desk.judge("stress w/gen.sh w/slow.sh w/fast.sh --seeds 0").error(3, &["slow.sh exited with status 4"]);
}
