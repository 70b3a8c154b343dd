//! Makes the lines that bash runs for a test.

use std::ffi::OsString;

use crate::build::TestBuild;
use crate::error::{Error, Result};
use crate::problem::{Invocation, MemoryCheck, Script};

/// It makes C's `printf` write at once, so that a prompt appears before the program reads, as it does in a terminal.
pub(super) const UNBUFFERED: [&str; 2] = ["stdbuf", "-o0"];
/// The search for leaks traces the program, which no confinement allows. `stdbuf` loads its library before that of the
/// sanitizer, which does no harm.
const SANITIZER_OPTIONS: &str = "detect_leaks=0:verify_asan_link_order=0";

/// The command of a script for one build, as it is run and as it is shown.
pub(super) struct Lines<'a> {
    pub(super) script: &'a Script,
    pub(super) build: TestBuild<'a>,
}

impl Lines<'_> {
    /// The line of the test's command, with this `program`. The part that a memory check watches goes through `watch`.
    pub(super) fn line(&self, program: &str, watch: fn(&str) -> String) -> Result<String> {
        Ok(match &self.script.command {
            Invocation::Program(arguments) => {
                let arguments = quoted(arguments.iter().map(String::as_str))?;
                watch(format!("{program} {arguments}").trim_end())
            }
            Invocation::Shell(line) if Invocation::names_program(line) => {
                Invocation::with_program(line, &watch(program))
            }
            Invocation::Shell(line) => watch(line),
        })
    }

    /// The test's command as a student would type it.
    pub(super) fn shown_command(&self) -> Result<String> {
        let watch: fn(&str) -> String = match self.build.check {
            Some(MemoryCheck::Valgrind) => |command| format!("valgrind {command}"),
            _ => str::to_owned,
        };
        let line = self.line(&self.shown_program()?, watch)?;
        Ok(format!("{} {}", assignments(self.script)?, line.trim()).trim_start().to_owned())
    }

    pub(super) fn program(&self) -> Result<String> {
        quoted(self.build.executable.words().iter().map(String::as_str))
    }

    pub(super) fn shown_program(&self) -> Result<String> {
        quoted(self.build.executable.shown_command.iter().map(String::as_str))
    }
}

/// Joins words into a line that bash splits into the same words.
pub(super) fn quoted<'w>(words: impl IntoIterator<Item = &'w str>) -> Result<String> {
    shlex::try_join(words).map_err(|error| Error::Failed(format!("a word of the test's command: {error}")))
}

/// The command that has bash run `line` with the script's variables. `wrapper` is the command that starts bash.
pub(super) fn command(script: &Script, wrapper: &[&str], line: &str) -> Result<Vec<OsString>> {
    // Bash itself sets the variables, since a `PATH` among them must not hide bash or the wrapper.
    let line = format!("export ASAN_OPTIONS={SANITIZER_OPTIONS} {}; {line}", assignments(script)?);
    Ok([&["/usr/bin/env"], wrapper, &["bash", "-c", &line]]
        .concat()
        .into_iter()
        .map(OsString::from)
        .collect())
}

/// The script's variables as the shell's words `NAME=VALUE`.
fn assignments(script: &Script) -> Result<String> {
    let assign = |(name, value): &(String, String)| Ok(format!("{name}={}", quoted([value.as_str()])?));
    Ok(script.variables.iter().map(assign).collect::<Result<Vec<_>>>()?.join(" "))
}
