//! The OpenID Connect login, with which every launch begins.
//!
//! The browser keeps a random secret. The state is a hash of that secret, and the nonce a hash of the state. So a login
//! stores nothing on the server, and only the browser that began it can use the launch that follows.

use judge_engine::Error;
use serde::{Deserialize, Serialize};

use super::address::{PublicUrl, with_query};
use crate::secret::{hash, random};
use crate::store::lti::Platform;

/// The parameters with which a platform begins a login.
#[derive(Serialize, Deserialize)]
pub(crate) struct LoginRequest {
    iss: String,
    login_hint: String,
    lti_message_hint: Option<String>,
    client_id: Option<String>,
}

pub(crate) struct Login {
    pub(crate) secret: String,
    pub(crate) state: String,
    /// The browser goes on to this address of the platform.
    pub(crate) next: String,
}

impl Login {
    pub(crate) fn begin(own: &PublicUrl, platform: &Platform, request: &LoginRequest) -> Result<Self, Error> {
        let settings = &platform.settings;
        let refused = |cause: &str| Err(Error::Request(format!("this login is refused: {cause}")));
        if !settings.is_complete() {
            return refused("the teacher has not finished registering the platform");
        }
        if request.iss != settings.issuer {
            return refused("it comes from another issuer than the one that is registered");
        }
        if request.client_id.as_ref().is_some_and(|id| *id != settings.client_id) {
            return refused("it has another client id than the one that is registered");
        }
        let secret = random::<32>()?;
        let state = state_of(&secret);
        let nonce = nonce_of(platform.id, &state);
        let launch = own.launch(platform.id);
        let mut pairs = vec![
            ("scope", "openid"),
            ("response_type", "id_token"),
            ("response_mode", "form_post"),
            ("prompt", "none"),
            ("client_id", &settings.client_id),
            ("redirect_uri", &launch),
            ("login_hint", &request.login_hint),
            ("state", &state),
            ("nonce", &nonce),
        ];
        pairs.extend(request.lti_message_hint.as_deref().map(|hint| ("lti_message_hint", hint)));
        let next = with_query(&settings.login_url, &pairs);
        Ok(Self { secret, state, next })
    }

    /// Tells whether the login that led to this nonce is the one that gave out `secret`.
    pub(crate) fn is_begun_with(secret: &str, platform: i64, nonce: &str) -> bool {
        nonce_of(platform, &state_of(secret)) == nonce
    }
}

fn state_of(secret: &str) -> String {
    hash(format!("state {secret}"))
}

pub(super) fn nonce_of(platform: i64, state: &str) -> String {
    hash(format!("nonce {platform} {state}"))
}
