//! The three addresses that a platform knows: the keys, the login and the launch.

use std::sync::Arc;

use axum::extract::{Path, Request};
use axum::http::Method;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use judge_engine::Error;
use judge_report::text::one_line;
use maud::{Markup, html};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::sync::Semaphore;
use tracing::info;

use super::framed::framed;
use super::ticket::Ticket;
use crate::http::app::{App, Shared, blocking};
use crate::http::body::Body;
use crate::http::error::{HttpError, HttpResult, start_of};
use crate::limits::{DATABASE_WAIT, LAUNCH_BODY};
use crate::lti::{Login, LoginRequest};
use crate::store::lti::Platform;

/// Anyone can send these requests, and a slow platform keeps them waiting, so they get only a few of the threads.
static THREADS: Semaphore = Semaphore::const_new(8);

/// The platform's answer to a login.
#[derive(Deserialize)]
struct Answer {
    #[serde(default)]
    id_token: String,
    #[serde(default)]
    state: String,
    error: Option<String>,
    #[serde(default)]
    error_description: String,
}

pub(super) async fn keys(app: Shared, Path(id): Path<String>) -> HttpResult {
    let keys = with_platform(&app, id, |app, platform| Ok(app.tool.key_set(platform.id)?)).await?;
    Ok(([(CONTENT_TYPE, "application/json; charset=utf-8")], keys.to_string()).into_response())
}

pub(super) async fn login(app: Shared, Path(id): Path<String>, request: Request) -> Response {
    let begin = |app: &App, platform: Platform, form: Vec<u8>| {
        let request: LoginRequest = parse(&form)?;
        let login = Login::begin(&app.tool.address, &platform, &request).map_err(refused)?;
        let query = serde_urlencoded::to_string(&request).map_err(HttpError::internal)?;
        Ok(
            html! { div #login hidden data-state=(login.state) data-secret=(login.secret) data-next=(login.next) {
                p { "This browser does not let the judge sign you in here." }
                p { a href={ "/lti/" (platform.id) "/login?" (query) } target="_blank" { "Go on in a new tab" } }
            } },
        )
    };
    respond(&app, id, request, begin).await
}

pub(super) async fn launch(app: Shared, Path(id): Path<String>, request: Request) -> Response {
    respond(&app, id, request, accept).await
}

fn accept(app: &App, platform: Platform, form: Vec<u8>) -> HttpResult<Markup> {
    let Answer { id_token, state, error, error_description } = parse(&form)?;
    if let Some(error) = error {
        let cause = start_of(format!("{error} {error_description}").trim());
        return Err(HttpError::forbidden(format!(
            "the platform has refused the login: {}",
            one_line(&cause)
        )));
    }
    let (launch, ticket) = app.tool.accept(&platform, &id_token, &state).map_err(refused)?;
    let picks = launch.deep_linking.is_some();
    let title = launch.title.as_ref().unwrap_or(&launch.context.title);
    let action = if picks { "/lti/pick" } else { "/lti/open" };
    Ok(html! {
        form #launch hidden method="post" action=(action) target="_blank"
            data-state=(state) data-stays-in-frame[picks] {
            (Ticket { ticket, secret: String::new() }.fields())
            h1 { (title) }
            p { button.main { "Open in a new tab" } }
        }
    })
}

/// Gives `page` the request's form, which is in the query of a GET and in the body of a POST.
async fn respond(
    app: &Arc<App>,
    id: String,
    request: Request,
    page: fn(&App, Platform, Vec<u8>) -> HttpResult<Markup>,
) -> Response {
    let (head, body) = request.into_parts();
    let page = async {
        let form = match head.method {
            Method::POST => Body::read_up_to(LAUNCH_BODY, app, None, body).await?.bytes,
            _ => head.uri.query().unwrap_or_default().into(),
        };
        with_platform(app, id, move |app, platform| page(app, platform, form)).await
    };
    framed(page.await.inspect_err(|error| info!(cause = error.message, "launch refused")))
}

async fn with_platform<T: Send + 'static>(
    app: &Arc<App>,
    id: String,
    work: impl FnOnce(&App, Platform) -> HttpResult<T> + Send + 'static,
) -> HttpResult<T> {
    let missing = || HttpError::not_found("no platform is registered at this address");
    let id = id.parse().map_err(|_| missing())?;
    let turn = tokio::time::timeout(DATABASE_WAIT, THREADS.acquire()).await;
    let turn = turn.map_err(|_| HttpError::unavailable("the server is too busy; try again"))?;
    let app = Arc::clone(app);
    blocking(move || {
        let _turn = turn;
        work(&app, app.database.platform(id)?.ok_or_else(missing)?)
    })
    .await
}

fn parse<T: DeserializeOwned>(form: &[u8]) -> HttpResult<T> {
    let malformed = |error| HttpError::malformed(format!("this is not a request of LTI 1.3: {error}"));
    serde_urlencoded::from_bytes(form).map_err(malformed)
}

fn refused(error: Error) -> HttpError {
    if error.is_callers_mistake() { HttpError::forbidden(error) } else { error.into() }
}
