//! A build that can be run.

use std::ffi::OsString;
use std::sync::OnceLock;

use judge_sandbox::{Ending, Job, Limits, Outcome, Sandbox};

use super::workspace::Workspace;
use super::{Compiler, Inputs};
use crate::Error;
use crate::submission::Layout;
use crate::text::shorten;

/// Java puts an exception first and Python last, so this much is kept of each end.
const STDERR_BYTES: usize = 1024;
/// The exit status of the loader when a library is missing.
const NOT_LOADED: i32 = 127;

pub(crate) struct Program<'a> {
    compiler: &'a Compiler<'a>,
    command: Vec<OsString>,
    sandbox: Sandbox<'a>,
    workspace: Workspace,
    /// Whether a program that is known to be right runs, or else why not.
    probed: OnceLock<Result<(), String>>,
}

impl<'a> Program<'a> {
    pub(super) fn new(compiler: &'a Compiler, layout: &Layout, workspace: Workspace) -> Self {
        let values = compiler.values(Inputs::of(layout), Some(&workspace));
        let mut access = compiler.access();
        access.readable.extend([workspace.sources(), workspace.out()]);
        Self {
            compiler,
            command: compiler.toolchain.command(compiler.toolchain.language.run(), &values),
            sandbox: compiler.runner.sandbox(&access),
            workspace,
            probed: OnceLock::new(),
        }
    }

    pub(crate) fn run(&self, input: &[u8], limits: Limits) -> Result<Outcome, Error> {
        let mut job = Job::new(&self.command, limits);
        (job.environment, job.input) = (&self.compiler.toolchain.environment, input);
        Ok(self.sandbox.run(&job)?)
    }

    /// The ends of what it wrote to standard error.
    pub(crate) fn last_words(&self, outcome: &Outcome) -> String {
        self.workspace.unveil(&shorten(&outcome.stderr, STDERR_BYTES, STDERR_BYTES))
    }

    /// A runtime that keeps its own limit dies without having passed ours, and only its last words tell.
    pub(crate) fn complained_of_memory(&self, outcome: &Outcome) -> bool {
        let end = &outcome.stderr[outcome.stderr.len().saturating_sub(16 * STDERR_BYTES)..];
        let complaint = self.compiler.toolchain.language.out_of_memory.as_ref();
        outcome.ending != Ending::Exited(0)
            && complaint.is_some_and(|pattern| pattern.0.is_match(&String::from_utf8_lossy(end)))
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
