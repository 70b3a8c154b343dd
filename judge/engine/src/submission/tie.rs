//! A submission may hold several programs of which none is more likely to be meant than the others.

use crate::error::Error;

/// Only the student can say which program is meant, so callers tell this apart from other errors.
#[derive(Debug)]
pub struct Tie {
    pub(super) submission: String,
    /// It lists the entry points, and says how they did on the samples.
    pub description: String,
}

/// Why a submission has no judgement.
#[derive(Debug, thiserror::Error)]
pub enum JudgingError {
    /// It is not clear which program to judge.
    #[error("{}", .0.description)]
    Tie(Tie),
    /// Anything else went wrong.
    #[error(transparent)]
    Other(#[from] Error),
}

impl Tie {
    /// Messages put this after the description.
    pub const ADVICE: &str = "; hand in one, or choose it with --entry";
}

impl From<JudgingError> for Error {
    fn from(error: JudgingError) -> Self {
        match error {
            JudgingError::Tie(tie) => Self::file(tie.submission, tie.description + Tie::ADVICE),
            JudgingError::Other(error) => error,
        }
    }
}
