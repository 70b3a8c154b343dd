//! A class of 200 from each platform, from the download to the sheet.

use super::class::{Files, Student, class};
use super::*;

/// How a platform lays a class out.
struct Platform {
    name: &'static str,
    id: fn(&Student) -> String,
    /// The path of a file, which is of the earlier attempt if the flag is set. `None` where the platform keeps
    /// only the latest.
    path: fn(&Student, &str, bool) -> Option<String>,
    extras: fn(&[Student]) -> Files,
    /// The top of its sheet, and a student's row with these cells for the grade and the feedback.
    top: &'static str,
    row: fn(&Student, &str, &str) -> String,
    options: &'static str,
    knows_lateness: bool,
}

fn day(student: &Student, is_earlier: bool) -> u32 {
    if is_earlier { 1 } else { 2 + u32::from(student.is_late) }
}

const CANVAS: Platform = Platform {
    name: "canvas",
    id: |student| (48_000 + student.number).to_string(),
    path: |student, file, is_earlier| {
        let name = format!("{}{}", student.last, student.first).to_lowercase().replace(' ', "");
        let late = if student.is_late { "_LATE" } else { "" };
        let file =
            if student.earlier.is_some() && !is_earlier { file.replace(".c", "-1.c") } else { file.into() };
        Some(format!("{name}{late}_{}_{}_{file}", 48_000 + student.number, 99_999 + u32::from(!is_earlier)))
    },
    extras: |_| Vec::new(),
    top: "\u{feff}Student,ID,SIS User ID,Section,Lab 3 (77120),Current Score\n    Points Possible,,,,10.00,(read only)\n",
    row: |student, grade, _| {
        let Student { last, first, number, .. } = student;
        format!("\"{last}, {first}\",{},{},CS1,{grade},71.50\n", 48_000 + number, 48_202 - number)
    },
    options: "",
    knows_lateness: true,
};

const MOODLE: Platform = Platform {
    name: "moodle",
    id: |student| (310_000 + student.number).to_string(),
    path: |student, file, is_earlier| {
        let joint = ["/", "_/", "_"][student.number % 3];
        (!is_earlier).then(|| {
            format!("{}_{}_assignsubmission_file{joint}{file}", student.name(), 310_000 + student.number)
        })
    },
    extras: |_| Vec::new(),
    top: "\u{feff}Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\",\"Feedback comments\"\r\n",
    row: |student, grade, feedback| {
        let status =
            if student.is_late { "Submitted for grading - 12 mins late" } else { "Submitted for grading" };
        let feedback = if feedback.is_empty() { String::new() } else { format!("\"{feedback}\"") };
        format!(
            "\"Participant {}\",\"{}\",\"{status}\",{grade},10.00,-,{feedback}\r\n",
            310_000 + student.number,
            student.name()
        )
    },
    options: "",
    knows_lateness: true,
};

const BLACKBOARD: Platform = Platform {
    name: "blackboard",
    id: |student| format!("s_{}", student.number),
    path: |student, file, is_earlier| {
        let file = file.replace(' ', "20");
        Some(format!(
            "Lab_3_s_{}_attempt_2026-03-0{}-09-12-44_{file}",
            student.number,
            day(student, is_earlier)
        ))
    },
    extras: |class| {
        let receipt = |student: &Student| {
            let stem =
                format!("Lab_3_s_{}_attempt_2026-03-0{}-09-12-44", student.number, day(student, false));
            let pair = |(file, _): &(String, _)| {
                format!("\tOriginal filename: {file}\n\tFilename: {stem}_{}\n\n", file.replace(' ', "20"))
            };
            let files: String = student.files.iter().map(pair).collect();
            let text = format!(
                "Name: {} (s_{})\nAssignment: Lab_3\n\nFiles:\n{files}",
                student.name(),
                student.number
            );
            (format!("{stem}.txt"), text.into())
        };
        class[..200].iter().map(receipt).collect()
    },
    top: "\"Username\"\t\"Total [Total Pts: up to 10 Score] |7\"\t\"Lab_3 [Total Pts: 10 Score] |550183\"\t\"Feedback to Learner\"\r\n",
    row: |student, grade, feedback| {
        format!("\"s_{}\"\t\"\"\t\"{grade}\"\t\"{feedback}\"\r\n", student.number)
    },
    options: "--due 2026-03-02",
    knows_lateness: true,
};

const D2L: Platform = Platform {
    name: "d2l",
    id: |student| (52_000 + student.number).to_string(),
    path: |student, file, is_earlier| {
        let time = if is_earlier {
            "Feb 28, 2026 1159 PM".into()
        } else {
            format!("Mar {}, 2026 912 AM", day(student, false))
        };
        let joint = ["/", " - "][student.number % 2];
        Some(format!("{}-880231 - {} - {time}{joint}{file}", 52_000 + student.number, student.name()))
    },
    extras: |_| vec![("index.html".into(), "<html>".into())],
    top: "OrgDefinedId,Last Name,First Name,Lab 3 Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\r\n",
    // One number in eight is by chance another student's in the download.
    row: |student, grade, _| {
        format!("#{:07},{},{},{grade},#\r\n", 51_000 + 8 * student.number, student.last, student.first)
    },
    options: "--due 2026-03-02 --match 52000=0051000 --match 52001=0051008",
    knows_lateness: true,
};

const GRADESCOPE: Platform = Platform {
    name: "gradescope",
    id: |student| format!("{:07}", student.number),
    path: |student, file, is_earlier| {
        Some(format!(
            "assignment_44_export/submission_{}/{file}",
            9000 - 2 * student.number + usize::from(is_earlier)
        ))
    },
    extras: |class| {
        let entry = |student: &Student, is_earlier: bool| {
            let name = student.name();
            let number = student.number;
            let day = day(student, is_earlier);
            format!(
                "submission_{}:\n  :submitters:\n  - :name: {name}\n    :sid: '{number:07}'\n    :email: s{number}@example.edu\n  \
                 :created_at: 2026-03-0{day} 17:12:44.120000000 Z\n  :results:\n    output: |+\n      text\n\n{}",
                9000 - 2 * number + usize::from(is_earlier),
                if number.is_multiple_of(50) { "...\n" } else { "" },
            )
        };
        let entries = class.iter().map(|student| entry(student, false) + &entry(student, true));
        vec![(
            "assignment_44_export/submission_metadata.yml".into(),
            format!("---\n{}", entries.collect::<String>()).into(),
        )]
    },
    top: "First Name,Last Name,SID,Email,Total Score,Max Points,Lateness (H:M:S)\n",
    row: |student, grade, _| {
        let Student { first, last, number, is_late, .. } = student;
        format!("{first},{last},{number},s{number}@example.edu,{grade},10.0,0{}:00:00\n", u8::from(*is_late))
    },
    options: "",
    knows_lateness: true,
};

const FOLDERS: Platform = Platform {
    name: "plain",
    id: |student| format!("{} {}", student.name(), student.number),
    path: |student, file, is_earlier| {
        (!is_earlier).then(|| format!("lab 3/{} {}/{file}", student.name(), student.number))
    },
    extras: |_| vec![("lab 3/.DS_Store".into(), vec![0]), ("__MACOSX/lab 3/._x".into(), vec![0])],
    top: "name;id;Grade;Max points\n",
    row: |student, grade, _| format!("{0};{0} {1};{grade};10\n", student.name(), student.number),
    options: "",
    knows_lateness: false,
};

const FILES: Platform = Platform {
    name: "plain",
    id: |student| format!("student-{}", student.number),
    path: |student, file, is_earlier| {
        let (_, ending) = file.split_once('.').unwrap();
        (!is_earlier).then(|| format!("student-{}.{ending}", student.number))
    },
    extras: |_| Vec::new(),
    top: "email,grade,max_score\n",
    row: |student, grade, _| format!("Student-{}@example.edu,{grade},10\n", student.number),
    ..FOLDERS
};

fn gets_the_known_marks(platform: &Platform, mut class: Vec<Student>) {
    let mut files = (platform.extras)(&class);
    for student in &class {
        let earlier = student.earlier.iter().map(|bytes| ("solve.c", bytes, true));
        for (name, bytes, is_earlier) in
            student.files.iter().map(|(name, bytes)| (&**name, bytes, false)).chain(earlier)
        {
            files.extend((platform.path)(student, name, is_earlier).map(|path| (path, bytes.clone())));
        }
    }
    let sheet = |is_filled: bool| {
        let row = |student: &Student| match student.mark.filter(|_| is_filled) {
            None => (platform.row)(student, "", ""),
            Some((verdict, score)) => {
                let words = match verdict {
                    "AC" => "accepted",
                    "PA" => "partly accepted",
                    "WA" => "wrong answer",
                    "RE" => "run-time error",
                    _ => "compile error",
                };
                let feedback = format!("Autograder: {words}, {} of 50 tests passed.", score / 2);
                (platform.row)(student, &(score / 10).to_string(), &feedback)
            }
        };
        let text = platform.top.to_owned() + &class.iter().map(row).collect::<String>();
        if platform.name == "blackboard" {
            ways_of_saving(&text.replace('\r', "")).swap_remove(2)
        } else {
            text.into()
        }
    };
    let desk = Desk::new();
    desk.write("in/download.zip", zipped(&files)).write("in/export.csv", sheet(false));
    files.iter().for_each(|(path, bytes)| _ = desk.write(&format!("in/unpacked/{path}"), bytes));
    let before = snapshot(&desk, "in");

    let grade = |download: &str| {
        let reply = desk.judge(&format!(
            "grade cube in/{download} --out out --sheet in/export.csv --json {}",
            platform.options
        ));
        assert_eq!((reply.status, &reply.json()["platform"]), (0, &platform.name.into()), "{reply:?}");
        reply.json()
    };
    assert_eq!(grade("download.zip")["ignored"], serde_json::json!([]));
    let filled = std::fs::read(desk.path("out/export.csv")).unwrap();
    let expected = sheet(true);
    assert!(filled == expected, "{}", String::from_utf8_lossy(&filled));

    class.truncate(200);
    let grades = grades(&desk);
    assert_eq!(grades.len(), 200);
    for student in &class {
        let row = &grades[&(platform.id)(student)];
        let (verdict, score) =
            student.mark.map_or(("", String::new()), |(verdict, score)| (verdict, score.to_string()));
        let late = if student.is_late && platform.knows_lateness { "yes" } else { "" };
        assert_eq!(
            [&row["verdict"], &row["score"], &row["max_score"], &row["late"]],
            [verdict, &score, "100", late],
            "{row:?}"
        );
        assert_eq!(
            row["one-move"],
            student.mark.map_or(String::new(), |(_, score)| score.min(20).to_string())
        );
        assert!(student.mark.is_some() || row["note"].starts_with("not judged: "), "{row:?}");
        assert!(platform.name == "plain" || row["name"].contains(&student.first), "{row:?}");
    }
    assert_eq!(snapshot(&desk, "out/feedback").len(), 200);

    // Unpacked, it is the same class.
    let works = column(&grade("unpacked")["students"], "work");
    assert!(works.as_array().unwrap().iter().all(|work| work == "unchanged" || work == "refused"), "{works}");
    assert_eq!(works.as_array().unwrap().len(), 200);
    assert!(snapshot(&desk, "in") == before);
}

#[test]
fn canvas() {
    gets_the_known_marks(&CANVAS, class());
}

#[test]
fn moodle() {
    gets_the_known_marks(&MOODLE, class());
}

#[test]
fn blackboard() {
    gets_the_known_marks(&BLACKBOARD, class());
}

#[test]
fn d2l() {
    gets_the_known_marks(&D2L, class());
}

#[test]
fn gradescope() {
    gets_the_known_marks(&GRADESCOPE, class());
}

#[test]
fn a_folder_per_student() {
    gets_the_known_marks(&FOLDERS, class());
}

#[test]
fn a_file_per_student() {
    let mut class = class();
    // A file under a name of its own is compiled anew, so most hand in a zip.
    for student in class[..200].iter_mut().filter(|student| student.files.len() > 1 || student.number % 7 > 0)
    {
        student.files = vec![("all.zip".to_owned(), zipped(&student.files))];
    }
    gets_the_known_marks(&FILES, class);
}
