//! Brings a database's tables from any earlier version to this release's.

use std::time::{Duration, Instant};

use judge_engine::Error;

use super::database::{Database, Session};
use super::driver::{DbResult, Mode, TIMEOUT};
use super::value::values;

/// Each step leads to the next version. A step that has been released is never edited.
const STEPS: [&[&str]; 5] = [
    &[include_str!("../../migrations/1.sql")],
    &[include_str!("../../migrations/2.sql")],
    &[include_str!("../../migrations/3/courses.sql"), include_str!("../../migrations/3/lti.sql")],
    &[include_str!("../../migrations/4.sql")],
    &[include_str!("../../migrations/5.sql")],
];
const VERSIONS_TABLE: &str =
    "CREATE TABLE IF NOT EXISTS judge_migrations (version BIGINT PRIMARY KEY, applied BIGINT NOT NULL)";

impl Database {
    /// Opens `sqlite://PATH` or `postgres://…` and brings its tables up to date. A file that is missing is made
    /// only if `may_create`.
    pub fn open(address: &str, may_create: bool) -> Result<Self, Error> {
        let database = Self::new(address, may_create)?;
        migrate(&database).map(|()| database)
    }
}

/// All steps are one transaction, so a failure leaves the database as it was.
fn migrate(database: &Database) -> Result<(), Error> {
    let failed = |error| Error::Failed(format!("cannot open the database {}: {error}", database.name()));
    let refused = |cause: String| Error::file(database.name(), cause);
    let found = database.with(Mode::Read, version).map_err(failed)?.map_err(refused)?;
    if database.file().is_some() {
        // Another process that is starting may hold the lock for this, and SQLite does not wait for that lock.
        let switch = |session: &mut Session| session.driver.script("PRAGMA journal_mode = WAL");
        let started = Instant::now();
        while let Err(error) = database.with(Mode::Autocommit, switch) {
            if started.elapsed() > TIMEOUT {
                return Err(failed(error));
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
    if found == STEPS.len() {
        return Ok(());
    }
    let run_steps = |session: &mut Session| {
        // Another process may have migrated the database meanwhile.
        let found = version(session)?;
        for (step, version) in STEPS.iter().zip(1..).skip(*found.as_ref().unwrap_or(&usize::MAX)) {
            session.driver.script(VERSIONS_TABLE)?;
            step.iter().try_for_each(|part| session.driver.script(part))?;
            session.run("INSERT INTO judge_migrations VALUES ($1, {now})", values![version as i64])?;
        }
        Ok(found)
    };
    database.with(Mode::LongTransaction, run_steps).map_err(failed)?.map(drop).map_err(refused)
}

/// An empty database has version 0. The inner error says why this database must be left alone.
fn version(session: &mut Session) -> DbResult<Result<usize, String>> {
    let list = match session.is_postgres {
        true => "SELECT CAST(tablename AS TEXT) FROM pg_tables WHERE schemaname = current_schema()",
        false => "SELECT name FROM sqlite_schema WHERE type = 'table'",
    };
    let tables: Vec<String> = session.all(list, &[])?;
    if !tables.iter().any(|name| name == "judge_migrations") {
        // PostgreSQL's extensions bring tables of their own, and a clash of names there fails the step.
        let other = tables.first().filter(|_| !session.is_postgres);
        return Ok(other.map_or(Ok(0), |name| Err(format!("it is another program's, with the table {name}"))));
    }
    let found = session.one::<i64>("SELECT COALESCE(max(version), 0) FROM judge_migrations", &[])? as usize;
    let known = STEPS.len();
    let too_new = format!("its format is {found}, and this release knows only up to {known}; upgrade judge");
    Ok(if found <= known { Ok(found) } else { Err(too_new) })
}
