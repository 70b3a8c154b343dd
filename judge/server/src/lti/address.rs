//! The addresses that may be a platform's, and those under which a platform reaches this service.

use std::net::SocketAddr;

use judge_engine::Error;

use crate::outgoing::{is_loopback, origin};

/// The scheme, host and port under which browsers and platforms reach this service.
#[derive(Clone)]
pub(crate) struct PublicUrl(String);

impl PublicUrl {
    pub(crate) fn listening(address: SocketAddr) -> Self {
        Self(format!("http://{address}"))
    }

    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        let text = text.trim().trim_end_matches('/');
        let origin = origin(text).filter(|origin| origin.eq_ignore_ascii_case(text));
        let rule = "--public-url must be a scheme and a host with no path, such as https://judge.example.org";
        origin.map(Self).ok_or_else(|| Error::Request(rule.to_owned()))
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn is_https(&self) -> bool {
        self.0.starts_with("https:")
    }

    /// Gives the host, with its port if it has one.
    pub(super) fn domain(&self) -> &str {
        self.0.split_once("://").unwrap_or_default().1
    }

    pub(crate) fn login(&self, platform: i64) -> String {
        format!("{}/lti/{platform}/login", self.0)
    }

    pub(crate) fn launch(&self, platform: i64) -> String {
        format!("{}/lti/{platform}/launch", self.0)
    }

    pub(crate) fn keys(&self, platform: i64) -> String {
        format!("{}/lti/{platform}/keys", self.0)
    }
}

/// Checks an address of a platform. `what` names it in the error.
pub(crate) fn check(what: &str, address: &str) -> Result<(), String> {
    match origin(address) {
        Some(origin) if origin.starts_with("https:") || is_loopback(address) => Ok(()),
        Some(_) => Err(format!("{what} must start with https://, unless the platform is on this machine")),
        None => Err(format!("{what} is not an address such as https://lms.example.org/path")),
    }
}

/// Adds to the query that an address may already have.
pub(super) fn with_query(address: &str, pairs: &[(&str, &str)]) -> String {
    let separator = if address.contains('?') { '&' } else { '?' };
    format!("{address}{separator}{}", encoded(pairs))
}

pub(super) fn encoded(pairs: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

/// Adds a segment to the path of an address. Moodle's addresses have a query, which stays at the end.
pub(super) fn with_segment(address: &str, segment: &str) -> String {
    let (path, query) = address.split_at(address.find('?').unwrap_or(address.len()));
    format!("{}/{segment}{query}", path.trim_end_matches('/'))
}
