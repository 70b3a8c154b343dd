//! The accounts that someone sees on the pages. Courses do not see each other, so that depends on who is looking.

use super::accounts::{Caller, Role};
use crate::db::{Database, DbResult, row, values};
use crate::name_search::{NameSearch, folded};

/// `$1` is the viewer. They see themselves, the members of the courses that they teach, and those in no course.
/// A former member counts as a member here.
const VISIBLE: &str = "
    WITH ever_members AS NOT MATERIALIZED (
        SELECT account, course FROM members UNION ALL SELECT account, course FROM former_members)
    SELECT * FROM (
        SELECT id, name, full_name, role, (SELECT count(*) FROM tokens WHERE account = accounts.id) AS tokens,
            (SELECT count(*) FROM ever_members WHERE account = accounts.id) AS courses,
            (SELECT count(*) FROM ever_members AS own JOIN members AS staff ON staff.course = own.course
             WHERE own.account = accounts.id AND staff.account = $1 AND staff.role = 'teacher') AS taught,
            EXISTS (SELECT 1 FROM submissions WHERE account = accounts.id AND merit IS NOT NULL AND assignment IS NULL)
                AS has_service_marks
        FROM accounts) AS people
    WHERE (id = $1 OR taught > 0 OR courses = 0)";

row! {
    /// An account as one viewer has it.
    pub(crate) struct Person {
        pub(crate) id: i64,
        pub(crate) name: String,
        pub(crate) full_name: String,
        pub(crate) role: Role,
        pub(crate) tokens: i64,
        /// The account is in this many courses.
        pub(crate) courses: i64,
        /// The viewer teaches this many of them.
        pub(crate) taught: i64,
        /// The account has marks for submissions that belong to no course.
        pub(crate) has_service_marks: bool,
    }
}

impl Person {
    pub(crate) fn shown_name(&self) -> &str {
        shown_name(&self.name, &self.full_name)
    }
}

/// Gives the full name, or the account's name if there is none.
pub(crate) fn shown_name<'n>(name: &'n str, full_name: &'n str) -> &'n str {
    if full_name.is_empty() { name } else { full_name }
}

impl Database {
    /// Lists the people in the order of their shown names.
    pub(crate) fn people(&self, viewer: &Caller) -> DbResult<Vec<Person>> {
        let mut people: Vec<Person> = self.read(VISIBLE, values![viewer.id])?;
        people.sort_by_cached_key(|person| (folded(person.shown_name()), person.id));
        Ok(people)
    }

    /// Gives the ids of all accounts that the search finds, as a list in JSON.
    pub(super) fn found_ids(&self, search: &NameSearch) -> DbResult<String> {
        let all = self.read::<(i64, String, String)>("SELECT id, name, full_name FROM accounts", &[])?;
        let found = all.iter().filter(|(_, name, full_name)| search.finds(name, full_name));
        Ok(serde_json::Value::from_iter(found.map(|(id, ..)| *id)).to_string())
    }

    pub(crate) fn person(&self, viewer: &Caller, id: i64) -> DbResult<Option<Person>> {
        Ok(self.read(&format!("{VISIBLE} AND id = $2"), values![viewer.id, id])?.pop())
    }

    pub(crate) fn person_called(&self, viewer: &Caller, name: &str) -> DbResult<Option<Person>> {
        // PostgreSQL refuses a text with a null character, and no name has one.
        let name = name.replace('\0', "\n");
        Ok(self.read(&format!("{VISIBLE} AND name = $2"), values![viewer.id, &name])?.pop())
    }
}
