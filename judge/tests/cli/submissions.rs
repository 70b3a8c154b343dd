//! Folders, zips and function-only hand-ins.

use crate::support::*;

const PROJECT: [(&str, &str); 8] = [
    (
        "hw/src/main.c",
        "#include \"move.h\"\n#include \"../src/inline.c\"\nint main(void) { move(LETTER); return 0; }",
    ),
    ("hw/src/inline.c", "const char LETTER = 'R';"),
    (
        "hw/src/move.c",
        "#include <stdio.h>\n/* int main(void) { } */\nvoid move(char letter) { putchar(letter); }",
    ),
    ("hw/include/move.h", "void move(char letter);"),
    ("hw/README.md", "# main() {"),
    ("hw/src/.#main.c", "an editor's lock"),
    ("hw/build/CMakeFiles/id.c", "int main(void) { return 1; }"),
    ("__MACOSX/hw/src/._main.c", "\0\x05\x16\x07"),
];

#[test]
fn a_folder_and_its_zip_are_compiled_from_their_sources_alone() {
    let desk = Desk::new();
    for (name, text) in PROJECT {
        desk.write(&format!("folder/{name}"), text);
    }
    desk.zip("hand in.ZIP", &PROJECT).zip("no-ending", &PROJECT);
    for submission in ["folder", "hand in.ZIP", "no-ending"] {
        assert_eq!(desk.run_once(submission, "").verdict("AC")["compile"]["entry"], "src/main.c");
    }
}

#[test]
fn the_entry_point_is_found_among_several_files() {
    let desk = Desk::new();
    let programs: [&[(&str, &str)]; 5] = [
        &[
            ("run.py", "from lib import moves\nprint(moves.BEST)"),
            ("lib/moves.py", "BEST = 'R'"),
            ("lib/__init__.py", ""),
        ],
        &[("main.py", "print('R')"), ("scratch.py", "print('L')")],
        &[("solver.js", "console.log(require('./a.js'))"), ("a.js", "module.exports = 'R'")],
        &[("z.rs", "mod a;\nfn main() { print!(\"{}\", a::BEST) }"), ("a.rs", "pub const BEST: char = 'R';")],
        &[
            ("Z.java", "class Z { public static void main(String[] a) { System.out.print(A.BEST); } }"),
            ("A.java", "class A { static char BEST = 'R'; }"),
        ],
    ];
    for files in programs {
        assert_eq!(
            desk.zip("a.zip", files).run_once("a.zip", "").verdict("AC")["compile"]["entry"],
            files[0].0
        );
    }
}

#[test]
fn two_entry_points_are_named_and_one_can_be_chosen() {
    let desk = Desk::new();
    desk.write("hw/one.c", RIGHT_IN_C).write("hw/two.c", RIGHT_IN_C.replace('R', "RLR"));
    desk.run_once("hw", "").error(2, &["2 entry points: one.c, two.c", "equally well", "--entry"]);
    desk.write("hw/two.c", RIGHT_IN_C.replace('R', "L"));
    desk.run_once("hw", "--entry one.c").verdict("AC");
    desk.run_once("hw", "--entry hw/two.c").verdict("WA");
    desk.run_once("hw", "--entry new.c").error(2, &["no source file called new.c"]);
    desk.write("mixed/a.c", RIGHT_IN_C).write("mixed/b.py", "print('R')");
    desk.run_once("mixed", "").error(2, &["a.c, b.py"]);
    desk.run_once("mixed", "--language c").verdict("AC");
}

#[test]
fn a_files_name_is_never_an_option() {
    let desk = Desk::new();
    for name in ["-o.c", "@list.c", "élève \"1\" $(x) {out}.c"] {
        desk.write(name, RIGHT_IN_C).run_once(name, "").verdict("AC");
    }
}

#[test]
fn hand_ins_that_cannot_be_judged_are_errors() {
    let desk = Desk::new();
    desk.write("papers/report.pdf", "%PDF").run_once("papers", "").error(2, &["papers: no source file"]);
    desk.write("cut.zip", "PK\x03\x04 and no more")
        .run_once("cut.zip", "")
        .error(2, &["cut.zip: cannot read the zip"]);
    for name in ["../a.c", "/tmp/a.c", "x\\..\\..\\a.c"] {
        desk.zip("out.zip", &[(name, RIGHT_IN_C)])
            .run_once("out.zip", "")
            .error(2, &["leads out of the zip"]);
    }
    desk.zip("clash.zip", &[("a.c", RIGHT_IN_C), ("a.c/b.c", "")])
        .run_once("clash.zip", "")
        .error(2, &["two entries"]);
    let large = " ".repeat(9 << 20);
    desk.zip("bomb.zip", &[("a.c", &large)])
        .run_once("bomb.zip", "")
        .error(2, &["bomb.zip: a.c: is larger than the limit of 8 MiB"]);
    desk.write("large.c", large).run_once("large.c", "").error(2, &["limit of 8 MiB"]);

    desk.write("secret.c", RIGHT_IN_C).write("linked/notes", "");
    std::os::unix::fs::symlink("../secret.c", desk.path("linked/a.c")).unwrap();
    desk.run_once("linked", "").error(2, &["a.c is a link"]);
}

fn solve_alone() -> String {
    std::fs::read_to_string(checkout().join("problems/cube/submissions/AC/solve.c")).unwrap()
}

#[test]
fn solve_alone_and_the_whole_file_are_both_judged() {
    let desk = Desk::new();
    let solve = solve_alone();
    let harness = desk.judge("show cube --harness c").stdout;
    let table = [
        (
            format!(
                "// int main() {{\n#include <string.h>\nint cycles, stickers, last;\nextern int N;\n{solve}\n#define main x"
            ),
            true,
        ),
        (format!("{solve}\n#ifdef LOCAL\nint main(void) {{ return 1; }}\n#endif\n"), true),
        (harness.replace("#include \"solve.c\"", &solve), false),
    ];
    for (text, has_harness) in table {
        let result = desk
            .write("my \"1\".c", text)
            .reply(desk.command(&["run", "cube", "my \"1\".c", "--seeds", "0-13", "--json"]), "")
            .verdict("AC");
        assert_eq!(result["compile"]["harness"], has_harness);
    }
    desk.zip(
        "two.zip",
        &[
            ("a.c", "int twice(int n) { return 2 * n; }"),
            ("b.c", &format!("int twice(int);\n{solve}\nint (*used)(int) = twice;")),
        ],
    );
    desk.judge("run cube two.zip --seeds 0-3 --json").verdict("AC");
}

#[test]
fn compiler_messages_carry_the_students_own_name_and_line() {
    let desk = Desk::new();
    desk.write("s1234.c", "void solve(int n) {\n    turn = n;\n}\n")
        .judge("run cube s1234.c")
        .prints(1, &["s1234.c:2:5: error", "turn = n;", "CE compile error: 0/100"]);
    desk.write("empty.c", "").judge("run cube empty.c").prints(1, &["there is no function `solve`"]);
}

#[test]
fn the_harness_prints_the_net() {
    let desk = Desk::new();
    desk.write("cubes/a.in", CUBE)
        .write("net.c", "void solve(int n) { stdout = stderr; printRubiks(); printf(\"%d %d\", n, N); }");
    let result = desk.judge("run cube net.c --data cubes --json").verdict("WA");
    assert_eq!(
        result["tests"][0]["stderr"],
        "    G O\n    W W\nY O G G R W B O\nR R B W B O Y G\n    Y R\n    Y B\n5 5"
    );
}
