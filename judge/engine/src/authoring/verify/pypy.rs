//! Gives an example in Python a second try with PyPy, if its own judge ran it so.

use crate::error::{Error, Result};
use crate::problem::{Example, Sources};
use crate::results::Verdict;
use crate::run::{Compiled, Context, ExampleRun, compile_example};

/// Builds the example of a faulty `run` for PyPy, provided that Python's speed may be to blame and PyPy is installed.
pub(super) fn compile<'a>(
    context: &'a Context,
    compiled: &Compiled,
    run: &ExampleRun,
) -> Result<Option<Compiled<'a>>> {
    let example = run.example;
    let verification = &context.problem.verification;
    let is_slow = run.judgement.verdict == Verdict::Accepted
        || run.tests().any(|test| test.verdict == Verdict::TimeLimit);
    if !verification.was_run_with_pypy || compiled.language.id != "python" || !is_slow {
        return Ok(None);
    }
    let for_pypy = Example {
        name: example.name.clone(),
        sources: Sources { language: Some("pypy".to_owned()), ..example.sources.clone() },
        files: example.files.clone(),
        expectations: Vec::new(),
        runs_all: example.runs_all,
    };
    match compile_example(context, &for_pypy) {
        Err(Error::Interrupted) => Err(Error::Interrupted),
        // The problem may not take PyPy.
        built => Ok(built.ok().and_then(Result::ok)),
    }
}
