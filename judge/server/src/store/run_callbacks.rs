//! The results that are yet to be sent to the addresses that their runs name.

use std::time::Duration;

use crate::db::{Database, DbResult, Mode, row, values};

pub(crate) const CALLBACK_TRIES: i64 = 3;

row! {
    pub(crate) struct Callback {
        /// This is the run's id.
        pub(crate) id: i64,
        pub(crate) token: String,
        pub(crate) name: String,
        pub(crate) address: String,
    }
}

impl Database {
    /// Takes up to `most` callbacks that are due. Unless it is ended, each is due again after the `pause`.
    pub(crate) fn claim_callbacks(&self, most: usize, pause: Duration) -> DbResult<Vec<Callback>> {
        let sql = "UPDATE runs SET callback_tries = callback_tries + 1,
                       callback_due = CASE WHEN callback_tries + 1 < $3 THEN {now} + $2 END
                   WHERE id IN (SELECT id FROM runs WHERE callback_due < {now} AND finished IS NOT NULL
                                ORDER BY callback_due LIMIT $1 {skip_locked})
                   RETURNING id, token, name, callback";
        let parameters = values![most as i64, pause.as_millis() as i64, CALLBACK_TRIES];
        self.with(Mode::Autocommit, |session| session.all(sql, parameters))
    }

    pub(crate) fn end_callback(&self, id: i64) -> DbResult<()> {
        let sql = "UPDATE runs SET callback_due = NULL WHERE id = $1";
        self.with(Mode::Autocommit, |session| session.run(sql, values![id]))
    }
}
