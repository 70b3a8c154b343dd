//! Limits, measurements, and the end of every process. Each program here ends by itself within 30 s.

use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::*;

fn write_c(desk: &Desk, statements: &str) {
    let includes = ["pthread", "signal", "stdio", "stdlib", "string", "time", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    let helpers = "
        void *spin(void *seconds) { while (clock() < *(double *)seconds * CLOCKS_PER_SEC) for (volatile int i = 0; i < 99999; i++); return 0; }
        void touch(size_t mib) { volatile char *p = malloc(mib << 20); for (size_t i = 0; i < mib << 20; i += 4096) p[i] = 1; }
        int deep(int n) { volatile char frame[64] = {1}; return n ? deep(n - 1) + frame[0] : 0; }";
    desk.write(
        "a.c",
        format!("{includes}{helpers}\nint main(void) {{ {statements}; puts(\"R\"); return 0; }}"),
    );
}

/// The one test's result, after checking its verdict and its message.
#[track_caller]
fn run_c(statements: &str, options: &str, verdict: &str, words: &str) -> Value {
    let desk = Desk::new();
    write_c(&desk, statements);
    let test = desk.run_once("a.c", options).verdict(verdict)["tests"][0].take();
    assert_has(test["message"].as_str().unwrap(), &[words]);
    test
}

fn figure(test: &Value, key: &str) -> f64 {
    test[key].as_f64().unwrap()
}

#[test]
fn cpu_time_is_measured_and_limited_over_threads_and_children() {
    let test = run_c("spin(&(double){0.3})", "", "AC", "1 move");
    assert!(
        (300.0..2000.0).contains(&figure(&test, "cpu_ms")) && figure(&test, "wall_ms") >= 290.0,
        "{test}"
    );
    for statements in [
        "spin(&(double){20})",
        "pthread_t t; pthread_create(&t, 0, spin, &(double){20}); pthread_join(t, 0)",
        "if (fork()) sleep(20); else spin(&(double){20})",
    ] {
        let test = run_c(statements, "--time-limit 0.2s", "TLE", "0.2 s");
        assert!(figure(&test, "cpu_ms") < 2000.0, "{test}");
    }
}

#[test]
fn a_sleeper_is_told_that_it_was_idle() {
    run_c("sleep(20)", "--time-limit 0.1s", "TLE", "after 1.2 s, mostly idle");
}

#[test]
fn memory_is_what_was_touched() {
    let test = run_c("touch(40)", "--memory-limit 64MiB", "AC", "1 move");
    assert!((40.0..50.0).contains(&(figure(&test, "memory_kib") / 1024.0)), "{test}");
    let test = run_c("void *volatile unused = malloc(900 << 20)", "--memory-limit 16MiB", "AC", "1 move");
    assert!(figure(&test, "memory_kib") < 8192.0, "{test}");
    run_c("touch(500)", "--memory-limit 64MiB", "MLE", "64 MiB");
    run_c("fork(); fork(); touch(30); sleep(20)", "--memory-limit 64MiB", "MLE", "64 MiB");
    run_c("volatile int sum = deep(1000000)", "--memory-limit 256MiB", "AC", "1 move");
}

#[test]
fn runtimes_that_run_out_of_memory_are_mle() {
    let desk = Desk::new();
    let programs = [
        ("a.py", "kept = [b'x' * (1 << 20) for _ in range(500)]"),
        ("b.py", "bytearray(1 << 50)"),
        ("a.js", "const kept = []; for (let i = 0; i < 500; i++) kept.push(new Array(1 << 17).fill(i));"),
        (
            "A.java",
            "class A { public static void main(String[] a) { System.out.print(new long[50_000_000].length); } }",
        ),
    ];
    for (name, text) in programs {
        desk.write(name, text).run_once(name, "--memory-limit 96MiB").verdict("MLE");
    }
}

#[test]
fn output_is_limited_on_both_streams() {
    for stream in ["1", "2"] {
        for prelude in ["", "signal(SIGXFSZ, SIG_IGN);"] {
            let test = run_c(
                &format!(
                    "{prelude} static char page[1 << 20]; for (int i = 0; i < 200; i++) write({stream}, page, sizeof page)"
                ),
                "",
                "OLE",
                "64 MiB",
            );
            assert!(test.to_string().len() < 20_000);
        }
    }
}

#[test]
fn crashes_and_exit_statuses_are_put_in_words() {
    run_c("puts(\"R\"); return 3", "", "RE", "status 3: an uncaught error, or `main` does not `return 0`");
    run_c("exit(137)", "", "RE", "status 137");
    run_c("raise(SIGKILL)", "", "RE", "SIGKILL");
    run_c("*(volatile int *)8 = 1", "", "RE", "segmentation fault");
    assert_eq!(run_c("fputs(\"oh no\", stderr); abort()", "", "RE", "SIGABRT")["stderr"], "oh no");
    run_c("fwrite(\"\\0\\377\\1\", 1, 3, stdout)", "", "WA", "the byte 0x00");
}

#[test]
fn each_test_starts_in_an_empty_folder() {
    let desk = Desk::new();
    write_c(&desk, "if (!fopen(\"left-over\", \"wx\")) return 1");
    desk.write("one/b.in", BOARD).run_once("a.c", "-j 1").verdict("AC");
}

#[test]
fn tests_run_at_the_same_time() {
    let desk = Desk::new();
    // Each waits until the other has begun.
    let meet = "FILE *f = fopen(\"PATH\", \"a\"); fputc('x', f); fflush(f); \
                for (int i = 0; fseek(f, 0, SEEK_END), ftell(f) < 2; usleep(10000)) if (++i > 1500) return 1";
    write_c(&desk, &meet.replace("PATH", desk.path("arrivals").to_str().unwrap()));
    desk.write("one/b.in", BOARD).run_once("a.c", "-j 2").verdict("AC");
}

/// Starts a child and a grandchild that leaves the process group. All three write their ids to `pids`.
fn family(desk: &Desk, then: &str) {
    let note = format!(
        "FILE *f = fopen(\"{}\", \"a\"); fprintf(f, \"%d\\n\", getpid()); fclose(f);",
        desk.path("pids").display()
    );
    let fork = "int ready[2]; pipe(ready); int child = !fork(); if (child && !fork()) setsid();";
    write_c(
        desk,
        &format!(
            "{fork} {note} close(ready[1]); if (child) {{ sleep(30); return 0; }} read(ready[0], ready, 1); {then}"
        ),
    );
    desk.write("pids", "");
}

fn survivors(desk: &Desk) -> usize {
    assert_eq!(desk.read("pids").lines().count(), 3);
    desk.read("pids").lines().filter(|pid| Path::new("/proc").join(pid).exists()).count()
}

fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(20), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn no_process_outlives_its_test() {
    let desk = Desk::new();
    family(&desk, "");
    desk.run_once("a.c", "").verdict("AC");
    assert_eq!(survivors(&desk), 0);
}

#[test]
fn no_process_outlives_an_interrupted_or_killed_judge() {
    use std::os::unix::process::ExitStatusExt;
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let desk = Desk::new();
        family(&desk, "sleep(30)");
        let judge = desk
            .command(&["run", "sokoban", "a.c", "--data", "one"])
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        wait_until(|| desk.read("pids").lines().count() == 3);
        assert_eq!(survivors(&desk), 3);
        kill_process(Pid::from_child(&judge), signal).unwrap();
        let output = judge.wait_with_output().unwrap();
        assert_eq!((output.status.signal(), output.stdout.len()), (Some(signal.as_raw()), 0));
        if signal == Signal::KILL {
            wait_until(|| survivors(&desk) == 0);
        } else {
            assert_eq!(survivors(&desk), 0);
            desk.assert_tidy();
        }
    }
}

#[test]
fn a_run_that_cannot_start_is_the_judges_error() {
    let desk = Desk::new();
    desk.write("config.toml", "[languages.c]\nrun = ['{out}/misspelt']").write("a.c", RIGHT_IN_C);
    assert_has(
        &desk.run_once("a.c", "").verdict("JE")["tests"][0]["message"].to_string(),
        &["cannot start", "misspelt"],
    );
}
