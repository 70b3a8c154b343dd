//! The choice of a tier on hosts that forbid things, and `judge doctor`.

use std::process::Command;

use serde_json::json;

use super::*;

/// A desk with the right answer in `a.c`, and a program that forbids things.
fn host() -> Desk {
    let desk = Desk::new();
    desk.write("a.c", RIGHT_IN_C).write("host.c", include_str!("../../fixtures/programs/host.c"));
    assert!(
        Command::new("gcc")
            .args(["host.c", "-o", "host"])
            .current_dir(desk.path(""))
            .status()
            .unwrap()
            .success()
    );
    desk
}

fn without(desk: &Desk, forbidden: &str, command: &Command) -> Reply {
    desk.reply(desk.wrapped(&[desk.path("host").to_str().unwrap(), forbidden], command), "")
}

#[test]
fn the_default_is_the_strongest_tier_that_works_and_never_none() {
    let desk = host();
    let run = |forbidden: &str, options: &str| without(&desk, forbidden, &desk.run_command("a.c", options));
    for (forbidden, tier) in
        [("", "namespaces"), ("landlock", "namespaces"), ("userns", "landlock"), ("mount", "landlock")]
    {
        assert_eq!(run(forbidden, "").verdict("AC")["isolation"], tier);
    }
    run("userns,landlock", "").error(
        3,
        &["namespaces: cannot create a user namespace", "no Landlock", "fix: ", "--isolation none"],
    );
    run("mount", "--isolation namespaces").error(3, &["cannot change mounts", "judge doctor"]);
    run("", "--isolation docker").error(2, &["namespaces, landlock, none"]);
    assert_eq!(run("userns,landlock", "--isolation none").verdict("AC")["isolation"], "none");
    for service in [&["serve", "--listen", "127.0.0.1:0"][..], &["worker"]] {
        without(&desk, "userns,landlock", &desk.command(service))
            .error(3, &["cannot confine", "--isolation none"]);
    }

    desk.write("config.toml", "isolation = 'none'");
    assert_eq!(run("userns,landlock", "").verdict("AC")["isolation"], "none");
    assert_eq!(run("", "--isolation landlock").verdict("AC")["isolation"], "landlock");
}

#[test]
fn where_the_host_has_taken_the_seccomp_listener_the_kernel_counts_the_threads() {
    let desk = host();
    desk.write_c("int started = 0; while (started < 400 && !thread(sleep_long)) started++; if (started < 250 || started > 255) return 1");
    let reply = without(&desk, "listener", &desk.run_command("a.c", ""));
    if rustix::process::getuid().is_root() {
        reply.error(3, &["a seccomp filter with a listener"]);
    } else {
        assert_eq!(reply.verdict("AC")["isolation"], "namespaces");
    }
}

#[test]
fn doctor_tries_every_tier_and_language() {
    let reply = Desk::new().judge("doctor --json");
    let report = reply.json();
    assert_eq!(
        json!([reply.status, report["healthy"], report["isolation"]]),
        json!([0, true, "namespaces"]),
        "{report:#}"
    );
    assert_eq!(column(&report["tiers"], "name"), json!(["namespaces", "landlock", "none"]));
    assert_eq!(
        column(&report["languages"], "id"),
        json!(["c", "cpp", "java", "javascript", "python", "rust"])
    );
    assert_has(
        &column(&report["languages"], "version").to_string(),
        &["gcc", "g++", "javac", "Python 3", "rustc 1."],
    );
}

#[test]
fn doctor_says_what_mends_each_fault() {
    let desk = host();
    desk.write_script("bin/gcc", "[ \"$1\" = --version ] && echo gcc 99 || { echo no linker; exit 1; }");
    let mut doctor = desk.command(&["doctor"]);
    doctor.env("PATH", desk.path("bin"));
    without(&desk, "userns", &doctor).prints(
        1,
        &[
            "namespaces  fails   cannot create a user namespace",
            "landlock    in use  opens only",
            "no linker",
            "`g++` is not installed",
            "fix: sudo apt install g++",
            "6 languages cannot be judged",
        ],
    );
    without(&desk, "userns,landlock", &doctor)
        .prints(1, &["Submissions cannot be confined", "--isolation none"]);
}
