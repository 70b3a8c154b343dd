//! A submission's progress, as server-sent events: `state`, a `test` for each test, and at last `done`.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::query::{no_submission, submission_id};
use super::quota::Share;
use super::{Answer, App, Fault, Shared, api};
use crate::store::{self, Caller, Progress};

/// Without a signal. Something is sent each time, which keeps proxies from closing the stream.
const POLL: Duration = Duration::from_secs(2);
const TEST_KEYS: [&str; 5] = ["name", "verdict", "score", "cpu_ms", "memory_kib"];

struct Stream {
    app: Arc<App>,
    caller: Caller,
    id: i64,
    changes: watch::Receiver<()>,
    stopping: watch::Receiver<bool>,
    _share: Share,
    /// The last `state` event.
    state: Value,
    /// The current attempt, the characters of its progress that were read, and the tests that were sent.
    lease: String,
    known: usize,
    sent: BTreeSet<String>,
    is_done: bool,
}

pub(super) async fn events(State(app): Shared, caller: Caller, Path(id): Path<String>) -> Answer {
    let id = submission_id(&id)?;
    let asker = caller.clone();
    app.ask(move |database| database.submission(&asker, id, false))
        .await?
        .ok_or_else(|| no_submission(id))?;
    let mut stream = Stream {
        changes: app.database.signals().watch(id),
        stopping: app.stopping.subscribe(),
        _share: app.quotas.hold_stream(&caller)?,
        app,
        caller,
        id,
        state: Value::Null,
        lease: String::new(),
        known: 0,
        sent: BTreeSet::new(),
        is_done: false,
    };
    stream.changes.mark_changed();
    let pieces = futures_util::stream::unfold(stream, |mut stream| async move {
        stream.next().await.map(|text| (Ok::<_, Infallible>(text), stream))
    });
    // The second header keeps nginx from holding events back.
    let headers = [(CONTENT_TYPE.as_str(), "text/event-stream"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(pieces)).into_response())
}

impl Stream {
    /// A lost database does not end it. A server that stops does, and the client then connects again.
    async fn next(&mut self) -> Option<String> {
        if self.is_done {
            return None;
        }
        tokio::select! {
            _ = tokio::time::timeout(POLL, self.changes.changed()) => {}
            _ = self.stopping.wait_for(|&is_stopping| is_stopping) => return None,
        }
        Some(self.news().await.ok().filter(|text| !text.is_empty()).unwrap_or_else(|| ":\n\n".to_owned()))
    }

    async fn news(&mut self) -> Result<String, Fault> {
        let id = self.id;
        let lease = self.lease.clone();
        let known = self.known;
        if let Some(progress) = self.app.ask(move |database| database.progress(id, &lease, known)).await? {
            return Ok(self.advance(progress));
        }
        let document = api::submission_document(&self.app, &self.caller, id).await?;
        // It may have been queued again since.
        self.is_done = document["state"] == store::State::Done.name();
        let tests = document["result"]["tests"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|test| test["verdict"] != "SKIP");
        let text: String = tests.map(|test| self.test(test)).collect();
        Ok(if self.is_done { text + &event("done", &document) } else { text })
    }

    fn advance(&mut self, Progress { state, lease, lines, ahead }: Progress) -> String {
        let mut tests = self.state["tests"].clone();
        if lease != self.lease {
            (self.lease, self.known, self.sent, tests) = (lease, 0, BTreeSet::new(), Value::Null);
        }
        self.known += lines.chars().count();
        let mut text = String::new();
        for line in lines.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
            match line.get("tests") {
                Some(count) => tests = count.clone(),
                None => text += &self.test(&line),
            }
        }
        let state = json!({ "state": state.name(), "ahead": ahead, "tests": tests });
        if state == std::mem::replace(&mut self.state, state.clone()) {
            text
        } else {
            event("state", &state) + &text
        }
    }

    fn test(&mut self, test: &Value) -> String {
        match self.sent.insert(test["name"].to_string()) {
            true => event("test", &TEST_KEYS.into_iter().map(|key| (key, test[key].clone())).collect()),
            false => String::new(),
        }
    }
}

/// JSON has no line end, so no text can begin an event of its own.
fn event(name: &str, data: &Value) -> String {
    format!("event: {name}\ndata: {data}\n\n")
}
