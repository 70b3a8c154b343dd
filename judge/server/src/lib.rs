//! The judge as a service: an HTTP API, pages, a database that is also the queue, and its workers.
//!
//! [`serve`] takes submissions and shows results, and [`work`] judges them. They know each other only through the
//! [`Database`], so there can be any number of workers, in the server's process or on other machines. A
//! [`Client`] is what `judge submit` talks through.

mod client;
mod db;
mod file;
mod http;
mod limits;
mod log;
mod secret;
mod service;
mod sheet;
mod shelf;
mod standings;
mod store;
mod tls;
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::client::Client;
pub use self::db::Database;
pub use self::log::{Log, start_log};
pub use self::service::{Machine, Service, serve, work};
pub use self::sheet::token_sheet;
pub use self::store::{Account, Role};

/// No lock here guards anything that a panic could leave half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
