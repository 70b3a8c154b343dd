//! A task in the Italian format of CMS, which `task.yaml` describes. Its tests are stored as `input/input0.txt`, or are
//! made as task-maker does.

mod cases;
mod scoring;
mod solutions;

use super::loader::{Loader, files_in, is_header};
use super::subtasks::set_tests;
use crate::error::{Error, Result};
use crate::format::yaml::{Entry, Yaml};
use crate::location::Location;
use crate::problem::{Communication, Constants, NormalForm, Protocol, Report, Sources};

pub(super) const SETTINGS: &str = "task.yaml";
pub(super) const CHECKER_ARGUMENTS: [&str; 3] = ["{input}", "{answer}", "{output}"];
/// An output-only task has no time limit, so a program that is to make the outputs gets this many seconds.
const OUTPUT_ONLY_SECONDS: f64 = 60.0;
const MIB: f64 = (1 << 20) as f64;

pub(super) fn load(loader: &mut Loader) -> Result<()> {
    let file = loader.at(SETTINGS);
    let yaml = Yaml::read(&file, &Constants::default())?;
    let top = yaml.top();
    if loader.at("managers").is_dir() {
        return Err(Error::file(&file, "tasks of Terry, which has no fixed tests, are not supported"));
    } else if let Some(key) = top.any_of(&["output_only_testcases", "output_optional_testcases"]) {
        return Err(key.error("tasks that take both a program and outputs are not supported"));
    }
    if let Some(title) = top.any_of(&["title", "nome"]) {
        loader.problem.title = title.text()?.to_owned();
    }
    let is_output_only = top.get("output_only").map_or(Ok(false), Entry::flag)?;
    let number = |keys: &[&str]| {
        top.any_of(keys).filter(|_| !is_output_only).map(|key| key.number(0.0, 1e9)).transpose()
    };
    let seconds = number(&["time_limit", "timeout"])?.or(is_output_only.then_some(OUTPUT_ONLY_SECONDS));
    let memory = number(&["memory_limit", "memlimit"])?.or(is_output_only.then_some(2048.0));
    loader.set_limits(&file, seconds, memory.map(|mib| mib * MIB))?;
    loader.define("EVAL");
    loader.start_generators_in("", &["gen", "att", "statement", "testo"]);
    add_checks(loader, top)?;
    let subtasks = scoring::subtasks(loader, top, is_output_only)?;
    solutions::add(loader, &subtasks)?;
    set_tests(&mut loader.problem, subtasks, &file)
}

fn add_checks(loader: &mut Loader, top: Entry) -> Result<()> {
    let name =
        top.any_of(&["name", "nome_breve"]).map_or(Ok(loader.problem.id.as_str()), Entry::text)?.to_owned();
    let Some(manager) = helper(loader, &["manager"]) else {
        let file = |key: &str, usual: &'static str| match top
            .entries()?
            .into_iter()
            .find(|entry| entry.key == key)
        {
            Some(_) => top.get(key).map_or(Ok(""), Entry::text),
            None => Ok(usual),
        };
        loader.set_files(
            loader.at(SETTINGS),
            file("infile", "input.txt")?,
            file("outfile", "output.txt")?,
        )?;
        match helper(loader, &["checker", "correttore"]) {
            Some(checker) => loader.check_with(checker, Protocol::Templated(Report::Cms), &CHECKER_ARGUMENTS),
            None => loader.compare_in(NormalForm::TokensByLine),
        }
        return link_graders(loader, "grader", &name).map(drop);
    };
    let has_stub = link_graders(loader, "stub", &name)?;
    let processes = top.get("num_processes").map_or(Ok(1.0), |key| key.number(1.0, 1e3))? as usize;
    let names_pipes =
        top.get("user_io").map_or(Ok(has_stub), |key| key.choice(&[("fifo_io", true), ("std_io", false)]))?;
    let rules = Communication { processes, names_pipes, numbers_processes: processes > 1 };
    loader.communicate_with(manager, Report::Cms, rules)
}

/// The checker or the manager, whose folder has an English or an Italian name.
fn helper(loader: &Loader, stems: &[&str]) -> Option<Sources> {
    ["check", "cor"].iter().find_map(|folder| loader.program_in(&loader.at(folder), stems))
}

/// Links the files in `sol/` that have this `stem`, and says whether there are any.
fn link_graders(loader: &mut Loader, stem: &str, task: &str) -> Result<bool> {
    let mut files = files_in(&loader.at("sol"));
    let has_graders = files.iter().any(|file| file.stem() == stem && !is_header(file));
    let is_pascal_library = |file: &Location| file.name().ends_with("lib.pas");
    files.retain(|file| file.stem() == stem || is_header(file) || is_pascal_library(file));
    if has_graders {
        loader.link_graders(&files, task)?;
    }
    Ok(has_graders)
}
