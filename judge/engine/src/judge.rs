//! Judges one submission: compile, prepare the tests, run, validate, score.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::Isolation;

use crate::build::Compiler;
use crate::cache::Cache;
use crate::parallel::Workers;
use crate::score::Tally;
use crate::settings::LimitChanges;
use crate::spool::{Slot, Spool};
use crate::submission::Submission;
use crate::suite::{Group, Prepared, Suite, Test};
use crate::tester::Tester;
use crate::toolchain::Toolchain;
use crate::{
    Cancel, Config, Error, Event, GroupResult, Judgement, Listener, Problem, Selection, SpooledJudgement,
    TestResult, Verdict, isolation, score,
};

/// What differs from judging the usual way.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The tests to run.
    pub tests: Selection,
    /// A CPU time limit instead of the problem's.
    pub time_limit: Option<Duration>,
    /// A memory limit instead of the problem's.
    pub memory_limit: Option<ByteSize>,
    /// The language, instead of detecting it.
    pub language: Option<String>,
    /// The file with the entry point, instead of detecting it.
    pub entry: Option<String>,
    /// How many tests run at once; by default one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// Do not run the reference on tests that have no answer file.
    pub skip_reference: bool,
    /// The tier of confinement, instead of the config's or the strongest that works.
    pub isolation: Option<Isolation>,
    /// Neither take the build from the cache nor put it there.
    pub skip_cache: bool,
    /// Ends the work early with [`Error::Interrupted`].
    pub cancel: Cancel,
}

/// Judges the file, folder or zip at `submission`. The program's `main` must have called
/// [`crate::serve_if_supervisor`].
pub fn judge(
    config: &Config,
    problem: &Problem,
    submission: &Path,
    options: &Options,
    listener: Listener,
) -> Result<Judgement, Error> {
    judge_spooled(config, problem, submission, options, listener)?.load()
}

/// Like [`judge`], for any number of tests: their results are not held in memory.
pub fn judge_spooled(
    config: &Config,
    problem: &Problem,
    path: &Path,
    options: &Options,
    listener: Listener,
) -> Result<SpooledJudgement, Error> {
    let suite = Suite::select(problem, &options.tests)?;
    let submission = Submission::read(path, config, problem, options)?;
    let changes = LimitChanges { time: options.time_limit, memory: options.memory_limit, output: None };
    let limits = changes.applied_to(problem.limits(config));

    let runner = isolation::runner(options.isolation.or(config.isolation), &options.cancel)?;
    let toolchain =
        Toolchain::find(submission.language, runner.isolation(), config.compile_limits, &options.cancel)?;
    let cache = if options.skip_cache { None } else { Cache::open(&config.cache).ok() };
    let identity = cache.as_ref().map(|_| toolchain.identity(&runner, config.compile_limits)).transpose()?;
    listener(Event::Compiling(submission.language.name()));
    let compiler = Compiler {
        runner: &runner,
        toolchain: &toolchain,
        cache: cache.as_ref().zip(identity),
        hidden: private_paths(problem, path, options, cache.as_ref()),
        limits: config.compile_limits,
        run_limits: limits,
        listener,
    };
    let (compilation, program) = compiler.compile(&submission, problem)?;

    // Every input is checked before any is run, so that bad data is an error and never a verdict.
    listener(Event::Preparing(suite.test_count()));
    let (spool, workers) = (Spool::new()?, Workers::new(options.jobs, &options.cancel));
    let prepare = |test: &Test| {
        let prepared = match program {
            None if test.is_generated() => Prepared::default(),
            _ => test.prepare(problem, program.is_some() && !options.skip_reference, &spool)?,
        };
        listener(Event::Prepared);
        spool.put(&prepared)
    };
    let prepared: Vec<_> =
        suite.groups.iter().map(|group| workers.map(&group.tests, prepare)).collect::<Result<_, _>>()?;

    listener(Event::Running(suite.test_count()));
    let mut round = Round {
        tester: program
            .as_ref()
            .map(|program| Tester { problem, program, limits })
            .ok_or("it does not compile".to_owned()),
        spool: &spool,
        workers,
        listener,
    };
    let (mut groups, mut verdicts, mut slots) = (Vec::new(), Vec::new(), Vec::new());
    for (group, prepared) in suite.groups.iter().zip(prepared) {
        let results = round.run(group, &prepared)?;
        groups.push(add_up(group, results.iter().map(|&slot| spool.get(slot)), &mut verdicts)?);
        slots.push(results);
    }

    let (verdict, score) = if program.is_some() {
        score::overall(&groups, verdicts.iter().copied())
    } else {
        (Verdict::CompileError, 0.0)
    };
    let summary = Judgement {
        problem: problem.id().to_owned(),
        language: submission.language.id.clone(),
        isolation: runner.isolation(),
        limits,
        verdict,
        score,
        max_score: groups.iter().map(|group| group.max_score).sum(),
        reference_score: groups.iter().map(|group| group.reference_score).sum(),
        compilation,
        groups,
    };
    Ok(SpooledJudgement { summary, spool, slots })
}

/// Where the answers, the other submissions and the user's own files are.
fn private_paths(
    problem: &Problem,
    submission: &Path,
    options: &Options,
    cache: Option<&Cache>,
) -> Vec<PathBuf> {
    let data = match &options.tests {
        Selection::Folder(folder) => Some(folder.as_path()),
        _ => None,
    };
    let own_data = (!problem.data.is_bundled()).then(|| problem.data.path());
    let named =
        [Some(Path::new(".")), Some(submission), submission.parent(), problem.folder(), own_data, data];
    named
        .into_iter()
        .chain([cache.map(Cache::folder)])
        .flatten()
        .map(PathBuf::from)
        .chain(std::env::home_dir())
        .collect()
}

/// The way through a submission's groups.
struct Round<'a> {
    /// Or else why no more tests are run.
    tester: Result<Tester<'a>, String>,
    spool: &'a Spool,
    workers: Workers<'a>,
    listener: Listener<'a>,
}

impl Round<'_> {
    /// The result of each of the group's tests, whether it is run or skipped.
    fn run(&mut self, group: &Group, prepared: &[Slot]) -> Result<Vec<Slot>, Error> {
        let tests: Vec<(&Test, &Slot)> = group.tests.iter().zip(prepared).collect();
        let mut results = Vec::new();
        if let Ok(tester) = &self.tester {
            let shuts_gate = |&(_, verdict): &(Slot, Verdict)| group.gate && verdict != Verdict::Accepted;
            let test = |&(test, &prepared): &(&Test, &Slot)| {
                let prepared = self.spool.get(prepared)?;
                let result = scored(group, self.test(tester, test, &prepared)?, prepared);
                (self.listener)(Event::Tested(&result));
                Ok((self.spool.put(&result)?, result.verdict))
            };
            let ran = self.workers.map_until(&tests, test, shuts_gate)?;
            if ran.last().is_some_and(shuts_gate) {
                self.tester =
                    Err(format!("{} failed, and the gate must be passed", group.tests[ran.len() - 1].name));
            }
            results = ran.into_iter().map(|(slot, _)| slot).collect();
        }
        if let Err(reason) = &self.tester {
            for &(test, &prepared) in &tests[results.len()..] {
                let skipped = TestResult::unrun(&test.name, Verdict::Skipped, format!("not run: {reason}"));
                results.push(self.spool.put(&scored(group, skipped, self.spool.get(prepared)?))?);
            }
        }
        Ok(results)
    }

    /// Whatever goes wrong on the judge's side is `JE`, so that the other tests still run.
    fn test(&self, tester: &Tester, test: &Test, prepared: &Prepared) -> Result<TestResult, Error> {
        let input = test.input(tester.problem, prepared, self.spool);
        match input.and_then(|input| tester.test(&test.name, &input, || test.answer(prepared, self.spool))) {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            Err(error) => Ok(TestResult::unrun(&test.name, Verdict::JudgeError, error.to_string())),
            result => result,
        }
    }
}

/// Gives a test its points, and puts the reference's result beside it.
fn scored(group: &Group, result: TestResult, prepared: Prepared) -> TestResult {
    let earned = |output| group.worth.earned(Tally::of(output), group.tests.len());
    TestResult {
        score: earned(&result.validation),
        reference_score: prepared.reference.as_ref().map(earned),
        reference: prepared.reference,
        ..result
    }
}

/// A group's totals, without its tests. Their verdicts are added to `verdicts`.
fn add_up(
    group: &Group,
    tests: impl Iterator<Item = Result<TestResult, Error>>,
    verdicts: &mut Vec<Verdict>,
) -> Result<GroupResult, Error> {
    let (first, mut own, mut reference) = (verdicts.len(), Tally::default(), Some(Tally::default()));
    for test in tests {
        let test = test?;
        verdicts.push(test.verdict);
        own = own.and(&test.validation);
        reference = reference.zip(test.reference).map(|(tally, output)| tally.and(&output));
    }
    let earned = |tally: Tally| group.worth.earned(tally, group.tests.len());
    Ok(GroupResult {
        name: group.name.clone(),
        gate: group.gate,
        verdict: score::combined(verdicts[first..].iter().copied(), earned(own) > 0.0 && !group.gate),
        score: earned(own),
        max_score: group.worth.maximum(),
        reference_score: reference.map(earned),
        tests: Vec::new(),
    })
}
