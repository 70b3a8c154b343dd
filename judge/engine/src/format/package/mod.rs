//! ICPC and Kattis problem packages, in the legacy, 2023-07-draft and 2025-09 versions of their format.

mod data;
mod expectations;
mod legacy;
mod metadata;
mod modern;
mod yaml;

use self::data::{Data, Folder};
use self::metadata::{Metadata, Version};
use self::yaml::Yaml;
use super::native::Scoring;
use crate::error::Error;
use crate::location::Location;
use crate::problem::{Checker, Constants, Implementation, Kind, Plan, Problem, Program, ProgramId, Role};

pub(crate) const SETTINGS: &str = "problem.yaml";

pub(crate) fn load(id: String, folder: Location) -> Result<Problem, Error> {
    let yaml = Yaml::read(&folder.join(SETTINGS), &Constants::default())?;
    let mut problem = Problem::new(id, Kind::Package, folder.clone(), folder.join("data"));
    let metadata = Metadata::read(yaml.top(), &mut problem)?;
    let unsupported = folder.join("static_validator");
    if !entries(&unsupported)?.is_empty() {
        return Err(Error::file(unsupported, "static validators are not supported"));
    }
    problem.statement = statement(&folder)?.unwrap_or(problem.statement);
    problem.includes = Some(folder.join("include")).filter(Location::is_dir);
    add_validators(&mut problem, &metadata)?;
    add_input_validators(&mut problem)?;

    let top = Folder::read(&problem.data, String::new(), &problem, metadata.version)?;
    let grader = add_grader(&mut problem)?;
    let data = Data::read(&top, &problem, &metadata, grader)?;
    (problem.usual_case, problem.self_tests) = (data.usual_case, data.self_tests);
    problem.examples = expectations::examples(&problem, metadata.version, &data.suite)?;
    problem.plan = Plan::Stored(data.suite);

    let accepted = problem.examples.iter().filter(|example| example.is_accepted());
    for sources in accepted.map(|example| example.sources.clone()).collect::<Vec<_>>() {
        let program = problem.add(Program { sources, ..Program::new(Role::Reference, folder.clone()) });
        problem.references.push(Implementation::Program(program));
    }
    Ok(problem)
}

/// What the folder holds, if it is there, in the format's order. It passes over names that the format forbids.
fn entries(folder: &Location) -> Result<Vec<Location>, Error> {
    let mut entries = if folder.is_dir() { folder.entries()? } else { Vec::new() };
    entries.retain(is_named_well);
    entries.sort_by_cached_key(|entry| if entry.is_dir() { entry.name() } else { entry.stem() });
    Ok(entries)
}

/// The same, without the headers and notes that lie beside programs.
fn programs_in(folder: &Location) -> Result<Vec<Location>, Error> {
    Ok(entries(folder)?.into_iter().filter(|entry| !entry.has_ending(&["h", "hpp", "md", "txt"])).collect())
}

fn is_named_well(entry: &Location) -> bool {
    let name = entry.name();
    name.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && !name.ends_with('~')
        && name != "__pycache__"
}

/// In English if there is one, and in Markdown rather than LaTeX rather than PDF.
fn statement(folder: &Location) -> Result<Option<Location>, Error> {
    let files = [entries(&folder.join("statement"))?, entries(&folder.join("problem_statement"))?].concat();
    let rank = |file: &Location| {
        let form = ["md", "tex", "pdf"].iter().position(|ending| file.has_ending(&[ending]))?;
        let language = file.stem().strip_prefix("problem")?.to_owned();
        Some((!["", ".en"].contains(&language.as_str()), form))
    };
    Ok(files.into_iter().filter(|file| rank(file).is_some()).min_by_key(rank))
}

fn add_validators(problem: &mut Problem, metadata: &Metadata) -> Result<(), Error> {
    let one = problem.folder.join("output_validator");
    let several = problem.folder.join("output_validators");
    let mut programs = programs_in(&several)?;
    if !programs.is_empty() && metadata.version == Version::Modern {
        return Err(Error::file(
            several,
            "in this version of the format, `output_validator/` is itself the program",
        ));
    }
    programs.extend((!entries(&one)?.is_empty()).then_some(one));
    let is_alone = metadata.is_interactive || problem.passes > 1;
    match (&programs[..], metadata.validation) {
        ([], Some((key, true))) => return Err(key.error("the package has no output validator")),
        ([], _) => return Ok(()),
        ([first, ..], None | Some((_, false))) if metadata.version == Version::Legacy => {
            return Err(Error::file(
                first,
                "this validator would not be used: problem.yaml lacks `validation: custom`",
            ));
        }
        ([_, second, ..], _) if is_alone => {
            return Err(Error::file(second, "an interactive or multi-pass problem has only one validator"));
        }
        _ => {}
    }
    let role = if metadata.is_interactive { Role::Interactor } else { Role::Validator };
    let add = |place: Location| {
        problem.add(Program { limits: metadata.validation_limits, ..Program::new(role, place) })
    };
    let mut programs: Vec<ProgramId> = programs.into_iter().map(add).collect();
    if metadata.is_interactive {
        (problem.interactor, problem.needs_answers) = (programs.pop(), false);
    }
    problem.checker = Checker::Programs(programs);
    problem.scoring = if metadata.is_scoring { Scoring::Sum } else { Scoring::Points };
    Ok(())
}

fn add_input_validators(problem: &mut Problem) -> Result<(), Error> {
    for name in ["input_validators", "input_format_validators"] {
        for place in programs_in(&problem.folder.join(name))? {
            if place.has_ending(&["ctd", "viva"]) {
                problem.notes.push(format!("{place} is skipped: Checktestdata and VIVA scripts are not run"));
            } else {
                let program = problem.add(Program::new(Role::InputValidator, place));
                problem.input_validators.push(program);
            }
        }
    }
    Ok(())
}

fn add_grader(problem: &mut Problem) -> Result<Option<ProgramId>, Error> {
    match &programs_in(&problem.folder.join("graders"))?[..] {
        [] => Ok(None),
        [grader] => Ok(Some(problem.add(Program::new(Role::Grader, grader.clone())))),
        [_, second, ..] => Err(Error::file(second, "a package has at most one grader")),
    }
}
