//! libpq's settings for TLS, from an address's query or else from the environment.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_engine::Error;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, CertificateRevocationListDer, PrivateKeyDer};
use rustls::version::{TLS12, TLS13};
use rustls::{ClientConfig, SupportedProtocolVersion};
use tokio_postgres::config::{ChannelBinding, Config, Host, SslMode, SslNegotiation};
use tokio_postgres_rustls::MakeRustlsConnect;
use tracing::warn;

use super::certificate::{Authorities, Verifier};
use super::postgres::Server;
use crate::tls;

/// Each key of a query is paired with the environment variable that can also set it.
const KEYS: [(&str, &str); 14] = [
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcrl", "PGSSLCRL"),
    ("sslcrldir", "PGSSLCRLDIR"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
    ("sslcertmode", "PGSSLCERTMODE"),
    ("sslsni", "PGSSLSNI"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
    ("sslcompression", "PGSSLCOMPRESSION"),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("gssencmode", "PGGSSENCMODE"),
];

/// The modes are ordered from the weakest to the strictest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Mode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyAuthority,
    VerifyName,
}

const MODES: [(&str, Mode); 6] = [
    ("disable", Mode::Disable),
    ("allow", Mode::Allow),
    ("prefer", Mode::Prefer),
    ("require", Mode::Require),
    ("verify-ca", Mode::VerifyAuthority),
    ("verify-full", Mode::VerifyName),
];

/// A client may prove who it is with its own certificates and its key.
type Identity = (Vec<CertificateDer<'static>>, PrivateKeyDer<'static>);

/// Each key has the name by which the user gave it, for messages, and its value.
pub(super) struct Settings(BTreeMap<&'static str, (String, String)>);

impl Settings {
    pub(super) fn of_environment() -> Self {
        let mut settings = Self(BTreeMap::new());
        if std::env::var("PGREQUIRESSL").is_ok_and(|value| value.starts_with('1')) {
            settings.take("sslmode", "require");
        }
        for (key, variable) in KEYS {
            if let Some(value) = std::env::var(variable).ok().filter(|value| !value.is_empty()) {
                settings.0.insert(key, (variable.to_owned(), value));
            }
        }
        settings
    }

    /// Takes one pair of a query, and tells whether that was about TLS.
    pub(super) fn take(&mut self, key: &str, value: &str) -> bool {
        let (key, value) = match (key, value) {
            ("ssl", "true") | ("requiressl", "1") => ("sslmode", "require"),
            ("requiressl", _) => ("sslmode", "prefer"),
            other => other,
        };
        let Some((key, _)) = KEYS.iter().find(|(known, _)| *known == key) else { return false };
        self.0.insert(key, (format!("--database: {key}"), value.to_owned()));
        true
    }

    /// Adds these settings to a server's `config`. There is no TLS on a socket in the file system.
    pub(super) fn apply(&self, mut config: Config) -> Result<Server, Error> {
        let is_socket = |host: &Host| matches!(host, Host::Unix(_));
        let is_local = config.get_hostaddrs().is_empty() && config.get_hosts().iter().all(is_socket);
        let mode = self.mode()?;
        let mode = if is_local { Mode::Disable } else { mode };
        let bindings = [
            ("prefer", ChannelBinding::Prefer),
            ("disable", ChannelBinding::Disable),
            ("require", ChannelBinding::Require),
        ];
        config.channel_binding(self.choice("channel_binding", &bindings)?.unwrap_or(ChannelBinding::Prefer));
        self.choice("gssencmode", &[("prefer", ()), ("disable", ())])?;
        let is_direct = self.choice("sslnegotiation", &[("postgres", false), ("direct", true)])?;
        if is_direct == Some(true) && !is_local {
            if mode < Mode::Require {
                return Err(self.mistake("sslnegotiation", "needs sslmode=require or a stricter one"));
            }
            config.ssl_negotiation(SslNegotiation::Direct);
        }
        let attempts = match mode {
            Mode::Disable => vec![SslMode::Disable],
            Mode::Allow => vec![SslMode::Disable, SslMode::Require],
            Mode::Prefer => vec![SslMode::Prefer, SslMode::Disable],
            _ => vec![SslMode::Require],
        };
        Ok(Server { config, attempts, tls: MakeRustlsConnect::new(self.client(mode)?) })
    }

    fn mode(&self) -> Result<Mode, Error> {
        match self.choice("sslmode", &MODES)? {
            mode if !self.trusts_system() => Ok(mode.unwrap_or(Mode::Prefer)),
            None | Some(Mode::VerifyName) => Ok(Mode::VerifyName),
            Some(_) => Err(self.mistake("sslmode", "is too weak for sslrootcert=system; use verify-full")),
        }
    }

    fn trusts_system(&self) -> bool {
        self.text("sslrootcert") == Some("system")
    }

    fn client(&self, mode: Mode) -> Result<ClientConfig, Error> {
        let unusable = |error: rustls::Error| Error::Request(format!("cannot set up TLS: {error}"));
        let builder = ClientConfig::builder_with_provider(tls::provider());
        let builder = builder.with_protocol_versions(&self.versions()?);
        let verifier = Arc::new(Verifier(self.authorities(mode)?));
        let builder = builder.map_err(unusable)?.dangerous().with_custom_certificate_verifier(verifier);
        let mut client = match self.identity(mode)? {
            Some((chain, key)) => builder.with_client_auth_cert(chain, key).map_err(unusable)?,
            None => builder.with_no_client_auth(),
        };
        client.enable_sni = self.text("sslsni").is_none_or(|value| value.starts_with('1'));
        client.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(client)
    }

    /// If there is a file of certificate authorities, every mode with TLS uses it.
    fn authorities(&self, mode: Mode) -> Result<Option<Authorities>, Error> {
        let named = self.text("sslrootcert").filter(|_| !self.trusts_system());
        let file = self.file("sslrootcert", "root.crt").filter(|_| !self.trusts_system());
        let verifies = mode >= Mode::VerifyAuthority;
        match (file, named) {
            _ if mode == Mode::Disable => Ok(None),
            (Some(file), _) => {
                let roots = tls::authorities(Some(&file))?;
                Authorities::new(roots, self.revoked()?, mode == Mode::VerifyName).map(Some)
            }
            (None, Some(_)) if verifies => Err(self.mistake("sslrootcert", "does not exist")),
            // Anybody can get a certificate from the system's authorities, so the name must be checked too.
            (None, None) if verifies => Authorities::new(tls::authorities(None)?, Vec::new(), true).map(Some),
            (None, Some(file)) => {
                warn!(file, "sslrootcert does not exist, so the certificate is not checked");
                Ok(None)
            }
            (None, None) => Ok(None),
        }
    }

    fn revoked(&self) -> Result<Vec<CertificateRevocationListDer<'static>>, Error> {
        if self.text("sslcrldir").is_some() {
            return Err(self.mistake("sslcrldir", "is not supported; name one file with sslcrl"));
        }
        self.file("sslcrl", "root.crl").map_or(Ok(Vec::new()), |file| all_in(&file))
    }

    fn identity(&self, mode: Mode) -> Result<Option<Identity>, Error> {
        let is_sent = self.choice("sslcertmode", &[("allow", true), ("disable", false)])? != Some(false);
        let chain = self.file("sslcert", "postgresql.crt").filter(|_| is_sent && mode != Mode::Disable);
        let Some(chain) = chain else { return Ok(None) };
        let missing = || Error::file(chain.display(), "its key is missing; name that with sslkey");
        let file = self.file("sslkey", "postgresql.key").ok_or_else(missing)?;
        let about = file.metadata().map_err(|error| Error::io(file.display(), &error))?;
        // A key file that root owns may also be readable by its group.
        let forbidden = if about.uid() == 0 { 0o037 } else { 0o077 };
        if about.mode() & forbidden != 0 {
            return Err(Error::file(file.display(), "others have access to this key; run chmod 600 on it"));
        }
        let rule = "it must be a key in PEM without a password";
        let unreadable = |error| Error::file(file.display(), format!("{rule}: {error}"));
        Ok(Some((all_in(&chain)?, PrivateKeyDer::from_pem_file(&file).map_err(unreadable)?)))
    }

    fn versions(&self) -> Result<Vec<&'static SupportedProtocolVersion>, Error> {
        let minors = [("TLSv1", 0), ("TLSv1.1", 1), ("TLSv1.2", 2), ("TLSv1.3", 3)];
        let least = self.choice("ssl_min_protocol_version", &minors)?.unwrap_or(2);
        let most = self.choice("ssl_max_protocol_version", &minors)?.unwrap_or(3);
        match (least, most) {
            (..=2, 2) => Ok(vec![&TLS12]),
            (..=2, 3) => Ok(vec![&TLS12, &TLS13]),
            (3, 3) => Ok(vec![&TLS13]),
            _ => Err(self.mistake("ssl_max_protocol_version", "leaves neither TLSv1.2 nor TLSv1.3")),
        }
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
    }

    /// Gives the file that this key names, or else the `usual` one in `~/.postgresql`, if it exists.
    fn file(&self, key: &str, usual: &str) -> Option<PathBuf> {
        let at_home = || Some(std::env::home_dir()?.join(".postgresql").join(usual));
        self.text(key).map(PathBuf::from).or_else(at_home).filter(|file| file.exists())
    }

    fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, Error> {
        let Some(text) = self.text(key) else { return Ok(None) };
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        let unknown = || self.mistake(key, &format!("is not supported; use one of {}", names.join(", ")));
        let place = names.iter().position(|name| name.eq_ignore_ascii_case(text)).ok_or_else(unknown)?;
        Ok(Some(choices[place].1))
    }

    fn mistake(&self, key: &str, cause: &str) -> Error {
        let given = self.0.get(key).map_or(key.to_owned(), |(name, value)| format!("{name}={value}"));
        Error::Request(format!("{given} {cause}"))
    }
}

fn all_in<T: PemObject>(file: &Path) -> Result<Vec<T>, Error> {
    match T::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<T>, _>>) {
        Ok(all) if !all.is_empty() => Ok(all),
        Ok(_) => Err(Error::file(file.display(), "nothing of its kind can be read from it as PEM")),
        Err(error) => Err(Error::file(file.display(), error)),
    }
}
