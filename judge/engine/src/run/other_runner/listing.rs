//! Lists the tests from the teacher's side: from a run on the teacher's solution, or from the names in the problem.

use std::collections::BTreeMap;

use judge_sandbox::Ending;

use super::command::Run;
use crate::config::Options;
use crate::error::{Error, Result};
use crate::frameworks::report_formats::{self, ReportedTest, Status};
use crate::problem::{Case, ExpectedReport, OtherRunner, ReportFormat};
use crate::run::context::Context;
use crate::scoring::failure;
use crate::submission::Submission;
use crate::text::shorten;

/// Gives the cases. The id of each tells how many tests of the same name come before it.
pub(in crate::run) fn list(context: &Context, runner: &OtherRunner) -> Result<Vec<Case>> {
    let fault = |cause: String| Error::file(&runner.place, cause);
    let (format, reported) = if context.problem.assignment.solution.is_empty() {
        let named =
            |name: &String| ReportedTest { name: name.clone(), status: Status::Passed, ..Default::default() };
        (runner.format.unwrap_or(ReportFormat::Tap), runner.names.iter().map(named).collect())
    } else {
        run_solution(context, runner)?
    };
    let mut namesakes: BTreeMap<String, usize> = BTreeMap::new();
    let mut cases = Vec::new();
    for ReportedTest { name, status, score, max_score, hidden, message, details, .. } in reported {
        let earlier = namesakes.entry(name.clone()).or_default();
        let id = earlier.to_string();
        *earlier += 1;
        let weight = max_score.or(score);
        if status == Status::Skipped || !(runner.names.is_empty() || runner.names.contains(&name)) {
            continue;
        } else if status != Status::Passed {
            // Otherwise a library that is missing would cost every student the test's points.
            let said = shorten(format!("{message}\n{details}").trim().as_bytes(), 1024, 1024);
            return Err(fault(format!("the solution fails the test `{name}`\n{said}").trim_end().to_owned()));
        } else if weight.is_some_and(|weight| !(0.0..=1e15).contains(&weight)) {
            return Err(fault(format!("the points of `{name}` must be a number from 0 to 1e15")));
        }
        cases.push(Case { id, name, weight, hidden, ..Case::default() });
    }
    if let Some(name) = runner.names.iter().find(|&name| cases.iter().all(|case| case.name != *name)) {
        return Err(fault(format!("with the solution, `command` runs no test called `{name}`")));
    }
    runner.expected.get_or_init(|| ExpectedReport { format, namesakes });
    Ok(cases)
}

/// Gives the format and the tests of the report on the teacher's solution, which must be whole.
fn run_solution(context: &Context, runner: &OtherRunner) -> Result<(ReportFormat, Vec<ReportedTest>)> {
    let problem = context.problem;
    let fault = |cause: &str, said: &str| {
        Error::file(&runner.place, format!("with the solution, {cause}\n{said}").trim_end())
    };
    let files = problem.assignment.solution.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()));
    let name = problem.folder.join("solution").to_string();
    let solution = Submission::of_files(&name, files, context.config(), Some(problem), &Options::default())?;
    let limits = context.limits(Some(solution.language()));
    let compiler = context.programs.builder()?.folder_compiler(solution.language(), limits, &|_| {})?;
    let layout = solution.candidates[0].layouts[0].clone();
    let layout = layout.built_by(problem.assignment.command.as_deref().unwrap_or_default());
    let (compilation, built) = compiler.compile_unchecked(&[layout])?;
    let built = built.ok_or_else(|| fault("the build fails", &compilation.log))?;

    let run = Run::of(runner, &built, limits)?;
    let said = built.stderr_excerpt(&run.outcome);
    if run.lacks_program() {
        return Err(Error::Toolchain(fault("`command` cannot be started", &said).to_string()));
    } else if let Some((_, cause)) = failure(&built.measurements(&run.outcome), &limits)
        && !matches!(run.outcome.ending, Ending::Exited(_))
    {
        return Err(fault(&format!("`command` {cause}"), &said));
    }
    let format = runner
        .format
        .unwrap_or_else(|| report_formats::guess_format(run.text.as_deref().unwrap_or_default()));
    let report = run.report(format).map_err(|cause| fault(&cause, &said))?;
    match report.flaw {
        Some(flaw) => Err(fault(&format!("the report is flawed: {flaw}"), &said)),
        None if report.tests.iter().all(|test| test.status == Status::Skipped) => {
            Err(fault("the report has no test that is not skipped", &said))
        }
        None => Ok((format, report.tests)),
    }
}
