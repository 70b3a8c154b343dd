//! The routes under `/api/v1`, with the documents that only the server needs.
//!
//! Keys may be added, but none is ever renamed or removed. Comments on them also appear in the OpenAPI document.

mod assignments;
mod events;
mod openapi;
mod problems;
pub(super) mod reply;
mod run_documents;
mod runs;
mod submissions;
mod teaching;

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use judge_report::internal::{CheckDocument, Record};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use self::assignments::AssignmentList;
use self::openapi::Api;
use self::problems::{CheckRequest, ProblemDetails, ProblemList};
use self::reply::ok;
use self::run_documents::{LanguageList, RunDocument, RunOrder};
use self::runs::Waiting;
use self::submissions::{KeyHeader, SubmissionList, SubmittedFiles};
use self::teaching::{Reloaded, Selection, StandingsDocument};
use super::app::{App, Shared};
use super::error::HttpResult;
use super::query::{Listing, Scope, Translated, Within};
use super::rejudging::Rejudged;
use crate::documents::{Stored, SubmissionDocument, SubmitRequest, WithResult};

const EVENTS: &str = "`state` has `state`, `ahead` (in the queue) and `tests` (their number, once it has compiled). \
    `test` has `name`, `verdict`, `score`, `cpu_ms` and `memory_kib`. `done` has the submission with its result, and \
    ends the stream. Each connection starts from the first test, and so does each new attempt.";
const QUEUED: &str = "The number that were queued. What is in the queue already does not count.";

#[derive(Serialize, JsonSchema)]
struct Health {
    #[schemars(extend("const" = "ok"))]
    status: &'static str,
    workers: usize,
}

pub(super) fn routes() -> Router<Arc<App>> {
    // Tools that monitor a service ask for this path by default.
    api().router.route("/healthz", get(health))
}

/// Tells whether this path is meant for programs, so that its errors must be JSON.
pub(super) fn is_for_programs(path: &str) -> bool {
    path.starts_with("/api/") || ["/api", "/healthz", "/metrics"].contains(&path)
}

fn api() -> Api {
    let mut api = Api::new();
    api.get("/api/v1/problems", problems::list)
        .named("listProblems", "The problems")
        .gives::<ProblemList>(200, "In the order of their ids");
    api.get("/api/v1/problems/{id}", problems::show)
        .named("getProblem", "One problem, with its statement")
        .parameters::<Within>("query")
        .parameters::<Translated>("query")
        .gives::<ProblemDetails>(200, "The problem");
    api.post("/api/v1/problems/{id}/check", problems::check)
        .named("check", "Validate one output at once, as `judge check` does")
        .parameters::<Within>("query")
        .takes::<CheckRequest>(json!({ "input": "#####\n#@$.#\n#####\n", "output": "R" }))
        .gives::<CheckDocument>(200, "The verdict. A malformed input is an error, with status 422.");
    api.get("/api/v1/assignments", assignments::list)
        .named("listAssignments", "The assignments of your courses")
        .gives::<AssignmentList>(200, "A student gets only those that have opened");
    api.get("/api/v1/submissions", submissions::list)
        .named("listSubmissions", "Submissions, the newest first")
        .parameters::<Listing>("query")
        .gives::<SubmissionList>(200, "One page");
    let files = json!([{ "name": "main.py", "content": "print('R')\n" }]);
    api.post("/api/v1/submissions", submissions::submit)
        .named("submit", "Submit a program")
        .parameters::<KeyHeader>("header")
        .takes::<SubmitRequest>(json!({ "problem": "sokoban", "files": files }))
        .gives::<Stored>(201, "It is stored on disk, and will get a result")
        .gives::<Stored>(200, "It was stored before under this key");
    api.get("/api/v1/submissions/{id}", submissions::show)
        .named("getSubmission", "One submission, with its result")
        .gives::<WithResult<SubmissionDocument, Option<Record>>>(200, "The submission");
    api.get("/api/v1/submissions/{id}/files", submissions::files)
        .named("getFiles", "What was submitted")
        .gives::<SubmittedFiles>(200, "As it was sent");
    api.get("/api/v1/submissions/{id}/events", events::events)
        .named("followSubmission", "Progress, as server-sent events")
        .gives_text("text/event-stream", EVENTS);
    let files = json!([{ "name": "main.py", "content": "print(input()[::-1])\n" }]);
    api.post("/api/v1/runs", runs::add)
        .named("run", "Run a program on an input. It is no submission, and earns no mark.")
        .parameters::<Waiting>("query")
        .takes::<RunOrder>(json!({ "files": files, "stdin": "desserts\n" }))
        .gives::<RunDocument>(201, "It is stored on disk, and will get a result");
    api.get("/api/v1/runs/{id}", runs::show)
        .named("getRun", "One run of this token, with its result")
        .parameters::<Waiting>("query")
        .gives::<RunDocument>(200, "The run");
    api.delete("/api/v1/runs/{id}", runs::remove)
        .named("removeRun", "Remove a run, even if it is not done")
        .gives::<RunDocument>(200, "The run as it was");
    api.get("/api/v1/languages", runs::languages)
        .named("listLanguages", "The languages and the limits of runs")
        .gives::<LanguageList>(200, "Only those that are installed");
    api.post("/api/v1/submissions/{id}/rejudge", teaching::rejudge_one)
        .named("rejudgeSubmission", "Read its problem again, and judge it again (teachers)")
        .gives::<Rejudged>(202, QUEUED);
    api.post("/api/v1/problems/{id}/rejudge", teaching::rejudge_all)
        .named("rejudgeProblem", "Read the problem again, and judge its submissions again (teachers)")
        .takes::<Selection>(json!({ "verdict": "JE" }))
        .gives::<Rejudged>(202, QUEUED);
    api.post("/api/v1/reload", teaching::reload)
        .named("reload", "Read all problems again, and any new ones (teachers)")
        .gives::<Reloaded>(200, "A problem with a fault stays as it was");
    api.get("/api/v1/standings", teaching::standings)
        .named("getStandings", "Each student's best submission to each problem (teachers)")
        .parameters::<Scope>("query")
        .gives::<StandingsDocument>(200, "The best first");
    api.get("/api/v1/grades.csv", teaching::grades)
        .named("getGrades", "The same as a sheet (teachers)")
        .parameters::<Scope>("query")
        .gives_text("text/csv", "A row for each student");
    api.get("/api/v1/health", health)
        .named("getHealth", "Whether the database answers. It is also at /healthz.")
        .needs_no_token()
        .gives::<Health>(200, "With the number of workers that are alive");
    api.get("/metrics", teaching::metrics)
        .named("getMetrics", "Figures for Prometheus (teachers)")
        .gives_text("text/plain", "In its text format");
    api.get("/api/v1/openapi.json", openapi)
        .named("getOpenApi", "This document")
        .needs_no_token()
        .gives::<serde_json::Map<_, _>>(200, "OpenAPI 3.1");
    api
}

async fn health(app: Shared) -> HttpResult {
    ok(Health { status: "ok", workers: app.query(|database| database.workers()).await?.len() })
}

async fn openapi() -> impl IntoResponse {
    static DOCUMENT: LazyLock<String> = LazyLock::new(|| format!("{:#}\n", api().into_document()));
    ([(CONTENT_TYPE, "application/json")], DOCUMENT.as_str())
}
