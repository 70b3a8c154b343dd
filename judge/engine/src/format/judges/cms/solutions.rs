//! The solutions in `sol/`. The official one is called `solution` or `soluzione`, and task-maker labels the others by
//! comments such as `@check-accepted: samples small`.

use crate::error::{Error, Result};
use crate::format::judges::labels::{self, somewhere};
use crate::format::judges::loader::{Loader, files_in, language_of};
use crate::format::judges::subtasks::Subtask;
use crate::location::Location;
use crate::problem::{Expectation, matches};

const OFFICIAL: [&str; 2] = ["solution", "soluzione"];
const NO_SOLUTIONS: [&str; 2] = ["grader", "stub"];

pub(super) fn add(loader: &mut Loader, subtasks: &[Subtask]) -> Result<()> {
    let mut files = files_in(&loader.at("sol"));
    files.retain(|file| {
        language_of(file).is_some()
            && !NO_SOLUTIONS.contains(&&*file.stem())
            && !file.name().ends_with("lib.pas")
    });
    // Of several official solutions, the one in C++ is the likeliest to be quick.
    files.sort_by_key(|file| language_of(file) != Some("cpp"));
    for file in files {
        let sources = loader.sources_with(file.clone(), |surroundings| surroundings.may_use_streams = true);
        let mut expectations = checks(&file, subtasks)?;
        if OFFICIAL.contains(&&*file.stem()) {
            loader.add_reference(sources.clone());
            expectations.push(labels::correct());
        }
        loader.add_example(sources, expectations);
    }
    Ok(())
}

/// A check holds for each subtask that one of its globs matches.
fn checks(file: &Location, subtasks: &[Subtask]) -> Result<Vec<Expectation>> {
    let text = String::from_utf8_lossy(&file.text().unwrap_or_default()).into_owned();
    let mut expectations = Vec::new();
    for found in regex!(r"@check-([\w-]+):([\w *?-]*)").captures_iter(&text) {
        let expected = match &found[1] {
            "accepted" => labels::correct(),
            "partial-score" => labels::partial(),
            "wrong-answer" => somewhere("WA"),
            "time-limit-exceeded" | "wall-time-limit-exceeded" => somewhere("TLE"),
            "memory-limit-exceeded" | "runtime-error" => somewhere("RTE"),
            "zero" => somewhere("WA TLE RTE"),
            other => return Err(Error::file(file, format!("the label `@check-{other}` is not supported"))),
        };
        let is_meant =
            |subtask: &&Subtask| found[2].split_whitespace().any(|glob| matches(glob, &subtask.name));
        let meant = subtasks.iter().filter(|subtask| !subtask.cases.is_empty()).filter(is_meant);
        expectations.extend(meant.map(|subtask| labels::within(&subtask.name, expected.clone())));
    }
    Ok(expectations)
}
