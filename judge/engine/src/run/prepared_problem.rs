//! Judges many submissions to one problem, and runs only what an earlier judgement does not already show.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::context::{Entrant, Jury};
use super::judging::Attempt;
use super::prepared_test::{Prepared, Test};
use super::test::Tester;
use crate::config::{Config, Options};
use crate::error::Error;
use crate::hash::Key;
use crate::problem::{PreparedSuite, Problem, Role, Suite};
use crate::results::{Compilation, Event, Listener, SpooledJudgement, TestResult, Verdict};
use crate::submission::{Candidate, Submission};

/// A problem whose tests are checked and ready, for any number of submissions on any threads.
pub struct PreparedProblem<'a> {
    pub(crate) jury: Jury<'a>,
    /// A hash of the validator, with the toolchains that build it.
    validator_key: Key,
    revision: String,
    pub(crate) suite: PreparedSuite,
    suite_key: String,
}

/// What compiling and running a submission has shown, under one [`PreparedProblem::key`]. It only saves work: its
/// stored form is that of one release, and the key differs in the next.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Transcript {
    /// With whether it succeeded.
    compilation: Option<(Compilation, bool)>,
    /// The id of the language that was chosen.
    #[serde(default)]
    language: String,
    /// By the key of each test.
    runs: BTreeMap<String, TestResult>,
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
    ) -> Result<Self, Error> {
        options.language.as_deref().map(|name| config.language(name)).transpose()?;
        let jury = Jury::new(Some(config), problem, options, listener).hiding(private);
        let suite = Suite::select(problem, &options.tests)?;
        jury.convene()?;
        let suite = suite.prepare(&jury, listener, |test, spool| {
            test.prepare(&jury, options.solving(), spool)?.for_reuse(test, &jury, spool)
        })?;
        jury.builder()?;
        jury.settle_time_limit()?;
        let mut key = jury.key_of(problem.programs_in(Role::Grader))?;
        suite.add_to(key.add(problem.title()), &jury)?;
        let revision = Self::hash(&jury, &suite)?;
        Ok(Self { validator_key: jury.revision()?, revision, jury, suite, suite_key: key.name() })
    }

    fn hash(jury: &Jury, suite: &PreparedSuite) -> Result<String, Error> {
        let problem = jury.problem;
        let mut key = Key::default();
        key.add(format!("{:?}", jury.usual_limits()));
        problem.add_terms_to(&mut key)?;
        jury.add_rules_to(&mut key);
        for program in problem.judges().chain(problem.programs_in(Role::Grader)) {
            jury.add_program_to(&mut key, program, "")?;
        }
        suite.add_to(&mut key, jury)?;
        Ok(key.name())
    }

    /// A hash of the tests, points, limits, validator and harness. It is the same on every machine.
    #[doc(hidden)]
    pub fn revision(&self) -> &str {
        &self.revision
    }

    /// The names of the tests, in order.
    pub fn test_names(&self) -> impl Iterator<Item = &str> {
        self.suite.tests.iter().map(|test| test.name.as_str())
    }

    /// The names of the groups, in order.
    pub fn group_names(&self) -> impl Iterator<Item = &str> {
        self.suite.scheme.listed().into_iter().map(|group| group.name.as_str())
    }

    /// Changes whenever a test does, or the points.
    pub fn suite_key(&self) -> &str {
        &self.suite_key
    }

    /// Whether a file of this path would be one of a submission's sources.
    pub fn wants(&self, path: &str) -> bool {
        Submission::wants(self.jury.config(), self.jury.options, path)
    }

    /// The submission that these files make, by their paths with `/` between the parts. Errors call it `name`.
    pub fn read<'f>(
        &self,
        name: &str,
        files: impl IntoIterator<Item = (&'f str, &'f [u8])>,
    ) -> Result<Submission<'a>, Error> {
        self.read_with_entry(name, files, None, Vec::new())
    }

    /// The same, with the file that the teacher has named as this one submission's entry point. Unless `among` is
    /// empty, only the files with those paths may be that.
    #[doc(hidden)]
    pub fn read_with_entry<'f>(
        &self,
        name: &str,
        files: impl IntoIterator<Item = (&'f str, &'f [u8])>,
        entry: Option<&str>,
        among: Vec<String>,
    ) -> Result<Submission<'a>, Error> {
        let usual = self.jury.options;
        let options = Options {
            entry: entry.map(str::to_owned).or(usual.entry.clone()),
            entries_among: among,
            ..usual.clone()
        };
        Submission::of_files(name, files, self.jury.config(), Some(self.jury.problem), &options)
    }

    /// Changes with all that a run depends on but its test: the sources, the harness, the language's commands,
    /// the limits, the confinement, the validator and the judge's release.
    pub fn key(&self, submission: &Submission) -> Result<String, Error> {
        let builder = self.jury.builder()?;
        let mut key = self.validator_key.clone();
        key.add(env!("CARGO_PKG_VERSION"))
            .add(format!("{:?} {}", builder.compile_limits, self.jury.options.keep_data))
            .add(builder.runner.isolation().name())
            .add(format!("{:?} {:?}", submission.reason, submission.left_out));
        for Candidate { language, layouts, .. } in &submission.candidates {
            key.add(format!("{:?} {language:?}", self.jury.limits(language)));
            for layout in layouts {
                layout.add_to(key.add(&layout.own_entry));
            }
        }
        // The samples choose among several programs.
        if submission.is_undecided() {
            for place in self.suite.samples(usize::MAX) {
                key.add(self.suite.test(place)?.1.key);
            }
        }
        Ok(key.name())
    }

    /// Does `work` on all the items, on as many threads as there are jobs. Towards the end, the threads that
    /// have no item left run the tests of the others.
    pub fn for_each<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        (self.jury.listener)(Event::Judging(items.len()));
        self.jury.workers.map(items, |item| work(item).inspect(|_| (self.jury.listener)(Event::Judged)))
    }

    /// Judges `submission`, taking from `transcript` what it has and adding the rest. Also gives the number of
    /// tests that were run, or `None` if it was not even compiled.
    pub fn judge(
        &self,
        submission: &Submission,
        transcript: &mut Transcript,
    ) -> Result<(SpooledJudgement, Option<usize>), Error> {
        let Self { jury, suite, .. } = self;
        let round = |language| jury.round(suite, language, jury.options.all_tests, &|_| {});
        if let Some((compilation, has_compiled)) = transcript.compilation.clone()
            && let Ok(language) = jury.config().language(&transcript.language)
        {
            let replay: Attempt = &|_, prepared| {
                transcript
                    .runs
                    .get(&prepared.key)
                    .cloned()
                    .ok_or(Error::Request("it lacks a test".to_owned()))
            };
            if let Ok(judgement) = round(language).judge(compilation, has_compiled.then_some(replay)) {
                return Ok((judgement, None));
            }
        }

        let Entrant { language, compilation, program } = jury.enter_with(submission, Some(suite), &|_| {})?;
        let choice = |compilation: &Compilation| (compilation.entry.clone(), compilation.harness);
        if transcript.compilation.as_ref().is_some_and(|(earlier, _)| choice(earlier) != choice(&compilation))
        {
            transcript.runs.clear();
        }
        let round = round(language);
        let recall = |prepared: &Prepared| transcript.runs.get(&prepared.key).cloned();
        let runs = Mutex::new(BTreeMap::new());
        let attempt = program.as_ref().map(|program| {
            let tester = Tester::new(jury, program, round.limits);
            let runs = &runs;
            move |test: &Test, prepared: &Prepared| {
                let result =
                    recall(prepared).map_or_else(|| tester.test(test, prepared, &suite.spool), Ok)?;
                runs.lock().expect("no work is done under it").insert(prepared.key.clone(), result.clone());
                Ok(result)
            }
        });
        let judgement = round.judge(compilation.clone(), attempt.as_ref().map(|run| run as Attempt))?;
        let mut runs = runs.into_inner().expect("no work is done under it");
        let ran = runs.keys().filter(|&key| !transcript.runs.contains_key(key)).count();
        runs.retain(|_, run| run.verdict != Verdict::JudgeError);
        *transcript = Transcript {
            compilation: Some((compilation, program.is_some())),
            language: language.id.clone(),
            runs,
        };
        Ok((judgement, Some(ran)))
    }
}
