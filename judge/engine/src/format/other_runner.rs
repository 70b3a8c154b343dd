//! An assignment whose unit tests are run by a command of the teacher's.

use std::time::Duration;

use bytesize::ByteSize;

use super::teacher_files::{self, Rules};
use crate::error::{Error, Result};
use crate::problem::{OtherRunner, Problem};

/// The limits hold for all the tests together, so the defaults are above those of a single unit test.
const TIME: Duration = Duration::from_secs(30);
const MEMORY: ByteSize = ByteSize::gib(1);

/// Gives the problem this runner and the teacher's files.
pub(super) fn add_to(problem: &mut Problem, runner: OtherRunner, rules: &Rules) -> Result<()> {
    let folder = &problem.folder;
    let solution = teacher_files::read_solution(folder)?;
    if solution.is_empty() && (runner.names.is_empty() || rules.required.is_empty()) {
        let cause = "the judge learns the tests by running `command` on the files in solution/, and there are \
            none; without them, name the tests in `tests`, and the students' files in `required` under [build]";
        return Err(Error::file(&runner.place, cause));
    }
    let written =
        if rules.required.is_empty() { solution.into_keys().collect() } else { rules.required.clone() };
    let mut tree = teacher_files::read(folder, rules)?;
    tree.retain(|path, _| Some(path) != runner.report.as_ref());
    let rules = Rules { provided: rules.provided.clone(), required: written, ..Rules::default() };
    let mut assignment = teacher_files::sort(folder, tree, &[], &rules)?;
    // Any of the teacher's files may be a setting of the runner, so a student can replace none.
    assignment.provided.append(&mut assignment.fallback);
    assignment.other_runner = Some(runner);
    problem.assignment = assignment;
    problem.tests.listed.awaits_discovery = true;
    problem.limits.run.time.get_or_insert(TIME);
    problem.limits.run.memory.get_or_insert(MEMORY);
    Ok(())
}
