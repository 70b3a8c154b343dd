//! Decides whether an outcome is right, and whether an input is valid.
//!
//! `checks` applies a test's checks. `matching` is the built-in comparison, and `program` speaks the protocols of a
//! problem's own validators and interactors.

mod cache;
mod checks;
mod communication;
mod comparison;
mod dialogue;
mod feedback;
mod grader;
mod input;
mod interaction;
mod matching;
mod normalization;
mod program;
mod reports;

pub(crate) use self::cache::ValidationCache;
pub(crate) use self::checks::{CheckRunner, Observed};
pub(crate) use self::communication::communicate;
pub(crate) use self::comparison::compare_by;
pub(crate) use self::dialogue::Dialogue;
pub(crate) use self::feedback::Decision;
pub(crate) use self::grader::run_grader;
pub(crate) use self::input::{run_input_validator, validate_input};
pub(crate) use self::interaction::interact;
