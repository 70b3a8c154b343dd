//! Signs and verifies JSON Web Tokens with RS256, which is the one algorithm that LTI requires.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use judge_engine::Error;
use ring::rand::SystemRandom;
use ring::signature::{RSA_PKCS1_2048_8192_SHA256, RSA_PKCS1_SHA256, RsaKeyPair, RsaPublicKeyComponents};
use rsa::pkcs1::EncodeRsaPrivateKey;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::secret::hash;

const ALGORITHM: &str = "RS256";
const KEY_BITS: usize = 2048;

/// The key with which this service signs what it sends to one platform.
pub(super) struct PrivateKey(RsaKeyPair);

/// One key of a platform's key set. A key that is not RSA has no modulus, and verifies nothing.
#[derive(Clone, Deserialize)]
pub(super) struct PublicKey {
    kid: Option<String>,
    #[serde(default, rename = "n")]
    modulus: String,
    #[serde(default, rename = "e")]
    exponent: String,
}

/// A token whose signature has not been verified yet, and whose claims therefore cannot be read.
pub(super) struct Unverified<'a> {
    key_id: Option<String>,
    signed: &'a str,
    claims: Vec<u8>,
    signature: Vec<u8>,
}

#[derive(Deserialize)]
struct Header {
    alg: String,
    kid: Option<String>,
}

impl PrivateKey {
    /// Makes a key in PKCS #1. `ring` signs with RSA keys, but cannot make one.
    pub(super) fn generate() -> Result<Vec<u8>, Error> {
        let failed = |cause: String| Error::Failed(format!("cannot make a key: {cause}"));
        let key = rsa::PrivateKey::new(&mut getrandom::SysRng, KEY_BITS);
        let key = key.map_err(|error| failed(error.to_string()))?;
        Ok(key.to_pkcs1_der().map_err(|error| failed(error.to_string()))?.as_bytes().to_vec())
    }

    pub(super) fn read(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = |error| Error::Failed(format!("the key for a platform is damaged: {error}"));
        RsaKeyPair::from_der(bytes).map(Self).map_err(damaged)
    }

    /// Gives the public half as a JSON Web Key Set.
    pub(super) fn key_set(&self) -> Value {
        let RsaPublicKeyComponents::<Vec<u8>> { n, e } = self.0.public().into();
        let key = json!({
            "kty": "RSA",
            "use": "sig",
            "alg": ALGORITHM,
            "kid": self.id(),
            "n": encode(n),
            "e": encode(e),
        });
        json!({ "keys": [key] })
    }

    pub(super) fn sign(&self, claims: &Value) -> Result<String, Error> {
        let header = json!({ "typ": "JWT", "alg": ALGORITHM, "kid": self.id() });
        let signed = format!("{}.{}", encode(header.to_string()), encode(claims.to_string()));
        let mut signature = vec![0; self.0.public().modulus_len()];
        let outcome = self.0.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), signed.as_bytes(), &mut signature);
        outcome.map_err(|_| Error::Failed("cannot sign a message to a platform".to_owned()))?;
        Ok(format!("{signed}.{}", encode(signature)))
    }

    fn id(&self) -> String {
        hash(self.0.public())[..32].to_owned()
    }
}

impl<'a> Unverified<'a> {
    pub(super) fn parse(token: &'a str) -> Result<Self, String> {
        let parts = || {
            let (signed, signature) = token.rsplit_once('.')?;
            let (header, claims) = signed.split_once('.')?;
            let Header { alg, kid } = serde_json::from_slice(&decode(header)?).ok()?;
            Some((alg, Self { key_id: kid, signed, claims: decode(claims)?, signature: decode(signature)? }))
        };
        match parts() {
            Some((algorithm, token)) if algorithm == ALGORITHM => Ok(token),
            Some(_) => Err(format!("it is not signed with {ALGORITHM}")),
            None => Err("it is not a JSON Web Token".to_owned()),
        }
    }

    /// Gives the claims if one of these keys has signed them.
    pub(super) fn verify(&self, keys: &[PublicKey]) -> Option<&[u8]> {
        let mut named = keys.iter().filter(|key| self.key_id.is_none() || key.kid == self.key_id);
        named.any(|key| self.is_signed_by(key)).then_some(&self.claims)
    }

    fn is_signed_by(&self, key: &PublicKey) -> bool {
        let public = RsaPublicKeyComponents { n: number(&key.modulus), e: number(&key.exponent) };
        public.verify(&RSA_PKCS1_2048_8192_SHA256, self.signed.as_bytes(), &self.signature).is_ok()
    }
}

/// Some platforms write a zero byte before a number, which `ring` refuses.
fn number(text: &str) -> Vec<u8> {
    decode(text).unwrap_or_default().into_iter().skip_while(|&byte| byte == 0).collect()
}

fn encode(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

fn decode(text: &str) -> Option<Vec<u8>> {
    URL_SAFE_NO_PAD.decode(text.trim_end_matches('=')).ok()
}
