//! The pages. They are made here and work without scripts, which add drafts, updates and replays.
//!
//! The templates escape other people's text. Should one ever fail to, the content security policy still runs only
//! the server's own scripts.

mod account;
mod account_rights;
mod accounts;
mod assets;
mod check;
mod contest;
mod contest_frame;
mod courses;
mod editable;
mod fields;
mod form;
mod frame;
mod hand_in;
mod history;
mod kept;
mod lti;
mod new_tokens;
mod own_files;
mod own_input;
mod pasted;
mod problems;
mod roster_fields;
mod sign_in;
mod similarity;
mod standings;
mod statement;
mod submission;
mod submit_form;
mod teacher;
mod visit;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use maud::html;

use self::frame::{Page, alert};
use super::access::{self, Visitor};
use super::app::{App, Shared};
use super::error::{HttpError, HttpResult};
use crate::percent::escaped;

/// An error page waits this long to learn who is signed in, since the database may be what has failed.
const MENU_WAIT: Duration = Duration::from_secs(1);

pub(super) fn routes(app: &App) -> Router<Arc<App>> {
    let own = if app.contest.is_some() { contest::routes() } else { class_routes() };
    own.route("/sign-in", get(sign_in::page).post(sign_in::sign_in))
        .route("/sign-out", post(sign_in::sign_out))
        .route("/problems/{id}", get(problems::show).post(problems::submit))
        .route("/problems/{id}/statement.pdf", get(problems::pdf))
        .route("/problems/{id}/files/{*path}", get(problems::file))
        .route("/problems/{id}/similar", get(similarity::of_service))
        .route("/submissions", get(history::page))
        .route("/submissions/{id}", get(submission::page).post(submission::rejudge))
        .route("/submissions/{id}/files", get(own_files::serve))
        .route("/check", get(check::page).post(check::check))
        .route("/accounts", get(accounts::page).post(accounts::act))
        .route("/accounts/{id}", get(account::page).post(account::act))
        .route("/tokens", get(new_tokens::page))
        .route("/tokens.csv", get(new_tokens::sheet))
        .route("/assets/{name}", get(assets::file))
        .route("/assets/{version}/{name}", get(assets::versioned_file))
}

/// A server has these pages unless it runs a contest.
fn class_routes() -> Router<Arc<App>> {
    Router::new()
        .merge(courses::routes())
        .merge(lti::routes())
        .route("/", get(home))
        .route("/problems", get(problems::list))
        .route("/assignments/{assignment}/problems/{id}", get(problems::show).post(problems::submit))
        .route("/assignments/{assignment}/problems/{id}/statement.pdf", get(problems::pdf))
        .route("/assignments/{assignment}/problems/{id}/files/{*path}", get(problems::file))
        .route("/assignments/{assignment}/problems/{id}/similar", get(similarity::of_assignment))
        .route("/standings", get(standings::page))
        .route("/teacher", get(teacher::page).post(teacher::act))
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
pub(super) async fn error(
    app: &App,
    cookie: Option<String>,
    error: &HttpError,
    method: &Method,
    uri: &Uri,
) -> Response {
    if error.status == StatusCode::UNAUTHORIZED && method.is_safe() {
        let asked = uri.path_and_query().map(|asked| asked.as_str()).filter(|&asked| asked != "/");
        let next = asked.map_or(String::new(), |asked| format!("?next={}", escaped(asked)));
        return Redirect::to(&format!("/sign-in{next}")).into_response();
    }
    let visitor = tokio::time::timeout(MENU_WAIT, access::visitor(app, cookie)).await;
    let visitor = visitor.ok().and_then(Result::ok);
    let title = error.status.canonical_reason().unwrap_or("Error");
    let is_signed_out = matches!(visitor, Some(None));
    Page::new(title, visitor.flatten().as_ref()).after(Some(error)).with(html! {
        h1 { (title) }
        (alert(Some(error)))
        p { @if is_signed_out { a href="/sign-in" target="_blank" { "Sign in" } } @else { a href="/" { "To the first page" } } }
    })
}
