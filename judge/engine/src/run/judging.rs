//! Takes one submission through the groups of tests, and adds up its points.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::compile::Compiled;
use super::context::Context;
use super::prepared_suite::{PreparedSuite, PreparedTest};
use super::test_runner::TestRunner;
use crate::config::Language;
use crate::error::Result;
use crate::plugin::Validation;
use crate::problem::{Action, ProgramId, Test};
use crate::results::{
    Compilation, Event, Excerpt, GroupResult, Judgement, Listener, SpooledJudgement, TestResult, Tests,
    Verdict,
};
use crate::scoring::{Grade, Halt, Node, Walk, combined, overall};
use crate::spool::{Slot, Spool};
use crate::text;
use crate::validator::run_grader;

/// It gives a test's result, without the points.
pub(super) type ResultSource<'a> = &'a (dyn Fn(&PreparedTest) -> Result<TestResult> + Sync);

pub(crate) struct Judging<'a, 'c> {
    pub(crate) context: &'a Context<'c>,
    pub(crate) suite: &'a PreparedSuite,
    /// Whether even the tests that cannot change the result are run.
    pub(crate) runs_all: bool,
    pub(crate) listener: Listener<'a>,
}

impl<'a, 'c> Judging<'a, 'c> {
    /// It follows the options, and reports no progress.
    pub(crate) fn new(context: &'a Context<'c>, suite: &'a PreparedSuite) -> Self {
        Self { context, suite, runs_all: context.options.all_tests, listener: &|_| {} }
    }

    pub(crate) fn run(&self, compiled: &Compiled) -> Result<SpooledJudgement> {
        self.run_with(compiled, |runner, test| runner.run(test))
    }

    /// Calls `run` for each test that is needed. It may change the runner's limits, or get the result elsewhere.
    pub(crate) fn run_with(
        &self,
        compiled: &Compiled,
        run: impl Fn(TestRunner, &PreparedTest) -> Result<TestResult> + Sync,
    ) -> Result<SpooledJudgement> {
        let compilation = compiled.compilation.clone();
        match compiled.runner(self.context) {
            Some(runner) => self.score(compiled.language, compilation, Some(&|test| run(runner, test))),
            None => self.score(compiled.language, compilation, None),
        }
    }

    /// A submission that does not compile has no `source` of results.
    pub(super) fn score(
        &self,
        language: &Language,
        compilation: Compilation,
        source: Option<ResultSource>,
    ) -> Result<SpooledJudgement> {
        let Self { context, suite, .. } = *self;
        let root = &suite.scheme;
        let spool = Spool::new()?;
        let mut results = vec![None; suite.tests.len()];
        let mut walk = Walk::default();
        if let Some(source) = source {
            let earlier = Mutex::default();
            let source = &|test: &PreparedTest| run_once(test, source, &earlier, &spool);
            let mut run =
                |tests: Range<usize>, stops: bool| self.run_tests(tests, stops, source, &spool, &mut results);
            if self.runs_all {
                run(0..suite.tests.len(), false)?;
            }
            walk = self.walk(&mut run)?;
        }

        let mut slots = Vec::with_capacity(results.len());
        let mut verdicts = Vec::with_capacity(results.len());
        for (index, result) in results.into_iter().enumerate() {
            let (slot, grade) = result.map_or_else(|| self.skip(index, walk.halt(index), &spool), Ok)?;
            slots.push(slot);
            verdicts.push(grade.verdict);
        }
        let (verdict, score) = match source {
            Some(_) => overall(root, walk.grade(root), &verdicts),
            None => (Verdict::CompileError, 0.0),
        };
        let lowered = |verdict: Verdict, score: f64, group: &Node| {
            let lacks_points = group.maximum.is_some_and(|maximum| score < maximum - 1e-9);
            let is_partial = verdict == Verdict::Accepted && lacks_points;
            if is_partial && context.problem.validation.needs_full_marks {
                Verdict::PartlyAccepted
            } else {
                verdict
            }
        };
        let reference_score = self.reference_scores()?;
        let group = |group: &&Node| {
            let score = walk.grade(group).score;
            let verdict = combined(&verdicts[group.tests.clone()], score > 0.0 && !group.gate);
            GroupResult {
                name: group.name.clone(),
                gate: group.gate,
                verdict: lowered(verdict, score, group),
                score,
                max_score: group.maximum,
                reference_score: reference_score(group),
                tests: Vec::new(),
            }
        };
        let summary = Judgement {
            problem: context.problem.id().to_owned(),
            language: language.id.clone(),
            isolation: context.programs.builder()?.runner.isolation(),
            limits: context.limits(Some(language)),
            verdict: lowered(verdict, score, root),
            score,
            max_score: root.maximum,
            reference_score: reference_score(root),
            minimizes: context.problem.minimizes,
            compilation,
            groups: root.listed().iter().map(group).collect(),
        };
        let groups = root.listed().iter().map(|group| group.tests.clone()).collect();
        Ok(SpooledJudgement { summary, tests: Tests::Spooled(spool, slots), groups })
    }

    fn walk(&self, tests: &mut dyn FnMut(Range<usize>, bool) -> Result<Vec<Grade>>) -> Result<Walk<'a>> {
        let grader = |id: ProgramId, arguments: &[String], parts: &[Grade]| {
            run_grader(self.context.programs.get(id)?, arguments, parts)
        };
        Walk::through(&self.suite.scheme, tests, &grader)
    }

    /// Runs those of the `tests` that have no result yet. If it `stops`, it ends with the first that fails.
    fn run_tests(
        &self,
        tests: Range<usize>,
        stops: bool,
        source: ResultSource,
        spool: &Spool,
        results: &mut [Option<(Slot, Grade)>],
    ) -> Result<Vec<Grade>> {
        let run = |&index: &usize| {
            if let Some(earlier) = results[index] {
                return Ok(earlier);
            }
            let test = self.suite.get(index)?;
            let result = completed(&test, source(&test)?)?;
            (self.listener)(Event::Tested(&result));
            Ok((spool.put(&result)?, grade(&test, result.verdict, &result.validation)))
        };
        let indices = Vec::from_iter(tests.clone());
        let ran = self.context.workers.map_until(&indices, run, |(_, grade)| stops && !grade.has_passed())?;
        results[tests].iter_mut().zip(&ran).for_each(|(stored, &result)| *stored = Some(result));
        Ok(ran.into_iter().map(|(_, grade)| grade).collect())
    }

    /// Returns a function that gives the reference's score in a group, if that is known for all of its tests.
    pub(super) fn reference_scores(&self) -> Result<impl Fn(&Node) -> Option<f64>> {
        let of_test = |test: PreparedTest| {
            test.facts.reference.as_ref().map(|validation| grade(&test, Verdict::of(validation), validation))
        };
        let known: Vec<Option<Grade>> =
            self.suite.iter().map(|test| test.map(of_test)).collect::<Result<_, _>>()?;
        let unknown = Grade { verdict: Verdict::Accepted, score: 0.0 };
        let mut grades =
            |tests: Range<usize>, _| Ok(known[tests].iter().map(|test| test.unwrap_or(unknown)).collect());
        let walk = if known.iter().any(Option::is_some) { self.walk(&mut grades)? } else { Walk::default() };
        Ok(move |group: &Node| {
            known[group.tests.clone()].iter().all(Option::is_some).then(|| walk.grade(group).score)
        })
    }

    fn skip(&self, index: usize, halt: Option<&Halt>, spool: &Spool) -> Result<(Slot, Grade)> {
        let name = |index: &usize| &self.suite.tests[*index].name;
        let reason = match halt {
            Some(Halt::GateFailed(test)) => format!("{} failed, and the gate must be passed", name(test)),
            Some(Halt::TestFailed(test)) => format!("{} failed, which decides its group", name(test)),
            Some(Halt::Requires(group)) => format!("the group {group} must be passed first"),
            None => "it does not compile".to_owned(),
        };
        let test = self.suite.get(index)?;
        let skipped = TestResult::unrun(&test.name, Verdict::Skipped, format!("not run: {reason}"));
        let result = TestResult { score: 0.0, ..completed(&test, skipped)? };
        Ok((spool.put(&result)?, Grade::UNRUN))
    }
}

/// A test that is in several groups is run in the first that needs it. `earlier` has those results by its identity.
fn run_once(
    test: &PreparedTest,
    source: ResultSource,
    earlier: &Mutex<HashMap<usize, Slot>>,
    spool: &Spool,
) -> Result<TestResult> {
    let Some(identity) = test.identity() else { return source(test) };
    let earlier = || earlier.lock().unwrap_or_else(PoisonError::into_inner);
    let known = earlier().get(&identity).copied();
    if let Some(slot) = known {
        return Ok(TestResult { name: test.name.clone(), ..spool.get(slot)? });
    }
    let result = source(test)?;
    earlier().insert(identity, spool.put(&result)?);
    Ok(result)
}

/// Gives a result its points, and adds the test's data and the reference's result.
fn completed(test: &PreparedTest, mut result: TestResult) -> Result<TestResult> {
    if result.output.is_some() && matches!(test.settings.action, Action::Program) {
        result.input = Some(Excerpt::of(&test.input()?));
        result.answer = test.answer()?.map(|answer| Excerpt::of(&text::clean(answer)));
    }
    let has_failed = ![Verdict::Accepted, Verdict::Skipped, Verdict::JudgeError].contains(&result.verdict);
    let worth = test.settings.worth;
    let reference = test.facts.reference.clone();
    Ok(TestResult {
        hidden: test.hidden,
        kind: test.settings.action.kind(),
        title: test.settings.title.clone(),
        hint: test.settings.hint.clone().filter(|_| has_failed),
        score: worth.earned(&result.validation),
        max_score: worth.maximum(),
        reference_score: reference.as_ref().map(|validation| worth.earned(validation)),
        reference,
        ..result
    })
}

fn grade(test: &Test, verdict: Verdict, validation: &Validation) -> Grade {
    Grade { verdict, score: test.settings.worth.units(validation) }
}
