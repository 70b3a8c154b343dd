//! A row of headings, and the headings that the judge knows.

use super::Table;

/// Headings are compared as [`normalised`] writes them.
pub(crate) const IDS: [&str; 20] = [
    "id",
    "identifier",
    "username",
    "user name",
    "user id",
    "login",
    "sid",
    "student id",
    "student number",
    "id number",
    "sis user id",
    "sis login id",
    "integration id",
    "orgdefinedid",
    "org defined id",
    "email",
    "email address",
    "submission id",
    "github username",
    "student repository name",
];
pub(crate) const FULL_NAMES: [&str; 4] = ["student", "name", "full name", "student name"];
pub(crate) const NAME_PARTS: [&str; 6] =
    ["first name", "firstname", "given name", "last name", "lastname", "surname"];
pub(crate) const GRADES: [&str; 6] = ["grade", "score", "mark", "points", "total score", "points awarded"];
pub(crate) const MAXIMA: [&str; 5] =
    ["maximum grade", "max points", "max score", "maximum", "points available"];
pub(crate) const FEEDBACK: [&str; 4] = ["feedback", "feedback comments", "comment", "comments"];

pub(crate) struct Headings {
    /// Messages quote the headings as the sheet has them.
    pub(crate) written: Vec<String>,
    pub(crate) normalised: Vec<String>,
}

impl Headings {
    pub(crate) fn new(table: &Table, row: usize) -> Self {
        let written = table.row(row);
        Self { normalised: written.iter().map(|text| normalised(text)).collect(), written }
    }

    /// The columns that have any of these headings, from left to right.
    pub(crate) fn all(&self, names: &[&str]) -> Vec<usize> {
        (0..self.written.len()).filter(|&column| names.contains(&&*self.normalised[column])).collect()
    }

    pub(crate) fn first(&self, names: &[&str]) -> Option<usize> {
        self.all(names).first().copied()
    }

    pub(crate) fn first_like(&self, pattern: &regex_lite::Regex) -> Option<usize> {
        self.normalised.iter().position(|text| pattern.is_match(text))
    }
}

/// A heading in lower case, and with single spaces between its words.
pub(crate) fn normalised(text: &str) -> String {
    text.to_lowercase().replace(['_', '-'], " ").split_whitespace().collect::<Vec<_>>().join(" ")
}
