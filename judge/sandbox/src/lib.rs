//! Runs one command confined and under limits, and measures it. It knows nothing of verdicts.
//!
//! ```text
//! caller ──► keeper ──► supervisor ──► command
//! ```
//!
//! The keeper is the caller's own executable started again, once for each [`Runner`], which is why `main`
//! must begin with [`serve_if_supervisor`]. It is small and has one thread, as setting up namespaces demands.
//! When the caller's socket closes, for whatever reason, it ends every process and removes every file.
//!
//! A supervisor confines itself once and then runs one command after another, so a run costs little more than
//! starting the command. It is replaced as soon as a run leaves a trace.

mod access;
mod beacon;
mod confine;
mod contents;
mod dialogue;
mod folder;
mod isolation;
mod job;
mod keeper;
mod process_tree;
mod protocol;
mod runner;
mod sandbox;
mod supervisor;
#[allow(unsafe_code)]
mod system;

pub use access::Access;
pub use dialogue::{Dialogue, Parting};
pub use isolation::Isolation;
pub use job::{Ending, Job, Limit, Limits, Outcome};
pub use keeper::serve_if_supervisor;
pub use runner::{Cancel, Error, Runner};
pub use sandbox::Sandbox;
pub use system::names::keep_lookups_built_in;
