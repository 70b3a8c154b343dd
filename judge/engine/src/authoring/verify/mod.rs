//! Finds what is wrong with a problem before students do.

mod assignment;
mod data;
mod examples;
mod expectations;
mod findings;
mod pypy;
mod validators;

use self::examples::CompiledExample;
pub use self::findings::{ExampleResult, Finding, Verification};
use crate::error::{Error, Result};
use crate::problem::{Example, Expectation, Problem, ProgramId, Role, Sources};
use crate::results::Verdict;
use crate::run::{Context, compile_example, discover};

/// Something to compile.
#[derive(Clone, Copy)]
enum Target<'a> {
    Program(ProgramId),
    Example(&'a Example),
}

/// Checks the problem's inputs, answers, validators, example submissions and time limit. Whatever the problem is to
/// blame for is a fault in the result, and no error.
pub fn verify(context: &Context) -> Result<Verification> {
    let problem = context.problem;
    let is_inferred = context.lacks_time_limit();
    let mut found = Verification { problem: problem.id().to_owned(), is_inferred, ..Verification::default() };
    for (check, message) in &problem.verification.warnings {
        found.warn(check, message);
    }
    let reference = reference_as_example(problem);
    // Unit tests that cannot be listed would make the same fault of every example.
    match discover(context) {
        Err(error @ Error::Toolchain(_)) => return Err(error),
        listed if found.or_fault("problem", listed.clone())?.is_none() => return Ok(found),
        _ => {}
    }
    let teachers = assignment::examples(problem);
    let examples = reference.iter().chain(&teachers).chain(&problem.verification.examples);
    let examples = compile_all(context, examples, &mut found)?;
    if problem.validators().all(|id| context.programs.get(id).is_ok())
        && let Some(suite) = data::check(context, &mut found)?
    {
        if problem.has_inputs() {
            validators::check(context, &suite, &mut found)?;
        }
        examples::check(context, &suite, &examples, &mut found)?;
        if !problem.has_inputs() {
            assignment::warn_of_gaps(problem, &mut found);
        }
    }
    found.time_limit = (!context.lacks_time_limit()).then(|| context.limits(None).cpu);
    Ok(found)
}

/// Compiles the problem's programs and the `examples`, all at once.
fn compile_all<'a>(
    context: &'a Context,
    examples: impl Iterator<Item = &'a Example>,
    found: &mut Verification,
) -> Result<Vec<CompiledExample<'a>>> {
    let programs = &context.problem.programs;
    context.programs.builder()?;
    let needed = (0..programs.len()).filter(|&id| programs[id].role != Role::Reference);
    let targets: Vec<Target> = needed.map(Target::Program).chain(examples.map(Target::Example)).collect();
    let results = context.stage("compiling", &targets, |&target| {
        Ok(match target {
            Target::Program(id) => context.programs.get(id).map(|_| None),
            Target::Example(example) if example.expectations.is_empty() => {
                Ok(Some((example, Err("nothing is expected of it".to_owned()))))
            }
            Target::Example(example) => {
                compile_example(context, example).map(|compiled| Some((example, compiled)))
            }
        })
    })?;
    let mut compiled = Vec::new();
    for (target, result) in targets.into_iter().zip(results) {
        match (target, result) {
            (Target::Program(id), Err(Error::Toolchain(cause)))
                if programs[id].role == Role::InputValidator =>
            {
                found.warn("inputs", format!("an input validator is skipped: {cause}"));
            }
            (_, Err(error @ Error::Toolchain(_))) => return Err(error),
            (Target::Program(_), result) => drop(found.or_fault("problem", result)?),
            (Target::Example(_), result) => compiled.extend(found.or_fault("submissions", result)?.flatten()),
        }
    }
    Ok(compiled)
}

/// The reference must be accepted like any example, unless it is one or has limits of its own.
fn reference_as_example(problem: &Problem) -> Option<Example> {
    let program = &problem.programs[problem.references.first()?.program()?];
    let real = |sources: &Sources| sources.location.path().canonicalize().ok();
    let mut examples = problem.verification.examples.iter();
    let is_listed = examples.any(|example| real(&example.sources) == real(&program.sources));
    (!is_listed && !program.has_own_limits).then(|| Example {
        name: format!("reference/{}", program.sources.location.name()),
        sources: program.sources.clone(),
        files: None,
        expectations: vec![Expectation::of_verdict(Verdict::Accepted)],
        runs_all: false,
    })
}
