//! GitHub Classroom's cloned repositories, its roster and its CSV of grades.

use super::*;

/// `lee` has no repository, and the last student has linked no account.
const ROSTER: &str = r#""identifier","github_username","github_id","name"
"Lee, Ann","ann-lee","11","al"
"s2","Ann-Wu","12","Ann Wu"
"ann-wu","lee","13",""
"s4","","",""
"#;

/// Writes a clone with this program into each of the folders.
fn desk_with(clones: &[(&str, &str)]) -> Desk {
    let desk = quick_desk();
    for (folder, program) in clones {
        desk.write(&format!("{folder}/solve.sh"), program)
            .write(&format!("{folder}/.git/HEAD"), "ref: main\n");
    }
    desk
}

#[test]
fn the_username_is_found_wherever_the_assignments_name_ends() {
    let table = [
        ("lab-1-submissions", "lab-1-", "lab-1-submissions"),
        ("in/lab-1-submissions", "lab-1-", "in"),
        ("Lab 1-03-02-2026-09-12-44", "", "."),
        ("in", "lab-1-", "in --sheet roster.csv"),
    ];
    for (folder, start, arguments) in table {
        let desk = desk_with(&[
            (&format!("{folder}/{start}ann-lee"), FULL),
            (&format!("{folder}/{start}ann-wu"), PART),
        ]);
        desk.write("roster.csv", ROSTER);
        let mut words = vec!["grade", "stairs", "--out", "out"];
        words.extend(if arguments == "." { vec![folder] } else { arguments.split(' ').collect() });
        desk.reply(desk.command(&words), "").prints(0, &["2 hand-ins (GitHub Classroom)"]);
        assert_eq!(scores(&desk), "ann-lee=10 ann-wu=4", "{folder}");
    }
}

#[test]
fn clones_are_known_by_their_github_folders_and_other_folders_stay_plain() {
    let desk = desk_with(&[("in/lab-1-ann-lee", FULL), ("in/lab-1-bob", PART), ("in/lab-1", NONE)]);
    desk.judge("grade stairs in --out plain").prints(0, &["3 hand-ins (a folder or file per student)"]);
    for clone in ["lab-1-ann-lee", "lab-1-bob", "lab-1-cy"] {
        desk.write(&format!("in/{clone}/.github/.keep"), "");
    }
    desk.judge("grade stairs in --out out")
        .prints(0, &["Ignored, as no student's (1)", "cy: not judged: the hand-in is empty"]);
    assert_eq!(scores(&desk), "ann-lee=10 bob=4 cy=");
    desk.write("own.csv", "id,grade\nlab-1-ann-lee,\nlab-1-bob,\n");
    desk.judge("grade stairs in --out out --sheet own.csv").prints(0, &["2 grades"]);

    desk.zip("plain.zip", &[("lab-1-ann/a.sh", FULL), ("lab-1-bob/a.sh", PART)]);
    desk.judge("grade stairs plain.zip --out out --prune").prints(0, &["a folder or file per student"]);
    assert_eq!(scores(&desk), "lab-1-ann=10 lab-1-bob=4");
    desk.judge("grade stairs plain.zip --out out --prune --platform github").prints(0, &["GitHub Classroom"]);
    assert_eq!(scores(&desk), "ann=10 bob=4");

    desk.zip("lab-1-submissions.zip", &[("lab-1-ann-lee/a.sh", FULL), ("lab-1-ann-lee/.github/b.sh", NONE)]);
    desk.judge("grade stairs lab-1-submissions.zip --out out --prune").prints(0, &["GitHub Classroom"]);
    assert_eq!(scores(&desk), "ann-lee=10");
}

#[test]
fn the_roster_gets_a_column_of_grades_and_no_mark_goes_to_a_similar_name() {
    let desk = desk_with(&[
        ("in/lab-ann-lee", FULL),
        ("in/lab-ann-wu", PART),
        ("in/lab-bo-lee", PART),
        ("in/lab-s4", FULL),
    ]);
    let reply = desk.write("roster.csv", ROSTER).judge("grade stairs in --out out --sheet roster.csv");
    reply.prints(1, &["bo-lee: the sheet has no row for this student", "s4: the sheet has no row"]);
    let filled = |ends: [&str; 5]| {
        String::from_iter(ROSTER.lines().zip(ends).map(|(row, end)| format!("{row},{end}\n")))
    };
    assert_eq!(desk.read("out/roster.csv"), filled(["grade", "10", "4", "", ""]));
    assert_eq!([&grades(&desk)["ann-lee"]["name"], &grades(&desk)["ann-wu"]["name"]], ["Lee, Ann", "Ann Wu"]);

    let options = "--match s4=s4 --match bo-lee=lee --max-points 5";
    desk.judge(&format!("grade stairs in --out out --sheet roster.csv {options}"))
        .prints(0, &["4 grades out of 5"]);
    assert_eq!(desk.read("out/roster.csv"), filled(["grade", "5", "2", "2", "5"]));
}

#[test]
fn each_member_of_a_team_gets_its_mark() {
    // GitHub leaves out the last cell of a student who has no team.
    let roster = "identifier,github_username,github_id,name,group_name\n\
        1,ann,1,,Équipe no_1!\n2,bob,2,,Équipe no_1!\n3,cy,3,,Ann\n4,di,4,\n";
    let desk = desk_with(&[("in/lab-equipe-no_1", FULL), ("in/lab-ann", PART)]);
    desk.write("roster.csv", roster)
        .judge("grade stairs in --out out --sheet roster.csv")
        .prints(0, &["3 grades"]);
    assert_eq!(scores(&desk), "ann=10 bob=10 cy=4");
    assert!(desk.read("out/roster.csv").ends_with("3,cy,3,,Ann,4\n4,di,4,,,\n"));
}

#[test]
fn the_csv_of_grades_names_each_repository() {
    let top = "github_username,roster_identifier,student_repository_name,points_awarded,points_available\n";
    let desk = desk_with(&[("lab-submissions/lab-ann-1", FULL), ("lab-submissions/lab-old-name", PART)]);
    desk.write("sheet.csv", format!("{top}ann,s1,lab-ann-1,0,20\nbob,s2,lab-old-name,0,20\n"));
    desk.judge("grade stairs lab-submissions --out out --sheet sheet.csv").prints(0, &["2 grades out of 20"]);
    assert_eq!(
        desk.read("out/sheet.csv"),
        format!("{top}ann,s1,lab-ann-1,20,20\nbob,s2,lab-old-name,8,20\n")
    );
}

#[test]
fn a_roster_beside_the_clones_leads_to_the_rows_of_another_platform() {
    let top = "Student,ID,SIS User ID,Section,Lab (7)\nPoints Possible,,,,10\n";
    let desk = desk_with(&[("in/lab-ann-lee", FULL), ("in/lab-ann-wu", PART)]);
    desk.write("sheet.csv", format!("{top}Ann Lee,1,s1,A,\nAnna Wu,2,s2,A,\n"));
    desk.write("in/classroom_roster.csv", &ways_of_saving(ROSTER)[4]);
    desk.judge("grade stairs in --out out --sheet sheet.csv").prints(0, &["2 grades"]);
    assert_eq!(desk.read("out/sheet.csv"), format!("{top}Ann Lee,1,s1,A,10\nAnna Wu,2,s2,A,4\n"));

    desk.write("in/classroom_roster.csv", "identifier,name\n");
    desk.judge("grade stairs in --out out")
        .error(2, &["classroom_roster.csv: it has no column `github_username`"]);
}
