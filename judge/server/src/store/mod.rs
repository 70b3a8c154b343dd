//! Every statement that the service makes, by what it is about. The tables are in `migrations/`.

mod accounts;
mod encoding;
mod intake;
mod problems;
mod queue;
mod standings;
mod submissions;
mod tokens;
mod workers;

pub use self::accounts::{Account, Role};
pub(crate) use self::accounts::{Caller, SESSION};
pub(crate) use self::encoding::packed;
pub(crate) use self::intake::{NewSubmission, Receipt, Sources};
pub(crate) use self::problems::PublishedProblem;
pub(crate) use self::queue::{Claim, LEASE, Mark, Outcome};
pub(crate) use self::standings::Best;
pub(crate) use self::submissions::{Filter, Progress, State, Submission};
pub(crate) use self::tokens::{Asker, SHOWN_FOR};
pub(crate) use self::workers::{Overview, WorkerStatus};
