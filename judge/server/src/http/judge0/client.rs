//! Who is asking, and with which query.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use crate::http::app::App;
use crate::http::error::{HttpError, HttpResult};
use crate::http::protocols::key_holder;
use crate::store::Caller;

/// A key may be a header or a parameter of one of these names. The last is that of Judge0's hosted service.
const KEY_NAMES: [&str; 3] = ["X-Auth-Token", "X-Auth-User", "X-RapidAPI-Key"];

pub(super) struct Client {
    pub(super) caller: Caller,
    pub(super) query: Query,
}

pub(super) struct Query(HashMap<String, String>);

impl FromRequestParts<Arc<App>> for Client {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> HttpResult<Self> {
        let query = Query(
            form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes()).into_owned().collect(),
        );
        let sent =
            |name: &&str| parts.headers.get(*name).and_then(|key| key.to_str().ok()).or(query.get(name));
        let key = KEY_NAMES.iter().filter_map(sent).find(|key| !key.is_empty()).map(str::to_owned);
        Ok(Self { caller: key_holder(app, key, KEY_NAMES[0]).await?, query })
    }
}

impl Query {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(super) fn is_on(&self, name: &str) -> bool {
        self.get(name) == Some("true")
    }
}
