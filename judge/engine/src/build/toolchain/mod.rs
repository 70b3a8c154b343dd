//! A language's commands on this machine: where its programs are, and what they need when confined.

mod installation;
mod libraries;
mod template;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use judge_sandbox::{Access, Cancel, Ending, Isolation, Job, Limits, Runner};

pub(crate) use self::template::{Values, expand};
use crate::config::{Language, placeholders};
use crate::error::{Error, Result};
use crate::hash::Key;
use crate::ignored::base_name;
use crate::submission::Layout;
use crate::text::shorten;

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

pub(crate) struct Toolchain<'a> {
    pub(crate) language: &'a Language,
    /// The language of the sources. It differs from `language` only where a script builds a whole folder.
    pub(crate) source_language: &'a Language,
    pub(crate) environment: Vec<(OsString, OsString)>,
    /// The files that its programs need beside those of the system.
    readable: Vec<PathBuf>,
    /// A change to one of these files or folders makes it another toolchain.
    watched: Vec<PathBuf>,
    /// The problem's jars.
    pub(super) jars: Vec<PathBuf>,
    /// How many of the language's standards, counted from the oldest, the compiler may know.
    usable_standards: AtomicUsize,
    /// Whether its interpreter has been seen to become a warm process.
    pub(super) has_warm_start: OnceLock<Result<bool>>,
    /// The path of each program that the commands start, the compiler first.
    programs: Vec<(&'a str, PathBuf)>,
}

/// Why a toolchain cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ToolchainError {
    /// It is missing or does not work, for this cause.
    #[error("{0}")]
    Broken(String),
    #[error(transparent)]
    Other(#[from] Error),
}

impl ToolchainError {
    /// Adds the name of the language, and how to install it.
    pub(crate) fn into_error(self, language: &Language) -> Error {
        let advice =
            language.install.as_ref().map_or(String::new(), |command| format!("\nTo install it: {command}"));
        match self {
            Self::Broken(cause) => {
                Error::Toolchain(format!("cannot judge {}: {cause}{advice}", language.name()))
            }
            Self::Other(error) => error,
        }
    }
}

impl<'a> Toolchain<'a> {
    /// Finds the language's programs on the `PATH`. A problem's own `interpreter` takes the place of Python's.
    pub(crate) fn find(
        language: &'a Language,
        interpreter: Option<&Path>,
        isolation: Isolation,
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Self, ToolchainError> {
        let mut toolchain = Self {
            language,
            source_language: language,
            environment: Vec::new(),
            readable: Vec::new(),
            watched: installation::named_by(language).filter(|path| !path.starts_with("/proc")).collect(),
            jars: Vec::new(),
            usable_standards: language.standards().len().into(),
            has_warm_start: OnceLock::new(),
            programs: Vec::new(),
        };
        for program in language.programs() {
            let own = interpreter.filter(|_| base_name(program).starts_with("python")).map(PathBuf::from);
            let path = own.or_else(|| which::which(program).ok());
            let path = path.ok_or_else(|| ToolchainError::Broken(format!("`{program}` is not installed")))?;
            toolchain.programs.push((program, std::path::absolute(&path).unwrap_or(path)));
        }
        // Nothing that a problem names may run unconfined.
        if interpreter.is_none() {
            toolchain.bypass_shim(limits, cancel)?;
        }
        let installed = toolchain.programs.iter().flat_map(|(_, path)| installation::parts(path));
        toolchain.readable = installed.chain(installation::named_by(language)).collect();
        toolchain.environment = toolchain.environment(isolation);
        Ok(toolchain)
    }

    /// Lets its programs start those of the `others` too.
    pub(crate) fn with(mut self, others: &[&Self], isolation: Isolation) -> Self {
        for other in others {
            self.programs.extend(other.programs.iter().cloned());
            self.readable.extend(other.readable.iter().cloned());
        }
        self.environment = self.environment(isolation);
        for (name, value) in others.iter().flat_map(|other| &other.environment) {
            if self.environment.iter().all(|(known, _)| known != name) {
                self.environment.push((name.clone(), value.clone()));
            }
        }
        self
    }

    /// Replaces a version manager's shim, such as pyenv's, by the real program. A shim needs the user's home, and its
    /// start-up would be charged to every test. The `locate` command prints the real path. It is not confined, and
    /// sees nothing of the submission.
    fn bypass_shim(&mut self, limits: Limits, cancel: &Cancel) -> Result<(), ToolchainError> {
        let locate = self.language.locate();
        let is_located = |name: &str| locate.first().is_some_and(|first| first == name);
        if !self.programs.iter().any(|(name, path)| is_located(name) && installation::may_be_shim(path)) {
            return Ok(());
        }
        let command = self.command(locate, &[]);
        let environment = std::env::vars_os().collect::<Vec<_>>();
        let mut job = Job::new(&command, limits);
        job.environment = &environment;
        let outcome = Runner::new(Isolation::None, cancel.clone()).and_then(|runner| runner.run(&job));
        let outcome = outcome.map_err(Error::from)?;
        let printed = Path::new(OsStr::from_bytes(outcome.stdout.trim_ascii()));
        let real = if printed.is_dir() { printed.join("bin").join(&locate[0]) } else { printed.to_owned() };
        if outcome.ending != Ending::Exited(0) || !real.is_file() {
            let said = shorten(outcome.stderr.trim_ascii(), 1024, 0);
            return Err(ToolchainError::Broken(format!("`{}` does not work: {said}", locate[0])));
        }
        for (_, path) in self.programs.iter_mut().filter(|(name, _)| is_located(name)) {
            path.clone_from(&real);
        }
        Ok(())
    }

    fn environment(&self, isolation: Isolation) -> Vec<(OsString, OsString)> {
        let mut names: Vec<&str> = self.language.environment().iter().map(String::as_str).collect();
        let mut environment: Vec<(OsString, OsString)> = vec![("LANG".into(), "C.UTF-8".into())];
        if isolation == Isolation::None {
            names.extend(["PATH", "HOME"]);
        } else {
            names.retain(|&name| name != "PATH");
            environment.push(("PATH".into(), self.confined_path()));
        }
        environment.extend(names.into_iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?))));
        for (name, value) in self.language.variables.iter().flatten() {
            if !environment.iter().any(|(passed_on, _)| passed_on == name.as_str()) {
                environment.push((name.into(), value.into()));
            }
        }
        environment
    }

    /// The folders of the judge's `PATH` that belong to the toolchain, followed by those of the system.
    fn confined_path(&self) -> OsString {
        let own = self.programs.iter().filter_map(|(_, path)| path.parent().map(PathBuf::from));
        let mut folders: Vec<PathBuf> =
            own.chain(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())).collect();
        folders.retain(|folder| self.readable.iter().any(|readable| folder.starts_with(readable)));
        folders.dedup();
        folders.extend(SYSTEM_PATH.map(PathBuf::from));
        libraries::joined(folders)
    }

    /// Lets a sandbox read the toolchain, apart from the `hidden` paths.
    pub(super) fn access(&self, hidden: &[PathBuf]) -> Access {
        let mut access = Access::default();
        access.readable.clone_from(&self.readable);
        access.hidden = hidden.to_vec();
        access
    }

    /// The language's standards, newest first, without those that the compiler has refused.
    pub(super) fn standards(&self) -> &'a [String] {
        let all = self.language.standards();
        &all[all.len() - self.usable_standards.load(Ordering::Relaxed)..]
    }

    pub(super) fn keep_oldest_standards(&self, count: usize) {
        self.usable_standards.fetch_min(count, Ordering::Relaxed);
    }

    /// The language's probe, a program that is known to be correct, with `prefix` before its text.
    pub(super) fn probe(&self, prefix: &str) -> Option<Layout> {
        Some(Layout::of_text(self.language, &format!("{prefix}{}", self.language.probe.as_ref()?)))
    }

    /// The compiler, or else the interpreter.
    pub(crate) fn program(&self) -> Option<&Path> {
        self.programs.first().map(|(_, path)| path.as_path())
    }

    /// The language's quicker linker, if it is installed beside the compiler.
    pub(crate) fn linker(&self) -> Option<&'a str> {
        let name = self.language.linker.as_deref().filter(|_| self.language.compiles_with("{linker}"))?;
        self.program()?.with_file_name(format!("ld.{name}")).is_file().then_some(name)
    }

    /// Whether `run` starts one of the toolchain's programs, and not one that the compiler made.
    pub(crate) fn has_runtime(&self) -> bool {
        self.program_of(self.language.run()).is_some()
    }

    /// The path of the program that the command `template` starts, if it is one of the toolchain's.
    fn program_of(&self, template: &[String]) -> Option<&PathBuf> {
        let first = template.first()?;
        self.programs.iter().find(|(name, _)| name == first).map(|(_, path)| path)
    }

    /// The first line that [`Self::program`] prints when it is asked for its version.
    pub(crate) fn version(&self, runner: &Runner, limits: Limits) -> Result<Option<String>> {
        let Some(program) = self.program() else { return Ok(None) };
        let command = [program.into(), self.language.version_flag.as_deref().unwrap_or("--version").into()];
        let mut job = Job::new(&command, limits);
        // Only a build knows the values of the placeholders.
        let mut environment = self.environment.clone();
        environment.retain(|(_, value)| placeholders(&value.to_string_lossy()).next().is_none());
        job.environment = &environment;
        let outcome = runner.sandbox(&self.access(&[])).run(&job)?;
        let text = shorten(&[outcome.stdout, outcome.stderr].concat(), 400, 0);
        let line = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.contains("VM warning"));
        Ok(line.filter(|_| outcome.ending == Ending::Exited(0)).map(str::to_owned))
    }

    /// A hash that changes whenever the toolchain does. Asking for the version can take longer than a build, so that
    /// is done only if the compiler may be a wrapper, whose own file stays the same after an upgrade.
    pub(crate) fn identity(&self, runner: &Runner, limits: Limits) -> Result<Key> {
        let mut key = Key::default();
        key.add(env!("CARGO_PKG_VERSION"))
            .add(runner.isolation().name())
            .add(format!("{:?}", self.environment));
        for path in self.programs.iter().map(|(_, path)| path).chain(&self.watched) {
            let stamp =
                path.metadata().ok().map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()));
            key.add(format!("{path:?} {stamp:?}"));
        }
        if self.program().is_some_and(installation::may_be_wrapper) {
            key.add(self.version(runner, limits)?.unwrap_or_default());
        }
        Ok(key)
    }

    /// Fills the program's path and the placeholders' `values` into a command.
    pub(crate) fn command(&self, template: &[String], values: &Values) -> Vec<OsString> {
        let mut words: Vec<OsString> = template.iter().flat_map(|word| expand(word, values)).collect();
        if let Some(path) = self.program_of(template) {
            words[0] = path.into();
        }
        words
    }
}
