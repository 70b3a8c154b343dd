//! `--adjust`: extensions and marks by hand.

use super::late::{RULE, desk_with_times};
use super::*;

const BY_HAND: &str = "id,add,set,due,comment
ann,2,,,Neat <b>work</b>
cy,-1.5,,,=1+1
cy,-1,,,
di,-20,,,
ed,,,2026-03-04,
flo,3,6,,
";

fn grade(desk: &Desk, options: &str) -> Reply {
    desk.judge(&format!("grade stairs in --out out {RULE} --adjust by-hand.csv {options}"))
}

#[test]
fn points_come_after_the_penalty_and_the_page_says_how() {
    let desk = desk_with_times();
    desk.judge(&format!("grade stairs in --out out {RULE}")).prints(0, &[]);
    desk.write("by-hand.csv", BY_HAND)
        .write("sheet.csv", "id,grade,max points,feedback\nann,,20,\ncy,,20,\n");
    grade(&desk, "--sheet sheet.csv").prints(1, &["0 judged (0 tests run)", "ann: AC 10 -> AC 12"]);
    assert_eq!(scores(&desk), "ann=12 bob=10 cy=6.5 di=0 ed=10 flo=6");
    assert_has(&desk.read("out/sheet.csv"), &["ann,24,20,", "cy,13,20,", "Late: 10% off. Adjusted by hand."]);
    assert_eq!(
        grades(&desk)["cy"]["note"],
        "late: 10% is taken off 10 points; 2.5 taken off by hand; comment: =1+1"
    );
    assert_has(&desk.read("out/feedback/ann.html"), &["Added by your teacher", "+2", "Neat &lt;b&gt;work"]);
    assert_has(&desk.read("out/feedback/ed.html"), &["Your deadline was 2026-03-04 23:59"]);
    assert_has(
        &desk.read("out/feedback/di.html"),
        &["Taken off by your teacher, as far as there are points"],
    );
    assert_has(&desk.read("out/feedback/flo.html"), &["Set by your teacher"]);
    assert!(!desk.read("out/feedback/bob.html").contains("Neat"));

    // A second run on the filled sheet replaces the judge's sentence.
    let filled = desk.read("out/sheet.csv");
    desk.write("sheet.csv", &filled);
    grade(&desk, "--sheet sheet.csv").prints(1, &["6 unchanged"]);
    assert_eq!(desk.read("out/sheet.csv"), filled);
}

#[test]
fn the_file_may_be_saved_in_any_way() {
    let desk = desk_with_times();
    let german = "Lab 3\n\n Comment ;ID;Due;SET;Add\n;;;;\nNeat;ANN;;;+2\n;cy;;;−2,5\n;di;;;-20\n;ed;4.3.2026 23:59;;\n;flo;;6,0;\n;bob;;;\n";
    for bytes in ways_of_saving(BY_HAND).into_iter().chain([german.into(), BY_HAND.replace(',', "\t").into()])
    {
        desk.write("by-hand.csv", bytes);
        grade(&desk, "").prints(0, &[]);
        assert_eq!(scores(&desk), "ann=12 bob=10 cy=6.5 di=0 ed=10 flo=6");
    }
}

#[test]
fn a_mistake_in_the_file_is_named_before_anything_is_written() {
    let desk = desk_with_times();
    let table = [
        ("id,add\nann,1\nzoe,1\nzed,2\n", r#"is "zoe" (row 3), "zed" (row 4)"#),
        ("id,add\nann,two\n", r#"row 2: `add`: "two" is not a number"#),
        ("id,set\nann,NaN\n", "is not a number"),
        ("id,add\nann,10%\n", "is not a number"),
        ("id,add\nann,1,5\n", "row 2: it has more cells"),
        ("id,add\n,1\n", "row 2: it has no id"),
        ("id,set\nann,1\nann,2\n", "row 3: an earlier row has another `set` for ann"),
        ("id,due\nann,3/4/2026\n", "can be read in two ways"),
        ("id,submitted\nann,2026-03-04\n", "no time of day"),
        ("id,add,Add\nann,1,2\n", "two columns"),
        ("id,points\nann,1\n", "no row of headings"),
        ("", "no row of headings"),
    ];
    for (text, words) in table {
        desk.write("by-hand.csv", text);
        grade(&desk, "").error(2, &["by-hand.csv: ", words]);
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn only_a_set_mark_needs_no_program_and_what_has_no_effect_is_listed() {
    let desk = quick_desk();
    desk.write("in/leeann_1_7_a.pdf", "").write("in/bob_2_8_a.pdf", "").write("later/cy_3_9_a.sh", PART);
    desk.write(
        "sheet.csv",
        "Student,ID,SIS Login ID,Section,Lab (5)\nPoints Possible,,,,20\nAnn Lee,1,alee,,\nBob,2,bb,,\nCy,3,cc,,\nDi,4,dd,,\n",
    );
    desk.write("in/by-hand.csv", "id,add,set,bonus\nalee,,7\nbob,1\n3,1\ndd,,4\n");
    let grade = |from: &str| {
        desk.judge(&format!("grade stairs {from} --out out --sheet sheet.csv --adjust in/by-hand.csv"))
    };
    let words =
        ["Bob (2): there is no mark to add to", "Cy (3): nothing was handed in", "\"bonus\" is not read"];
    grade("in").prints(0, &words);
    assert_eq!(scores(&desk), "1=7 2= 4=4");
    assert_has(&desk.read("out/sheet.csv"), &["alee,,14\n", "bb,,\n", "dd,,8\n"]);

    desk.write("in/by-hand.csv", "id,add,set\nalee,,9\n3,1\n");
    grade("later").prints(0, &["Ann Lee (1): not in this download, so the earlier mark stays"]);
    assert_eq!(scores(&desk), "1=7 2= 3=5");
}

#[test]
fn in_a_set_the_deadline_holds_in_each_problem_and_the_points_in_the_total() {
    let desk = quick_desk();
    desk.write(
        "set.toml",
        "problems = [{ problem = 'stairs', name = 'A', weight = 30 }, { problem = 'stairs', name = 'B' }]",
    );
    for id in ["ann", "bob", "cy"] {
        desk.write(&format!("in/Lab_{id}_attempt_2026-03-04-12-00-00_A.sh"), FULL);
        desk.write(&format!("in/Lab_{id}_attempt_2026-03-04-12-00-00_B.sh"), PART);
    }
    desk.write("sheet.csv", "id,grade\nann,\nbob,\ncy,\ndi,\n");
    let grade =
        || desk.judge(&format!("grade set.toml in --out out --sheet sheet.csv {RULE} --adjust by-hand.csv"));
    desk.write("by-hand.csv", "id,add\nzoe,1\n");
    grade().error(2, &["\"zoe\" (row 2)"]);
    desk.write("by-hand.csv", "id,add,set,due,comment\nann,,,2026-03-04\nbob,20,,,Well argued\ndi,,60\n");
    grade().prints(0, &[]);
    assert_eq!(scores(&desk), "ann=70 bob=76 cy=56 di=60");
    assert_has(&desk.read("out/standings.csv"), &["\n1,bob,bob,76,,24,32\n2,ann,", "\n3,di,"]);
    assert_eq!(desk.read("out/sheet.csv"), "id,grade\nann,70\nbob,76\ncy,56\ndi,60\n");
    assert_has(
        &desk.read("out/feedback/bob.html"),
        &["Points from the problems", ">56<", "+20", "Well argued"],
    );
    assert!(!desk.read("out/problems/A/feedback/bob.html").contains("Well argued"));
}

#[test]
fn a_moodle_student_has_one_extension_in_the_downloads_of_a_set() {
    let desk = quick_desk();
    desk.write(
        "set.toml",
        "problems = [{ problem = 'stairs', name = 'A' }, { problem = 'stairs', name = 'B' }]",
    );
    desk.write("in/A/Ann Lee_1_assignsubmission_file/a.sh", FULL)
        .write("in/B/Ann Lee_9_assignsubmission_file/a.sh", FULL);
    desk.write("by-hand.csv", "id,add,submitted\n9,5,2026-03-03 12:00\n");
    desk.judge(&format!("grade set.toml in --out out {RULE} --adjust by-hand.csv")).prints(0, &[]);
    assert_eq!(scores(&desk), "1=185");
}
