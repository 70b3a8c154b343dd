//! Judges many submissions to one problem, and runs only what an earlier judgement does not already show.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::compile::compile;
use super::context::Context;
use super::discover::selected_tests;
use super::judging::{Judging, ResultSource};
use super::prepared_suite::{Preparation, PreparedSuite};
use super::steps::prepare;
use crate::config::{Config, Options};
use crate::error::{Error, Result};
use crate::hash::Key;
use crate::problem::{Problem, Role};
use crate::results::{Compilation, Event, Listener, SpooledJudgement, TestResult, Verdict};
use crate::submission::{Candidate, JudgingError, Submission, is_surely_source};

const UNPOISONED: &str = "no work is done under the lock";

/// A problem whose tests are checked and ready, for any number of submissions on any threads.
pub struct PreparedProblem<'a> {
    pub(super) context: Context<'a>,
    pub(super) suite: PreparedSuite,
    validation_key: Key,
    terms: String,
    suite_key: String,
}

/// What compiling and running a submission has shown, under one [`PreparedProblem::key`]. It only saves work: its
/// stored form is that of one release, and the key differs in the next.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Transcript {
    /// The flag says whether it succeeded.
    compilation: Option<(Compilation, bool)>,
    /// The id of the language that was chosen.
    #[serde(default)]
    language: String,
    /// Each result is stored under its test's hash.
    runs: BTreeMap<String, TestResult>,
}

impl Transcript {
    /// The results of the tests that were run, in no particular order.
    #[doc(hidden)]
    pub fn results(&self) -> impl Iterator<Item = &TestResult> {
        self.runs.values()
    }
}

impl<'a> PreparedProblem<'a> {
    /// Checks every test. No submission can read the `private` paths. The program's `main` must have called
    /// [`crate::serve_if_supervisor`].
    pub fn new(
        config: &'a Config,
        problem: &'a Problem,
        options: &'a Options,
        private: &[&Path],
        listener: Listener<'a>,
    ) -> Result<Self> {
        options.language.as_deref().map(|name| config.language(name)).transpose()?;
        let context = Context::new(Some(config), problem, options, listener).hiding(private);
        let how = Preparation::FOR_REUSE.with_reference(&context);
        let suite = prepare(&context, selected_tests(&context)?, how)?;
        context.programs.builder()?;
        let mut suite_key = context.programs.key_of(problem.programs_in(Role::Grader))?;
        add_suite_to(suite_key.add(problem.title()), &context, &suite)?;
        let terms = terms(&context, &suite)?;
        Ok(Self {
            validation_key: context.validation_key()?,
            terms,
            suite_key: suite_key.name(),
            context,
            suite,
        })
    }

    /// The terms on which marks are given, as a hash of the tests, points, limits, validator and harness. It is the
    /// same on every machine and in every release.
    #[doc(hidden)]
    pub fn terms(&self) -> &str {
        &self.terms
    }

    /// The names of the tests, in order.
    pub fn test_names(&self) -> impl Iterator<Item = &str> {
        self.suite.tests.iter().map(|test| test.name.as_str())
    }

    /// The names of the groups, in order.
    pub fn group_names(&self) -> impl Iterator<Item = &str> {
        self.suite.scheme.listed().into_iter().map(|group| group.name.as_str())
    }

    /// The points to be had; `None` where there is no maximum.
    #[doc(hidden)]
    pub fn max_score(&self) -> Option<f64> {
        self.suite.scheme.maximum
    }

    /// What counts as full marks, as [`crate::Judgement::full_score`] says for any submission.
    #[doc(hidden)]
    pub fn full_score(&self) -> Result<Option<f64>> {
        let reference = Judging::new(&self.context, &self.suite).reference_scores()?(&self.suite.scheme);
        Ok(self.max_score().or(reference).filter(|&full| full > 0.0 && !self.context.problem.minimizes))
    }

    /// This hash changes whenever a test or the points do.
    pub fn suite_key(&self) -> &str {
        &self.suite_key
    }

    /// Whether a file of this path would be one of a submission's sources.
    pub fn wants(&self, path: &str) -> bool {
        Submission::wants(self.context.config(), self.context.options, path)
    }

    /// Like [`Self::wants`], but without the optional languages, whose files may be only data.
    #[doc(hidden)]
    pub fn surely_wants(&self, path: &str) -> bool {
        is_surely_source(self.context.config(), self.context.options, path)
    }

    /// Whether a submission without any source is judged if it has a file at `path`, such as a web page.
    #[doc(hidden)]
    pub fn takes_without_sources(&self, path: &str) -> bool {
        let problem = self.context.problem;
        problem.assignment.takes_without_sources(path) || problem.takes_as_output(path)
    }

    /// The submission that these files make, by their paths with `/` between the parts. Errors call it `name`.
    pub fn read<'f>(
        &self,
        name: &str,
        files: impl IntoIterator<Item = (&'f str, &'f [u8])>,
    ) -> Result<Submission<'a>> {
        self.read_with_entry(name, files, None, Vec::new())
    }

    /// Like [`Self::read`], with the `entry` point that the teacher has named for this submission. Unless `among` is
    /// empty, only the files with those paths can be an entry point.
    #[doc(hidden)]
    pub fn read_with_entry<'f>(
        &self,
        name: &str,
        files: impl IntoIterator<Item = (&'f str, &'f [u8])>,
        entry: Option<&str>,
        among: Vec<String>,
    ) -> Result<Submission<'a>> {
        let usual = self.context.options;
        let options = Options {
            entry: entry.map(str::to_owned).or(usual.entry.clone()),
            entries_among: among,
            ..usual.clone()
        };
        Submission::of_files(name, files, self.context.config(), Some(self.context.problem), &options)
    }

    /// A hash of all that a run depends on apart from its test: the sources, the harness, the language's commands,
    /// the limits, the confinement, the validator and the judge's release.
    pub fn key(&self, submission: &Submission) -> Result<String> {
        let builder = self.context.programs.builder()?;
        let mut key = self.validation_key.clone();
        key.add(env!("CARGO_PKG_VERSION"))
            .add(format!("{:?} {}", builder.compile_limits, self.context.options.keep_data))
            .add(builder.runner.isolation().name())
            .add(format!("{:?} {:?}", submission.reason, submission.left_out));
        for Candidate { language, layouts, .. } in &submission.candidates {
            key.add(format!("{:?} {language:?}", self.context.limits(Some(language))));
            for layout in layouts {
                layout.add_to(key.add(&layout.own_entry));
            }
        }
        // The samples choose among several programs.
        if submission.is_undecided() {
            for sample in self.suite.samples() {
                key.add(sample?.facts.key);
            }
        }
        Ok(key.name())
    }

    /// Does `work` on all the items, on as many threads as there are jobs. Towards the end, the threads that
    /// have no item left run the tests of the others.
    pub fn for_each<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.context.emit(Event::Judging(items.len()));
        self.context.workers.map(items, |item| work(item).inspect(|_| self.context.emit(Event::Judged)))
    }

    /// Judges `submission`, taking from `transcript` what it has and adding the rest. Also gives the number of
    /// tests that were run, or `None` if it was not even compiled.
    #[doc(hidden)]
    pub fn judge_submission(
        &self,
        submission: &Submission,
        transcript: &mut Transcript,
    ) -> Result<(SpooledJudgement, Option<usize>), JudgingError> {
        if let Some(judgement) = self.judge_from(transcript) {
            return Ok((judgement, None));
        }
        let compiled = compile(&self.context, submission, Some(&self.suite), &|_| {})?;
        let compilation = compiled.compilation.clone();
        if let Some((earlier, _)) = &transcript.compilation
            && (earlier.entry != compilation.entry || earlier.harness != compilation.harness)
        {
            transcript.runs.clear();
        }
        let runs = Mutex::new(BTreeMap::new());
        let judgement = Judging::new(&self.context, &self.suite).run_with(&compiled, |runner, test| {
            let key = &test.facts.key;
            let result = transcript.runs.get(key).cloned().map_or_else(|| runner.run(test), Ok)?;
            runs.lock().expect(UNPOISONED).insert(key.clone(), result.clone());
            Ok(result)
        })?;
        let mut runs = runs.into_inner().expect(UNPOISONED);
        let ran = runs.keys().filter(|&key| !transcript.runs.contains_key(key)).count();
        runs.retain(|_, run| run.verdict != Verdict::JudgeError);
        let compilation = Some((compilation, compiled.program.is_some()));
        *transcript = Transcript { compilation, language: compiled.language.id.clone(), runs };
        Ok((judgement, Some(ran)))
    }

    /// Judges without compiling or running anything, if `transcript` has every result that is needed.
    fn judge_from(&self, transcript: &Transcript) -> Option<SpooledJudgement> {
        let (compilation, has_compiled) = transcript.compilation.clone()?;
        let language = self.context.config().language(&transcript.language).ok()?;
        let recall: ResultSource = &|test| {
            let result = transcript.runs.get(&test.facts.key).cloned();
            result.ok_or_else(|| Error::Request("it lacks a test".to_owned()))
        };
        Judging::new(&self.context, &self.suite)
            .score(language, compilation, has_compiled.then_some(recall))
            .ok()
    }
}

/// Graded classes and the service's database store this hash. It covers the `Debug` text of the limits, the scheme, a
/// test's settings and a program's protocol. To rename a struct, field or variant in any of those would make every
/// stored mark stale, so a test pins the hash.
fn terms(context: &Context, suite: &PreparedSuite) -> Result<String> {
    let problem = context.problem;
    let mut key = Key::default();
    key.add(format!("{:?}", context.limits(None)));
    problem.add_terms_to(&mut key)?;
    problem.add_validation_to(&mut key);
    for program in problem.validators().chain(problem.programs_in(Role::Grader)) {
        context.programs.add_to(&mut key, program, "")?;
    }
    add_suite_to(&mut key, context, suite)?;
    Ok(key.name())
}

/// Adds the tests and their points to `key`.
fn add_suite_to(key: &mut Key, context: &Context, suite: &PreparedSuite) -> Result<()> {
    key.add(format!("{:?} {} {}", suite.scheme, context.problem.minimizes, context.options.all_tests));
    for test in suite.iter() {
        let test = test?;
        key.add(&test.facts.key).add(format!("{} {:?}", test.hidden, test.settings.worth));
    }
    Ok(())
}
