//! Prepares a problem and judges a submission. All commands share these steps:
//!
//! 1. [`Context`] holds the problem, its programs and the threads.
//! 2. [`prepare`] builds the validators, settles the time limit and checks the tests.
//! 3. [`compile`] chooses the submission's program and compiles it.
//! 4. [`Judging`] goes through the groups, has a [`TestRunner`] run each test, and adds up the points.
//!
//! `judge` takes these steps for one submission. [`PreparedProblem`] keeps the result of the first two for a class,
//! and [`OpenProblem`] owns one for as long as a service runs.

mod channels;
mod check;
mod compile;
mod context;
pub(crate) mod cores;
mod discover;
mod execute;
mod folder;
mod generated;
mod inputs;
mod judging;
mod open_problem;
mod other_runner;
mod prepared_problem;
mod prepared_suite;
mod reference;
mod script;
mod statement;
mod steps;
mod test_runner;
mod time_limit;
mod unit_tests;

pub(crate) use self::channels::{run_in_two_steps, run_with_files};
pub use self::check::{Check, check, solve};
pub(crate) use self::compile::{Compiled, compile, compile_example};
pub use self::context::Context;
pub use self::discover::discover;
pub(crate) use self::discover::selected_tests;
pub(crate) use self::inputs::generate_input;
pub(crate) use self::judging::Judging;
pub use self::open_problem::OpenProblem;
pub use self::prepared_problem::{PreparedProblem, Transcript};
pub(crate) use self::prepared_suite::{Preparation, PreparedSuite, PreparedTest};
pub use self::reference::Solution;
pub(crate) use self::reference::{reference, reference_answer, run_reference};
pub use self::statement::{Attachment, RenderedStatement, Statement, Statements};
pub(crate) use self::steps::{compile_before_tests, prepare};
pub use self::steps::{judge, judge_spooled};
pub(crate) use self::test_runner::TestRunner;
pub(crate) use self::time_limit::{EarlyStop, ExampleRun, infer_time_limit, settle_time_limit, time_example};
