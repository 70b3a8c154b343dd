//! Runs a submission to a problem on an input of its author's.

use super::request::RunRequest;
use super::result::{RunResult, RunStatus};
use crate::error::Result;
use crate::problem::Channel;
use crate::run::{OpenProblem, run_in_two_steps, run_with_files};
use crate::validator::Decision;

/// Builds the request's files with the problem's harness and libraries, and runs them under the problem's limits.
/// Of the rest of the request, only the input and the amount of output to keep count.
pub fn run_for_problem(problem: &OpenProblem, request: &RunRequest) -> Result<RunResult> {
    let result = problem.with_compiled(&request.program.hand_in(), &|_| {}, |context, _, compiled| {
        let compiler_log = compiled.compilation.log;
        let Some(runnable) = compiled.program else { return Ok(RunResult::of_compile_error(compiler_log)) };
        let program = &runnable.executable;
        let limits = context.limits(Some(compiled.language));
        let input = &request.input.0;
        let command = program.command([""; 0], None)?;
        let (outcome, decision) = match &context.problem.submissions.channel {
            Channel::Files { input: input_name, output } => {
                run_with_files(program, (input_name.as_deref(), output.as_deref()), input, limits)?
            }
            Channel::TwoSteps => (run_in_two_steps(program, input, limits)?, None),
            _ => (command.run(input, limits)?, None),
        };
        let mut result =
            RunResult::of_outcome(&command, outcome.clone(), &limits, request.limits.kept_bytes)?;
        if result.status == RunStatus::RunTimeError {
            runnable.rule_out_toolchain(&outcome)?;
        } else if let Some(Decision::Final(lack_of_output)) = decision {
            result.message = lack_of_output.message;
        }
        Ok(RunResult { compiler_log, ..result })
    })?;
    Ok(result)
}
