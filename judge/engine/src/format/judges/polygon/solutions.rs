//! The solutions of a package, and what their tags expect.

use super::xml::{self, Element};
use crate::error::Result;
use crate::format::judges::labels::{self, ANY, verdicts};
use crate::format::judges::loader::Loader;
use crate::format::judges::subtasks::{Subtask, plain};
use crate::problem::Expectation;

pub(super) fn add(loader: &mut Loader, top: Element, subtasks: &[Subtask]) -> Result<()> {
    for solution in top.all("assets/solutions/solution") {
        let mut sources = xml::sources(loader, solution)?;
        if solution.get("tag") == Some("main") {
            loader.add_reference(sources.clone());
        }
        // The main solution can make the answers with any Python, but its time is that of the one that it names.
        if solution.child("source")?.get("type").is_some_and(|kind| kind.starts_with("python.pypy3")) {
            sources.language = Some("pypy".to_owned());
        }
        let mut expectations = Vec::from_iter(expectation(solution)?);
        for extra in solution.all("extra-tags/extra-tag") {
            let group = extra.get("group").map(plain);
            if let Some(group) = group.filter(|group| subtasks.iter().any(|subtask| subtask.name == *group)) {
                expectations.extend(expectation(extra)?.map(|expected| labels::within(&group, expected)));
            }
        }
        loader.add_example(sources, expectations);
    }
    Ok(())
}

/// There is none for a solution that is not to be run, or that is meant to break the checker.
fn expectation(tagged: Element) -> Result<Option<Expectation>> {
    Ok(Some(match tagged.attribute("tag")? {
        "main" | "accepted" => labels::correct(),
        "rejected" => labels::not_correct(),
        "wrong-answer" | "presentation-error" => verdicts("AC WA", "WA"),
        "time-limit-exceeded" => verdicts("AC TLE", "TLE"),
        "time-limit-exceeded-or-accepted" => verdicts("AC TLE", ANY),
        "time-limit-exceeded-or-memory-limit-exceeded" => verdicts("AC TLE RTE", "TLE RTE"),
        "memory-limit-exceeded" | "runtime-error" => verdicts("AC RTE", "RTE"),
        "failed" | "do-not-run" => return Ok(None),
        other => return Err(tagged.error(format!("the tag `{other}` is not supported"))),
    }))
}
