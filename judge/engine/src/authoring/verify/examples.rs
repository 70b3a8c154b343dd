//! Each example submission does what is expected of it, and the time limit has a margin on both sides.

use super::{Candidate, ExampleResult, Verifier};
use crate::error::Error;
use crate::problem::{Example, Expectation, Kind, PreparedSuite, matches};
use crate::results::{Event, Judgement, TestResult, Verdict};
use crate::run::Audition;
use crate::units::show_time;

impl Verifier<'_, '_> {
    pub(super) fn check_examples(
        &self,
        suite: &PreparedSuite,
        candidates: &[Candidate],
    ) -> Result<(), Error> {
        let jury = self.jury;
        let problem = self.jury.problem;
        let shows_a_solution = |(example, entrant): &Candidate| entrant.is_ok() && example.is_lower_bound();
        if problem.kind == Kind::Package && !problem.examples.iter().any(Example::is_accepted) {
            self.fault("submissions", "there is no submission in submissions/accepted");
        } else if !candidates.iter().any(shows_a_solution) {
            self.warn("submissions", "no accepted example was run, so the time limit is unchecked");
        }
        let Some(timed) = self.time_examples(suite, candidates)? else { return Ok(()) };

        // Those that run into the time limit take longest, so they start first.
        let mut work: Vec<(usize, &Candidate, Option<Audition>)> = candidates
            .iter()
            .zip(timed)
            .enumerate()
            .map(|(place, (candidate, timed))| (place, candidate, timed))
            .collect();
        work.sort_by_key(|(_, (example, _), _)| example.is_lower_bound());
        (jury.listener)(Event::Stage("judging the examples", work.len()));
        let auditions = jury.workers.map(&work, |(_, (example, entrant), timed)| {
            let entrant = entrant.as_ref().ok().filter(|_| timed.is_none());
            let audition = entrant.map(|entrant| jury.audition(example, entrant, suite));
            (jury.listener)(Event::Judged);
            Ok(audition)
        })?;
        let mut all: Vec<_> = work.into_iter().zip(auditions).collect();
        all.sort_by_key(|((place, ..), _)| *place);
        for ((_, (example, entrant), timed), audition) in all {
            let mut result = ExampleResult { name: example.name.clone(), ..ExampleResult::default() };
            match (entrant, timed.map(Ok).or(audition)) {
                (Ok(entrant), Some(audition)) => {
                    if let Some(audition) = self.blame("submissions", audition)? {
                        result.is_as_expected =
                            self.review(example, &audition, jury.limits(entrant.language).cpu);
                        result.slowest = audition.tests().map(|test| test.cpu).max().unwrap_or_default();
                        (result.verdict, result.score) =
                            (Some(audition.judgement.verdict), audition.judgement.score);
                    }
                }
                (entrant, _) => {
                    (result.is_as_expected, result.skipped) = (true, entrant.as_ref().err().cloned())
                }
            }
            self.edit(|verification| verification.examples.push(result));
        }
        Ok(())
    }

    /// Infers the time limit if that is needed, and gives for each candidate the run that did so, if the limit would
    /// have changed nothing in it. `None` if there is no time limit.
    fn time_examples(
        &self,
        suite: &PreparedSuite,
        candidates: &[Candidate],
    ) -> Result<Option<Vec<Option<Audition>>>, Error> {
        let jury = self.jury;
        if !jury.lacks_time_limit() {
            return Ok(Some(candidates.iter().map(|_| None).collect()));
        }
        (jury.listener)(Event::Stage("inferring the time limit", candidates.len()));
        let timed = jury.workers.map(candidates, |(example, entrant)| {
            let entrant = entrant.as_ref().ok().filter(|_| example.is_lower_bound());
            entrant
                .map(|entrant| jury.time(example, entrant, suite))
                .transpose()
                .inspect(|_| (jury.listener)(Event::Judged))
        });
        let Some(timed) = self.blame("submissions", timed)? else { return Ok(None) };
        let pairs = candidates
            .iter()
            .zip(&timed)
            .filter_map(|((example, _), timed)| Some((*example, timed.as_ref()?)));
        if self.blame("time_limit", jury.infer_time_limit(suite, pairs))?.is_none() {
            return Ok(None);
        }
        let still_holds = |((example, entrant), timed): (&Candidate, Option<Audition>)| {
            let limits = jury.limits(entrant.as_ref().ok()?.language);
            let timed = timed?;
            let is_within = timed.tests().all(|test| test.cpu <= limits.cpu && test.wall <= limits.wall);
            let is_open = |demand: &Expectation| demand.is_upper_bound() || unmet(demand, &timed).is_some();
            let holds = is_within && !example.demands.iter().any(is_open);
            (holds || timed.judgement.verdict == Verdict::JudgeError).then_some(timed)
        };
        Ok(Some(candidates.iter().zip(timed).map(still_holds).collect()))
    }

    /// Notes the example's faults, and tells whether it has none.
    fn review(&self, example: &Example, audition: &Audition, limit: std::time::Duration) -> bool {
        let name = &example.name;
        let timing = self.jury.problem.timing;
        let shown = show_time(limit);
        if let Some(cause) = example.demands.iter().find_map(|demand| unmet(demand, audition)) {
            self.fault("submissions", format!("{name} {cause}"));
        } else if let Some(test) =
            audition.slowest(example).filter(|test| test.cpu.mul_f64(timing.accepted) > limit)
        {
            let time = show_time(test.cpu);
            let factor = timing.accepted;
            let cause = format!(
                "{name} takes {time} on {}; the time limit, {shown}, must be {factor} times that",
                test.name
            );
            self.fault("time_limit", cause);
        } else if example.demands.iter().any(Expectation::is_upper_bound) && !audition.is_far_too_slow {
            let time = show_time(audition.tests().map(|test| test.cpu).max().unwrap_or_default());
            let cause = format!(
                "{name} takes only {time}; it must take {} times the time limit, {shown}",
                timing.too_slow
            );
            self.fault("time_limit", cause);
        } else {
            return true;
        }
        false
    }
}

/// How the demand is not met, to follow the example's name.
fn unmet(demand: &Expectation, audition: &Audition) -> Option<String> {
    let Judgement { verdict, score, max_score, compilation, .. } = &audition.judgement;
    let tests = || audition.tests().filter(|test| demand.covers(&test.name));
    let account =
        |test: &TestResult| format!("{} on {}: {}", test.verdict, test.name, test.validation.message);
    let scope = demand.tests.as_ref().map_or(String::new(), |tests| format!(" of {tests}"));
    if *verdict == Verdict::CompileError {
        let is_meant = demand.verdict == Some(Verdict::CompileError);
        return (!is_meant).then(|| format!("does not compile:\n{}", compilation.log.trim_end()));
    } else if let Some(test) = audition.tests().find(|test| test.verdict == Verdict::JudgeError) {
        return Some(format!("gets {}", account(test)));
    } else if let Some(expected) = demand.verdict.filter(|expected| expected != verdict) {
        let first = tests().find(|test| test.verdict != Verdict::Accepted);
        return Some(format!(
            "is {verdict}, not {expected}{}",
            first.map_or(String::new(), |test| format!("; {}", account(test)))
        ));
    } else if let Some(test) = tests().find(|test| !demand.permitted.has(test.verdict)) {
        return Some(format!("may only get {}, but gets {}", demand.permitted, account(test)));
    } else if !tests().any(|test| demand.required.has(test.verdict)) {
        return Some(format!(
            "must get {} on some test{scope}, but never does; it is {verdict}",
            demand.required
        ));
    }
    let has_points = [Verdict::Accepted, Verdict::PartlyAccepted].contains(verdict);
    if demand.is_partial && (!has_points || max_score.is_some_and(|max| *score >= max - 1e-9)) {
        return Some(format!("must earn some points but not all; it is {verdict} with {score}"));
    }
    let says = |test: &TestResult, words: &String| {
        test.validation.explanation.iter().chain([&test.validation.message]).any(|said| said.contains(words))
    };
    if let Some(words) = demand.message.as_ref().filter(|words| !tests().any(|test| says(test, words))) {
        return Some(format!("must make the validator say {words:?} on some test{scope}, but never does"));
    }
    let (low, high) = demand.score?;
    let outside =
        scores(demand, audition).into_iter().find(|(_, score)| !(low - 1e-6..=high + 1e-6).contains(score));
    outside.map(|(name, score)| format!("scores {score}{name}, which is not from {low} to {high}"))
}

/// The scores that a demand concerns, each with its place: the total, or those of groups, or else of tests.
fn scores(demand: &Expectation, audition: &Audition) -> Vec<(String, f64)> {
    let judgement = &audition.judgement;
    let Some(glob) = demand.tests.as_ref().filter(|glob| *glob != "secret") else {
        return vec![(String::new(), judgement.score)];
    };
    let groups = judgement.groups.iter().filter(|group| matches(glob, &group.name));
    let mut scores: Vec<_> = groups.map(|group| (format!(" in {}", group.name), group.score)).collect();
    if scores.is_empty() {
        let tests = audition.tests().filter(|test| demand.covers(&test.name));
        scores.extend(tests.map(|test| (format!(" on {}", test.name), test.score)));
    }
    scores
}
