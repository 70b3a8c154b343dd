//! What a problem does with no submission to run: make an input, admit it, solve it, and check an output.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use judge_sandbox::Ending;

use super::context::{Jury, TestData};
use super::prepared_test::Test;
use crate::build::BuiltProgram;
use crate::config::{LimitChanges, Options};
use crate::error::Error;
use crate::plugin::{Fault, Solver, Validation};
use crate::problem::{
    Checker, Implementation, Kind, Origin, Plan, Problem, ProgramId, Recipe, Role, TestSettings,
};
use crate::results::Verdict;
use crate::scoring::Grade;
use crate::text::{self, DATA_LIMIT, Document};
use crate::units::show_size;

/// The result of checking one output.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Check {
    /// `AC`, `WA`, `OLE` for an output too large to read, or `JE` if the validator's program breaks down.
    pub verdict: Verdict,
    /// What the validator found.
    pub validation: Validation,
    /// What it found in the answer, if one was given.
    pub reference: Option<Validation>,
}

/// The reference's answer to one input.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Solution {
    /// The text of an answer file.
    pub answer: Vec<u8>,
    /// What the validator says of it.
    pub validation: Validation,
}

/// [`Jury::check`] with the built-in config.
pub fn check(
    problem: &Problem,
    input: &Document,
    output: &Document,
    answer: Option<&Document>,
) -> Result<Check, Error> {
    Jury::new(None, problem, &Options::default(), &|_| {}).check(input, output, answer)
}

/// [`Jury::solve`] with the built-in config.
pub fn solve(problem: &Problem, input: &Document, time_limit: Option<Duration>) -> Result<Solution, Error> {
    Jury::new(None, problem, &Options::default(), &|_| {}).solve(input, time_limit)
}

impl Jury<'_> {
    /// Validates `output`. A malformed input or a wrong `answer` is an error. Where an answer is needed and none
    /// is given, it is that of the problem's test in the same file, or else the reference's.
    pub fn check(
        &self,
        input: &Document,
        output: &Document,
        answer: Option<&Document>,
    ) -> Result<Check, Error> {
        self.expect_outputs()?;
        let (clean, own) = self.outside_input(input)?;
        let sample = TestData { input: &clean, answer: None, case: self.case_of(own.as_ref()) };
        let reference = answer.map(|answer| self.review_answer(sample, answer)).transpose()?.flatten();
        let unchecked = |verdict: Verdict, message: String| {
            Ok(Check {
                verdict,
                validation: Validation { message, ..Validation::default() },
                reference: reference.clone(),
            })
        };
        let Ok(output) = output.bytes() else {
            let message =
                format!("the output is larger than the {} that can be checked", show_size(DATA_LIMIT));
            return unchecked(Verdict::OutputLimit, message);
        };
        let is_missing = answer.is_none() && self.problem.needs_answers;
        let found = is_missing.then(|| self.find_answer(sample, own.as_ref(), input.name())).transpose()?;
        let answer = answer.map(Document::bytes).transpose()?.or(found.as_deref());
        // An editor may have added a mark or CRLF to a saved output. Line ends count only in an exact comparison.
        let output = match (&self.problem.checker, answer) {
            (Checker::Matching, Some(answer)) if answer == output => output.into(),
            (Checker::Matching, _) if sample.case.matching.keeps_spaces => text::unmarked(output),
            _ => text::cleaned(output),
        };
        match self.validate(TestData { answer, ..sample }, &output, &input.name()) {
            Ok(validation) => Ok(Check { verdict: Verdict::of(&validation), validation, reference }),
            Err(Error::Failed(cause)) if self.problem.puzzle().is_none() => {
                unchecked(Verdict::JudgeError, cause)
            }
            Err(error) => Err(error),
        }
    }

    /// Runs the reference. A built-in one is bounded by work unless it is given a time limit, and uses one thread
    /// unless [`Options::jobs`] is set.
    pub fn solve(&self, input: &Document, time_limit: Option<Duration>) -> Result<Solution, Error> {
        self.expect_outputs()?;
        let (clean, own) = self.outside_input(input)?;
        let sample = TestData { input: &clean, answer: None, case: self.case_of(own.as_ref()) };
        let threads = self.options.jobs.unwrap_or(NonZeroUsize::MIN);
        self.run_reference_within(sample, time_limit, threads)?.map_err(|fault| fault.about(input.name()))
    }

    /// The input that `recipe` describes, in its exact form.
    pub(crate) fn generate(&self, recipe: &Recipe) -> Result<Vec<u8>, Error> {
        let name = format!("test {}", recipe.name);
        let (seed, variety) = match &recipe.origin {
            Origin::Text(text, _) => return self.problem.read_input(text::with_line_end(text), name),
            Origin::Seed(seed, variety) => (*seed, variety),
        };
        let input = match self.problem.generators.get(&*variety.generator) {
            None => return Err(self.problem.lacks(Role::Generator)),
            Some(Implementation::Builtin(generator)) => {
                generator.generate(seed, &variety.arguments).map_err(|fault| fault.about(&name))?
            }
            Some(Implementation::Program(program)) => {
                let tool = self.tool(*program)?;
                let seed = seed.to_string();
                let arguments =
                    [&seed].into_iter().chain(&tool.helper.arguments).chain(variety.arguments.iter());
                let outcome = tool.run(arguments, None, &[])?;
                if outcome.ending != Ending::Exited(0) {
                    return Err(Error::file(name, tool.with_last_words(tool.breakdown(&outcome), &outcome)));
                }
                text::clean(outcome.stdout)
            }
        };
        self.problem.read_input(input, name)
    }

    /// The same, once the input validators have admitted it.
    pub(crate) fn make_input(&self, recipe: &Recipe, case: &TestSettings) -> Result<Vec<u8>, Error> {
        let input = self.generate(recipe)?;
        self.admit(TestData { input: &input, answer: None, case }, &format!("test {}", recipe.name))?;
        Ok(input)
    }

    /// Runs every input validator on the input called `name`, if they can judge it.
    pub(crate) fn admit(&self, sample: TestData, name: &str) -> Result<(), Error> {
        let mut validators = self.problem.input_validators.iter().filter(|_| self.problem.admits_inputs());
        validators.try_for_each(|&validator| self.admit_by(validator, sample, name))
    }

    pub(crate) fn admit_by(&self, validator: ProgramId, sample: TestData, name: &str) -> Result<(), Error> {
        let tool = self.tool(validator)?;
        let case = sample.case;
        let arguments =
            tool.helper.arguments.iter().chain(case.input_arguments.of(&tool.helper.sources.location));
        let outcome = tool.run(arguments.chain(&case.arguments), case.files.as_ref(), sample.input)?;
        let cause = match outcome.ending {
            Ending::Exited(42) => return Ok(()),
            Ending::Exited(0) if self.problem.kind != Kind::Package => return Ok(()),
            Ending::Exited(0) => format!("{}, where 42 means valid", tool.breakdown(&outcome)),
            Ending::Exceeded(_) => tool.breakdown(&outcome),
            _ => format!("{} rejects this input", tool.helper.title()),
        };
        let printed = text::shorten(outcome.stdout.trim_ascii(), 512, 512);
        Err(Error::file(
            name,
            tool.with_last_words(format!("{cause}\n{printed}").trim_end().to_owned(), &outcome),
        ))
    }

    /// The first of the problem's candidates that can be built here.
    pub(crate) fn reference(&self) -> Result<&Implementation<dyn Solver>, Error> {
        let mut first_error = None;
        for candidate in &self.problem.references {
            match candidate {
                Implementation::Program(program) if self.tool(*program).is_err() => {
                    first_error = first_error.or(self.tool(*program).err());
                }
                _ => return Ok(candidate),
            }
        }
        Err(first_error.unwrap_or_else(|| self.problem.lacks(Role::Reference)))
    }

    /// The inner error is the solver's, which the caller may put up with.
    pub(crate) fn run_reference(&self, sample: TestData) -> Result<Result<Solution, Fault>, Error> {
        self.run_reference_within(sample, None, NonZeroUsize::MIN)
    }

    fn run_reference_within(
        &self,
        sample: TestData,
        time_limit: Option<Duration>,
        threads: NonZeroUsize,
    ) -> Result<Result<Solution, Fault>, Error> {
        let solution = match self.reference()? {
            Implementation::Program(program) => self.solve_by(self.tool(*program)?, sample, time_limit)?,
            Implementation::Builtin(solver) => {
                match solver.solve_on_threads(sample.input, time_limit, threads) {
                    Err(fault) => Err(fault),
                    Ok(answer) => {
                        let validation = self.validate(
                            TestData { answer: Some(&answer), ..sample },
                            &answer,
                            &"the validator",
                        )?;
                        Ok(Solution { answer, validation })
                    }
                }
            }
        };
        Ok(solution.and_then(|solution| match &solution.validation {
            Validation { accepted: true, .. } => Ok(solution),
            wrong => Err(Fault::Failed(format!("the reference's answer is wrong: {}", wrong.message))),
        }))
    }

    /// An answer that its own validator rejects would mislead everyone, so it is an error. There is no result
    /// where an answer need not look like an output.
    pub(crate) fn review_answer(
        &self,
        sample: TestData,
        answer: &Document,
    ) -> Result<Option<Validation>, Error> {
        let bytes = answer.bytes()?;
        if self.problem.kind != Kind::Manifest || !self.problem.has_outputs() {
            return Ok(None);
        }
        match self.validate(
            TestData { answer: Some(bytes), ..sample },
            &text::cleaned(bytes),
            &answer.name(),
        )? {
            validation if validation.accepted => Ok(Some(validation)),
            wrong => {
                Err(Error::file(answer.name(), format!("this answer is itself wrong: {}", wrong.message)))
            }
        }
    }

    /// Lets a legacy package's grader combine the results of a group's parts.
    pub(crate) fn grade(
        &self,
        grader: ProgramId,
        arguments: &[String],
        parts: &[Grade],
    ) -> Result<Grade, Error> {
        use Verdict::{Accepted, RunTimeError, TimeLimit, WrongAnswer};
        const CODES: [(&str, Verdict); 4] =
            [("AC", Accepted), ("WA", WrongAnswer), ("TLE", TimeLimit), ("RTE", RunTimeError)];
        let line = |part: &Grade| {
            let code =
                CODES.iter().find(|(_, verdict)| *verdict == part.verdict).map_or("RTE", |(code, _)| code);
            format!("{code} {}\n", part.score)
        };
        let tool = self.tool(grader)?;
        let outcome = tool.run(arguments, None, parts.iter().map(line).collect::<String>().as_bytes())?;
        let printed = text::shorten(outcome.stdout.trim_ascii(), 200, 0);
        let standing = printed.split_once(char::is_whitespace).and_then(|(given, score)| {
            let (_, verdict) = CODES.into_iter().find(|(code, _)| *code == given)?;
            Some(Grade { verdict, score: score.trim().parse().ok().filter(|score: &f64| score.is_finite())? })
        });
        let cause = match (outcome.ending, standing) {
            (Ending::Exited(0), Some(standing)) => return Ok(standing),
            (Ending::Exited(0), None) => {
                format!("{} printed {printed:?}, not a verdict and a score", tool.helper.title())
            }
            _ => tool.breakdown(&outcome),
        };
        Err(Error::Failed(tool.with_last_words(cause, &outcome)))
    }

    fn solve_by(
        &self,
        tool: &BuiltProgram,
        sample: TestData,
        time: Option<Duration>,
    ) -> Result<Result<Solution, Fault>, Error> {
        let limits = LimitChanges { time, ..LimitChanges::default() }.applied_to(tool.helper.limits);
        let trial = self.try_out(&tool.executable, limits, sample, self.problem.has_outputs())?;
        Ok(match trial.validation {
            Some(validation) => Ok(Solution { answer: trial.outcome.stdout, validation }),
            None => Err(Fault::Failed(
                tool.with_last_words(tool.breakdown_under(&trial.outcome, &limits), &trial.outcome),
            )),
        })
    }

    fn expect_outputs(&self) -> Result<(), Error> {
        let cause = "is interactive or has several passes, so no single output answers it; use `judge run`";
        if self.problem.has_outputs() {
            Ok(())
        } else {
            Err(Error::Request(format!("{} {cause}", self.problem.id())))
        }
    }

    /// An input that the user has named, and the problem's test in that file if there is one.
    fn outside_input(&self, input: &Document) -> Result<(Vec<u8>, Option<Test>), Error> {
        let clean = self.problem.read_input(text::cleaned(input.bytes()?).into_owned(), input.name())?;
        let mut own = None;
        if self.problem.puzzle().is_none()
            && let Ok(real) = Path::new(input.name()).canonicalize()
        {
            let is_it = |test: &Test| {
                let file = test.file().filter(|file| file.path().file_name() == real.file_name());
                file.is_some_and(|file| file.path().canonicalize().is_ok_and(|own| own == real))
            };
            own = match &self.problem.plan {
                Plan::Stored(suite) => suite.tests.iter().find(|test| is_it(test)).cloned(),
                Plan::Groups(_) => {
                    self.own_suite().ok().and_then(|suite| suite.tests.into_iter().find(is_it))
                }
            };
        }
        self.admit(TestData { input: &clean, answer: None, case: self.case_of(own.as_ref()) }, input.name())?;
        Ok((clean, own))
    }

    fn case_of<'s>(&'s self, test: Option<&'s Test>) -> &'s TestSettings {
        test.map_or(&self.problem.usual_case, |test| &test.case)
    }

    fn find_answer(&self, sample: TestData, own: Option<&Test>, name: &str) -> Result<Vec<u8>, Error> {
        match own.map(Test::answer_file).transpose()?.flatten() {
            Some(stored) => stored.into_bytes(),
            None if self.problem.has_reference() => {
                Ok(self.run_reference(sample)?.map_err(|fault| fault.about(name))?.answer)
            }
            None => {
                Err(Error::Request("this problem needs the answer to compare with; give --answer".to_owned()))
            }
        }
    }
}
