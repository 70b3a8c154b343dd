//! Each student's best submission to a problem.

use crate::db::{Database, Lost, row, values};

row! {
    /// All of the submission's fields are null for a student who has none with a mark.
    pub(crate) struct Best {
        pub(crate) user: String,
        pub(crate) full_name: String,
        /// The submissions that wait for their first result, or that the judge failed on.
        pub(crate) unmarked: i64,
        pub(crate) submission: Option<i64>,
        pub(crate) verdict: Option<String>,
        pub(crate) score: Option<f64>,
        pub(crate) max_score: Option<f64>,
        pub(crate) full_score: Option<f64>,
        pub(crate) merit: Option<f64>,
    }
}

impl Database {
    /// For one account or else every student, of the submissions up to the time `until`.
    /// Of equal ones the first counts.
    pub(crate) fn best(&self, problem: &str, until: i64, account: Option<i64>) -> Result<Vec<Best>, Lost> {
        let own = "FROM submissions WHERE account = accounts.id AND problem = $1 AND created <= $2";
        let sql = format!(
            "SELECT name, full_name, (SELECT count(*) {own} AND merit IS NULL),
                 best.id, verdict, score, max_score, full_score, merit
             FROM accounts LEFT JOIN submissions AS best
                 ON best.id = (SELECT id {own} AND merit IS NOT NULL ORDER BY merit DESC, id LIMIT 1)
             WHERE accounts.id = $3 OR ($3 IS NULL AND role = 'student')"
        );
        self.read(&sql, values![problem, until, account])
    }
}
