//! Trouble on the judge's own machine, which must never become a mark.

use super::*;

/// Its shell scripts are compiled by `compiler`, which the test can edit without the judge seeing a change.
fn desk_with_compiler(compiler: &str) -> Desk {
    let desk = quick_desk();
    let script = desk.path("tools/compile");
    let folder = desk.path("tools");
    let settings = format!("compile = ['sh', '{}']\nreadable = ['{}']\n", script.display(), folder.display());
    desk.write("config.toml", desk.read("config.toml") + &settings).write("tools/compile", ". ${0%/*}/state");
    desk.write("tools/state", compiler).write("in/ann/a.sh", FULL);
    desk
}

#[test]
fn a_compiler_that_the_machine_fails_gives_no_mark_and_is_run_again() {
    for trouble in [
        "kill -KILL $$",
        "echo 'as: No space left on device' >&2; exit 1",
        "echo 'gcc: fatal error: Killed signal terminated program cc1' >&2; exit 1",
    ] {
        let desk = desk_with_compiler(trouble);
        desk.judge("grade stairs in --out out").prints(3, &["because the judge failed"]);
        assert_eq!(scores(&desk), "ann=");
        desk.write("tools/state", "").judge("grade stairs in --out out").prints(0, &[]);
        assert_eq!(scores(&desk), "ann=10");
    }
}

#[test]
fn a_program_cannot_blame_the_machine() {
    let desk = quick_desk();
    desk.write("a.c", "#error No space left on device\n").judge("run stairs a.c --json").verdict("CE");
}

#[test]
fn a_test_that_is_edited_during_the_run_gives_no_mark() {
    let desk = Desk::with_shell();
    desk.lay("p", "== 1.in: 1").write("p/1.ans", "7 ".repeat(1 << 20));
    let answer = desk.path("p/1.ans");
    let editor = format!("echo 8 > {}; yes 7 | head -n {}", answer.display(), 1 << 20);
    let reply = desk.write("in/ann/a.sh", editor).judge("grade p in --out out --isolation none");
    reply.prints(3, &["was changed during the run"]);
    assert_eq!(scores(&desk), "ann=");
}
