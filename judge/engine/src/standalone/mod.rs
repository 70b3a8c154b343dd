//! Runs a program once on an input that the caller gives. Nothing is validated, and nothing earns points.
//!
//! A [`RunRequest`] goes in, and a [`RunResult`] comes out. A service stores both, so their keys may only be added to.
//! [`StandaloneRunner`] runs a program that belongs to no problem: `layouts` says how it is built, and `builds` keeps
//! the latest builds ready. [`run_for_problem`] builds and runs a program as a problem's tests would.

mod builds;
mod bytes;
mod for_problem;
mod languages;
mod layouts;
mod request;
mod result;
mod runner;

pub use self::bytes::Bytes;
pub use self::for_problem::run_for_problem;
pub use self::languages::RunLanguage;
pub use self::request::{RunLimits, RunProgram, RunRequest, Start};
pub use self::result::{RunResult, RunStatus};
pub use self::runner::StandaloneRunner;
