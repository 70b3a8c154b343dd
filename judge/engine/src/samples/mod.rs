//! The contestant's commands, which need no problem: one source file is run on the samples that lie beside it.
//!
//! `find` looks for the samples, with the help of `names` and `owners`, and reads the `settings` beside them. `source`
//! reads the program's files. `runner` compiles and runs it, and `crash` reads what a failed run has printed. A
//! `session` does all that again whenever one of the files' `stamps` changes. `companion` reads and saves the problems
//! that the browser extension Competitive Companion sends, and `stress` compares two loose programs.

mod companion;
mod crash;
mod find;
mod names;
mod owners;
mod runner;
mod session;
mod settings;
mod source;
mod stamps;
mod stress;

pub use self::companion::ReceivedProblem;
pub use self::crash::{Crash, Place};
pub use self::runner::{SampleOptions, SampleResult, SampleRun};
pub use self::session::Session;
pub use self::stress::{LooseFiles, save_failure, stress_loose_files};
