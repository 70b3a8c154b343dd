//! Telling the language and the encoding. The six toolchains are tried in `confined/compiling.rs`.

use crate::support::*;

#[test]
fn a_legacy_encoding_is_no_compile_error() {
    let desk = Desk::new();
    desk.write("a.py", b"# r\xe9sum\xe9 de l'\xe9l\xe8ve\nprint('R')\n").run_once("a.py", "").verdict("AC");
}

#[test]
fn a_big5_comment_does_not_swallow_the_next_line() {
    // The comment is 功, whose second byte is that of a backslash.
    let source = b"#include <stdio.h>\nint main(void) {\n// \xa5\\\nputs(\"R\");\n}\n";
    Desk::new().write("a.c", source).run_once("a.c", "").verdict("AC");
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
fn a_submission_is_compiled_once() {
    let desk = Desk::new();
    let count = desk.path("count");
    let compile = format!("['sh', '-c', 'echo {{entry}} >> {}']", count.display());
    desk.write("config.toml", format!("[languages.moves]\nextensions = ['moves']\ncompile = {compile}\nrun = ['cat', '{{folder}}/{{entry}}']"));
    desk.write("one/b.in", BOARD)
        .write("one/c.in", BOARD)
        .write("a.moves", "R")
        .run_once("a.moves", "--isolation none")
        .verdict("AC");
    assert_eq!(desk.read("count"), "a.moves\n");
}

#[test]
fn a_quicker_linker_that_fails_changes_no_verdict() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new();
    let compiler = "#!/bin/sh\ncase \"$*\" in *-fuse-ld=odd*) echo 'collect2: odd fails' >&2; exit 1 ;; esac\nexec gcc \"$@\"\n";
    desk.write("tools/bin/cc", compiler).write("tools/bin/ld.odd", "").write("a.c", RIGHT_IN_C);
    std::fs::set_permissions(desk.path("tools/bin/cc"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let config = |flag: &str| {
        let compile = format!(
            "['{}', '{flag}', '-o', '{{out}}/program', '{{sources}}']",
            desk.path("tools/bin/cc").display()
        );
        format!("[languages.c]\nlinker = 'odd'\ncompile = {compile}")
    };
    desk.write("config.toml", config("-fuse-ld={linker}")).run_once("a.c", "").verdict("AC");
    desk.write("config.toml", config("-fuse-ld=odd")).run_once("a.c", "").error(3, &["odd fails"]);
}
