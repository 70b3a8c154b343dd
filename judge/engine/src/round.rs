//! The way of one submission through the groups of tests, and its points.

use crate::parallel::Workers;
use crate::score::Tally;
use crate::spool::{Slot, Spool};
use crate::suite::{Group, Prepared, ReadySuite, Test};
use crate::workshop::Workshop;
use crate::{
    Compilation, Error, Event, Excerpt, GroupResult, Judgement, Listener, Problem, SpooledJudgement,
    TestResult, Verdict, score,
};

/// Gives a test's result, without its points.
pub(crate) type Attempt<'a> = &'a (dyn Fn(&Test, &Prepared) -> Result<TestResult, Error> + Sync);

pub(crate) struct Round<'a, 'w> {
    pub(crate) problem: &'a Problem,
    pub(crate) workshop: &'a Workshop<'w>,
    pub(crate) suite: &'a ReadySuite,
    pub(crate) workers: &'a Workers<'a>,
    pub(crate) listener: Listener<'a>,
}

impl Round<'_, '_> {
    /// There is no `attempt` for a submission that does not compile.
    pub(crate) fn judge(
        &self,
        language: &str,
        compilation: Compilation,
        attempt: Option<Attempt>,
    ) -> Result<SpooledJudgement, Error> {
        let (spool, mut next) = (Spool::new()?, attempt.ok_or("it does not compile".to_owned()));
        let (mut groups, mut verdicts, mut slots) = (Vec::new(), Vec::new(), Vec::new());
        for (group, prepared) in self.suite.groups() {
            let results = self.run(group, prepared, &mut next, &spool)?;
            groups.push(add_up(group, results.iter().map(|&slot| spool.get(slot)), &mut verdicts)?);
            slots.push(results);
        }
        let (verdict, score) = match attempt {
            Some(_) => score::overall(&groups, verdicts.iter().copied()),
            None => (Verdict::CompileError, 0.0),
        };
        let summary = Judgement {
            problem: self.problem.id().to_owned(),
            language: language.to_owned(),
            isolation: self.workshop.runner.isolation(),
            limits: self.workshop.limits,
            verdict,
            score,
            max_score: groups.iter().map(|group| group.max_score).sum(),
            reference_score: groups.iter().map(|group| group.reference_score).sum(),
            compilation,
            groups,
        };
        Ok(SpooledJudgement { summary, spool, slots })
    }

    /// The result of each of the group's tests, whether it is run or skipped. `next` is the way to run a test,
    /// or else why no more are run.
    fn run(
        &self,
        group: &Group,
        prepared: &[Slot],
        next: &mut Result<Attempt, String>,
        spool: &Spool,
    ) -> Result<Vec<Slot>, Error> {
        let tests: Vec<(&Test, &Slot)> = group.tests.iter().zip(prepared).collect();
        let mut results = Vec::new();
        if let Ok(attempt) = *next {
            let shuts_gate = |&(_, verdict): &(Slot, Verdict)| group.gate && verdict != Verdict::Accepted;
            let test = |&(test, &prepared): &(&Test, &Slot)| {
                let prepared = self.suite.spool.get(prepared)?;
                let result = self.completed(group, test, attempt(test, &prepared)?, prepared)?;
                (self.listener)(Event::Tested(&result));
                Ok((spool.put(&result)?, result.verdict))
            };
            let ran = self.workers.map_until(&tests, test, shuts_gate)?;
            if ran.last().is_some_and(shuts_gate) {
                let failed = &group.tests[ran.len() - 1].name;
                *next = Err(format!("{failed} failed, and the gate must be passed"));
            }
            results = ran.into_iter().map(|(slot, _)| slot).collect();
        }
        if let Err(reason) = next {
            for &(test, &prepared) in &tests[results.len()..] {
                let skipped = TestResult::unrun(&test.name, Verdict::Skipped, format!("not run: {reason}"));
                let prepared = self.suite.spool.get(prepared)?;
                results.push(spool.put(&self.completed(group, test, skipped, prepared)?)?);
            }
        }
        Ok(results)
    }

    /// Gives a test its points, and puts its data and the reference's result beside it.
    fn completed(
        &self,
        group: &Group,
        test: &Test,
        mut result: TestResult,
        prepared: Prepared,
    ) -> Result<TestResult, Error> {
        if result.output.is_some() {
            result.input = Some(Excerpt::of(&test.input(self.problem, &prepared, &self.suite.spool)?));
            result.answer = test.answer(&prepared, &self.suite.spool)?.as_deref().map(Excerpt::of);
        }
        let earned = |output| group.worth.earned(Tally::of(output), group.tests.len());
        Ok(TestResult {
            hidden: test.hidden,
            score: earned(&result.validation),
            max_score: group.worth.maximum().map(|points| points / group.tests.len() as f64),
            reference_score: prepared.reference.as_ref().map(earned),
            reference: prepared.reference,
            ..result
        })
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
