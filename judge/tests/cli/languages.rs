//! The six languages, and what happens when a toolchain is not there.

use std::os::unix::fs::PermissionsExt;

use crate::support::*;

/// The language's id, a file's name, and a program with a gap for statements.
const PROGRAMS: [(&str, &str, &str, &str); 6] = [
    ("c", "a.c", "#include <stdio.h>\nint main(void) {\n%\n}", "puts(\"R\");"),
    ("cpp", "a.cc", "#include <cstdio>\nint main() {\n%\n}", "std::puts(\"R\");"),
    ("rust", "my answer.rs", "\nfn main() {\n%\n}", "println!(\"R\");"),
    (
        "java",
        "Tally-1.java",
        "package a.b;\npublic class Tally { public static void main(String[] a) {\n%\n} }",
        "System.out.println('R');",
    ),
    ("python", "A.PY", "\n\n%\n", "print('R')"),
    ("javascript", "a.js", "\n\n%\n", "console.log('R');"),
];

#[test]
fn each_language_is_detected_compiled_and_run_from_a_windows_editors_file() {
    let desk = Desk::new();
    for (language, name, frame, statement) in PROGRAMS {
        let saved = ways_of_saving(&frame.replace('%', statement)).swap_remove(2);
        let result = desk.write(name, &saved).run_once(name, "").verdict("AC");
        assert_eq!(
            (result["language"].as_str(), result["isolation"].as_str()),
            (Some(language), Some("none"))
        );
        assert_eq!(std::fs::read(desk.path(name)).unwrap(), saved);
    }
}

#[test]
fn a_syntax_error_is_a_compile_error_with_its_line() {
    let desk = Desk::new();
    for (language, name, frame, _) in PROGRAMS {
        let result = desk.write(name, frame.replace('%', "= ) (")).run_once(name, "").verdict("CE");
        let log = result["compile"]["log"].as_str().unwrap();
        assert!(log.contains(":3") || log.contains("line 3"), "{language}: {log}");
        assert!(!log.contains("judge-build"), "{log}");
        assert_eq!((&result["score"], &result["tests"][0]["verdict"]), (&0.into(), &"SKIP".into()));
    }
}

#[test]
fn a_legacy_encoding_is_no_compile_error() {
    let desk = Desk::new();
    desk.write("a.py", b"# r\xe9sum\xe9 de l'\xe9l\xe8ve\nprint('R')\n").run_once("a.py", "").verdict("AC");
}

#[test]
fn the_language_can_be_named() {
    let desk = Desk::new();
    desk.write("answer.txt", RIGHT_IN_C);
    desk.run_once("answer.txt", "")
        .error(2, &["answer.txt: no source file in a known language", "--language"]);
    assert_eq!(desk.run_once("answer.txt", "--language C++").verdict("AC")["language"], "cpp");
}

#[test]
fn a_missing_or_broken_toolchain_is_never_a_compile_error() {
    let desk = Desk::new();
    desk.write("a.c", RIGHT_IN_C).write("a.py", "print('R')");
    let run = |file: &str| {
        let mut command = desk.command(&["run", "sokoban", file, "--json"]);
        command.env("PATH", desk.path("bin"));
        desk.reply(command, "")
    };
    run("a.c").error(3, &["cannot judge C: `gcc` is not installed", "apt install gcc"]);
    for program in ["bin/gcc", "bin/python3"] {
        desk.write(program, "#!/bin/sh\necho no version is chosen >&2\nexit 1\n");
        std::fs::set_permissions(desk.path(program), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    run("a.c").error(3, &["its compiler fails on a correct program", "no version is chosen"]);
    run("a.py").error(3, &["`python3` does not work: no version is chosen"]);
}

#[test]
fn a_submission_is_compiled_once() {
    let desk = Desk::new();
    let count = desk.path("count");
    let compile = format!("['sh', '-c', 'echo {{entry}} >> {}']", count.display());
    desk.write("config.toml", format!("[languages.moves]\nextensions = ['moves']\ncompile = {compile}\nrun = ['cat', '{{folder}}/{{entry}}']"));
    desk.write("one/b.in", BOARD)
        .write("one/c.in", BOARD)
        .write("a.moves", "R")
        .run_once("a.moves", "")
        .verdict("AC");
    assert_eq!(desk.read("count"), "a.moves\n");
}

#[test]
fn a_compiler_is_held_to_its_limits_and_its_log_is_shortened() {
    let desk = Desk::new();
    desk.write("many.c", "#error this line is wrong\n".repeat(1000));
    let log = desk.run_once("many.c", "").verdict("CE")["compile"]["log"].as_str().unwrap().to_owned();
    assert!(log.starts_with("many.c:1:") && log.contains("shortened") && log.len() < 17_000);

    let language = "[languages.slow]\nextensions = ['slow']\ncompile = ['sleep', '30']\nrun = ['true']";
    desk.write("config.toml", format!("[compile_limits]\ntime = '10ms'\n{language}")).write("a.slow", "");
    assert_has(
        &desk.run_once("a.slow", "").verdict("CE")["compile"].to_string(),
        &["the compiler was stopped", "1.02 s"],
    );
}
