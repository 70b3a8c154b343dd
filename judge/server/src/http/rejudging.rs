//! Reads problems again and queues their submissions again, for the API or for a page.

use judge_engine::Verdict;
use schemars::JsonSchema;
use serde::Serialize;
use tracing::info;

use super::access::expect_teacher;
use super::app::{App, Shared, blocking};
use super::error::{Cause, HttpError, HttpResult};
use crate::problems::is_of_course;
use crate::store::{Assignment, Caller, CourseRole, Rejudge};

pub(super) enum Target {
    Submission(i64),
    /// These are the submissions to one of the service's problems that belong to no assignment.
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

pub(super) async fn rejudge(app: Shared, caller: Caller, target: Target) -> HttpResult<Rejudged> {
    blocking(move || match target {
        Target::Problem(problem, verdict) => rejudge_unassigned(&app, &caller, &problem, None, verdict),
        Target::Submission(id) => {
            if !caller.is_course_staff {
                expect_teacher(&caller)?;
            }
            let submission = app.submission(&caller, id, false)?;
            let Some(assignment) = submission.assignment else {
                return rejudge_unassigned(&app, &caller, &submission.problem, Some(id), None);
            };
            let own = app.assignment(&caller, &assignment.to_string(), CourseRole::Assistant)?;
            rejudge_assigned(&app, &caller, &own.assignment, &submission.problem, Some(id))
        }
    })
    .await
}

/// Queues the submissions to one problem of an assignment, or only the one with this `id`. It blocks.
pub(super) fn rejudge_assigned(
    app: &App,
    staff: &Caller,
    assignment: &Assignment,
    problem: &str,
    id: Option<i64>,
) -> HttpResult<Rejudged> {
    let assigned = assignment
        .problem(problem)
        .ok_or_else(|| HttpError::refused("the assignment has no such problem"))?;
    read_again(app, &assigned.source)?;
    if !app.library.is_current(assignment, assigned) {
        return Err(HttpError::refused(format!("nothing is rejudged, since {problem} is not ready yet")));
    }
    queue(
        app,
        staff,
        Rejudge { assignment: Some(assignment.id), problem, key: &assigned.served, id, verdict: None },
    )
}

fn rejudge_unassigned(
    app: &App,
    caller: &Caller,
    problem: &str,
    id: Option<i64>,
    verdict: Option<Verdict>,
) -> HttpResult<Rejudged> {
    expect_teacher(caller)?;
    app.problem(problem)?;
    read_again(app, problem)?;
    queue(app, caller, Rejudge { assignment: None, problem, key: problem, id, verdict })
}

fn queue(app: &App, caller: &Caller, selection: Rejudge) -> HttpResult<Rejudged> {
    let queued = app.database.rejudge(&selection)?;
    info!(user = caller.name, problem = selection.key, submission = selection.id, queued, "rejudging");
    Ok(Rejudged {
        queued,
        warning: app.problems.get(selection.key).and_then(|served| served.stale_data.clone()),
    })
}

/// A problem in a folder is read again first, because a teacher mostly rejudges after mending it.
fn read_again(app: &App, key: &str) -> HttpResult<()> {
    if is_of_course(key) {
        return Ok(());
    }
    let mut failures = app.publisher.reload(Some(key)).map_err(HttpError::of_store)?;
    let Some((path, error)) = failures.pop() else { return Ok(()) };
    let message = format!("nothing is rejudged, since the problem cannot be loaded: {error}");
    Err(HttpError { cause: Some(Cause::ProblemNotLoaded(path)), ..HttpError::refused(message) })
}

/// Gives what is wrong with each problem that could not be loaded.
pub(super) async fn reload_all(app: Shared) -> HttpResult<Vec<String>> {
    let failures = blocking(move || app.publisher.reload(None).map_err(HttpError::of_store)).await?;
    Ok(failures.iter().map(|(_, cause)| cause.to_string()).collect())
}
