//! What is done for every request: the form of an error, the headers that guard a browser, the log and the metrics.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::header::*;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use serde_json::json;
use tracing::{debug, info};

use super::fault::{Fault, start_of};
use super::{Shared, api, pages};

const GUARDS: [(HeaderName, &str); 5] = [
    (
        CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (X_FRAME_OPTIONS, "DENY"),
    (REFERRER_POLICY, "same-origin"),
    (CACHE_CONTROL, "no-store"),
];

pub(super) async fn around(State(app): Shared, request: Request, next: Next) -> Response {
    let started = Instant::now();
    let method = request.method().clone();
    let uri = request.uri().clone();
    let route = request.extensions().get::<MatchedPath>().cloned();
    let mut response = next.run(request).await;

    let fault = response.extensions_mut().remove::<Fault>().or_else(|| fault_of_routing(&response));
    if let Some(Fault { status, code, message, retry_after }) = &fault {
        response = match api::has(uri.path()) {
            true => api::document(*status, json!({ "error": message, "code": code })),
            false => pages::error(*status, message, &method, &uri),
        };
        response.headers_mut().extend(retry_after.map(|seconds| (RETRY_AFTER, seconds.into())));
        if response.status() == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer realm=\"judge\""));
        }
    }
    for (name, value) in GUARDS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }

    let status = response.status();
    let time = started.elapsed();
    app.metrics.count(route.as_ref().map_or("other", MatchedPath::as_str), status, time);
    let status = status.as_u16();
    let us = time.as_micros() as u64;
    match fault {
        Some(Fault { code, .. }) => {
            info!(%method, path = start_of(uri.path()), status, code, us, "request refused")
        }
        None => debug!(%method, path = start_of(uri.path()), status, us, "request"),
    }
    response
}

/// What the router itself refuses.
fn fault_of_routing(response: &Response) -> Option<Fault> {
    let status = response.status();
    match status {
        // A form that comes back with its fault says that itself.
        _ if response
            .headers()
            .get(CONTENT_TYPE)
            .is_some_and(|kind| kind.as_bytes().starts_with(b"text/html")) =>
        {
            None
        }
        StatusCode::NOT_FOUND => Some(Fault::not_found("there is nothing at this address")),
        StatusCode::METHOD_NOT_ALLOWED => {
            Some(Fault::new(status, "wrong_method", "this address takes another method"))
        }
        StatusCode::BAD_REQUEST => Some(Fault::malformed("the address is not valid UTF-8")),
        _ => None,
    }
}
