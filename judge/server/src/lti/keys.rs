//! Keeps the keys: this service's own for each platform, and those that platforms have published.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use judge_engine::Error;
use serde::Deserialize;

use super::http::Http;
use super::jwt::{PrivateKey, PublicKey, Unverified};
use crate::db::Database;
use crate::threads::lock;

/// A key that a platform has withdrawn is trusted for at most this long.
const KEPT_FOR: Duration = Duration::from_secs(3600);
/// Anyone can send a launch with an unknown key, so a key set is not fetched more often than this.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Keys {
    /// The key is the address of the set.
    published: Mutex<HashMap<String, Arc<Mutex<Fetched>>>>,
    /// Making a key takes a core for a moment, so only one is made at a time.
    making: Mutex<()>,
}

#[derive(Default)]
struct Fetched {
    keys: Vec<PublicKey>,
    succeeded: Option<Instant>,
    attempted: Option<Instant>,
    failure: Option<String>,
}

#[derive(Deserialize)]
struct KeySet {
    keys: Vec<PublicKey>,
}

impl Keys {
    /// Gives this service's key for a platform, and makes it if there is none yet.
    pub(super) fn own(&self, database: &Database, platform: i64) -> Result<PrivateKey, Error> {
        if database.platform_key(platform)?.is_none() {
            let _making = lock(&self.making);
            if database.platform_key(platform)?.is_none() {
                database.keep_platform_key(platform, &PrivateKey::generate()?)?;
            }
        }
        let removed = || Error::Request("the platform's registration has been removed".to_owned());
        PrivateKey::read(&database.platform_key(platform)?.ok_or_else(removed)?)
    }

    /// Gives the claims of a token that a key at `address` has signed. Platforms change their keys, so the set is
    /// fetched again if none of the known ones fits.
    pub(super) fn verify(&self, http: &Http, address: &str, token: &Unverified) -> Result<Vec<u8>, String> {
        let entry = Arc::clone(lock(&self.published).entry(address.to_owned()).or_default());
        let mut fetched = lock(&entry);
        if !is_within(fetched.succeeded, KEPT_FOR) {
            fetched.keys.clear();
        }
        if let Some(claims) = token.verify(&fetched.keys) {
            return Ok(claims.to_vec());
        }
        if !is_within(fetched.attempted, SHORTEST_INTERVAL) {
            fetched.refresh(http, address);
        }
        match (token.verify(&fetched.keys), &fetched.failure) {
            (Some(claims), _) => Ok(claims.to_vec()),
            (None, Some(cause)) => Err(format!("the platform's keys cannot be fetched: {cause}")),
            (None, None) => Err("its signature is not made with a key of the platform".to_owned()),
        }
    }
}

impl Fetched {
    fn refresh(&mut self, http: &Http, address: &str) {
        let reply = http.send(address, &[("accept", "application/json")], None);
        self.attempted = Some(Instant::now());
        match reply.and_then(|reply| reply.json("key set")) {
            Ok(KeySet { keys }) => *self = Self { keys, succeeded: self.attempted, failure: None, ..*self },
            Err(failure) => self.failure = Some(failure.cause),
        }
    }
}

fn is_within(time: Option<Instant>, span: Duration) -> bool {
    time.is_some_and(|time| time.elapsed() < span)
}
