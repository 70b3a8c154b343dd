//! Compiles a submission's program. Of several that could be meant, it takes the one that does best on the samples.

use super::context::{Entrant, Jury};
use super::prepared_test::Solving;
use super::test::Tester;
use crate::build::{Compiler, Runnable};
use crate::config::Language;
use crate::error::Error;
use crate::format::Scoring;
use crate::problem::{PreparedSuite, Suite};
use crate::results::{Listener, Verdict};
use crate::submission::{Candidate, MOST_TRIED, Signs, Submission};

const MOST_SAMPLES: usize = 5;

/// How a candidate has done. The greater is the better.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Merit {
    passed: usize,
    /// Where the validator scores outputs, what those earned.
    score: f64,
    /// A harness that does not fit a whole program is no reason to prefer it.
    fits: bool,
    signs: Signs,
}

/// A candidate that has been through its compiler.
struct Tried<'s, 'w> {
    candidate: &'s Candidate<'w>,
    entrant: Entrant<'w>,
    merit: Merit,
}

impl Jury<'_> {
    pub(crate) fn enter<'w>(
        &'w self,
        submission: &Submission<'w>,
        listener: Listener<'w>,
    ) -> Result<Entrant<'w>, Error> {
        if !submission.is_undecided() {
            return self.enter_with(submission, None, listener);
        }
        let mut samples = Suite::select(self.problem, &self.options.tests)?;
        samples.tests.retain(|test| !test.hidden);
        samples.tests.truncate(MOST_SAMPLES);
        let samples =
            samples.prepare(self, &|_| {}, |test, spool| test.prepare(self, Solving::IfNeeded, spool))?;
        self.enter_with(submission, Some(&samples), listener)
    }

    /// The same, with the samples of this `suite`. No hidden test is run.
    pub(crate) fn enter_with<'w>(
        &'w self,
        submission: &Submission<'w>,
        suite: Option<&PreparedSuite>,
        listener: Listener<'w>,
    ) -> Result<Entrant<'w>, Error> {
        let (mut entrant, reason) = match suite {
            Some(suite) if submission.is_undecided() => self.choose(submission, suite, listener)?,
            _ => (self.compile(submission.likeliest()?, listener)?, submission.reason.clone()),
        };
        if entrant.program.is_none() {
            self.compiler_for(entrant.language, listener)?.compile_probe()?;
        }
        entrant.compilation.reason = reason;
        entrant.compilation.left_out = submission.left_out.iter().take(20).cloned().collect();
        Ok(entrant)
    }

    /// Gives the best candidate, and the reason for it.
    fn choose<'w>(
        &'w self,
        submission: &Submission<'w>,
        suite: &PreparedSuite,
        listener: Listener<'w>,
    ) -> Result<(Entrant<'w>, Option<String>), Error> {
        let samples = suite.samples(MOST_SAMPLES);
        let (candidates, untried) =
            submission.candidates.split_at(submission.candidates.len().min(MOST_TRIED));
        let mut tried = self.try_all(candidates, suite, &samples, listener)?;
        let best = tried[0].merit;
        let equals: Vec<&Candidate> =
            tried.iter().filter(|one| one.merit == best).map(|one| one.candidate).collect();
        // If nothing compiles, the mark is the same whichever is meant, and the compiler has more to tell.
        if untried.is_empty() && equals.len() > 1 && tried.iter().all(|one| one.entrant.program.is_none()) {
            let reason = format!("none of its {} programs compiles", tried.len());
            return Ok((tried.swap_remove(0).entrant, Some(reason)));
        }

        // While no sample is passed, an untried candidate with the same signs is as likely as the best.
        let as_likely = untried.iter().filter(|other| best.passed == 0 && other.signs == best.signs);
        let tied: Vec<&Candidate> = equals.into_iter().chain(as_likely).collect();
        if tied.len() > 1 {
            let remark = match best.passed {
                _ if samples.is_empty() => ", and the problem has no samples to tell them apart".to_owned(),
                0 if untried.is_empty() => ", and none passes a sample".to_owned(),
                0 => format!(", and none of the first {MOST_TRIED} passes a sample"),
                _ => ", which do equally well on the samples".to_owned(),
            };
            return Err(submission.tie(&tied, &remark));
        }
        let reason = reason_for_first(&tried, &submission.candidates, samples.len());
        Ok((tried.swap_remove(0).entrant, reason.or(submission.reason.clone())))
    }

    /// Tries the candidates until none of the rest can win. It gives at least one, and the best first.
    fn try_all<'s, 'w>(
        &'w self,
        candidates: &'s [Candidate<'w>],
        suite: &PreparedSuite,
        samples: &[usize],
        listener: Listener<'w>,
    ) -> Result<Vec<Tried<'s, 'w>>, Error> {
        let mut tried: Vec<Tried> = Vec::new();
        let mut first_error = None;
        for (place, candidate) in candidates.iter().enumerate() {
            let is_beaten = |other: &Tried| {
                other.merit.passed == samples.len() && other.merit.fits && other.merit.signs > candidate.signs
            };
            // The last needs no samples to win over those that do not fit.
            let is_alone = place + 1 == candidates.len()
                && first_error.is_none()
                && tried.iter().all(|other| !other.merit.fits);
            if tried.iter().any(is_beaten) {
                break;
            }
            match self.try_on(candidate, suite, if is_alone { &[] } else { samples }, listener) {
                Ok(one) => tried.push(one),
                Err(Error::Interrupted) => return Err(Error::Interrupted),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        tried.sort_by(|a, b| b.merit.partial_cmp(&a.merit).unwrap_or(std::cmp::Ordering::Equal));
        // A candidate that the judge could not try may be the right one, unless another is seen to be.
        let is_settled = tried.first().is_some_and(|best| best.merit.passed >= samples.len().max(1));
        match first_error {
            Some(error) if !is_settled => Err(error),
            _ => Ok(tried),
        }
    }

    fn try_on<'s, 'w>(
        &'w self,
        candidate: &'s Candidate<'w>,
        suite: &PreparedSuite,
        samples: &[usize],
        listener: Listener<'w>,
    ) -> Result<Tried<'s, 'w>, Error> {
        let entrant = self.compile(candidate, listener)?;
        let fits = entrant.program.is_some() || !(candidate.signs.has_harness && candidate.has_main);
        let mut merit = Merit { passed: 0, score: 0.0, fits, signs: candidate.signs };
        let Some(program) = &entrant.program else { return Ok(Tried { candidate, entrant, merit }) };
        for &place in samples {
            let (test, prepared) = suite.test(place)?;
            let result = Tester::new(self, program, self.limits(entrant.language)).test(
                test,
                &prepared,
                &suite.spool,
            )?;
            match result.verdict {
                Verdict::Accepted => merit.passed += 1,
                Verdict::JudgeError => {
                    return Err(Error::Failed(format!("test {}: {}", test.name, result.validation.message)));
                }
                // A program that waits for something else would use up the time limit on each.
                Verdict::TimeLimit if merit.passed == 0 => break,
                _ => {}
            }
            if self.problem.scoring == Scoring::Sum {
                merit.score +=
                    if self.problem.minimizes { -result.validation.score } else { result.validation.score };
            }
        }
        Ok(Tried { candidate, entrant, merit })
    }

    fn compile<'w>(
        &'w self,
        candidate: &Candidate<'w>,
        listener: Listener<'w>,
    ) -> Result<Entrant<'w>, Error> {
        let compiler = self.compiler_for(candidate.language, listener)?;
        let (compilation, executable) = compiler.compile_unchecked(&candidate.layouts)?;
        let program = executable.map(|executable| Runnable::new(compiler, self.settled(executable)));
        Ok(Entrant { language: candidate.language, compilation, program })
    }

    fn compiler_for<'w>(
        &'w self,
        language: &Language,
        listener: Listener<'w>,
    ) -> Result<Compiler<'w>, Error> {
        self.builder()?.compiler(language, self.limits(language), listener)
    }
}

/// Why the first of `tried` was taken. It needs no reason if all the candidates start in the same file.
fn reason_for_first(tried: &[Tried], candidates: &[Candidate], samples: usize) -> Option<String> {
    let best = tried[0].merit;
    let is_other = |candidate: &Candidate| candidate.entry() != tried[0].candidate.entry();
    let next = candidates.iter().find(|candidate| is_other(candidate))?;
    Some(match tried.iter().find(|one| is_other(one.candidate)) {
        Some(rival) if rival.merit.passed < best.passed => {
            format!("it passes {} of {samples} samples, and no other program as many", best.passed)
        }
        Some(rival) if rival.merit.score < best.score => "it scores best on the samples".to_owned(),
        rival => {
            let other = rival.map_or(next, |rival| rival.candidate);
            format!("no other does better on the samples, and {}", best.signs.advantage(other))
        }
    })
}
