//! The tests that lie in `tests/`, as `tps gen` or an export has left them.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::error::Result;
use crate::format::judges::loader::{Loader, files_in, place_in, read_json, read_text};
use crate::format::judges::subtasks::{Case, Rule, Subtask};
use crate::problem::{AnswerSource, InputSource, TestFiles};

/// A file in the `subtasks/` of an export.
#[derive(Deserialize)]
struct Exported {
    score: f64,
    testcases: Vec<String>,
}

/// Makes one `Case` for each test, however many subtasks have it.
struct Cases<'l> {
    loader: &'l Loader,
    is_output_only: bool,
    known: BTreeMap<String, Case>,
}

/// The names under which the output of this test is handed in: those of TPS and of CMS.
pub(super) fn output_names(test: &str, is_output_only: bool) -> Vec<String> {
    if is_output_only { vec![format!("{test}.out"), format!("output_{test}.txt")] } else { Vec::new() }
}

pub(super) fn exported(loader: &Loader, is_output_only: bool) -> Result<Vec<Subtask>> {
    let mut cases = Cases { loader, is_output_only, known: BTreeMap::new() };
    let mut subtasks = Vec::new();
    for file in files_in(&loader.at("subtasks")).iter().filter(|file| file.has_ending(&["json"])) {
        let Exported { score, testcases } = read_json(file)?;
        let mut subtask = Subtask::new(&regex!(r"^\d+-").replace(&file.stem(), ""), Rule::Least(score));
        subtask.cases = testcases.iter().map(|name| cases.get(name)).collect::<Result<_>>()?;
        subtasks.push(subtask);
    }
    if subtasks.is_empty() {
        let inputs = files_in(&loader.at("tests")).into_iter().filter(|file| file.has_ending(&["in"]));
        let cases = inputs.map(|file| cases.get(&file.stem())).collect::<Result<_>>()?;
        subtasks.push(Subtask { cases, ..Subtask::new("tests", Rule::Spread(100.0)) });
    }
    Ok(subtasks)
}

/// The tests of each subtask by `tests/mapping`, provided that all their inputs are there.
pub(super) fn mapped(loader: &Loader, is_output_only: bool) -> Result<Option<BTreeMap<String, Vec<Case>>>> {
    let mapping = loader.at("tests/mapping");
    if !mapping.is_file() {
        return Ok(None);
    }
    let mut cases = Cases { loader, is_output_only, known: BTreeMap::new() };
    let mut subtasks = BTreeMap::<String, Vec<Case>>::new();
    for (subtask, test) in read_text(&mapping)?.lines().filter_map(|line| line.trim().split_once(' ')) {
        match cases.get(test.trim()) {
            Ok(case) => subtasks.entry(subtask.to_owned()).or_default().push(case),
            Err(_) if loader.at("gen/data").is_file() => return Ok(None),
            Err(error) => return Err(error),
        }
    }
    Ok(Some(subtasks))
}

impl Cases<'_> {
    fn get(&mut self, name: &str) -> Result<Case> {
        if !self.known.contains_key(name) {
            let input = InputSource::File(self.loader.file(&format!("tests/{name}.in"))?);
            let answer = place_in(&self.loader.problem.folder, &format!("tests/{name}.out"))?;
            let mut files = TestFiles::new(input, AnswerSource::file_or_reference(answer));
            files.output_names = output_names(name, self.is_output_only);
            self.known.insert(name.to_owned(), Case::new(name, files));
        }
        Ok(self.known[name].clone())
    }
}
