//! What `--database` names.

use std::path::PathBuf;
use std::sync::Arc;

use judge_engine::Error;
use percent_encoding::percent_decode_str;
use tokio_postgres::config::{Config, Host};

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

    pub(super) fn without_password(&self) -> String {
        let config = match self {
            Self::Sqlite(path) => return path.display().to_string(),
            Self::Postgres(server) => &server.config,
        };
        let host = config.get_hosts().first().map(|host| match host {
            Host::Tcp(name) => name.clone(),
            Host::Unix(folder) => folder.display().to_string(),
        });
        let port = config.get_ports().first().unwrap_or(&5432);
        format!("postgres://{}:{port}/{}", host.unwrap_or_default(), config.get_dbname().unwrap_or_default())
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
    let mut config = url.parse::<Config>().map_err(|error| mistake(&DbError::from(error).0))?;
    if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
        config.password(password);
    }
    if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
        config.host("/var/run/postgresql");
    }
    if config.get_application_name().is_none() {
        config.application_name("judge");
    }
    settings.apply(config)
}

fn mistake(cause: &str) -> Error {
    Error::Request(format!("--database: {cause}"))
}
