//! A language's commands on this machine: where its programs are, and what they need when confined.

mod installation;
mod template;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;

use judge_sandbox::{Access, Cancel, Ending, Isolation, Job, Limits, Runner};

use self::template::Values;
pub(crate) use self::template::expand;
use crate::config::{Language, placeholders};
use crate::error::Error;
use crate::hash::Key;
use crate::text::shorten;

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

pub(crate) struct Toolchain<'a> {
    pub(crate) language: &'a Language,
    pub(crate) environment: Vec<(OsString, OsString)>,
    /// What its programs need beside the system's files.
    pub(crate) readable: Vec<PathBuf>,
    /// How many of the language's newest standards its compiler has been found to lack.
    pub(crate) unknown_standards: AtomicUsize,
    /// The path of each program that the commands start, the compiler first.
    programs: Vec<(&'a str, PathBuf)>,
}

impl<'a> Toolchain<'a> {
    /// Finds the language's programs, or says what to install.
    pub(crate) fn find(
        language: &'a Language,
        isolation: Isolation,
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let mut toolchain = Self {
            language,
            environment: Vec::new(),
            readable: Vec::new(),
            unknown_standards: 0.into(),
            programs: Vec::new(),
        };
        for program in [language.compile(), language.run()].into_iter().filter_map(<[String]>::first) {
            if placeholders(program).next().is_none() {
                let path = which::which(program)
                    .map_err(|_| toolchain.error(&format!("`{program}` is not installed")))?;
                toolchain.programs.push((program, std::path::absolute(&path).unwrap_or(path)));
            }
        }
        toolchain.bypass_shim(limits, cancel)?;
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
        self
    }

    /// A version manager's shim needs the user's home, and its start-up would be charged to every test. The
    /// `locate` command prints the path of the real program behind it. It sees nothing of the submission, and
    /// is not confined.
    fn bypass_shim(&mut self, limits: Limits, cancel: &Cancel) -> Result<(), Error> {
        let locate = self.language.locate();
        let is_located = |name: &str| locate.first().is_some_and(|first| first == name);
        if !self.programs.iter().any(|(name, path)| is_located(name) && installation::may_be_shim(path)) {
            return Ok(());
        }
        let command = self.command(locate, &[]);
        let environment = std::env::vars_os().collect::<Vec<_>>();
        let mut job = Job::new(&command, limits);
        job.environment = &environment;
        let outcome = Runner::new(Isolation::None, cancel.clone())?.run(&job)?;
        let printed = Path::new(OsStr::from_bytes(outcome.stdout.trim_ascii()));
        let real = if printed.is_dir() { printed.join("bin").join(&locate[0]) } else { printed.to_owned() };
        if outcome.ending != Ending::Exited(0) || !real.is_file() {
            let said = shorten(outcome.stderr.trim_ascii(), 1024, 0);
            return Err(self.error(&format!("`{}` does not work: {said}", locate[0])));
        }
        self.programs
            .iter_mut()
            .filter(|(name, _)| is_located(name))
            .for_each(|(_, path)| path.clone_from(&real));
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

    /// The part of the judge's `PATH` that belongs to the toolchain, and the system's.
    fn confined_path(&self) -> OsString {
        let own = self.programs.iter().filter_map(|(_, path)| path.parent().map(PathBuf::from));
        let mut folders: Vec<PathBuf> =
            own.chain(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())).collect();
        folders.retain(|folder| self.readable.iter().any(|readable| folder.starts_with(readable)));
        folders.dedup();
        folders.extend(SYSTEM_PATH.map(PathBuf::from));
        folders.iter().map(|folder| folder.as_os_str()).collect::<Vec<_>>().join(OsStr::new(":"))
    }

    /// The compiler, or else the interpreter.
    pub(crate) fn program(&self) -> Option<&Path> {
        self.programs.first().map(|(_, path)| path.as_path())
    }

    /// The language's quicker linker, if it is installed beside the compiler.
    pub(crate) fn linker(&self) -> Option<&'a str> {
        let is_there = |name: &&str| {
            self.program().is_some_and(|path| path.with_file_name(format!("ld.{name}")).is_file())
        };
        let is_wanted = self.language.compile().iter().any(|word| word.contains("{linker}"));
        self.language.linker.as_deref().filter(|name| is_wanted && is_there(name))
    }

    /// Whether `run` starts one of the toolchain's programs, and not one that the compiler made.
    pub(crate) fn has_runtime(&self) -> bool {
        self.programs.iter().any(|(name, _)| self.language.run().first().is_some_and(|first| first == name))
    }

    /// The first line that [`Self::program`] prints for `--version`.
    pub(crate) fn version(&self, runner: &Runner, limits: Limits) -> Result<Option<String>, Error> {
        let Some(program) = self.program() else { return Ok(None) };
        let command = [program.into(), "--version".into()];
        let mut job = Job::new(&command, limits);
        job.environment = &self.environment;
        let mut access = Access::default();
        access.readable.clone_from(&self.readable);
        let outcome = runner.sandbox(&access).run(&job)?;
        let text = shorten(&[outcome.stdout, outcome.stderr].concat(), 200, 0);
        let line = text.lines().map(str::trim).find(|line| !line.is_empty());
        Ok(line.filter(|_| outcome.ending == Ending::Exited(0)).map(str::to_owned))
    }

    /// Changes whenever the toolchain does. Asking for the version can take longer than a build, so it is
    /// done only where the compiler's own file does not tell.
    pub(crate) fn identity(&self, runner: &Runner, limits: Limits) -> Result<Key, Error> {
        let mut key = Key::default();
        key.add(env!("CARGO_PKG_VERSION"))
            .add(runner.isolation().name())
            .add(format!("{:?}", self.environment));
        let named: Vec<PathBuf> = installation::named_by(self.language).collect();
        for path in self.programs.iter().map(|(_, path)| path).chain(&named) {
            let about = path
                .metadata()
                .ok()
                .map(|about| (about.ino(), about.len(), about.ctime(), about.ctime_nsec()));
            key.add(format!("{path:?} {about:?}"));
        }
        if self.program().is_some_and(installation::may_be_wrapper) {
            key.add(self.version(runner, limits)?.unwrap_or_default());
        }
        Ok(key)
    }

    /// The words of `template` with the program's path and the placeholders' values.
    pub(crate) fn command(&self, template: &[String], values: &Values) -> Vec<OsString> {
        let mut words: Vec<OsString> = template.iter().flat_map(|word| expand(word, values)).collect();
        if let Some((_, path)) =
            self.programs.iter().find(|(name, _)| template.first().is_some_and(|first| first == name))
        {
            words[0] = path.into();
        }
        words
    }

    /// What [`Self::error`] was given.
    pub(crate) fn cause(language: &Language, error: &Error) -> String {
        let (before, after) = frame(language);
        let message = error.to_string();
        message.trim_start_matches(&before).trim_end_matches(&after).to_owned()
    }

    pub(crate) fn error(&self, cause: &str) -> Error {
        let (before, after) = frame(self.language);
        Error::Toolchain(format!("{before}{cause}{after}"))
    }
}

fn frame(language: &Language) -> (String, String) {
    let advice = language.install.as_ref().map(|command| format!("\nTo install it: {command}"));
    (format!("cannot judge {}: ", language.name()), advice.unwrap_or_default())
}
