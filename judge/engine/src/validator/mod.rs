//! Decides whether an outcome is right, and whether an input is valid.
//!
//! `checks` applies a test's checks. `matching` is the built-in comparison, and `program` speaks the protocols of a
//! problem's own validators and interactors.

mod checks;
mod feedback;
mod grader;
mod history;
mod input;
mod interaction;
mod matching;
mod program;

pub(crate) use self::checks::{Checker, Observed};
pub(crate) use self::feedback::Decision;
pub(crate) use self::grader::run_grader;
pub(crate) use self::history::History;
pub(crate) use self::input::{run_input_validator, validate_input};
pub(crate) use self::interaction::interact;
