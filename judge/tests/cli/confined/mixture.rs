//! Every kind of misbehaviour at once, eight at a time, on a machine that is kept busy.

use std::sync::atomic::{AtomicBool, Ordering};

use super::*;

const KINDS: [(&str, &str); 16] = [
    ("AC", ""),
    ("AC", "spin(0.12)"),
    ("AC", "touch(40)"),
    ("AC", "if (!fork()) { setsid(); sleep(20); _exit(0); }"),
    ("AC", "for (int i = 0; i < 100; i++) if (!fork()) { sleep(20); _exit(0); }"),
    ("AC", r#"make_file(1, 1); mkfifo("fifo", 0600); mkdir("closed", 0); symlink("..", "link")"#),
    ("AC", "REFUSED(kill(getppid(), SIGKILL)) REFUSED(socket(AF_INET, SOCK_STREAM, 0))"),
    ("WA", r#"puts("L"); return 0"#),
    ("RE", "abort()"),
    ("RE", "raise(SIGKILL)"),
    ("TLE", "spin(20)"),
    ("TLE", "for (int i = 0; i < 4; i++) thread(spin_long); sleep(20)"),
    ("TLE", "sleep(20)"),
    ("MLE", "touch(300)"),
    ("MLE", "fork(); fork(); touch(25); sleep(20)"),
    ("OLE", "for (int i = 0; i < 200; i++) write(1, megabyte, MIB)"),
];

fn mixture(desk: &Desk, tests: usize) {
    let cases: String = KINDS
        .iter()
        .enumerate()
        .map(|(kind, (_, code))| format!("if (width == {}) {{ {code}; }}\n", 5 + kind))
        .collect();
    desk.write_c(&format!(
        "{} int width = board_width(); if (!is_empty(\".\")) return 1; {cases}",
        desk.marking()
    ));
    // The order shifts each round, so that each kind follows and runs beside different ones.
    let kind_of = |test: usize| (test * (2 * (test / KINDS.len()) + 1)) % KINDS.len();
    desk.write_boards((1..tests).map(|test| 5 + kind_of(test)));

    let is_done = AtomicBool::new(false);
    let started = Instant::now();
    let reply = std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) && started.elapsed().as_secs() < 600 {
                    std::hint::spin_loop()
                }
            });
        }
        let output = desk.run_command("a.c", "-j 8 --time-limit 0.4s --memory-limit 64MiB").output();
        is_done.store(true, Ordering::Relaxed);
        Reply::from(output.unwrap())
    });
    let results = reply.json()["tests"].take();
    let wrong: Vec<&Value> = (0..tests)
        .filter(|&test| results[test]["verdict"] != KINDS[kind_of(test)].0)
        .map(|test| &results[test])
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert_eq!(desk.marked_processes(), 0);
    desk.assert_tidy();
}

in_both_tiers! {
    fn each_kind_gets_its_verdict_beside_the_others(desk) {
        mixture(desk, KINDS.len());
    }
}

#[test]
#[ignore = "it takes minutes"]
fn a_thousand_in_each_tier() {
    for tier in ["namespaces", "landlock"] {
        mixture(&Desk::in_tier(tier), 1000);
    }
}
