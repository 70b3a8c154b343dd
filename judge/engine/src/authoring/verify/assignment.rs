//! An assignment's solution and starter code, which are judged like examples.

use super::findings::{ExampleResult, Verification};
use crate::hash::Tree;
use crate::problem::{Example, Expectation, Problem};
use crate::results::Verdict;

const SOLUTION: &str = "solution";
const STARTER: &str = "starter";

/// The solution must get full marks, and the starter code must not. If the teacher's folder has only one version of the
/// students' files, that may be either, so it only has to be judged.
pub(super) fn examples(problem: &Problem) -> Vec<Example> {
    let assignment = &problem.assignment;
    let example = |name: &str, files: &Tree, expected: Expectation| {
        (!files.is_empty()).then(|| Example {
            name: name.to_owned(),
            sources: problem.folder.join(name).into(),
            files: Some(files.clone()),
            expectations: vec![expected],
            runs_all: false,
        })
    };
    let is_surely_starter =
        !assignment.solution.is_empty() || problem.has_reference() || problem.folder.join(STARTER).is_dir();
    let of_solution = Expectation { full_marks: Some(true), ..Expectation::of_verdict(Verdict::Accepted) };
    let of_starter = Expectation {
        full_marks: is_surely_starter.then_some(false),
        is_unfinished: true,
        is_untimed: true,
        ..Expectation::default()
    };
    let solution = example(SOLUTION, &assignment.solution, of_solution);
    solution.into_iter().chain(example(STARTER, &assignment.starter, of_starter)).collect()
}

/// Warns of what could not be checked, once the examples have been judged.
pub(super) fn warn_of_gaps(problem: &Problem, found: &mut Verification) {
    let is_accepted = |example: &ExampleResult| example.verdict == Some(Verdict::Accepted);
    let has_solution = !problem.assignment.solution.is_empty() || problem.has_reference();
    if !has_solution && !found.examples.iter().any(is_accepted) {
        found.warn("submissions", "nothing shows that full marks can be had; put a solution into solution/");
    }
    let starter = found.examples.iter_mut().find(|example| example.name == STARTER);
    if let Some(starter) = starter.filter(|starter| starter.is_as_expected && is_accepted(starter)) {
        starter.name = SOLUTION.to_owned();
        let advice = "so they are taken for the solution; give students those of starter/ instead";
        found.warn("submissions", format!("the sources in the folder get full marks, {advice}"));
    }
}
