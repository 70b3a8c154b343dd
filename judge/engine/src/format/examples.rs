//! Example submissions that lie in folders whose names say what is expected of them.

use crate::error::Result;
use crate::location::Location;
use crate::problem::{Example, Expectation, VerdictSet};
use crate::results::Verdict;

/// The examples in the folders within `submissions`. The accepted ones come first.
pub(super) fn read(submissions: &Location, is_legacy: bool) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for folder in submissions.entries().unwrap_or_default().into_iter().filter(Location::is_dir) {
        examples.extend(folder.entries()?.into_iter().map(|entry| Example {
            name: format!("{}/{}", folder.name(), entry.name()),
            sources: entry.into(),
            files: None,
            expectations: expectation_of(&folder.name(), is_legacy).into_iter().collect(),
            runs_all: false,
        }));
    }
    examples.sort_by_key(|example| !is_accepted(example));
    Ok(examples)
}

pub(super) fn is_accepted(example: &Example) -> bool {
    ["accepted/", "AC/"].iter().any(|folder| example.name.starts_with(folder))
}

/// What a folder of this name expects of its examples. The legacy format lets more go wrong beside the main fault.
pub(super) fn expectation_of(folder: &str, is_legacy: bool) -> Option<Expectation> {
    const ANY: &str = "AC WA TLE RTE";
    let (permitted, required) = match (folder, is_legacy) {
        ("accepted", _) => ("AC", ANY),
        ("wrong_answer", _) => ("AC WA", "WA"),
        ("time_limit_exceeded", true) => ("AC WA TLE", "TLE"),
        ("time_limit_exceeded", false) => ("AC TLE", "TLE"),
        ("run_time_error", true) => (ANY, "RTE"),
        ("run_time_error", false) => ("AC RTE", "RTE"),
        // DOMjudge has these three verdicts too.
        ("no_output", _) => ("AC WA", "WA"),
        ("output_limit", _) => (ANY, "RTE"),
        ("compiler_error", _) => return Some(Expectation::of_verdict(Verdict::CompileError)),
        ("rejected", _) => (ANY, "WA TLE RTE"),
        ("brute_force", _) => ("AC TLE RTE", "TLE RTE"),
        ("partially_accepted", _) => return Some(Expectation { is_partial: true, ..Expectation::default() }),
        ("JE" | "SKIP", _) => return None,
        (code, _) => return Verdict::from_code(code).map(Expectation::of_verdict),
    };
    Some(Expectation {
        permitted: VerdictSet::parse(permitted.split(' ')).ok()?,
        required: VerdictSet::parse(required.split(' ')).ok()?,
        is_untimed: is_legacy && folder == "wrong_answer",
        ..Expectation::default()
    })
}
