//! run.

mod check;
mod compile;
mod context;
mod execute;
mod judging;
mod prepared_problem;
mod prepared_test;
mod served_problem;
mod single;
mod test;
mod time_limit;

pub use self::check::{Check, Solution, check, solve};
pub use self::context::Jury;
pub(crate) use self::context::{Entrant, TestData};
pub use self::prepared_problem::{PreparedProblem, Transcript};
pub(crate) use self::prepared_test::{Prepared, Solving, Source, Test};
pub use self::served_problem::ServedProblem;
pub use self::single::{judge, judge_spooled};
pub(crate) use self::test::Tester;
pub(crate) use self::time_limit::Audition;
