//! What a problem supplies: a validator, and perhaps a generator and a reference solver.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use crate::error::Error;

/// Decides whether an output is right. All bytes are UTF-8 with `\n` line ends, unless they are not text at all.
pub trait Validator: Send + Sync {
    /// Checks an input, and returns it in the exact form that submissions may rely on.
    fn read_input(&self, input: &[u8]) -> Result<Vec<u8>, Fault>;

    /// Reviews `output`. A wrong output is a [`Validation`], never a [`Fault`].
    fn validate(&self, input: &[u8], answer: Option<&[u8]>, output: &[u8]) -> Result<Validation, Fault>;

    /// Changes whenever its rules may have, so that what it decided before is not used again.
    fn revision(&self) -> &str {
        ""
    }

    /// The endings of files that hold several inputs, in lower case. If there are any, a `.txt` file may too.
    fn collection_endings(&self) -> &[&str] {
        &[]
    }

    /// The inputs of such a file, each as [`Self::read_input`] gives it; none if it is no collection.
    fn split(&self, _collection: &[u8]) -> Result<Vec<Vec<u8>>, Fault> {
        Ok(Vec::new())
    }

    /// What shows an output move by move on a feedback page, if the puzzle has that.
    fn replay(&self) -> Option<Replay> {
        None
    }
}

/// The files that animate a puzzle on a feedback page. They are trusted, and go into the page as they are.
#[derive(Debug, Clone, Copy)]
pub struct Replay {
    /// A JavaScript module that imports `./player.js` on one line, and calls its function `replay`.
    pub script: &'static str,
    /// The style sheet for what the script draws.
    pub style: &'static str,
}

/// Makes inputs. The same seed and arguments must give the same bytes.
pub trait Generator: Send + Sync {
    /// The input of `seed`.
    fn generate(&self, seed: u64, arguments: &[String]) -> Result<Vec<u8>, Fault>;
}

/// Makes answers.
pub trait Solver: Send + Sync {
    /// An answer to `input`. Without a time limit, the same input must give the same bytes.
    fn solve(&self, input: &[u8], time_limit: Option<Duration>) -> Result<Vec<u8>, Fault>;

    /// The same, on as many of `threads` as it can use. Without a time limit, they must not change the answer.
    fn solve_on_threads(
        &self,
        input: &[u8],
        time_limit: Option<Duration>,
        _threads: NonZeroUsize,
    ) -> Result<Vec<u8>, Fault> {
        self.solve(input, time_limit)
    }
}

/// What a validator found.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Validation {
    /// Whether the output is right.
    pub accepted: bool,
    /// The validator's own score: 0 for a wrong output, and 1 for a right one unless the problem scores by sum.
    pub score: f64,
    /// One line that says why.
    pub message: String,
    /// A picture or a diff that shows it.
    pub explanation: Option<String>,
    /// Named figures, such as `moves`.
    pub details: BTreeMap<String, u64>,
    /// The part of the test's points that it earns, if not all.
    #[serde(default)]
    pub(crate) share: Option<f64>,
    /// What a student may be told, if the message and the explanation are for the staff.
    #[serde(default)]
    pub(crate) for_student: Option<String>,
}

impl Validation {
    pub(crate) fn right(message: &str) -> Self {
        Self { accepted: true, score: 1.0, message: message.to_owned(), ..Self::default() }
    }

    /// Drops what was written for the staff.
    pub(crate) fn conceal(&mut self) {
        if let Some(message) = self.for_student.take() {
            self.message = message;
            self.explanation = None;
        }
    }
}

/// Why a validator, generator or solver has no result.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// What it was given breaks the problem's rules, or has no answer.
    #[error("{0}")]
    BadInput(String),
    /// It broke down or gave up.
    #[error("{0}")]
    Failed(String),
}

impl Fault {
    /// The error that this is when it concerns the input called `name`.
    pub(crate) fn about(self, name: impl Display) -> Error {
        match self {
            Self::BadInput(cause) => Error::file(name, cause),
            Self::Failed(cause) => Error::Failed(format!("{name}: {cause}")),
        }
    }
}

/// The validators, generators and solvers that `problem.toml` can name as `builtin`.
#[derive(Default)]
pub struct Builtins {
    pub(crate) validators: BTreeMap<&'static str, Arc<dyn Validator>>,
    pub(crate) generators: BTreeMap<&'static str, Arc<dyn Generator>>,
    pub(crate) solvers: BTreeMap<&'static str, Arc<dyn Solver>>,
}

impl Builtins {
    /// Offers `puzzle` in all three roles under `name`.
    pub fn with_puzzle(
        mut self,
        name: &'static str,
        puzzle: impl Validator + Generator + Solver + 'static,
    ) -> Self {
        let puzzle = Arc::new(puzzle);
        self.validators.insert(name, puzzle.clone());
        self.generators.insert(name, puzzle.clone());
        self.solvers.insert(name, puzzle);
        self
    }
}
