//! This service as an LTI tool: it takes launches, and signs what it sends back.

use std::time::SystemTime;

use judge_engine::Error;
use serde_json::Value;

use super::address::PublicUrl;
use super::http::Http;
use super::jwt::Unverified;
use super::keys::Keys;
use super::launch::{DeepLinking, Launch};
use super::login::nonce_of;
use super::messages::{self, Column};
use crate::db::Database;
use crate::secret::random;
use crate::store::lti::Platform;

pub(crate) struct Tool {
    pub(crate) address: PublicUrl,
    pub(super) database: Database,
    pub(super) http: Http,
    keys: Keys,
}

impl Tool {
    pub(crate) fn new(database: Database, address: PublicUrl) -> Self {
        Self { address, database, http: Http::default(), keys: Keys::default() }
    }

    /// Gives the public keys with which this platform verifies the service's messages.
    pub(crate) fn key_set(&self, platform: i64) -> Result<Value, Error> {
        Ok(self.keys.own(&self.database, platform)?.key_set())
    }

    /// Verifies a launch and stores it. It is given with the ticket under which the browser can come back to it.
    pub(crate) fn accept(
        &self,
        platform: &Platform,
        token: &str,
        state: &str,
    ) -> Result<(Launch, String), Error> {
        let refused = |cause: &str| Error::Request(format!("this launch is refused: {cause}"));
        let nonce = nonce_of(platform.id, state);
        let launch = self.verify(platform, token, &nonce).map_err(|cause| refused(&cause))?;
        let stored = serde_json::to_string(&launch).map_err(|error| Error::Failed(error.to_string()))?;
        let ticket = random::<32>()?;
        if !self.database.keep_launch(platform.id, &nonce, &ticket, &stored)? {
            return Err(refused("it has been used before; open the link at the platform again"));
        }
        Ok((launch, ticket))
    }

    /// Gives the signed message that adds a link to an assignment at the platform.
    pub(crate) fn deep_link(
        &self,
        platform: &Platform,
        deployment: &str,
        request: &DeepLinking,
        column: &Column,
    ) -> Result<String, Error> {
        let link = column.resource_link(&self.address.launch(platform.id));
        let nonce = random::<16>()?;
        let claims =
            messages::deep_linking_response(&platform.settings, deployment, request, link, &nonce, seconds());
        self.sign(platform, &claims)
    }

    pub(super) fn client_assertion(&self, platform: &Platform) -> Result<String, Error> {
        self.sign(platform, &messages::client_assertion(&platform.settings, &random::<16>()?, seconds()))
    }

    fn sign(&self, platform: &Platform, claims: &Value) -> Result<String, Error> {
        self.keys.own(&self.database, platform.id)?.sign(claims)
    }

    fn verify(&self, platform: &Platform, token: &str, nonce: &str) -> Result<Launch, String> {
        if !platform.settings.is_complete() {
            return Err("the teacher has not finished registering the platform".to_owned());
        }
        let claims = self.keys.verify(&self.http, &platform.settings.keys_url, &Unverified::parse(token)?)?;
        Launch::read(&claims, &platform.settings, nonce, seconds())
    }
}

pub(super) fn milliseconds() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

fn seconds() -> i64 {
    milliseconds() / 1000
}
