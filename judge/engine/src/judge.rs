//! Judges one submission: compile, prepare the tests, run, validate, score.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use bytesize::ByteSize;
use judge_sandbox::{Isolation, Limits, Runner};

use crate::compile::{Compiler, Program};
use crate::parallel::Workers;
use crate::settings::LimitChanges;
use crate::submission::Submission;
use crate::suite::{Group, Prepared, Suite, Test};
use crate::toolchain::Toolchain;
use crate::{
    Cancel, Config, Error, Event, GroupResult, Judgement, Listener, Problem, Selection, TestResult,
    Validation, Verdict, score, text, verdict,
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
    let suite = Suite::select(problem, &options.tests)?;
    let submission = Submission::read(submission, config, problem, options)?;
    let workers = Workers::new(options.jobs, &options.cancel);
    let changes = LimitChanges { time: options.time_limit, memory: options.memory_limit, output: None };
    let mut limits = changes.applied_to(problem.limits(config));
    // Tests that share a core each take that much longer by the clock.
    limits.wall *= workers.crowding(suite.test_count());

    let runner = Runner::new(Isolation::None, options.cancel.clone())?;
    let toolchain = Toolchain::find(submission.language, &runner, config.compile_limits)?;
    listener(Event::Compiling(submission.language.name()));
    let compiler = Compiler {
        runner: &runner,
        toolchain: &toolchain,
        limits: config.compile_limits,
        run_limits: limits,
    };
    let (compilation, program) = compiler.compile(&submission, problem)?;

    // Every input is checked before any is run, so that bad data is an error and never a verdict.
    listener(Event::Preparing(suite.test_count()));
    let prepare = |test: &Test| {
        let prepared = match program {
            None if test.is_generated() => Prepared::default(),
            _ => test.prepare(problem, program.is_some() && !options.skip_reference)?,
        };
        listener(Event::Prepared);
        Ok(prepared)
    };
    let prepared: Vec<_> =
        suite.groups.iter().map(|group| workers.map(&group.tests, prepare)).collect::<Result<_, _>>()?;

    listener(Event::Running(suite.test_count()));
    let mut groups = Vec::new();
    let mut tester = program
        .as_ref()
        .map(|program| Tester { problem, program, limits, listener })
        .ok_or("it does not compile".to_owned());
    for (group, prepared) in suite.groups.iter().zip(prepared) {
        let mut results = Vec::new();
        if let Ok(running) = &tester {
            let tests: Vec<_> = group.tests.iter().zip(&prepared).collect();
            let shuts_gate = |result: &TestResult| group.gate && result.verdict != Verdict::Accepted;
            results = workers.map_until(
                &tests,
                |(test, prepared)| running.test(group, test, prepared),
                shuts_gate,
            )?;
            if let Some(failed) = results.last().filter(|result| shuts_gate(result)) {
                tester = Err(format!("{} failed, and the gate must be passed", failed.name));
            }
        }
        if let Err(reason) = &tester {
            let skipped =
                |test: &Test| TestResult::unrun(&test.name, Verdict::Skipped, format!("not run: {reason}"));
            results.extend(group.tests[results.len()..].iter().map(skipped));
        }
        groups.push(group_result(group, results, prepared));
    }

    let (verdict, score) =
        if program.is_some() { score::overall(&groups) } else { (Verdict::CompileError, 0.0) };
    Ok(Judgement {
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
    })
}

/// Adds up a group, and puts the reference's result beside each test's.
fn group_result(group: &Group, mut tests: Vec<TestResult>, prepared: Vec<Prepared>) -> GroupResult {
    let count = tests.len();
    for (test, prepared) in tests.iter_mut().zip(prepared) {
        test.reference_score =
            prepared.reference.as_ref().map(|reference| group.worth.earned([reference], count));
        test.reference = prepared.reference;
    }
    let score = group.worth.earned(tests.iter().map(|test| &test.validation), count);
    let references: Option<Vec<&Validation>> = tests.iter().map(|test| test.reference.as_ref()).collect();
    GroupResult {
        name: group.name.clone(),
        gate: group.gate,
        verdict: score::combined(tests.iter().map(|test| test.verdict), score > 0.0 && !group.gate),
        score,
        max_score: group.worth.maximum(),
        reference_score: references.map(|references| group.worth.earned(references, count)),
        tests,
    }
}

struct Tester<'a> {
    problem: &'a Problem,
    program: &'a Program<'a>,
    limits: Limits,
    listener: Listener<'a>,
}

impl Tester<'_> {
    /// Runs one test. Whatever goes wrong on the judge's side is `JE`, so that the other tests still run.
    fn test(&self, group: &Group, test: &Test, prepared: &Prepared) -> Result<TestResult, Error> {
        let mut result = match self.run(test, prepared) {
            Ok(result) => result,
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => TestResult::unrun(&test.name, Verdict::JudgeError, error.to_string()),
        };
        result.score = group.worth.earned([&result.validation], group.tests.len());
        (self.listener)(Event::Tested(&result));
        Ok(result)
    }

    fn run(&self, test: &Test, prepared: &Prepared) -> Result<TestResult, Error> {
        let input = test.input(self.problem, prepared)?;
        let outcome = self.program.run(&input)?;
        let stderr = self.program.last_words(&outcome);
        let was_refused_memory = self.program.was_refused_memory(&outcome);
        let (verdict, validation) =
            match verdict::failure(outcome.ending, outcome.cpu, &self.limits, was_refused_memory) {
                Some((verdict, message)) => (verdict, Validation { message, ..Validation::default() }),
                None => {
                    let (answer, output) = (test.answer(prepared)?, text::clean(outcome.stdout));
                    let validation = self.problem.validator.validate(&input, answer.as_deref(), &output);
                    let validation = validation.map_err(|fault| fault.about("the validator"))?;
                    (Verdict::of(&validation), validation)
                }
            };
        Ok(TestResult {
            cpu: outcome.cpu,
            wall: outcome.wall,
            memory: outcome.memory,
            validation,
            stderr: if verdict == Verdict::Accepted { String::new() } else { stderr },
            ..TestResult::unrun(&test.name, verdict, String::new())
        })
    }
}
