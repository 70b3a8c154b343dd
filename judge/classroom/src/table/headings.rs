//! A row of headings, and the headings that the judge knows.
//!
//! A list of known words has commas between them, and each is written as [`normalised`] would write it.

use super::Table;

pub(crate) const IDS: &str = "id,identifier,username,user name,user id,login,sid,student id,student number,\
    id number,sis user id,sis login id,integration id,orgdefinedid,org defined id,email,email address,\
    submission id,github username,student repository name";
pub(crate) const GITHUB_USER: &str = "github username";
pub(crate) const REPOSITORY: &str = "student repository name";
pub(crate) const FULL_NAMES: &str = "student,name,full name,fullname,student name,studentname";
pub(crate) const NAME_PARTS: &str = "first name,firstname,given name,last name,lastname,surname";
pub(crate) const GRADES: &str = "grade,score,mark,points,total score,points awarded";
pub(crate) const MAXIMA: &str = "maximum grade,max points,max score,maximum,points available";
pub(crate) const FEEDBACK: &str = "feedback,feedback comments,comment,comments";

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
    pub(crate) fn all(&self, known: &str) -> Vec<usize> {
        let is_known = |&column: &usize| known.split(',').any(|name| name == self.normalised[column]);
        (0..self.written.len()).filter(is_known).collect()
    }

    pub(crate) fn first(&self, known: &str) -> Option<usize> {
        self.all(known).first().copied()
    }

    pub(crate) fn first_like(&self, pattern: &regex_lite::Regex) -> Option<usize> {
        self.normalised.iter().position(|text| pattern.is_match(text))
    }
}

/// Whether a cell's text is one of the `known` words.
pub(crate) fn is_among(known: &str, text: &str) -> bool {
    let text = normalised(text);
    known.split(',').any(|word| word == text)
}

/// Writes a heading in lower case, and with single spaces between its words.
pub(crate) fn normalised(text: &str) -> String {
    text.to_lowercase().replace(['_', '-'], " ").split_whitespace().collect::<Vec<_>>().join(" ")
}
