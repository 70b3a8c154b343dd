//! The course platforms. Each has a module that reads its downloads, and this file says which rule is whose.

mod blackboard;
mod canvas;
mod d2l;
pub(crate) mod github;
mod gradescope;
pub(crate) mod moodle;
mod plain;
pub(crate) mod status;
pub(crate) mod upload;

use std::collections::BTreeMap;

use self::upload::{Listing, ReturnName, Upload};
use crate::table::headings::{
    FEEDBACK, FULL_NAMES, GITHUB_USER, GRADES, Headings, IDS, NAME_PARTS, REPOSITORY, is_among, normalised,
};
use crate::table::{Table, number};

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
    /// GitHub Classroom.
    GitHubClassroom,
}

impl Platform {
    /// All platforms, in the order in which a download is tried: the most distinctive file names come first.
    pub const ALL: &[Self] = &[
        Self::Moodle,
        Self::Blackboard,
        Self::D2l,
        Self::Gradescope,
        Self::Canvas,
        Self::GitHubClassroom,
        Self::Plain,
    ];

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
            Self::GitHubClassroom => ("github", "GitHub Classroom"),
            Self::Plain => ("plain", "a folder or file per student"),
        }
    }

    /// Reads the name of a file or folder at the top of a download. It gives `None` if that is no student's.
    pub(crate) fn read_name(self, top: &str, is_folder: bool) -> Option<Upload> {
        match self {
            Self::Canvas => canvas::read_name(top),
            Self::Moodle => moodle::read_name(top),
            Self::Blackboard => blackboard::read_name(top),
            Self::D2l => d2l::read_name(top),
            Self::Gradescope => gradescope::read_name(top, is_folder),
            Self::GitHubClassroom => github::read_name(top, is_folder),
            Self::Plain => plain::read_name(top, is_folder),
        }
    }

    /// Reads the files that the platform itself has added to a download. `folder` is the name of the folder that holds
    /// the hand-ins, and `roster` is what the sheet says about GitHub's users.
    pub(crate) fn read_extras(
        self,
        listing: &mut Listing,
        folder: &str,
        roster: &github::Roster,
    ) -> Result<(), String> {
        match self {
            Self::GitHubClassroom => github::find_owners(listing, folder, roster)?,
            Self::Blackboard => blackboard::read_receipts(listing),
            Self::D2l => d2l::skip_contents(listing),
            Self::Gradescope => gradescope::read_metadata(listing)?,
            _ => {}
        }
        Ok(())
    }

    /// Whether the ids in its downloads mean nothing on any other platform.
    pub(crate) fn has_private_ids(self) -> bool {
        matches!(self, Self::Canvas | Self::Moodle | Self::D2l | Self::GitHubClassroom)
    }

    /// The platforms that take a zip of feedback attach it to what was handed in.
    pub(crate) fn return_name_without_hand_in(self) -> ReturnName {
        if matches!(self, Self::Canvas | Self::Moodle | Self::D2l) {
            ReturnName::Unknown
        } else {
            ReturnName::Any
        }
    }

    /// Whether most of these names are this platform's. Each comes with whether it is a folder's.
    pub(crate) fn fits(self, tops: &BTreeMap<&str, bool>) -> bool {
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

/// What differs between the sheets. A platform that is not named is treated like a teacher's own sheet.
impl Platform {
    /// The platform whose headings are in this row, if it has any known headings.
    pub(crate) fn of_sheet(table: &Table, row: usize) -> Option<Self> {
        let headings = Headings::new(table, row);
        let has = |known: &str| headings.first(known).is_some();
        let has_like = |pattern: &regex_lite::Regex| headings.first_like(pattern).is_some();
        let is_translated = moodle::has_translated_headings(table, row) && !has(GRADES) && !has(FULL_NAMES);
        Some(match () {
            () if has_like(regex!(r"\| ?\d+$")) && has(IDS) => Self::Blackboard,
            () if has_like(regex!(r"points grade\b|^end of line indicator$")) => Self::D2l,
            () if has("id") && has("sis user id,sis login id") => Self::Canvas,
            () if has("id") && has_like(regex!(r"\(\d+\)$")) => Self::Canvas,
            () if has("id") && has("student") && has("section") => Self::Canvas,
            () if has("total score") && has("max points") && has(IDS) => Self::Gradescope,
            () if has(GITHUB_USER) && (has("identifier") || has(REPOSITORY)) => Self::GitHubClassroom,
            () if has("identifier") || is_translated => Self::Moodle,
            () if has(IDS) || has(FULL_NAMES) || has(NAME_PARTS) => Self::Plain,
            () => return None,
        })
    }

    /// The columns that have the ids of the platform's own downloads.
    pub(crate) fn own_id_columns(self, headings: &Headings) -> Vec<usize> {
        match self {
            Self::Canvas => headings.all("id"),
            Self::Moodle => vec![headings.first("identifier").unwrap_or(0)],
            Self::GitHubClassroom => headings.all(GITHUB_USER),
            _ => headings.all(IDS),
        }
    }

    /// Whether a `column` could take grades. `points` is its cell in the row of maxima, and `maxima` the column of
    /// maxima.
    pub(crate) fn takes_grades(
        self,
        headings: &Headings,
        column: usize,
        points: &str,
        maxima: Option<usize>,
    ) -> bool {
        let text = &headings.normalised[column];
        match self {
            Self::Canvas if normalised(points).contains("read only") => false,
            Self::Canvas => regex!(r"\(\d+\)$").is_match(text) || number::parse(points).is_ok(),
            Self::Blackboard => regex!(r"\| ?\d+$").is_match(text) && !text.contains(": up to "),
            Self::D2l => regex!(r"points grade\b").is_match(text),
            Self::Moodle if headings.first(GRADES).is_none() => maxima == Some(column + 1),
            _ => is_among(GRADES, text),
        }
    }

    /// The column for the feedback that goes with the column `grade`.
    pub(crate) fn feedback_column(self, headings: &Headings, grade: usize) -> Option<usize> {
        match self {
            // Blackboard has one after each column of grades.
            Self::Blackboard => {
                let grades =
                    (0..headings.written.len()).filter(|&column| headings.written[column].contains('|'));
                let next = grades.clone().find(|&column| column > grade).unwrap_or(usize::MAX);
                let is_only = grades.count() == 1;
                let all = headings.all("feedback to learner,feedback to user");
                all.into_iter().find(|column| is_only || (grade..next).contains(column))
            }
            Self::Moodle => moodle::feedback_column(headings),
            Self::Plain | Self::GitHubClassroom => headings.first(FEEDBACK),
            _ => None,
        }
    }

    /// The column that says how late a hand-in was, with a number other than 0 if it was.
    pub(crate) fn lateness_column(self, headings: &Headings) -> Option<usize> {
        headings.first_like(regex!("^lateness")).filter(|_| self == Self::Gradescope)
    }

    /// Whether a grade cell holds nothing that a teacher has put there.
    pub(crate) fn is_ungraded(self, cell: &str) -> bool {
        // Blackboard writes words such as "Needs Grading" in the teacher's language. A typed letter grade is shorter.
        let is_blackboards = self == Self::Blackboard
            && regex!(r"^[^\d=]{7,}(?:\([\d.,]+\))?$").is_match(cell)
            && !is_excused(cell);
        is_blackboards
            || regex!(r"(?i)^(?:[-–—]*|needs (?:grading|marking)|not graded|ungraded)$").is_match(cell)
    }
}

pub(crate) fn is_excused(cell: &str) -> bool {
    regex!(r"(?i)^(?:ex$|excus|exempt|exent|dispens|entschuldigt|befreit|vrijgesteld|esonerat|isent)")
        .is_match(cell)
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
