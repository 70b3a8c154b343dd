//! The warning that a busy machine makes a time doubtful.

use super::*;

#[test]
fn programs_that_share_one_core_are_told_that_their_times_are_doubtful() {
    let desk = Desk::with_shell();
    desk.write("a.sh", "while :; do :; done")
        .lay("p", "== 1.in\n== 1.ans\n== 2.in\n== 2.ans\n== 3.in\n== 3.ans");
    let cores = rustix::thread::sched_getaffinity(None).unwrap();
    let core = (0..rustix::thread::CpuSet::MAX_CPU).find(|&core| cores.is_set(core)).unwrap().to_string();
    let on_one_core = |line: &str| {
        let mut judge = desk.command(&Vec::from_iter(line.split(' ')));
        desk.reply(
            desk.wrapped(&["taskset", "-c", &core], judge.args(["-j", "3", "--time-limit", "150ms"])),
            "",
        )
    };
    let warning = "The machine was busy, so a time near the limit cannot be trusted: ";
    on_one_core("test a.sh p").prints(1, &[warning, "TLE"]);
    on_one_core("run p a.sh").prints(1, &[warning, "TLE"]);
    let result = on_one_core("run p a.sh --json --html page.html").verdict("TLE");
    assert!(
        result["tests"].as_array().unwrap().iter().any(|test| test["busy_wait_ms"].is_number()),
        "{result}"
    );
    assert_has(&desk.read("page.html"), &[warning]);
}
