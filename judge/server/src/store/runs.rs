//! Reads and removes the runs of a token.

use judge_engine::internal::{RunRequest, RunResult};
use serde::de::DeserializeOwned;

use super::encoding::parsed;
use super::submissions::State;
use crate::db::{Database, DbResult, Mode, Value, named, numbered, row, values};

named! {
    /// The API through which a run came.
    pub(crate) enum Api {
        Own = "own",
        Judge0 = "judge0",
        Jobe = "jobe",
    }
}

row! {
    #[derive(Clone)]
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
        // PostgreSQL refuses a text with a NUL, and an empty list.
        let valid = Vec::from_iter(names.iter().copied().filter(|name| !name.contains('\0')));
        if valid.is_empty() {
            return Ok(vec![None; names.len()]);
        }
        // The token is compared afterwards, so that no plan goes through all of its runs.
        let sql = format!(
            "SELECT token, id, name, api, created, finished, expires >= {{now}}, result,
                 (SELECT details FROM run_requests WHERE run = id),
                 (SELECT request FROM run_requests WHERE run = id AND $1 = 1)
             FROM runs WHERE name IN ({})",
            numbered("?", valid.len(), 2).join(", ")
        );
        let listed = valid.into_iter().map(Value::from);
        let parameters = Vec::from_iter([i64::from(wants_request).into()].into_iter().chain(listed));
        let found: Vec<(String, StoredRun)> = self.read(&sql, &parameters)?;
        let own = |name: &&str| found.iter().find(|(owner, run)| owner == token && run.name == *name);
        Ok(names.iter().map(|name| own(name).map(|(_, run)| run.clone())).collect())
    }

    pub(crate) fn run(&self, token: &str, name: &str, wants_request: bool) -> DbResult<Option<StoredRun>> {
        Ok(self.runs(token, &[name], wants_request)?.pop().flatten())
    }

    /// Gives the names on one page of the token's runs from this `api`, the newest first, and the number of all.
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
