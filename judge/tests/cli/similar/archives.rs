//! `--base` and `--archive`.

use super::*;

#[test]
fn starter_code_in_a_file_a_folder_or_a_zip_does_not_count() {
    let desk = class_desk();
    desk.write("class/ann.c", format!("{SORT}int twice(int x) {{ return x + x; }}\n"));
    desk.write("class/bob/own.c", "struct point { double x, y; };\n");
    desk.write("given/src/sort.c", SORT).zip("given.zip", &[("sort.c", SORT)]).write("other.c", "int other;");
    let highest =
        |options: &str| similar(&desk, &format!("class {options}"))["pairs"][0]["similarity"].as_f64();
    assert!(highest("") > Some(0.5));
    for options in ["--base given", "--base given.zip", "--base other.c --base given/src/sort.c"] {
        assert!(highest(options).unwrap() < 0.2, "{options}");
    }
}

#[test]
fn earlier_years_are_compared_only_with_this_one() {
    let desk = Desk::new();
    desk.write("class/ann.c", SORT).write("class/bob.c", PRIMES);
    desk.write("2024/ann.c", SORT).write("2024/zoe.c", SORT).zip("2025.zip", &[("zoe.c", SORT)]);
    let document = similar(&desk, "class --archive 2024 --archive 2025.zip --top 0");
    let expected = ["ann+2025/zoe", "ann+bob", "ann+zoe", "bob+2024/ann", "bob+2025/zoe", "bob+zoe"];
    assert_eq!(sorted_pairs(&document), expected);
    assert_eq!(
        column(&document["hand_ins"], "archived"),
        serde_json::json!([false, false, true, true, true])
    );
    assert_eq!(document["pairs"][0]["archived"], true);
    assert_has(&notes(&document), &["own earlier work, and so no pair: ann and 2024/ann."]);
    desk.judge("similar class --archive 2024")
        .prints(0, &["2 hand-ins, and 2 from archives", "zoe [archive]"]);
}

#[test]
fn a_moodle_participant_is_known_again_by_their_name() {
    let desk = Desk::new();
    for name in ["now/Ann Lee_1", "now/Group A_2", "then/Ann Lee_8", "then/Group A_9"] {
        desk.write(&format!("{name}_assignsubmission_file/a.c"), SORT);
    }
    assert_eq!(sorted_pairs(&similar(&desk, "now --archive then")), ["1+2", "1+9", "2+8", "2+9"]);
}

#[test]
fn the_teachers_own_paths_among_the_hand_ins_are_no_students() {
    let desk = class_desk();
    desk.write("class/starter.c", "int given;").write("class/old/2025/zoe.c", SORT);
    // The second run finds the page of the first.
    for _ in 0..2 {
        let document =
            similar(&desk, "class --base class/starter.c --archive class/old/2025 --out class/out");
        assert_eq!(joined(&document["hand_ins"], &["id"], ""), ["ann", "bob", "cy", "zoe"]);
        assert_eq!(left_out(&document), "");
    }
}

#[test]
fn a_base_or_an_archive_without_sources_is_an_error() {
    let desk = class_desk();
    desk.write("papers/ann.pdf", "%PDF");
    desk.judge("similar class --base nowhere").error(2, &["--base nowhere: no such file or folder"]);
    desk.judge("similar class --archive nowhere").error(2, &["--archive nowhere: no such file or folder"]);
    desk.judge("similar class --base papers").error(2, &["--base papers: no source file", "only ann.pdf"]);
    desk.judge("similar class --archive papers")
        .error(2, &["--archive papers: none of its hand-ins has a source"]);
}
