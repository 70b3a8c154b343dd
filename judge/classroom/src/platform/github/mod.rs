//! GitHub Classroom, whose download is a folder of cloned repositories.
//!
//! `gh classroom clone student-repos` makes `ASSIGNMENT-submissions/ASSIGNMENT-OWNER`, and Classroom Assistant makes
//! `TITLE-DATE-TIME/OWNER`. The owner is a user or a team. Its name may have hyphens, as the assignment's may, so one
//! repository's name does not tell where the assignment's ends. That is decided for the whole class.

mod roster;

use std::collections::BTreeSet;
use std::io::{self, Read};

pub(crate) use self::roster::Roster;
use super::plain;
use super::upload::{Listing, Upload};
use crate::container::{Kind, archive_stem};
use crate::student::Student;
use crate::table::limits::FILE_LIMIT;

/// What follows the assignment's name in that of the folder that `gh` makes.
pub(crate) const FOLDER_ENDING: &str = "-submissions";

/// A folder that may hold the repositories of a class.
pub(crate) struct Clones<'a> {
    /// The folder's own name.
    pub(crate) folder: &'a str,
    /// The names of the folders and archives in it.
    pub(crate) names: BTreeSet<String>,
    pub(crate) roster: &'a Roster,
}

impl Clones<'_> {
    /// Whether these are GitHub Classroom's. `with_github` is the number of them that have a `.github` folder.
    pub(crate) fn are_recognised(&self, with_github: usize) -> bool {
        let are_repositories = 2 * with_github > self.names.len();
        self.start_by_folder().is_some()
            || self.start_by_roster().is_some()
            || (are_repositories && self.shared_start().is_some())
    }

    /// What comes before the owner in each name. It is the assignment's name and a hyphen, or nothing.
    fn start(&self) -> &str {
        let known = self.start_by_folder().or_else(|| self.start_by_roster());
        known.or_else(|| self.shared_start()).unwrap_or_default()
    }

    fn start_by_folder(&self) -> Option<&str> {
        if is_assistants(self.folder) {
            return self.is_usual("").then_some("");
        }
        let start = &self.folder[..=self.folder.strip_suffix(FOLDER_ENDING)?.len()];
        self.is_usual(start).then_some(start)
    }

    /// Whether at least half of the names have this start. A student may have renamed their repository.
    fn is_usual(&self, start: &str) -> bool {
        let fitting = self.names.iter().filter(|name| name.starts_with(start)).count();
        fitting > 0 && 2 * fitting >= self.names.len()
    }

    /// The start that leaves the most names which are in the roster.
    fn start_by_roster(&self) -> Option<&str> {
        let mut listed = Vec::new();
        for name in &self.names {
            listed.extend(starts(name).filter(|start| self.roster.has_owner(&name[start.len()..])));
        }
        listed.sort_unstable();
        let commonest = listed.chunk_by(|a, b| a == b).rev().max_by_key(|same| same.len())?;
        let start = commonest[0];
        self.is_usual(start).then_some(start)
    }

    /// The longest start that all names have. The template's repository has the assignment's name alone.
    fn shared_start(&self) -> Option<&str> {
        let last = self.names.last().filter(|_| self.names.len() > 1)?;
        let is_shared = |start: &&str| self.names.iter().all(|name| format!("{name}-").starts_with(start));
        starts(last).filter(is_shared).last().filter(|start| !start.is_empty())
    }
}

/// Whether one of GitHub's tools would give this name to the folder of a class.
pub(crate) fn is_class_folder(name: &str) -> bool {
    name.ends_with(FOLDER_ENDING) || is_assistants(name)
}

fn is_assistants(folder: &str) -> bool {
    regex!(r"-\d\d-\d\d-\d{4}(?:-\d\d){3}$").is_match(folder)
}

/// All that could come before the owner in a repository's name, from the shortest to the longest.
fn starts(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once("").chain(name.match_indices('-').map(|(at, _)| &name[..=at]))
}

/// The id is still the repository's whole name, which [`find_owners`] replaces.
pub(super) fn read_name(top: &str, is_folder: bool) -> Option<Upload> {
    let is_archive = archive_stem(top).is_some();
    let upload = plain::read_name(top, is_folder).filter(|_| is_folder || is_archive)?;
    Some(Upload { attempt: top.to_owned(), ..upload })
}

/// Whether this file is the roster, under the name that GitHub gives it, or that a browser gives a second copy.
pub(crate) fn is_roster(name: &str) -> bool {
    regex!(r"^classroom_roster[^/]*\.csv$").is_match(name)
}

/// Gives each upload its student. A team's uploads are repeated for each member that the roster has. If the sheet is
/// no roster, one may lie beside the repositories.
pub(super) fn find_owners(listing: &mut Listing, folder: &str, sheet: &Roster) -> Result<(), String> {
    let beside = read_roster(listing)?;
    let roster = beside.as_ref().filter(|_| sheet.is_empty()).unwrap_or(sheet);
    let names = listing.uploads.iter().map(|(upload, _)| upload.student.id.clone()).collect();
    let clones = Clones { folder, names, roster };
    let start = clones.start();
    let owner = |name: &'_ str| name.strip_prefix(start).unwrap_or(name).to_owned();
    let are_teams = roster.are_teams(&Vec::from_iter(clones.names.iter().map(|name| owner(name))));

    for (upload, entry) in std::mem::take(&mut listing.uploads) {
        let repository = &upload.student.id;
        let owner = owner(repository);
        if owner.is_empty() || start.strip_suffix('-') == Some(repository) {
            listing.ignored.insert(format!("{}{}", listing.prefix, upload.attempt));
            continue;
        }
        let mut students = roster.students(repository, &owner, are_teams);
        if students.is_empty() {
            // A teacher's own list may have the repositories' names.
            students.push(Student { aliases: vec![repository.clone()], ..Student::new(&owner, &owner) });
        }
        for mut student in students {
            // In the roster itself the user's name is enough, and an identifier could be another user's name.
            if !sheet.is_empty() {
                student.aliases.clear();
            }
            listing.uploads.push((Upload { student, ..upload.clone() }, entry.clone()));
        }
    }
    Ok(())
}

fn read_roster(
    Listing { container, prefix, others, ignored, .. }: &mut Listing,
) -> Result<Option<Roster>, String> {
    let files = others.iter().filter(|entry| entry.kind == Kind::File);
    let mut rosters = files.filter(|entry| entry.path.strip_prefix(&**prefix).is_some_and(is_roster));
    let Some(entry) = rosters.next() else { return Ok(None) };
    if let Some(other) = rosters.next() {
        return Err(format!("it has two rosters, {} and {}; remove one", entry.path, other.path));
    }
    let read = |reader: &mut dyn Read| {
        let mut bytes = Vec::new();
        reader.take(FILE_LIMIT.as_u64() + 1).read_to_end(&mut bytes)?;
        Roster::parse(bytes).map_err(io::Error::other)
    };
    let roster = container.read(entry, read).map_err(|error| format!("{}: {error}", entry.path))?;
    ignored.remove(&entry.path);
    Ok(Some(roster))
}
