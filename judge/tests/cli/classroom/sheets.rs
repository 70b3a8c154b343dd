//! `--sheet`.

use super::*;

const CANVAS: &str = "Student,ID,Section,Lab 3 (77)\n    Points Possible,,,2.50\n\"Lée, Ann\",1001,A,@\nBob,1002,A,~\nCy,1003,A,\n";

/// Ann has full marks, and Bob two fifths and is late.
fn canvas_desk() -> Desk {
    let desk = quick_desk();
    desk.write("in/leeann_1001_1_a.sh", FULL).write("in/bob_LATE_1002_2_a.sh", PART);
    desk
}

fn grade(desk: &Desk, sheet: impl AsRef<[u8]>, options: &str) -> Reply {
    desk.write("sheet.csv", sheet).judge(&format!("grade stairs in --out out --sheet sheet.csv {options}"))
}

/// Fills the `template`, in which `@` and `~` are the cells that get these grades.
#[track_caller]
fn fills(desk: &Desk, template: &str, [first, second]: [&str; 2], options: &str) {
    grade(desk, template.replace(['@', '~'], ""), options).prints(0, &[]);
    assert_eq!(desk.read("out/sheet.csv"), template.replace('@', first).replace('~', second));
}

#[test]
fn only_the_grades_change_however_it_is_saved() {
    let desk = canvas_desk();
    let [empty, filled] = [["", ""], ["2.5", "1"]].map(|[ann, bob]| {
        let text = CANVAS.replace('@', ann).replace('~', bob);
        [ways_of_saving(&text), vec![text.chars().map(|letter| letter as u8).collect()]].concat()
    });
    for (empty, filled) in empty.into_iter().zip(filled) {
        grade(&desk, empty, "").prints(0, &["2 grades out of 2.5 in \"Lab 3 (77)\""]);
        assert_eq!(std::fs::read(desk.path("out/sheet.csv")).unwrap(), filled);
    }
    let semicolons = CANVAS.replace(',', ";");
    let table = [
        (format!("sep=;\n{}", semicolons.replace("2.50", "2,50")), "2,5"),
        (semicolons, "2.5"),
        (CANVAS.replace("Points Possible", "Mögliche Punkte"), "2.5"),
        (CANVAS.replace("2.50", "\"2,50\""), "\"2,5\""),
        (format!("Name,Lab 3\n\n{}\n\n", CANVAS.replace('\n', "\n\n")), "2.5"),
        (CANVAS.replace(",1001,", ", \"1,001\" ,").replace("1002", "001002.0").replace("ID", " id "), "2.5"),
        (CANVAS.replace(',', "\t").trim_end().to_owned(), "2.5"),
    ];
    for (template, ann) in table {
        fills(&desk, &template, [ann, "1"], "");
    }
    fills(&desk, CANVAS, ["20", "7.2"], "--max-points 20 --late-penalty 10%");
}

#[test]
fn an_ambiguous_column_or_maximum_is_a_message() {
    let desk = canvas_desk();
    let two = "Student,ID,Lab 2 (76),Lab 3 (77)\nPoints Possible,,5,20\nAnn,1001,3,@\nBob,1002,,~\n";
    let table: [(&[u8], &[&str]); 9] = [
        (two.as_bytes(), &["sheet.csv: 2 columns", "--column", "\"Lab 2 (76)\", \"Lab 3 (77)\""]),
        (b"Student,ID,Lab (7)\nAnn,1001,\n", &["states no maximum", "--max-points"]),
        (
            b"Student,ID,Lab (7)\nPoints Possible,,\"1,000\"\nAnn,1001,\n",
            &["\"1,000\" can be read in two ways"],
        ),
        (b"Student,ID,Lab (7)\nPoints Possible,,5\nBob,5,\n", &["none of the students"]),
        (b"Student,ID,Lab (7)\n\"Ann,1001,\n", &["sheet.csv: ", "row 2 is never closed"]),
        (b"a,b\n1,2\n", &["no row of headings"]),
        (&[b','; 3000], &["past the limit of 100000 rows and 2000 columns"]),
        (b"", &["no row of headings"]),
        (b"PK\x03\x04", &["workbook"]),
    ];
    for (sheet, words) in table {
        grade(&desk, sheet, "").error(2, words);
        assert!(!desk.path("out").exists());
    }
    grade(&desk, two, "--column 9").error(2, &["no column for grades called \"9\""]);
    fills(&desk, two, ["20", "8"], "--column lab_3");
    fills(&desk, two, ["20", "8"], "--column 77");
}

#[test]
fn an_ambiguous_student_stays_blank_until_the_teacher_says() {
    let desk = quick_desk();
    for (id, name, program) in
        [(1, "Ann Lee", FULL), (2, "Ann Lee", PART), (3, "Bob Ray", FULL), (4, "Cy Fox", FULL)]
    {
        desk.write(&format!("in/{id}-9 - {name} - Mar 2, 2026 912 AM/a.sh"), program);
    }
    let top = "Username,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator\n";
    let sheet =
        |[a, b, c]: [&str; 3]| format!("{top}#al1,Lee,Ann,{a},#\n#al2,Lee,Ann,{b},#\n#br,Ray,Bob,{c},#\n");
    let words = ["Ann Lee (1): ambiguous: rows 2 and 3", "--match 2=ID", "Cy Fox (4): the sheet has no row"];
    grade(&desk, sheet([""; 3]), "").prints(1, &words);
    assert_eq!(desk.read("out/sheet.csv"), sheet(["", "", "5"]));
    grade(&desk, sheet([""; 3]), "--match 1=al2 --match 2=al1").prints(1, &["Not entered in the sheet (1)"]);
    assert_eq!(desk.read("out/sheet.csv"), sheet(["2", "5", "5"]));

    grade(&desk, format!("{top}#al1,Lee,Ann,,#\n"), "")
        .prints(1, &["row 2 could also be that of Ann Lee (2)", "0 grades"]);
    grade(&desk, "Username,Lab Points Grade\n#al1,\n", "--max-points 5")
        .error(2, &["with first and last names"]);
}

#[test]
fn excused_grades_and_the_teachers_comments_stay() {
    let desk = canvas_desk();
    let sheet = CANVAS.replace('@', "EX").replace('~', "2").replace("Cy,1003,A,", "Cy,1003,A,1.5");
    grade(&desk, &sheet, "")
        .prints(1, &["1 in place of another grade", "Lée, Ann (1001): the grade in row 3 is excused"]);
    assert_eq!(desk.read("out/sheet.csv"), sheet.replace("A,2", "A,1"));

    let comment = |words: &str| {
        format!("id,grade,feedback\n1001,10,\"Neat, Ann! Autograder: {words} tests passed.\"\n")
    };
    grade(&desk, comment("wrong answer, 0 of 2") + "1002,,\n", "--late-penalty 50%").prints(0, &[]);
    let bob = "1002,2,\"Autograder: partly accepted, 1 of 2 tests passed. Late: 50% off.\"\n";
    assert_eq!(desk.read("out/sheet.csv"), comment("accepted, 2 of 2") + bob);
}

#[test]
fn a_translated_moodle_worksheet_with_groups() {
    let desk = quick_desk();
    desk.write("in/Team Reiher_11_assignsubmission_file/a.sh", FULL)
        .write("in/Team Eule_12_assignsubmission_file/a.sh", PART);
    let sheet = |[full, part]: [(&str, &str); 2]| {
        let row = |id: u32, status: &str, team: &str, (grade, feedback): (&str, &str)| {
            format!("Teilnehmer/in{id};Name {id};{status};Team {team};{grade};7,50;Ja;-;{feedback}\n")
        };
        "ID;Vollständiger Name;Status;Gruppe;Bewertung;Bestwertung;Änderbar;Zuletzt geändert;Feedback als Kommentar\n".to_owned()
            + &row(11, "Abgegeben - 3 Minuten zu spät", "Eule", part)
            + &row(12, "Abgegeben", "Reiher", full)
            + &row(13, "Abgegeben", "Reiher", full)
    };
    grade(&desk, sheet([("", ""); 2]), "").prints(0, &["3 grades out of 7.5"]);
    let cells = [
        ("7,5", "Autograder: accepted, 2 of 2 tests passed."),
        ("3", "Autograder: partly accepted, 1 of 2 tests passed."),
    ];
    assert_eq!(desk.read("out/sheet.csv"), sheet(cells));
    assert_eq!([&grades(&desk)["11"]["late"], &grades(&desk)["12"]["late"]], ["", "yes"]);
}

#[test]
fn scores_without_a_maximum_are_scaled_against_the_reference() {
    let desk = canvas_desk();
    desk.write("tiles/a.in", TILES)
        .write("tiles/a.ans", "\n")
        .write("sheet.csv", CANVAS.replace(['@', '~'], ""));
    let score = |moves: &str| {
        desk.write("moves", moves).judge("check sliding-tree tiles/a.in moves --json").json()["score"]
            .as_f64()
            .unwrap()
    };
    let best = desk.judge("solve sliding-tree tiles/a.in").stdout;
    let reference = score("");
    let better = score(&best);
    desk.write("in/leeann_1001_1_a.sh", format!("echo {best}"))
        .write("in/bob_LATE_1002_2_a.sh", format!("echo {best}"));
    let line = "grade sliding-tree in --data tiles --out out --sheet sheet.csv --max-points 100";
    desk.judge(&format!("{line} --late-penalty 10%")).prints(0, &[]);
    assert_eq!(desk.read("out/sheet.csv"), CANVAS.replace('@', "100").replace('~', "90"));
    assert_eq!(
        [&grades(&desk)["1001"]["score"], &grades(&desk)["1001"]["max_score"]],
        [&better.to_string(), ""]
    );

    desk.write("tiles/a.ans", &best).write("in/bob_LATE_1002_2_a.sh", "echo").judge(line).prints(0, &[]);
    let share = ((1e4 * reference / better).round() / 100.0).to_string();
    assert_eq!(desk.read("out/sheet.csv"), CANVAS.replace('@', "100").replace('~', &share));
}

#[test]
fn the_filled_sheet_never_takes_the_place_of_another_file() {
    let desk = canvas_desk();
    let empty = CANVAS.replace(['@', '~'], "");
    for (sheet, filled) in [("grades.csv", "out/upload/grades.csv"), ("out/mine.csv", "out/upload/mine.csv")]
    {
        desk.write(sheet, &empty)
            .judge(&format!("grade stairs in --out out --sheet {sheet}"))
            .prints(0, &[filled]);
        assert_eq!((desk.read(sheet), scores(&desk)), (empty.clone(), "1001=10 1002=4".to_owned()));
        assert_has(&desk.read(filled), &["1001,A,2.5"]);
    }
    desk.judge("grade stairs in --out . --sheet grades.csv").error(2, &["would be written over it"]);
}
