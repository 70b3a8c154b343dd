//! Runs a submission on generated inputs until it fails, and then searches for a smaller input that it fails on.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::parallel;
use crate::plugin::Fault;
use crate::problem::{GeneratorCall, Origin, Problem, ProgramId, Recipe, Role, TestData, TestSettings};
use crate::results::{Compilation, Event, TestResult, Verdict};
use crate::run::{
    Compiled, Context, TestRunner, compile_before_tests, generate_input, reference, reference_answer,
    run_reference, settle_time_limit,
};
use crate::units::Seeds;
use crate::validator::validate_input;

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

struct Search<'a, 'c> {
    runner: TestRunner<'a, 'c>,
    /// The seeds take turns among these.
    calls: Vec<(GeneratorCall, &'a TestSettings)>,
    started: Instant,
    state: Mutex<State>,
}

struct State {
    /// No input is begun this long after the start.
    end: Duration,
    tried: u64,
    smallest: Option<Counterexample>,
}

impl Default for StressRequest {
    fn default() -> Self {
        Self { time: Duration::from_secs(10), seeds: None, arguments: Vec::new() }
    }
}

/// Runs the submission at `path` on generated inputs.
pub fn stress(context: &Context, path: &Path, request: &StressRequest) -> Result<Stress> {
    let problem = context.problem;
    problem.expect_inputs()?;
    let lacks = |role: Role| Err(Error::Request(format!("{}; give one with --{role}", problem.lacks(role))));
    if problem.generators.is_empty() {
        return lacks(Role::Generator);
    } else if problem.validation.needs_answers && !problem.has_reference() {
        return lacks(Role::Reference);
    }
    search(context, &compile_before_tests(context, path)?, request)
}

/// Runs a submission that has been through its compiler on generated inputs.
pub(crate) fn search(context: &Context, compiled: &Compiled, request: &StressRequest) -> Result<Stress> {
    let problem = context.problem;
    let compilation = compiled.compilation.clone();
    if compiled.program.is_some() {
        settle_time_limit(context)?;
    }
    let Some(runner) = compiled.runner(context) else {
        let verdict = Verdict::CompileError;
        return Ok(Stress { compilation, verdict, tried: 0, elapsed: Duration::ZERO, counterexample: None });
    };
    let calls = generator_calls(problem, &request.arguments);
    build_programs(context, &calls)?;

    let state = State { end: request.time, tried: 0, smallest: None }.into();
    let search = Search { runner, calls, started: Instant::now(), state };
    context.emit(Event::Stage("searching", 0));
    let seeds = Mutex::new(request.seeds.as_ref().map_or(0..=u64::MAX, |seeds| seeds.0.clone()));
    let next = || seeds.lock().unwrap_or_else(PoisonError::into_inner).next().filter(|_| search.goes_on());
    let threads = vec![(); context.options.jobs.unwrap_or_else(parallel::cores).get()];
    context.workers.map(&threads, |()| {
        let result = std::iter::from_fn(next).try_for_each(|seed| search.try_seed(seed));
        result.inspect_err(|_| search.state().end = Duration::ZERO)
    })?;

    let elapsed = search.started.elapsed();
    let State { tried, smallest, .. } = search.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    let verdict = smallest.as_ref().map_or(Verdict::Accepted, |found| found.result.verdict);
    Ok(Stress { compilation, verdict, tried, elapsed, counterexample: smallest })
}

/// Without `arguments`, these are the different calls that make the problem's own tests.
fn generator_calls<'a>(problem: &'a Problem, arguments: &[String]) -> Vec<(GeneratorCall, &'a TestSettings)> {
    let mut calls: Vec<(GeneratorCall, &TestSettings)> = Vec::new();
    for group in problem.tests.groups().filter(|_| arguments.is_empty()).unwrap_or_default() {
        for recipe in &group.recipes {
            if let Origin::Seed(_, call) = &recipe.origin
                && !calls.iter().any(|(known, _)| known == call)
            {
                calls.push((call.clone(), &group.settings));
            }
        }
    }
    let plain = GeneratorCall { arguments: arguments.into(), ..GeneratorCall::default() };
    if calls.is_empty() { vec![(plain, &problem.tests.usual)] } else { calls }
}

/// Compiles what the search needs, before its clock starts.
fn build_programs(context: &Context, calls: &[(GeneratorCall, &TestSettings)]) -> Result<()> {
    let problem = context.problem;
    let generators = calls.iter().filter_map(|(call, _)| problem.generators.get(&*call.generator)?.program());
    let input_validators =
        problem.programs_in(Role::InputValidator).filter(|_| problem.validation.validates_any_input);
    let programs: Vec<ProgramId> = generators.chain(input_validators).collect();
    context.workers.map(&programs, |&id| context.programs.get(id).map(drop))?;
    if problem.validation.needs_answers { reference(context).map(drop) } else { Ok(()) }
}

impl Search<'_, '_> {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn goes_on(&self) -> bool {
        self.started.elapsed() < self.state().end && !self.runner.context.options.cancel.is_set()
    }

    fn try_seed(&self, seed: u64) -> Result<()> {
        let context = self.runner.context;
        let problem = context.problem;
        let (call, settings) = &self.calls[(seed % self.calls.len() as u64) as usize];
        let name = format!("seed {seed}");
        let input = generate_input(context, &Recipe::for_seed(seed, call))?;
        let rank = (input.len(), seed);
        let is_smallest =
            |state: &State| state.smallest.as_ref().is_none_or(|best| rank < (best.input.len(), best.seed));
        if !is_smallest(&self.state()) {
            return Ok(());
        }
        let data = TestData { input: &input, answer: None, settings };
        let answer =
            problem.validation.needs_answers.then(|| reference_answer(context, data, &name)).transpose();
        let run = answer.and_then(|answer| {
            let result = self.runner.run_on(&name, TestData { answer: answer.as_deref(), ..data })?;
            Ok((answer, result))
        });
        context.emit(Event::Judged);
        self.state().tried += 1;
        if run.as_ref().is_ok_and(|(_, result)| result.verdict == Verdict::Accepted) {
            return Ok(());
        }
        // Nobody is to blame for an input that breaks the rules. To check that only now keeps the search quick.
        validate_input(&context.programs, data, &name)?;
        let (mut answer, result) = run?;
        if answer.is_none() && problem.has_reference() {
            match run_reference(context, data)? {
                Ok(solution) => answer = Some(solution.answer).filter(|_| problem.has_outputs()),
                // An input that is too hard for a puzzle's own solver shows no fault.
                Err(Fault::Failed(_)) if problem.puzzle().is_some() => return Ok(()),
                Err(fault) => return Err(fault.about(name)),
            }
        }
        let mut state = self.state();
        if is_smallest(&state) {
            let now = self.started.elapsed();
            let generator = call.generator.to_string();
            let arguments = call.arguments.to_vec();
            state.smallest = Some(Counterexample { seed, generator, arguments, input, answer, result });
            state.end = state.end.min(now + now.max(SHORTEST_SHRINKING));
        }
        Ok(())
    }
}
