//! The expectations that other judges' labels of example solutions come down to.

use crate::problem::{Expectation, VerdictSet};

pub(super) const ANY: &str = "AC WA TLE RTE";

/// Every test gets one of the `permitted` verdicts, and some test one of the `required`. Both are codes with spaces
/// between them.
pub(super) fn verdicts(permitted: &str, required: &str) -> Expectation {
    let set = |codes: &str| VerdictSet::parse(codes.split(' ')).expect("the codes are the loader's own");
    Expectation { permitted: set(permitted), required: set(required), ..Expectation::default() }
}

/// Every test earns all its points.
pub(super) fn correct() -> Expectation {
    Expectation { partial_tests: Some(false), ..verdicts("AC", ANY) }
}

/// No test fails, but some test earns only a part of its points.
pub(super) fn partial() -> Expectation {
    Expectation { partial_tests: Some(true), ..verdicts("AC", ANY) }
}

/// Some test does not earn all its points.
pub(super) fn not_correct() -> Expectation {
    Expectation { loses_points: true, ..Expectation::default() }
}

/// Some test gets one of these verdicts.
pub(super) fn somewhere(required: &str) -> Expectation {
    verdicts(ANY, required)
}

/// Makes an expectation concern only the subtasks that this glob matches.
pub(super) fn within(subtasks: &str, expectation: Expectation) -> Expectation {
    Expectation { tests: Some(subtasks.to_owned()), ..expectation }
}
