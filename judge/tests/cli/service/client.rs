//! Requests to a test's server. Every JSON reply is checked against the OpenAPI document.

use ureq::http::{HeaderMap, Request};

use super::*;

#[derive(Clone)]
pub(super) struct User {
    agent: ureq::Agent,
    pub(super) base: String,
    pub(super) token: String,
}

#[derive(Debug)]
pub(super) struct Answer {
    pub(super) status: u16,
    pub(super) headers: HeaderMap,
    pub(super) text: String,
}

/// The body that submits a shell script to `twice`.
pub(super) fn script(text: &str) -> Value {
    json!({ "problem": "twice", "files": [{ "name": "a.sh", "content": text }] })
}

impl User {
    /// With an empty token, it sends none.
    pub(super) fn new(address: &str, token: &str) -> Self {
        let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
        let agent =
            config.max_idle_connections(0).timeout_global(Some(Duration::from_secs(90))).build().into();
        Self { agent, base: format!("http://{address}"), token: token.to_owned() }
    }

    /// `None` if no whole reply comes. A path without a `/` at its start is one of the API's.
    pub(super) fn try_send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Option<Answer> {
        let path = if path.starts_with('/') { path.to_owned() } else { format!("/api/v1/{path}") };
        let bearer = format!("Bearer {}", self.token);
        let request = Request::builder().method(method).uri(self.base.clone() + &path);
        let own = (!self.token.is_empty()).then_some(("authorization", bearer.as_str()));
        let request =
            own.iter().chain(headers).fold(request, |request, &(name, value)| request.header(name, value));
        let response = match method {
            "POST" | "PUT" => self.agent.run(request.body(body).unwrap()),
            _ => self.agent.run(request.body(()).unwrap()),
        };
        let (head, mut body) = response.ok()?.into_parts();
        let answer =
            Answer { status: head.status.as_u16(), headers: head.headers, text: body.read_to_string().ok()? };
        if answer.header("content-type") == "application/json" && !path.ends_with("openapi.json") {
            schema::check(self, method, &path, answer.status, &answer.json());
        }
        Some(answer)
    }

    #[track_caller]
    pub(super) fn send(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &[u8]) -> Answer {
        self.try_send(method, path, headers, body).expect("the server answers")
    }

    #[track_caller]
    pub(super) fn get(&self, path: &str) -> Answer {
        self.send("GET", path, &[], b"")
    }

    #[track_caller]
    pub(super) fn post(&self, path: &str, body: &Value) -> Answer {
        self.send("POST", path, &[], body.to_string().as_bytes())
    }

    #[track_caller]
    pub(super) fn submit(&self, text: &str) -> i64 {
        self.post("submissions", &script(text)).id()
    }

    #[track_caller]
    pub(super) fn submission(&self, id: i64) -> Value {
        self.get(&format!("submissions/{id}")).ok()
    }

    /// Gives a submission's result without holding it to this release's OpenAPI document.
    pub(super) fn unchecked_result(&self, id: i64) -> Value {
        let request = self.agent.get(format!("{}/api/v1/submissions/{id}", self.base));
        let response = request.header("authorization", format!("Bearer {}", self.token)).call().unwrap();
        serde_json::from_reader::<_, Value>(response.into_body().into_reader()).unwrap()["result"].take()
    }

    #[track_caller]
    pub(super) fn wait_until(&self, id: i64, state: &str) -> Value {
        eventually(state, || Some(self.submission(id)).filter(|submission| submission["state"] == state))
    }

    /// Waits for its result, which must have this verdict.
    #[track_caller]
    pub(super) fn result(&self, id: i64, verdict: &str) -> Value {
        let result = self.wait_until(id, "done")["result"].take();
        assert_eq!(result["verdict"], verdict, "{result:#}");
        result
    }

    #[track_caller]
    pub(super) fn judged(&self, text: &str, verdict: &str) -> i64 {
        let id = self.submit(text);
        self.result(id, verdict);
        id
    }

    /// The name and data of each event, up to the end of the stream.
    pub(super) fn events(&self, id: i64) -> Vec<(String, Value)> {
        let answer = self.get(&format!("submissions/{id}/events"));
        assert_eq!(answer.header("content-type"), "text/event-stream");
        let events = answer
            .text
            .split("\n\n")
            .filter_map(|event| event.strip_prefix("event: ")?.split_once("\ndata: "));
        events.map(|(name, data)| (name.to_owned(), serde_json::from_str(data).unwrap())).collect()
    }
}

impl Answer {
    pub(super) fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub(super) fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("{self:?}"))
    }

    #[track_caller]
    pub(super) fn with(&self, status: u16, words: &[&str]) -> &Self {
        assert_eq!(self.status, status, "{}", self.text);
        assert_has(&self.text, words);
        self
    }

    #[track_caller]
    pub(super) fn ok(&self) -> Value {
        self.with(200, &[]).json()
    }

    /// Of a new submission.
    #[track_caller]
    pub(super) fn id(&self) -> i64 {
        self.with(201, &[]).json()["id"].as_i64().unwrap()
    }

    #[track_caller]
    pub(super) fn error(&self, status: u16, words: &[&str]) {
        assert_has(self.with(status, &[]).json()["error"].as_str().unwrap(), words);
    }
}
