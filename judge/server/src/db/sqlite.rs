//! A connection to an SQLite file.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use judge_engine::Error;
use rusqlite::types::{Assign, ValueRef};
use rusqlite::{Connection, OpenFlags, ToSql, params_from_iter};

use super::driver::{DbError, DbResult, Dialect, Driver, Mode, TIMEOUT, translate};
use super::value::Value;

const DIALECT: Dialect = [
    ("{now}", "CAST(unixepoch('subsec') * 1000 AS INTEGER)"),
    ("{skip_locked}", ""),
    ("{id}", "INTEGER PRIMARY KEY AUTOINCREMENT"),
    ("{bytes}", "BLOB"),
    ("{json_items}", "json_each"),
    ("{as_json}", ""),
];

/// Only its owner may read a new file, and SQLite gives the file's write-ahead log the same permissions.
pub(super) fn check_file(path: &Path, may_create: bool) -> Result<(), Error> {
    let mut start = Vec::new();
    let file =
        File::options().read(true).write(true).create(may_create).truncate(false).mode(0o600).open(path);
    match file.and_then(|file| file.take(16).read_to_end(&mut start)) {
        Ok(_) if start.is_empty() || start == b"SQLite format 3\0" => Ok(()),
        Ok(_) => Err(Error::file(path.display(), "is not an SQLite database")),
        Err(error) if error.kind() == ErrorKind::NotFound && !may_create => {
            Err(Error::file(path.display(), "no such database; name the server's with --database"))
        }
        Err(error) => Err(Error::io(path.display(), &error)),
    }
}

pub(super) fn connect(path: &Path) -> DbResult<Box<dyn Driver>> {
    // The path gets `./` in front, so that SQLite never reads it as a URI.
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(Path::new(".").join(path), flags)?;
    connection.busy_timeout(TIMEOUT)?;
    connection.set_prepared_statement_cache_capacity(128);
    connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16777216")?;
    Ok(Box::new(connection))
}

impl Driver for Connection {
    fn begin(&mut self, mode: Mode) -> DbResult<()> {
        Ok(self.execute_batch(match mode {
            Mode::Read => return Ok(()),
            Mode::Autocommit => "PRAGMA synchronous = NORMAL",
            Mode::Transaction | Mode::LongTransaction => "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
        })?)
    }

    fn query(&mut self, sql: &str, parameters: &[Value]) -> DbResult<Vec<Vec<Value<'static>>>> {
        // SQLite would number `$2 … $1` in the order in which they stand.
        let mut statement = self.prepare_cached(&translate(sql, &DIALECT).replace('$', "?"))?;
        let width = statement.column_count();
        let rows = statement.query_map(params_from_iter(parameters), |row| {
            Ok(Vec::from_iter((0..width).map(|column| owned(row.get_ref_unwrap(column)))))
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    fn script(&mut self, sql: &str) -> DbResult<()> {
        Ok(self.execute_batch(&translate(sql, &DIALECT))?)
    }

    fn is_open(&self) -> bool {
        true
    }
}

fn owned(column: ValueRef) -> Value<'static> {
    match column {
        ValueRef::Null => Value::Integer(None),
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(bytes) => Value::Text(Some(String::from_utf8_lossy(bytes).into_owned().into())),
        ValueRef::Blob(bytes) => Value::Bytes(Some(bytes.to_vec().into())),
    }
}

impl ToSql for Value<'_> {
    fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
        let value = match self {
            Self::Integer(number) => number.map(ValueRef::Integer),
            Self::Real(number) => number.map(ValueRef::Real),
            Self::Text(text) => text.as_deref().map(ValueRef::from),
            Self::Bytes(bytes) => bytes.as_deref().map(ValueRef::Blob),
        };
        value.to_sql(place)
    }
}

impl From<rusqlite::Error> for DbError {
    fn from(error: rusqlite::Error) -> Self {
        Self(error.to_string())
    }
}
