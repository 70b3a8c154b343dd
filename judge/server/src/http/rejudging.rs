//! Reads problems again and queues their submissions again, for the API or for a page.

use judge_engine::Verdict;
use schemars::JsonSchema;
use serde::Serialize;
use tracing::info;

use super::app::{Shared, blocking};
use super::error::{Cause, HttpError, HttpResult};
use crate::store::Caller;

pub(super) enum Target {
    Submission(i64),
    Problem(String, Option<Verdict>),
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Rejudged {
    pub(super) queued: usize,
    /// It is there only if the problem's test data is stale.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    warning: Option<String>,
}

/// The problem is read again first, because a teacher mostly rejudges after mending it.
pub(super) async fn rejudge(app: Shared, teacher: Caller, target: Target) -> HttpResult<Rejudged> {
    blocking(move || {
        let (submission, problem, verdict) = match target {
            Target::Problem(problem, verdict) => (None, problem, verdict),
            Target::Submission(id) => (Some(id), app.submission(&teacher, id, false)?.problem, None),
        };
        app.problem(&problem)?;
        let mut failures = app.publisher.reload(Some(&problem)).map_err(HttpError::of_store)?;
        if let Some((path, error)) = failures.pop() {
            let message = format!("nothing is rejudged, since the problem cannot be loaded: {error}");
            let cause = Some(Cause::ProblemNotLoaded(path));
            return Err(HttpError { cause, ..HttpError::refused(message) });
        }
        let queued = app.database.rejudge(&problem, submission, verdict.map(Verdict::code))?;
        info!(user = teacher.name, problem, submission, queued, "rejudging");
        Ok(Rejudged { queued, warning: app.problem(&problem)?.stale_data.clone() })
    })
    .await
}

/// Gives what is wrong with each problem that could not be loaded.
pub(super) async fn reload_all(app: Shared) -> HttpResult<Vec<String>> {
    let failures = blocking(move || app.publisher.reload(None).map_err(HttpError::of_store)).await?;
    Ok(failures.iter().map(|(_, cause)| cause.to_string()).collect())
}
