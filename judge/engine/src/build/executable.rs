//! A finished build, and the folders that it is run in.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use bytesize::ByteSize;
use judge_sandbox::{Access, Ending, Isolation, Job, Limits, Outcome, Runner, Sandbox};
use tempfile::TempDir;

use super::attempt::Attempt;
use super::fast_start::FastStart;
use super::work_folder::{FileContents, WorkFolder, copy_build, read_within};
use super::workspace::{Workspace, link, write_tree};
use crate::config::{Language, Pattern};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored::base_name;
use crate::location::Location;
use crate::paths::stem;
use crate::problem::{Constants, PackageFolder, read_tree};
use crate::scoring::Measurements;
use crate::submission::Layout;
use crate::text::{DATA_LIMIT, shorten};

/// This much is kept of each end of standard error, because Java puts an exception first and Python last.
pub(crate) const STDERR_BYTES: usize = 1024;
/// The name of the copy of its files within a [`WorkFolder`].
const WORK: &str = "work";

pub(crate) struct Executable {
    command: Vec<OsString>,
    /// Its command as a student would type it, without the judge's own paths and options.
    pub(crate) shown_command: Vec<String>,
    environment: Vec<(OsString, OsString)>,
    fast_start: FastStart,
    out_of_memory: Option<Pattern>,
    layout: Layout,
    working_folder: WorkingFolder,
    /// If this is set, it takes the place of the working folder.
    package_folder: Option<PathBuf>,
    /// The idle sandboxes of a validator that is shown this program's files.
    pub(crate) exchanges: Mutex<Vec<Exchange>>,
    sandbox: Sandbox<'static>,
    workspace: Workspace,
    access: Access,
    runner: Runner,
}

/// The folder in which a program starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WorkingFolder {
    Empty,
    /// The folder of its own files, which it cannot change.
    ReadOnly,
    /// A fresh copy of its own files.
    Copy,
}

/// A sandbox with two more folders, through which the judge and the program exchange files.
pub(crate) struct Exchange {
    pub(crate) sandbox: Sandbox<'static>,
    folder: TempDir,
}

/// All that one run needs but its input and limits.
pub(crate) struct Command<'e> {
    executable: &'e Executable,
    command: Vec<OsString>,
    exchange: Option<Exchange>,
    folder: Option<PathBuf>,
}

impl Executable {
    pub(super) fn new(attempt: Attempt, workspace: Workspace, starts_fast: bool) -> Self {
        let Attempt { runner, toolchain, layout, .. } = attempt;
        let language = toolchain.language;
        let mut access = toolchain.access(attempt.hidden);
        access.readable.extend([workspace.sources(), workspace.out()]);
        let command = attempt.run_command(language.run(), &workspace);
        let environment = attempt.environment(&workspace);
        Self {
            fast_start: FastStart::new(attempt, &workspace, &command, &environment, starts_fast),
            command,
            shown_command: match language.run().first() {
                Some(_) if !toolchain.has_runtime() => {
                    vec![format!("./{}", stem(&layout.own_entry))]
                }
                Some(runtime) if language.has_java_classes() => {
                    vec![runtime.clone(), layout.steps.class.clone()]
                }
                runtime => runtime.into_iter().chain([&layout.own_entry]).cloned().collect(),
            },
            environment,
            out_of_memory: toolchain.source_language.out_of_memory.clone(),
            layout: layout.clone(),
            working_folder: if layout.has_data { WorkingFolder::ReadOnly } else { WorkingFolder::Empty },
            package_folder: None,
            exchanges: Mutex::default(),
            sandbox: runner.sandbox(&access).into_owned(),
            workspace,
            access,
            runner: runner.clone(),
        }
    }

    pub(crate) fn starting_in(mut self, folder: WorkingFolder) -> Self {
        // A program of one file has nothing to find in a copy, so the time to make one is saved.
        let is_lone_file =
            self.layout.files.tree.len() == 1 && self.layout.file(Language::BUILD_SCRIPT).is_none();
        let is_pointless = folder == WorkingFolder::Copy && is_lone_file && !self.layout.runs_its_copy;
        self.working_folder = if is_pointless { WorkingFolder::Empty } else { folder };
        if self.working_folder == WorkingFolder::Copy {
            let mut access = self.access.clone();
            access.contents = Some(self.workspace.sources());
            self.sandbox = self.runner.sandbox(&access).into_owned();
        }
        self
    }

    /// Has it start in a folder of its package, and lets it read some of the files there.
    pub(super) fn starting_in_package(mut self, folder: &PackageFolder) -> Self {
        let path = |place: &Location| Path::new(".").join(place.path());
        self.access.readable.extend(folder.readable.iter().map(path));
        self.sandbox = self.runner.sandbox(&self.access).into_owned();
        self.package_folder = Some(path(&folder.start));
        self
    }

    pub(crate) fn may_use_streams(&self) -> bool {
        self.layout.may_use_streams
    }

    /// Gives a built folder the command that starts its program. A relative path starts at the top of the folder.
    pub(crate) fn started_by(mut self, command: &[String]) -> Self {
        self.shown_command = command.to_vec();
        self.command = match command {
            [program, arguments @ ..] if program.contains('/') => {
                let program = self.workspace.sources().join(program).into();
                [program].into_iter().chain(arguments.iter().map(Into::into)).collect()
            }
            _ => ["/usr/bin/env".into()].into_iter().chain(command.iter().map(Into::into)).collect(),
        };
        self
    }

    /// Makes a copy of its files in which commands can run.
    pub(crate) fn work_folder(&self) -> Result<WorkFolder> {
        let exchange = self.exchange(None)?;
        let root = exchange.open();
        let copy = root.join(WORK);
        fs::create_dir(&copy)
            .and_then(|()| copy_build(&self.workspace.sources(), &copy))
            .map_err(Error::temporary)?;
        Ok(WorkFolder {
            sandbox: exchange.sandbox,
            environment: self.environment.clone(),
            root,
            start: format!("{WORK}/{}", self.layout.steps.working_folder).trim_end_matches('/').to_owned(),
            _parent: exchange.folder,
        })
    }

    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The command that starts it.
    pub(crate) fn words(&self) -> Vec<String> {
        self.command.iter().map(|word| word.to_string_lossy().into_owned()).collect()
    }

    /// Removes the temporary paths from a message, so that it names the program and its files as the student does.
    pub(crate) fn without_own_path(&self, message: &str) -> String {
        match (&self.command[..], &self.shown_command[..]) {
            ([path], [shown]) => {
                self.workspace.without_own_path(&message.replace(&*path.to_string_lossy(), shown))
            }
            _ => self.workspace.without_own_path(message),
        }
    }

    /// Reads a file that the build has made, by its path from the top of the sources.
    pub(crate) fn product(&self, path: &str) -> Result<Vec<u8>> {
        match read_within(&self.workspace.sources(), path, DATA_LIMIT).map_err(Error::temporary)? {
            FileContents::Bytes(bytes) => Ok(bytes),
            _ => Err(Error::Failed(format!("the build has not made {path}"))),
        }
    }

    /// The contents of its file with one of these names, in any folder.
    pub(crate) fn file_called(&self, names: &[String]) -> Option<&[u8]> {
        let is_called = |path: &str| names.iter().any(|name| name == base_name(path));
        self.layout.files.tree.iter().find(|(path, _)| is_called(path)).map(|(_, bytes)| bytes.as_slice())
    }

    /// A hash of the files that it was built from.
    pub(crate) fn files_hash(&self) -> &str {
        &self.layout.files.hash
    }

    /// Prepares a run with these arguments. The program finds the contents of the folder `files` in its working folder.
    pub(crate) fn command(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        files: Option<&Location>,
    ) -> Result<Command<'_>> {
        let command = match files {
            Some(files) => self.command_in_new_folder(&read_tree(files, &Constants::default())?, &[])?,
            None => {
                let own = (self.working_folder == WorkingFolder::ReadOnly).then(|| self.own_folder());
                let folder = self.package_folder.clone().or(own);
                Command { executable: self, command: self.command.clone(), exchange: None, folder }
            }
        };
        Ok(command.with_arguments(arguments))
    }

    /// Prepares a run in a folder that the judge can read afterwards. The program finds these `files` there, and its
    /// own, apart from those with the names that are `kept_free`.
    pub(crate) fn command_in_new_folder(&self, files: &Tree, kept_free: &[&str]) -> Result<Command<'_>> {
        // The exchange is used only once, since a submission could leave a message there for its next run.
        let exchange = self.exchange(None)?;
        write_tree(&exchange.given(), files).map_err(Error::temporary)?;
        link_all(&exchange.given(), &exchange.open(), &[]).map_err(Error::temporary)?;
        link_all(&self.own_folder(), &exchange.open(), kept_free).map_err(Error::temporary)?;
        let folder = Some(exchange.open());
        Ok(Command { executable: self, command: self.command.clone(), folder, exchange: Some(exchange) })
    }

    /// Prepares a run in a copy of its files, from which it can start the programs that it is given or makes. The
    /// `landlock` tier starts no file in a sandbox's own folder, so there the copy is made as a [`WorkFolder`]'s is.
    pub(crate) fn command_that_starts_files(&self) -> Result<Command<'_>> {
        if self.runner.isolation() != Isolation::Landlock {
            return self.command([""; 0], None);
        }
        let exchange = self.exchange(None)?;
        copy_build(&self.workspace.sources(), &exchange.open()).map_err(Error::temporary)?;
        let folder = Some(exchange.open());
        Ok(Command { executable: self, command: self.command.clone(), folder, exchange: Some(exchange) })
    }

    fn own_folder(&self) -> PathBuf {
        self.workspace.sources().join(&self.layout.steps.working_folder)
    }

    /// Makes a new exchange. With a `submission`, the program starts in a copy of that submission's files.
    pub(crate) fn exchange(&self, submission: Option<&Self>) -> Result<Exchange> {
        let folder = tempfile::Builder::new().prefix("exchange-").tempdir_in(self.runner.scratch());
        let folder = folder.map_err(Error::temporary)?;
        let mut access = self.access.clone();
        let given = folder.path().join(Exchange::GIVEN);
        let open = folder.path().join(Exchange::OPEN);
        fs::create_dir(&given).and_then(|()| fs::create_dir(&open)).map_err(Error::temporary)?;
        if let Some(submission) = submission {
            let copy = folder.path().join("submission");
            write_tree(&copy, &submission.layout.files.tree).map_err(Error::temporary)?;
            access.readable.push(copy.clone());
            access.contents = Some(copy);
        }
        access.readable.push(given);
        access.writable.push(open);
        Ok(Exchange { sandbox: self.runner.sandbox(&access).into_owned(), folder })
    }

    /// Starts it the fast way with no input, and says why that does not work. It is `None` if there is no such way.
    pub(crate) fn try_fast_start(&self, limits: Limits) -> Result<Option<Result<(), String>>> {
        self.fast_start.try_out(&self.sandbox, &self.command([""; 0], None)?.job(&[], limits))
    }

    /// The start and the end of what it wrote to standard error.
    pub(crate) fn stderr_excerpt(&self, outcome: &Outcome) -> String {
        self.workspace.without_own_path(&shorten(&outcome.stderr, STDERR_BYTES, STDERR_BYTES))
    }

    /// A runtime with a memory limit of its own stops before it passes the judge's, which only its message shows.
    pub(crate) fn measurements(&self, outcome: &Outcome) -> Measurements {
        let end = &outcome.stderr[outcome.stderr.len().saturating_sub(16 * STDERR_BYTES)..];
        let complained_of_memory =
            outcome.ending != Ending::Exited(0) && self.complains_of_memory(&String::from_utf8_lossy(end));
        Measurements { complained_of_memory, ..outcome.into() }
    }

    /// Whether `text` has its language's message for running out of memory.
    pub(crate) fn complains_of_memory(&self, text: &str) -> bool {
        self.out_of_memory.as_ref().is_some_and(|pattern| pattern.0.is_match(text))
    }
}

impl Exchange {
    const GIVEN: &str = "given";
    const OPEN: &str = "open";

    /// The folder that the program can only read.
    pub(crate) fn given(&self) -> PathBuf {
        self.folder.path().join(Self::GIVEN)
    }

    /// The folder that the program can write to.
    pub(crate) fn open(&self) -> PathBuf {
        self.folder.path().join(Self::OPEN)
    }
}

impl Command<'_> {
    pub(crate) fn with_arguments(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.command.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Puts the `words` of a command that starts the program before its own.
    pub(crate) fn started_through(mut self, words: impl IntoIterator<Item = OsString>) -> Self {
        self.command.splice(0..0, words);
        self
    }

    pub(crate) fn in_folder(self, folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..self }
    }

    /// The path of a file in its working folder, which must be one that the judge has made.
    pub(crate) fn path_of(&self, name: &str) -> PathBuf {
        self.folder.as_ref().expect("it has a folder of the judge's").join(name)
    }

    /// Removes the paths of the program's own files and of its working folder from a message.
    pub(crate) fn without_own_paths(&self, message: &str) -> String {
        let message =
            self.executable.runner.without_fresh_folders(&self.executable.without_own_path(message));
        match &self.exchange {
            Some(exchange) => message.replace(&format!("{}/", exchange.open().display()), ""),
            None => message,
        }
    }

    /// Reads a file that the run has left in that folder.
    pub(crate) fn written(&self, name: &str, limit: ByteSize) -> Result<FileContents> {
        read_within(&self.path_of(""), name, limit).map_err(Error::temporary)
    }

    pub(crate) fn executable(&self) -> &Executable {
        self.executable
    }

    pub(crate) fn sandbox(&self) -> &Sandbox<'static> {
        self.exchange.as_ref().map_or(&self.executable.sandbox, |exchange| &exchange.sandbox)
    }

    pub(crate) fn job<'s>(&'s self, input: &'s [u8], limits: Limits) -> Job<'s> {
        let mut job = Job::new(&self.command, limits);
        job.environment = &self.executable.environment;
        job.input = input;
        job.folder = self.folder.as_deref();
        let is_in_copy = self.executable.working_folder == WorkingFolder::Copy;
        job.subfolder = is_in_copy.then(|| Path::new(&self.executable.layout.steps.working_folder));
        job
    }

    /// A run in an exchange of its own has nothing to gain from a warm process, and could not be repeated there.
    pub(crate) fn fast_start(&self) -> &FastStart {
        if self.exchange.is_some() { FastStart::none() } else { &self.executable.fast_start }
    }

    pub(crate) fn run(&self, input: &[u8], limits: Limits) -> Result<Outcome> {
        self.run_job(&self.job(input, limits))
    }

    /// Runs a [job](Self::job) that the caller has changed.
    pub(crate) fn run_job(&self, job: &Job) -> Result<Outcome> {
        self.fast_start().run(self.sandbox(), job)
    }
}

/// Links to each entry of `from` whose name is still free in `to`, unless it is to be `kept_free`.
fn link_all(from: &Path, to: &Path, kept_free: &[&str]) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if kept_free.iter().all(|name| entry.file_name() != *name) {
            link(&entry.path(), &to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
