//! scoring.

mod failure;
mod scheme;
mod score;

pub(crate) use self::failure::{Measurements, failure};
pub(crate) use self::scheme::{Aggregate, Failure, Grade, Grades, Halt, Node, Part, Passing, Walk};
pub(crate) use self::score::{Worth, combined, overall};
