//! The API of Jobe, through which Moodle's CodeRunner runs programs. It is translated to the judge's own runs.
//!
//! The protocol is that of <https://github.com/trampgeek/jobe>. `run_spec` reads a request, and `result` answers it.

mod result;
mod run_spec;

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post, put};

use self::result::JobeResult;
use self::run_spec::{RunSpec, is_file_id, jobe_name};
use super::app::{App, Shared};
use super::body::RawBody;
use super::error::{HttpError, HttpResult, start_of};
use super::protocols::{self, from_base64, json, key_holder, parse, read_body};
use super::running::take_result;
use crate::store::{Api, Caller};

pub(super) const PREFIX: &str = "/jobe";
const KEY_HEADER: &str = "X-API-KEY";
/// Jobe answers this source as if it were overloaded, so that a client can test how it copes with that.
const OVERLOAD_TEST: &str = "!** TESTING OVERLOAD EXCEPTION **!";

/// The account whose token came as the API key.
struct Client(Caller);

impl FromRequestParts<Arc<App>> for Client {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> HttpResult<Self> {
        let key =
            parts.headers.get(KEY_HEADER).map(|key| String::from_utf8_lossy(key.as_bytes()).into_owned());
        key_holder(app, key, KEY_HEADER).await.map(Self)
    }
}

pub(super) fn routes(app: &App) -> Router<Arc<App>> {
    if !app.service.has_jobe_api {
        return Router::new();
    }
    let routes = vec![
        ("/languages", get(languages)),
        ("/runs", post(run)),
        ("/files/{id}", put(put_file).head(check_file)),
    ];
    // CodeRunner adds the first of these to the name of its server.
    protocols::router(&["/jobe/index.php/restapi", "/jobe/restapi", PREFIX], &routes)
}

/// An error is a string in JSON. Jobe refuses a key with 403, and any other request with 400.
pub(super) fn error(app: &App, error: &HttpError) -> Response {
    match error.status {
        _ if !app.service.has_jobe_api => {
            json(StatusCode::NOT_FOUND, "Jobe's API is off; start the judge with --api jobe")
        }
        StatusCode::UNAUTHORIZED => json(StatusCode::FORBIDDEN, &error.message),
        StatusCode::UNPROCESSABLE_ENTITY | StatusCode::PAYLOAD_TOO_LARGE => {
            json(StatusCode::BAD_REQUEST, &error.message)
        }
        status => json(status, &error.message),
    }
}

async fn languages(app: Shared, Client(caller): Client) -> HttpResult {
    app.work(&caller, |app, _| {
        let version = |language| app.runner.version(language).unwrap_or("Unknown");
        let pair = |language| (jobe_name(language), version(language));
        let mut pairs = Vec::from_iter(app.run_languages().map(pair));
        pairs.sort_unstable();
        Ok(json(StatusCode::OK, pairs))
    })
    .await
}

async fn run(app: Shared, Client(caller): Client, body: RawBody) -> HttpResult {
    let body = read_body(&app, &caller, body).await?;
    let queue = move |app: &App, caller: &Caller| {
        let document = parse(&body)?;
        let spec = RunSpec::read(app, &document)?;
        let run = app.admit_run(Api::Jobe, &spec.request(app, caller)?, String::new())?;
        let queued = if spec.source == OVERLOAD_TEST { None } else { app.queue_run(caller, run)? };
        Ok((spec.language.id.clone(), queued))
    };
    let (language, queued) = app.work(&caller, queue).await?;
    let Some(queued) = queued else { return Ok(json(StatusCode::OK, JobeResult::overloaded())) };
    let name = queued.name.clone();
    let result = take_result(&app, &caller, queued).await?;
    Ok(json(
        StatusCode::OK,
        result.map_or_else(JobeResult::overloaded, |result| JobeResult::new(name, &language, result)),
    ))
}

async fn put_file(app: Shared, Client(caller): Client, Path(id): Path<String>, body: RawBody) -> HttpResult {
    if !is_file_id(&id) {
        return Err(HttpError::malformed(format!(
            "put: {} is no file id of 8 to 200 letters and digits",
            start_of(&id)
        )));
    }
    let body = read_body(&app, &caller, body).await?;
    app.work(&caller, move |app, caller| {
        app.expect_runs(caller)?;
        let document = parse(&body)?;
        let encoded = document["file_contents"].as_str();
        let encoded = encoded.ok_or_else(|| HttpError::malformed("put: missing file_contents parameter"))?;
        let damaged = || HttpError::malformed(format!("put: contents of file {id} are not valid base-64"));
        app.database.put_run_file(&caller.token, &id, &from_base64(encoded).ok_or_else(damaged)?)?;
        Ok(StatusCode::NO_CONTENT.into_response())
    })
    .await
}

async fn check_file(app: Shared, Client(caller): Client, Path(id): Path<String>) -> HttpResult<StatusCode> {
    let exists =
        is_file_id(&id) && app.query(move |database| database.has_run_file(&caller.token, &id)).await?;
    if exists { Ok(StatusCode::NO_CONTENT) } else { Err(HttpError::not_found("there is no such file")) }
}
