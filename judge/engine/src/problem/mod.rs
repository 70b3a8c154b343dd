//! problem.

mod additions;
mod example;
mod group;
mod model;
mod program;
mod suite;
mod test;

pub(crate) use self::example::{Example, Expectation, VerdictSet, matches};
pub(crate) use self::group::{Aggregation, GeneratorCall, Group, Origin, Recipe};
pub(crate) use self::model::{Checker, Implementation, Kind, Plan, SelfTest, Timing};
pub use self::model::{GroupSummary, Problem};
pub(crate) use self::program::{Constants, Program, ProgramId, Protocol, Role, Sources, read_tree};
pub(crate) use self::suite::{MOST_TESTS, PreparedSuite, Suite, inputs_in, too_many_tests};
pub(crate) use self::test::{Arguments, Scale, TestSettings};
