//! Runs one command under limits and measures it. It knows nothing of verdicts.
//!
//! A run has three processes: the caller, a supervisor, and the command. The supervisor is the caller's own
//! executable started again, which is why `main` must begin with [`serve_if_supervisor`]. It exists because:
//!
//! - a child inherits its parent's peak memory, so the parent must be small;
//! - the kernel adds up the usage of a process's children, so the parent must have no others;
//! - someone must end the command and all that it started, even when the caller is killed outright.

mod job;
mod process_tree;
mod protocol;
mod runner;
mod supervisor;
#[allow(unsafe_code)]
mod system;

pub use job::{Ending, Job, Limit, Limits, Outcome};
pub use runner::{Cancel, Error, Isolation, Runner};
pub use supervisor::serve_if_supervisor;
