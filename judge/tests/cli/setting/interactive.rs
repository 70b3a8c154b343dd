//! Dialogues with an interactor, and tests of several passes.

use super::*;

/// Asks for twice the test's number, and then expects the end.
const ASKING: &str =
    "cat $1; read n || exit 43; [ $n = $(cat $2) ] || exit 43; read more && exit 43; exit 42\n";

fn interactive(interactor: &str) -> Desk {
    let desk = bare_package(&format!(
        "{MODERN}type: interactive\nlimits: {{time_limit: 0.2, validation_time: 0.5}}"
    ));
    desk.write("p/output_validator/v.sh", interactor);
    desk
}

#[track_caller]
fn assert_ends(desk: &Desk, program: &str, verdict: &str, words: &str) {
    let result = run(desk, program, "").verdict(verdict);
    assert_has(result["tests"][0]["message"].as_str().unwrap(), &[words]);
}

#[test]
fn whoever_fails_first_decides() {
    let desk = interactive(ASKING);
    let table = [
        (DOUBLE, "AC"),
        ("echo 5; read a; read b || exit 1", "WA"),
        (&format!("echo 5; {BUSY}"), "WA"),
        ("echo 5; exit 1", "WA"),
        ("exit 0", "WA"),
        ("echo 4; echo more", "WA"),
        ("exit 1", "RE"),
        ("exec >&-; sleep 0.2; exit 1", "RE"),
        ("echo 4; exit 1", "RE"),
        (&format!("echo 4; exec >&-; {BUSY}"), "TLE"),
    ];
    for (program, verdict) in table {
        run(&desk, program, "").verdict(verdict);
    }
    run(&desk, DOUBLE, "--isolation landlock").verdict("AC");
    desk.judge("check p a.sh a.sh").error(2, &["is interactive"]);
    assert_eq!(faults(&desk), "");
}

#[test]
fn one_side_exits_while_the_other_writes_200_times_over() {
    let flood = "i=0; while [ $i -lt 40 ]; do printf '%04000d\\n' 0; i=$((i + 1)); done";
    let table = [
        ("exit 43".to_owned(), flood, "WA"),
        ("exit 42".to_owned(), flood, "AC"),
        (format!("{flood}; exit 42"), "exit 0", "AC"),
        (format!("{flood}; read n; exit 43"), "exit 1", "RE"),
        ("read n; exit 43".to_owned(), "echo 1; exit 1", "WA"),
    ];
    let desk = interactive("");
    desk.edit("p/problem.yaml", "0.5", "9");
    for test in 0..200 {
        desk.write(&format!("many/{test}.in"), "");
    }
    for (interactor, program, verdict) in table {
        let result = run(
            desk.write("p/output_validator/v.sh", interactor),
            program,
            "--data many -j 8 --time-limit 2",
        )
        .json();
        assert_eq!(column(&result["tests"], "verdict"), json!(vec![verdict; 200]), "{program}");
    }
}

#[test]
fn an_interactor_that_slept_before_it_read_may_still_think_over_what_it_read() {
    let desk = interactive("sleep 0.1; read n; i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done; exit 43");
    desk.edit("p/problem.yaml", "0.5", "9");
    for test in 0..10 {
        desk.write(&format!("many/{test}.in"), "");
    }
    let result = run(&desk, "echo 1; exit 1", "--data many --time-limit 2").json();
    assert_eq!(column(&result["tests"], "verdict"), json!(vec!["WA"; 10]));
}

#[test]
fn a_submission_that_never_flushes_or_that_floods_runs_out_of_time() {
    let desk = interactive(ASKING);
    assert_ends(&desk, "read n; read more", "TLE", "flush the output");
    desk.write(
        "p/output_validator/v.sh",
        "i=0; while [ $i -lt 50 ] && read n; do sleep 1; i=$((i + 1)); done; exit 42",
    );
    assert_ends(&desk, "yes | head -c 10000000", "TLE", "far more than the interactor has read");
}

#[test]
fn an_interactor_that_breaks_down_costs_the_submission_nothing() {
    for (interactor, words) in [("exit 1", "status 1"), (BUSY, "CPU time"), ("sleep 20", "idle")] {
        assert_ends(&interactive(interactor), "read n || exit 1", "JE", words);
    }
}

#[test]
fn waiting_for_an_interactor_that_computes_is_not_held_against_the_submission() {
    let desk = interactive(&format!("timeout 2 sh -c '{BUSY}'; {ASKING}"));
    run(desk.edit("p/problem.yaml", "0.5", "9"), DOUBLE, "").verdict("AC");
}

#[test]
fn an_interactor_that_the_machine_holds_up_costs_the_submission_nothing() {
    use std::process::Stdio;
    use std::time::{Duration, Instant};

    use rustix::process::{Pid, Signal, kill_process};

    let desk = interactive(&format!("sleep 0.5; {ASKING}"));
    desk.edit("p/problem.yaml", "0.5", "9").edit("p/problem.yaml", "0.2", "0.5");
    // This argument tells the test's own interactor from every other process.
    let tag = desk.path("tag").display().to_string();
    desk.write("p/data/sample/1.yaml", format!("output_validator_args: ['{tag}']"));
    let judge = desk
        .command(&["run", "p", "a.sh", "--json"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let is_own = |entry: &std::fs::DirEntry| {
        std::fs::read_to_string(entry.path().join("cmdline")).is_ok_and(|line| line.contains(&tag))
    };
    let started = Instant::now();
    let interactor = loop {
        assert!(started.elapsed().as_secs() < 60, "the interactor has not started");
        let own = std::fs::read_dir("/proc").unwrap().flatten().find(is_own);
        if let Some(pid) = own.and_then(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)) {
            break pid;
        }
    };
    kill_process(interactor, Signal::STOP).unwrap();
    std::thread::sleep(Duration::from_secs(3));
    kill_process(interactor, Signal::CONT).unwrap();
    assert_eq!(desk.finish(judge).verdict("AC")["tests"][0]["attempts"], 1);
}

#[test]
fn an_interactor_may_end_the_input_before_it_has_the_answer() {
    let desk = interactive("cat $1 $1; exec >&-; read n; [ $n = 2 ] && exit 42; exit 43");
    run(&desk, "wc -l", "").verdict("AC");
}

#[test]
fn a_testlib_interactor_leaves_an_output_for_the_validator() {
    let desk =
        native("interactor = { program = 'talk.sh', protocol = 'testlib' }\nvalidator.builtin = 'tokens'");
    desk.write("p/talk.sh", "cat $1; read n || exit 2; echo got $n > $2")
        .judge("gen p")
        .prints(0, &["6 files"]);
    assert_eq!(desk.read("p/testdata/main/0003.ans"), "got 6\n");
    assert_eq!(outline(&run(&desk, SQUARE, "")), "PA 1: AC WA WA");
}

#[test]
fn passes_share_the_validators_folder_and_nothing_else() {
    let second_pass = "[ -e $3seen ] && { [ $n = 8 ] && exit 42; exit 43; }; touch $3seen; echo $n > $3nextpass.in; exit 42";
    for (kind, start) in [("multi-pass", ""), ("[multi-pass, interactive]", "cat $1;")] {
        let desk = bare_package(&format!(
            "{MODERN}type: {kind}\nallow_file_writing: true\nlimits: {{time_limit: 1}}"
        ));
        desk.write("p/output_validator/v.sh", format!("{start} read n; {second_pass}"));
        run(&desk, DOUBLE, "").verdict("AC");
        run(&desk, SQUARE, "").verdict("WA");
        run(&desk, "read n; [ $n = 2 ] && echo 4", "").verdict("RE");
        run(&desk, "[ -e note ] && echo 8 || { touch note; echo 1; }", "").verdict("WA");
        desk.write("p/output_validator/v.sh", "echo 1 > $3nextpass.in; exit 42");
        assert_ends(&desk, "", "JE", "more passes than the problem's 2");
        desk.edit("p/output_validator/v.sh", "42", "43");
        assert_ends(&desk, "", "JE", "rejected the output, yet asked for another pass");
    }
}
