//! Which workers are alive, and how much they have to do.

use std::collections::BTreeMap;

use super::queue::LEASE_MS;
use crate::db::{Database, DbResult, Mode, row, values};

row! {
    pub(crate) struct WorkerStatus {
        pub(crate) id: String,
        pub(crate) jobs: i64,
        /// These are the revisions of the problems that it can judge, with spaces between them.
        pub(crate) revisions: String,
    }

    pub(crate) struct Backlog {
        pub(crate) queued: i64,
        pub(crate) running: i64,
        /// This is the age of the oldest submission in the queue, apart from those that are being rejudged.
        pub(crate) oldest_ms: i64,
        pub(crate) queued_runs: i64,
        pub(crate) running_runs: i64,
    }
}

/// How the service is doing: the queue, the live workers, and how many submissions have each verdict.
pub(crate) type Overview = (Backlog, Vec<WorkerStatus>, BTreeMap<String, i64>);

impl Database {
    pub(crate) fn backlog(&self) -> DbResult<Backlog> {
        let sql = "SELECT count(*) FILTER (WHERE expires < {now}), count(*) FILTER (WHERE expires >= {now}),
                       COALESCE({now} - (SELECT created FROM submissions
                           WHERE id = (SELECT min(submission) FROM queue WHERE lane > 0)), 0),
                       (SELECT count(*) FROM runs WHERE finished IS NULL AND expires < {now}),
                       (SELECT count(*) FROM runs WHERE finished IS NULL AND expires >= {now})
                   FROM queue";
        self.with(Mode::Read, |session| session.one(sql, &[]))
    }

    pub(crate) fn overview(&self) -> DbResult<Overview> {
        let verdicts = "SELECT verdict, count(*) FROM submissions WHERE verdict IS NOT NULL GROUP BY verdict";
        Ok((self.backlog()?, self.workers()?, self.read(verdicts, &[])?.into_iter().collect()))
    }

    pub(crate) fn register_worker(&self, status: &WorkerStatus) -> DbResult<()> {
        let WorkerStatus { id, jobs, revisions } = status;
        // PostgreSQL writes a long text anew unless it is given the stored value itself.
        let sql = "INSERT INTO workers (id, jobs, revisions, seen) VALUES ($1, $2, $3, {now})
                   ON CONFLICT (id) DO UPDATE SET seen = {now},
                       revisions = CASE WHEN workers.revisions = $3 THEN workers.revisions ELSE $3 END";
        self.with(Mode::Autocommit, |session| session.run(sql, values![id, *jobs, revisions]))
    }

    /// Also forgets the workers that died an hour ago.
    pub(crate) fn unregister_worker(&self, id: &str) -> DbResult<()> {
        let sql = "DELETE FROM workers WHERE id = $1 OR seen < {now} - 3600000";
        self.with(Mode::Autocommit, |session| session.run(sql, values![id]))
    }

    pub(crate) fn workers(&self) -> DbResult<Vec<WorkerStatus>> {
        let sql = "SELECT id, jobs, revisions FROM workers WHERE seen > {now} - $1 ORDER BY id";
        self.read(sql, values![LEASE_MS])
    }
}
