//! The rules of the three bundled puzzles.
//!
//! Each module has the same parts: an input type that parses from bytes and displays in its canonical
//! form, `validate`, and a seeded `generate`. The bytes are UTF-8 without a byte-order mark; reading other
//! encodings is the caller's job. Nothing here knows of files, processes or limits.
//!
//! ```
//! use judge_problems::sokoban;
//!
//! let board = sokoban::Board::parse(b"#####\n#@$.#\n#####\n")?;
//! assert!(sokoban::validate(&board, b"R").accepted);
//! assert_eq!(sokoban::validate(&board, b"L").message, "move 1 (L) walks into the wall at row 2, column 1");
//! # Ok::<(), judge_problems::BadInput>(())
//! ```

/// Makes a [`BadInput`] from the arguments of `format!`.
macro_rules! bad_input {
    ($($message:tt)*) => { $crate::BadInput(format!($($message)*)) };
}

pub mod cube;
pub mod sliding_tree;
pub mod sokoban;

mod arguments;
mod direction;
mod random;
mod wording;

/// An input, or a generator's argument, that breaks the puzzle's rules.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(String);

/// What a validator found in one output.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// Whether the output is a right answer.
    pub accepted: bool,
    /// The contest's score for `sliding-tree`, 1 for the other puzzles, and 0 for any wrong answer.
    pub score: u64,
    /// One line that says why.
    pub message: String,
    /// A board or a diff that shows what the message says.
    pub explanation: Option<String>,
    /// Named figures, such as `moves`.
    pub details: Vec<(&'static str, u64)>,
}

impl Review {
    fn right(score: u64, message: String) -> Self {
        Self { accepted: true, score, message, explanation: None, details: Vec::new() }
    }

    fn wrong(message: String, explanation: String) -> Self {
        Self { accepted: false, score: 0, message, explanation: Some(explanation), details: Vec::new() }
    }

    fn with(mut self, name: &'static str, figure: usize) -> Self {
        self.details.push((name, figure as u64));
        self
    }
}
