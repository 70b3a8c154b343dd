//! A problem at work: its programs, built when they are first needed and run confined.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use judge_sandbox::Limits;

use super::judging::Round;
use crate::build::{Builder, BuiltProgram, Runnable};
use crate::config::{Config, Language, LimitChanges, Options};
use crate::error::Error;
use crate::hash::Key;
use crate::parallel::Workers;
use crate::problem::{PreparedSuite, Problem, ProgramId, TestSettings};
use crate::results::{Compilation, Listener};
use crate::validator::Precedents;

/// A problem with all that it takes to run its programs. Nothing is set up until it is needed, and then the
/// program's `main` must have called [`crate::serve_if_supervisor`].
pub struct Jury<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) options: &'a Options,
    pub(crate) listener: Listener<'a>,
    pub(crate) workers: Workers<'a>,
    /// The time limit that the examples have given.
    pub(crate) inferred: OnceLock<Duration>,
    config: Option<&'a Config>,
    private: Vec<PathBuf>,
    pub(crate) precedents: Precedents,
    /// In the order of the problem's programs.
    pub(crate) tools: Vec<OnceLock<Result<BuiltProgram, Error>>>,
    builder: OnceLock<Result<Builder<'a>, Error>>,
}

/// What an output is judged against.
#[derive(Clone, Copy)]
pub(crate) struct TestData<'s> {
    pub(crate) input: &'s [u8],
    pub(crate) answer: Option<&'s [u8]>,
    pub(crate) case: &'s TestSettings,
}

/// A submission that has been through its compiler.
pub(crate) struct Entrant<'w> {
    pub(crate) language: &'w Language,
    pub(crate) compilation: Compilation,
    /// `None` if it does not compile.
    pub(crate) program: Option<Runnable<'w>>,
}

impl<'a> Jury<'a> {
    /// Without a `config`, the built-in one is used.
    pub fn new(
        config: Option<&'a Config>,
        problem: &'a Problem,
        options: &'a Options,
        listener: Listener<'a>,
    ) -> Self {
        Self {
            problem,
            options,
            listener,
            workers: Workers::new(options.jobs, &options.cancel).sharing(&options.seats),
            inferred: OnceLock::new(),
            config,
            private: Vec::new(),
            precedents: Precedents::default(),
            tools: problem.programs.iter().map(|_| OnceLock::new()).collect(),
            builder: OnceLock::new(),
        }
    }

    /// No program can read these paths, even where they lie among the system's files.
    pub fn hiding(mut self, paths: &[&Path]) -> Self {
        self.private.extend(paths.iter().map(PathBuf::from));
        self
    }

    pub(crate) fn config(&self) -> &'a Config {
        self.config.unwrap_or_else(|| Config::built_in())
    }

    pub(crate) fn builder(&self) -> Result<&Builder<'a>, Error> {
        let set_up = || {
            for (name, place) in &self.problem.named_languages {
                self.config().language(name).map_err(|error| Error::file(place, error))?;
            }
            Builder::new(self.config(), self.problem, self.options, &self.private)
        };
        self.builder.get_or_init(set_up).as_ref().map_err(Error::clone)
    }

    /// The limits of each test. An inferred time limit must have been settled.
    pub(crate) fn limits(&self, language: &Language) -> Limits {
        self.limits_with(self.problem.language_limits(language))
    }

    /// The same for a language that has no limits of its own.
    pub(crate) fn usual_limits(&self) -> Limits {
        self.limits_with(LimitChanges::default())
    }

    fn limits_with(&self, of_language: LimitChanges) -> Limits {
        let asked = LimitChanges {
            time: self.options.time_limit.or(self.inferred.get().copied()),
            memory: self.options.memory_limit,
            output: None,
        };
        asked.applied_to(of_language.applied_to(self.problem.limits(self.config())))
    }

    /// Builds the programs that give verdicts, so that a broken one is found before any submission is run.
    pub(crate) fn convene(&self) -> Result<(), Error> {
        let judges: Vec<ProgramId> = self.problem.judges().collect();
        self.workers.map(&judges, |&judge| self.tool(judge).map(drop))?;
        self.check_checker()
    }

    /// Changes whenever the verdict on an output may.
    pub(crate) fn revision(&self) -> Result<Key, Error> {
        let mut key = self.key_of(self.problem.judges())?;
        self.add_rules_to(&mut key);
        Ok(key)
    }

    /// Adds what decides a verdict, apart from the problem's programs.
    pub(crate) fn add_rules_to(&self, key: &mut Key) {
        let problem = self.problem;
        key.add(problem.validator_name())
            .add(problem.puzzle().map_or("", |puzzle| puzzle.revision()))
            .add(format!("{} {}", problem.passes, problem.allows_writing))
            .add([u8::from(problem.shows_submission)]);
    }

    pub(crate) fn round<'r>(
        &'r self,
        suite: &'r PreparedSuite,
        language: &'r Language,
        runs_all: bool,
        listener: Listener<'r>,
    ) -> Round<'r, 'a> {
        Round { jury: self, suite, language: &language.id, limits: self.limits(language), runs_all, listener }
    }
}
