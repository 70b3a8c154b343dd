//! Builds a submission that is judged as a whole folder, together with its unit tests.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use std::time::Instant;

use judge_sandbox::Limits;

use super::context::Context;
use super::discover::{discover, teacher};
use super::other_runner;
use super::script::rule_out_missing_program;
use super::unit_tests::Batch;
use crate::build::{Compiler, Executable, room_for_files, size_of_files};
use crate::error::{Error, Result};
use crate::paths::ending;
use crate::problem::{Assignment, Case, Problem, Test};
use crate::results::{Compilation, TestResult};
use crate::submission::Layout;
use crate::units::show_size;

/// A submission's unit tests. The hidden ones are cut out of all that is built or run for a visible test, so nothing
/// that a student is shown can hold their text.
#[derive(Default)]
pub(crate) struct Batches {
    visible: Option<Batch>,
    /// If some tests are hidden, this batch has those too.
    all: Option<Batch>,
    /// The results that the teacher's own runner has reported, by the tests' names. It needs no batches.
    reported: OnceLock<Result<BTreeMap<String, TestResult>>>,
}

impl Batches {
    /// The result of a `test` that runs this `case`.
    pub(super) fn result(
        &self,
        problem: &Problem,
        built: &Executable,
        test: &Test,
        case: &Case,
        limits: Limits,
    ) -> Result<TestResult> {
        let unbuilt = || Error::Failed(format!("the test {} was not built", test.name));
        if let Some(runner) = &problem.assignment.other_runner {
            let reported =
                self.reported.get_or_init(|| other_runner::results(problem, runner, built, limits));
            return reported.as_ref().map_err(Error::clone)?.get(&test.name).cloned().ok_or_else(unbuilt);
        }
        let visible = self.visible.as_ref().ok_or_else(unbuilt)?;
        let runs = match self.all.as_ref().filter(|_| test.hidden) {
            Some(all) => all.runs(Some(visible), limits)?,
            None => visible.runs(None, limits)?,
        };
        Ok(TestResult { name: test.name.clone(), ..runs.results.get(&case.id).ok_or_else(unbuilt)?.clone() })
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
    check_room(context, compiler.run_limits)?;
    let own_build = |layout: Layout| {
        let layout = layout.built_by(assignment.command.as_deref().unwrap_or_default());
        let (compilation, built) = compiler.compile_unchecked(&[layout])?;
        if built.is_none() {
            rule_out_missing_program(assignment, &compilation.log)?;
        }
        Ok::<_, Error>((compilation, built.map(|built| built.started_by(&assignment.program))))
    };
    let Some(teacher) = teacher(context)? else {
        let (compilation, built) = own_build(layout.clone())?;
        return Ok((compilation, built, Batches::default()));
    };

    discover(context)?;
    let suite = context.problem.tests.own()?;
    let hidden = suite.tests.iter().filter(|test| test.hidden).filter_map(|test| test.settings.case());
    let hidden: BTreeSet<&String> = hidden.map(|case| &case.id).collect();
    let discovered = context.problem.tests.listed.discovered.get().into_iter().flatten();
    let cases: Vec<&Case> = discovered.filter_map(|test| test.settings.case()).collect();
    let shown: Vec<&Case> = cases.iter().copied().filter(|case| !hidden.contains(&case.id)).collect();
    let (mut compilation, mut built) = own_build(teacher.keeping(layout, &cases, &shown))?;
    if built.is_none() {
        return Ok((compilation, None, Batches::default()));
    }
    let visible = Batch::build(&teacher, compiler, layout, &cases, &shown)?;
    let compiling: Vec<&Case> = cases.iter().copied().filter(|case| !visible.has_cut_out(case)).collect();
    let build_all = || Batch::build(&teacher, compiler, layout, &cases, &compiling);
    let all = (!hidden.is_empty()).then(build_all).transpose()?;
    let has_other_tests = cases.len() < suite.tests.len();
    if let Some(log) = &visible.failure
        && all.as_ref().is_none_or(|all| all.failure.is_some())
        && !has_other_tests
    {
        compilation.log.clone_from(log);
        built = None;
    }
    compilation.log.insert_str(0, &warnings(assignment, layout));
    compilation.wall = started.elapsed();
    Ok((compilation, built, Batches { visible: Some(visible), all, ..Batches::default() }))
}

/// Fails if the teacher's files are so large that every student would pass the limit on a test's folder.
fn check_room(context: &Context, limits: Limits) -> Result<()> {
    let Assignment { provided, fallback, .. } = &context.problem.assignment;
    let size = size_of_files(provided) + size_of_files(fallback);
    if size <= room_for_files(limits) {
        return Ok(());
    }
    let cause = format!("its files take {}; set `output` under [limits] to at least that", show_size(size));
    Err(Error::file(&context.problem.folder, cause))
}

/// Names the sources that the tests may need and the student has not handed in, and says what has become of each.
fn warnings(assignment: &Assignment, layout: &Layout) -> String {
    let absent = assignment.expected.iter().filter(|path| layout.file(path).is_none());
    let absent = absent
        .map(|path| format!("{path}: warning: the tests may need this file, and it was not handed in\n"));
    let is_tested = |path: &&String| assignment.names(path) && ending(path) == ending(&layout.own_entry);
    let given = assignment.fallback.keys().filter(is_tested).filter(|path| layout.added.contains_key(*path));
    let given =
        given.map(|path| format!("{path}: note: it was not handed in, so the tests use the teacher's\n"));
    absent.chain(given).collect()
}
