//! Keeps the runs and the files of each token within their size and their age.

use crate::db::{Database, DbResult, Mode, Session, values};
use crate::limits::{RUN_AGE, RUN_FILE_AGE, TOKEN_ROOM};

/// Room is made at once for anything larger. What is smaller waits for [`Database::remove_old_runs`].
pub(super) const LARGE_BYTES: i64 = 64 << 10;
/// This stands for a row's own size, so that the number of rows is bounded too.
const ROW_BYTES: i64 = 1 << 10;
const ROOM_BYTES: i64 = TOKEN_ROOM.as_u64() as i64;
/// One statement removes at most this many old rows, so that it keeps no other waiting for long.
const MOST_REMOVED: i64 = 20_000;

pub(super) fn counted_bytes(bytes: usize) -> i64 {
    bytes as i64 + ROW_BYTES
}

/// Selects the ids of the rows of token `$1` that do not fit into `$2` bytes beside its newer ones.
fn past_the_room(table: &str) -> String {
    format!(
        "SELECT id FROM (SELECT id, CAST(sum(bytes) OVER (ORDER BY id DESC) AS BIGINT) AS with_newer
                         FROM {table} WHERE token = $1) AS own
         WHERE with_newer > $2"
    )
}

/// A run that has no result yet always stays.
pub(super) fn make_room_for_runs(session: &mut Session, token: &str) -> DbResult<()> {
    let sql = format!("DELETE FROM runs WHERE id IN ({}) AND finished IS NOT NULL", past_the_room("runs"));
    session.run(&sql, values![token, ROOM_BYTES])
}

pub(super) fn make_room_for_files(session: &mut Session, token: &str) -> DbResult<()> {
    let sql = format!("DELETE FROM run_files WHERE id IN ({})", past_the_room("run_files"));
    session.run(&sql, values![token, ROOM_BYTES])
}

impl Database {
    /// Removes the runs and the files that are too old, and the runs that their tokens have no room for.
    pub(crate) fn remove_old_runs(&self) -> DbResult<()> {
        let runs = "DELETE FROM runs WHERE id IN (
                        SELECT id FROM runs WHERE created < {now} - $1 AND finished < {now} - $1 LIMIT $2)";
        let files = "DELETE FROM run_files WHERE id IN (SELECT id FROM run_files WHERE created < {now} - $1 LIMIT $2)";
        let overfull = "SELECT token FROM runs GROUP BY token HAVING CAST(sum(bytes) AS BIGINT) > $1";
        let overfull: Vec<String> = self.read(overfull, values![ROOM_BYTES])?;
        self.with(Mode::Autocommit, |session| {
            session.run(runs, values![RUN_AGE.as_millis() as i64, MOST_REMOVED])?;
            session.run(files, values![RUN_FILE_AGE.as_millis() as i64, MOST_REMOVED])?;
            overfull.iter().try_for_each(|token| make_room_for_runs(session, token))
        })
    }
}
