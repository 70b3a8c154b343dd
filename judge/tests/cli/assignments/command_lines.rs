//! `[[tests]]`: arguments, files, statuses, commands before and after, and what can go wrong with them.

use serde_json::json;

use super::*;

const ECHO_IN_C: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int count, char **words) {
    if (count == 1) { fprintf(stderr, "Usage: %s WORD\n", words[0]); return 2; }
    if (!strcmp(words[1], "crash")) abort();
    for (int index = 1; index < count; index++) puts(words[index]);
}
"#;

#[test]
fn a_test_checks_the_status_and_the_streams() {
    let desk = Desk::new();
    desk.write("lab/run.sh", "#!/bin/sh\r\necho a\r\n").write("lab/large", vec![0; 17 << 20]);
    desk.write("echo.c", ECHO_IN_C).write("lab/crlf.txt", "\u{feff}a\r\nb\r\n");
    let tests = [
        ("args = ['a b', '$x;*']\nstdout = { exact = \"a b\\n$x;*\\n\" }", "AC", ""),
        ("args = ['a b']\nstdout = 'a c'", "WA", "standard output: line 1: expected `c`, found `b`"),
        ("args = ['a b']\nstatus = 3", "WA", "$ ./echo 'a b'\na b\n"),
        ("args = ['a', 'b']\nstdout = [{ exact.file = 'crlf.txt' }, { regex.file = 'crlf.txt' }]", "AC", ""),
        ("args = ['B', 'a']\nstdout = { lines.file = 'crlf.txt', ignore_case = true }", "AC", ""),
        ("args = ['a']\nstdout = [{ contains = 'a' }, { file = 'crlf.txt' }]", "WA", "ends too soon"),
        ("", "RE", "exited with status 2, where 0 is expected\nUsage: ./echo WORD"),
        ("status = 2\nstderr = { contains = 'Usage' }", "AC", ""),
        ("status = 'nonzero'\nstderr = ''", "WA", "standard error: line 1: found `Usage:`"),
        ("args = ['a']\nstatus = 'nonzero'", "WA", "exited with status 0"),
        ("status = 'any'", "AC", ""),
        ("args = ['crash']\nstatus = 'any'", "RE", "SIGABRT"),
        ("run = 'true; {program} crash; exit'\nstatus = 'nonzero'", "RE", "SIGABRT"),
        ("run = '{program} crash'\nstatus = 134", "AC", ""),
        ("run = '{program} $(cat) ${program}'\ninput = 'a'\nenv.program = 'b c'\nstdout = 'a b c'", "AC", ""),
        ("run = 'echo $HOME'\nenv.HOME = '/a b'\nstdout = ''", "WA", "$ HOME='/a b' echo $HOME\n/a b\n"),
        ("run = 'sleep 9'\nlimits.time = '0.05s'", "TLE", "$ sleep 9"),
        ("run = 'yes | head -c 99999'\nlimits.output = '1KiB'", "OLE", "1 KiB"),
        ("run = 'no-such-linter . || true'", "JE", "sudo apt install no-such-linter"),
        ("run = 'true'\nneeds = ['sh', 'no-such-tool']", "JE", "`no-such-tool` is not installed"),
        ("after = 'no-such-diff a b'\nargs = ['a']", "JE", "`no-such-diff` is not installed"),
        ("run = 'cd . && python3 -m style50 echo.c'", "JE", "python3 -m pip install style50"),
        ("run = 'true; style50 echo.c | cat'", "JE", "sudo pip install style50"),
        ("run = './no-such-program'", "RE", "status 127"),
        ("files = ['run.sh']\nrun = './run.sh'\nstdout = 'a'", "AC", ""),
        ("files = ['large']\nlimits.output = '1MiB'", "JE", "raise its limit on `output`"),
    ];
    expect_commands(&desk, "", "echo.c", &tests);
}

#[test]
fn a_test_has_its_files_and_no_link_or_pipe_is_followed() {
    let desk = Desk::with_system_python();
    desk.lay(
        ".",
        "== a.py: pass\n== secret/key.txt: secret\n== lab/data/in.txt: given\n== lab/expected/[1].txt: right",
    );
    let secret = desk.path("secret").display().to_string();
    let reads = |line: &str| format!("run = '{line}'\nenv.S = '{secret}'\nwrites.'out/key.txt' = 'secret'");
    let linked =
        ["mkdir out; ln -s $S/key.txt out", "ln -s $S out", "mkdir out; mkfifo out/key.txt"].map(reads);
    let moved = format!("run = 'cd ..; mv work gone; ln -s {secret} work'\nwrites.'key.txt' = 'secret'");
    let trap =
        format!("run = 'ln -s {secret} out; ln -s {secret}/key.txt key.txt; mkdir -p b/c; chmod 0 b .'");
    let replaced = "continues = true\nfiles = { 'out/key.txt' = 'a', 'key.txt' = 'b', b = 'c' }\n\
                    run = 'cat out/key.txt key.txt b'\nstdout = 'abc'";
    let tests = [
        ("files = ['data', 'data/in.txt']\nrun = 'cat in.txt data/*'\nstdout = 'given given'", "AC", ""),
        ("files.'a/b'.file = 'data/in.txt'\nrun = 'cp a/b c'\nwrites.c = 'given'", "AC", ""),
        (
            "run = 'find .. -name \"*.txt\"; echo right > c'\nstdout = ''\nwrites.c.file = 'expected/[1].txt'",
            "AC",
            "",
        ),
        ("run = 'true'\nwrites.c = 'given'", "WA", "c: it was not written"),
        ("run = 'echo 1 > c'\nwrites.c = '2'", "WA", "c: line 1: expected `2`, found `1`"),
        ("run = 'head -c 99999 /dev/zero > c'\nlimits.output = '1KiB'\nwrites.c = ''", "OLE", "1 KiB"),
        (&linked[0], "WA", "not a plain file"),
        (&linked[1], "WA", "not a plain file"),
        (&linked[2], "WA", "not a plain file"),
        (&moved, "WA", "not a plain file"),
        (&trap, "AC", ""),
        (replaced, "AC", ""),
        ("before = ['echo 1 > a', 'false']\nrun = 'cat a'", "RE", "before the test exited with status 1"),
        (
            "before = 'echo 1 > a'\nrun = 'cat a'\nafter = ['rm a', 'cat a']",
            "WA",
            "$ cat a\n1\n$ rm a\n$ cat a",
        ),
        ("run = 'echo 1 > a'\nwrites.a = '1'\nafter = 'rm a'", "AC", ""),
    ];
    for tier in ["namespaces", "landlock"] {
        expect_commands(&desk, "build.command = 'true'", &format!("a.py --isolation {tier}"), &tests);
        assert_eq!(desk.read("secret/key.txt"), "secret\n");
    }
}

#[test]
fn tests_that_share_a_folder_keep_their_order() {
    let desk = Desk::with_system_python();
    desk.write("class/ann.py", "print('x', file=open('log', 'a'))");
    let tests = [
        ("run = 'sleep 0.1; {program}; false'\npoints = 4", "RE", ""),
        // A kill that the judge has not sent makes it repeat the test, which must find the folder as it was.
        ("continues = true\nrun = '{program}; kill -9 $$'", "RE", "SIGKILL"),
        ("continues = true\nwrites.log = 'x x x'\npoints = 2.5", "AC", ""),
        ("writes.log = 'x'\ngroup = 'more'\ntitle = 'Alone'\nhint = 'Unused'", "AC", ""),
    ];
    let result = expect_commands(&desk, "", "class/ann.py -j 4", &tests);
    assert_eq!(column(&result["tests"], "attempts"), json!([2, 2, 1, 1]));
    assert_eq!(column(&result["tests"], "name"), json!(["tests/1", "tests/2", "tests/3", "more/4"]));
    assert_eq!([&result["score"], &result["max_score"]], [3.5, 8.5]);
    assert_eq!([&result["tests"][3]["title"], &result["tests"][3]["hint"]], [&json!("Alone"), &Value::Null]);

    let marks = || desk.judge("grade lab class --out marks --json").json()["students"][0]["score"].clone();
    assert_eq!(marks(), 3.5);
    desk.edit("lab/problem.toml", "'x x x'", "{ exact = \"x\\nx\\nx\\n\" }");
    assert_eq!(marks(), 3.5);
    desk.edit("lab/problem.toml", "{program}; false", "true");
    assert_eq!(marks(), 5.0);
}

#[test]
fn a_student_sees_the_command_of_a_visible_test_only() {
    let desk = Desk::with_system_python();
    let tests = "[[tests]]\nargs = ['shown-word']\nstdout = ''\nhint = 'Print nothing.'\n\
                 [[tests]]\nhidden = true\nargs = ['hidden-word']\nstdout = 'hidden-answer'\n\
                 [[tests]]\nhidden = true\nbefore = 'false hidden-line'\n";
    desk.write("lab/problem.toml", tests).write("class/ann.py", "import sys; print(sys.argv[1:])");
    desk.judge("grade lab class --out marks --json").json();
    let page = desk.read("marks/feedback/ann.html");
    assert_has(&page, &["python3 ann.py shown-word", "Print nothing."]);
    assert!(
        ["hidden-word", "hidden-answer", "hidden-line"].iter().all(|word| !page.contains(word)),
        "{page}"
    );
}

#[test]
fn a_mistake_in_a_test_is_named_with_its_line() {
    let desk = Desk::new();
    desk.write("a.c", ECHO_IN_C);
    let mistakes = [
        ("stdot = 'a'", "unknown field `stdot`"),
        ("stdout = 4", "a string in quotes"),
        ("stdout = { contain = 'a' }", "unknown field `contain`"),
        ("stdout = { exact = 'a', regex = 'a' }", "one of `tokens`"),
        ("stdout = { regex = '(?=a)' }", "look-around"),
        ("stdout = { regex = '(a{1000}){1000}' }", "size limit"),
        ("stdout = { file = 'gone.txt' }", "there is no file"),
        ("files = ['../a.c']", "no path within"),
        ("writes.'/a' = ''", "no path within"),
        ("status = 256", "from 0 to 255"),
        ("points = -1", "`points`"),
        ("name = 'a/b'", "test name"),
        ("env.'A B' = ''", "A B"),
        ("args = []\nrun = 'true'", "do not go with `run`"),
        ("input = ''\ndialogue = []", "does not go with `dialogue`"),
        ("dialogue = [{ send = \"1\\n2\" }]", "one line"),
        ("status = 1\ndialogue = [{ send = '', rejected = true }]", "no exit status"),
        ("continues = true", "none to continue"),
        ("memory_check = 'valgrind'\nrun = 'echo | ./a'", "start with a path"),
        ("memory_check = 'sanitizers'\nrun = './a'", "must have a `command`"),
    ];
    for (table, words) in mistakes {
        desk.write("lab/problem.toml", format!("[[tests]]\n{table}\n"));
        desk.judge("run lab a.c").error(2, &["problem.toml:2:", words]);
    }
    for (text, words) in [
        ("build.command = 'make'\n\n[[tests]]", "needs `run`"),
        ("[[tests]]\nhidden = true\n[[tests]]\ncontinues = true", "must be hidden too"),
        ("[[tests]]\nname = '2'\n[[tests]]", "used twice"),
    ] {
        desk.write("lab/problem.toml", text).judge("run lab a.c").error(2, &["problem.toml:3:", words]);
    }
}

#[test]
fn an_ordinary_problem_can_use_the_same_comparisons() {
    let desk = Desk::with_shell();
    desk.write("a.sh", "echo B 1; echo a")
        .write("lab/testdata/all/1.in", "")
        .write("lab/testdata/all/2.in", "");
    for (builtin, right, wrong) in
        [("lines", "a\nb 1\n", "a\n"), ("contains", "b\r\n", "c\n"), ("regex", "^b \\d\n", "^a\n")]
    {
        let validator = format!("validator = {{ builtin = '{builtin}', ignore_case = true }}");
        desk.write("lab/problem.toml", format!("title = 'A'\n{validator}\ngroups = [{{ name = 'all' }}]"));
        desk.write("lab/testdata/all/1.ans", right).write("lab/testdata/all/2.ans", wrong);
        assert_eq!(verdicts(&desk.judge("run lab a.sh --json").json()), ["1 AC", "2 WA"], "{builtin}");
    }
    desk.write("lab/testdata/all/2.ans", "(")
        .judge("run lab a.sh")
        .error(2, &["2.ans", "regular expression"]);
}
