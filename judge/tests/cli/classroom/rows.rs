//! A mark goes to the right row of the sheet, or nowhere and loudly.

use super::*;

const TEAMS: &str = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed\n";
const CANVAS: &str = "Student,ID,Section,Lab (7)\nPoints Possible,,,10\n";

/// Grades these hand-ins into the sheet, and gives the reply with the cells of one column, joined by `/`.
fn fill(hand_ins: &[(&str, &str)], sheet: &str, column: usize, options: &str) -> (Reply, String) {
    let desk = quick_desk();
    for (path, program) in hand_ins {
        desk.write(&format!("in/{path}"), program);
    }
    let reply = desk
        .write("sheet.csv", sheet)
        .judge(&format!("grade stairs in --out out --sheet sheet.csv {options}"));
    let filled = std::fs::read(desk.path("out/sheet.csv")).unwrap_or_default();
    let rows = csv::Reader::from_reader(&filled[..]).into_records();
    (reply, rows.map(|row| row.unwrap()[column].to_owned()).collect::<Vec<_>>().join("/"))
}

fn teams(groups: &[&str]) -> String {
    let rows = groups
        .iter()
        .zip(1..)
        .map(|(group, id)| format!("Participant {id},Name {id},Submitted,{group},,10.00,Yes\n"));
    TEAMS.to_owned() + &rows.collect::<String>()
}

#[test]
fn a_moodle_team_is_found_by_its_exact_name_and_never_by_its_number() {
    let hand_ins =
        [("Mon 3 Tue 4_2_assignsubmission_file/a.sh", FULL), ("RD x_1_assignsubmission_file/a.sh", PART)];
    let (reply, cells) =
        fill(&hand_ins, &teams(&["Mon 3 Tue 4", "Mon 4 Tue 3", "R&D_x", "Mon 3 Tue 4"]), 4, "");
    assert_eq!((reply.status, cells.as_str()), (0, "10//4/10"));

    let renamed = teams(&["Larks", "Owls", "R&D_x", "Larks"]);
    let (reply, cells) = fill(&hand_ins, &renamed, 4, "");
    reply.prints(
        1,
        &["Mon 3 Tue 4 (2): no group is called so, and row 3, which has this number, is that of Name 2"],
    );
    assert_eq!(cells, "//4/");
    assert_eq!(fill(&hand_ins, &renamed, 4, "--match 2=Larks").1, "10//4/10");

    let (reply, cells) = fill(&hand_ins, &teams(&["Mon 3 Tue 4", "RD x", "RD: x"]), 4, "");
    reply.prints(1, &["the groups \"RD x\" and \"RD: x\" get one name"]);
    assert_eq!(cells, "10//");
}

#[test]
fn moodle_names_of_older_teams_and_of_anonymous_marking_are_found() {
    let older = [("Larks-Name 2_2_assignsubmission_file_/a.sh", FULL)];
    assert_eq!(fill(&older, &teams(&["Larks", "Larks"]), 4, "").1, "/10");
    let blind = "Identifier,Status,Grade,Maximum Grade\nParticipant 8,Submitted,,10.00\n";
    assert_eq!(fill(&[("Participant_8_assignsubmission_file/a.sh", FULL)], blind, 2, "").1, "10");
}

#[test]
fn a_worksheet_in_any_language_keeps_its_locks_lateness_drafts_and_feedback() {
    let hand_ins = ["A_1", "B_2", "C_3"].map(|name| format!("{name}_assignsubmission_file/a.sh"));
    let hand_ins = hand_ins.each_ref().map(|path| (path.as_str(), FULL));
    let dutch = "Identificatie,Volledige naam,Status,Cijfer,Maximumcijfer,Kan gewijzigd worden,Gewijzigd (cijfer),Tekstvak
Deelnemer 1,A,Ingestuurd - 3 uren laat,,10,Ja,-,
Deelnemer 2,B,Ingestuurd - Beoordeeld,6,10,Nee,-,
Deelnemer 3,C,Concept (nog niet ingestuurd),,10,Ja,-,
";
    let unknown = dutch.replace("Ja", "Tak").replace("Nee", "Nie").replace(",10,", ",10.00,");
    for sheet in [dutch, &unknown] {
        let (reply, cells) = fill(&hand_ins, sheet, 3, "--late-penalty 50%");
        reply.prints(
            1,
            &["B (2): the grade in row 3 is locked", "C (3): it is a draft that was never submitted"],
        );
        assert_eq!(cells, "5/6/10");
        assert!(fill(&hand_ins, sheet, 7, "").1.starts_with("Autograder: accepted"));
    }
    fill(&hand_ins, &dutch.replace("Status", "Staða"), 3, "--late-penalty 50%").0.error(2, &["who was late"]);
    let scale = dutch.replace(",10,", ",\"Matig\nGoed\",");
    fill(&hand_ins, &scale, 3, "--max-points 2").0.error(2, &["graded on a scale"]);
}

#[test]
fn canvas_numbers_that_are_no_users_fill_no_row() {
    let sheet = format!("{CANVAS}\"Lee, Ann\",50121,A,\n\"Ray, Bob\",12,A,\n");
    let (reply, cells) = fill(&[("anon_50121_7001_a.sh", FULL)], &sheet, 3, "");
    reply.prints(1, &["anonymous grading"]);
    assert_eq!(cells, "10//");

    let (reply, cells) = fill(&[("pair_12_50121_7001_a.sh", FULL)], &sheet, 3, "");
    reply.prints(1, &["the file's name fits rows 3 and 4"]);
    assert_eq!(cells, "10//");
    let sure = [("pair_304_50121_7001_a.sh", FULL), ("raybob_12_7002_2026_a.sh", PART)];
    assert_eq!(fill(&sure, &sheet, 3, "").1, "10/10/4");
}

#[test]
fn what_a_teacher_typed_stays_or_is_named() {
    let hand_ins = ["ann", "bob", "cy", "di"].map(|name| format!("{name}/a.sh"));
    let hand_ins = hand_ins.each_ref().map(|path| (path.as_str(), PART));
    let sheet = "id,grade\nann,exempt\nbob,8 (oral)\ncy,9\ndi,-\n";
    let (reply, cells) = fill(&hand_ins, sheet, 1, "");
    reply.prints(
        1,
        &["ann: the grade in row 2 is excused", "row 3 is \"8 (oral)\"", "replaced (1)\n  cy: 9 -> 4"],
    );
    assert_eq!(cells, "exempt/8 (oral)/4/4");

    let (reply, _) =
        fill(&[("ann/a.sh", FULL), ("419000000017/a.sh", FULL)], "id,grade\nann,\n4.19E+11,\n", 1, "");
    reply.prints(1, &["row 3 has the id \"4.19E+11\", which a spreadsheet has rounded"]);
}

#[test]
fn a_mark_from_other_tests_stays_out_of_the_sheet() {
    let desk = quick_desk();
    desk.write("in/ann/a.sh", FULL)
        .write("later/bob/a.sh", FULL)
        .write("sheet.csv", "id,grade\nann,\nbob,\n");
    let grade = |download: &str| desk.judge(&format!("grade stairs {download} --out out --sheet sheet.csv"));
    grade("in").prints(0, &[]);
    grade("later").prints(0, &[]);
    assert_eq!(desk.read("out/sheet.csv"), "id,grade\nann,10\nbob,10\n");

    desk.write("stairs/testdata/left/a.in", BOARD);
    grade("later").prints(1, &["ann: the mark is from an earlier run, and may be out of date"]);
    assert_eq!(desk.read("out/sheet.csv"), "id,grade\nann,\nbob,10\n");

    desk.edit("config.toml", "['sh', '{", "['no-such-shell', '{");
    grade("later").prints(3, &["bob: the mark is from an earlier run"]);
    assert_eq!(
        (desk.read("out/sheet.csv"), scores(&desk)),
        ("id,grade\nann,\nbob,\n".into(), "ann=10 bob=10".into())
    );
}
