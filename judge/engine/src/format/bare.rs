//! A folder of inputs and answers with no settings, and perhaps a checker or an interactor in testlib's style.

use super::foreign::domjudge_time_limit;
use crate::error::Error;
use crate::location::Location;
use crate::problem::{
    Checker, Group, Kind, MOST_TESTS, Plan, Problem, Program, Protocol, Role, Scale, Suite, too_many_tests,
};
use crate::run::Source;
use crate::scoring::Node;

/// The name of the group of the inputs that lie at the top.
const TOP_GROUP: &str = "tests";

/// Whether it has inputs, at the top or in a folder.
pub(super) fn is_bare(folder: &Location) -> bool {
    groups(folder).any(|(_, place)| !inputs(&place).is_empty())
}

pub(super) fn load(id: String, folder: Location) -> Result<Problem, Error> {
    let mut problem = Problem::new(id, Kind::Bare, folder.clone(), folder.clone());
    problem.usual_case.scale = Scale::UpTo(1.0);
    problem.limits.time = domjudge_time_limit(&folder)?;
    let mut find = |role: Role, stems: &[&str]| -> Result<Option<usize>, Error> {
        let mut found = folder.entries()?;
        // A built checker often lies beside its source.
        found.retain(|file| {
            stems.contains(&&*file.stem().to_lowercase()) && !file.has_ending(&["in", "ans", "out"])
        });
        if found.len() > 1 {
            found.retain(|file| !file.has_ending(&["", "exe", "o", "h", "class"]));
        }
        match &found[..] {
            [] => Ok(None),
            [file] => Ok(Some(
                problem.add(Program { protocol: Protocol::Testlib, ..Program::new(role, file.clone()) }),
            )),
            [one, other, ..] => {
                Err(Error::file(one, format!("{} could be the {} too", other.name(), role.name())))
            }
        }
    };
    let checker = find(Role::Validator, &["checker", "check", "chk"])?;
    let interactor = find(Role::Interactor, &["interactor"])?;
    problem.checker = match checker {
        None if interactor.is_none() => Checker::Matching,
        _ => Checker::Programs(checker.into_iter().collect()),
    };
    (problem.interactor, problem.needs_answers) = (interactor, interactor.is_none());

    let mut suite = Suite::default();
    let mut nodes = Vec::new();
    for (name, place) in groups(&folder) {
        let files = inputs(&place);
        let is_answered =
            |file: &&Location| ["ans", "out"].iter().any(|ending| file.with_extension(ending).is_file());
        if let Some(lone) = files.iter().find(|file| problem.needs_answers && !is_answered(file)) {
            return Err(Error::file(lone, "it has no .ans or .out file beside it"));
        } else if suite.tests.len() + files.len() > MOST_TESTS {
            return Err(too_many_tests(&folder));
        } else if !files.is_empty() {
            let name =
                if nodes.iter().any(|node: &Node| node.name == name) { format!("./{name}") } else { name };
            let sources =
                files.into_iter().map(|file| (file.stem(), Source::stored(&problem, file))).collect();
            nodes.push(suite.add(
                &problem,
                &Group { hidden: None, ..Group::plain(&name, &problem) },
                sources,
            ));
        }
    }
    problem.plan = Plan::Stored(Suite { scheme: Node::of_groups("", nodes).lenient(), ..suite });
    Ok(problem)
}

fn groups(folder: &Location) -> impl Iterator<Item = (String, Location)> {
    let inner = folder.entries().unwrap_or_default().into_iter().filter(Location::is_dir);
    std::iter::once((TOP_GROUP.to_owned(), folder.clone())).chain(inner.map(|place| (place.name(), place)))
}

fn inputs(folder: &Location) -> Vec<Location> {
    let entries = folder.entries().unwrap_or_default().into_iter();
    entries.filter(|file| file.has_ending(&["in"]) && file.is_file()).collect()
}
