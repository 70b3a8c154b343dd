//! Runs without a problem: through the judge's own API, through Judge0's and through Jobe's.

mod callbacks;
mod jobe;
pub(super) mod judge0;
mod own;
mod queue;

use super::client::Answer;
use super::*;

/// The body that runs a shell script through the judge's own API.
fn shell(text: &str) -> Value {
    json!({ "files": [{ "name": "a.sh", "content": text }] })
}

fn merged(mut body: Value, more: Value) -> Value {
    body.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    body
}

/// Gives the id of a new run.
#[track_caller]
fn start(user: &User, body: &Value) -> String {
    user.post("runs", body).with(201, &[]).json()["id"].as_str().unwrap().to_owned()
}

#[track_caller]
fn result(user: &User, body: &Value) -> Value {
    user.post("runs?wait=true", body).with(201, &[]).json()["result"].take()
}

/// Checks that `actual` has each key of `expected` with its value.
#[track_caller]
fn assert_includes(actual: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&actual[key], value, "{key} in {actual:#}");
    }
}

/// Sends the user's token in the header `key` alone.
fn send_with_key(user: &User, key: &str, method: &str, path: &str, body: &Value) -> Option<Answer> {
    let mut stranger = user.clone();
    stranger.token.clear();
    stranger.try_send(method, path, &[(key, &user.token)], body.to_string().as_bytes())
}
