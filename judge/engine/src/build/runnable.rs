//! A submission's build, whose failures may yet be the toolchain's.

use std::sync::OnceLock;

use judge_sandbox::{Ending, Outcome};

use super::Compiler;
use super::executable::Executable;
use crate::error::Error;

/// The exit status of the loader when a library is missing.
const NOT_LOADED: i32 = 127;

pub(crate) struct Runnable<'a> {
    pub(crate) executable: Executable,
    compiler: Compiler<'a>,
    /// Whether a program that is known to be right runs, or else why not.
    probed: OnceLock<Result<(), String>>,
}

impl<'a> Runnable<'a> {
    pub(crate) fn new(compiler: Compiler<'a>, executable: Executable) -> Self {
        Self { executable, compiler, probed: OnceLock::new() }
    }

    /// A run that failed is the toolchain's fault if a program that is known to be right fails too, as when
    /// the confinement hides a file that the runtime needs.
    pub(crate) fn rule_out_toolchain(&self, outcome: &Outcome) -> Result<(), Error> {
        if !self.compiler.toolchain.has_runtime() && outcome.ending != Ending::Exited(NOT_LOADED) {
            return Ok(());
        }
        let probed = self.probed.get_or_init(|| self.compiler.run_probe().map_err(|error| error.to_string()));
        probed.clone().map_err(Error::Toolchain)
    }
}
