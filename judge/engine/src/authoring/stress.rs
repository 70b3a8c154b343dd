//! Generated inputs until a submission fails, and then for a while the smaller ones.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::error::Error;
use crate::parallel;
use crate::plugin::Fault;
use crate::problem::{GeneratorCall, Origin, Plan, Recipe, Role, TestSettings};
use crate::results::{Compilation, Event, TestResult, Verdict};
use crate::run::{Jury, TestData, Tester};
use crate::submission::Submission;
use crate::units::Seeds;

/// After the first failure, the search for a smaller one lasts as long again, and at least this long.
const SHORTEST_SHRINKING: Duration = Duration::from_secs(2);

/// What to try, and for how long.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct StressRequest {
    /// No input is begun after this long.
    pub time: Duration,
    /// By default, all from 0 up.
    pub seeds: Option<Seeds>,
    /// For the generator. Without any, the kinds of input that the problem's own tests have take turns.
    pub arguments: Vec<String>,
}

/// What a search for a failing input found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Stress {
    /// How the submission was compiled.
    pub compilation: Compilation,
    /// `AC` if it passed every input, `CE`, or else its verdict on the counterexample.
    pub verdict: Verdict,
    /// The number of inputs that it was run on.
    pub tried: u64,
    /// How long that took.
    pub elapsed: Duration,
    /// The smallest input that it failed on.
    pub counterexample: Option<Counterexample>,
}

/// An input that a submission fails on.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Counterexample {
    /// The seed that made it.
    pub seed: u64,
    /// The name of the generator, which is empty for the usual one.
    pub generator: String,
    /// The generator's arguments.
    pub arguments: Vec<String>,
    /// The input.
    pub input: Vec<u8>,
    /// The reference's answer, if it has one.
    pub answer: Option<Vec<u8>>,
    /// What the submission did.
    pub result: TestResult,
}

struct Search<'a, 'j> {
    tester: Tester<'a, 'j>,
    varieties: Vec<(GeneratorCall, &'a TestSettings)>,
    started: Instant,
    tried: AtomicU64,
    /// When the search ends, and the best so far.
    state: Mutex<(Duration, Option<Counterexample>)>,
}

impl Default for StressRequest {
    fn default() -> Self {
        Self { time: Duration::from_secs(10), seeds: None, arguments: Vec::new() }
    }
}

impl Jury<'_> {
    /// Runs the submission at `path` on generated inputs.
    pub fn stress(&self, path: &Path, request: &StressRequest) -> Result<Stress, Error> {
        let problem = self.problem;
        if problem.generators.is_empty() {
            return Err(Error::Request(format!(
                "{}; give one with --generator",
                problem.lacks(Role::Generator)
            )));
        } else if problem.needs_answers && !problem.has_reference() {
            return Err(Error::Request(format!(
                "{}; give one with --reference",
                problem.lacks(Role::Reference)
            )));
        }
        let submission = Submission::read(path, self.config(), problem, self.options)?;
        self.convene()?;
        (self.listener)(Event::Compiling(submission.language().name()));
        let entrant = self.enter(&submission, self.listener)?;
        let compilation = entrant.compilation.clone();
        let verdict = Verdict::CompileError;
        let stress = Stress { compilation, verdict, tried: 0, elapsed: Duration::ZERO, counterexample: None };
        let Some(program) = &entrant.program else { return Ok(stress) };
        self.settle_time_limit()?;
        let varieties = self.varieties(&request.arguments);
        self.warm_up(&varieties)?;

        let search = Search {
            tester: Tester::new(self, program, self.limits(entrant.language)),
            varieties,
            started: Instant::now(),
            tried: 0.into(),
            state: (request.time, None).into(),
        };
        (self.listener)(Event::Stage("searching", 0));
        let seeds = Mutex::new(request.seeds.as_ref().map_or(0..=u64::MAX, |seeds| seeds.0.clone()));
        let next =
            || seeds.lock().unwrap_or_else(PoisonError::into_inner).next().filter(|_| search.goes_on());
        let lanes = vec![(); self.options.jobs.unwrap_or_else(parallel::cores).get()];
        self.workers.map(&lanes, |()| {
            std::iter::from_fn(next)
                .try_for_each(|seed| search.try_seed(seed))
                .inspect_err(|_| search.state().0 = Duration::ZERO)
        })?;

        let elapsed = search.started.elapsed();
        let counterexample = search.state().1.take();
        let verdict = counterexample.as_ref().map_or(Verdict::Accepted, |found| found.result.verdict);
        Ok(Stress { verdict, tried: search.tried.into_inner(), elapsed, counterexample, ..stress })
    }

    fn varieties(&self, arguments: &[String]) -> Vec<(GeneratorCall, &TestSettings)> {
        let groups = if let Plan::Groups(groups) = &self.problem.plan { &groups[..] } else { &[] };
        let mut varieties: Vec<(GeneratorCall, &TestSettings)> = Vec::new();
        for group in groups.iter().filter(|_| arguments.is_empty()) {
            for recipe in &group.recipes {
                if let Origin::Seed(_, variety) = &recipe.origin
                    && !varieties.iter().any(|(known, _)| known == variety)
                {
                    varieties.push((variety.clone(), &group.case));
                }
            }
        }
        let plain = (
            GeneratorCall { arguments: arguments.into(), ..GeneratorCall::default() },
            &self.problem.usual_case,
        );
        if varieties.is_empty() { vec![plain] } else { varieties }
    }

    /// Compiles what the search needs, before its clock starts.
    fn warm_up(&self, varieties: &[(GeneratorCall, &TestSettings)]) -> Result<(), Error> {
        let problem = self.problem;
        let generators = varieties
            .iter()
            .filter_map(|(variety, _)| problem.generators.get(&*variety.generator)?.program());
        let programs: Vec<_> = generators
            .chain(problem.input_validators.iter().copied().filter(|_| problem.admits_inputs()))
            .collect();
        self.workers.map(&programs, |&program| self.tool(program).map(drop))?;
        if problem.needs_answers { self.reference().map(drop) } else { Ok(()) }
    }
}

impl Search<'_, '_> {
    fn state(&self) -> MutexGuard<'_, (Duration, Option<Counterexample>)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn goes_on(&self) -> bool {
        self.started.elapsed() < self.state().0 && !self.tester.jury.options.cancel.is_set()
    }

    fn variety(&self, seed: u64) -> (&GeneratorCall, &TestSettings) {
        let (variety, case) = &self.varieties[(seed % self.varieties.len() as u64) as usize];
        (variety, case)
    }

    fn try_seed(&self, seed: u64) -> Result<(), Error> {
        let jury = self.tester.jury;
        let (variety, case) = self.variety(seed);
        let recipe = Recipe::for_seed(seed, variety);
        let name = format!("seed {seed}");
        let input = jury.generate(&recipe)?;
        let rank = (input.len(), seed);
        let is_best = |best: &Option<Counterexample>| {
            best.as_ref().is_none_or(|best| rank < (best.input.len(), best.seed))
        };
        if !is_best(&self.state().1) {
            return Ok(());
        }
        let sample = TestData { input: &input, answer: None, case };
        let solve = || {
            jury.run_reference(sample)?.map(|solution| solution.answer).map_err(|fault| fault.about(&name))
        };
        let trial = || {
            let answer = jury.problem.needs_answers.then(solve).transpose()?;
            let result = self.tester.result(&name, TestData { answer: answer.as_deref(), ..sample })?;
            Ok::<_, Error>((answer, result))
        };
        let trial = trial();
        (jury.listener)(Event::Judged);
        self.tried.fetch_add(1, Ordering::Relaxed);
        if trial.as_ref().is_ok_and(|(_, result)| result.verdict == Verdict::Accepted) {
            return Ok(());
        }
        // Nobody is to blame for an input that breaks the rules. Checking only now keeps the search quick.
        jury.admit(sample, &name)?;
        let (mut answer, result) = trial?;
        if answer.is_none() && jury.problem.has_reference() {
            match jury.run_reference(sample)? {
                Ok(solution) => answer = Some(solution.answer).filter(|_| jury.problem.has_outputs()),
                // An input that is too hard for a puzzle's own solver shows no fault.
                Err(Fault::Failed(_)) if jury.problem.puzzle().is_some() => return Ok(()),
                Err(fault) => return Err(fault.about(name)),
            }
        }
        let mut state = self.state();
        if is_best(&state.1) {
            let now = self.started.elapsed();
            let generator = variety.generator.to_string();
            let arguments = variety.arguments.to_vec();
            let found = Counterexample { seed, generator, arguments, input, answer, result };
            *state = (state.0.min(now + now.max(SHORTEST_SHRINKING)), Some(found));
        }
        Ok(())
    }
}
