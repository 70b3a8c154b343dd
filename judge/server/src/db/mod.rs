//! One way to talk to SQLite and to PostgreSQL, so that the store has one set of statements for both.
//!
//! A statement numbers its parameters `$1`, `$2`, and may hold the words in braces of [`Dialect`].

mod address;
mod certificate;
mod encryption;
mod migrate;
mod pool;
mod postgres;
mod signals;
mod sqlite;
mod value;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use judge_engine::Error;

use self::address::Address;
use self::pool::Pool;
pub(crate) use self::signals::{Signal, Signals};
pub(crate) use self::value::{FromRow, Value, row, values};

/// The longest wait for a connection or a statement. After it, the database counts as lost.
const PATIENCE: Duration = Duration::from_secs(5);
const LONG_PATIENCE: Duration = Duration::from_secs(600);
const READERS: usize = 6;

/// The database is gone, full or damaged. Nothing is known of a change that was under way.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Lost(pub(crate) String);

impl From<Lost> for Error {
    fn from(lost: Lost) -> Self {
        Self::Failed(format!("the database failed: {lost}"))
    }
}

/// Words in braces, and what they stand for.
type Dialect = [(&'static str, &'static str); 4];

fn translate(sql: &str, dialect: &Dialect) -> String {
    dialect.iter().fold(sql.to_owned(), |sql, (word, meaning)| sql.replace(word, meaning))
}

/// How statements are put together.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Read,
    /// Each takes effect by itself, and a power cut may undo it.
    Note,
    /// All or none take effect, and are on disk before that is told.
    Commit,
    /// The same, for work that may take minutes.
    Overhaul,
}

trait Link: Send {
    fn begin(&mut self, mode: Mode) -> Result<(), Lost>;
    fn query(&mut self, sql: &str, parameters: &[Value]) -> Result<Vec<Vec<Value<'static>>>, Lost>;
    /// Several statements without parameters.
    fn script(&mut self, sql: &str) -> Result<(), Lost>;
    fn is_open(&self) -> bool;
}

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

/// A connection, for the length of one piece of work.
pub(crate) struct Session<'a> {
    link: &'a mut dyn Link,
    is_shared: bool,
    signals: Vec<Signal>,
}

impl Database {
    /// Opens `sqlite://PATH` or `postgres://…` and brings its tables up to date. A file that is missing is made
    /// only if `may_create`.
    pub fn open(address: &str, may_create: bool) -> Result<Self, Error> {
        let address = Address::parse(address)?;
        if let Address::Sqlite(path) = &address {
            sqlite::check_file(path, may_create)?;
        }
        let writers = Pool::new(if matches!(address, Address::Sqlite(_)) { 1 } else { 4 });
        let database =
            Self(Arc::new(Inner { address, readers: Pool::new(READERS), writers, signals: Arc::default() }));
        migrate::run(&database)?;
        Ok(database)
    }

    /// Its file, if it is one.
    pub(crate) fn file(&self) -> Option<&Path> {
        if let Address::Sqlite(path) = &self.0.address { Some(path) } else { None }
    }

    /// Its address, without a password.
    pub(crate) fn name(&self) -> String {
        self.0.address.to_string()
    }

    pub(crate) fn signals(&self) -> &Arc<Signals> {
        &self.0.signals
    }

    /// From now on, other machines' signals are raised here too. A worker has no use for those of `changes`.
    pub(crate) fn listen(&self, changes: bool) {
        if let Address::Postgres(server) = &self.0.address {
            postgres::listen(server.clone(), Arc::clone(&self.0.signals), changes);
        }
    }

    pub(crate) fn with<T>(
        &self,
        mode: Mode,
        work: impl FnOnce(&mut Session) -> Result<T, Lost>,
    ) -> Result<T, Lost> {
        let Inner { address, readers, writers, signals } = &*self.0;
        let mut loan = if mode == Mode::Read { readers } else { writers }.borrow(|| match address {
            Address::Sqlite(path) => sqlite::connect(path),
            Address::Postgres(server) => postgres::connect(server),
        })?;
        // A connection that has failed is closed, which also undoes its transaction.
        let mut session =
            Session { link: loan.link(), is_shared: self.file().is_none(), signals: Vec::new() };
        session.link.begin(mode)?;
        let outcome = work(&mut session)?;
        if matches!(mode, Mode::Commit | Mode::Overhaul) {
            session.link.script("COMMIT")?;
        }
        session.signals.into_iter().for_each(|signal| signals.raise(signal));
        loan.give_back();
        Ok(outcome)
    }

    /// The rows of one query.
    pub(crate) fn read<R: FromRow>(&self, sql: &str, parameters: &[Value]) -> Result<Vec<R>, Lost> {
        self.with(Mode::Read, |session| session.all(sql, parameters))
    }
}

impl Session<'_> {
    pub(crate) fn all<R: FromRow>(&mut self, sql: &str, parameters: &[Value]) -> Result<Vec<R>, Lost> {
        let typed = |row: Vec<Value<'static>>| {
            R::from_row(&mut row.into_iter()).ok_or_else(|| Lost(format!("a row is damaged, in: {sql}")))
        };
        self.link.query(sql, parameters)?.into_iter().map(typed).collect()
    }

    pub(crate) fn first<R: FromRow>(&mut self, sql: &str, parameters: &[Value]) -> Result<Option<R>, Lost> {
        Ok(self.all(sql, parameters)?.into_iter().next())
    }

    /// For a statement that always gives a row.
    pub(crate) fn one<R: FromRow>(&mut self, sql: &str, parameters: &[Value]) -> Result<R, Lost> {
        self.first(sql, parameters)?.ok_or_else(|| Lost(format!("a row is missing, in: {sql}")))
    }

    pub(crate) fn run(&mut self, sql: &str, parameters: &[Value]) -> Result<(), Lost> {
        self.link.query(sql, parameters).map(drop)
    }

    /// It is raised when the changes take effect.
    pub(crate) fn signal(&mut self, signal: Signal) -> Result<(), Lost> {
        if self.is_shared {
            return postgres::notify(self, signal);
        }
        self.signals.push(signal);
        Ok(())
    }
}
