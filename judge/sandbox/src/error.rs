//! The failures of the sandbox itself.

/// A run that has no outcome. It is never the command's fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The [`Cancel`](crate::Cancel) flag was set.
    #[error("the run was cancelled")]
    Cancelled,
    /// The operating system refused something that a run needs.
    #[error("cannot set up the run: {0}")]
    System(#[from] std::io::Error),
    /// The supervisor could not start the command, or died.
    #[error("{0}")]
    Supervisor(String),
    /// The confinement could not be set up, for this reason.
    #[error("cannot confine the run: {0}")]
    Confinement(String),
}
