//! Each student's best submission to a problem.

use judge_engine::internal::OpenProblem;

use crate::db::{Database, DbResult, row, values};

row! {
    /// All of the submission's fields are null for a student who has none with a mark.
    pub(crate) struct Best {
        pub(crate) user: String,
        pub(crate) full_name: String,
        /// This many submissions wait for their first result, or met a failure of the judge.
        pub(crate) unmarked: i64,
        /// This many submissions have a mark, and wait to be judged again.
        pub(crate) waiting: i64,
        pub(crate) submission: Option<i64>,
        pub(crate) verdict: Option<String>,
        pub(crate) score: Option<f64>,
        pub(crate) max_score: Option<f64>,
        pub(crate) full_score: Option<f64>,
        pub(crate) merit: Option<f64>,
        /// The problem has changed since the mark was given.
        pub(crate) is_outdated: bool,
    }
}

/// Sorts the best submission first. Marks of two revisions are compared by their share of full marks. If that is
/// equal or there are no full marks, a current mark wins, then the higher merit, and then the earlier submission.
/// `$4` is the problem's current terms, and `$5` the merit of a submission that earned nothing.
const ORDER: &str = "merit > $5 DESC,
    CASE WHEN merit > $5 AND full_score > 0 THEN merit / full_score ELSE 0 END DESC,
    terms = $4 DESC, merit DESC, id";

impl Database {
    /// Finds the best submission up to the time `until`, of one account or else of every student. Submissions to
    /// assignments do not count, and members of courses are left out unless they have a mark from before they joined.
    pub(crate) fn best(&self, opened: &OpenProblem, until: i64, account: Option<i64>) -> DbResult<Vec<Best>> {
        let own = "FROM submissions WHERE account = accounts.id AND problem = $1 AND created <= $2 AND assignment IS NULL";
        let first = |terms: &str, order: &str| {
            format!("(SELECT id {own} AND merit IS NOT NULL AND terms {terms} ORDER BY {order} LIMIT 1)")
        };
        // The index gives the best current mark at once. It finds the older ones only as two ranges.
        let candidates =
            [first("= $4", "merit DESC, id"), first("< $4", ORDER), first("> $4", ORDER)].join(", ");
        let sql = format!(
            "SELECT name, full_name, (SELECT count(*) {own} AND merit IS NULL), COALESCE(queued.number, 0),
                 best.id, verdict, score, max_score, full_score, merit, COALESCE(terms <> $4, false)
             FROM accounts
             LEFT JOIN submissions AS best
                 ON best.id = (SELECT id FROM submissions WHERE id IN ({candidates}) ORDER BY {ORDER} LIMIT 1)
             LEFT JOIN (SELECT account, count(*) AS number FROM queue CROSS JOIN submissions
                        WHERE id = submission AND queue.problem = $1 AND created <= $2 AND merit IS NOT NULL
                            AND assignment IS NULL
                        GROUP BY account) AS queued ON queued.account = accounts.id
             WHERE accounts.id = $3 OR ($3 IS NULL AND role = 'student' AND (
                 NOT EXISTS (SELECT 1 FROM members WHERE members.account = accounts.id)
                 OR EXISTS (SELECT 1 FROM submissions
                            WHERE account = accounts.id AND merit IS NOT NULL AND assignment IS NULL)))"
        );
        self.read(&sql, values![opened.problem().id(), until, account, opened.terms(), Some(f64::MIN)])
    }

    /// Finds the id of a user's latest submission to a problem, apart from those to assignments.
    pub(crate) fn latest(&self, problem: &str, user: &str) -> DbResult<Option<i64>> {
        let sql = "SELECT id FROM submissions
                   WHERE account = (SELECT id FROM accounts WHERE name = $2) AND problem = $1 AND assignment IS NULL
                   ORDER BY id DESC LIMIT 1";
        Ok(self.read(sql, values![problem, user])?.pop())
    }

    /// Lists the problems that students have submitted to, and that the server does not have.
    pub(crate) fn missing_problems(&self) -> DbResult<Vec<String>> {
        // This steps through the index from one problem to the next, where DISTINCT would read every submission.
        let sql = "WITH RECURSIVE used (problem) AS (
                       SELECT min(problem) FROM submissions WHERE assignment IS NULL
                       UNION ALL SELECT (SELECT min(problem) FROM submissions
                                         WHERE problem > used.problem AND assignment IS NULL)
                       FROM used WHERE problem IS NOT NULL)
                   SELECT problem FROM used
                   WHERE problem NOT IN (SELECT id FROM problems) AND EXISTS (
                       SELECT 1 FROM submissions JOIN accounts ON accounts.id = account
                       WHERE problem = used.problem AND role = 'student' AND assignment IS NULL)
                   ORDER BY problem";
        self.read(sql, &[])
    }
}
