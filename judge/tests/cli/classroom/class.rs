//! A made-up class of 200, whose marks for `cube` are known by construction.

use crate::support::*;

pub(super) type Files = Vec<(String, Vec<u8>)>;

pub(super) struct Student {
    pub(super) number: usize,
    pub(super) first: String,
    pub(super) last: String,
    pub(super) is_late: bool,
    /// Empty for a student who is only on the roster.
    pub(super) files: Files,
    /// An attempt before the one that counts, which would earn another mark.
    pub(super) earlier: Option<Vec<u8>>,
    /// `None` for a hand-in that cannot be judged.
    pub(super) mark: Option<(&'static str, u32)>,
}

impl Student {
    pub(super) fn name(&self) -> String {
        format!("{} {}", self.first, self.last)
    }
}

fn example(name: &str) -> Vec<u8> {
    std::fs::read(checkout().join("problems/cube/submissions").join(name)).unwrap()
}

/// Students 0 and 1 have the same name. The last three hand nothing in.
pub(super) fn class() -> Vec<Student> {
    let [right, part, wrong, broken] =
        ["AC/solve.c", "PA/one_move.c", "WA/backwards.c", "CE/missing_semicolon.c"].map(example);
    let full = Some(("AC", 100));
    let fifth = Some(("PA", 20));
    let inner =
        zipped(&[("lab/solve.c", &part), ("__MACOSX/lab/._solve.c", &broken), ("lab/solve.c~", &broken)]);
    let utf16 = ways_of_saving(str::from_utf8(&right).unwrap()).swap_remove(2);
    let kinds = [
        (vec![("solve.c", right.clone())], full),
        (vec![("solve.c", part.clone())], fifth),
        (vec![("my solution é.c", wrong)], Some(("WA", 0))),
        (vec![("solve.c", broken.clone())], Some(("CE", 0))),
        (vec![("solve-1.c", right.clone()), ("report.pdf", b"%PDF-1.7".to_vec())], full),
        (vec![("solve.c", utf16)], full),
        (vec![("lab.zip", zipped(&[("again.zip", inner)]))], fifth),
        (vec![("main.c", b"#include \"all.h\"\n".to_vec()), ("all-1.h", example("AC/whole.c"))], full),
        (vec![("solve.c.txt", part.clone())], fifth),
        (vec![("solve.c", example("RE/bad_face.c"))], Some(("RE", 0))),
        (vec![("report.pdf", b"%PDF-1.7".to_vec())], None),
        (vec![("one.c", right.clone()), ("two.c", [&right[..], b"int other;\n"].concat())], None),
        (vec![("lab.zip", zipped(&[("solve.c", &right)])[..60].to_vec())], None),
    ];
    let syllables =
        ["an", "bé", "cö", "da", "el", "fi", "gu", "ho", "iñ", "jo", "ka", "lu", "me", "no", "op"];
    let student = |number: usize| {
        let (files, mark) = kinds[number % kinds.len()].clone();
        let files = files.into_iter().filter(|_| number < 200).map(|(name, bytes)| (name.to_owned(), bytes));
        Student {
            number,
            first: format!("T{}", syllables[number.max(1) % 15]),
            last: format!("Van S{}", syllables[number / 15]),
            is_late: number % 7 == 3,
            files: files.collect(),
            earlier: (number % 26 == 13 || number % 26 == 14)
                .then(|| if number % 26 == 13 { &part } else { &right }.clone()),
            mark: mark.filter(|_| number < 200),
        }
    };
    (0..203).map(student).collect()
}
