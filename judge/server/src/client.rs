//! The other side of the API: sends a submission and follows it to its result.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use judge_engine::{Error, Event, HandIn, LanguageSummary, Listener, TestResult};
use judge_report::internal::compact;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, from_value};
use ureq::http::{Response, Uri};
use ureq::{Agent, Body};

use crate::documents::{
    ErrorDocument, Language, ProblemDocument, StateEvent, Stored, SubmitRequest, TestEvent, WithResult,
};
use crate::limits::UPLOAD;
use crate::percent::escaped;
use crate::secret::random;
use crate::tls;

/// The client waits this long for a server that is away, as for a restart.
const TIMEOUT: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_millis(500);
const SILENCE: Duration = Duration::from_secs(30);
const MOST_BYTES: u64 = 256 << 20;

/// Talks to one server with one account's token.
pub struct Client {
    agent: Agent,
    base: String,
    authorization: String,
    assignment: Option<i64>,
}

enum Failure {
    /// Trying again may help.
    Temporary(String),
    Final(Error),
}

impl Client {
    /// `server` is an address such as `https://judge.example.org`. Nothing is sent yet.
    pub fn new(server: &str, token: &str) -> Result<Self, Error> {
        judge_sandbox::keep_lookups_built_in();
        let base = server.trim_end_matches('/').to_owned();
        let uri = base.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let uri = uri.ok_or_else(|| Error::Request("--server must start with http:// or https://".into()))?;
        if token.trim().is_empty() || !token.trim().bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::Request("the token is empty, or has a character that no token has".into()));
        }
        // A redirect could lead the token elsewhere.
        let mut config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .user_agent(concat!("judge/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_send_body(Some(UPLOAD))
            .timeout_per_read(Some(SILENCE));
        if uri.scheme_str() == Some("https") {
            config = config.tls_config(tls::for_https()?);
        }
        if matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            config = config.proxy(None);
        }
        let authorization = format!("Bearer {}", token.trim());
        Ok(Self { agent: config.build().into(), base, authorization, assignment: None })
    }

    /// Makes it submit to the assignment with this id. Without one, the server looks for one that has the problem.
    pub fn for_assignment(self, assignment: Option<i64>) -> Self {
        Self { assignment, ..self }
    }

    /// Adds the files of the file, folder or zip at `path` to `hand_in`, sends that, and gives the submission's id.
    pub fn submit(&self, problem: &str, path: &Path, mut hand_in: HandIn) -> Result<i64, Error> {
        let query = self.assignment.map(|id| format!("?assignment={id}")).unwrap_or_default();
        let about = self.get(&format!("problems/{}{query}", escaped(problem))).and_then(document);
        let about: ProblemDocument = about.map_err(|failure| match self.error(failure) {
            Error::Request(cause) => Error::Request(with_flags(&cause)),
            other => other,
        })?;
        hand_in.add_path(path, &Vec::from_iter(about.languages.into_iter().map(summary)))?;
        let refused = |cause: &str| Error::file(path.display(), cause);
        if hand_in.contents().next().is_none() {
            return Err(refused("no source file in a language that this problem takes"));
        }
        // The random key ensures that it is stored only once, however often it is sent.
        let body = compact(SubmitRequest::new(problem, self.assignment, &hand_in, random::<16>()?));
        let post = |_: &mut Instant| {
            let request = self.agent.post(self.address("submissions")).content_type("application/json");
            successful(request.header("authorization", &self.authorization).send(&body)).and_then(document)
        };
        let stored: Stored = self.retry(post).map_err(|error| match error {
            Error::Request(cause) => {
                let cause = with_flags(&cause);
                refused(cause.strip_prefix("the submission: ").unwrap_or(&cause))
            }
            other => other,
        })?;
        Ok(stored.id)
    }

    /// Gives the address of a submission's page.
    pub fn page(&self, id: i64) -> String {
        format!("{}/submissions/{id}", self.base)
    }

    /// Waits for a submission's result, which is the document of `judge run`.
    pub fn follow(&self, id: i64, listener: Listener) -> Result<Value, Error> {
        let follow = |heard: &mut Instant| {
            let stream = self.get(&format!("submissions/{id}/events"))?.into_body().into_reader();
            let mut name = String::new();
            for line in BufReader::new(stream.take(MOST_BYTES)).lines() {
                let line = line.map_err(|error| Failure::Temporary(error.to_string()))?;
                *heard = Instant::now();
                if let Some(event) = line.strip_prefix("event: ") {
                    name = event.to_owned();
                } else if let Some(data) = line.strip_prefix("data: ") {
                    let cut_off = |_| Failure::Temporary("it was cut off".to_owned());
                    let data = serde_json::from_str(data).map_err(cut_off)?;
                    if let Some(result) = read_event(&name, data, listener) {
                        return Ok(result);
                    }
                }
            }
            Err(Failure::Temporary("it closed the connection".to_owned()))
        };
        self.retry(follow)
            .map_err(|error| Error::Failed(format!("{error}\nThe submission is stored: {}", self.page(id))))
    }

    /// Tries until the server has been silent for too long. `attempt` updates the time whenever it hears from it.
    fn retry<T>(&self, attempt: impl Fn(&mut Instant) -> Result<T, Failure>) -> Result<T, Error> {
        let mut heard = Instant::now();
        loop {
            match attempt(&mut heard) {
                Err(Failure::Temporary(_)) if heard.elapsed() < TIMEOUT => std::thread::sleep(RETRY),
                outcome => return outcome.map_err(|failure| self.error(failure)),
            }
        }
    }

    fn get(&self, path: &str) -> Result<Response<Body>, Failure> {
        successful(self.agent.get(self.address(path)).header("authorization", &self.authorization).call())
    }

    fn address(&self, path: &str) -> String {
        format!("{}/api/v1/{path}", self.base)
    }

    fn error(&self, failure: Failure) -> Error {
        match failure {
            Failure::Temporary(cause) => Error::Failed(format!("no answer from {}: {cause}", self.base)),
            Failure::Final(error) => error,
        }
    }
}

/// A refusal comes only as text, which names the API's keys where the user has given flags.
fn with_flags(cause: &str) -> String {
    let with_flag = |text: String, key| text.replace(&format!("`{key}`"), &format!("--{key}"));
    ["assignment", "language", "entry"].into_iter().fold(cause.to_owned(), with_flag)
}

fn successful(response: Result<Response<Body>, ureq::Error>) -> Result<Response<Body>, Failure> {
    let response = response.map_err(|error| Failure::Temporary(error.to_string()))?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let said = document(response).map(|ErrorDocument { error, .. }| error);
    let message = said.unwrap_or_else(|_| format!("the server answers {status}; is --server its address?"));
    Err(match status.as_u16() {
        502..=504 => Failure::Temporary(message),
        500.. => Failure::Final(Error::Failed(message)),
        _ => Failure::Final(Error::Request(message)),
    })
}

fn document<T: DeserializeOwned>(response: Response<Body>) -> Result<T, Failure> {
    let bytes = response.into_body().with_config().limit(MOST_BYTES).read_to_vec();
    let bytes = bytes.map_err(|error| Failure::Temporary(error.to_string()))?;
    let not_a_judge = |_| Failure::Final(Error::Request("what answers at --server is not a judge".into()));
    serde_json::from_slice(&bytes).map_err(not_a_judge)
}

fn summary(language: Language) -> LanguageSummary {
    let mut summary = LanguageSummary::default();
    summary.endings = language.endings;
    summary
}

/// Passes an event on to the listener, or gives the result if it is the last. An unknown event is ignored.
fn read_event(name: &str, data: Value, listener: Listener) -> Option<Value> {
    match name {
        "state" => listener(match from_value(data).ok()? {
            StateEvent { ahead: Some(ahead), .. } => Event::Queued(ahead as usize),
            StateEvent { tests: Some(tests), .. } => Event::Running(tests),
            _ => Event::Claimed,
        }),
        "test" => {
            let test: TestEvent = from_value(data).ok()?;
            listener(Event::Tested(&TestResult::unrun(&test.name, test.verdict.0, String::new())));
        }
        "done" => return from_value(data).ok().map(|done: WithResult<IgnoredAny, Value>| done.result),
        _ => {}
    }
    None
}
