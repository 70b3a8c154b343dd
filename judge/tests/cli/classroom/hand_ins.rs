//! The ways in which hand-ins are named, packed and repeated.

use super::*;

#[test]
fn a_lone_folder_is_a_class_or_one_student_as_its_contents_say() {
    let table: [(&[&str], &str); 6] = [
        (&["ann/a.sh"], "ann=10"),
        (&["ann/main.sh", "ann/notes.pdf"], "ann=10"),
        (&["download/ann/a.sh"], "ann=10"),
        (&["lab/ann.sh", "lab/bob.sh"], "ann=10 bob=10"),
        (&["README.md", "a/b/ann/x.sh", "a/b/bob.sh"], "ann=10 bob=10"),
        (&["again/ann_1_2_a.sh"], "1=10"),
    ];
    for (paths, expected) in table {
        let desk = quick_desk();
        desk.zip("download.zip", &paths.iter().map(|&path| (path, FULL)).collect::<Vec<_>>());
        desk.judge("grade stairs download.zip --out out").prints(0, &[]);
        assert_eq!(scores(&desk), expected, "{paths:?}");
    }
}

#[test]
fn the_latest_version_of_a_file_counts_and_numbered_parts_stay() {
    let desk = quick_desk();
    let uuid = "3f2b8c1e-9d4a-4c6e-8a57-0b1c2d3e4f50";
    let files = [
        ("ann_1_99_a.sh".to_owned(), PART.into()),
        (format!("ann_1_100_a-{uuid}.sh"), FULL.into()),
        ("bob_2_8_a-9.sh".to_owned(), NONE.into()),
        ("bob_2_9_a-10.sh".to_owned(), PART.into()),
        ("cy_3_1_lab.zip".to_owned(), b"PK, damaged".to_vec()),
        ("cy_3_2_lab-1.zip".to_owned(), zipped(&[("a.sh", FULL)])),
        ("di_4_1_part-1.c".to_owned(), "int push(void); int main(void) { push(); }".into()),
        ("di_4_2_part-2.c".to_owned(), "#include <stdio.h>\nint push(void) { return puts(\"R\"); }".into()),
        ("ed_5_1_main-1.py".to_owned(), "import moves\nprint(moves.RIGHT)".into()),
        ("ed_5_2_moves-1.py".to_owned(), "RIGHT = 'R'".into()),
        ("flo_6_1_main.js".to_owned(), "console.log(require('./main-1'))".into()),
        ("flo_6_2_main-1.js".to_owned(), "module.exports = 'L'".into()),
    ];
    desk.write("canvas.zip", zipped(&files))
        .judge("grade stairs canvas.zip --out out")
        .prints(0, &["Canvas"]);
    assert_eq!(scores(&desk), "1=10 2=4 3=10 4=4 5=4 6=6");
    assert_eq!(grades(&desk)["2"]["note"], "a-10.sh counts, as the latest of 2 versions");
}

#[test]
fn copies_and_archives_in_a_folder() {
    let desk = quick_desk();
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    desk.write("a.sh", FULL);
    tar.append_path_with_name(desk.path("a.sh"), "lab/a.sh").unwrap();
    desk.write("in/tar.tar.gz", tar.into_inner().unwrap().finish().unwrap())
        .write("in/browser/a.sh", NONE)
        .write("in/browser/a (1).sh", PART)
        .write("in/browser/a (2).sh", FULL)
        .write("in/browser/tempCodeRunnerFile.sh", NONE)
        .write("in/twice/a.sh", PART)
        .write("in/twice.zip", zipped(&[("lab\\a.sh", PART)]))
        .write("in/tasks/task-1.sh", FULL)
        .write("in/tasks/task-2.sh", PART)
        .write("in/litter/.DS_Store", "")
        .write("in/rar.rar", "Rar!")
        .write("in/roster.csv", "");
    let listed = [
        "Ignored, as no student's (1)\n  roster.csv",
        "Without a mark (3)",
        "litter: not judged: the hand-in is empty",
    ];
    desk.judge("grade stairs in --out out").prints(0, &listed);
    assert_eq!(scores(&desk), "browser=10 litter= rar= tar=10 tasks= twice=4");
    let tie = ["not judged: it has 2 entry points: task-1.sh, task-2.sh", "--entry-for tasks=FILE"];
    assert_has(&grades(&desk)["tasks"]["note"], &tie);
    assert_has(&grades(&desk)["rar"]["note"], &["only zip and tar.gz", "rar.rar"]);

    for (entry, mark) in [("task-1.sh", 10), ("task-2.sh", 4)] {
        desk.judge(&format!("grade stairs in --out out --entry-for tasks={entry}"))
            .prints(0, &["Without a mark (2)"]);
        assert_eq!(scores(&desk), format!("browser=10 litter= rar= tar=10 tasks={mark} twice=4"));
    }
    desk.judge("grade stairs in --out out --entry-for task=task-1.sh").error(2, &["--entry-for", "task"]);
}

#[test]
fn names_in_a_legacy_encoding_or_decomposed_match_the_sheet() {
    let desk = quick_desk();
    let mut bytes = zipped(&[("Jos1 M2ller/a.sh", FULL), ("Zoe\u{308} Li/a.sh", PART)]);
    while let Some(at) = bytes.windows(7).position(|name| name == b"Jos1 M2") {
        bytes[at..at + 7].copy_from_slice(b"Jos\x82 M\x81");
    }
    desk.write("in.zip", bytes).write("list.csv", "Name,Grade\n\"Müller, José\",\n\"Li, Zoë\",\n");
    desk.judge("grade stairs in.zip --out out --sheet list.csv").prints(0, &["2 grades out of 10"]);
    assert_eq!(scores(&desk), "José Müller=10 Zoë Li=4");
    assert_eq!(desk.read("out/list.csv"), "Name,Grade\n\"Müller, José\",10\n\"Li, Zoë\",4\n");
}

#[test]
fn gradescope_groups_share_a_mark_and_a_shared_number_joins_nobody() {
    let desk = quick_desk();
    let metadata = "\
submission_1:
  :submitters:
  - {':name': Ann, ':sid': 007, ':email': ann@example.edu}
  - :name: Bob
    :sid:
    :email: bob@example.edu
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2026-03-03 07:30:00.000000000 Z
    time: *1
submission_2:
  :submitters: [{':name': Cy, ':sid': '1', ':email': cy@example.edu}]
  :created_at: 2026-03-03 00:30:00.000000000 -08:00
submission_3:
  :submitters: [{':name': Di, ':sid': '1', ':email': di@example.edu}]
  :created_at: 2026-03-01 00:00:00.000000000 Z
";
    desk.write("in/submission_metadata.yml", metadata);
    for (number, program) in [(1, FULL), (2, FULL), (3, PART)] {
        desk.write(&format!("in/submission_{number}/a.sh"), program);
    }
    desk.judge("grade stairs in --out out --due 2026-03-02").error(2, &["time zone"]);
    desk.judge("grade stairs in --out out --due 2026-03-02T23:59-08:00 --late-penalty 25%")
        .prints(0, &["Gradescope"]);
    assert_eq!(scores(&desk), "007=10 bob@example.edu=10 cy@example.edu=7.5 di@example.edu=4");
    assert_eq!(grades(&desk)["cy@example.edu"]["note"], "late: 25% is taken off 10 points");

    desk.write("in/submission_metadata.yml", "submission_1: [");
    desk.judge("grade stairs in --out out").error(2, &["in: submission_metadata.yml: "]);
}

#[test]
fn attempts_in_no_known_order_are_not_guessed() {
    let desk = quick_desk();
    desk.write("in/1-9 - Ann - 02-03-2026 0912/a.sh", FULL)
        .write("in/1-9 - Ann - 03-02-2026 0912/a.sh", PART)
        .write("in/2-9 - Bob - 30 mars 2026 0912/a.sh", FULL)
        .write("in/2-9 - Bob - 3 avr. 2026 0912/a.sh", PART);
    desk.judge("grade stairs in --out out").prints(0, &["Ann (1): not judged: cannot tell which attempt"]);
    assert_eq!(scores(&desk), "1= 2=4");
}

#[test]
fn blackboard_without_receipts_has_the_usernames() {
    let desk = quick_desk();
    desk.write("in/Lab_3_ann_lee_Versuch_2026-03-02-09-12-44_a.sh", FULL)
        .write("in/Lab_3_bob_Versuch_2026-03-02-09-12-44_a.sh", PART);
    desk.judge("grade stairs in --out out --late-penalty 10%").prints(0, &["give the deadline with --due"]);
    assert_eq!(scores(&desk), "ann_lee=10 bob=4");
}
