//! The routes that describe the server.

use axum::extract::Path;
use axum::http::StatusCode;
use serde::Serialize;
use serde_json::{Value, json};

use super::callbacks::TIMEOUT;
use super::client::Client;
use super::languages::Language;
use super::request::FLAGS;
use super::settings::{BATCH_SIZE, Setting, settings};
use super::status::DESCRIPTIONS;
use crate::http::app::{App, Shared};
use crate::http::error::{HttpError, HttpResult};
use crate::http::protocols;
use crate::limits::{RUN_FILES_SIZE, WAITING_RUNS};
use crate::store::CALLBACK_TRIES;

/// Judge0's own client looks its ids of languages up by this version.
const VERSION: &str = "1.13.1";
const IDENTITY: &str = concat!("judge ", env!("CARGO_PKG_VERSION"), ", which speaks the protocol of Judge0");

fn ok(body: impl Serialize) -> HttpResult {
    Ok(protocols::json(StatusCode::OK, body))
}

pub(super) async fn languages(app: Shared, client: Client) -> HttpResult {
    let entry = |(name, id)| json!({ "id": id, "name": name });
    app.work(&client.caller, move |app, _| ok(Value::from_iter(names_and_ids(app).map(entry)))).await
}

pub(super) async fn all_languages(app: Shared, client: Client) -> HttpResult {
    let entry = |(name, id)| json!({ "id": id, "name": name, "is_archived": false });
    app.work(&client.caller, move |app, _| ok(Value::from_iter(names_and_ids(app).map(entry)))).await
}

fn names_and_ids(app: &App) -> impl Iterator<Item = (String, i64)> {
    let mut all = Vec::from_iter(Language::listed(app).map(|(id, language)| (language.name(app), id)));
    all.sort_unstable();
    all.into_iter()
}

pub(super) async fn language(app: Shared, client: Client, Path(id): Path<String>) -> HttpResult {
    app.work(&client.caller, move |app, _| {
        let found = id.parse().ok().and_then(|id| Some((id, Language::with_id(app, id)?)));
        let (id, language) = found.ok_or_else(|| HttpError::not_found("Not Found"))?;
        let (compile, run) = language.commands();
        ok(json!({
            "id": id,
            "name": language.name(app),
            "is_archived": false,
            "source_file": language.file(),
            "compile_cmd": compile,
            "run_cmd": run,
        }))
    })
    .await
}

pub(super) async fn statuses(_: Client) -> HttpResult {
    let entry = |(description, id): (&&str, usize)| json!({ "id": id, "description": description });
    ok(Value::from_iter(DESCRIPTIONS.iter().zip(1..).map(entry)))
}

pub(super) async fn configuration(app: Shared, _: Client) -> HttpResult {
    let mut document = json!({
        "maintenance_mode": false,
        "enable_wait_result": true,
        "enable_compiler_options": true,
        "allowed_languages_for_compile_options": [],
        "enable_command_line_arguments": true,
        "enable_submission_delete": true,
        "enable_callbacks": !app.callback_hosts.is_empty(),
        "callbacks_max_tries": CALLBACK_TRIES,
        "callbacks_timeout": TIMEOUT.as_secs_f64(),
        "enable_additional_files": true,
        "max_queue_size": WAITING_RUNS,
        "allow_enable_per_process_and_thread_time_limit": true,
        "allow_enable_per_process_and_thread_memory_limit": true,
        "allow_enable_network": false,
        "max_extract_size": RUN_FILES_SIZE.as_u64() >> 10,
        "enable_batched_submissions": true,
        "max_submission_batch_size": BATCH_SIZE,
        "submission_cache_duration": 0.0,
        "use_docs_as_homepage": false,
    });
    for flag in FLAGS {
        document[flag] = false.into();
    }
    for Setting { name, usual, most, is_time, .. } in settings(app.runner.most_limits()) {
        let value = |number: f64| if is_time { Value::from(number) } else { Value::from(number as u64) };
        document[name] = value(usual);
        document[format!("max_{name}")] = value(most);
    }
    ok(document)
}

pub(super) async fn system(_: Client) -> HttpResult {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ok(json!({ "Architecture": std::env::consts::ARCH, "CPU(s)": cores.to_string() }))
}

/// Judge0's worker does one submission at a time, so each of a worker's jobs counts as one.
pub(super) async fn workers(app: Shared, _: Client) -> HttpResult {
    let (backlog, workers) = app.query(|database| Ok((database.backlog()?, database.workers()?))).await?;
    let available: i64 = workers.iter().map(|worker| worker.jobs).sum();
    let working = available.min(backlog.running + backlog.running_runs);
    ok(json!([{
        "queue": VERSION,
        "size": backlog.queued_runs,
        "available": available,
        "idle": available - working,
        "working": working,
        "paused": 0,
        "failed": 0,
    }]))
}

pub(super) async fn about(_: Client) -> HttpResult {
    ok(json!({ "version": VERSION, "homepage": "", "source_code": "", "maintainer": IDENTITY }))
}

pub(super) async fn version(_: Client) -> &'static str {
    VERSION
}

/// The server has neither Judge0's sandbox nor its licence, so it says what it is instead.
pub(super) async fn identity(_: Client) -> &'static str {
    IDENTITY
}

pub(super) async fn authenticate(_: Client) -> StatusCode {
    StatusCode::OK
}
