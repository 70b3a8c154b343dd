//! Pure functions from measurements to a verdict (`failure`), and from verdicts to points (`score` and `scheme`).

mod failure;
mod scheme;
mod score;

pub(crate) use self::failure::{Measurements, busy_wait, failure, is_crash};
pub(crate) use self::scheme::{Aggregate, Failure, Grade, Halt, Node, Part, Passing, Walk};
pub(crate) use self::score::{Worth, combined, overall};
