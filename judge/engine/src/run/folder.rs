//! Builds a submission that is judged as a whole folder, together with its unit tests.

use std::time::Instant;

use judge_sandbox::Limits;

use super::context::Context;
use super::discover::{discover, teacher};
use super::unit_tests::Batch;
use crate::build::{Compiler, Executable};
use crate::error::{Error, Result};
use crate::problem::{Action, Case, Test};
use crate::results::{Compilation, TestResult};
use crate::submission::Layout;

/// A submission's unit tests. The hidden ones are cut out of all that is built or run for a visible test, so nothing
/// that a student is shown can hold their text.
#[derive(Default)]
pub(crate) struct Batches {
    visible: Option<Batch>,
    hidden: Option<Batch>,
}

impl Batches {
    /// The result of a `test` that runs this `case`.
    pub(super) fn result(&self, test: &Test, case: &Case, limits: Limits) -> Result<TestResult> {
        let batch = if test.hidden { &self.hidden } else { &self.visible };
        let batch =
            batch.as_ref().ok_or_else(|| Error::Failed("the unit tests were not built".to_owned()))?;
        Ok(TestResult { name: test.name.clone(), ..batch.result(case, limits)? })
    }
}

/// There is no executable if the teacher's build fails, or if no test can be run.
pub(super) fn build(
    context: &Context,
    compiler: &Compiler,
    layout: &Layout,
) -> Result<(Compilation, Option<Executable>, Batches)> {
    let started = Instant::now();
    let assignment = &context.problem.assignment;
    let own_build = |layout: Layout| {
        let layout = layout.built_by(assignment.command.as_deref().unwrap_or_default());
        let (compilation, built) = compiler.compile_unchecked(&[layout])?;
        Ok::<_, Error>((compilation, built.map(|built| built.started_by(&assignment.program))))
    };
    let Some(teacher) = teacher(context)? else {
        let (compilation, built) = own_build(layout.clone())?;
        return Ok((compilation, built, Batches::default()));
    };

    discover(context)?;
    let suite = context.problem.tests.own()?;
    let cases = |is_wanted: fn(&Test) -> bool| -> Vec<&Case> {
        let wanted = suite.tests.iter().filter(|test| is_wanted(test));
        wanted
            .filter_map(
                |test| if let Action::Unit(case) = &test.settings.action { Some(&**case) } else { None },
            )
            .collect()
    };
    let all = cases(|_| true);
    let shown = cases(|test| !test.hidden);
    let concealed = cases(|test| test.hidden);
    let (mut compilation, mut built) = own_build(teacher.keeping(layout, &all, &shown))?;
    if built.is_none() {
        return Ok((compilation, None, Batches::default()));
    }
    let visible = Batch::build(&teacher, compiler, layout, &all, &shown)?;
    let hidden = (!concealed.is_empty()).then(|| Batch::build(&teacher, compiler, layout, &all, &concealed));
    let hidden = hidden.transpose()?;
    let has_other_tests = all.len() < suite.tests.len();
    if let Some(log) = &visible.failure
        && hidden.as_ref().is_none_or(|hidden| hidden.failure.is_some())
        && !has_other_tests
    {
        compilation.log.clone_from(log);
        built = None;
    }
    compilation.wall = started.elapsed();
    Ok((compilation, built, Batches { visible: Some(visible), hidden }))
}
