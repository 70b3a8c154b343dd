//! The pages. They are made here and work without scripts, which only add live progress and replays.
//!
//! The templates escape other people's text. Should one ever fail to, the content security policy still runs only
//! the server's own scripts.

mod accounts;
mod check;
mod courses;
mod form;
mod frame;
mod history;
mod markdown;
mod problems;
mod sign_in;
mod standings;
mod submission;
mod teacher;

use std::sync::Arc;

use axum::Router;
use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use judge_report::internal::{FEEDBACK_STYLE, PAGE_STYLE, PLAYER};
use maud::html;

use self::frame::{Page, alert};
use super::access::Visitor;
use super::app::{App, Shared};
use super::error::{HttpError, HttpResult};
use crate::documents::escaped;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .merge(courses::routes())
        .route("/", get(home))
        .route("/problems", get(problems::list))
        .route("/sign-in", get(sign_in::page).post(sign_in::sign_in))
        .route("/sign-out", post(sign_in::sign_out))
        .route("/problems/{id}", get(problems::show).post(problems::submit))
        .route("/problems/{id}/statement.pdf", get(problems::pdf))
        .route("/assignments/{assignment}/problems/{id}", get(problems::show).post(problems::submit))
        .route("/assignments/{assignment}/problems/{id}/statement.pdf", get(problems::pdf))
        .route("/submissions", get(history::page))
        .route("/submissions/{id}", get(submission::page).post(submission::rejudge))
        .route("/standings", get(standings::page))
        .route("/check", get(check::page).post(check::check))
        .route("/teacher", get(teacher::page).post(teacher::act))
        .route("/accounts", get(accounts::page).post(accounts::act))
        .route("/assets/{name}", get(asset))
}

/// Members of courses start at their courses, and everybody else at the service's problems.
async fn home(app: Shared, visitor: Visitor) -> HttpResult {
    if visitor.caller.is_in_a_course {
        courses::home(app, visitor).await
    } else {
        problems::list(app, visitor).await
    }
}

/// Shows an error. Someone who is not signed in is sent to sign in, and from there to the page that they asked for.
pub(super) fn error(error: &HttpError, method: &Method, uri: &Uri) -> Response {
    if error.status == StatusCode::UNAUTHORIZED && method.is_safe() {
        let asked = uri.path_and_query().map(|asked| asked.as_str()).filter(|&asked| asked != "/");
        let next = asked.map_or(String::new(), |asked| format!("?next={}", escaped(asked)));
        return Redirect::to(&format!("/sign-in{next}")).into_response();
    }
    let title = error.status.canonical_reason().unwrap_or("Error");
    let body = html! { h1 { (title) } (alert(Some(error))) p { a href="/" { "To the problems" } } };
    Page::new(title, None).after(Some(error)).with(body)
}

/// Serves the site's own files, those of a report, and a puzzle's replay under the name of its validator.
async fn asset(app: Shared, Path(name): Path<String>) -> HttpResult {
    let (stem, ending) = name.rsplit_once('.').unwrap_or_default();
    let text = match (stem, ending, app.publisher.machine.catalog.replay(stem)) {
        ("site", "css", _) => include_str!("../../../assets/site.css"),
        ("site", "js", _) => include_str!("../../../assets/site.js"),
        ("courses", "css", _) => include_str!("../../../assets/courses.css"),
        ("courses", "js", _) => include_str!("../../../assets/courses.js"),
        ("icon", "svg", _) => include_str!("../../../assets/icon.svg"),
        ("page", "css", _) => PAGE_STYLE,
        ("feedback", "css", _) => FEEDBACK_STYLE,
        ("player", "js", _) => PLAYER,
        (_, "css", Some(replay)) => replay.style,
        (_, "js", Some(replay)) => replay.script,
        _ => return Err(HttpError::not_found("there is no such file")),
    };
    let kind = match ending {
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    Ok(([(CONTENT_TYPE, kind)], text).into_response())
}
