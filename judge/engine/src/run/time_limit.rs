//! Runs a problem's example submissions, and infers its time limit from them.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use judge_sandbox::Limits;

use super::context::{Entrant, Jury};
use super::judging::Attempt;
use super::prepared_test::{Prepared, Solving, Test};
use super::test::Tester;
use crate::config::{LimitChanges, Selection};
use crate::error::Error;
use crate::hash::Key;
use crate::problem::{Example, Expectation, PreparedSuite, Suite};
use crate::results::{Event, Judgement, TestResult, Verdict};
use crate::submission::Submission;
use crate::units::show_time;

/// What an example gets for a test while the time limit is not known.
const PATIENCE: Duration = Duration::from_secs(20);

/// How one example did.
pub(crate) struct Audition {
    pub(crate) judgement: Judgement,
    /// Tests that judging skips, run until they showed what the example is there to show.
    pub(crate) more: Vec<TestResult>,
    /// Each demand that it be too slow was met even with the margin added to the limit.
    pub(crate) is_far_too_slow: bool,
}

impl Audition {
    pub(crate) fn tests(&self) -> impl Iterator<Item = &TestResult> {
        self.judgement.tests().chain(&self.more).filter(|test| test.verdict != Verdict::Skipped)
    }

    /// Its slowest test among those that must be well within the time limit, and that came to an end.
    pub(crate) fn slowest(&self, example: &Example) -> Option<&TestResult> {
        let counts = |test: &&TestResult| {
            ![Verdict::TimeLimit, Verdict::JudgeError].contains(&test.verdict)
                && example.demands.iter().any(|demand| demand.is_lower_bound() && demand.covers(&test.name))
        };
        self.tests().filter(counts).max_by_key(|test| test.cpu)
    }
}

impl Example {
    pub(crate) fn is_lower_bound(&self) -> bool {
        self.demands.iter().any(Expectation::is_lower_bound)
    }
}

impl Jury<'_> {
    pub(crate) fn own_suite(&self) -> Result<Suite, Error> {
        Suite::select(self.problem, &Selection::Own)
    }

    /// Compiles an example. The inner error is why it cannot be judged on this machine.
    pub(crate) fn enter_example(&self, example: &Example) -> Result<Result<Entrant<'_>, String>, Error> {
        let sources = &example.sources;
        let config = self.config();
        let tree = self.read(sources)?;
        if let Some(cause) = self.foreign(sources, &tree) {
            return Ok(Err(cause));
        }
        (self.listener)(Event::Building(&example.name));
        match self.enter(&Submission::of_tree(sources, tree, config, Some(self.problem))?, self.listener) {
            Err(Error::Toolchain(cause)) => Ok(Err(cause.lines().next().unwrap_or_default().to_owned())),
            entrant => entrant.map(Ok),
        }
    }

    /// Whether the time limit is yet to be inferred.
    pub(crate) fn lacks_time_limit(&self) -> bool {
        self.problem.infers_time_limit() && self.options.time_limit.is_none() && self.inferred.get().is_none()
    }

    /// Infers the time limit if that is needed, or takes it from the cache.
    pub(crate) fn settle_time_limit(&self) -> Result<(), Error> {
        if !self.lacks_time_limit() {
            return Ok(());
        }
        let suite = self.own_suite()?.prepare(self, self.listener, |test, spool| {
            test.prepare(self, Solving::IfNeeded, spool)?.for_reuse(test, self, spool)
        })?;
        let cache = self.builder()?.cache.as_ref();
        let key = self.timing_key(&suite)?;
        let stored = cache.and_then(|cache| io::read_to_string(cache.get(&key)?).ok()?.parse().ok());
        if let Some(milliseconds) = stored {
            self.inferred.get_or_init(|| Duration::from_millis(milliseconds));
            return Ok(());
        }
        let examples: Vec<&Example> =
            self.problem.examples.iter().filter(|example| example.is_lower_bound()).collect();
        (self.listener)(Event::Stage("inferring the time limit", examples.len()));
        let auditions = self.workers.map(&examples, |&example| {
            let audition = match self.enter_example(example) {
                Ok(Ok(entrant)) => Some((example, self.time(example, &entrant, &suite)?)),
                // A broken example is for `verify` to report.
                Ok(Err(_)) | Err(Error::File { .. }) => None,
                Err(error) => return Err(error),
            };
            (self.listener)(Event::Judged);
            Ok(audition)
        })?;
        self.infer_time_limit(
            &suite,
            auditions.iter().flatten().map(|(example, audition)| (*example, audition)),
        )
    }

    /// Runs an example while there is no time limit yet. After a test that outlasts the patience, no more are run.
    pub(crate) fn time(
        &self,
        example: &Example,
        entrant: &Entrant,
        suite: &PreparedSuite,
    ) -> Result<Audition, Error> {
        let limits = LimitChanges { time: Some(PATIENCE), ..LimitChanges::default() }
            .applied_to(self.limits(entrant.language));
        let attempt = entrant.program.as_ref().map(|program| {
            let tester = Tester { is_lenient: false, ..Tester::new(self, program, limits) };
            unless_given_up(&[Verdict::TimeLimit, Verdict::JudgeError], move |test, prepared| {
                tester.test(test, prepared, &suite.spool)
            })
        });
        let round = self.round(suite, entrant.language, example.runs_all, &|_| {});
        let judgement =
            round.judge(entrant.compilation.clone(), attempt.as_ref().map(|run| run as Attempt))?.load()?;
        Ok(Audition { judgement, more: Vec::new(), is_far_too_slow: false })
    }

    /// Settles the time limit from what [`Self::time`] found, and keeps it for later runs.
    pub(crate) fn infer_time_limit<'e>(
        &self,
        suite: &PreparedSuite,
        auditions: impl Iterator<Item = (&'e Example, &'e Audition)> + Clone,
    ) -> Result<(), Error> {
        let timing = self.problem.timing;
        let has_ended = |(_, audition): &(&Example, &Audition)| {
            audition.tests().all(|test| test.verdict != Verdict::TimeLimit)
        };
        let slowest =
            auditions.clone().filter(has_ended).filter_map(|(example, audition)| audition.slowest(example));
        let breakdown = auditions
            .flat_map(|(_, audition)| audition.tests())
            .find(|test| test.verdict == Verdict::JudgeError);
        let time = match (slowest.map(|test| test.cpu).max(), breakdown) {
            (Some(time), _) => time,
            // The validator is at fault, which the submission's own tests will show.
            (None, Some(test)) => test.cpu,
            (None, None) => {
                let patience = show_time(PATIENCE);
                let cause = format!(
                    "its time limit is inferred from its accepted submissions, and none of them can be run here \
                     and ends within {patience}; give --time-limit"
                );
                return Err(Error::file(&self.problem.folder, cause));
            }
        };
        let step = timing.step.unwrap_or(PATIENCE);
        let limit = step * (time.mul_f64(timing.accepted).div_duration_f64(step).ceil() as u32).max(1);
        self.inferred.get_or_init(|| limit);
        if let Some(cache) = self.builder()?.cache.as_ref().filter(|_| breakdown.is_none()) {
            cache.put(&self.timing_key(suite)?, |file| write!(file, "{}", limit.as_millis()));
        }
        Ok(())
    }

    /// Judges an example under the time limit, and goes on where that leaves a demand open.
    pub(crate) fn audition(
        &self,
        example: &Example,
        entrant: &Entrant,
        suite: &PreparedSuite,
    ) -> Result<Audition, Error> {
        let round = self.round(suite, entrant.language, example.runs_all, &|_| {});
        let Some(program) = &entrant.program else {
            let judgement = round.judge(entrant.compilation.clone(), None)?.load()?;
            return Ok(Audition { judgement, more: Vec::new(), is_far_too_slow: false });
        };
        let tester = Tester::new(self, program, round.limits);
        let upper_bounds = example.demands.iter().filter(|demand| demand.is_upper_bound());
        let margins: Vec<(&Expectation, AtomicBool)> =
            upper_bounds.map(|demand| (demand, false.into())).collect();
        let unproved = || margins.iter().filter(|(_, is_proved)| !is_proved.load(Ordering::Relaxed));
        let attempt = unless_given_up(&[Verdict::JudgeError], |test, prepared| {
            if !unproved().any(|(demand, _)| demand.covers(&test.name)) {
                return tester.test(test, prepared, &suite.spool);
            }
            let limits = extended(tester.limits, self.problem.timing.too_slow);
            let mut result =
                Tester { limits, is_lenient: false, ..tester }.test(test, prepared, &suite.spool)?;
            if result.verdict == Verdict::TimeLimit {
                let proved = margins.iter().filter(|(demand, _)| demand.covers(&test.name));
                proved.for_each(|(_, is_proved)| is_proved.store(true, Ordering::Relaxed));
            } else if result.cpu > tester.limits.cpu {
                let message = format!("took {}", show_time(result.cpu));
                result = TestResult {
                    cpu: result.cpu,
                    ..TestResult::unrun(&test.name, Verdict::TimeLimit, message)
                };
            } else if result.wall > tester.limits.wall {
                return tester.test(test, prepared, &suite.spool);
            }
            Ok(result)
        });
        let judgement = round.judge(entrant.compilation.clone(), Some(&attempt))?.load()?;

        let mut audition = Audition { judgement, more: Vec::new(), is_far_too_slow: false };
        for demand in &example.demands {
            let has_margin = || !unproved().any(|(other, _)| std::ptr::eq(*other, demand));
            let meets = |test: &TestResult| demand.covers(&test.name) && demand.required.has(test.verdict);
            if audition.judgement.verdict == Verdict::JudgeError
                || (audition.tests().any(meets) && has_margin())
            {
                continue;
            }
            let skipped =
                audition.judgement.tests().enumerate().filter(|(_, test)| test.verdict == Verdict::Skipped);
            let places: Vec<usize> =
                skipped.filter(|(_, test)| demand.covers(&test.name)).map(|(place, _)| place).collect();
            let run =
                |&place: &usize| suite.test(place).and_then(|(test, prepared)| attempt(test, &prepared));
            audition.more.extend(self.workers.map_until(&places, run, |test| meets(test) && has_margin())?);
        }
        Ok(Audition { is_far_too_slow: unproved().next().is_none(), ..audition })
    }

    /// The suite must be one for reuse.
    fn timing_key(&self, suite: &PreparedSuite) -> Result<Key, Error> {
        let problem = self.problem;
        let mut key = self.revision()?;
        key.add(concat!("time limit ", env!("CARGO_PKG_VERSION")))
            .add(format!("{:?} {:?} {:?}", problem.timing, problem.limits, self.options.memory_limit))
            .add(format!("{:?}", self.config().languages));
        for example in problem.examples.iter().filter(|example| example.is_lower_bound()) {
            key.add(format!("{} {:?}", example.name, example.demands))
                .add_tree(&self.read(&example.sources).unwrap_or_default());
        }
        for place in 0..suite.tests.len() {
            key.add(suite.test(place)?.1.key);
        }
        Ok(key)
    }
}

/// Skips every test after one that ends in one of these `verdicts`, since each may take very long.
fn unless_given_up(
    verdicts: &[Verdict],
    attempt: impl Fn(&Test, &Prepared) -> Result<TestResult, Error> + Sync,
) -> impl Fn(&Test, &Prepared) -> Result<TestResult, Error> + Sync {
    let has_given_up = AtomicBool::new(false);
    move |test, prepared| {
        if has_given_up.load(Ordering::Relaxed) {
            return Ok(TestResult::unrun(&test.name, Verdict::Skipped, String::new()));
        }
        let result = attempt(test, prepared)?;
        has_given_up.fetch_or(verdicts.contains(&result.verdict), Ordering::Relaxed);
        Ok(result)
    }
}

/// The same limits with `factor` times the CPU time, and no more time to be idle.
fn extended(mut limits: Limits, factor: f64) -> Limits {
    let more = limits.cpu.mul_f64(factor - 1.0);
    (limits.cpu, limits.wall) = (limits.cpu + more, limits.wall + more);
    limits
}
