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
use tokio_postgres::config::{ChannelBinding, SslMode, SslNegotiation};
use tracing::warn;

use super::certificate::{Authorities, Verifier};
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

    /// Gives the ways to connect, in the order to try them in. There is no TLS on a socket in the file system.
    pub(super) fn apply(
        &self,
        config: &mut tokio_postgres::Config,
        is_local: bool,
    ) -> Result<(Vec<SslMode>, ClientConfig), Error> {
        let mode = self.mode()?;
        let mode = if is_local { Mode::Disable } else { mode };
        let bindings = [
            ("prefer", ChannelBinding::Prefer),
            ("disable", ChannelBinding::Disable),
            ("require", ChannelBinding::Require),
        ];
        config.channel_binding(self.choice("channel_binding", &bindings)?.unwrap_or(ChannelBinding::Prefer));
        self.choice("gssencmode", &[("prefer", ()), ("disable", ())])?;
        let is_direct =
            self.choice("sslnegotiation", &[("postgres", false), ("direct", true)])? == Some(true);
        if is_direct && !is_local {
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
        Ok((attempts, self.client(mode)?))
    }

    fn mode(&self) -> Result<Mode, Error> {
        match (self.choice("sslmode", &MODES)?, self.trusts_system()) {
            (None | Some(Mode::VerifyName), true) => Ok(Mode::VerifyName),
            (Some(_), true) => {
                Err(self.mistake("sslmode", "is too weak for sslrootcert=system; use verify-full"))
            }
            (mode, false) => Ok(mode.unwrap_or(Mode::Prefer)),
        }
    }

    fn trusts_system(&self) -> bool {
        self.text("sslrootcert") == Some("system")
    }

    fn client(&self, mode: Mode) -> Result<ClientConfig, Error> {
        let unusable = |error: rustls::Error| Error::Request(format!("cannot set up TLS: {error}"));
        let builder =
            ClientConfig::builder_with_provider(tls::provider()).with_protocol_versions(&self.versions()?);
        let verifier = Arc::new(self.verifier(mode)?);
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
    fn verifier(&self, mode: Mode) -> Result<Verifier, Error> {
        let named = self.text("sslrootcert").filter(|_| !self.trusts_system());
        let file = self.file("sslrootcert", "root.crt").filter(|_| !self.trusts_system());
        let verifies = mode >= Mode::VerifyAuthority;
        match (file, named) {
            _ if mode == Mode::Disable => Ok(Verifier::new(None, false)),
            (Some(file), _) => {
                let authorities = Authorities::new(tls::authorities(Some(&file))?, self.revoked()?)?;
                Ok(Verifier::new(Some(authorities), mode == Mode::VerifyName))
            }
            (None, Some(_)) if verifies => Err(self.mistake("sslrootcert", "does not exist")),
            // Anybody can get a certificate from the system's authorities, so the name must be checked too.
            (None, None) if verifies => {
                Ok(Verifier::new(Some(Authorities::new(tls::authorities(None)?, Vec::new())?), true))
            }
            (None, named) => {
                named.inspect(|file| {
                    warn!(file, "sslrootcert does not exist, so the certificate is not checked")
                });
                Ok(Verifier::new(None, false))
            }
        }
    }

    fn revoked(&self) -> Result<Vec<CertificateRevocationListDer<'static>>, Error> {
        if self.text("sslcrldir").is_some() {
            return Err(self.mistake("sslcrldir", "is not supported; name one file with sslcrl"));
        }
        self.file("sslcrl", "root.crl").map_or(Ok(Vec::new()), |file| all_in(&file))
    }

    /// Reads the client's own certificates and key, if it has any.
    fn identity(
        &self,
        mode: Mode,
    ) -> Result<Option<(Vec<CertificateDer<'static>>, PrivateKeyDer<'static>)>, Error> {
        let is_sent = self.choice("sslcertmode", &[("allow", true), ("disable", false)])? != Some(false);
        let chain = self.file("sslcert", "postgresql.crt").filter(|_| is_sent && mode != Mode::Disable);
        let Some(chain) = chain else { return Ok(None) };
        let missing = || Error::file(chain.display(), "its key is missing; name that with sslkey");
        let file = self.file("sslkey", "postgresql.key").ok_or_else(missing)?;
        let about = file.metadata().map_err(|error| Error::io(file.display(), &error))?;
        // A key of root's may be shared with a group.
        let forbidden = if about.uid() == 0 { 0o037 } else { 0o077 };
        if about.mode() & forbidden != 0 {
            return Err(Error::file(file.display(), "others have access to this key; run chmod 600 on it"));
        }
        let unreadable = |error| {
            Error::file(file.display(), format!("it must be a key in PEM without a password: {error}"))
        };
        Ok(Some((all_in(&chain)?, PrivateKeyDer::from_pem_file(&file).map_err(unreadable)?)))
    }

    fn versions(&self) -> Result<Vec<&'static SupportedProtocolVersion>, Error> {
        let minors = [("TLSv1", 0), ("TLSv1.1", 1), ("TLSv1.2", 2), ("TLSv1.3", 3)];
        let least = self.choice("ssl_min_protocol_version", &minors)?.unwrap_or(2);
        let most = self.choice("ssl_max_protocol_version", &minors)?.unwrap_or(3);
        let allowed =
            [(2, &TLS12), (3, &TLS13)].into_iter().filter(|(minor, _)| (least..=most).contains(minor));
        let versions: Vec<_> = allowed.map(|(_, version)| version).collect();
        match versions.is_empty() {
            true => Err(self.mistake("ssl_max_protocol_version", "leaves neither TLSv1.2 nor TLSv1.3")),
            false => Ok(versions),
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
        let found =
            choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, choice)| Some(*choice));
        found.ok_or_else(|| self.mistake(key, &format!("is not supported; use one of {}", names.join(", "))))
    }

    fn mistake(&self, key: &str, cause: &str) -> Error {
        let given = self.0.get(key).map_or(key.to_owned(), |(name, value)| format!("{name}={value}"));
        Error::Request(format!("{given} {cause}"))
    }
}

fn all_in<T: PemObject>(file: &Path) -> Result<Vec<T>, Error> {
    let all = T::pem_file_iter(file).and_then(Iterator::collect::<Result<Vec<T>, _>>);
    let all = all.map_err(|error| Error::file(file.display(), error))?;
    if all.is_empty() {
        Err(Error::file(file.display(), "nothing of its kind can be read from it as PEM"))
    } else {
        Ok(all)
    }
}
