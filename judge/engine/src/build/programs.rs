//! Builds a problem's own programs when they are first needed.

use std::path::PathBuf;
use std::sync::OnceLock;

use judge_sandbox::{Ending, Limits, Outcome};

use super::builder::Builder;
use super::executable::{Executable, WorkingFolder};
use crate::config::{Config, Options};
use crate::error::{Error, Result};
use crate::hash::{Key, Tree};
use crate::location::Location;
use crate::problem::{Problem, Program, ProgramId, Role, Sources};
use crate::results::{Event, Listener, Verdict};
use crate::scoring::failure;
use crate::submission::{Layout, Submission};
use crate::text;

/// A folder that has one of these scripts builds and starts itself.
const SCRIPTS: [&str; 2] = ["build", "run"];

pub(crate) struct Programs<'a> {
    pub(crate) problem: &'a Problem,
    /// No program can read these paths.
    pub(crate) private: Vec<PathBuf>,
    config: Option<&'a Config>,
    options: &'a Options,
    listener: Listener<'a>,
    /// These are in the order of the problem's programs.
    built: Vec<OnceLock<Result<BuiltProgram<'a>>>>,
    keys: Vec<OnceLock<Result<Key>>>,
    builder: OnceLock<Result<Builder<'a>>>,
}

pub(crate) struct BuiltProgram<'a> {
    pub(crate) program: &'a Program,
    pub(crate) executable: Executable,
}

impl<'a> Programs<'a> {
    pub(crate) fn new(
        config: Option<&'a Config>,
        problem: &'a Problem,
        options: &'a Options,
        listener: Listener<'a>,
    ) -> Self {
        let built = problem.programs.iter().map(|_| OnceLock::new()).collect();
        let keys = problem.programs.iter().map(|_| OnceLock::new()).collect();
        Self {
            problem,
            private: Vec::new(),
            config,
            options,
            listener,
            built,
            keys,
            builder: OnceLock::new(),
        }
    }

    /// The built-in config is the default. It is only parsed if something asks for it.
    pub(crate) fn config(&self) -> &'a Config {
        self.config.unwrap_or_else(|| Config::built_in())
    }

    pub(crate) fn builder(&self) -> Result<&Builder<'a>> {
        let set_up = || {
            for (name, place) in &self.problem.named_languages {
                self.config().language(name).map_err(|error| Error::file(place, error))?;
            }
            Builder::new(self.config(), self.problem, self.options, &self.private)
        };
        self.builder.get_or_init(set_up).as_ref().map_err(Error::clone)
    }

    pub(crate) fn get(&self, id: ProgramId) -> Result<&BuiltProgram<'a>> {
        let build = || self.build(&self.problem.programs[id]);
        self.built[id].get_or_init(build).as_ref().map_err(Error::clone)
    }

    /// Says why no language of the config fits these files, or gives `None` if one does.
    pub(crate) fn missing_language(&self, sources: &Sources, tree: &Tree) -> Option<String> {
        match sources.language_of(tree) {
            Some(name) if self.config().language(name).is_ok() => None,
            Some(name) => Some(format!("the language {name} is not in the config")),
            None if tree.keys().any(|name| Submission::is_source(self.config(), name)) => None,
            None => Some("its language is not in the config".to_owned()),
        }
    }

    /// A hash of all that these programs are made from and run with, the problem's libraries included.
    pub(crate) fn key_of(&self, ids: impl IntoIterator<Item = ProgramId>) -> Result<Key> {
        let mut key = Key::default();
        self.problem.libraries.add_to(&mut key)?;
        for id in ids {
            self.add_to(&mut key, id, &format!("{:?}", self.config().languages))?;
        }
        Ok(key)
    }

    /// Like [`Self::key_of`] for one program, whose files are read only once.
    pub(crate) fn key(&self, id: ProgramId) -> Result<Key> {
        self.keys[id].get_or_init(|| self.key_of([id])).clone()
    }

    /// Adds one program to `key`. All but the text in `toolchains` is the same on every machine.
    pub(crate) fn add_to(&self, key: &mut Key, id: ProgramId, toolchains: &str) -> Result<()> {
        let Program { sources, protocol, arguments, limits, .. } = &self.problem.programs[id];
        key.add(format!("{:?} {:?} {protocol:?} {arguments:?} {limits:?}", sources.language, sources.entry))
            .add(toolchains)
            .add_tree(&self.problem.read(sources)?);
        sources.flags().iter().for_each(|flag| _ = key.add(flag));
        sources.working_folder().iter().for_each(|folder| folder.add_to(key));
        Ok(())
    }

    /// The kind of working folder that the problem promises a submission.
    pub(crate) fn submission_folder(&self) -> WorkingFolder {
        if self.problem.submissions.is_read_only { WorkingFolder::ReadOnly } else { WorkingFolder::Copy }
    }

    fn build(&self, program: &'a Program) -> Result<BuiltProgram<'a>> {
        let Program { role, sources, limits, .. } = program;
        let builder = self.builder()?;
        let mut tree = self.problem.read(sources)?;
        let is_submission = *role == Role::Reference;
        let has_scripts = (sources.location.is_dir() || sources.is_executable())
            && SCRIPTS.iter().any(|name| tree.contains_key(*name));
        (self.listener)(Event::Building(&program.title()));
        let (compilation, executable) = if has_scripts && !is_submission && sources.language.is_none() {
            // A byte-order mark or CRLF would keep a script from starting.
            for script in tree.values_mut().filter(|bytes| bytes.windows(2).take(4).any(|pair| pair == b"#!"))
            {
                *script = text::clean(std::mem::take(script));
            }
            builder.script_compiler(*limits, self.listener)?.compile(&[Layout::of_scripts(tree)])?
        } else if self.problem.allows_any_language
            && let Some(cause) = self.missing_language(sources, &tree)
        {
            return Err(Error::Toolchain(format!("cannot run {}: {cause}", sources.location)));
        } else {
            let submission =
                Submission::of_tree(sources, tree, self.config(), is_submission.then_some(self.problem))?;
            let candidate = submission.likeliest()?;
            builder.compiler(candidate.language, *limits, self.listener)?.compile(&candidate.layouts)?
        };
        let Some(executable) = executable else {
            let advice = match compilation.log.contains("testlib.h: No such file") {
                true => "; it needs testlib.h, so put a copy into the problem's folder or /usr/local/include",
                false => "",
            };
            let cause = format!("the {role} does not compile{advice}:\n{}", compilation.log.trim_end());
            return Err(Error::file(&sources.location, cause));
        };
        let executable = match role {
            Role::Reference => executable.starting_in(self.submission_folder()),
            // These are given the paths of their files, and get a folder to write in.
            Role::Validator | Role::Interactor => executable.starting_in(WorkingFolder::Empty),
            _ => match sources.working_folder() {
                Some(folder) => executable.starting_in_package(folder),
                None => executable,
            },
        };
        Ok(BuiltProgram { program, executable })
    }
}

impl BuiltProgram<'_> {
    /// Runs it under its own limits, with the `files` of a folder in its working folder.
    pub(crate) fn run<'w>(
        &self,
        arguments: impl IntoIterator<Item = &'w String>,
        files: Option<&Location>,
        input: &[u8],
    ) -> Result<Outcome> {
        self.executable.command(arguments, files)?.run(input, self.program.limits)
    }

    /// Says how a run ended that should not have ended so.
    pub(crate) fn failure(&self, outcome: &Outcome) -> String {
        self.failure_under(outcome, &self.program.limits)
    }

    pub(crate) fn failure_under(&self, outcome: &Outcome, limits: &Limits) -> String {
        let cause = match (outcome.ending, failure(&self.executable.measurements(outcome), limits)) {
            (Ending::Exited(status), None | Some((Verdict::RunTimeError, _))) => {
                format!("exited with status {status}")
            }
            (_, failure) => failure.map(|(_, cause)| cause).unwrap_or_default(),
        };
        format!("{} {cause}", self.program.title())
    }

    /// Puts what the program wrote to standard error below `cause`.
    pub(crate) fn with_stderr(&self, cause: String, outcome: &Outcome) -> String {
        format!("{cause}\n{}", self.executable.stderr_excerpt(outcome)).trim_end().to_owned()
    }
}
