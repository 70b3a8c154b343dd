//! Compiles a program in the sandbox, and gives an [`Executable`] that can be run.
//!
//! A [`Builder`] holds what all builds share, and hands out a [`Compiler`] for each language. `compiler` looks in the
//! `cache`, and otherwise tries layouts and standards until one builds. Each try is an `attempt`, which runs the
//! commands of a `toolchain` in a temporary `workspace`. `header` precompiles a large header, `class_archive` keeps the
//! classes of `javac`, and `messages` reads and rewords what a compiler prints. `runnable` tells a broken toolchain
//! from a broken submission. `fast_start` spares a run its runtime's start-up, once `start_probe` has tried that.

mod attempt;
mod builder;
mod cache;
mod class_archive;
mod compiler;
mod compiler_cache;
mod executable;
mod fast_start;
mod header;
mod instrument;
mod messages;
mod programs;
mod runnable;
mod start_probe;
mod toolchain;
mod work_folder;
mod workspace;

pub(crate) use self::builder::Builder;
pub(crate) use self::cache::Cache;
pub(crate) use self::compiler::Compiler;
pub(crate) use self::executable::{Command, Exchange, Executable, STDERR_BYTES, WorkingFolder};
pub(crate) use self::instrument::prepare_for_debugging;
pub(crate) use self::programs::{BuiltProgram, Programs};
pub(crate) use self::runnable::{Runnable, TestBuild};
pub(crate) use self::toolchain::{Toolchain, ToolchainError};
pub(crate) use self::work_folder::{FileContents, WorkFolder, room_for_files, size_of_files};
