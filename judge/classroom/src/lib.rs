//! Grades a class: from a course platform's download to the sheet of marks that is uploaded to it.
//!
//! [`grade`] finds each student's hand-in, judges those that have changed since the last run, and writes the
//! marks, the pages and the filled sheet into one folder. What is wrong with one hand-in never stops the others.

/// A regular expression that is compiled once.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("it is valid"));
        &*REGEX
    }};
}

mod download;
mod grade;
mod grader;
mod json;
mod mark;
mod names;
mod publish;
mod request;
mod set;
mod sheet;
mod store;
mod student;
mod summary;

pub use judge_marks::Moment;

pub use self::download::platform::Platform;
pub use self::grade::{grade, with_kept_marks};
pub use self::request::Request;
pub use self::set::grade_set;
pub use self::sheet::roster::Roster;
pub use self::summary::{FilledSheet, Graded, SetSummary, Summary, Work};
