//! The teams of an assignment. A student who is in none works alone.

use std::collections::HashMap;

use crate::db::{Database, DbResult, Mode, values};

/// This selects the accounts that work with account `$2` in assignment `$1`, and that account itself.
pub(super) const TEAM: &str = "SELECT CAST($2 AS BIGINT) UNION SELECT other.account FROM teammates AS own
    JOIN teammates AS other ON other.assignment = own.assignment AND other.team = own.team
    WHERE own.assignment = $1 AND own.account = $2";

impl Database {
    /// Lists the accounts of each team.
    pub(crate) fn teams(&self, assignment: i64) -> DbResult<Vec<Vec<i64>>> {
        let sql = "SELECT team, account FROM teammates WHERE assignment = $1 ORDER BY team, account";
        let rows: Vec<(i64, i64)> = self.read(sql, values![assignment])?;
        let teams = rows.chunk_by(|one, other| one.0 == other.0);
        Ok(teams.map(|team| team.iter().map(|(_, account)| *account).collect()).collect())
    }

    /// Maps the accounts that may be in the assignment's teams to their logins. They are the course's students, and
    /// those who were in a team when they were taken out of the course.
    pub(crate) fn possible_teammates(&self, course: i64, assignment: i64) -> DbResult<HashMap<i64, String>> {
        let sql = "SELECT id, name FROM accounts WHERE id IN (
                       SELECT account FROM members WHERE course = $1 AND role = 'student'
                       UNION SELECT account FROM teammates WHERE assignment = $2)";
        Ok(self.read(sql, values![course, assignment])?.into_iter().collect())
    }

    /// Lists the account and those that work with it.
    pub(crate) fn team_of(&self, assignment: i64, account: i64) -> DbResult<Vec<i64>> {
        self.read(&format!("{TEAM} ORDER BY 1"), values![assignment, account])
    }

    /// Lists the names of the account's team.
    pub(crate) fn names_in_team(&self, assignment: i64, account: i64) -> DbResult<Vec<String>> {
        let sql = format!(
            "SELECT COALESCE(NULLIF(full_name, ''), name) FROM accounts WHERE id IN ({TEAM}) ORDER BY 1"
        );
        self.read(&sql, values![assignment, account])
    }

    pub(crate) fn replace_teams(&self, assignment: i64, teams: &[Vec<i64>]) -> DbResult<()> {
        self.with(Mode::LongTransaction, |session| {
            session.run("DELETE FROM teammates WHERE assignment = $1", values![assignment])?;
            for (accounts, team) in teams.iter().zip(1i64..) {
                for &account in accounts {
                    let sql = "INSERT INTO teammates (assignment, account, team) VALUES ($1, $2, $3)";
                    session.run(sql, values![assignment, account, team])?;
                }
            }
            Ok(())
        })
    }
}
