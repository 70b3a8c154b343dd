//! Reads and removes the runs of a token.

use judge_engine::internal::{RunRequest, RunResult};
use serde::de::DeserializeOwned;

use super::encoding::parsed;
use super::submissions::State;
use crate::db::{Database, DbResult, Mode, named, row, values};

/// `$3` says whether the request is read too.
const SELECT: &str =
    "SELECT id, name, api, created, finished, CAST(CASE WHEN expires >= {now} THEN 1 ELSE 0 END AS BIGINT),
        result, details, CASE WHEN $3 = CAST(1 AS BIGINT) THEN request END
    FROM runs JOIN run_requests ON run = id";

named! {
    /// The API through which a run came.
    pub(crate) enum Api {
        Own = "own",
        Judge0 = "judge0",
        Jobe = "jobe",
    }
}

row! {
    pub(crate) struct StoredRun {
        pub(crate) id: i64,
        pub(crate) name: String,
        pub(crate) api: Api,
        pub(crate) created: i64,
        pub(crate) finished: Option<i64>,
        is_claimed: bool,
        result: Option<Vec<u8>>,
        details: Vec<u8>,
        request: Option<Vec<u8>>,
    }
}

impl StoredRun {
    pub(crate) fn state(&self) -> State {
        match self.finished {
            Some(_) => State::Done,
            None if self.is_claimed => State::Running,
            None => State::Queued,
        }
    }

    pub(crate) fn result(&self) -> DbResult<Option<RunResult>> {
        self.result.as_deref().map(parsed).transpose()
    }

    pub(crate) fn details<T: DeserializeOwned>(&self) -> DbResult<T> {
        parsed(&self.details)
    }

    /// It is there only if it was asked for.
    pub(crate) fn request(&self) -> DbResult<Option<RunRequest>> {
        self.request.as_deref().map(parsed).transpose()
    }
}

impl Database {
    /// Gives the token's run of each of these `names`, if it has one.
    pub(crate) fn runs(
        &self,
        token: &str,
        names: &[&str],
        wants_request: bool,
    ) -> DbResult<Vec<Option<StoredRun>>> {
        let sql = format!("{SELECT} WHERE name = $2 AND token = $1");
        self.with(Mode::Read, |session| {
            // PostgreSQL refuses a text with a NUL.
            let find = |&name: &&str| {
                session.first(&sql, values![token, &name.replace('\0', " "), i64::from(wants_request)])
            };
            names.iter().map(find).collect()
        })
    }

    pub(crate) fn run(&self, token: &str, name: &str, wants_request: bool) -> DbResult<Option<StoredRun>> {
        Ok(self.runs(token, &[name], wants_request)?.pop().flatten())
    }

    /// Gives the names on one page of the token's runs from this `api`, the newest first, and the number of all of them.
    pub(crate) fn run_names(
        &self,
        token: &str,
        api: Api,
        skipped: i64,
        most: i64,
    ) -> DbResult<(Vec<String>, i64)> {
        let page = "SELECT name FROM runs WHERE token = $1 AND api = $2 ORDER BY id DESC LIMIT $3 OFFSET $4";
        let count = "SELECT count(*) FROM runs WHERE token = $1 AND api = $2";
        self.with(Mode::Read, |session| {
            let names = session.all(page, values![token, api.name(), most, skipped])?;
            Ok((names, session.one(count, values![token, api.name()])?))
        })
    }

    /// A worker that has the run goes on to its end, and then stores nothing.
    pub(crate) fn remove_run(&self, id: i64) -> DbResult<()> {
        self.with(Mode::Autocommit, |session| session.run("DELETE FROM runs WHERE id = $1", values![id]))
    }
}
