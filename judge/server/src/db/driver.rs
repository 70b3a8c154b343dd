//! What the connections to both kinds of database have in common.

use std::time::Duration;

use judge_engine::Error;

use super::value::Value;

/// A connection or a statement that takes longer than this counts as failed.
pub(super) const TIMEOUT: Duration = Duration::from_secs(5);
pub(super) const LONG_TIMEOUT: Duration = Duration::from_secs(600);

/// The database is gone, full or damaged. A change that was under way may or may not have been made.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub(crate) struct DbError(pub(crate) String);

pub(crate) type DbResult<T> = Result<T, DbError>;

impl From<DbError> for Error {
    fn from(error: DbError) -> Self {
        Self::Failed(format!("the database failed: {error}"))
    }
}

/// Pairs each placeholder with the SQL that one database has for it.
pub(super) type Dialect = [(&'static str, &'static str); 6];

pub(super) fn translate(sql: &str, dialect: &Dialect) -> String {
    dialect.iter().fold(sql.to_owned(), |sql, (word, meaning)| sql.replace(word, meaning))
}

/// How the statements of one session take effect.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Read,
    /// Each statement takes effect by itself, and a power cut may undo it.
    Autocommit,
    /// All statements take effect or none does, and they are on disk before the session ends.
    Transaction,
    /// This is a transaction that may take minutes.
    LongTransaction,
}

pub(super) trait Driver: Send {
    fn begin(&mut self, mode: Mode) -> DbResult<()>;
    fn query(&mut self, sql: &str, parameters: &[Value]) -> DbResult<Vec<Vec<Value<'static>>>>;
    /// Runs several statements, which have no parameters.
    fn script(&mut self, sql: &str) -> DbResult<()>;
    fn is_open(&self) -> bool;
}
