//! `judge grade`.

mod adjustments;
mod bad_input;
mod class;
mod feedback;
mod github;
mod hand_ins;
mod host;
mod late;
mod platforms;
mod regrading;
mod rows;
mod secrets;
mod sets;
mod sheets;
mod workbooks;

use std::collections::BTreeMap;

use crate::support::*;

/// Programs for [`quick_desk`]'s problem that earn 10, 4 and 0 points.
const FULL: &str = "grep -q '@\\$' && echo R || echo L\n";
const PART: &str = "echo R\n";
const NONE: &str = "echo U\n";

const STAIRS: &str = r#"title = "Stairs"
validator = { builtin = "sokoban" }
groups = [{ name = "right", points = 4 }, { name = "left", points = 6 }]
"#;

/// A desk with the problem `stairs`, which has two tests, and a language that needs no compiler.
pub(crate) fn quick_desk() -> Desk {
    let desk = Desk::with_shell();
    desk.write("stairs/problem.toml", STAIRS)
        .write("stairs/testdata/right/sample.in", BOARD)
        .write("stairs/testdata/left/a.in", "#####\n#.$@#\n#####\n");
    desk
}

type Grades = BTreeMap<String, BTreeMap<String, String>>;

/// The rows of `out/grades.csv`, by their id.
#[track_caller]
fn grades(desk: &Desk) -> Grades {
    let text = desk.read("out/grades.csv");
    assert!(text.starts_with("id,name,verdict,score,max_score,late,note,"), "{text}");
    let rows: Vec<BTreeMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    let grades: Grades = rows.iter().map(|row| (row["id"].clone(), row.clone())).collect();
    assert_eq!(grades.len(), rows.len(), "an id is there twice");
    grades
}

/// `id=score` for each student, in the order of the ids.
#[track_caller]
fn scores(desk: &Desk) -> String {
    grades(desk).iter().map(|(id, row)| format!("{id}={}", row["score"])).collect::<Vec<_>>().join(" ")
}

/// Every file below `folder`, with its contents.
pub(crate) fn snapshot(desk: &Desk, folder: &str) -> BTreeMap<std::path::PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(desk.path(folder)).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.path().to_owned(), std::fs::read(file.path()).unwrap())).collect()
}

/// The texts of the files in a zip, by their names.
pub(crate) fn unzipped(path: &std::path::Path) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let files = archive.len();
    let read = |index| {
        let file = archive.by_index(index).unwrap();
        (file.name().unwrap().into_owned(), std::io::read_to_string(file).unwrap())
    };
    (0..files).map(read).collect()
}
