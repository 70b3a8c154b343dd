//! Whose each repository is, from GitHub Classroom's roster, its CSV of grades, or any list with `github_username`.

use std::collections::BTreeMap;
use std::path::Path;

use crate::names::slug;
use crate::student::Student;
use crate::table::headings::{FULL_NAMES, GITHUB_USER, Headings, REPOSITORY};
use crate::table::limits::check_size;
use crate::table::{Table, Text, read_file};

/// The students who have one key, each under their user's name in lower case.
type Index = BTreeMap<String, BTreeMap<String, Student>>;

/// The students who have linked an account. A student's id is their user's name, and the alias is the identifier
/// that the teacher has given them.
#[derive(Default)]
pub(crate) struct Roster {
    by_user: Index,
    by_team: Index,
    by_repository: Index,
}

impl Roster {
    /// The roster is empty if the sheet is none. A sheet that cannot be read is reported when it is opened as a sheet.
    pub(crate) fn of_sheet(sheet: Option<&Path>) -> Self {
        sheet.and_then(|path| Self::parse(read_file(path).ok()?).ok()).unwrap_or_default()
    }

    pub(super) fn parse(bytes: Vec<u8>) -> Result<Self, String> {
        check_size(&bytes)?;
        let top_row = |table: &Table| {
            (0..table.height()).find(|&row| Headings::new(table, row).first(GITHUB_USER).is_some())
        };
        let text = Text::new(bytes, |table| top_row(table).is_some())?;
        let starts = text.starts();
        let found = starts.iter().flatten().find_map(|start| Some((start, top_row(start)?)));
        let (start, top) = found.ok_or("it has no column `github_username`")?;
        Ok(Self::of_table(&text.table(start.separator, usize::MAX)?, top))
    }

    fn of_table(table: &Table, top: usize) -> Self {
        let headings = Headings::new(table, top);
        let columns = [GITHUB_USER, "identifier,roster identifier", FULL_NAMES, "group name", REPOSITORY];
        let columns = columns.map(|known| headings.first(known));
        let mut roster = Self::default();
        for row in top + 1..table.height() {
            let [user, identifier, name, team, repository] =
                columns.map(|column| column.map(|column| table.cell(row, column)).unwrap_or_default());
            let mut student = Student::new(&user, best_name(&user, &identifier, &name));
            student.aliases.extend((!identifier.is_empty()).then_some(identifier));
            let keys = [
                (&mut roster.by_user, user.to_lowercase()),
                (&mut roster.by_team, team_key(&team)),
                (&mut roster.by_repository, repository.to_lowercase()),
            ];
            for (index, key) in keys.into_iter().filter(|(_, key)| !key.is_empty() && !user.is_empty()) {
                index.entry(key).or_default().insert(user.to_lowercase(), student.clone());
            }
        }
        roster
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_user.is_empty()
    }

    /// Whether a user or a team has this name.
    pub(super) fn has_owner(&self, owner: &str) -> bool {
        self.by_user.contains_key(&owner.to_lowercase()) || self.by_team.contains_key(&team_key(owner))
    }

    /// Whether these are the owners in a group assignment. A team may be named after one of its members.
    pub(super) fn are_teams(&self, owners: &[String]) -> bool {
        let teams = owners.iter().filter(|owner| self.by_team.contains_key(&team_key(owner)));
        let users = owners.iter().filter(|owner| self.by_user.contains_key(&owner.to_lowercase()));
        teams.count() >= users.count()
    }

    /// The students whose work is in this repository.
    pub(super) fn students(&self, repository: &str, owner: &str, is_team: bool) -> Vec<Student> {
        let owners = if is_team {
            self.by_team.get(&team_key(owner))
        } else {
            self.by_user.get(&owner.to_lowercase())
        };
        let found = self.by_repository.get(&repository.to_lowercase()).or(owners);
        let mut students: Vec<Student> = found.into_iter().flat_map(BTreeMap::values).cloned().collect();
        // The id is then the same with and without a roster.
        for student in students.iter_mut().filter(|student| student.id.eq_ignore_ascii_case(owner)) {
            owner.clone_into(&mut student.id);
        }
        students
    }
}

/// The `name` is that of the student's own profile, so an identifier of several words is more likely their real one.
fn best_name<'n>(user: &'n str, identifier: &'n str, name: &'n str) -> &'n str {
    let names = if identifier.contains(' ') { [identifier, name] } else { [name, identifier] };
    names.into_iter().find(|name| !name.is_empty()).unwrap_or(user)
}

/// A team's name as it is in that of its repository: `Team Ünï_2!` becomes `team-uni_2`.
fn team_key(name: &str) -> String {
    Vec::from_iter(name.split('_').map(slug)).join("_")
}
