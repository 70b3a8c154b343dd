//! A compiled submission, with the means to tell its own failures from those of its toolchain.

use std::sync::OnceLock;

use judge_sandbox::{Ending, Outcome};

use super::compiler::Compiler;
use super::executable::Executable;
use crate::error::{Error, Result};

/// The exit status of the loader when a library is missing.
const NOT_LOADED: i32 = 127;

pub(crate) struct Runnable<'a> {
    pub(crate) executable: Executable,
    compiler: Compiler<'a>,
    /// The result of running the language's probe, with the message of its error.
    probed: OnceLock<Result<(), String>>,
}

impl<'a> Runnable<'a> {
    pub(crate) fn new(compiler: Compiler<'a>, executable: Executable) -> Self {
        Self { executable, compiler, probed: OnceLock::new() }
    }

    /// A failed run is the toolchain's fault if the language's probe fails too, as when the sandbox hides a file
    /// that the runtime needs.
    pub(crate) fn rule_out_toolchain(&self, outcome: &Outcome) -> Result<()> {
        if !self.compiler.toolchain.has_runtime() && outcome.ending != Ending::Exited(NOT_LOADED) {
            return Ok(());
        }
        let language = self.compiler.toolchain.language;
        let probe = || self.compiler.run_probe().map_err(|error| error.into_error(language).to_string());
        self.probed.get_or_init(probe).clone().map_err(Error::Toolchain)
    }
}
