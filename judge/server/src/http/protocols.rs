//! What the APIs of Judge0 and of Jobe share: their keys, their plain JSON, and their use from other sites' pages.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::header::{self, CONTENT_TYPE};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::routing::MethodRouter;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use judge_report::internal::compact;
use serde::Serialize;
use serde_json::Value;

use super::access::{unauthorized, unknown_token};
use super::app::App;
use super::body::{Body, RawBody};
use super::error::{HttpError, HttpResult};
use crate::limits::{RUN_BODY, RUN_BODY_VALUES};
use crate::store::Caller;

pub(super) type Routes = Vec<(&'static str, MethodRouter<Arc<App>>)>;

/// Serves each route under each prefix, to any site.
pub(super) fn router(prefixes: &[&str], routes: &Routes) -> Router<Arc<App>> {
    let routers = prefixes.iter().map(|prefix| with_optional_slash(prefix, routes));
    routers.fold(Router::new(), Router::merge).layer(from_fn(answer_any_site))
}

/// Serves each route under the prefix, with and without a final slash, since clients differ in that.
pub(super) fn with_optional_slash(prefix: &str, routes: &Routes) -> Router<Arc<App>> {
    let mut router = Router::new();
    for (path, route) in routes {
        router = router
            .route(&format!("{prefix}{path}"), route.clone())
            .route(&format!("{prefix}{path}/"), route.clone());
    }
    router
}

/// These routes heed no cookie, so another site's page can do only what its own key allows.
async fn answer_any_site(request: Request, next: Next) -> Response {
    if request.method() != Method::OPTIONS {
        return for_any_site(next.run(request).await);
    }
    let allowed = [
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, HEAD, POST, PUT, DELETE"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "*"),
        (header::ACCESS_CONTROL_MAX_AGE, "7200"),
    ];
    for_any_site((StatusCode::NO_CONTENT, allowed).into_response())
}

/// With this header a browser lets another site read only what needs no cookie and no password.
pub(super) fn for_any_site(mut response: Response) -> Response {
    response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    response
}

/// Finds the account whose token a client has sent as its `key`, which belongs in the header with this `name`.
pub(super) async fn key_holder(app: &App, key: Option<String>, name: &str) -> HttpResult<Caller> {
    let key = key.ok_or_else(|| unauthorized(&format!("send a token of the judge in the header {name}")))?;
    app.query(move |database| database.bearer(key.trim())).await?.ok_or_else(unknown_token)
}

pub(super) async fn read_body(app: &App, caller: &Caller, body: RawBody) -> HttpResult<Body> {
    Body::read_uncounted(RUN_BODY, app, Some(caller), body).await
}

/// Parses a body. A parsed value can take far more memory than its text, so the values are counted first.
pub(super) fn parse(body: &Body) -> HttpResult<Value> {
    let bytes = body.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body.bytes);
    if count_values(bytes) > RUN_BODY_VALUES {
        return Err(HttpError::too_large(format!(
            "the body has more than the limit of {RUN_BODY_VALUES} values"
        )));
    }
    serde_json::from_slice(bytes)
        .map_err(|error| HttpError::malformed(format!("the body is not JSON: {error}")))
}

/// Counts the commas and the opening brackets that are not within a string.
fn count_values(json: &[u8]) -> usize {
    let mut bytes = json.iter();
    let mut is_in_string = false;
    let mut count = 0;
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b'{' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

pub(super) fn json(status: StatusCode, body: impl Serialize) -> Response {
    (status, [(CONTENT_TYPE, "application/json; charset=utf-8")], compact(body)).into_response()
}

/// Decodes Base64 that may be broken into lines, and may lack its padding.
pub(super) fn from_base64(text: &str) -> Option<Vec<u8>> {
    let unbroken = Vec::from_iter(text.bytes().filter(|byte| !byte.is_ascii_whitespace()));
    STANDARD_PAD_INDIFFERENT.decode(unbroken).ok()
}

/// Clients of both protocols send some numbers as strings.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number: &f64| number.is_finite())
}

/// Gives the text of a string, a number or a truth value.
pub(super) fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
