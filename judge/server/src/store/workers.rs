//! Which workers are alive, and how much they have to do.

use super::LEASE;
use crate::db::{Database, Lost, Mode, row, values};

row! {
    pub(crate) struct Presence {
        pub(crate) id: String,
        pub(crate) jobs: i64,
        /// Of the problems that it can judge, with spaces between them.
        pub(crate) revisions: String,
    }
}

row! {
    pub(crate) struct Backlog {
        pub(crate) queued: i64,
        pub(crate) running: i64,
        /// The age of the oldest that is not being rejudged.
        pub(crate) oldest_ms: i64,
    }
}

/// How the service is doing: the queue, the live workers, and how many submissions have each verdict.
pub(crate) type Overview = (Backlog, Vec<Presence>, Vec<(String, i64)>);

impl Database {
    pub(crate) fn overview(&self) -> Result<Overview, Lost> {
        Ok((self.backlog()?, self.workers()?, self.verdicts()?))
    }

    pub(crate) fn report_in(&self, Presence { id, jobs, revisions }: &Presence) -> Result<(), Lost> {
        let sql = "INSERT INTO workers (id, jobs, revisions, seen) VALUES ($1, $2, $3, {now})
                   ON CONFLICT (id) DO UPDATE SET revisions = $3, seen = {now}";
        self.with(Mode::Note, |session| session.run(sql, values![id, *jobs, revisions]))
    }

    /// Also forgets the workers that died an hour ago.
    pub(crate) fn report_out(&self, id: &str) -> Result<(), Lost> {
        let sql = "DELETE FROM workers WHERE id = $1 OR seen < {now} - 3600000";
        self.with(Mode::Note, |session| session.run(sql, values![id]))
    }

    pub(crate) fn workers(&self) -> Result<Vec<Presence>, Lost> {
        let sql = "SELECT id, jobs, revisions FROM workers WHERE seen > {now} - $1 ORDER BY id";
        self.read(sql, values![LEASE.as_millis() as i64])
    }

    fn backlog(&self) -> Result<Backlog, Lost> {
        let sql = "SELECT count(*) FILTER (WHERE expires < {now}), count(*) FILTER (WHERE expires >= {now}),
                       COALESCE({now} - (SELECT created FROM submissions
                           WHERE id = (SELECT min(submission) FROM queue WHERE lane > 0)), 0)
                   FROM queue";
        self.with(Mode::Read, |session| session.one(sql, &[]))
    }
}
