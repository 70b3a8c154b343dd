//! Compiles a submission once, in a temporary folder, into a program that can be run.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Instant;

use judge_sandbox::{Ending, Job, Limits, Outcome, Runner};
use tempfile::TempDir;

use crate::submission::{Layout, Submission};
use crate::text::shorten;
use crate::toolchain::Toolchain;
use crate::{Compilation, Error, Problem, verdict};

/// The first errors are the ones that matter.
const LOG_BYTES: usize = 16 * 1024;
/// Java puts an exception first and Python last, so this much is kept of each end.
const STDERR_BYTES: usize = 1024;

#[derive(Clone, Copy)]
pub(crate) struct Compiler<'a> {
    pub(crate) runner: &'a Runner,
    pub(crate) toolchain: &'a Toolchain<'a>,
    pub(crate) limits: Limits,
    pub(crate) run_limits: Limits,
}

pub(crate) struct Program<'a> {
    compiler: Compiler<'a>,
    command: Vec<OsString>,
    sources: PathBuf,
    _workspace: TempDir,
}

struct Attempt<'a> {
    log: String,
    ending: Ending,
    program: Program<'a>,
}

impl<'a> Compiler<'a> {
    /// The program is `None` when the submission does not compile.
    pub(crate) fn compile(
        self,
        submission: &Submission,
        problem: &Problem,
    ) -> Result<(Compilation, Option<Program<'a>>), Error> {
        let started = Instant::now();
        let compilation = |layout: &Layout, log: String| Compilation {
            language_name: submission.language.name().to_owned(),
            entry: layout.own_entry.clone(),
            harness: layout.has_harness,
            log,
            wall: started.elapsed(),
        };
        let layouts = submission.layouts(problem)?;
        let mut logs = Vec::new();
        for layout in &layouts {
            let Attempt { log, ending, program } = self.attempt(layout)?;
            if ending == Ending::Exited(0) {
                return Ok((compilation(layout, log), Some(program)));
            }
            logs.push(log);
            if matches!(ending, Ending::Exceeded(_)) {
                break;
            }
        }
        let failed = compilation(&layouts[0], logs.swap_remove(0));
        self.probe()?;
        Ok((failed, None))
    }

    /// A compiler that cannot compile a known good program is at fault itself, as when its linker is missing.
    fn probe(self) -> Result<(), Error> {
        let language = self.toolchain.language;
        let Some(probe) = &language.probe else { return Ok(()) };
        match self.attempt(&Layout::of_text(language, probe))? {
            Attempt { ending: Ending::Exited(0), .. } => Ok(()),
            Attempt { log, .. } => Err(self
                .toolchain
                .error(&format!("its compiler fails on a correct program:\n{}", log.trim_end()))),
        }
    }

    fn attempt(self, layout: &Layout) -> Result<Attempt<'a>, Error> {
        let failed =
            |error: io::Error| Error::Failed(format!("cannot write to the temporary folder: {error}"));
        let workspace = tempfile::Builder::new().prefix("judge-build-").tempdir().map_err(failed)?;
        let (sources, out) = (workspace.path().join("src"), workspace.path().join("out"));
        write_files(layout, &sources).and_then(|()| fs::create_dir(&out)).map_err(failed)?;

        let folder_of = |path: &String| path.rsplit_once('/').map_or(".", |(folder, _)| folder).to_owned();
        let header_folders: BTreeSet<String> = layout.headers.iter().map(folder_of).collect();
        let memory = self.run_limits.memory.as_u64();
        let values = [
            ("sources", layout.compiled.iter().map(|path| as_argument(path)).collect()),
            ("header_folders", header_folders.iter().map(|path| as_argument(path)).collect()),
            ("entry", vec![as_argument(&layout.entry)]),
            ("class", vec![layout.class.clone().into()]),
            ("folder", vec![sources.clone().into()]),
            ("out", vec![out.into()]),
            ("memory_mib", vec![(memory >> 20).to_string().into()]),
            // Half, so that a runtime notices an overflow before the kernel does.
            ("stack_kib", vec![(memory >> 11).min(1 << 20).to_string().into()]),
        ];
        let language = self.toolchain.language;
        let (log, ending) = match language.compile() {
            [] => (String::new(), Ending::Exited(0)),
            template => self.run_compiler(&self.toolchain.command(template, &values), &sources)?,
        };
        let command = self.toolchain.command(language.run(), &values);
        Ok(Attempt {
            log,
            ending,
            program: Program { compiler: self, command, sources, _workspace: workspace },
        })
    }

    fn run_compiler(self, command: &[OsString], sources: &Path) -> Result<(String, Ending), Error> {
        let mut job = Job::new(command, self.limits);
        (job.environment, job.folder) = (&self.toolchain.environment, Some(sources));
        let outcome = self.runner.run(&job)?;
        let mut log =
            without_folder(&shorten(&[outcome.stdout, outcome.stderr].concat(), LOG_BYTES, 0), sources);
        if !matches!(outcome.ending, Ending::Exited(_))
            && let Some((_, cause)) = verdict::failure(outcome.ending, outcome.cpu, &self.limits, false)
        {
            log = format!("the compiler was stopped: it {cause}\n{log}");
        }
        Ok((log, outcome.ending))
    }
}

impl Program<'_> {
    pub(crate) fn run(&self, input: &[u8]) -> Result<Outcome, Error> {
        let mut job = Job::new(&self.command, self.compiler.run_limits);
        (job.environment, job.input) = (&self.compiler.toolchain.environment, input);
        Ok(self.compiler.runner.run(&job)?)
    }

    /// The ends of what it wrote to standard error.
    pub(crate) fn last_words(&self, outcome: &Outcome) -> String {
        without_folder(&shorten(&outcome.stderr, STDERR_BYTES, STDERR_BYTES), &self.sources)
    }

    /// A runtime that is refused memory dies without having used it, and only its last words tell.
    pub(crate) fn was_refused_memory(&self, outcome: &Outcome) -> bool {
        let end = &outcome.stderr[outcome.stderr.len().saturating_sub(16 * STDERR_BYTES)..];
        let complaint = self.compiler.toolchain.language.out_of_memory.as_ref();
        outcome.ending != Ending::Exited(0)
            && complaint.is_some_and(|pattern| pattern.0.is_match(&String::from_utf8_lossy(end)))
    }
}

fn write_files(layout: &Layout, folder: &Path) -> io::Result<()> {
    for (name, text) in &layout.files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, text.as_bytes())?;
    }
    Ok(())
}

/// Keeps a compiler from taking a file's name for an option or a response file.
fn as_argument(path: &str) -> OsString {
    if path.starts_with(['-', '@']) { format!("./{path}").into() } else { path.into() }
}

/// Messages name files as the submission does, not by their temporary path.
fn without_folder(message: &str, folder: &Path) -> String {
    message.replace(&format!("{}/", folder.display()), "")
}
