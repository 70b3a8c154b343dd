//! What is done for every request: the form of an error, the headers that guard a browser, the log and the metrics.

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Request};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use tracing::{debug, info};

use super::api::reply::document;
use super::app::{App, Shared};
use super::error::{HttpError, start_of};
use super::{access, api, clics, jobe, judge0, pages, protocols};
use crate::documents::ErrorDocument;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const SECURITY_HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Gives all routes, with this middleware around them.
pub(super) fn router(app: &Arc<App>) -> Router {
    let middleware = axum::middleware::from_fn_with_state(Arc::clone(app), around);
    api::routes()
        .merge(clics::routes(app))
        .merge(judge0::routes(app))
        .merge(jobe::routes(app))
        .merge(pages::routes(app))
        .layer(middleware)
        .with_state(Arc::clone(app))
}

async fn around(app: Shared, request: Request, next: Next) -> Response {
    let started = Instant::now();
    let method = request.method().clone();
    let uri = request.uri().clone();
    let route = request.extensions().get::<MatchedPath>().cloned();
    let cookie = access::cookie(request.headers());
    let mut response = next.run(request).await;
    if !method.is_safe() && response.status().as_u16() < 400 {
        app.sender.notice_change();
    }

    let is_under =
        |prefix| uri.path().strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
    let error = response.extensions_mut().remove::<HttpError>().or_else(|| routing_error(&response));
    if let Some(error @ HttpError { status, code, message, retry_seconds, .. }) = &error {
        response = if is_under(judge0::PREFIX) {
            protocols::for_any_site(judge0::error(&app, error))
        } else if is_under(jobe::PREFIX) {
            protocols::for_any_site(jobe::error(&app, error))
        } else if !api::is_for_programs(uri.path()) {
            pages::error(&app, cookie, error, &method, &uri).await
        } else if clics::has_path(&app, uri.path()) {
            clics::error(error)
        } else {
            document(*status, ErrorDocument { error: message.clone(), code: (*code).to_owned() })
        };
        response.headers_mut().extend(retry_seconds.map(|seconds| (header::RETRY_AFTER, seconds.into())));
        if response.status() == StatusCode::UNAUTHORIZED {
            let challenge = HeaderValue::from_static("Bearer realm=\"judge\"");
            response.headers_mut().entry(header::WWW_AUTHENTICATE).or_insert(challenge);
        }
    }
    for (name, value) in SECURITY_HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }

    let status = response.status();
    let time = started.elapsed();
    app.metrics.count(route.as_ref().map_or("other", MatchedPath::as_str), status, time);
    let status = status.as_u16();
    let us = time.as_micros() as u64;
    let path = start_of(uri.path());
    match error {
        Some(HttpError { code, .. }) => info!(%method, path, status, code, us, "request refused"),
        None => debug!(%method, path, status, us, "request"),
    }
    response
}

/// Words the refusals of the router itself, which have only a status.
fn routing_error(response: &Response) -> Option<HttpError> {
    let content_type = response.headers().get(header::CONTENT_TYPE);
    match response.status() {
        // A form that is shown again already says what was wrong with it.
        _ if content_type.is_some_and(|kind| kind.as_bytes().starts_with(b"text/html")) => None,
        StatusCode::NOT_FOUND => Some(HttpError::not_found("there is nothing at this address")),
        status @ StatusCode::METHOD_NOT_ALLOWED => {
            Some(HttpError::new(status, "wrong_method", "this address takes another method"))
        }
        StatusCode::BAD_REQUEST => Some(HttpError::malformed("the address is not valid UTF-8")),
        _ => None,
    }
}
