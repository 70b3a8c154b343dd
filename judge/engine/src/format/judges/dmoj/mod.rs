//! A problem of DMOJ, which `init.yml` describes. Its limits are not in that file, but on the site.

mod cases;
mod names;
mod programs;
mod python;
mod settings;

use self::settings::Settings;
use super::loader::{Loader, read_files};
use super::subtasks::set_tests;
use crate::error::Result;
use crate::format::archive;
use crate::format::yaml::{Entry, Yaml};
use crate::location::Location;
use crate::problem::Constants;

pub(super) const SETTINGS: &str = "init.yml";

pub(super) fn load(loader: &mut Loader) -> Result<()> {
    let file = loader.at(SETTINGS);
    let yaml = Yaml::read(&file, &Constants::default())?;
    let top = yaml.top();
    let settings = Settings::of(top)?;
    let warning = "init.yml has no limits, so the judge's own hold; see --time-limit and --memory-limit";
    loader.problem.verification.warnings.push(("problem", warning.to_owned()));
    let data = data_folder(loader, top)?;
    if let Some(grader) = top.get("signature_grader") {
        link_grader(loader, grader)?;
    }
    match (top.get("custom_judge"), top.get("interactive")) {
        (Some(grader), _) => python::add_grader(loader, grader)?,
        (None, Some(interactor)) => programs::add_interactor(loader, interactor)?,
        (None, None) => {
            let check = programs::check(loader, top.get("checker"))?;
            loader.problem.tests.usual.check_output_by([check]);
        }
    }
    // Some forks of DMOJ have this key.
    if let Some(files) = top.get("file_io") {
        let name = |key: &str| files.get(key).map_or(Ok(""), Entry::text);
        loader.set_files(&file, name("input")?, name("output")?)?;
    }
    let subtasks = cases::read(loader, &settings, &data)?;
    set_tests(&mut loader.problem, subtasks, &file)
}

/// The folder of the tests, which may be a zip.
fn data_folder(loader: &mut Loader, top: Entry) -> Result<Location> {
    let Some(name) = top.get("archive") else { return Ok(loader.problem.folder.clone()) };
    let zip = loader.file(name.text()?)?;
    let (_, unpacked) = archive::unpack(zip.path())?;
    let folder = Location::unpacked(unpacked.path(), zip.to_string().as_ref());
    archive::check_links(&folder, None)?;
    loader.problem.unpacked_tests = Some(unpacked);
    Ok(folder)
}

/// The same grader is compiled as C or as C++, and the submission's own `main` gets another name.
fn link_grader(loader: &mut Loader, grader: Entry) -> Result<()> {
    let file = |key: &str| {
        loader.file(grader.get(key).ok_or_else(|| grader.error(format!("it lacks `{key}`")))?.text()?)
    };
    let entry = file("entry")?;
    let header = file("header")?;
    let mut preamble = format!("#include \"{}\"\n", header.name());
    if !grader.get("allow_main").map_or(Ok(false), Entry::flag)? {
        preamble += "#define main judge_unused_main\n";
    }
    let rules = &mut loader.problem.submissions;
    for language in ["c", "cpp"] {
        let mut files = read_files([&entry, &header])?;
        let source = files.remove(&entry.name()).unwrap_or_default();
        files.insert(format!("judge-grader.{language}"), source);
        rules.graders.files.insert(language.to_owned(), files);
        rules.languages.push(language.to_owned());
    }
    rules.graders.preamble = preamble;
    loader.define("SIGNATURE_GRADER");
    Ok(())
}
