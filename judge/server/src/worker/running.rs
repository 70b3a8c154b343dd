//! Does a claimed run.

use judge_engine::internal::run_for_problem;

use super::job::{Ending, Job, retry};
use crate::problems::ServedProblems;
use crate::settings::Machine;

pub(super) fn run(job: &Job, machine: &Machine, problems: &ServedProblems) -> Ending {
    let stop = &machine.options.cancel;
    let (token, request) = match retry(stop, || machine.database.run_request(job.claim.id)).flatten() {
        Some((token, Ok(request))) => (token, request),
        Some((_, Err(damage))) => return job.failed(&damage.into()),
        None => return Ending::Interrupted,
    };
    let result = if job.claim.problem.is_empty() {
        machine.runner.run(&request, &token)
    } else {
        let Some(served) = job.problem(problems) else { return Ending::Interrupted };
        let result = run_for_problem(&served.opened, &request);
        if !served.opened.has_its_files() {
            return Ending::Interrupted;
        } else if result.is_err() {
            served.check_health();
        }
        result
    };
    match result {
        // The signal that stops the worker may have reached the program too.
        _ if stop.is_set() => Ending::Interrupted,
        Ok(result) => Ending::Ran(result),
        Err(error) => job.failed(&error),
    }
}
