//! Late penalties by the day, with a cap and a grace.

use super::*;

pub(super) const RULE: &str = "--due 2026-03-02 --late-penalty 10%/day --late-cap 50% --grace 15m";

/// A download from Blackboard, in which everybody has earned 10 points. The deadline is the end of 2 March.
pub(super) fn desk_with_times() -> Desk {
    let desk = quick_desk();
    let times = [
        ("ann", "02-23-59-59"),
        ("bob", "03-00-14-59"),
        ("cy", "03-00-15-00"),
        ("di", "03-23-59-59"),
        ("ed", "04-00-00-00"),
        ("flo", "20-12-00-00"),
    ];
    for (id, time) in times {
        desk.write(&format!("in/Lab_{id}_attempt_2026-03-{time}_a.sh"), FULL);
    }
    desk
}

#[test]
fn each_day_begun_costs_the_rate_and_a_new_rule_runs_no_test() {
    let desk = desk_with_times();
    desk.judge(&format!("grade stairs in --out out {RULE}")).prints(0, &[]);
    assert_eq!(scores(&desk), "ann=10 bob=10 cy=9 di=9 ed=8 flo=5");
    assert_eq!([&grades(&desk)["bob"]["late"], &grades(&desk)["cy"]["late"]], ["", "yes"]);
    assert_has(&desk.read("out/feedback/bob.html"), &["15 minutes late, which is within the grace"]);
    assert_has(
        &desk.read("out/feedback/ed.html"),
        &["1 day 1 second late, at 10% for each day begun: 20% off", "−2"],
    );
    assert_has(&desk.read("out/feedback/flo.html"), &["50% off, which is the most"]);
    assert!(!desk.read("out/feedback/ann.html").contains("How your mark was reached"));

    let regrade = desk.judge("grade stairs in --out out --due 2026-03-02 --late-penalty 2/hour");
    regrade.prints(0, &["0 judged (0 tests run)"]);
    assert_eq!(scores(&desk), "ann=10 bob=9.8 cy=9.8 di=5.2 ed=5 flo=0");
    for (options, words) in [
        ("--late-penalty 0.1/day", "like 10%"),
        ("--late-penalty 10%/month", "hour, day or week"),
        ("--late-penalty 10% --late-cap 150%", "like 10%"),
        ("--late-cap 50%", "--late-penalty"),
        ("--grace 15", "like 15m"),
    ] {
        desk.judge(&format!("grade stairs in --out out {options}")).error(2, &[words]);
    }
}

#[test]
fn canvas_says_who_was_late_and_the_rest_is_never_guessed() {
    let desk = quick_desk();
    desk.write("in/ann_1_7_a.sh", FULL)
        .write("in/bob_LATE_2_8_a.sh", FULL)
        .write("in/cy_LATE_3_9_a.sh", FULL);
    let grade = |options: &str| desk.judge(&format!("grade stairs in --out out {options}"));
    grade("--late-penalty 10%/day").error(2, &["cannot be worked out: bob (2), cy (3)\n"]);
    grade("--late-penalty 10% --grace 15m").error(2, &["10% and a grace", "bob (2), cy (3)"]);
    desk.write("by-hand.csv", "id,due\n1,2026-03-09\n2,2026-03-09\n");
    grade("--late-penalty 10% --adjust by-hand.csv").error(2, &["cannot be worked out: bob (2)\n"]);
    assert!(!desk.path("out").exists());

    grade("--late-penalty 10%/day --late-cap 10%").prints(0, &[]);
    assert_eq!(scores(&desk), "1=10 2=9 3=9");
    desk.write("by-hand.csv", "id,due,submitted\n2,none\n3,,2026-03-05 08:00\n");
    grade("--late-penalty 10%/day --adjust by-hand.csv").error(2, &["cy (3)", "--due"]);
    grade("--late-penalty 10%/day --adjust by-hand.csv --due 2026-03-02").prints(0, &[]);
    assert_eq!(scores(&desk), "1=10 2=10 3=7");
}

#[test]
fn moodle_says_how_late_in_its_status_and_when_in_its_time() {
    let desk = quick_desk();
    for name in ["A_1", "B_2", "C_3"] {
        desk.write(&format!("in/{name}_assignsubmission_file/a.sh"), FULL);
    }
    desk.write(
        "sheet.csv",
        r#"Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)
Participant 1,A,Submitted for grading - 12 mins 4 secs late,,10.00,"Tuesday, 3 March 2026, 12:11 AM"
Participant 2,B,Submitted for grading - 1 day 2 hours late,,10.00,"Wednesday, 4 March 2026, 2:30 AM"
Participant 3,C,"Submitted for grading - Extension granted until: Monday, 9 March 2026, 11:59 PM",,10.00,"Sunday, 8 March 2026, 1:00 PM"
"#,
    );
    let grade = |options: &str| {
        desk.judge(&format!(
            "grade stairs in --out out --sheet sheet.csv --late-penalty 10%/day --grace 15m {options}"
        ))
    };
    grade("").prints(0, &[]);
    assert_eq!(scores(&desk), "1=10 2=8 3=10");
    desk.edit("sheet.csv", "1 day 2 hours late", "1 day late");
    grade("").error(2, &["cannot be worked out: B (2)\n"]);
    grade("--due 2026-03-01").prints(0, &[]);
    assert_eq!(scores(&desk), "1=8 2=7 3=10");
    desk.write("by-hand.csv", "id,due\nParticipant 2,2026-03-03\n");
    grade("--adjust by-hand.csv").prints(0, &[]);
    assert_eq!(scores(&desk), "1=10 2=9 3=10");
}

#[test]
fn gradescope_says_how_late_in_its_sheet_and_an_extension_takes_the_deadlines_zone() {
    let desk = quick_desk();
    let metadata =
        "submission_1: {':submitters': [{':name': Ann, ':sid': '7'}], ':created_at': 2026-03-04 09:00:00 Z}";
    desk.write("in/submission_metadata.yml", metadata).write("in/submission_1/a.sh", FULL);
    desk.write("sheet.csv", "Name,SID,Total Score,Max Points,Lateness (H:M:S)\nAnn,7,,10,25:01:00\n");
    let line = "grade stairs in --out out --sheet sheet.csv --late-penalty 10%/day";
    desk.judge(line).prints(0, &[]);
    assert_eq!(scores(&desk), "7=8");
    desk.write("by-hand.csv", "id,due\n7,2026-03-04 01:00\n");
    desk.judge(&format!("{line} --adjust by-hand.csv")).error(2, &["`due` of Ann (7)", "time zone"]);
    desk.judge(&format!("{line} --adjust by-hand.csv --due 2026-03-02T23:59-08:00")).prints(0, &[]);
    assert_eq!(scores(&desk), "7=10");
}
