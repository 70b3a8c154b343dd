//! The course platforms. Each has a module here that reads its downloads, and a line in the lists below.

mod blackboard;
mod canvas;
mod d2l;
pub(super) mod format;
mod gradescope;
mod moodle;
mod plain;

use std::collections::BTreeMap;

use self::format::{Format, Upload};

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

impl Platform {
    /// All platforms, in the order in which a download is tried: the most distinctive file names come first.
    pub const ALL: &[Self] =
        &[Self::Moodle, Self::Blackboard, Self::D2l, Self::Gradescope, Self::Canvas, Self::Plain];

    /// Its name on the command line and in JSON.
    pub fn id(self) -> &'static str {
        self.format().id
    }

    /// Its name for people.
    pub fn name(self) -> &'static str {
        self.format().name
    }

    pub(crate) fn format(self) -> &'static Format {
        match self {
            Self::Canvas => &canvas::FORMAT,
            Self::Moodle => &moodle::FORMAT,
            Self::Blackboard => &blackboard::FORMAT,
            Self::D2l => &d2l::FORMAT,
            Self::Gradescope => &gradescope::FORMAT,
            Self::Plain => &plain::FORMAT,
        }
    }

    pub(super) fn read_name(self, top: &str, is_folder: bool) -> Option<Upload> {
        (self.format().read_name)(top, is_folder)
    }

    /// Whether most of these names are this platform's. Each comes with whether it is a folder's.
    pub(super) fn fits(self, tops: &BTreeMap<&str, bool>) -> bool {
        let mut names = BTreeMap::new();
        let mut own = 0;
        let mut others = 0;
        for (top, &is_folder) in tops {
            let Some(Upload { student, .. }) = self.read_name(top, is_folder) else {
                others += usize::from(Self::Plain.read_name(top, is_folder).is_some());
                continue;
            };
            own += 1;
            // In `ann_2026_03_solve.c` and `bob_2026_03_solve.c`, the number is no user's id.
            let known_name = names.entry(student.id).or_insert(student.name.clone());
            if self == Self::Canvas && *known_name != student.name {
                return false;
            }
        }
        own > 0 && own >= others
    }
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
            let Upload { student, file, late, .. } = platform.read_name(top, false).unwrap();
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
                let upload = platform.read_name(&format!("{prefix}{file}"), false).unwrap();
                prop_assert_eq!((upload.student.id.as_str(), &upload.file, upload.late), ("42", &file, false));
            }
        }
    }
}
