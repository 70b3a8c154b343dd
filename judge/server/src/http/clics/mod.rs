//! The routes of the CLICS Contest API, which only a server that runs a contest has. They only read.

mod client;
mod endpoints;
mod event_feed;

use std::sync::Arc;

use axum::Router;
use axum::http::header::{CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::map_response;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use judge_clics::internal::Failure;
use judge_report::internal::compact;

use super::app::App;
use super::error::HttpError;
use super::protocols::{for_any_site, with_optional_slash};

pub(super) fn routes(app: &App) -> Router<Arc<App>> {
    if app.event_feed.is_none() {
        return Router::new();
    }
    let routes = vec![
        ("", get(endpoints::information)),
        ("/contests", get(endpoints::contests)),
        ("/contests/{contest}", get(endpoints::contest)),
        ("/contests/{contest}/access", get(endpoints::access)),
        ("/contests/{contest}/account", get(endpoints::account)),
        ("/contests/{contest}/state", get(endpoints::state)),
        ("/contests/{contest}/scoreboard", get(endpoints::scoreboard)),
        ("/contests/{contest}/event-feed", get(event_feed::follow)),
        ("/contests/{contest}/{kind}", get(endpoints::collection)),
        ("/contests/{contest}/{kind}/{id}", get(endpoints::object)),
        ("/contests/{contest}/{kind}/{id}/files", get(endpoints::files)),
    ];
    with_optional_slash("/api", &routes).route_layer(map_response(async |response| for_any_site(response)))
}

/// Tells whether this path is the Contest API's, so that its errors must have that API's form.
pub(super) fn has_path(app: &App, path: &str) -> bool {
    let is_own = matches!(path, "/api" | "/api/" | "/api/contests") || path.starts_with("/api/contests/");
    is_own && app.event_feed.is_some()
}

pub(super) fn error(error: &HttpError) -> Response {
    let failure = compact(Failure { code: error.status.as_u16(), message: &error.message });
    let mut response = (error.status, [(CONTENT_TYPE, "application/json")], failure).into_response();
    if error.status == StatusCode::UNAUTHORIZED {
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Basic realm=\"judge\""));
    }
    for_any_site(response)
}
