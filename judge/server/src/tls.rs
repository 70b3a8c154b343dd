//! The cryptography and the trusted certificates for connections to PostgreSQL and to a judge's server.

use std::path::Path;
use std::sync::Arc;

use judge_engine::Error;
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::CertificateDer;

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
