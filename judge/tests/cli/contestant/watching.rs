//! `judge test --watch`.

use std::fs;

use super::*;

#[test]
fn each_kind_of_save_starts_a_run() {
    let desk = Desk::new();
    desk.lay(".", "== a.sh: . ./part.sh\n== part.sh: echo 1\n== 1.in\n== 1.out: 2");
    let judge = Running::start(&desk, &["test", "a.sh", "--watch"]);
    let verdicts = || column(&judge.next()["tests"], "verdict");
    // A file that is written in place is empty for a moment, and on a busy machine the judge would see that.
    let save = |name: &str, text: &str| {
        fs::rename(desk.write(".saving", text).path(".saving"), desk.path(name)).unwrap()
    };
    assert_eq!(verdicts(), json!(["WA"]));

    save("part.sh", "echo 2");
    assert_eq!(verdicts(), json!(["AC"]));
    desk.write(".a.sh.swp", "an editor's own file").write("b.sh", "echo another source");
    save("test.in", "");
    assert_eq!(verdicts(), json!(["AC", null]));
    save("1.out", "3");
    assert_eq!(verdicts(), json!(["WA", null]));
    save("a.sh", "if");
    assert_eq!(judge.next()["verdict"], "CE");
    desk.write("a.sh", "echo 3");
    while verdicts() != json!(["AC", null]) {}
    drop(judge);
    desk.assert_tidy();
}
