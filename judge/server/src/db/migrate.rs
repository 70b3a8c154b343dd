//! Brings a database's tables from any earlier version to this release's.

use std::time::{Duration, Instant};

use judge_engine::Error;

use super::{Database, Lost, Mode, PATIENCE, Session, values};

/// The step to each version. One that is released is never edited.
const STEPS: [&str; 2] = [include_str!("../../migrations/1.sql"), include_str!("../../migrations/2.sql")];
const LEDGER: &str =
    "CREATE TABLE IF NOT EXISTS judge_migrations (version BIGINT PRIMARY KEY, applied BIGINT NOT NULL)";

/// All steps are one transaction, so a failure leaves the database as it was.
pub(super) fn run(database: &Database) -> Result<(), Error> {
    let failed = |lost: Lost| Error::Failed(format!("cannot open the database {}: {lost}", database.name()));
    let refused = |cause: String| Error::file(database.name(), cause);
    let found = database.with(Mode::Read, version).map_err(failed)?.map_err(refused)?;
    if database.file().is_some() {
        // SQLite does not wait for the lock that this needs, which a process that starts too may have.
        let switch = || database.with(Mode::Note, |session| session.link.script("PRAGMA journal_mode = WAL"));
        let started = Instant::now();
        while let Err(lost) = switch() {
            if started.elapsed() > PATIENCE {
                return Err(failed(lost));
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
    if found == STEPS.len() {
        return Ok(());
    }
    let migrate = |session: &mut Session| {
        // Another process may have been here meanwhile.
        let found = version(session)?;
        for (step, version) in STEPS.iter().zip(1..).skip(*found.as_ref().unwrap_or(&usize::MAX)) {
            session.link.script(LEDGER)?;
            session.link.script(step)?;
            session.run("INSERT INTO judge_migrations VALUES ($1, {now})", values![version as i64])?;
        }
        Ok(found)
    };
    database.with(Mode::Overhaul, migrate).map_err(failed)?.map(drop).map_err(refused)
}

/// 0 for an empty database. The inner error is why this one must be left alone.
fn version(session: &mut Session) -> Result<Result<usize, String>, Lost> {
    let list = match session.is_shared {
        true => "SELECT CAST(tablename AS TEXT) FROM pg_tables WHERE schemaname = current_schema()",
        false => "SELECT name FROM sqlite_schema WHERE type = 'table'",
    };
    let tables: Vec<String> = session.all(list, &[])?;
    if !tables.iter().any(|name| name == "judge_migrations") {
        // PostgreSQL's extensions bring tables of their own, and a clash of names there fails the step.
        let other = tables.first().filter(|_| !session.is_shared);
        return Ok(other.map_or(Ok(0), |name| Err(format!("it is another program's, with the table {name}"))));
    }
    let found = session.one::<i64>("SELECT COALESCE(max(version), 0) FROM judge_migrations", &[])? as usize;
    Ok(match found <= STEPS.len() {
        true => Ok(found),
        false => Err(format!(
            "its format is {found}, and this release knows only up to {}; upgrade judge",
            STEPS.len()
        )),
    })
}
