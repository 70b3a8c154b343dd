//! The documents that `--json` prints, as the manual describes them.
//!
//! Each has a type of its own, so that a change inside the engine cannot change it. Keys may be added, but none is
//! ever renamed or removed. The comments on keys also appear in the service's OpenAPI document.

mod allowance;
mod authoring;
pub(crate) mod commands;
mod compat;
pub(crate) mod document;
mod export;
pub(crate) mod record;
pub(crate) mod run;
mod samples;
pub(crate) mod statement;
pub(crate) mod withheld;

pub use self::authoring::{comparison, stress, verifications};
pub use self::commands::{check, diagnosis, generation, problem, problems, solution};
pub use self::compat::{check_value, failure_record, judgement, outline_under, read_record, record, score};
#[doc(hidden)]
pub use self::export::export;
pub use self::record::without_data;
pub use self::run::spooled_judgement;
pub use self::samples::{listening, received, sample_run};
