//! The solutions of a task, and the verdict that each is to get in each subtask.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::error::Result;
use crate::format::judges::labels::{self, somewhere};
use crate::format::judges::loader::{Loader, files_in, language_of, read_json};
use crate::format::judges::subtasks::{Subtask, plain};
use crate::location::Location;
use crate::problem::Expectation;

const MODEL: &str = "model_solution";

#[derive(Deserialize)]
struct Label {
    verdict: String,
    /// The subtasks in which it gets another verdict.
    #[serde(default)]
    except: BTreeMap<String, String>,
}

pub(super) fn add(loader: &mut Loader, subtasks: &[Subtask]) -> Result<()> {
    let list = loader.at("solutions.json");
    let mut solutions = Vec::new();
    if list.is_file() {
        for (name, label) in read_json::<BTreeMap<String, Label>>(&list)? {
            solutions.push((loader.file(&format!("solution/{name}"))?, label));
        }
    }
    // An export sorts the solutions into a folder for each verdict.
    for folder in loader.at("solutions").entries().unwrap_or_default().into_iter().filter(Location::is_dir) {
        let files = files_in(&folder).into_iter().filter(|file| language_of(file).is_some());
        solutions.extend(files.map(|file| (file, Label { verdict: folder.name(), except: BTreeMap::new() })));
    }
    for (file, label) in solutions {
        let sources = loader.sources(file.clone());
        if label.verdict == MODEL {
            loader.add_reference(sources.clone());
        }
        match expectations(&label, subtasks) {
            Ok(expectations) => loader.add_example(sources, expectations),
            Err(unknown) => loader.skip_example(&file, &unknown),
        }
    }
    Ok(())
}

/// An exception holds in its subtask. A right solution must be right in all the others, and any other must fail as its
/// label says in one of them: setters seldom list each subtask that a wrong solution happens to pass.
fn expectations(label: &Label, subtasks: &[Subtask]) -> Result<Vec<Expectation>, String> {
    let exceptions = BTreeMap::from_iter(label.except.iter().map(|(name, verdict)| (plain(name), verdict)));
    let mut expectations = Vec::new();
    let mut others = Vec::new();
    for subtask in subtasks.iter().filter(|subtask| !subtask.cases.is_empty()) {
        match exceptions.get(&subtask.name) {
            Some(verdict) => expectations.push(labels::within(&subtask.name, expectation(verdict)?)),
            None => others.push(subtask.name.as_str()),
        }
    }
    let general = expectation(&label.verdict)?;
    match &others[..] {
        [] => {}
        _ if exceptions.is_empty() => expectations.push(general),
        [only] => expectations.push(labels::within(only, general)),
        several => expectations.push(labels::within(&format!("{{{}}}", several.join(",")), general)),
    }
    Ok(expectations)
}

/// The error is the verdict, if it is unknown.
fn expectation(verdict: &str) -> Result<Expectation, String> {
    Ok(match verdict {
        MODEL | "correct" => labels::correct(),
        "partially_correct" => Expectation { partial_tests: Some(true), ..Expectation::default() },
        "incorrect" | "protocol_violation" => somewhere("WA"),
        "time_limit" => somewhere("TLE"),
        "memory_limit" | "runtime_error" => somewhere("RTE"),
        "time_limit_and_runtime_error" => somewhere("TLE RTE"),
        "failed" => labels::not_correct(),
        other => return Err(other.to_owned()),
    })
}
