//! Where each assignment's marks go at the platform, and what has become of each of them.

use std::collections::HashMap;
use std::time::Duration;

use crate::db::{Database, DbResult, Mode, row, values};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Score {
    pub(crate) points: f64,
    pub(crate) maximum: f64,
}

row! {
    /// What the platform last accepted for one student in one assignment, and how the attempts since then have ended.
    #[derive(Clone, Default)]
    pub(crate) struct ScoreRecord {
        pub(crate) line_item: Option<String>,
        points: Option<f64>,
        maximum: Option<f64>,
        pub(crate) sent: Option<i64>,
        pub(crate) failures: i64,
        /// The next attempt is not made before this time.
        pub(crate) due: i64,
        pub(crate) cause: String,
    }
}

impl ScoreRecord {
    pub(crate) fn accepted(&self) -> Option<Score> {
        Some(Score { points: self.points?, maximum: self.maximum? })
    }
}

impl Database {
    pub(crate) fn line_item(&self, assignment: i64) -> DbResult<Option<String>> {
        Ok(self.read("SELECT url FROM lti_line_items WHERE assignment = $1", values![assignment])?.pop())
    }

    /// A line item that a launch has named replaces one that was looked up. Otherwise the first one stays, so that two
    /// links to one assignment do not take turns. An assignment of another course gets none.
    pub(crate) fn keep_line_item(
        &self,
        course: i64,
        assignment: i64,
        url: &str,
        is_launched: bool,
    ) -> DbResult<()> {
        let sql = "INSERT INTO lti_line_items (assignment, course, url, is_launched)
                   SELECT id, course, $3, $4 FROM assignments JOIN lti_links USING (course)
                   WHERE course = $1 AND id = $2
                   ON CONFLICT (assignment) DO UPDATE SET url = $3, is_launched = $4
                   WHERE lti_line_items.is_launched < $4";
        self.write(sql, values![course, assignment, url, i64::from(is_launched)])
    }

    pub(crate) fn forget_line_item(&self, assignment: i64) -> DbResult<()> {
        self.write("DELETE FROM lti_line_items WHERE assignment = $1", values![assignment])
    }

    /// The key is the student's account.
    pub(crate) fn score_records(&self, assignment: i64) -> DbResult<HashMap<i64, ScoreRecord>> {
        let sql = "SELECT account, line_item, points, maximum, sent, failures, due, cause FROM lti_scores
                   WHERE assignment = $1";
        Ok(self.read(sql, values![assignment])?.into_iter().collect())
    }

    /// For each assignment, this counts the present students whose marks the platform has, and those whose marks fail.
    pub(crate) fn score_counts(&self, course: i64) -> DbResult<HashMap<i64, (i64, i64)>> {
        let sql = "SELECT assignment, count(points), count(NULLIF(failures, 0))
                   FROM lti_scores JOIN members USING (course, account)
                   WHERE course = $1 AND role = 'student' GROUP BY assignment";
        Ok(self.read(sql, values![course])?.into_iter().collect())
    }

    /// If a power cut undoes this, the score is only sent once more.
    pub(crate) fn note_score(
        &self,
        assignment: i64,
        account: i64,
        line_item: &str,
        score: Option<Score>,
    ) -> DbResult<()> {
        let sql = "INSERT INTO lti_scores (assignment, account, course, line_item, points, maximum, sent)
                   SELECT id, $2, course, $3, $4, $5, {now} FROM assignments WHERE id = $1
                   ON CONFLICT (assignment, account) DO UPDATE
                   SET line_item = $3, points = $4, maximum = $5, sent = {now}, failures = 0, due = 0, cause = ''";
        let points = score.map(|score| score.points);
        let maximum = score.map(|score| score.maximum);
        self.with(Mode::Autocommit, |session| {
            session.run(sql, values![assignment, account, line_item, points, maximum])
        })
    }

    /// Notes a failure for each of these accounts, with the time that its next attempt waits. A request that failed may
    /// still have arrived, so what the platform has is no longer known.
    pub(crate) fn note_failures(
        &self,
        assignment: i64,
        waits: &[(i64, Duration)],
        cause: &str,
    ) -> DbResult<()> {
        let sql = "INSERT INTO lti_scores (assignment, account, course, failures, due, cause)
                   SELECT id, $2, course, 1, {now} + $3, $4 FROM assignments WHERE id = $1
                   ON CONFLICT (assignment, account) DO UPDATE
                   SET line_item = NULL, failures = lti_scores.failures + 1, due = {now} + $3, cause = $4";
        self.with(Mode::LongTransaction, |session| {
            let note = |&(account, wait): &(i64, Duration)| {
                session.run(sql, values![assignment, account, wait.as_millis() as i64, cause])
            };
            waits.iter().try_for_each(note)
        })
    }

    /// Ends the waiting of an assignment's marks that have failed.
    pub(crate) fn retry_scores(&self, assignment: i64) -> DbResult<()> {
        self.write("UPDATE lti_scores SET due = 0 WHERE assignment = $1", values![assignment])
    }

    /// Has all of an assignment's marks sent again, even those that the platform has accepted.
    pub(crate) fn resend_scores(&self, assignment: i64) -> DbResult<()> {
        self.write(
            "UPDATE lti_scores SET due = 0, line_item = NULL WHERE assignment = $1",
            values![assignment],
        )
    }
}
