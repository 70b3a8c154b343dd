//! `feedback.zip`, and the sources on a student's page.

use super::*;

fn feedback(desk: &Desk, folder: &str) -> BTreeMap<String, String> {
    unzipped(&desk.path(&format!("{folder}/feedback.zip")))
}

#[test]
fn each_platform_finds_the_feedback_by_its_own_names() {
    let desk = quick_desk();
    let table = [
        ("Ann Lee_31_assignsubmission_file/a.sh", "Ann Lee_31_assignsubmission_file/feedback.html"),
        ("Team_B_4_assignsubmission_file_a.sh", "Team B_4_assignsubmission_file_/feedback.html"),
        ("leeann_LATE_48_992_1_a.sh", "leeann_48_992_feedback.txt"),
        ("team_7_48213_9920417_a.sh", "team_48213_9920417_feedback.txt"),
        ("5-88 - Ann Lee - Mar 2, 2026 912 AM - a.sh", "5-88 - Ann Lee - Mar 2, 2026 912 AM/feedback.html"),
        ("5-88 - Ann Lee - Mar 2, 2026 912 AM/a.sh", "5-88 - Ann Lee - Mar 2, 2026 912 AM/feedback.html"),
        ("ann.sh", "ann.html"),
    ];
    for (number, (hand_in, name)) in table.into_iter().enumerate() {
        desk.write(&format!("in{number}/{hand_in}"), PART);
        desk.judge(&format!("grade stairs in{number} --out out{number}")).prints(0, &["feedback.zip"]);
        let files = feedback(&desk, &format!("out{number}"));
        assert_eq!(Vec::from_iter(files.keys()), [name]);
        assert_has(&files[name], &["partly accepted"]);
    }
}

#[test]
fn canvas_gets_plain_text_without_hidden_data_and_the_zip_follows_a_regrade() {
    let desk = quick_desk();
    desk.write("in/ann_1_7_a.sh", NONE).write("in/ann_1_8_notes.pdf", "").write("in/bob_2_text.html", "");
    desk.write("by-hand.csv", "id,add,comment\n1,1,See me\n");
    let grade = || desk.judge("grade stairs in --out out --adjust by-hand.csv");
    grade().prints(0, &["Not in feedback.zip (1)\n  bob (2): the download has no file"]);
    let text = &feedback(&desk, "out")["ann_1_8_feedback.txt"];
    assert_has(
        text,
        &["wrong answer: 1/10 points", "+1  Added by your teacher", "See me", "left/a (hidden)", "#@$.#"],
    );
    assert!(!text.contains("#.$@#") && !text.contains("<html"), "{text}");

    let written = || desk.path("out/feedback.zip").metadata().unwrap().modified().unwrap();
    let first = written();
    grade().prints(0, &[]);
    assert_eq!(written(), first);
    desk.edit("by-hand.csv", "See me", "Never mind");
    assert!(!grade().stdout.contains("moved aside"));
    assert_has(&feedback(&desk, "out")["ann_1_8_feedback.txt"], &["Never mind"]);
}

#[test]
fn a_set_hands_back_the_total_with_each_problem() {
    let desk = quick_desk();
    desk.write(
        "set.toml",
        "problems = [{ problem = 'stairs', name = 'A' }, { problem = 'stairs', name = 'B' }]",
    );
    desk.write("moodle/Ann_1_assignsubmission_file/A.sh", PART).write("canvas/ann_1_7_B.sh", PART);
    desk.judge("grade set.toml moodle --out out").prints(0, &[]);
    let files = feedback(&desk, "out");
    let [part, total] =
        ["feedback-A.html", "feedback.html"].map(|name| format!("Ann_1_assignsubmission_file/{name}"));
    assert_eq!(Vec::from_iter(files.keys()), [&part, &total]);
    assert_has(&files[&total], &[r#"href="feedback-A.html""#]);

    desk.judge("grade set.toml canvas --out other").prints(0, &[]);
    let text = &feedback(&desk, "other")["ann_1_7_feedback.txt"];
    assert_has(text, &["40/200 points", "A: nothing was handed in", "==== B ====", "4/10 points"]);
}

#[test]
fn a_page_lists_the_students_own_sources() {
    let desk = quick_desk();
    desk.write("in/ann/main.sh", "echo R # annotated <i>\n")
        .write("in/ann/diary.pdf", "private")
        .write("in/bob.sh", FULL);
    desk.judge("grade stairs in --out out").prints(0, &[]);
    desk.judge("run stairs in/ann --html page.html").prints(1, &[]);
    for page in ["out/feedback/ann.html", "page.html"].map(|name| desk.read(name)) {
        assert_has(&page, &[r#"data-name="main.sh""#, "annotated &lt;i&gt;"]);
        assert!(!page.contains("diary.pdf"));
    }
    assert!(!desk.read("out/feedback/bob.html").contains("annotated"));
}
