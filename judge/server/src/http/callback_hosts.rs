//! The hosts to which the operator lets results be sent.

use axum::http::Uri;
use axum::http::uri::Authority;
use judge_engine::Error;

use crate::outgoing::origin;

#[derive(Clone)]
pub(crate) struct CallbackHosts(Vec<Authority>);

impl CallbackHosts {
    pub(crate) fn parse(hosts: &[String]) -> Result<Self, Error> {
        let parse = |host: &String| {
            let rule = "give a host with no scheme and no path, such as lms.example.org or 10.0.0.7:3000";
            let authority =
                host.parse::<Authority>().ok().filter(|authority| is_plain(authority) && !host.contains('*'));
            authority.ok_or_else(|| Error::Request(format!("--callback-host {host}: {rule}")))
        };
        hosts.iter().map(parse).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A host that is listed without a port may be reached only on the usual port of the address's scheme.
    pub(super) fn allow(&self, address: &str) -> bool {
        let uri = origin(address).and_then(|origin| origin.parse::<Uri>().ok());
        let Some((uri, target)) = uri.as_ref().and_then(|uri| Some((uri, uri.authority()?))) else {
            return false;
        };
        let usual = if uri.scheme_str() == Some("https") { 443 } else { 80 };
        let is_target = |listed: &Authority| {
            listed.host().eq_ignore_ascii_case(target.host())
                && listed.port_u16().unwrap_or(usual) == target.port_u16().unwrap_or(usual)
        };
        is_plain(target) && self.0.iter().any(is_target)
    }
}

/// Whether it is a host, with a valid port or with none.
fn is_plain(authority: &Authority) -> bool {
    let port = authority.port_u16().map(|port| format!(":{port}")).unwrap_or_default();
    !authority.host().is_empty() && authority.as_str() == format!("{}{port}", authority.host())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_listed_host_on_its_own_port_is_allowed() {
        let hosts = CallbackHosts::parse(&["LMS.example.org".to_owned(), "[::1]:3000".to_owned()]).unwrap();
        let table = [
            ("https://lms.example.org/done?id=1", true),
            ("http://lms.example.org:80", true),
            ("http://[::1]:3000/", true),
            ("http://[::1]/", false),
            ("http://lms.example.org:22/", false),
            ("http://lms.example.org:99999/", false),
            ("http://lms.example.org.example.com/", false),
            ("http://lms.example.org@example.com/", false),
            ("http://example.com#@lms.example.org/", false),
            ("ftp://lms.example.org/", false),
            ("lms.example.org", false),
        ];
        for (address, is_allowed) in table {
            assert_eq!(hosts.allow(address), is_allowed, "{address}");
        }
        for host in ["https://lms.example.org", "*.example.org", "me@example.org", "example.org:http", ""] {
            assert!(CallbackHosts::parse(&[host.to_owned()]).is_err(), "{host}");
        }
    }
}
