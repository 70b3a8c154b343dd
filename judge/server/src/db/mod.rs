//! One way to talk to SQLite and to PostgreSQL, so that the store has one set of statements for both.
//!
//! A statement numbers its parameters `$1`, `$2`. Where the two databases differ, it has a placeholder such as `{now}`.

mod address;
mod certificate;
mod database;
mod driver;
mod encryption;
mod migrate;
mod pool;
mod postgres;
mod signals;
mod sqlite;
mod value;

pub use self::database::Database;
pub(crate) use self::database::Session;
pub(crate) use self::driver::{DbError, DbResult, Mode};
pub(crate) use self::signals::Signal;
pub(crate) use self::value::{Columns, FromRow, Value, named, numbered, row, values};
