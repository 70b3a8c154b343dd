//! What each platform's file names say of a hand-in.

use std::collections::BTreeMap;

use super::{Student, d2l};
use crate::Moment;

/// The way in which a download is laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Platform {
    /// Canvas.
    Canvas,
    /// Moodle.
    Moodle,
    /// Blackboard Learn.
    Blackboard,
    /// D2L Brightspace.
    D2l,
    /// Gradescope.
    Gradescope,
    /// A folder, a file or an archive for each student, named after them.
    Plain,
}

/// What the name of a file or folder at the top of a download says.
#[derive(Debug, Clone, Default)]
pub(super) struct Claim {
    pub(super) student: Student,
    pub(super) late: bool,
    /// The same for all files of one attempt.
    pub(super) attempt: String,
    pub(super) time: Option<Moment>,
    /// Greater for a later upload within an attempt; 0 where that is not known.
    pub(super) order: u64,
    /// Its name within the hand-in. It is empty for the folder that holds the hand-in.
    pub(super) file: String,
}

impl Platform {
    /// All of them, those with the most telling names first.
    pub const ALL: &[Self] =
        &[Self::Moodle, Self::Blackboard, Self::D2l, Self::Gradescope, Self::Canvas, Self::Plain];

    /// Its name on the command line and in JSON.
    pub fn id(self) -> &'static str {
        self.names().0
    }

    /// Its name for people.
    pub fn name(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Canvas => ("canvas", "Canvas"),
            Self::Moodle => ("moodle", "Moodle"),
            Self::Blackboard => ("blackboard", "Blackboard"),
            Self::D2l => ("d2l", "D2L Brightspace"),
            Self::Gradescope => ("gradescope", "Gradescope"),
            Self::Plain => ("plain", "a folder or file per student"),
        }
    }

    /// Whether most of these names, each with whether it is a folder's, are this platform's.
    pub(super) fn fits(self, tops: &BTreeMap<&str, bool>) -> bool {
        let mut names = BTreeMap::new();
        let mut claimed = 0;
        let mut others = 0;
        for (top, &is_folder) in tops {
            let Some(Claim { student, .. }) = self.claim(top, is_folder) else {
                others += usize::from(Self::Plain.claim(top, is_folder).is_some());
                continue;
            };
            claimed += 1;
            // In `ann_2026_03_solve.c` and `bob_2026_03_solve.c`, the number is no user's id.
            if *names.entry(student.id).or_insert(student.name.clone()) != student.name
                && self == Self::Canvas
            {
                return false;
            }
        }
        claimed > 0 && claimed >= others
    }

    pub(super) fn claim(self, top: &str, is_folder: bool) -> Option<Claim> {
        match self {
            Self::Canvas => canvas(top),
            Self::Moodle => moodle(top),
            Self::Blackboard => blackboard(top),
            Self::D2l => d2l(top),
            Self::Gradescope => {
                let id = regex!(r"^submission_(\d+)$").captures(top).filter(|_| is_folder)?;
                Some(Claim::of(&id[1], top, ""))
            }
            Self::Plain => plain(top, is_folder),
        }
    }
}

impl Claim {
    fn of(id: &str, name: &str, file: &str) -> Self {
        let name = if name.trim().is_empty() { id } else { name.trim() };
        let student = Student::new(id, name);
        Self { student, file: file.to_owned(), ..Self::default() }
    }
}

/// `okaforlina_LATE_48213_9920417_solve.c`: the user's id, and then the file's.
fn canvas(top: &str) -> Option<Claim> {
    let parts = regex!(
        r"(?s)^(?:(.*?)_)??(?:(LATE|late)_)?(?:anon_([A-Za-z0-9]+)|(\d+))_(?:(\d+)_(.+)|((?:text|link)\.html))$"
    )
    .captures(top)?;
    let part = |group: usize| parts.get(group).map(|part| part.as_str());
    let mut claim = Claim::of(part(3).or(part(4))?, part(1).unwrap_or_default(), part(6).or(part(7))?);
    claim.late = part(2).is_some();
    claim.order = part(5).and_then(|id| id.parse().ok()).unwrap_or(0);
    claim.student.is_anonymous = part(3).is_some();

    // In `team_7_48213_9920417_a.c`, either the group's name ends in a number or the file's starts with one.
    let shifted = regex!(r"(?s)^(?:(\d+)_(.+)|((?:text|link)\.html))$").captures(part(6).unwrap_or_default());
    if let (Some(name), Some(first), Some(second), Some(shifted)) = (part(1), part(4), part(5), shifted)
        && !claim.late
    {
        let file = shifted.get(2).or(shifted.get(3))?.as_str();
        if first.len() <= 2 && second.len() > 2 {
            claim = Claim::of(second, &format!("{name}_{first}"), file);
            claim.order = shifted.get(1).and_then(|id| id.as_str().parse().ok()).unwrap_or(0);
        }
        claim.student.other_id = Some(if claim.student.id == first { second } else { first }.to_owned());
    }
    Some(claim)
}

/// `Lina Okafor_310577_assignsubmission_file`, as a folder or before `_solve.c`.
fn moodle(top: &str) -> Option<Claim> {
    let parts = regex!(r"(?s)^(.+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?$").captures(top)?;
    let part = |group: usize| parts.get(group).map(|part| part.as_str());
    Some(Claim::of(part(2).or(part(1))?, &parts[1], part(3).unwrap_or_default()))
}

/// `Lab 3_lokafor_attempt_2026-03-02-09-12-44_solve.c`. The id is still the assignment's name and the user's,
/// and a receipt has no file.
fn blackboard(top: &str) -> Option<Claim> {
    let parts = regex!(r"(?s)^(.+?_.+?)_[^_]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))$").captures(top)?;
    let numbers: Vec<u32> = parts[2].split('-').flat_map(str::parse).collect();
    let claim = Claim::of(&parts[1], "", parts.get(3).map_or("", |file| file.as_str()));
    Some(Claim { attempt: parts[2].to_owned(), time: Moment::new(numbers.try_into().ok()?), ..claim })
}

/// `52114-880231 - Lina Okafor - Mar 2, 2026 912 AM`, as a folder or before ` - solve.c`. Some sites put a
/// student number before the name, and leave out the date.
fn d2l(top: &str) -> Option<Claim> {
    let parts = regex!(r"(?s)^(\d+)-\d+(?:(?: - |[ _-])([A-Za-z]{0,2}\d+))? - (.+)$").captures(top)?;
    let rest: Vec<&str> = parts[3].split(" - ").collect();
    let is_date = |part: &&str| {
        d2l::moment(part).is_some() || regex!(r"\b20\d\d\b.* \d\d?[:_]?\d\d\D{0,6}$").is_match(part)
    };
    let mut claim = match rest.iter().skip(1).position(is_date).map(|at| at + 1) {
        Some(date) => Claim {
            attempt: rest[date].to_owned(),
            time: d2l::moment(rest[date]),
            ..Claim::of(&parts[1], &rest[..date].join(" - "), &rest[date + 1..].join(" - "))
        },
        None => Claim::of(&parts[1], rest[0], &rest[1..].join(" - ")),
    };
    claim.student.aliases.extend(parts.get(2).map(|number| number.as_str().to_owned()));
    Some(claim)
}

/// The teacher's own notes and sheets are nobody's.
fn plain(top: &str, is_folder: bool) -> Option<Claim> {
    if is_folder {
        return Some(Claim::of(top, top, ""));
    } else if regex!(r"(?i)^(?:readme(?:\..*)?|makefile|index\.html|.*\.(?:csv|tsv|xlsx?|md|toml|yml))$")
        .is_match(top)
    {
        return None;
    }
    let ending = regex!(r"(?i)(?:\.tar\.\w+|\.(?:c|cpp|java|js|py|rs)\.txt|\.[\w+]+)$").find(top);
    let id = &top[..ending.map_or(top.len(), |ending| ending.start())];
    Some(Claim::of(id, id, top))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Platform::*;
    use super::*;

    #[test]
    fn names_give_the_student_and_the_file() {
        let table = [
            (Canvas, "vandijkbram_LATE_48277_9920533_1_2_a b.c", "48277|vandijkbram|1_2_a b.c|true"),
            (Canvas, "LATE_anon_k3Zp9_9920600_a.c", "k3Zp9|k3Zp9|a.c|true"),
            (Canvas, "team_7_48213_9920417_a.c", "48213|team_7|a.c|false"),
            (Canvas, "okafor--lina_48213_text.html", "48213|okafor--lina|text.html|false"),
            (Moodle, "Lina Okafor_310577_assignsubmission_file_", "310577|Lina Okafor||false"),
            (Moodle, "Participant_7_assignsubmission_file_my_1.c", "7|Participant|my_1.c|false"),
            (Moodle, "Default group_assignsubmission_file", "Default group|Default group||false"),
            (
                D2l,
                "5-88 - Ann - Lee - Mar 2, 2026 1205 PM - a - final.zip",
                "5|Ann - Lee|a - final.zip|false",
            ),
            (D2l, "5-88 - 0042117 - Ann Lee - a.c", "5|Ann Lee|a.c|false"),
            (Plain, "ann.lee.tar.gz", "ann.lee|ann.lee|ann.lee.tar.gz|false"),
            (Plain, "ann.lee.py.txt", "ann.lee|ann.lee|ann.lee.py.txt|false"),
        ];
        for (platform, top, expected) in table {
            let Claim { student, file, late, .. } = platform.claim(top, false).unwrap();
            assert_eq!(format!("{}|{}|{file}|{late}", student.id, student.name), expected);
        }
    }

    #[test]
    fn a_number_that_everyone_has_is_not_an_id() {
        assert!(!Canvas.fits(&[("ann_2026_03_solve.c", false), ("bob_2026_03_solve.c", false)].into()));
        assert!(Canvas.fits(&[("ann_2026_03_solve.c", false), ("bob_2027_04_solve.c", false)].into()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_file_name_leaves_the_student_alone(file in "([a-zé0-9_. -]|_7_8_| - |_LATE_){0,12}\\.c") {
            let tops = [
                (Canvas, "annlee_42_9_"),
                (Moodle, "Ann Lee_42_assignsubmission_file_"),
                (D2l, "42-88 - Ann Lee - Mar 2, 2026 912 AM - "),
            ];
            for (platform, prefix) in tops {
                let claim = platform.claim(&format!("{prefix}{file}"), false).unwrap();
                prop_assert_eq!((claim.student.id.as_str(), &claim.file, claim.late), ("42", &file, false));
            }
        }
    }
}
