//! A manager gives the number to one process, and that one's reply to a second.

use super::*;

const TASK: &str = r#"
    == task.yaml: {time_limit: 0.3, num_processes: 2, user_io: std_io}
    == input/input0.txt: 21
    == check/manager.sh
    exec 4> $2 3< $1 6> $4 5< $3
    read n; echo $n >&4; read code <&3 || { echo 0; echo "no code" >&2; exit; }
    [ $code = $n ] && { echo 0; echo "it sent the number itself" >&2; exit; }
    echo $code >&6; read reply <&5
    [ "$reply" = $((2 * $(cat input.txt))) ] && echo 1 || echo 0"#;

/// The first process does `first` with the number, and the second doubles what is left after taking 1 away.
fn pair(first: &str) -> String {
    format!("read n; if [ $1 = 0 ]; then {first}; else echo $((2 * (n - 1))); fi")
}

fn first_test(reply: &Reply) -> String {
    let test = &reply.json()["tests"][0];
    format!("{}: {}", test["verdict"].as_str().unwrap(), test["message"].as_str().unwrap())
}

#[test]
fn each_process_talks_with_the_manager_and_with_nothing_else() {
    let desk = problem(TASK);
    for tier in ["namespaces", "landlock"] {
        let judged = |program: &str| {
            first_test(&desk.write("b.sh", program).judge(&format!("run p b.sh --json --isolation {tier}")))
        };
        assert_eq!(judged(&pair("echo $((n + 1))")), "AC: the validator accepts it");
        assert_eq!(judged(&pair("echo $n")), "WA: it sent the number itself");
        let by_file = "read n; if [ $1 = 0 ]; then echo $n > note; echo 0; else echo $((2 * $(cat note ../../*/open/note))); fi";
        assert!(!judged(by_file).starts_with("AC"));
    }
}

#[test]
fn a_process_that_fails_or_leaves_early_never_hangs_the_manager() {
    let desk = problem(TASK);
    assert_eq!(first_test(&run(&desk, &pair("true"))), "WA: no code");
    assert_has(&first_test(&run(&desk, &pair("exit 3"))), &["RE: exited with status 3"]);
    desk.edit("p/task.yaml", "std_io", "fifo_io");
    assert_eq!(mark(&run(&desk, &format!("exec < $1 > $2; shift 2; {}", pair("echo $((n + 1))")))), "AC 100");
    // These never open their pipes, or put something else in their place.
    run(&desk, "true").verdict("WA");
    run(&desk, "rm $1 $2; ln -s input.txt $2").verdict("WA");
}

#[test]
fn the_processes_share_the_time_limit() {
    let desk = problem(TASK);
    let program = "#include <stdio.h>\n#include <time.h>\n\
                   int main(int count, char **words) { int n; scanf(\"%d\", &n); while (clock() < CLOCKS_PER_SEC / 4);\n\
                   printf(\"%d\\n\", words[1][0] == '0' ? n + 1 : 2 * (n - 1)); }";
    desk.write("slow.c", program).judge("run p slow.c --json").verdict("TLE");
    desk.judge("run p slow.c --json --time-limit 1s").verdict("AC");
}
