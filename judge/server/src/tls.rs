//! The cryptography and the trusted certificates for connections to PostgreSQL, a judge's server and platforms.

use std::path::Path;
use std::sync::Arc;

use judge_engine::Error;
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::CertificateDer;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

// This provider lacks only post-quantum key exchange, and builds in seconds where AWS-LC takes minutes.
#[allow(deprecated)]
pub(crate) fn provider() -> Arc<CryptoProvider> {
    Arc::new(crypto::ring::default_provider())
}

/// Reads the certificate authorities in this file, or else the system's, which `SSL_CERT_FILE` can replace.
pub(crate) fn authorities(file: Option<&Path>) -> Result<Vec<CertificateDer<'static>>, Error> {
    let found = match file {
        Some(_) => rustls_native_certs::load_certs_from_paths(file, None),
        None => rustls_native_certs::load_native_certs(),
    };
    match file {
        _ if !found.certs.is_empty() => Ok(found.certs),
        Some(file) => Err(Error::file(file.display(), "no certificate can be read from it")),
        None => Err(Error::Failed("this system trusts no certificates; install ca-certificates".to_owned())),
    }
}

/// Gives the settings for requests over HTTPS, which trust the system's authorities.
pub(crate) fn for_https() -> Result<TlsConfig, Error> {
    let roots = Vec::from_iter(authorities(None)?.iter().map(|root| Certificate::from_der(root).to_owned()));
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider());
    Ok(tls.root_certs(RootCerts::new_with_certs(&roots)).build())
}
