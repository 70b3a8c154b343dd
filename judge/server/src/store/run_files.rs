//! The files that a token has uploaded for its runs to name.

use super::run_room::{counted_bytes, make_room_for_files};
use crate::db::{Database, DbResult, Mode, values};

/// A file counts at least this much, since making room reads the sizes of all the token's files.
const LEAST_BYTES: i64 = 16 << 10;

impl Database {
    /// A file of the same name is deleted first, so that the new one counts as the newest. A conflict can still arise
    /// on PostgreSQL, if two requests put that name at once.
    pub(crate) fn put_run_file(&self, token: &str, name: &str, contents: &[u8]) -> DbResult<()> {
        let add =
            "INSERT INTO run_files (token, name, created, bytes, contents) VALUES ($1, $2, {now}, $3, $4)
                   ON CONFLICT (token, name) DO UPDATE SET bytes = $3, contents = $4";
        let bytes = counted_bytes(contents.len()).max(LEAST_BYTES);
        self.with(Mode::Transaction, |session| {
            session.run("DELETE FROM run_files WHERE token = $1 AND name = $2", values![token, name])?;
            session.run(add, values![token, name, bytes, contents])?;
            make_room_for_files(session, token)
        })
    }

    pub(crate) fn has_run_file(&self, token: &str, name: &str) -> DbResult<bool> {
        let sql = "SELECT id FROM run_files WHERE token = $1 AND name = $2";
        Ok(!self.read::<i64>(sql, values![token, name])?.is_empty())
    }

    pub(crate) fn run_file(&self, token: &str, name: &str) -> DbResult<Option<Vec<u8>>> {
        Ok(self
            .read("SELECT contents FROM run_files WHERE token = $1 AND name = $2", values![token, name])?
            .pop())
    }
}
