//! A compiled submission, with the means to tell its own failures from those of its toolchain.

use std::sync::OnceLock;

use judge_sandbox::{Ending, Outcome};

use super::compiler::Compiler;
use super::executable::Executable;
use super::instrument;
use crate::config::{Conventions, Language};
use crate::error::{Error, Result};
use crate::problem::MemoryCheck;

/// The exit status of the loader when a library is missing.
const NOT_LOADED: i32 = 127;

pub(crate) struct Runnable<'a> {
    pub(crate) executable: Executable,
    compiler: Compiler<'a>,
    /// The result of running the language's probe.
    probed: OnceLock<Result<()>>,
    /// The builds for valgrind and for the sanitizers. The inner error is the log of one that has failed.
    instrumented: [OnceLock<Result<Result<Executable, String>>>; 2],
}

/// The build that a command-line test runs.
#[derive(Clone, Copy)]
pub(crate) struct TestBuild<'a> {
    pub(crate) executable: &'a Executable,
    /// The test's memory check, unless the submission is in a language that it does not apply to.
    pub(crate) check: Option<MemoryCheck>,
}

impl<'a> Runnable<'a> {
    pub(crate) fn new(compiler: Compiler<'a>, executable: Executable) -> Self {
        Self { executable, compiler, probed: OnceLock::new(), instrumented: Default::default() }
    }

    /// Whether it is no program, but the outputs that were handed in for an output-only task.
    pub(crate) fn is_outputs(&self) -> bool {
        self.compiler.toolchain.language.is_outputs()
    }

    /// The build for a test with this memory check. The inner error is the compiler's log.
    pub(crate) fn build_for(&self, check: Option<MemoryCheck>) -> Result<Result<TestBuild<'_>, &str>> {
        let usual = &self.executable;
        let language = self.compiler.toolchain.language;
        let is_folder = language.id == Language::of_folders().id;
        let check = check.filter(|_| is_folder || language.follows(Conventions::C));
        let tool = match check {
            Some(tool) if !is_folder || tool == MemoryCheck::Sanitizers => tool,
            _ => return Ok(Ok(TestBuild { executable: usual, check })),
        };
        let build = || {
            let layout = if is_folder {
                instrument::folder(usual.layout())
            } else {
                instrument::program(usual.layout(), tool)
            };
            let (compilation, built) = self.compiler.compile_unchecked(&[layout])?;
            let Some(built) = built else {
                self.rule_out_missing_sanitizers(&compilation.log)?;
                return Ok(Err(compilation.log));
            };
            Ok(Ok(if is_folder { built.started_by(&usual.shown_command) } else { built }))
        };
        let built = self.instrumented[tool as usize].get_or_init(build).as_ref().map_err(Error::clone)?;
        Ok(built.as_ref().map(|executable| TestBuild { executable, check }).map_err(String::as_str))
    }

    /// A compiler may be installed without the libraries of its sanitizers, which the linker then cannot find. A
    /// submission can put any words into the `log`, so a correct program must fail too.
    fn rule_out_missing_sanitizers(&self, log: &str) -> Result<()> {
        let Some(line) = regex!(r"(?m)^.*cannot (?:find|open) .*(?:asan|ubsan).*$").find(log) else {
            return Ok(());
        };
        let folder = self.executable.work_folder()?;
        if folder.shell(instrument::PROBE, &[], &[], self.compiler.limits)?.ending == Ending::Exited(0) {
            return Ok(());
        }
        let advice = "to install them: sudo apt install gcc, or for clang, libclang-rt-dev";
        Err(Error::Toolchain(format!("the compiler's sanitizers are missing; {advice}\n{}", line.as_str())))
    }

    /// A failed run is the toolchain's fault if the language's probe fails too, as when the sandbox hides a file
    /// that the runtime needs.
    pub(crate) fn rule_out_toolchain(&self, outcome: &Outcome) -> Result<()> {
        if !self.compiler.toolchain.has_runtime() && outcome.ending != Ending::Exited(NOT_LOADED) {
            return Ok(());
        }
        let language = self.compiler.toolchain.language;
        let probe = || self.compiler.run_probe().map(drop).map_err(|error| error.into_error(language));
        self.probed.get_or_init(probe).clone()
    }
}
