//! Failures that are not the submission's.

use std::fmt::Display;
use std::io;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no result. The message names the file and the cause.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file that the caller named, or one of a problem's, is missing or malformed.
    #[error("{name}: {cause}")]
    File {
        /// Its path, with a line number where one is known.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The request names something that does not exist, or is ambiguous.
    #[error("{0}")]
    Request(String),
    /// A language's compiler or interpreter is missing or broken.
    #[error("{0}")]
    Toolchain(String),
    /// The judge, or a validator, generator or solver, could not do its work.
    #[error("{0}")]
    Failed(String),
    /// The caller cancelled the work.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Whether changing the request or its files would help, as opposed to a failure of the judge's own.
    pub fn is_callers_mistake(&self) -> bool {
        matches!(self, Self::File { .. } | Self::Request(_))
    }

    /// The file called `name` is at fault.
    pub fn file(name: impl Display, cause: impl Display) -> Self {
        Self::File { name: name.to_string(), cause: cause.to_string() }
    }

    /// Reading or writing the file called `name` failed. A full disk is not the caller's mistake.
    pub fn io(name: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::file(name, "no such file or folder"),
            io::ErrorKind::IsADirectory => Self::file(name, "is a folder, not a file"),
            io::ErrorKind::NotADirectory => Self::file(name, "is not a folder"),
            io::ErrorKind::StorageFull => Self::Failed(format!("{name}: {error}")),
            _ => Self::file(name, error),
        }
    }

    pub(crate) fn temporary(error: io::Error) -> Self {
        Self::Failed(format!("cannot use the temporary folder {}: {error}", std::env::temp_dir().display()))
    }

    /// There is no `kind` called `name`. Offers the nearest of the `known` names, and lists them.
    pub(crate) fn unknown(kind: &str, name: &str, known: &[&str]) -> Self {
        Self::Request(unknown(kind, name, known))
    }
}

pub(crate) fn unknown(kind: &str, name: &str, known: &[&str]) -> String {
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), other);
    let nearest =
        known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|other| likeness(other) > 0.7);
    let offer = nearest.map_or(".".to_owned(), |nearest| format!("; did you mean `{nearest}`?"));
    format!("unknown {kind} `{name}`{offer} Known: {}", known.join(", "))
}

impl From<judge_sandbox::Error> for Error {
    fn from(error: judge_sandbox::Error) -> Self {
        match error {
            judge_sandbox::Error::Cancelled => Self::Interrupted,
            other => Self::Failed(other.to_string()),
        }
    }
}
