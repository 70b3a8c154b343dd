//! What all the work on one problem shares.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use judge_sandbox::{Ending, Limits};

use crate::build::{Executable, Programs};
use crate::config::{Config, Language, LimitChanges, Options};
use crate::error::Result;
use crate::hash::Key;
use crate::parallel::Workers;
use crate::plugin::Validation;
use crate::problem::{Problem, TestData};
use crate::results::{Event, Listener};
use crate::validator::{CheckRunner, Decision, Observed, ValidationCache};

/// A problem with all that it takes to run its programs. Nothing is set up until it is needed, and then the
/// program's `main` must have called [`crate::serve_if_supervisor`].
pub struct Context<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) options: &'a Options,
    pub(crate) listener: Listener<'a>,
    pub(crate) workers: Workers<'a>,
    pub(crate) programs: Programs<'a>,
    pub(crate) validation_cache: ValidationCache,
    pub(super) inferred_time_limit: OnceLock<Duration>,
    pub(super) validators_built: OnceLock<Result<()>>,
}

impl<'a> Context<'a> {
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
            programs: Programs::new(config, problem, options, listener),
            validation_cache: ValidationCache::default(),
            inferred_time_limit: OnceLock::new(),
            validators_built: OnceLock::new(),
        }
    }

    /// No program can read these paths, even where they lie among the system's files.
    pub fn hiding(mut self, paths: &[&Path]) -> Self {
        self.programs.private.extend(paths.iter().map(PathBuf::from));
        self
    }

    pub(crate) fn config(&self) -> &'a Config {
        self.programs.config()
    }

    pub(crate) fn emit(&self, event: Event) {
        (self.listener)(event);
    }

    /// Does `work` on each item in parallel, and reports it as a stage with this `title`.
    pub(crate) fn stage<T: Sync, R: Send>(
        &self,
        title: &str,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.emit(Event::Stage(title, items.len()));
        self.workers.map(items, |item| work(item).inspect(|_| self.emit(Event::Judged)))
    }

    /// The time limit that replaces the problem's, because the user has asked for it or it has been inferred.
    pub(crate) fn chosen_time_limit(&self) -> Option<Duration> {
        self.options.time_limit.or(self.inferred_time_limit.get().copied())
    }

    /// Whether the time limit is yet to be inferred.
    pub(crate) fn lacks_time_limit(&self) -> bool {
        self.problem.infers_time_limit() && self.chosen_time_limit().is_none()
    }

    /// The limits of each test, for this language or for one that has no limits of its own.
    pub(crate) fn limits(&self, language: Option<&Language>) -> Limits {
        let of_language =
            language.map(|language| self.problem.limits.of_language(language)).unwrap_or_default();
        let chosen =
            LimitChanges { time: self.chosen_time_limit(), memory: self.options.memory_limit, output: None };
        chosen.applied_to(of_language.applied_to(self.problem.limits(self.config())))
    }

    pub(crate) fn check_runner<'c>(&'c self, submission: Option<&'c Executable>) -> Result<CheckRunner<'c>> {
        CheckRunner::new(&self.programs, &self.validation_cache, submission)
    }

    /// Checks an output that did not come from a run. A built-in validator's fault is reported as `culprit`'s.
    pub(crate) fn validate(
        &self,
        data: TestData,
        output: &[u8],
        culprit: &dyn Display,
    ) -> Result<Validation> {
        let checks = self.check_runner(None)?;
        let observed = Observed { ending: Ending::Exited(0), stdout: output };
        match checks.apply(data, observed, None, culprit)? {
            Decision::Final(validation) => Ok(validation),
            _ => Err(checks.too_many_passes()),
        }
    }

    /// This hash changes whenever the verdict on an output may change.
    pub(crate) fn validation_key(&self) -> Result<Key> {
        let mut key = self.programs.key_of(self.problem.validators())?;
        self.problem.add_validation_to(&mut key);
        Ok(key)
    }
}
