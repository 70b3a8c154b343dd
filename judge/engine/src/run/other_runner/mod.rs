//! Unit tests that the teacher's own command runs, all at once.
//!
//! `listing` learns the tests from a run on the teacher's solution, and `results` reads their verdicts from a run on a
//! submission. Both use `command`.

mod command;
mod listing;
mod results;

pub(super) use self::listing::list;
pub(super) use self::results::results;
