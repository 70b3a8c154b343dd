//! Judges many submissions to one problem, and runs only what an earlier judgement does not already show.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use crate::cache::Key;
use crate::parallel::Workers;
use crate::round::{Attempt, Round};
use crate::suite::{Prepared, ReadySuite, Suite, Test};
use crate::tester::Tester;
use crate::workshop::Workshop;
use crate::{
    Compilation, Config, Error, Event, Listener, Options, Problem, SpooledJudgement, Submission, TestResult,
    Verdict,
};

/// A problem whose tests are checked and ready, for any number of submissions on any threads.
pub struct Examiner<'a> {
    problem: &'a Problem,
    workshop: Workshop<'a>,
    suite: ReadySuite,
    suite_key: String,
    workers: Workers<'a>,
    listener: Listener<'a>,
}

/// What compiling and running a submission has shown, under one [`Examiner::key`]. It only saves work: its
/// stored form is that of one release, and the key differs in the next.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Transcript {
    /// With whether it succeeded.
    compilation: Option<(Compilation, bool)>,
    /// By the key of each test.
    runs: BTreeMap<String, TestResult>,
}

impl<'a> Examiner<'a> {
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
        let (suite, workers) =
            (Suite::select(problem, &options.tests)?, Workers::new(options.jobs, &options.cancel));
        let suite = suite.prepare(&workers, listener, |test, spool| {
            test.prepare(problem, !options.skip_reference, spool)?.for_reuse(test, problem, spool)
        })?;
        let mut key = Key::default();
        key.add(problem.title());
        for (group, prepared) in suite.groups() {
            key.add(format!("{} {} {:?}", group.name, group.gate, group.worth));
            for (test, &prepared) in group.tests.iter().zip(prepared) {
                key.add(suite.spool.get::<Prepared>(prepared)?.key).add([u8::from(test.hidden)]);
            }
        }
        let workshop = Workshop::new(config, problem, options, private)?;
        Ok(Self { problem, workshop, suite, suite_key: key.name(), workers, listener })
    }

    /// The names of the tests, in order.
    pub fn test_names(&self) -> impl Iterator<Item = &str> {
        self.suite.groups().flat_map(|(group, _)| &group.tests).map(|test| test.name.as_str())
    }

    /// Changes whenever a test does, or the points.
    pub fn suite_key(&self) -> &str {
        &self.suite_key
    }

    /// Whether a file of this path would be one of a submission's sources.
    pub fn wants(&self, path: &str) -> bool {
        Submission::wants(self.workshop.config, self.workshop.options, path)
    }

    /// The submission that these files make, by their paths with `/` between the parts. Errors call it `name`.
    pub fn read<'f>(
        &self,
        name: &str,
        files: impl IntoIterator<Item = (&'f str, &'f [u8])>,
    ) -> Result<Submission<'a>, Error> {
        Submission::of_files(name, files, self.workshop.config, self.problem, self.workshop.options)
    }

    /// Changes with all that a run depends on but its test: the sources, the harness, the language's commands,
    /// the limits, the confinement, the validator and the judge's release.
    pub fn key(&self, submission: &Submission) -> Result<String, Error> {
        let Workshop { config, options, runner, limits, .. } = &self.workshop;
        let mut key = Key::default();
        key.add(env!("CARGO_PKG_VERSION"))
            .add(format!("{limits:?} {:?} {}", config.compile_limits, options.keep_data))
            .add(runner.isolation().name())
            .add(format!("{:?}", submission.language))
            .add(self.problem.validator_name())
            .add(self.problem.validator.revision());
        for layout in submission.layouts(self.problem)? {
            key.add(&layout.own_entry);
            layout.add_to(&mut key);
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
        (self.listener)(Event::Judging(items.len()));
        self.workers.map(items, |item| work(item).inspect(|_| (self.listener)(Event::Judged)))
    }

    /// Judges `submission`, taking from `transcript` what it has and adding the rest. Also gives the number of
    /// tests that were run, or `None` if it was not even compiled.
    pub fn judge(
        &self,
        submission: &Submission,
        transcript: &mut Transcript,
    ) -> Result<(SpooledJudgement, Option<usize>), Error> {
        let Self { problem, workshop, suite, workers, .. } = self;
        let round = Round { problem, workshop, suite, workers, listener: &|_| {} };
        let language = &submission.language.id;
        let recall = |prepared: &Prepared| transcript.runs.get(&prepared.key).cloned();
        if let Some((compilation, has_compiled)) = transcript.compilation.clone()
            && (!has_compiled || self.is_covered_by(transcript)?)
        {
            // After a failure in a gate, a test that is asked for counts as skipped.
            let skipped = |test: &Test| TestResult::unrun(&test.name, Verdict::Skipped, String::new());
            let attempt: Attempt = &|test, prepared| Ok(recall(prepared).unwrap_or_else(|| skipped(test)));
            return Ok((round.judge(language, compilation, has_compiled.then_some(attempt))?, None));
        }

        let compiler = workshop.compiler(submission.language, round.listener)?;
        let (compilation, program) = compiler.compile(submission, problem)?;
        let runs = Mutex::new(BTreeMap::new());
        let attempt = program.as_ref().map(|program| {
            let (tester, runs) = (Tester::new(problem, program, workshop), &runs);
            move |test: &Test, prepared: &Prepared| {
                let result =
                    recall(prepared).map_or_else(|| tester.test(test, prepared, &suite.spool), Ok)?;
                runs.lock().expect("no work is done under it").insert(prepared.key.clone(), result.clone());
                Ok(result)
            }
        });
        let judgement =
            round.judge(language, compilation.clone(), attempt.as_ref().map(|run| run as Attempt))?;
        let mut runs = runs.into_inner().expect("no work is done under it");
        let ran = runs.keys().filter(|&key| !transcript.runs.contains_key(key)).count();
        runs.retain(|_, run| run.verdict != Verdict::JudgeError);
        *transcript = Transcript { compilation: Some((compilation, program.is_some())), runs };
        Ok((judgement, Some(ran)))
    }

    /// Whether it has every test, or every one up to a failure in a gate.
    fn is_covered_by(&self, transcript: &Transcript) -> Result<bool, Error> {
        for (group, prepared) in self.suite.groups() {
            for &prepared in prepared {
                match transcript.runs.get(&self.suite.spool.get::<Prepared>(prepared)?.key) {
                    None => return Ok(false),
                    Some(run) if group.gate && run.verdict != Verdict::Accepted => return Ok(true),
                    Some(_) => {}
                }
            }
        }
        Ok(true)
    }
}
