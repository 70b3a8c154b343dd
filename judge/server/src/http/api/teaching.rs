//! What only teachers may do.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use judge_engine::Verdict;
use judge_report::json::score;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tracing::info;

use super::{document, ok};
use crate::http::access::Teacher;
use crate::http::body::Body;
use crate::http::query::{self, Scope, submission_id};
use crate::http::{Answer, App, Fault, Lane, Shared, blocking, escaped};
use crate::sheet;
use crate::standings::Placing;
use crate::store::{Best, Caller, Rejudging};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Selection {
    verdict: Option<String>,
}

pub(in crate::http) enum Target {
    Submission(i64),
    Problem(String, Option<Verdict>),
}

#[derive(Serialize)]
pub(in crate::http) struct Rejudged {
    pub(in crate::http) queued: usize,
    /// It says that the problem's test data is stale.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

/// The problem is read again first, since it is mostly what has been mended.
pub(in crate::http) async fn rejudge(
    app: &Arc<App>,
    teacher: &Caller,
    target: Target,
) -> Result<Rejudged, Fault> {
    let app = Arc::clone(app);
    let teacher = teacher.clone();
    blocking(move || {
        let (submission, problem, verdict) = match target {
            Target::Problem(problem, verdict) => (None, problem, verdict),
            Target::Submission(id) => (Some(id), app.submission(&teacher, id, false)?.0.problem, None),
        };
        app.problem(&problem)?;
        if let Some(fault) = app.library.reload(Some(&problem)).map_err(Fault::of_store)?.pop() {
            return Err(Fault::refused(format!(
                "nothing is rejudged, since the problem cannot be loaded: {fault}"
            )));
        }
        let queued = app.database.rejudge(&Rejudging { submission, problem: &problem, verdict })?;
        info!(user = teacher.name, problem, submission, queued, "rejudging");
        Ok(Rejudged { queued, warning: app.problem(&problem)?.stale_data.clone() })
    })
    .await
}

/// Gives what is wrong with each problem that could not be loaded.
pub(in crate::http) async fn reload_all(app: &Arc<App>) -> Result<Vec<String>, Fault> {
    let app = Arc::clone(app);
    blocking(move || {
        Ok(app.library.reload(None).map_err(Fault::of_store)?.iter().map(ToString::to_string).collect())
    })
    .await
}

pub(super) async fn rejudge_submission(
    State(app): Shared,
    Teacher(teacher): Teacher,
    Path(id): Path<String>,
) -> Answer {
    let rejudged = rejudge(&app, &teacher, Target::Submission(submission_id(&id)?)).await?;
    Ok(document(StatusCode::ACCEPTED, json!(rejudged)))
}

pub(super) async fn rejudge_problem(
    State(app): Shared,
    Teacher(teacher): Teacher,
    Path(id): Path<String>,
    body: axum::body::Body,
) -> Answer {
    let mut body = Body::read(&app, Some(&teacher), body).await?;
    let selection = if body.bytes.is_empty() { Selection::default() } else { body.json()? };
    let target = Target::Problem(id, query::verdict(selection.verdict.as_deref())?);
    Ok(document(StatusCode::ACCEPTED, json!(rejudge(&app, &teacher, target).await?)))
}

pub(super) async fn reload(State(app): Shared, _: Teacher) -> Answer {
    let faults = reload_all(&app).await?;
    let problems: Value = app.library.shelf.all().iter().map(|ready| ready.id()).collect();
    ok(json!({ "problems": problems, "faults": faults }))
}

pub(super) async fn standings(State(app): Shared, Teacher(teacher): Teacher, uri: Uri) -> Answer {
    let scope: Scope = query::parse(&uri)?;
    app.work(&teacher, Lane::Quick, move |app, _| {
        let standings = app.standings(scope.problem.as_deref(), scope.until()?)?;
        let part = |(problem, (best, points)): (&String, &(Best, Option<f64>))| {
            json!({
                "problem": problem,
                "submission": best.submission,
                "verdict": best.verdict,
                "score": best.score.map(score),
                "max_score": best.max_score.map(score),
                "points": points.map(score),
                "unjudged": best.unmarked,
                "waiting": best.waiting,
                "outdated": best.is_outdated,
            })
        };
        let placing = |placing: &Placing| {
            json!({
                "rank": placing.rank,
                "user": placing.user,
                "name": placing.full_name,
                "total": placing.total.map(score),
                "problems": standings.problems.iter().zip(&placing.parts).map(part).collect::<Value>(),
            })
        };
        let placings: Value = standings.placings.iter().map(placing).collect();
        ok(json!({ "problems": standings.problems, "missing_problems": standings.missing, "standings": placings }))
    })
    .await
}

pub(super) async fn grades(State(app): Shared, Teacher(teacher): Teacher, uri: Uri) -> Answer {
    let scope: Scope = query::parse(&uri)?;
    app.work(&teacher, Lane::Quick, move |app, _| {
        let text =
            sheet::grades(&app.standings(scope.problem.as_deref(), scope.until()?)?, scope.problem.is_some());
        let name = escaped(&scope.file_name());
        let headers = [
            (CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
            (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"; filename*=UTF-8''{name}")),
        ];
        Ok((headers, text).into_response())
    })
    .await
}
