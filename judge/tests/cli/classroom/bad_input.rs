//! What is refused for one student, what stops the run, and text that must stay text.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::*;

/// A zip of one file, with `bytes` put at this offset of its entry in the central directory.
fn patched(name: &str, offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut zip = zipped(&[(name, FULL)]);
    let entry = zip.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    zip[entry + offset..][..bytes.len()].copy_from_slice(bytes);
    zip
}

#[test]
fn a_bad_archive_is_refused_for_its_student_alone() {
    let desk = quick_desk();
    let mut link = zip::ZipWriter::new(Cursor::new(Vec::new()));
    link.add_symlink("a.sh", desk.path("secret.sh").to_str().unwrap(), SimpleFileOptions::default()).unwrap();
    let mut large = tar::Header::new_gnu();
    large.set_path(".git/large").unwrap();
    large.set_size(1 << 40);
    large.set_cksum();
    let mut wordy = tar::Builder::new(Vec::new());
    wordy.append_data(&mut tar::Header::new_gnu(), "n".repeat(1 << 20), &b""[..]).unwrap();
    let deep = (0..4).fold(zipped(&[("a.sh", FULL)]), |inner, _| zipped(&[("inner.zip", inner)]));
    let mut flood = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    (0..20_001).for_each(|number| flood.start_file(number.to_string(), stored).unwrap());
    flood.flush().unwrap();
    let table = [
        (
            "climbs.zip",
            zipped(&[("a.sh", FULL), ("../../.profile", "")]),
            "../../.profile leads out of its folder",
        ),
        (
            "absolute.zip",
            zipped(&[(desk.path("made.sh").to_str().unwrap(), FULL)]),
            "leads out of its folder",
        ),
        ("link.zip", link.finish().unwrap().into_inner(), "a.sh is a link"),
        ("encrypted.zip", patched("a.sh", 8, &[1]), "a.sh is encrypted"),
        ("checksum.zip", patched("a.sh", 16, &[0; 4]), "a.sh is damaged"),
        ("text.zip", FULL.into(), "text.zip is damaged"),
        ("nothing.zip", Vec::new(), "nothing.zip is damaged"),
        ("bomb.zip", patched("zeros", 24, &(1u32 << 30).to_le_bytes()), "expands past the limit of 256 MiB"),
        ("litter.tar", large.as_bytes().to_vec(), "expands past the limit of 256 MiB"),
        ("wordy.tar", wordy.into_inner().unwrap(), "a header is past the limit"),
        ("source.zip", patched("a.sh", 24, &(20u32 << 20).to_le_bytes()), "past the limit of 16 MiB"),
        ("deep.zip", deep, "nested past the limit of 4"),
        ("flood.zip", flood.finish().unwrap().into_inner(), "limit of 20000 files"),
        ("clash.zip", zipped(&[("a.sh", FULL), ("a.sh/b.sh", PART)]), "two entries are called"),
    ];
    let mut files: Vec<(&str, &[u8])> = table.iter().map(|(name, bytes, _)| (*name, &bytes[..])).collect();
    let outer = ["good.sh", "outer/a.sh", "outer/../../made.sh", "../made.sh"];
    files.extend(outer.map(|name| (name, FULL.as_bytes())));
    desk.write("secret.sh", FULL).write("in/class.zip", zipped(&files));

    desk.judge("grade stairs in/class.zip --out out")
        .prints(0, &["Without a mark (15)", "(1)\n  ../made.sh"]);
    let grades = grades(&desk);
    for (name, _, cause) in table.iter().chain([&("outer.", Vec::new(), "leads out")]) {
        let row = &grades[name.split_once('.').unwrap().0];
        assert!(row["score"].is_empty() && row["note"].contains(cause), "{row:?}");
    }
    assert_eq!((grades.len(), grades["good"]["score"].as_str()), (16, "10"));
    assert!(!desk.path("made.sh").exists() && !desk.path(".profile").exists());
}

#[test]
fn links_and_pipes_in_a_folder_are_not_opened() {
    let desk = quick_desk();
    desk.write("in/good/a.sh", FULL).write("in/file/notes.md", "").write("in/pipe/notes.md", "");
    std::os::unix::fs::symlink("../good/a.sh", desk.path("in/file/a.sh")).unwrap();
    std::os::unix::fs::symlink("good", desk.path("in/folder")).unwrap();
    rustix::fs::mkfifoat(rustix::fs::CWD, desk.path("in/pipe/a.sh"), rustix::fs::Mode::RWXU).unwrap();
    desk.judge("grade stairs in --out out")
        .prints(0, &["a.sh is a link", "folder is a link", "not an ordinary file"]);
    assert_eq!(scores(&desk), "file= folder= good=10 pipe=");
}

#[test]
fn a_mistake_in_the_request_is_found_before_anything_is_written() {
    let desk = quick_desk();
    desk.write("in/ann.sh", FULL)
        .write("none/README.md", "")
        .write("cut.zip", &zipped(&[("a.sh", FULL)])[..50]);
    let table: [(&str, &[&str]); 8] = [
        ("missing --out out", &["missing: no such file"]),
        ("none --out out", &["none: it holds no hand-ins, only README.md"]),
        ("cut.zip --out out", &["cut.zip: is neither a folder nor a zip"]),
        ("in --out out --platform moodle", &["as Moodle lays them out"]),
        ("in --out in", &["would be written over it"]),
        ("in --out cut.zip", &["cut.zip: is not a folder"]),
        ("in --out out --due 2026-03-02", &["does not say when ann"]),
        ("in --out out --late-penalty 0.1", &["like 10%"]),
    ];
    for (arguments, words) in table {
        desk.judge(&format!("grade stairs {arguments}")).error(2, words);
        assert!(!desk.path("out").exists() && snapshot(&desk, "in").len() == 1, "{arguments}");
    }
}

#[test]
fn results_among_the_hand_ins_are_no_student_and_out_of_reach() {
    let desk = quick_desk();
    let reads = |path: &str| format!("cat '{}' >/dev/null && echo R", desk.path(path).display());
    desk.write("in/ann.sh", FULL)
        .write("in/bob.sh", reads("in/ann.sh"))
        .write("in/cy.sh", reads("in/out/.judge/class.json"));
    for _ in 0..2 {
        let students = &desk.judge("grade stairs in --out in/out --json").json()["students"];
        assert_eq!(column(students, "score"), serde_json::json!([10, 0, 0]));
    }
}

#[test]
fn names_stay_text_in_the_terminal_the_spreadsheet_and_the_pages() {
    let desk = quick_desk();
    let names =
        ["=HYPERLINK(\"x\")", "a;@SUM(1)", "<img src=x onerror=alert(1)>", "red\x1b[31m\nline", "-2+3"];
    let files = names
        .iter()
        .enumerate()
        .map(|(id, name)| (format!("{name}_{id}_assignsubmission_file/{name}.pdf"), ""));
    desk.write("in.zip", zipped(&files.collect::<Vec<_>>()));
    let reply = desk.judge("grade stairs in.zip --out out");
    reply.prints(0, &["red\\x1b[31m\\nline (3)"]);

    let grades = grades(&desk);
    let shown = ["'=HYPERLINK(\"x\")", "a;'@SUM(1)", names[2], "red\\x1b[31m\\nline", "'-2+3"];
    assert_eq!(grades.values().map(|row| &row["name"]).collect::<Vec<_>>(), shown);
    let pages = snapshot(&desk, "out/feedback").into_values().map(|page| String::from_utf8(page).unwrap());
    let pages = pages.collect::<String>() + &desk.read("out/index.html");
    assert!(!pages.contains("<img") && !pages.contains('\x1b') && pages.contains("&lt;img src=x"));
}
