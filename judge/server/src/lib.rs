//! The judge as a service: an HTTP API, pages, a database that is also the queue, and its workers.
//!
//! [`serve`] takes submissions and shows results, and [`work`] judges them. They know each other only through the
//! [`Database`], so there can be any number of workers, in the server's process or on other machines. A
//! [`Client`] is what `judge submit` talks through.

mod clics;
mod client;
mod contest;
mod db;
mod documents;
mod gradebook;
mod gradebook_cache;
mod gradebook_sheet;
mod http;
mod limits;
mod log;
mod lti;
mod name_search;
mod outgoing;
mod percent;
mod problems;
mod secret;
mod service;
mod settings;
mod sheet;
mod standings;
mod store;
mod threads;
mod tls;
mod worker;

pub use self::client::Client;
pub use self::db::Database;
pub use self::log::{Log, start_log};
pub use self::service::{serve, work};
#[doc(hidden)]
pub use self::settings::read_contest;
pub use self::settings::{Machine, Service};
pub use self::sheet::token_sheet;
pub use self::store::{Account, Role};
