//! Runs one command confined and under limits, and measures it. It knows nothing of verdicts.
//!
//! ```text
//! caller ──► fork server ──► supervisor ──► command
//! ```
//!
//! The fork server is the caller's own executable, started again once for all [`Runner`]s, which is why `main`
//! must begin with [`serve_if_supervisor`]. It is small and has one thread, as setting up namespaces demands.
//! When the caller's socket closes, for whatever reason, it ends every process and removes every file.
//!
//! A supervisor confines itself once and then runs one command after another, so a run costs little more than
//! starting the command. Its commands work in a temporary folder, called the *fresh folder*. After each run it
//! ends the processes that are left, and restores that folder. A supervisor that has no run for a few seconds ends.

mod access;
mod activity;
mod cancel;
mod communication;
mod compat;
mod confine;
mod contents;
mod error;
mod folder;
mod fork_server;
mod idle;
mod interaction;
mod isolation;
mod job;
mod process_tree;
mod procfs;
mod protocol;
mod runner;
mod runner_state;
mod sandbox;
mod supervisor;
#[allow(unsafe_code)]
mod system;
mod typing;

pub use access::Access;
pub use cancel::Cancel;
#[doc(hidden)]
pub use communication::Process;
pub use compat::{Dialogue, Parting};
pub use error::Error;
pub use fork_server::serve_if_supervisor;
pub use interaction::{Interaction, InteractionEnd};
pub use isolation::Isolation;
pub use job::{Ending, Job, Limit, Limits, Outcome};
#[doc(hidden)]
pub use job::{Restrictions, WarmStart};
pub use runner::Runner;
pub use sandbox::Sandbox;
pub use system::names::keep_lookups_built_in;
#[doc(hidden)]
pub use typing::TypedRun;
