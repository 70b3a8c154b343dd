//! validator.

mod history;
mod matching;
mod program;

pub(crate) use self::history::Precedents;
pub(crate) use self::matching::Matching;
pub(crate) use self::program::{Ruling, ValidatorRun};
