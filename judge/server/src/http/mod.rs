//! The server's side of HTTP. Handlers wait on threads of their own for the database and the engine, which block.

mod access;
mod api;
mod body;
mod checking;
mod envelope;
mod events;
mod fault;
mod listener;
mod metrics;
mod pages;
mod query;
mod quota;
mod submitting;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use serde_json::Value;
use tokio::sync::watch;
use tokio::task::{AbortHandle, spawn_blocking};

use self::fault::Fault;
pub(crate) use self::listener::Server;
use self::metrics::Metrics;
pub(crate) use self::pages::escaped;
use self::quota::{Lane, Quotas};
use self::submitting::Intake;
use crate::db::{Database, Lost};
use crate::shelf::{Library, Ready};
use crate::store::{Caller, Entry};
use crate::{Service, standings::Standings};

/// The longest that a request waits for the database, with its wait for a thread.
const PATIENCE: Duration = Duration::from_secs(12);

struct App {
    database: Database,
    library: Arc<Library>,
    service: Service,
    intake: Intake,
    quotas: Quotas,
    metrics: Metrics,
    stopping: watch::Sender<bool>,
}

type Shared = State<Arc<App>>;
type Answer = Result<axum::response::Response, Fault>;

fn router(app: &Arc<App>) -> Router {
    let envelope = axum::middleware::from_fn_with_state(Arc::clone(app), envelope::around);
    api::routes().merge(pages::routes()).layer(envelope).with_state(Arc::clone(app))
}

impl App {
    /// A short question to the database.
    async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Database) -> Result<T, Lost> + Send + 'static,
    ) -> Result<T, Fault> {
        let database = self.database.clone();
        let answer = tokio::time::timeout(PATIENCE, blocking(move || Ok(question(&database)?))).await;
        answer.unwrap_or_else(|_| Err(Lost("it is too slow".to_owned()).into()))
    }

    /// Work that may take a core for a while. A student's is done one at a time, so that others get their turn.
    async fn work<T: Send + 'static>(
        self: &Arc<Self>,
        caller: &Caller,
        lane: Lane,
        work: impl FnOnce(&Self, &Caller) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, Fault> {
        let turn = self.quotas.turn(caller, lane).await?;
        let app = Arc::clone(self);
        let caller = caller.clone();
        blocking(move || {
            let _turn = turn;
            work(&app, &caller)
        })
        .await
    }

    fn problem(&self, id: &str) -> Result<Arc<Ready>, Fault> {
        self.library.shelf.get(id).ok_or_else(|| {
            let known: Vec<String> =
                self.library.shelf.all().iter().map(|ready| ready.id().to_owned()).collect();
            Fault::not_found(format!(
                "unknown problem `{}`. Known: {}",
                fault::start_of(id),
                known.join(", ")
            ))
        })
    }

    /// With its record, once it is done and if that is wanted. One that the caller may not see is not found.
    fn submission(
        &self,
        caller: &Caller,
        id: i64,
        wants_record: bool,
    ) -> Result<(Entry, Option<Value>), Fault> {
        self.database.submission(caller, id, wants_record)?.ok_or_else(|| query::no_submission(id))
    }

    /// In one problem or in all, of the submissions up to the time `until`.
    fn standings(&self, problem: Option<&str>, until: Option<i64>) -> Result<Standings, Fault> {
        let all = problem
            .map_or_else(|| Ok(self.library.shelf.all()), |id| self.problem(id).map(|one| vec![one]))?;
        let stations: Vec<_> = all.iter().map(|ready| &ready.station).collect();
        let standings = Standings::of(&self.database, &stations, until.unwrap_or(i64::MAX))?;
        let missing = if problem.is_none() { self.database.missing_problems()? } else { Vec::new() };
        Ok(Standings { missing, ..standings })
    }
}

/// If the request is dropped before the work has begun, it is never done.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    struct Recall(AbortHandle);
    impl Drop for Recall {
        fn drop(&mut self) {
            self.0.abort();
        }
    }
    let task = spawn_blocking(work);
    let _recall = Recall(task.abort_handle());
    task.await.unwrap_or_else(|bug| Err(Fault::internal(bug)))
}
