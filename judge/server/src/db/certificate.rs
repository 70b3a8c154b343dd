//! Checks a PostgreSQL server's certificate as libpq does. That accepts some certificates that a browser refuses.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use judge_engine::Error;
use rustls::CertificateError::{NotValidForName, NotValidForNameContext};
use rustls::Error::InvalidCertificate;
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::{
    CertificateDer, CertificateRevocationListDer, ServerName, SignatureVerificationAlgorithm as Algorithm,
    UnixTime,
};
use rustls::{CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme};
use x509_cert::der::oid::db::rfc4519::COMMON_NAME;
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{BasicConstraints, SubjectAltName};
use x509_cert::{Certificate, Version};

use crate::tls;

/// Without authorities the connection is encrypted, but the server's identity is not checked.
#[derive(Debug)]
pub(super) struct Verifier(pub(super) Option<Authorities>);

#[derive(Debug)]
pub(super) struct Authorities {
    chains: Arc<WebPkiServerVerifier>,
    /// These check the certificates that `chains` cannot read. Only `chains` checks revocation, so there are none
    /// if a list of revoked certificates is given.
    issuers: Vec<Certificate>,
    checks_name: bool,
}

impl Authorities {
    pub(super) fn new(
        roots: Vec<CertificateDer<'static>>,
        revoked: Vec<CertificateRevocationListDer<'static>>,
        checks_name: bool,
    ) -> Result<Self, Error> {
        let readable = roots.iter().filter_map(|root| Certificate::from_der(root).ok());
        let issuers = readable.filter(|_| revoked.is_empty()).collect();
        let mut store = RootCertStore::empty();
        store.add_parsable_certificates(roots);
        let builder = WebPkiServerVerifier::builder_with_provider(store.into(), tls::provider());
        let unusable = |error| Error::Request(format!("cannot set up TLS: {error}"));
        Ok(Self { chains: builder.with_crls(revoked).build().map_err(unusable)?, issuers, checks_name })
    }

    /// The recipes in PostgreSQL's manual make certificates of version 1, and ones that call themselves an authority.
    fn check_issuer(&self, own: &Certificate, now: UnixTime) -> Result<(), CertificateError> {
        let contents = &own.tbs_certificate;
        let signed = contents.to_der().map_err(|_| CertificateError::BadEncoding)?;
        let has_issued = |issuer: &Certificate| {
            issuer.tbs_certificate.subject == contents.issuer
                && has_signed(issuer, algorithms().all, &signed, own.signature.raw_bytes())
        };
        let now = Duration::from_secs(now.as_secs());
        if !self.issuers.iter().any(has_issued) {
            Err(CertificateError::UnknownIssuer)
        } else if now < contents.validity.not_before.to_unix_duration() {
            Err(CertificateError::NotValidYet)
        } else if now > contents.validity.not_after.to_unix_duration() {
            Err(CertificateError::Expired)
        } else {
            Ok(())
        }
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        encoded: &CertificateDer,
        chain: &[CertificateDer],
        host: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some(authorities) = &self.0 else { return Ok(ServerCertVerified::assertion()) };
        let own = read(encoded)?;
        let contents = &own.tbs_certificate;
        let is_authority = matches!(contents.get(), Ok(Some((_, BasicConstraints { ca: true, .. }))));
        if is_authority || contents.version == Version::V1 {
            authorities.check_issuer(&own, now)?;
        } else if let Err(error) = authorities.chains.verify_server_cert(encoded, chain, host, ocsp, now) {
            // It checks the name last, so a wrong name means that the chain is good. libpq's rules for names follow.
            if !matches!(error, InvalidCertificate(NotValidForName | NotValidForNameContext { .. })) {
                return Err(error);
            }
        }
        match !authorities.checks_name || is_for(&own, &host.to_str()) {
            true => Ok(ServerCertVerified::assertion()),
            false => Err(NotValidForName.into()),
        }
    }

    // SCRAM's channel binding relies on these signatures, whoever made the certificate.
    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let own = read(certificate)?;
        let mut fitting = algorithms().mapping.iter().filter(|(scheme, _)| *scheme == signature.scheme);
        match fitting.any(|(_, algorithms)| has_signed(&own, algorithms, message, signature.signature())) {
            true => Ok(HandshakeSignatureValid::assertion()),
            false => Err(CertificateError::BadSignature.into()),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let key = read(certificate)?.tbs_certificate.subject_public_key_info.to_der();
        let key = key.map_err(|_| CertificateError::BadEncoding)?;
        rustls::crypto::verify_tls13_signature_with_raw_key(message, &key.into(), signature, &algorithms())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        algorithms().supported_schemes()
    }
}

fn algorithms() -> WebPkiSupportedAlgorithms {
    tls::provider().signature_verification_algorithms
}

fn read(certificate: &CertificateDer) -> Result<Certificate, CertificateError> {
    Certificate::from_der(certificate).map_err(|_| CertificateError::BadEncoding)
}

fn has_signed(signer: &Certificate, algorithms: &[&dyn Algorithm], message: &[u8], signature: &[u8]) -> bool {
    let key = &signer.tbs_certificate.subject_public_key_info;
    let kind = key.algorithm.to_der().unwrap_or_default();
    // The library's ids lack the tag and the length of their sequence.
    let mut fitting = algorithms.iter().filter(|one| kind.get(2..) == Some(&one.public_key_alg_id()));
    fitting.any(|one| one.verify_signature(key.subject_public_key.raw_bytes(), message, signature).is_ok())
}

/// The common name counts only if no alternative name is of the host's kind, which is an address or a name.
fn is_for(certificate: &Certificate, host: &str) -> bool {
    let contents = &certificate.tbs_certificate;
    let Ok(extension) = contents.get::<SubjectAltName>() else { return false };
    let address = host.parse().ok().map(|address| match address {
        IpAddr::V4(address) => address.octets().to_vec(),
        IpAddr::V6(address) => address.octets().to_vec(),
    });
    let mut has_own_kind = false;
    for name in extension.into_iter().flat_map(|(_, names)| names.0) {
        match name {
            GeneralName::DnsName(name) if covers(name.as_str(), host) => return true,
            GeneralName::IpAddress(bytes) if Some(bytes.as_bytes()) == address.as_deref() => return true,
            GeneralName::DnsName(_) => has_own_kind |= address.is_none(),
            GeneralName::IpAddress(_) => has_own_kind |= address.is_some(),
            _ => {}
        }
    }
    let common = contents.subject.0.iter().flat_map(|set| set.0.iter()).find(|part| part.oid == COMMON_NAME);
    !has_own_kind && common.is_some_and(|name| covers(&String::from_utf8_lossy(name.value.value()), host))
}

/// A star stands for the host's first label.
fn covers(name: &str, host: &str) -> bool {
    match (name.strip_prefix("*."), host.split_once('.')) {
        (Some(domain), Some((_, own))) => domain.eq_ignore_ascii_case(own),
        _ => name.eq_ignore_ascii_case(host),
    }
}
