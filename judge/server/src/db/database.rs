//! Runs statements on pooled connections, in transactions where they are asked for.

use std::path::Path;
use std::sync::Arc;

use judge_engine::Error;

use super::address::Address;
use super::driver::{DbError, DbResult, Driver, Mode};
use super::pool::Pool;
use super::signals::{Signal, Signals};
use super::value::{FromRow, Value};
use super::{postgres, sqlite};

const READERS: usize = 6;

/// The store of a service: accounts, submissions, results and the queue. Clones share their connections.
#[derive(Clone)]
pub struct Database(Arc<Inner>);

struct Inner {
    address: Address,
    readers: Pool,
    /// SQLite has one writer at a time, and waiting for it here is fairer than its own retries.
    writers: Pool,
    signals: Arc<Signals>,
}

/// A session holds a connection for the length of one piece of work.
pub(crate) struct Session {
    pub(super) driver: Box<dyn Driver>,
    pub(super) is_postgres: bool,
    signals: Vec<Signal>,
}

impl Database {
    /// Prepares the pools for `address`, without looking at its tables.
    pub(super) fn new(address: &str, may_create: bool) -> Result<Self, Error> {
        let address = Address::parse(address)?;
        if let Address::Sqlite(path) = &address {
            sqlite::check_file(path, may_create)?;
        }
        let writers = Pool::new(if matches!(address, Address::Sqlite(_)) { 1 } else { 4 });
        Ok(Self(Arc::new(Inner { address, readers: Pool::new(READERS), writers, signals: Arc::default() })))
    }

    /// Gives the database's file, which only SQLite has.
    pub(crate) fn file(&self) -> Option<&Path> {
        if let Address::Sqlite(path) = &self.0.address { Some(path) } else { None }
    }

    pub(crate) fn name(&self) -> String {
        self.0.address.without_password()
    }

    pub(crate) fn signals(&self) -> &Arc<Signals> {
        &self.0.signals
    }

    /// Starts to receive other machines' signals. Only a server also needs those about `changes` to submissions.
    pub(crate) fn listen(&self, changes: bool) {
        if let Address::Postgres(server) = &self.0.address {
            postgres::listen(server.clone(), Arc::clone(&self.0.signals), changes);
        }
    }

    pub(crate) fn with<T>(&self, mode: Mode, work: impl FnOnce(&mut Session) -> DbResult<T>) -> DbResult<T> {
        let Inner { address, readers, writers, signals } = &*self.0;
        let mut place = if mode == Mode::Read { readers } else { writers }.take()?;
        let driver = match (place.driver.take().filter(|driver| driver.is_open()), address) {
            (Some(driver), _) => driver,
            (None, Address::Sqlite(path)) => sqlite::connect(path)?,
            (None, Address::Postgres(server)) => postgres::connect(server)?,
        };
        let mut session = Session { driver, is_postgres: self.file().is_none(), signals: Vec::new() };
        session.driver.begin(mode)?;
        let outcome = work(&mut session)?;
        // PostgreSQL passes the signals on, to this process too. They are sent in one round trip with the commit.
        let mut ending = String::new();
        if session.is_postgres {
            ending.extend(session.signals.drain(..).map(postgres::notification));
        }
        if matches!(mode, Mode::Transaction | Mode::LongTransaction) {
            ending.push_str("COMMIT");
        }
        if !ending.is_empty() {
            session.driver.script(&ending)?;
        }
        session.signals.into_iter().for_each(|signal| signals.raise(signal));
        // After a failure the connection is not put back but closed, which also undoes its transaction.
        place.driver = Some(session.driver);
        Ok(outcome)
    }

    pub(crate) fn read<R: FromRow>(&self, sql: &str, parameters: &[Value]) -> DbResult<Vec<R>> {
        self.with(Mode::Read, |session| session.all(sql, parameters))
    }

    /// Runs one statement, whose change is on disk when this returns.
    pub(crate) fn write(&self, sql: &str, parameters: &[Value]) -> DbResult<()> {
        self.with(Mode::Transaction, |session| session.run(sql, parameters))
    }
}

impl Session {
    pub(crate) fn all<R: FromRow>(&mut self, sql: &str, parameters: &[Value]) -> DbResult<Vec<R>> {
        let typed = |row: Vec<Value<'static>>| {
            R::from_row(&mut row.into_iter()).ok_or_else(|| DbError(format!("a row is damaged, in: {sql}")))
        };
        self.driver.query(sql, parameters)?.into_iter().map(typed).collect()
    }

    pub(crate) fn first<R: FromRow>(&mut self, sql: &str, parameters: &[Value]) -> DbResult<Option<R>> {
        Ok(self.all(sql, parameters)?.into_iter().next())
    }

    /// Runs a statement that always gives a row.
    pub(crate) fn one<R: FromRow>(&mut self, sql: &str, parameters: &[Value]) -> DbResult<R> {
        self.first(sql, parameters)?.ok_or_else(|| DbError(format!("a row is missing, in: {sql}")))
    }

    pub(crate) fn run(&mut self, sql: &str, parameters: &[Value]) -> DbResult<()> {
        self.driver.query(sql, parameters).map(drop)
    }

    /// The signal is raised when the session's changes take effect.
    pub(crate) fn signal(&mut self, signal: Signal) {
        self.signals.push(signal);
    }
}
