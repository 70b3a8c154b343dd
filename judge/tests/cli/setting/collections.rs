//! Collections of Sokoban levels, and run-length solutions.

use super::*;

const TEXT: &str = "Two levels, by nobody\n; a comment\n\n#1\n-#####\n_#@$.#\n #####\nTitle: Right\n\n\
                    ##########\n\nLevel 2\n#####\n#.$@#\n#####\n";
const XML: &str = "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<SokobanLevels><Title>Two</Title><LevelCollection>\n\
                   <Level Id=\"a\"><L>#####</L><L>#@$.#</L><L>#####</L></Level>\n\
                   <Level Id=\"b\"><L>#####</L><L>#.$@#</L><L>#####</L></Level>\n</LevelCollection></SokobanLevels>\n";

fn judge(desk: &Desk, data: &str) -> Reply {
    desk.write("a.sh", "grep -q '[-_]' || echo R").judge(&format!("run sokoban a.sh --data {data} --json"))
}

#[test]
fn each_level_is_a_test_however_the_file_is_saved() {
    let desk = Desk::with_shell();
    for (name, text) in [("two.txt", TEXT), ("two.SOK", TEXT), ("two.xsb", TEXT), ("two.slc", XML)] {
        for bytes in ways_of_saving(text) {
            assert_eq!(outline(&judge(desk.write(name, bytes), name)), "PA 1: AC WA", "{name}");
        }
    }
    let result = judge(desk.write("one/b.txt", BOARD).write("one/c.sok", TEXT), "one").json();
    assert_eq!(column(&result["tests"], "name"), json!(["data/a", "data/b", "data/c-1", "data/c-2"]));
    assert_eq!(result["reference_score"], 4);
}

#[test]
fn a_broken_level_is_named() {
    let desk = Desk::with_shell();
    judge(desk.write("a.sok", TEXT.replace("#.$@#", "#.$@x")), "a.sok")
        .error(2, &["a.sok: level 2, from line 13: ", "'x'"]);
    judge(desk.write("a.slc", XML.replace("#.$@#", "#.$$#")), "a.slc")
        .error(2, &["a.slc: level 2, from line 4: "]);
    judge(desk.write("a.slc", &XML[..150]), "a.slc").error(2, &["a.slc: it is not well-formed XML"]);
    judge(desk.write("a.xsb", "no levels\n"), "a.xsb").error(2, &["a.xsb: "]);
}

#[test]
fn run_lengths_are_read_only_when_asked_for() {
    let desk = Desk::new();
    desk.write("board", "########\n#@  $ .#\n########\n");
    desk.judge_with("check sokoban board - --json", "2(rl)2r2R").verdict("WA");
    let result = desk.judge_with("check sokoban board - --run-length --json", "2(rl)2r2R").verdict("AC");
    assert_eq!(result["details"]["moves"], 8);
    desk.judge_with("check sokoban board - --run-length", "2(r").error(2, &["not in run-length notation"]);
    desk.judge_with("check sokoban board - --run-length", "99999(99999(rl))")
        .error(2, &["expands past the limit"]);
    desk.write("cube", CUBE).judge("check cube cube cube --run-length").error(2, &["only for Sokoban"]);
}
