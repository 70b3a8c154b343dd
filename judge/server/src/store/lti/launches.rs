//! The launches that have been verified lately.

use std::time::Duration;

use crate::db::{Database, DbResult, Mode, row, values};
use crate::secret::hash;

const KEPT_FOR: Duration = Duration::from_secs(3600);

row! {
    pub(crate) struct StoredLaunch {
        pub(crate) nonce: String,
        pub(crate) platform: i64,
        pub(crate) json: String,
    }
}

impl Database {
    /// Gives `false` if a launch with this nonce has come before.
    pub(crate) fn keep_launch(&self, platform: i64, nonce: &str, ticket: &str, json: &str) -> DbResult<bool> {
        self.with(Mode::Transaction, |session| {
            session.run("DELETE FROM lti_launches WHERE expires < {now}", &[])?;
            let add = "INSERT INTO lti_launches (nonce, ticket, platform, launch, expires)
                       VALUES ($1, $2, $3, $4, {now} + $5) ON CONFLICT DO NOTHING RETURNING platform";
            let ticket = hash(ticket);
            let parameters = values![nonce, &ticket, platform, json, KEPT_FOR.as_millis() as i64];
            Ok(session.first::<i64>(add, parameters)?.is_some())
        })
    }

    /// Finds a launch unless it has expired, or the token under which it has let someone in has been revoked.
    pub(crate) fn launch(&self, ticket: &str) -> DbResult<Option<StoredLaunch>> {
        let sql = "SELECT nonce, platform, launch FROM lti_launches WHERE ticket = $1 AND expires > {now}
                   AND (token IS NULL OR EXISTS (SELECT 1 FROM tokens WHERE hash = token))";
        Ok(self.read(sql, values![&hash(ticket)])?.pop())
    }
}
