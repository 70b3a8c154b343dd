//! Builds one of the problem's programs, and runs those that only read and write text.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

use judge_sandbox::{Ending, Limits, Outcome};

use super::executable::{Exchange, Executable, WorkingFolder};
use crate::error::Error;
use crate::hash::{Key, Tree};
use crate::location::Location;
use crate::problem::{Kind, Program, ProgramId, Role, Sources};
use crate::results::{Event, Verdict};
use crate::run::Jury;
use crate::scoring::failure;
use crate::submission::{Layout, Submission};
use crate::text;

/// A folder with one of these builds and starts itself.
const SCRIPTS: [&str; 2] = ["build", "run"];

pub(crate) struct BuiltProgram {
    pub(crate) helper: Program,
    pub(crate) executable: Executable,
    /// Those that no thread is using.
    pub(crate) exchanges: Mutex<Vec<Exchange>>,
    /// It has written a score of 0 for an output that it rejected.
    pub(crate) has_scored_rejection: AtomicBool,
}

impl<'a> Jury<'a> {
    pub(crate) fn tool(&self, program: ProgramId) -> Result<&BuiltProgram, Error> {
        let build = || self.build(&self.problem.programs[program]);
        self.tools[program].get_or_init(build).as_ref().map_err(Error::clone)
    }

    pub(crate) fn read(&self, sources: &Sources) -> Result<Tree, Error> {
        sources.read(&self.problem.folder, &self.problem.constants)
    }

    /// Why no configured language fits these files, if none does.
    pub(crate) fn foreign(&self, sources: &Sources, tree: &Tree) -> Option<String> {
        match sources.language_of(tree) {
            Some(name) => self
                .config()
                .language(name)
                .err()
                .map(|_| format!("the language {name} is not in the config")),
            None if tree.keys().any(|name| Submission::is_source(self.config(), name)) => None,
            None => Some("its language is not in the config".to_owned()),
        }
    }

    /// A hash of all that these programs are made from and run with.
    pub(crate) fn key_of(&self, programs: impl IntoIterator<Item = ProgramId>) -> Result<Key, Error> {
        let mut key = Key::default();
        for program in programs {
            self.add_program_to(&mut key, program, &format!("{:?}", self.config().languages))?;
        }
        Ok(key)
    }

    /// Adds one program. All but its `toolchains` is the same on every machine.
    pub(crate) fn add_program_to(
        &self,
        key: &mut Key,
        program: ProgramId,
        toolchains: &str,
    ) -> Result<(), Error> {
        let Program { sources, protocol, arguments, limits, .. } = &self.problem.programs[program];
        key.add(format!("{:?} {:?} {protocol:?} {arguments:?} {limits:?}", sources.language, sources.entry))
            .add(toolchains)
            .add_tree(&self.read(sources)?);
        Ok(())
    }

    /// Gives a submission the working folder that the problem promises.
    pub(crate) fn settled(&self, executable: Executable) -> Executable {
        executable.starting_in(if self.problem.allows_writing {
            WorkingFolder::Copy
        } else {
            WorkingFolder::ReadOnly
        })
    }

    fn build(&self, helper: &Program) -> Result<BuiltProgram, Error> {
        let builder = self.builder()?;
        let sources = &helper.sources;
        let mut tree = self.read(&helper.sources)?;
        let is_submission = helper.role == Role::Reference;
        let has_scripts = sources.location.is_dir() && SCRIPTS.iter().any(|name| tree.contains_key(*name));
        (self.listener)(Event::Building(&helper.title()));
        let (compilation, executable) = if has_scripts && !is_submission && sources.language.is_none() {
            tree.values_mut().filter(|bytes| bytes.windows(2).take(4).any(|start| start == b"#!")).for_each(
                |script| {
                    *script = text::clean(std::mem::take(script));
                },
            );
            builder.script_compiler(helper.limits, self.listener)?.compile(&[Layout::of_scripts(tree)])?
        } else if let Some(cause) =
            self.foreign(sources, &tree).filter(|_| self.problem.kind == Kind::Package)
        {
            // A package may be in any language, so it is this machine that lacks something.
            return Err(Error::Toolchain(format!("cannot run {}: {cause}", sources.location)));
        } else {
            let submission =
                Submission::of_tree(sources, tree, self.config(), is_submission.then_some(self.problem))?;
            let program = submission.likeliest()?;
            builder.compiler(program.language, helper.limits, self.listener)?.compile(&program.layouts)?
        };
        let Some(executable) = executable else {
            let cause =
                format!("the {} does not compile:\n{}", helper.role.name(), compilation.log.trim_end());
            return Err(Error::file(&sources.location, cause));
        };
        let executable = match helper.role {
            Role::Reference => self.settled(executable),
            // These are given the paths of their files, and get a folder to write in.
            Role::Validator | Role::Interactor => executable.starting_in(WorkingFolder::Empty),
            _ => executable,
        };
        Ok(BuiltProgram {
            helper: helper.clone(),
            executable,
            exchanges: Mutex::default(),
            has_scored_rejection: false.into(),
        })
    }
}

impl BuiltProgram {
    pub(crate) fn run<'w>(
        &'w self,
        arguments: impl IntoIterator<Item = &'w String>,
        files: Option<&Location>,
        input: &[u8],
    ) -> Result<Outcome, Error> {
        self.executable.command(arguments, files)?.run(input, self.helper.limits)
    }

    /// How a run ended that should not have.
    pub(crate) fn breakdown(&self, outcome: &Outcome) -> String {
        self.breakdown_under(outcome, &self.helper.limits)
    }

    pub(crate) fn breakdown_under(&self, outcome: &Outcome, limits: &Limits) -> String {
        let cause = match (outcome.ending, failure(&self.executable.measurements(outcome), limits)) {
            (Ending::Exited(status), None | Some((Verdict::RunTimeError, _))) => {
                format!("exited with status {status}")
            }
            (_, failure) => failure.map(|(_, cause)| cause).unwrap_or_default(),
        };
        format!("{} {cause}", self.helper.title())
    }

    /// `cause`, and below it what the program wrote to standard error.
    pub(crate) fn with_last_words(&self, cause: String, outcome: &Outcome) -> String {
        format!("{cause}\n{}", self.executable.stderr_excerpt(outcome)).trim_end().to_owned()
    }
}
