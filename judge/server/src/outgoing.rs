//! The requests that the service makes itself. They follow no redirect, and have a limit on their time.

use std::sync::OnceLock;
use std::time::Duration;

use ureq::http::{Request, Response, Uri};
use ureq::{Agent, AsSendBody, Body};

use crate::tls;

/// An address may be this long.
const MOST_BYTES: usize = 2000;

/// The agents are made when they are first needed, since reading the trusted certificates takes time.
#[derive(Default)]
pub(crate) struct Agents {
    plain: OnceLock<Result<Agent, String>>,
    encrypted: OnceLock<Result<Agent, String>>,
}

impl Agents {
    /// The outer error says why the request cannot be made. A refusal is a response, and no error.
    pub(crate) fn run(
        &self,
        request: ureq::http::Result<Request<impl AsSendBody>>,
        timeout: Duration,
    ) -> Result<Result<Response<Body>, ureq::Error>, String> {
        let request = request.map_err(|error| error.to_string())?;
        let is_https = request.uri().scheme_str() == Some("https");
        let is_direct = is_loopback(&request.uri().to_string());
        let slot = if is_https { &self.encrypted } else { &self.plain };
        let agent = slot.get_or_init(|| agent(is_https)).clone()?;
        let request = agent.configure_request(request).timeout_global(Some(timeout));
        Ok(agent.run(if is_direct { request.proxy(None) } else { request }.build()))
    }
}

fn agent(is_https: bool) -> Result<Agent, String> {
    let mut config = Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .user_agent(concat!("judge/", env!("CARGO_PKG_VERSION")));
    if is_https {
        config = config.tls_config(tls::for_https().map_err(|error| error.to_string())?);
    }
    Ok(config.build().into())
}

/// Gives the scheme, host and port of an HTTP address. One with a user's name, a space or a fragment has none.
pub(crate) fn origin(address: &str) -> Option<String> {
    let is_plain = address.bytes().all(|byte| byte.is_ascii_graphic() && !b"\\#".contains(&byte));
    let uri: Uri = address.parse().ok().filter(|_| is_plain && address.len() <= MOST_BYTES)?;
    let scheme = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme))?;
    let authority = uri.authority().filter(|authority| !authority.as_str().contains('@'))?;
    (!authority.host().is_empty()).then(|| format!("{scheme}://{authority}").to_ascii_lowercase())
}

pub(crate) fn is_loopback(address: &str) -> bool {
    address.parse::<Uri>().is_ok_and(|uri| matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]")))
}
