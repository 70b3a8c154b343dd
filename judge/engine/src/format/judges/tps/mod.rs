//! A task of the IOI's Task Preparation System, which `problem.json` describes. It is read as it lies in its
//! repository, or as it was exported for CMS.

mod data;
mod solutions;
mod stored;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::cms::CHECKER_ARGUMENTS;
use super::loader::{Loader, files_in, read_json};
use super::subtasks::set_tests;
use crate::error::{Error, Result};
use crate::location::Location;
use crate::problem::{Channel, Communication, NormalForm, Protocol, Report};

pub(super) const SETTINGS: &str = "problem.json";
const MIB: f64 = (1 << 20) as f64;

#[derive(Deserialize)]
struct Settings {
    name: String,
    code: Option<String>,
    title: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
    /// An exported task has this in place of `type`, and gives its memory limit in bytes.
    task_type: Option<String>,
    /// The parameters of the task in CMS, as JSON in a string.
    task_type_params: Option<String>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    has_grader: Option<bool>,
    has_manager: Option<bool>,
    has_checker: Option<bool>,
    num_processes: Option<usize>,
}

pub(super) fn load(loader: &mut Loader) -> Result<()> {
    let file = loader.at(SETTINGS);
    let settings: Settings = read_json(&file)?;
    let kind = settings.kind.as_ref().or(settings.task_type.as_ref()).map(|kind| kind.to_lowercase());
    let kind = kind.ok_or_else(|| Error::file(&file, "it has no `type`, which a task of TPS needs"))?;
    if !["batch", "communication", "outputonly", "twosteps"].contains(&&*kind) {
        return Err(Error::file(&file, format!("tasks of the type `{kind}` are not supported")));
    }
    let is_exported = settings.kind.is_none();
    loader.problem.title = settings.title.clone().unwrap_or(settings.name.clone());
    let bytes = settings.memory_limit.map(|limit| if is_exported { limit } else { limit * MIB });
    loader.set_limits(&file, settings.time_limit, bytes)?;
    loader.define("EVAL");
    loader.start_generators_in("gen", &["gen"]);
    add_checks(loader, &settings, &kind)?;

    let is_output_only = kind == "outputonly";
    let subtasks = if is_exported {
        stored::exported(loader, is_output_only)
    } else {
        data::read(loader, is_output_only)
    }?;
    solutions::add(loader, &subtasks)?;
    set_tests(&mut loader.problem, subtasks, &file)
}

fn add_checks(loader: &mut Loader, settings: &Settings, kind: &str) -> Result<()> {
    let folder = ["grader", "graders"].map(|name| loader.at(name)).into_iter().find(Location::is_dir);
    let folder = folder.unwrap_or(loader.at("grader"));
    let graders = grader_files(&folder);
    let has_grader = settings.has_grader.unwrap_or(kind != "outputonly") && !graders.is_empty();
    if has_grader {
        let module = if settings.kind.is_some() {
            &settings.name
        } else {
            settings.code.as_ref().unwrap_or(&settings.name)
        };
        loader.link_graders(&graders, module)?;
    }
    let checker = loader.program_in(&loader.at("checker"), &["checker"]);
    let checker = checker.filter(|_| settings.has_checker != Some(false));
    let parameters = parameters(settings, &loader.at(SETTINGS))?;
    let parameter =
        |ending: &str| parameters.iter().find(|(key, _)| key.ends_with(ending)).map(|(_, value)| value);

    if settings.has_manager.unwrap_or(kind == "communication") {
        let manager = loader.program_in(&folder, &["manager"]);
        let manager =
            manager.ok_or_else(|| Error::file(&folder, "it has no manager.cpp, which the task needs"))?;
        let stated = parameter("num_processes").and_then(Value::as_u64).map(|count| count as usize);
        let processes = settings.num_processes.or(stated).unwrap_or(1);
        let names_pipes = has_grader && graders.iter().any(opens_pipes);
        let rules = Communication { processes, names_pipes, numbers_processes: processes > 1 };
        loader.communicate_with(
            manager,
            if checker.is_some() { Report::Output } else { Report::Cms },
            rules,
        )?;
    } else {
        let file = |ending: &str| parameter(ending).and_then(Value::as_str).unwrap_or_default();
        loader.set_files(loader.at(SETTINGS), file("inputfile"), file("outputfile"))?;
        loader.compare_in(NormalForm::TokensByLine);
    }
    if kind == "twosteps" {
        loader.problem.submissions.channel = Channel::TwoSteps;
    }
    if let Some(checker) = checker {
        loader.check_with(checker, Protocol::Templated(Report::Cms), &CHECKER_ARGUMENTS);
    }
    Ok(())
}

fn parameters(settings: &Settings, file: &Location) -> Result<BTreeMap<String, Value>> {
    let Some(text) = settings.task_type_params.as_deref().filter(|text| !text.is_empty()) else {
        return Ok(BTreeMap::new());
    };
    serde_json::from_str(text).map_err(|error| Error::file(file, format!("`task_type_params`: {error}")))
}

/// A repository has a folder for each language, and an export has all the files side by side.
fn grader_files(folder: &Location) -> Vec<Location> {
    let languages = Vec::from_iter(folder.entries().unwrap_or_default().into_iter().filter(Location::is_dir));
    let mut files =
        if languages.is_empty() { files_in(folder) } else { languages.iter().flat_map(files_in).collect() };
    files.retain(|file| file.stem() != "manager" && file.name() != "testlib.h");
    files
}

/// No setting says how a grader reaches the manager, because each edition of TPS has its own script for that. A
/// grader that is given the paths of its pipes uses its second argument.
fn opens_pipes(grader: &Location) -> bool {
    let text = String::from_utf8_lossy(&grader.text().unwrap_or_default()).into_owned();
    let code = regex!(r"//.*|(?s:/\*.*?\*/)").replace_all(&text, "");
    grader.has_ending(&["c", "cpp"]) && regex!(r"argv\s*\[\s*2\s*\]").is_match(&code)
}
