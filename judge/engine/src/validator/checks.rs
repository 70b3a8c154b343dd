//! Applies a test's checks to the outcome of a run.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::fmt::Display;

use judge_sandbox::Ending;

use super::cache::ValidationCache;
use super::comparison::compare_by;
use super::feedback::Decision;
use super::program::ValidatorRun;
use super::{matching, normalization};
use crate::build::{Executable, Programs};
use crate::error::{Error, Result};
use crate::plugin::Validation;
use crate::problem::{Check, Matching, Problem, ProgramId, TestData};
use crate::text;

/// The parts of a run's outcome that checks look at.
#[derive(Clone, Copy)]
pub(crate) struct Observed<'a> {
    pub(crate) ending: Ending,
    pub(crate) stdout: &'a [u8],
}

/// It checks one test, and keeps the validators' folders of feedback from one pass to the next.
pub(crate) struct CheckRunner<'a> {
    problem: &'a Problem,
    validation_cache: &'a ValidationCache,
    validators: BTreeMap<ProgramId, ValidatorRun<'a>>,
    /// This is the submission, if the validators are shown its files.
    shown: Option<&'a Executable>,
}

impl<'a> CheckRunner<'a> {
    pub(crate) fn new(
        programs: &'a Programs,
        validation_cache: &'a ValidationCache,
        submission: Option<&'a Executable>,
    ) -> Result<Self> {
        let problem = programs.problem;
        let shown = submission.filter(|_| problem.validation.shows_submission);
        let open = |id: ProgramId| Ok((id, ValidatorRun::new(programs, id, validation_cache, shown)?));
        let validators = problem.validators().map(open).collect::<Result<_>>()?;
        Ok(Self { problem, validation_cache, validators, shown })
    }

    pub(crate) fn interactor(&self) -> Option<&ValidatorRun<'a>> {
        self.validators.get(&self.problem.interactor()?)
    }

    /// Applies the test's checks in order, until one does not accept. `so_far` is the interactor's decision, if there
    /// is one. A fault of a built-in validator is reported under the name `culprit`.
    pub(crate) fn apply(
        &self,
        data: TestData,
        observed: Observed,
        mut so_far: Option<Decision>,
        culprit: &dyn Display,
    ) -> Result<Decision> {
        let answer = LazyCell::new(|| data.answer.map(text::cleaned));
        for check in &data.settings.checks {
            if so_far.as_ref().is_some_and(|decision| !decision.accepts()) {
                break;
            }
            so_far = Some(match check {
                Check::ExitStatus if observed.ending == Ending::Exited(0) => continue,
                Check::ExitStatus => Decision::RunFailed,
                Check::Matching(rules) => {
                    Decision::Final(compare(*rules, data.answer, &answer, observed.stdout)?)
                }
                Check::Normalized(form, rules) => {
                    let answer = answer.as_deref().ok_or_else(no_answer)?;
                    Decision::Final(normalization::compare(*form, *rules, answer, observed.stdout))
                }
                Check::Comparison(comparison) => {
                    let expected = comparison.method.expected_in(data.answer.ok_or_else(no_answer)?.to_vec());
                    Decision::Final(compare_by(*comparison, &expected, observed.stdout)?)
                }
                Check::Puzzle(_, puzzle) => {
                    let validation = puzzle.validate(data.input, answer.as_deref(), observed.stdout);
                    Decision::Final(validation.map_err(|fault| fault.about(culprit))?)
                }
                Check::Program(id) => {
                    self.run_validator(*id, TestData { answer: answer.as_deref(), ..data }, observed.stdout)?
                }
            });
        }
        so_far.ok_or_else(|| Error::Failed("there is no validator".into()))
    }

    /// Whether a submission would earn anything if it printed `text`, whatever it is told, and ended after one pass.
    pub(crate) fn rewards(&self, data: TestData, text: &[u8]) -> Result<bool> {
        let so_far = self.interactor().map(|interactor| interactor.run(data, text)).transpose()?;
        let output = self.interactor().map(ValidatorRun::output).transpose()?;
        let observed = Observed { ending: Ending::Exited(0), stdout: output.as_deref().unwrap_or(text) };
        let decision = self.apply(data, observed, so_far, &"the validator")?;
        Ok(matches!(decision, Decision::Final(validation) if validation.accepted && validation.score != 0.0))
    }

    pub(crate) fn too_many_passes(&self) -> Error {
        let passes = self.problem.validation.passes;
        Error::Failed(format!("the validator asked for more passes than the problem's {passes}"))
    }

    fn run_validator(&self, id: ProgramId, data: TestData, output: &[u8]) -> Result<Decision> {
        let run = || self.validators[&id].run(data, output);
        // A later pass depends on what the validator noted in an earlier one, so no result of it can be reused.
        if self.problem.validation.passes > 1 {
            return run();
        }
        self.validation_cache
            .recall_or(ValidationCache::key(id, data, output, self.shown.map(Executable::files_hash)), run)
    }
}

fn no_answer() -> Error {
    Error::Failed("there is no answer to compare with".into())
}

/// A byte-order mark or CRLF in the answer may come from an editor, or be just what the problem asks for. So the
/// output may match the answer either as it is `stored` or `cleaned` of those.
fn compare(
    rules: Matching,
    stored: Option<&[u8]>,
    cleaned: &Option<Cow<[u8]>>,
    output: &[u8],
) -> Result<Validation> {
    let (Some(stored), Some(cleaned)) = (stored, cleaned) else {
        return Err(no_answer());
    };
    let as_stored = matches!(cleaned, Cow::Owned(_)).then(|| matching::compare(rules, stored, output));
    Ok(as_stored.filter(|found| found.accepted).unwrap_or_else(|| matching::compare(rules, cleaned, output)))
}
