//! What all handlers share, and how they run work that blocks.

use std::sync::Arc;

use axum::extract::State;
use judge_engine::Catalog;
use judge_report::internal::Record;
use tokio::sync::watch;
use tokio::task::{AbortHandle, spawn_blocking};

use super::batch::BatchWriter;
use super::error::{HttpError, HttpResult, start_of};
use super::metrics::Metrics;
use super::query::{Listing, Scope, no_submission};
use super::quota::{Quotas, WorkKind};
use crate::db::{Database, DbError, DbResult};
use crate::limits::DATABASE_WAIT;
use crate::problems::{Publisher, ServedProblem, ServedProblems};
use crate::settings::Service;
use crate::standings::Standings;
use crate::store::{Caller, Submission};

pub(super) struct App {
    pub(super) database: Database,
    pub(super) catalog: Arc<Catalog>,
    pub(super) problems: Arc<ServedProblems>,
    pub(super) publisher: Arc<Publisher>,
    pub(super) service: Service,
    pub(super) writer: BatchWriter,
    pub(super) quotas: Quotas,
    pub(super) metrics: Metrics,
    pub(super) stopping: watch::Sender<bool>,
}

pub(super) type Shared = State<Arc<App>>;

impl App {
    /// Runs a short query on the database, with a time limit.
    pub(super) async fn query<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Database) -> DbResult<T> + Send + 'static,
    ) -> HttpResult<T> {
        let database = self.database.clone();
        let result = tokio::time::timeout(DATABASE_WAIT, blocking(move || Ok(query(&database)?))).await;
        result.unwrap_or_else(|_| Err(DbError("it is too slow".to_owned()).into()))
    }

    /// Runs work that may take a core for a while. Each student gets one thread at a time, so that others get a turn.
    pub(super) async fn work<T: Send + 'static>(
        self: &Arc<Self>,
        caller: &Caller,
        work: impl FnOnce(&Self, &Caller) -> HttpResult<T> + Send + 'static,
    ) -> HttpResult<T> {
        let turn = self.quotas.turn(caller, WorkKind::Quick).await?;
        let app = Arc::clone(self);
        let caller = caller.clone();
        blocking(move || {
            let _turn = turn;
            work(&app, &caller)
        })
        .await
    }

    pub(super) fn problem(&self, id: &str) -> HttpResult<Arc<ServedProblem>> {
        self.problems.get(id).ok_or_else(|| {
            let known = self.problems.ids().join(", ");
            HttpError::not_found(format!("unknown problem `{}`. Known: {known}", start_of(id)))
        })
    }

    /// A submission that the caller may not see is not found. Its record comes with it only once it is done.
    pub(super) fn submission(
        &self,
        caller: &Caller,
        id: i64,
        wants_record: bool,
    ) -> HttpResult<(Submission, Option<Record>)> {
        self.database.submission(caller, id, wants_record)?.ok_or_else(|| no_submission(id))
    }

    /// Gives one page of submissions, and the query of the next page if there is one.
    pub(super) async fn submissions(
        self: &Arc<Self>,
        caller: &Caller,
        listing: &Listing,
    ) -> HttpResult<(Vec<Submission>, Option<String>)> {
        let (filter, size) = listing.filter()?;
        let read =
            self.work(caller, move |app, caller| Ok(app.database.submissions(caller, &filter, size + 1)?));
        let mut submissions = read.await?;
        let next = listing.next(&mut submissions, size);
        Ok((submissions, next))
    }

    pub(super) fn standings(&self, scope: &Scope) -> HttpResult<Standings> {
        let until = scope.until()?.unwrap_or(i64::MAX);
        let (problems, missing) = match &scope.problem {
            Some(id) => (vec![self.problem(id)?], Vec::new()),
            None => (self.problems.all(), self.database.missing_problems()?),
        };
        let problems: Vec<_> = problems.iter().map(|served| &served.opened).collect();
        Ok(Standings { missing, ..Standings::of(&self.database, &problems, until)? })
    }
}

/// Runs `work` on a thread that may block. If the request is dropped before the work has begun, it is never done.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> HttpResult<T> + Send + 'static,
) -> HttpResult<T> {
    struct AbortOnDrop(AbortHandle);
    impl Drop for AbortOnDrop {
        fn drop(&mut self) {
            self.0.abort();
        }
    }
    let task = spawn_blocking(work);
    let _abort = AbortOnDrop(task.abort_handle());
    task.await.unwrap_or_else(|panic| Err(HttpError::internal(panic)))
}
