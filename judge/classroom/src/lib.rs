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
mod mark;

mod names;
mod publish;
mod set;
mod sheet;
mod store;
mod summary;

pub use self::download::Platform;
pub use self::grade::{Request, grade, with_kept_marks};
pub use self::set::{SetSummary, grade_set};
pub use self::sheet::Roster;
pub use self::summary::{FilledSheet, Graded, Summary, Work};
pub use judge_marks::Moment;

/// The first few `items`, and how many more there are.
fn some_of<T: AsRef<str>>(items: &[T], most: usize) -> String {
    let shown: Vec<&str> = items.iter().take(most).map(AsRef::as_ref).collect();
    match items.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
