//! What all handlers share, and how they run work that blocks.

use std::sync::Arc;

use axum::extract::State;
use judge_engine::internal::StandaloneRunner;
use tokio::sync::watch;
use tokio::task::JoinSet;

use super::batch::BatchWriter;
use super::callback_hosts::CallbackHosts;
use super::error::{HttpError, HttpResult, start_of};
use super::metrics::Metrics;
use super::quota::{Quotas, WorkKind};
use crate::clics::EventFeed;
use crate::contest::Contest;
use crate::db::{Database, DbError, DbResult};
use crate::gradebook_cache::Gradebooks;
use crate::limits::DATABASE_WAIT;
use crate::lti::{Sender, Tool};
use crate::problems::{Library, Publisher, ServedProblem, ServedProblems, is_of_course};
use crate::settings::Service;
use crate::store::{Caller, Submission};

pub(crate) struct App {
    pub(super) database: Database,
    pub(super) problems: Arc<ServedProblems>,
    pub(super) publisher: Arc<Publisher>,
    pub(super) library: Arc<Library>,
    pub(super) gradebooks: Arc<Gradebooks>,
    /// A server that runs a contest has no courses, and only the contest's problems.
    pub(super) contest: Option<Arc<Contest>>,
    pub(super) event_feed: Option<EventFeed>,
    pub(super) service: Service,
    pub(super) callback_hosts: CallbackHosts,
    pub(super) runner: Arc<StandaloneRunner>,
    pub(super) tool: Arc<Tool>,
    pub(super) sender: Arc<Sender>,
    pub(super) writer: BatchWriter,
    pub(super) quotas: Quotas,
    pub(super) metrics: Metrics,
    pub(super) stopping: watch::Sender<bool>,
}

/// A handler gets the [`App`] through an argument of this type.
pub(super) type Shared = State<Arc<App>>;

impl App {
    pub(crate) fn new(
        library: Arc<Library>,
        sender: Arc<Sender>,
        gradebooks: Arc<Gradebooks>,
        contest: Option<Arc<Contest>>,
        event_feed: Option<EventFeed>,
        service: Service,
        callback_hosts: CallbackHosts,
    ) -> std::io::Result<Self> {
        let publisher = Arc::clone(&library.publisher);
        Ok(Self {
            database: publisher.machine.database.clone(),
            problems: Arc::clone(&publisher.problems),
            writer: BatchWriter::start(publisher.machine.database.clone(), service.rate),
            runner: Arc::clone(&publisher.machine.runner),
            callback_hosts,
            publisher,
            library,
            service,
            gradebooks,
            contest,
            event_feed,
            tool: Arc::clone(&sender.tool),
            sender,
            quotas: Quotas::new(),
            metrics: Metrics::new().map_err(std::io::Error::other)?,
            stopping: watch::Sender::new(false),
        })
    }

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

    pub(super) fn contest(&self) -> HttpResult<&Arc<Contest>> {
        self.contest.as_ref().ok_or_else(|| HttpError::not_found("this server runs no contest"))
    }

    /// Finds a problem that belongs to no course.
    pub(super) fn problem(&self, id: &str) -> HttpResult<Arc<ServedProblem>> {
        self.problems.get(id).filter(|_| !is_of_course(id)).ok_or_else(|| {
            let known = self.problems.ids().join(", ");
            HttpError::not_found(format!("unknown problem `{}`. Known: {known}", start_of(id)))
        })
    }

    /// A submission that the caller may not see is not found. Its record comes with it only once it is done.
    pub(super) fn submission(&self, caller: &Caller, id: i64, wants_record: bool) -> HttpResult<Submission> {
        self.database.submission(caller, id, wants_record)?.ok_or_else(|| HttpError::no_submission(id))
    }
}

/// Runs `work` on a thread that may block. If the request is dropped before the work has begun, it is never done.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> HttpResult<T> + Send + 'static,
) -> HttpResult<T> {
    // A set aborts its tasks when it is dropped.
    let mut task = JoinSet::new();
    task.spawn_blocking(work);
    task.join_next().await.expect("the set has one task").map_err(HttpError::internal)?
}
