//! Requests to platforms, with no redirects and with limits on time and size.

use std::time::Duration;

use judge_engine::{ByteSize, Error, show_size};
use judge_report::text::one_line;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{HeaderMap, Request, request};

use crate::outgoing::{Agents, origin};

const TIMEOUT: Duration = Duration::from_secs(15);
const LARGEST_REPLY: ByteSize = ByteSize::mib(8);
/// This many characters of a platform's own explanation are passed on.
const QUOTED: usize = 200;

/// Why a platform did not do what it was asked.
#[derive(Clone)]
pub(super) struct Failure {
    /// This is the status of the reply, if that was a refusal.
    pub(super) status: Option<u16>,
    pub(super) cause: String,
}

pub(super) struct Reply {
    body: Vec<u8>,
    /// A list that has more pages names the next one in its `Link` header.
    pub(super) next: Option<String>,
}

#[derive(Default)]
pub(super) struct Http(Agents);

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self { status: None, cause }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        error.to_string().into()
    }
}

impl Http {
    /// Sends a POST if there is a `body`, and otherwise a GET.
    pub(super) fn send(
        &self,
        address: &str,
        headers: &[(&str, &str)],
        body: Option<String>,
    ) -> Result<Reply, Failure> {
        let host = origin(address).unwrap_or_default();
        let unreachable = |error: ureq::Error| match error {
            ureq::Error::BodyExceedsLimit(_) => {
                format!("the reply of {host} is larger than the limit of {}", show_size(LARGEST_REPLY))
            }
            _ => format!("{host} cannot be reached: {error}"),
        };
        let add = |request: request::Builder, &(name, value): &(&str, &str)| request.header(name, value);
        let request = headers.iter().fold(Request::builder().uri(address), add);
        let response = match body {
            Some(body) => self.0.run(request.method("POST").body(body), TIMEOUT)?,
            None => self.0.run(request.body(()), TIMEOUT)?,
        };
        let (head, mut body) = response.map_err(unreachable)?.into_parts();
        let body = body.with_config().limit(LARGEST_REPLY.as_u64()).read_to_vec().map_err(unreachable)?;
        if head.status.is_success() {
            return Ok(Reply { body, next: next_page(&head.headers) });
        }
        let cause = format!("{host} answered {}{}", head.status, explanation(&body).unwrap_or_default());
        Err(Failure { status: Some(head.status.as_u16()), cause })
    }
}

impl Reply {
    /// `what` names the document in the error.
    pub(super) fn json<T: DeserializeOwned>(&self, what: &str) -> Result<T, Failure> {
        let unreadable = |error: serde_json::Error| {
            let place = format!("line {}, column {}", error.line(), error.column());
            format!("the platform's {what} is not the JSON that LTI prescribes, at {place}").into()
        };
        serde_json::from_slice(&self.body).map_err(unreadable)
    }
}

/// Finds the message in an error of OAuth, of Moodle or of Canvas. Nothing else of a refusal's body is shown.
fn explanation(body: &[u8]) -> Option<String> {
    let document: Value = serde_json::from_slice(body).ok()?;
    let places = ["/error_description", "/error", "/reason", "/errors/message", "/errors/0/message"];
    let message = places.iter().find_map(|place| document.pointer(place)?.as_str())?;
    Some(format!(": {}", one_line(message).chars().take(QUOTED).collect::<String>()))
}

/// Reads a header such as `<https://a/1>; rel="first", <https://a/3>; rel="next"`.
fn next_page(headers: &HeaderMap) -> Option<String> {
    let lines = headers.get_all("link").iter().filter_map(|line| line.to_str().ok());
    let mut links = lines.flat_map(|line| line.split('<')).filter_map(|link| link.split_once('>'));
    let is_next = |parameter: &str| parameter.replace(['"', ' '], "").eq_ignore_ascii_case("rel=next");
    links.find(|(_, parameters)| parameters.split([';', ',']).any(is_next)).map(|(link, _)| link.to_owned())
}
