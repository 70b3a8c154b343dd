//! The way of one submission through the groups of tests, and its points.

use std::ops::Range;

use judge_sandbox::{Cancel, Limits};

use super::context::{Entrant, Jury};
use super::prepared_test::{Prepared, Test};
use super::test::Tester;
use crate::error::Error;
use crate::plugin::Validation;
use crate::problem::{PreparedSuite, ProgramId};
use crate::results::{
    Compilation, Event, Excerpt, GroupResult, Judgement, Listener, SpooledJudgement, TestResult, Tests,
    Verdict,
};
use crate::scoring::{Grade, Grades, Halt, Node, Walk, combined, overall};
use crate::spool::{Slot, Spool};
use crate::text;

/// Gives a test's result, without its points.
pub(crate) type Attempt<'a> = &'a (dyn Fn(&Test, &Prepared) -> Result<TestResult, Error> + Sync);

pub(crate) struct Round<'a, 'j> {
    pub(crate) jury: &'a Jury<'j>,
    pub(crate) suite: &'a PreparedSuite,
    pub(crate) language: &'a str,
    pub(crate) limits: Limits,
    /// Even tests that cannot change the result are run.
    pub(crate) runs_all: bool,
    pub(crate) listener: Listener<'a>,
}

/// The submission's results, each got when it is first asked for.
struct Running<'a, 'j> {
    round: &'a Round<'a, 'j>,
    attempt: Attempt<'a>,
    spool: &'a Spool,
    results: &'a mut [Option<(Slot, Grade)>],
}

/// The reference's results, as far as they are known.
struct Known<'a, 'j>(&'a Jury<'j>, &'a [Option<Grade>]);

impl Round<'_, '_> {
    /// Runs `entrant` on the tests.
    pub(crate) fn run(&self, entrant: &Entrant) -> Result<SpooledJudgement, Error> {
        self.run_until(entrant, &Cancel::default())
    }

    /// The same, but no test is begun once `abandon` is set.
    pub(crate) fn run_until(&self, entrant: &Entrant, abandon: &Cancel) -> Result<SpooledJudgement, Error> {
        let attempt = entrant.program.as_ref().map(|program| {
            let tester = Tester::new(self.jury, program, self.limits);
            move |test: &Test, prepared: &Prepared| match abandon.is_set() {
                true => Err(Error::Interrupted),
                false => tester.test(test, prepared, &self.suite.spool),
            }
        });
        self.judge(entrant.compilation.clone(), attempt.as_ref().map(|run| run as Attempt))
    }

    /// There is no `attempt` for a submission that does not compile.
    pub(crate) fn judge(
        &self,
        compilation: Compilation,
        attempt: Option<Attempt>,
    ) -> Result<SpooledJudgement, Error> {
        let root = &self.suite.scheme;
        let tests = &self.suite.tests;
        let spool = Spool::new()?;
        let mut results = vec![None; tests.len()];
        let mut walk = Walk::default();
        if let Some(attempt) = attempt {
            let mut running = Running { round: self, attempt, spool: &spool, results: &mut results };
            if self.runs_all {
                running.tests(0..tests.len(), false)?;
            }
            walk = Walk::through(root, &mut running)?;
        }

        let mut slots = Vec::with_capacity(tests.len());
        let mut verdicts = Vec::with_capacity(tests.len());
        for (place, result) in results.into_iter().enumerate() {
            let (slot, standing) = result.map_or_else(|| self.skip(place, walk.halt(place), &spool), Ok)?;
            slots.push(slot);
            verdicts.push(standing.verdict);
        }
        let (verdict, score) = match attempt {
            Some(_) => overall(root, walk.standing(root), &verdicts),
            None => (Verdict::CompileError, 0.0),
        };
        let reference_score = self.reference_scores()?;
        let group = |group: &&Node| {
            let score = walk.standing(group).score;
            GroupResult {
                name: group.name.clone(),
                gate: group.gate,
                verdict: combined(&verdicts[group.tests.clone()], score > 0.0 && !group.gate),
                score,
                max_score: group.maximum,
                reference_score: reference_score(group),
                tests: Vec::new(),
            }
        };
        let summary = Judgement {
            problem: self.jury.problem.id().to_owned(),
            language: self.language.to_owned(),
            isolation: self.jury.builder()?.runner.isolation(),
            limits: self.limits,
            verdict,
            score,
            max_score: root.maximum,
            reference_score: reference_score(root),
            minimizes: self.jury.problem.minimizes,
            compilation,
            groups: root.listed().iter().map(group).collect(),
        };
        let groups = root.listed().iter().map(|group| group.tests.clone()).collect();
        Ok(SpooledJudgement { summary, tests: Tests::Spooled(spool, slots), groups })
    }

    /// Gives the reference's score in any group, if it is known for all of its tests.
    fn reference_scores(&self) -> Result<impl Fn(&Node) -> Option<f64>, Error> {
        let known = |place: usize| {
            let (test, prepared) = self.suite.test(place)?;
            Ok(prepared.reference.map(|output| standing(test, Verdict::of(&output), &output)))
        };
        let known: Vec<Option<Grade>> =
            self.suite.scheme.tests.clone().map(known).collect::<Result<_, Error>>()?;
        let walk = match known.iter().any(Option::is_some) {
            true => Walk::through(&self.suite.scheme, &mut Known(self.jury, &known))?,
            false => Walk::default(),
        };
        Ok(move |group: &Node| {
            known[group.tests.clone()].iter().all(Option::is_some).then(|| walk.standing(group).score)
        })
    }

    fn skip(&self, place: usize, halt: Option<&Halt>, spool: &Spool) -> Result<(Slot, Grade), Error> {
        let name = |place: &usize| &self.suite.tests[*place].name;
        let reason = match halt {
            Some(Halt::Failed(test, true)) => format!("{} failed, and the gate must be passed", name(test)),
            Some(Halt::Failed(test, false)) => format!("{} failed, which decides its group", name(test)),
            Some(Halt::Requires(group)) => format!("the group {group} must be passed first"),
            None => "it does not compile".to_owned(),
        };
        let (test, prepared) = self.suite.test(place)?;
        let skipped = TestResult::unrun(&test.name, Verdict::Skipped, format!("not run: {reason}"));
        let result = TestResult { score: 0.0, ..self.completed(test, skipped, prepared)? };
        Ok((spool.put(&result)?, Grade::UNRUN))
    }

    /// Gives a test its points, and puts its data and the reference's result beside it.
    fn completed(
        &self,
        test: &Test,
        mut result: TestResult,
        prepared: Prepared,
    ) -> Result<TestResult, Error> {
        if result.output.is_some() {
            result.input = Some(Excerpt::of(&test.input(self.jury, &prepared, &self.suite.spool)?));
            result.answer =
                test.answer(&prepared, &self.suite.spool)?.map(|answer| Excerpt::of(&text::clean(answer)));
        }
        let worth = test.case.worth;
        Ok(TestResult {
            hidden: test.hidden,
            score: worth.earned(&result.validation),
            max_score: worth.maximum(),
            reference_score: prepared.reference.as_ref().map(|output| worth.earned(output)),
            reference: prepared.reference,
            ..result
        })
    }
}

fn standing(test: &Test, verdict: Verdict, output: &Validation) -> Grade {
    Grade { verdict, score: test.case.worth.units(output) }
}

impl Grades for Running<'_, '_> {
    fn tests(&mut self, tests: Range<usize>, stops: bool) -> Result<Vec<Grade>, Error> {
        let Self { round, attempt, spool, .. } = *self;
        let run = |&place: &usize| {
            if let Some(earlier) = self.results[place] {
                return Ok(earlier);
            }
            let (test, prepared) = round.suite.test(place)?;
            let result = round.completed(test, attempt(test, &prepared)?, prepared)?;
            (round.listener)(Event::Tested(&result));
            Ok((spool.put(&result)?, standing(test, result.verdict, &result.validation)))
        };
        let places: Vec<usize> = tests.clone().collect();
        let ran = round.jury.workers.map_until(&places, run, |(_, test)| stops && !test.has_passed())?;
        self.results[tests].iter_mut().zip(&ran).for_each(|(place, &result)| *place = Some(result));
        Ok(ran.into_iter().map(|(_, standing)| standing).collect())
    }

    fn grade(&self, grader: ProgramId, arguments: &[String], parts: &[Grade]) -> Result<Grade, Error> {
        self.round.jury.grade(grader, arguments, parts)
    }
}

impl Grades for Known<'_, '_> {
    fn tests(&mut self, tests: Range<usize>, _stops: bool) -> Result<Vec<Grade>, Error> {
        let unknown = Grade { verdict: Verdict::Accepted, score: 0.0 };
        Ok(self.1[tests].iter().map(|test| test.unwrap_or(unknown)).collect())
    }

    fn grade(&self, grader: ProgramId, arguments: &[String], parts: &[Grade]) -> Result<Grade, Error> {
        self.0.grade(grader, arguments, parts)
    }
}
