//! The other side of the API: sends a submission and follows it to its result.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use judge_engine::{Error, Event, HandIn, LanguageSummary, Listener, TestResult, Verdict};
use serde_json::{Value, json};
use ureq::http::{Response, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::file::File;
use crate::http::escaped;
use crate::limits::{FILES, UPLOAD};
use crate::secret::random;
use crate::tls;

/// How long a server may be away, as for a restart.
const PATIENCE: Duration = Duration::from_secs(60);
const SILENCE: Duration = Duration::from_secs(30);
const MOST_BYTES: u64 = 256 << 20;

/// One account's way to one server.
pub struct Client {
    agent: Agent,
    base: String,
    authorization: String,
}

enum Failure {
    /// Trying again may help.
    Passing(String),
    Final(Error),
}

impl Client {
    /// `server` is an address such as `https://judge.example.org`. Nothing is sent yet.
    pub fn new(server: &str, token: &str) -> Result<Self, Error> {
        judge_sandbox::keep_lookups_built_in();
        let base = server.trim_end_matches('/').to_owned();
        let uri = base.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let uri =
            uri.ok_or_else(|| Error::Request("--server must start with http:// or https://".to_owned()))?;
        if token.trim().is_empty() || !token.trim().bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::Request(
                "the token is empty, or has a character that no token has".to_owned(),
            ));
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
            let roots: Vec<_> =
                tls::authorities(None)?.iter().map(|root| Certificate::from_der(root).to_owned()).collect();
            let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(tls::provider());
            config = config.tls_config(tls.root_certs(RootCerts::new_with_certs(&roots)).build());
        }
        if matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            config = config.proxy(None);
        }
        Ok(Self { agent: config.build().into(), base, authorization: format!("Bearer {}", token.trim()) })
    }

    /// Adds the files of the file, folder or zip at `path` to `hand_in`, sends that, and gives the submission's id.
    pub fn submit(&self, problem: &str, path: &Path, mut hand_in: HandIn) -> Result<i64, Error> {
        let about = self
            .get(&format!("problems/{}", escaped(problem)))
            .and_then(document)
            .map_err(|failure| self.error(failure))?;
        hand_in.add_path(path, &languages(&about))?;
        let refused = |cause: &str| Error::file(path.display(), cause);
        if hand_in.contents().next().is_none() {
            return Err(refused("no source file in a language that this problem takes"));
        }
        // With the key, it is stored once however often it is sent.
        let body = json!({
            "problem": problem,
            "files": File::all_of(&hand_in),
            "left_out": hand_in.left_out.iter().take(FILES).collect::<Vec<_>>(),
            "language": hand_in.language,
            "entry": hand_in.entry,
            "idempotency_key": random::<16>()?,
        })
        .to_string();
        let post = |_: &mut Instant| {
            let request =
                self.agent.post(self.address("submissions")).header("authorization", &self.authorization);
            successful(request.content_type("application/json").send(&body)).and_then(document)
        };
        let receipt = self.persist(post).map_err(|error| match error {
            Error::Request(cause) => {
                let cause = cause.replace("`language`", "--language").replace("`entry`", "--entry");
                refused(cause.strip_prefix("the submission: ").unwrap_or(&cause))
            }
            other => other,
        })?;
        receipt["id"].as_i64().ok_or_else(|| self.error(foreign()))
    }

    /// The address of a submission's page.
    pub fn page(&self, id: i64) -> String {
        format!("{}/submissions/{id}", self.base)
    }

    /// Waits for a submission's result, which is the document of `judge run`.
    pub fn follow(&self, id: i64, listener: Listener) -> Result<Value, Error> {
        let follow = |heard: &mut Instant| {
            let stream = self.get(&format!("submissions/{id}/events"))?.into_body().into_reader();
            let mut name = String::new();
            for line in BufReader::new(stream.take(MOST_BYTES)).lines() {
                let line = line.map_err(|error| Failure::Passing(error.to_string()))?;
                *heard = Instant::now();
                match line.split_once(": ") {
                    Some(("event", event)) => name = event.to_owned(),
                    Some(("data", data)) => match serde_json::from_str::<Value>(data)
                        .map_err(|_| Failure::Passing("it was cut off".to_owned()))?
                    {
                        mut done if name == "done" => return Ok(done["result"].take()),
                        data => tell(&name, &data, listener),
                    },
                    _ => {}
                }
            }
            Err(Failure::Passing("it closed the connection".to_owned()))
        };
        self.persist(follow)
            .map_err(|error| Error::Failed(format!("{error}\nThe submission is stored: {}", self.page(id))))
    }

    /// An attempt moves the time on when it hears from the server.
    fn persist<T>(&self, attempt: impl Fn(&mut Instant) -> Result<T, Failure>) -> Result<T, Error> {
        let mut heard = Instant::now();
        loop {
            match attempt(&mut heard) {
                Err(Failure::Passing(_)) if heard.elapsed() < PATIENCE => {
                    std::thread::sleep(Duration::from_millis(500))
                }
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
            Failure::Passing(cause) => Error::Failed(format!("no answer from {}: {cause}", self.base)),
            Failure::Final(error) => error,
        }
    }
}

fn successful(response: Result<Response<Body>, ureq::Error>) -> Result<Response<Body>, Failure> {
    let response = response.map_err(|error| Failure::Passing(error.to_string()))?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    let said = document(response).ok().and_then(|document| Some(document["error"].as_str()?.to_owned()));
    let message = said.unwrap_or_else(|| format!("the server answers {status}; is --server its address?"));
    Err(match status.as_u16() {
        502..=504 => Failure::Passing(message),
        500.. => Failure::Final(Error::Failed(message)),
        _ => Failure::Final(Error::Request(message)),
    })
}

fn document(response: Response<Body>) -> Result<Value, Failure> {
    let bytes = response.into_body().with_config().limit(MOST_BYTES).read_to_vec();
    let bytes = bytes.map_err(|error| Failure::Passing(error.to_string()))?;
    serde_json::from_slice(&bytes).ok().filter(Value::is_object).ok_or_else(foreign)
}

fn foreign() -> Failure {
    Failure::Final(Error::Request("what answers at --server is not a judge".to_owned()))
}

fn languages(problem: &Value) -> Vec<LanguageSummary> {
    let language = |document: &Value| {
        let mut language = LanguageSummary::default();
        language.endings = serde_json::from_value(document["endings"].clone()).unwrap_or_default();
        language
    };
    problem["languages"].as_array().into_iter().flatten().map(language).collect()
}

fn tell(event: &str, data: &Value, listener: Listener) {
    let verdict = data["verdict"].as_str().and_then(Verdict::from_code);
    match (event, data["ahead"].as_u64(), data["tests"].as_u64(), verdict) {
        ("state", Some(ahead), ..) => listener(Event::Queued(ahead as usize)),
        ("state", _, Some(tests), _) => listener(Event::Running(tests as usize)),
        ("state", ..) => listener(Event::Claimed),
        ("test", .., Some(verdict)) => listener(Event::Tested(&TestResult::unrun(
            data["name"].as_str().unwrap_or_default(),
            verdict,
            String::new(),
        ))),
        _ => {}
    }
}
