//! Files and hand-ins that cannot be compared, and the limits.

use super::*;

/// Makes a file of zeros that takes no room on the disk.
fn write_sparse(desk: &Desk, name: &str, bytes: u64) {
    let path = desk.write(name, "").path(name);
    std::fs::File::options().write(true).open(path).unwrap().set_len(bytes).unwrap();
}

/// A zip in which the last file is said to have `bytes`, and has none. Reading it would show that it is damaged.
fn zip_stating(entries: &[(&str, &str)], bytes: u32) -> Vec<u8> {
    const SIZE_OFFSET: usize = 24;
    let mut zip = zipped(entries);
    let header = zip.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
    zip[header + SIZE_OFFSET..][..4].copy_from_slice(&bytes.to_le_bytes());
    zip
}

#[test]
fn what_cannot_be_compared_is_named_and_stops_nothing() {
    let desk = class_desk();
    write_sparse(&desk, "class/bob/table.c", 1 << 40);
    write_sparse(&desk, "class/bob/video.mp4", 1 << 40);
    write_sparse(&desk, "class/dee.c", 1 << 30);
    desk.write("class/eve.zip", zip_stating(&[("a.c", PRIMES), ("huge.c", "")], 1 << 30));
    desk.write("class/fay.zip", &zipped(&[("a.c", SORT)])[..60]).write("class/gus/report.pdf", "%PDF");
    desk.write("class/cy/tool.c", b"\x7fELF\0\0\0\x01".repeat(50));

    let document = similar(&desk, "class --out out");
    assert_eq!(files(&document), ["ann: ann.c", "bob: main.c", "cy: cy.c", "eve: eve/a.c"]);
    let mut first = pairs(&document)[..2].to_vec();
    first.sort();
    assert_eq!(first, ["ann+bob", "cy+eve"]);
    let expected = [
        "fay|-|fay.zip is damaged",
        "gus|-|no source file in a known language, only report.pdf",
        "bob|table.c|it is",
        "cy|tool.c|it is",
        "dee|dee.c|it is",
        "eve|eve/huge.c|it is",
    ];
    assert_has(&left_out(&document), &expected);
    assert_eq!(left_out(&document).lines().count(), expected.len());
    assert_has(&desk.read("out/similar.html"), &["table.c", "fay could not be read: fay.zip is damaged"]);
    desk.judge("similar class")
        .prints(0, &["Not compared (6)", "bob: table.c: it is", "gus: no source file"]);
}

#[test]
fn fewer_than_two_hand_ins_give_no_pairs() {
    let desk = Desk::new();
    desk.write("class/ann.c", SORT).write("class/bob.pdf", "%PDF");
    assert_eq!(pairs(&similar(&desk, "class --out out")), [""; 0]);
    desk.judge("similar class").prints(0, &["1 hand-in\n", "Fewer than two hand-ins could be compared"]);
}

#[test]
fn a_class_past_a_limit_is_refused() {
    let desk = Desk::new();
    for number in 0..520 {
        write_sparse(&desk, &format!("large/s{}/{number}.c", number % 40), 512 << 10);
    }
    desk.judge("similar large").error(2, &["large: one comparison takes at most 256 MiB of sources"]);

    let mut many = zip::ZipWriter::new(std::fs::File::create(desk.path("many.zip")).unwrap());
    for number in 0..=10_000 {
        many.add_directory(format!("s{number}"), zip::write::SimpleFileOptions::default()).unwrap();
    }
    many.finish().unwrap();
    desk.judge("similar many.zip").error(2, &["many.zip: one comparison takes at most 10000 hand-ins"]);
}

#[test]
fn wrong_paths_are_the_callers_mistake() {
    let desk = class_desk();
    desk.judge("similar nowhere").error(2, &["nowhere: no such file or folder"]);
    desk.judge("similar class --out class/ann.c").error(2, &["class/ann.c: is not a folder"]);
}
