//! The submissions to an assignment, as far as marks depend on them.

use std::collections::HashSet;

use super::teams::TEAM;
use crate::db::{Database, DbResult, row, values};

row! {
    /// All of these columns are in one index.
    #[derive(Clone, Copy)]
    pub(crate) struct StoredAttempt {
        pub(crate) id: i64,
        pub(crate) account: i64,
        pub(crate) created: i64,
        pub(crate) score: Option<f64>,
        pub(crate) full_score: Option<f64>,
        /// It holds several programs, so its student was asked to send it again and choose one.
        pub(crate) is_tie: bool,
    }
}

impl Database {
    /// Lists the submissions to one problem of an assignment, by one student's team or by everybody, in no order.
    pub(crate) fn attempts(
        &self,
        assignment: i64,
        problem: &str,
        student: Option<i64>,
    ) -> DbResult<Vec<StoredAttempt>> {
        let select =
            "SELECT id, account, created, score, full_score, is_tie FROM submissions WHERE assignment = $1";
        match student {
            Some(student) => {
                let sql = format!("{select} AND problem = $3 AND account IN ({TEAM})");
                self.read(&sql, values![assignment, student, problem])
            }
            None => self.read(&format!("{select} AND problem = $2"), values![assignment, problem]),
        }
    }

    /// Gives the ids of the submissions in the queue, by one student's team or by everybody.
    pub(crate) fn waiting_attempts(&self, assignment: i64, student: Option<i64>) -> DbResult<HashSet<i64>> {
        let select =
            "SELECT submission FROM queue CROSS JOIN submissions WHERE id = submission AND assignment = $1";
        let ids = match student {
            Some(student) => {
                self.read(&format!("{select} AND account IN ({TEAM})"), values![assignment, student])
            }
            None => self.read(select, values![assignment]),
        };
        Ok(HashSet::from_iter(ids?))
    }

    /// Counts the submissions that are not in the queue, and whose marks were given on other `terms`.
    pub(crate) fn outdated_attempts(&self, assignment: i64, problem: &str, terms: &str) -> DbResult<i64> {
        // The index finds other terms only as two ranges. The terms of a submission without a mark are empty.
        let count = |range: &str| {
            format!(
                "(SELECT count(*) FROM submissions WHERE assignment = $1 AND problem = $2 AND {range}
                  AND NOT EXISTS (SELECT 1 FROM queue WHERE submission = id))"
            )
        };
        let sql = format!("SELECT {} + {}", count("terms > '' AND terms < $3"), count("terms > $3"));
        Ok(self.read(&sql, values![assignment, problem, terms])?.pop().unwrap_or(0))
    }
}
