//! The formats that a problem can come in. Each has a module whose `load` gives a `Problem`, and the
//! [`Catalog`] decides which one a folder is in.
//!
//! `native` reads `problem.toml`, `package` reads ICPC and Kattis packages, and `bare` reads a plain folder of tests.
//! `foreign` names the formats that are refused.

mod archive;
mod bare;
mod catalog;
mod examples;
mod foreign;
mod native;
mod package;
mod set;

pub(crate) use self::archive::pack;
pub use self::catalog::Catalog;
#[cfg(test)]
pub(crate) use self::package::matching_of;
pub use self::set::{Member, ProblemSet, Standings};
