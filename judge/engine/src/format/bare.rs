//! A folder of inputs and answers with no settings, and perhaps a checker or an interactor in testlib's style.

use super::package::domjudge_time_limit;
use crate::error::{Error, Result};
use crate::location::Location;
use crate::problem::{
    Check, Group, Listing, MOST_TESTS, Problem, Program, ProgramId, Protocol, Role, Scale, Suite,
    too_many_tests,
};

/// The name of the group of the inputs that lie at the top.
const TOP_GROUP: &str = "tests";

/// Whether the folder has inputs, at the top or one level down.
pub(super) fn has_tests(folder: &Location) -> bool {
    group_folders(folder).any(|(_, place)| !inputs(&place).is_empty())
}

pub(super) fn load(id: String, folder: Location) -> Result<Problem> {
    let mut problem = Problem::new(id, folder.clone(), folder.clone());
    problem.tests.usual.scale = Scale::UpTo(1.0);
    problem.limits.run.time = domjudge_time_limit(&folder)?;
    let checker = add_program(&mut problem, Role::Validator, &["checker", "check", "chk"])?;
    let interactor = add_program(&mut problem, Role::Interactor, &["interactor"])?;
    if checker.or(interactor).is_some() {
        problem.tests.usual.check_output_by(checker.map(Check::Program));
    }
    problem.validation.needs_answers = interactor.is_none();
    problem.validation.is_protocol_guessed = interactor.is_none();

    let mut groups: Vec<Group> = Vec::new();
    let mut sources = Vec::new();
    let mut count = 0;
    for (name, place) in group_folders(&folder) {
        let files = inputs(&place);
        count += files.len();
        if let Some(lone) = files.iter().find(|file| interactor.is_none() && !problem.tests.has_answer(file))
        {
            return Err(Error::file(lone, "it has no .ans or .out file beside it"));
        } else if count > MOST_TESTS {
            return Err(too_many_tests(&folder));
        } else if !files.is_empty() {
            let is_taken = groups.iter().any(|group| group.name == name);
            groups.push(problem.tests.group(&if is_taken { format!("./{name}") } else { name }));
            let source = |file: Location| (file.stem(), problem.tests.source(file, true));
            sources.push(files.into_iter().map(source).collect());
        }
    }
    problem.tests.listing =
        Listing::Stored(Suite::of_groups(groups.iter().zip(sources), problem.tests.scoring));
    Ok(problem)
}

/// Adds the program whose file has one of these `stems`, if there is one.
fn add_program(problem: &mut Problem, role: Role, stems: &[&str]) -> Result<Option<ProgramId>> {
    let mut found = problem.folder.entries()?;
    found.retain(|file| {
        stems.contains(&&*file.stem().to_lowercase()) && !file.has_ending(&["in", "ans", "out"])
    });
    // A built checker often lies beside its source.
    if found.len() > 1 {
        found.retain(|file| !file.has_ending(&["", "exe", "o", "h", "class"]));
    }
    if let [one, other, ..] = &found[..] {
        return Err(Error::file(one, format!("{} could be the {role} too", other.name())));
    }
    Ok(found
        .pop()
        .map(|file| problem.add(Program { protocol: Protocol::Testlib, ..Program::new(role, file) })))
}

fn group_folders(folder: &Location) -> impl Iterator<Item = (String, Location)> {
    let inner = folder.entries().unwrap_or_default().into_iter().filter(Location::is_dir);
    std::iter::once((TOP_GROUP.to_owned(), folder.clone())).chain(inner.map(|place| (place.name(), place)))
}

fn inputs(folder: &Location) -> Vec<Location> {
    let entries = folder.entries().unwrap_or_default().into_iter();
    entries.filter(|file| file.has_ending(&["in"]) && file.is_file()).collect()
}
