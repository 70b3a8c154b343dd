//! `list`, `show`, `completions`, help, and what the terminal sees.

use serde_json::json;

use crate::support::*;

#[test]
fn the_bundled_problems_are_there_in_an_empty_folder() {
    let desk = Desk::new();
    let problems = &desk.judge("list --json").json()["problems"];
    assert_eq!(column(problems, "id"), json!(["cube", "sliding-tree", "sokoban"]));
    assert_eq!(column(problems, "max_score"), json!([100, null, 20]));
    assert_eq!(column(&column(problems, "limits"), "cpu_ms"), json!([1000, 3000, 11000]));
    assert_eq!(column(&column(problems, "limits"), "memory_kib"), json!([256 << 10, 1 << 20, 1 << 20]));
    desk.judge("list").prints(0, &["sliding-tree", "11 s", "bundled"]);
    desk.judge("show cube").prints(0, &["Tsing Hua", "1 s of CPU time, 256 MiB"]);
    assert_has(desk.judge("show sokoban --json").json()["statement"].as_str().unwrap(), &["KTH"]);
    desk.judge("show cube --harness c").prints(0, &["int isSolved()", "#include \"solve.c\""]);
    desk.judge("show cube --harness java").error(2, &["no harness for `java`, only for c and cpp"]);
}

#[test]
fn mistakes_in_the_arguments_are_named() {
    let desk = Desk::new();
    desk.write("a.c", RIGHT_IN_C).write("notes/readme.md", "");
    let table = [
        ("show sokobon", "unknown problem `sokobon`; did you mean `sokoban`?"),
        ("run Sliding_Tree a.c", "did you mean `sliding-tree`?"),
        ("solve chess", "Known: cube, sliding-tree, sokoban"),
        ("show ./notes", "notes: is no problem: it has no problem.toml"),
        ("run cube missing.c", "missing.c: no such file"),
        ("run cube a.c --language pyton", "did you mean `python`?"),
        ("run cube a.c --time-limit soon", "like 1.5s"),
        ("run cube a.c --memory-limit 256", "like 256MiB"),
        ("run cube a.c --seeds 9-1", "run backwards"),
        ("run cube a.c --seeds 1 --data one", "cannot be used with"),
        ("run cube a.c --seeds 1 --arg n=9", "n must be a number from 1 to 5"),
        ("run cube a.c -j 0", "--jobs"),
        ("run cube a.c --data notes", "notes: it holds no inputs"),
        ("run cube a.c --data nowhere", "nowhere: no such file"),
        ("gen cube --seeds 0-1", "--out"),
    ];
    for (line, words) in table {
        desk.judge(line).error(2, &[words]);
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let desk = Desk::new();
    for command in ["", "run", "check", "solve", "gen", "list", "show", "doctor", "completions"] {
        desk.judge(&format!("{command} --help")).prints(0, &["Examples:\n  ", &format!("judge {command}")]);
    }
    for shell in ["bash", "zsh", "fish"] {
        desk.judge(&format!("completions {shell}")).prints(0, &["memory-limit", "no-answers"]);
    }
    desk.judge("completions zsh").prints(0, &["sliding-tree"]);
}

#[test]
fn the_report_has_a_row_for_each_test_and_explains_the_first_failure() {
    let desk = Desk::new();
    desk.write("one/b.in", "#####\n#.$@#\n#####\n").write("a.c", RIGHT_IN_C);
    let reply = desk.judge("run sokoban a.c --data one");
    reply.prints(
        1,
        &[
            "sokoban: a.c (C)",
            "isolation: namespaces",
            "First failure: data/b\nWA wrong answer: move 1 (R) walks into the wall",
        ],
    );
    let rows: Vec<Vec<&str>> =
        reply.stdout.lines().map(|line| line.split_whitespace().take(4).collect()).collect();
    assert_eq!(rows[3..5], [["data/a", "AC", "1", "1"], ["data/b", "WA", "0", "1"]]);
    assert!(reply.stdout.ends_with("PA partly accepted: 1/2 points (reference: 2), 1 of 2 tests passed\n"));
    assert!(!reply.stdout.contains('\x1b'));
}

#[test]
fn with_colour_on_other_peoples_escapes_stay_text() {
    let desk = Desk::new();
    desk.write("one/\x1b[7m\n.in", BOARD);
    desk.write("\x1b[7m.py", "import sys\nprint('\\x1b[7m')\nprint('\\x1b[7m\\u202e\\r', file=sys.stderr)\n");
    desk.write("broken.c", "#error \x1b[7m\n");
    for arguments in
        [["run", "sokoban", "\x1b[7m.py"], ["run", "sokoban", "broken.c"], ["run", "\x1b[7m", "broken.c"]]
    {
        let mut command = desk.command(&arguments);
        command.args(["--data", "one"]).env("CLICOLOR_FORCE", "1");
        let reply = desk.reply(command, "");
        let shown = reply.stdout + &reply.stderr;
        assert_has(&shown, &["\x1b[31m", "\\x1b[7m"]);
        assert!(!shown.contains("\x1b[7m") && !shown.contains(['\u{202e}', '\r']), "{shown:?}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = desk.command(&["show", "cube"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
}
