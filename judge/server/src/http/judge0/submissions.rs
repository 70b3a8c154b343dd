//! The routes that make, show and delete submissions. A token sees only its own.

use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode};
use serde_json::{Map, Value, json};

use super::client::{Client, Query};
use super::document::{NotText, ReplyFormat, Submission};
use super::languages::Language;
use super::request::admit;
use super::settings::BATCH_SIZE;
use crate::http::app::{App, Shared};
use crate::http::body::{Body, RawBody};
use crate::http::error::{HttpError, HttpResult, start_of};
use crate::http::protocols::{json, parse, read_body};
use crate::http::running::wait_for;
use crate::limits::RUN_BODY_VALUES;
use crate::store::{Api, Caller, NewRun, StoredRun};

const USUAL_PAGE_SIZE: i64 = 20;
const LARGEST_PAGE: i64 = 100;

pub(super) async fn add(
    app: Shared,
    Client { caller, query }: Client,
    headers: HeaderMap,
    body: RawBody,
) -> HttpResult {
    let reply_format = ReplyFormat::asked(&query)?;
    let is_base64 = query.is_on("base64_encoded");
    let body = read_body(&app, &caller, body).await?;
    let queue = move |app: &App, caller: &Caller| match admit(app, &fields_of(&body, &headers)?, is_base64)? {
        Ok(run) => app.queue_run(caller, run)?.ok_or_else(queue_is_full).map(Ok),
        Err(faults) => Ok(Err(faults)),
    };
    let queued = match app.work(&caller, queue).await? {
        Ok(queued) => queued,
        Err(faults) => return Ok(json(StatusCode::UNPROCESSABLE_ENTITY, faults)),
    };
    if !query.is_on("wait") {
        return Ok(json(StatusCode::CREATED, json!({ "token": queued.name })));
    }
    let run = wait_for(&app, &caller, &queued, reply_format.wants_request()).await?;
    app.work(&caller, move |app, _| {
        let refusal = |NotText| json!({ "error": not_text("this submission").message, "token": run.name });
        Ok(json(StatusCode::CREATED, document(app, &run, &reply_format)?.unwrap_or_else(refusal)))
    })
    .await
}

pub(super) async fn add_batch(app: Shared, Client { caller, query }: Client, body: RawBody) -> HttpResult {
    let body = read_body(&app, &caller, body).await?;
    app.work(&caller, move |app, caller| {
        let batch = parse(&body)?;
        let given = batch["submissions"].as_array().map_or(&[][..], Vec::as_slice);
        check_batch_size(given.len())?;
        let mut answers = Vec::new();
        let mut runs = Vec::new();
        for submission in given {
            match admit(app, submission, query.is_on("base64_encoded"))? {
                Ok(run) => {
                    answers.push(json!({ "token": run.name }));
                    runs.push(run);
                }
                Err(faults) => answers.push(json!(faults)),
            }
            // Each zip may be far larger once it is unpacked.
            if !NewRun::fit_into_lane(&runs, 0, 0) {
                return Err(queue_is_full());
            }
        }
        if runs.is_empty() {
            return Ok(json(StatusCode::UNPROCESSABLE_ENTITY, answers));
        }
        app.queue_runs(caller, &runs)?.ok_or_else(queue_is_full)?;
        Ok(json(StatusCode::CREATED, answers))
    })
    .await
}

pub(super) async fn show(
    app: Shared,
    Client { caller, query }: Client,
    Path(name): Path<String>,
) -> HttpResult {
    let reply_format = ReplyFormat::asked(&query)?;
    app.work(&caller, move |app, caller| {
        let document = document(app, &find(app, caller, &name, &reply_format)?, &reply_format)?;
        Ok(json(StatusCode::OK, document.map_err(|NotText| not_text("this submission"))?))
    })
    .await
}

pub(super) async fn show_batch(
    app: Shared,
    Client { caller, query }: Client,
    headers: HeaderMap,
) -> HttpResult {
    let reply_format = ReplyFormat::asked(&query)?;
    app.work(&caller, move |app, caller| {
        let listed = headers.get("tokens").and_then(|names| names.to_str().ok()).or(query.get("tokens"));
        let names = Vec::from_iter(listed.unwrap_or_default().trim().split_terminator(','));
        check_batch_size(names.len())?;
        Ok(json(StatusCode::OK, json!({ "submissions": documents(app, caller, &names, &reply_format)? })))
    })
    .await
}

pub(super) async fn list(app: Shared, Client { caller, query }: Client) -> HttpResult {
    let reply_format = ReplyFormat::asked(&query)?;
    let page = positive(&query, "page")?.unwrap_or(1);
    let size = positive(&query, "per_page")?.unwrap_or(USUAL_PAGE_SIZE).min(LARGEST_PAGE);
    app.work(&caller, move |app, caller| {
        let (names, count) =
            app.database.run_names(&caller.token, Api::Judge0, (page - 1).saturating_mul(size), size)?;
        let mut submissions =
            documents(app, caller, &Vec::from_iter(names.iter().map(String::as_str)), &reply_format)?;
        submissions.retain(|submission| !submission.is_null());
        let pages = ((count + size - 1) / size).max(1);
        let meta = json!({
            "current_page": page,
            "next_page": (page < pages).then(|| page + 1),
            "prev_page": (page > 1).then_some(page - 1),
            "total_pages": pages,
            "total_count": count,
        });
        Ok(json(StatusCode::OK, json!({ "submissions": submissions, "meta": meta })))
    })
    .await
}

pub(super) async fn remove(
    app: Shared,
    Client { caller, query }: Client,
    Path(name): Path<String>,
) -> HttpResult {
    // In Base64 the reply cannot fail, so the client gets its data one last time.
    let reply_format = ReplyFormat::asked(&query)?.in_base64();
    app.work(&caller, move |app, caller| {
        let run = find(app, caller, &name, &reply_format)?;
        if run.finished.is_none() {
            let status = Submission::new(&run)?.status();
            let status = format!("{} ({})", status as usize, status.description());
            return Err(HttpError::malformed(format!(
                "submission cannot be deleted because its status is {status}"
            )));
        }
        let document = document(app, &run, &reply_format)?.unwrap_or_default();
        app.database.remove_run(run.id)?;
        Ok(json(StatusCode::OK, document))
    })
    .await
}

/// A submission may also be sent as a form.
fn fields_of(body: &Body, headers: &HeaderMap) -> HttpResult<Value> {
    let is_form =
        headers.get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"application/x-www-form"));
    // `curl --data` calls any body a form.
    if is_form && !body.bytes.trim_ascii_start().starts_with(b"{") {
        let pairs = form_urlencoded::parse(&body.bytes).into_owned().take(RUN_BODY_VALUES);
        return Ok(pairs.map(|(name, text)| (name, text.into())).collect::<Map<_, _>>().into());
    }
    parse(body)
}

fn find(app: &App, caller: &Caller, name: &str, reply_format: &ReplyFormat) -> HttpResult<StoredRun> {
    let run = app.database.run(&caller.token, name, reply_format.wants_request())?;
    run.filter(|run| run.api == Api::Judge0).ok_or_else(|| HttpError::not_found("Not Found"))
}

fn document(app: &App, run: &StoredRun, reply_format: &ReplyFormat) -> HttpResult<Result<Value, NotText>> {
    let name = |id| Language::with_id(app, id).map(|language| language.name(app)).unwrap_or_default();
    Ok(Submission::new(run)?.document(reply_format, name))
}

/// A name that the caller has no submission of gives null.
fn documents(
    app: &App,
    caller: &Caller,
    names: &[&str],
    reply_format: &ReplyFormat,
) -> HttpResult<Vec<Value>> {
    let show = |run: Option<StoredRun>| match run.filter(|run| run.api == Api::Judge0) {
        Some(run) => {
            document(app, &run, reply_format)?.map_err(|NotText| not_text("one or more submissions"))
        }
        None => Ok(Value::Null),
    };
    app.database.runs(&caller.token, names, reply_format.wants_request())?.into_iter().map(show).collect()
}

fn positive(query: &Query, name: &str) -> HttpResult<Option<i64>> {
    let read = |text: &str| {
        let invalid = || HttpError::malformed(format!("invalid {name}: {}", start_of(text)));
        text.parse().ok().filter(|&number| number > 0).ok_or_else(invalid)
    };
    query.get(name).map(read).transpose()
}

fn check_batch_size(size: usize) -> HttpResult<()> {
    match size {
        0 => Err(HttpError::malformed("there should be at least one submission in a batch")),
        1..=BATCH_SIZE => Ok(()),
        _ => Err(HttpError::malformed(format!(
            "number of submissions in a batch should be less than or equal to {BATCH_SIZE}"
        ))),
    }
}

fn queue_is_full() -> HttpError {
    HttpError::unavailable("queue is full")
}

fn not_text(subject: &str) -> HttpError {
    let advice = "use base64_encoded=true query parameter";
    HttpError::malformed(format!("some attributes for {subject} cannot be converted to UTF-8, {advice}"))
}
