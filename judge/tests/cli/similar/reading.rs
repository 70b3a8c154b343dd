//! Which files of which students are compared.

use super::*;

#[test]
fn each_platform_gives_the_ids_and_the_latest_attempt() {
    let table: [(&[_], _); _] = [
        (
            &[("ann_1_90_a.c", PRIMES), ("ann_1_91_a-1.c", SORT), ("bob_LATE_2_92_b.c", SORT)],
            ["1: a.c", "2: b.c"],
        ),
        (
            &[("Ann Lee_1_assignsubmission_file/a.c", SORT), ("Bob Wu_2_assignsubmission_file/b.c", SORT)],
            ["1: a.c", "2: b.c"],
        ),
        (
            &[
                ("Lab_ann_attempt_2026-03-01-09-00-00_old.c", PRIMES),
                ("Lab_ann_attempt_2026-03-02-09-00-00_a.c", SORT),
                ("Lab_bob_attempt_2026-03-01-09-00-00_b.c", SORT),
            ],
            ["ann: a.c", "bob: b.c"],
        ),
        (
            &[("1-8 - Ann - Mar 2, 2026 912 AM/a.c", SORT), ("2-8 - Bob - Mar 2, 2026 912 AM/b.c", SORT)],
            ["1: a.c", "2: b.c"],
        ),
        (
            &[("lab-submissions/lab-ann/a.c", SORT), ("lab-submissions/lab-bob/b.c", SORT)],
            ["ann: a.c", "bob: b.c"],
        ),
    ];
    let desk = Desk::new();
    for (entries, expected) in table {
        let document = similar(desk.zip("class.zip", entries), "class.zip");
        assert_eq!(files(&document), expected);
        assert_eq!(pairs(&document).len(), 1, "{document:#}");
    }
    desk.judge("similar class.zip --platform moodle").error(2, &["no hand-ins as Moodle lays them out"]);
}

#[test]
fn only_the_students_own_sources_are_compared() {
    let desk = Desk::new();
    let others = "
        == data.csv: 1,2
        == notes.md: # Notes
        == Makefile: all:
        == gradlew: exec java
        == build.sh: gcc main.c
        == unity/unity.c: int unity;
        == node_modules/left/index.js: let left;
        == .git/hook.py: pass
        == __MACOSX/._main.c: x";
    desk.lay("class/ann", others).write("class/ann/main.c", SORT).write("class/ann/query.sql", "select 1;");
    desk.write("class/bob.zip", zipped(&[("inner.zip", zipped(&[("src/main.c", SORT)]))]));
    desk.write("class/cy/Main.java.txt", "class Main {}").write("class/dee/run.sh", "echo R");
    desk.write("class/eve/lab/a.c", SORT).zip("class/eve/lab.zip", &[("a.c", SORT)]);
    desk.write("class/fay.kt", "fun main() {}").write("class/marks.csv", "id");

    // No compiler or interpreter can be found, and none is needed.
    let mut command = desk.command(&["similar", "class", "--json"]);
    command.env("PATH", "");
    let document = desk.reply(command, "").json();
    let expected = [
        "ann: main.c query.sql",
        "bob: bob/inner/src/main.c",
        "cy: Main.java",
        "dee: run.sh",
        "eve: lab.zip/a.c",
        "fay: fay.kt",
    ];
    assert_eq!(files(&document), expected);
    assert_has(
        &notes(&document),
        &["build scripts or libraries: build.sh, unity/unity.c.", "no student's: marks.csv."],
    );
}

#[test]
fn every_way_of_saving_gives_the_same_result() {
    let desk = class_desk();
    let clean = similar(&desk, "class --out out");
    let page = desk.read("out/similar.html");
    for bytes in ways_of_saving(SORT) {
        assert_eq!(similar(desk.write("class/ann.c", bytes), "class --out out"), clean);
        assert!(desk.read("out/similar.html") == page);
    }
}

#[test]
fn a_download_for_each_problem_gives_a_hand_in_for_each_student() {
    let desk = Desk::new();
    let folder = |name: &str, id: u32| format!("{name}_{id}_assignsubmission_file/a.c");
    desk.write("moodle/sort.zip", zipped(&[(folder("Ann Lee", 1), SORT), (folder("Bob Wu", 2), SORT)]));
    desk.write("moodle/primes.zip", zipped(&[(folder("Ann Lee", 3), PRIMES), (folder("Cy Orr", 4), PRIMES)]));
    let document = similar(&desk, "moodle");
    assert_eq!(files(&document), ["3: primes/a.c sort/a.c", "2: sort/a.c", "4: primes/a.c"]);
    assert_has(&notes(&document), &["downloads primes, sort are compared as one hand-in"]);

    for student in ["ann", "bob"] {
        desk.write(&format!("plain/task1/{student}.c"), SORT)
            .write(&format!("plain/task2/{student}.c"), PRIMES);
        desk.write(&format!("unclear/sort/{student}.c"), SORT)
            .write(&format!("unclear/sieve/{student}.c"), PRIMES);
    }
    assert_eq!(pairs(&similar(&desk, "plain")), ["ann+bob"]);
    assert_has(&notes(&similar(&desk, "unclear")), &["Each of sieve, sort was taken for one student's"]);
    assert_eq!(notes(&similar(&desk, "unclear --platform plain")), "[]");
}

#[test]
fn one_owner_s_hand_ins_are_no_pair() {
    let desk = Desk::new();
    for name in ["ann", "ann (1)", "ann_v2", "student-1", "student-2"] {
        desk.write(&format!("plain/{name}.c"), SORT);
    }
    let document = similar(&desk, "plain");
    assert_eq!(pairs(&document).len(), 7);
    assert!(pairs(&document).iter().all(|pair| pair.contains("student")), "{document:#}");
    assert_has(&notes(&document), &["and so no pair: ann and ann (1) and ann_v2."]);

    let metadata = "submission_1:\n  :submitters:\n  - :sid: ann\n  - :sid: bob\n\
                    submission_2:\n  :submitters:\n  - :sid: cy\n";
    let entries =
        [("submission_1/a.c", SORT), ("submission_2/a.c", SORT), ("submission_metadata.yml", metadata)];
    assert_eq!(
        sorted_pairs(&similar(desk.zip("gradescope.zip", &entries), "gradescope.zip")),
        ["ann+cy", "bob+cy"]
    );

    let roster =
        "identifier,github_username,github_id,name,group_name\na,ann,1,,red\nb,bob,2,,red\nc,cy,3,,blue\n";
    desk.write("lab-submissions/lab-red/a.c", SORT).write("lab-submissions/lab-blue/a.c", SORT);
    desk.write("lab-submissions/classroom_roster.csv", roster);
    assert_eq!(sorted_pairs(&similar(&desk, "lab-submissions")), ["ann+cy", "bob+cy"]);

    for name in ["Red-Ann Lee_1", "Red-Bob Wu_2", "Tan-Cy Orr_3"] {
        desk.write(&format!("moodle/{name}_assignsubmission_file/a.c"), SORT);
    }
    assert_eq!(sorted_pairs(&similar(&desk, "moodle")), ["1+3", "2+3"]);
}
