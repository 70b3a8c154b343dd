//! The folder of a graded class: its wrong outputs, and the page that stands there before the report does.

use serde_json::json;

use super::*;
use crate::classroom::{quick_desk, snapshot, unzipped};

/// Ann and Bob print the same wrong answer. The others are right on one test, and share an answer on the other.
fn write_class(desk: &Desk, folder: &str) {
    desk.write(&format!("{folder}/ann.sh"), "echo UUDU\n")
        .write(&format!("{folder}/bob.sh"), "printf UUDU\n");
    for number in 0..10 {
        desk.write(&format!("{folder}/s{number}.sh"), "echo R\n");
    }
}

/// The rare wrong outputs of the pair with these ids.
fn outputs(document: &Value, ids: &str) -> Vec<String> {
    let rank = pairs(document).iter().position(|pair| pair == ids).unwrap();
    joined(&document["pairs"][rank]["shared_wrong_outputs"], &["test", "output"], " ")
}

#[test]
fn a_pair_shows_the_rare_wrong_outputs_of_the_sources_that_were_graded() {
    let desk = quick_desk();
    write_class(&desk, "class");
    desk.judge("grade stairs class --out out --all-tests").prints(0, &["12 hand-ins"]);
    let mut before = snapshot(&desk, "out");
    let document = similar(&desk, "class --out out");
    assert_eq!(outputs(&document, "ann+bob"), ["right/sample UUDU", "left/a UUDU"]);
    assert_eq!(outputs(&document, "s0+s1"), [""; 0]);
    assert_eq!(document["page"], "out/similar.html");
    before.insert(desk.path("out/similar.html"), desk.read("out/similar.html").into());
    assert!(snapshot(&desk, "out") == before);

    let document = similar(desk.write("class/bob.sh", "echo R # mended\n"), "class --out out");
    assert_eq!(outputs(&document, "ann+bob"), [""; 0]);
    assert_has(&notes(&document), &["their wrong outputs are not used: bob."]);

    // The marks of earlier releases do not say which sources were graded.
    let mut mark: Value = serde_json::from_str(&desk.read("out/.judge/marks/bob.json")).unwrap();
    assert_ne!(mark.as_object_mut().unwrap().remove("source_hashes").unwrap(), json!([]));
    desk.write("out/.judge/marks/bob.json", mark.to_string());
    assert_eq!(outputs(&similar(&desk, "class --out out"), "ann+bob").len(), 2);
}

#[test]
fn a_set_gives_the_wrong_outputs_of_each_problem() {
    let desk = quick_desk();
    let member = |name: &str| format!("[[problems]]\nname = '{name}'\nproblem = 'stairs'\n");
    desk.write("set.toml", member("up") + &member("down"));
    write_class(&desk, "class/up");
    desk.write("class/down/ann.sh", "echo R\n").write("class/down/bob.sh", "echo L\n");
    desk.judge("grade set.toml class --out out --all-tests").prints(0, &["12 hand-ins"]);
    assert_has(&desk.read("out/similar.html"), &["/class --out "]);
    assert_has(&desk.read("out/problems/up/similar.html"), &["/class/up --out "]);

    let document = similar(&desk, "class --out out");
    assert_eq!(files(&document)[0], "ann: down/ann.sh up/ann.sh");
    assert_eq!(outputs(&document, "ann+bob"), ["up/right/sample UUDU", "up/left/a UUDU"]);
    assert_eq!(outputs(&similar(&desk, "class/up --out out/problems/up"), "ann+bob").len(), 2);
}

#[test]
fn grading_leaves_a_page_with_the_command_and_never_replaces_a_report() {
    let desk = quick_desk();
    let grade = |class: &str| {
        desk.write(&format!("{class}/ann.sh"), "echo R\n").write(&format!("{class}/bob.sh"), "echo R\n");
        let command = desk.command(&["grade", "stairs", class, "--out", "out", "--platform", "plain"]);
        desk.reply(command, "").prints(0, &["2 hand-ins"]);
        desk.read("out/similar.html")
    };
    let top = desk.path("").canonicalize().unwrap().display().to_string();
    assert_has(&grade("first"), &[&format!("judge similar {top}/first --out {top}/out --platform plain")]);
    assert_has(&grade("my class").replace("&#39;", "'"), &[&format!("judge similar '{top}/my class' --out")]);
    assert_has(&desk.read("out/index.html"), &["href=\"similar.html\""]);

    similar(&desk, "first --out out");
    let report = desk.read("out/similar.html");
    assert!(!report.contains("--platform plain") && grade("first") == report);
    let feedback = unzipped(&desk.path("out/feedback.zip"));
    assert_eq!(feedback.len(), 2);
    assert!(feedback.iter().all(|(name, page)| !name.contains("similar") && !page.contains("similar.html")));
}
