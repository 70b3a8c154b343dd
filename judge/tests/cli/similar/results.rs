//! The document and the terminal's text.

use serde_json::json;

use super::*;

#[test]
fn the_pairs_are_ranked() {
    let desk = class_desk();
    let document = similar(&desk, "class");
    assert_eq!(pairs(&document)[0], "ann+bob");
    assert_eq!(document["clusters"], json!([["ann", "bob"]]));
    assert_eq!(document["page"], Value::Null);
    let similarities: Vec<f64> = serde_json::from_value(column(&document["pairs"], "similarity")).unwrap();
    assert!(similarities.is_sorted_by(|a, b| a >= b) && similarities[0] <= 1.0 && similarities[2] >= 0.0);

    let words = ["class: 3 hand-ins\n", "no proof of copying", "Add --out DIR", "alike (1)\n  ann, bob\n"];
    desk.judge("similar class").prints(0, &words);
    desk.judge("similar class --out new/out").prints(0, &["page  new/out/similar.html\n"]);
    assert_eq!(std::fs::read_dir(desk.path("new/out")).unwrap().count(), 1);
}

#[test]
fn top_says_how_many_pairs_are_kept() {
    let desk = Desk::new();
    for number in 0..20 {
        desk.write(&format!("class/s{number}.c"), [SORT, PRIMES][number % 2]);
    }
    for (option, expected) in [("", 100), ("--top 3", 3), ("--top 0", 190), ("--top 500", 190)] {
        assert_eq!(pairs(&similar(&desk, &format!("class {option}"))).len(), expected, "{option}");
    }
    desk.judge("similar class").prints(0, &["and 80 more"]);
}

#[test]
fn names_cannot_steer_the_terminal() {
    let desk = Desk::new();
    let entries =
        [("a\x1b[2J\nb.c", SORT), ("bob.c", SORT), ("c\x1b[2J/\n.pdf", "%PDF"), ("\x1b[2J.csv", "")];
    let mut command = desk.zip("class.zip", &entries).command(&["similar", "class.zip"]);
    command.env("CLICOLOR_FORCE", "1");
    let reply = desk.reply(command, "");
    reply.prints(0, &[r"a\x1b[2J\nb", r"c\x1b[2J: no source file in a known language, only \n.pdf"]);
    assert!(!reply.stdout.contains("\x1b[2J"), "{reply:?}");
}
