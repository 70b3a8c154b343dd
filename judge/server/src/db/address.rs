//! What `--database` names.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use judge_engine::Error;
use percent_encoding::percent_decode_str;
use tokio_postgres::config::Host;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::driver::DbError;
use super::encryption::Settings;
use super::postgres::Server;

pub(super) enum Address {
    Sqlite(PathBuf),
    Postgres(Arc<Server>),
}

impl Address {
    /// No message quotes the address, which may hold a password.
    pub(super) fn parse(text: &str) -> Result<Self, Error> {
        let (place, query) = text.split_once('?').unwrap_or((text, ""));
        match place.split_once(':') {
            Some(("sqlite", path)) => match path.strip_prefix("//").unwrap_or(path) {
                "" | ":memory:" => Err(mistake("give the path of a file, as in sqlite://judge.db")),
                path => Ok(Self::Sqlite(path.into())),
            },
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(parse_server(place, query)?.into())),
            _ => Err(mistake("write sqlite://PATH or postgres://USER@HOST/NAME")),
        }
    }
}

fn parse_server(place: &str, query: &str) -> Result<Server, Error> {
    judge_sandbox::keep_lookups_built_in();
    let mut settings = Settings::of_environment();
    let mut kept = Vec::new();
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (key, value) = pair.split_once('=').unwrap_or_default();
        if !settings.take(key, &percent_decode_str(value).decode_utf8_lossy()) {
            kept.push(pair);
        }
    }
    let url = format!("{place}?{}", kept.join("&"));
    let mut config: tokio_postgres::Config =
        url.parse().map_err(|error: tokio_postgres::Error| mistake(&DbError::from(error).0))?;
    if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
        config.password(password);
    }
    if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
        config.host("/var/run/postgresql");
    }
    if config.get_application_name().is_none() {
        config.application_name("judge");
    }
    let is_local = config.get_hostaddrs().is_empty()
        && config.get_hosts().iter().all(|host| matches!(host, Host::Unix(_)));
    let (attempts, tls) = settings.apply(&mut config, is_local)?;
    Ok(Server { config, attempts, tls: MakeRustlsConnect::new(tls) })
}

fn mistake(cause: &str) -> Error {
    Error::Request(format!("--database: {cause}"))
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let config = match self {
            Self::Sqlite(path) => return path.display().fmt(f),
            Self::Postgres(server) => &server.config,
        };
        let host = config.get_hosts().first().map(|host| match host {
            Host::Tcp(name) => name.clone(),
            Host::Unix(folder) => folder.display().to_string(),
        });
        let port = config.get_ports().first().unwrap_or(&5432);
        let name = config.get_dbname().unwrap_or_default();
        write!(f, "postgres://{}:{port}/{name}", host.unwrap_or_default())
    }
}
