//! Writes the tests into their folders, and makes the inputs and answers that the problem has not stored.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use super::folders::DataFolder;
use super::package::{Package, PackageVersion};
use crate::error::{Error, Result};
use crate::hash::Key;
use crate::problem::{
    Check, Constants, Origin, Problem, Recipe, Role, Source, Suite, Test, TestData, read_tree,
};
use crate::run::{Context, PreparedSuite, generate_input, reference_answer};
use crate::text::{self, DATA_LIMIT};

/// The files with these endings say how a statement shows a sample.
const SHOWN_ENDINGS: [&str; 5] =
    ["interaction", "in.statement", "ans.statement", "in.download", "ans.download"];

/// What has been written of one test.
struct Written {
    /// The SHA-256 of its input.
    input_hash: String,
    /// A hash of both its input and its answer.
    key: String,
    lacks_answer: bool,
}

/// Returns the SHA-256 of each input. If the suite has been `prepared`, the data is taken from there.
pub(super) fn write(
    context: &Context,
    suite: &Suite,
    top: &DataFolder,
    prepared: Option<&PreparedSuite>,
    package: &mut Package,
) -> Result<BTreeSet<String>> {
    let problem = context.problem;
    let folders = top.all();
    let places = Vec::from_iter(folders.iter().flat_map(|(path, folder)| {
        folder.tests.iter().map(move |(name, index)| (format!("{path}/{name}"), *index))
    }));
    let first_places =
        Vec::from_iter(BTreeMap::from_iter(places.iter().rev().map(|(path, index)| (*index, path))));
    let recipes = recipes(problem);
    let written = context.stage("writing the tests", &first_places, |&(index, path)| {
        let test = &suite.tests[index];
        let (input, answer) = match prepared.map(|prepared| prepared.get(index)).transpose()? {
            Some(test) => (test.input()?, test.answer()?.map(text::clean)),
            None => data_of(context, test, recipes.get(&test.name).copied())?,
        };
        Ok((index, write_test(&input, answer.as_deref(), path, package)?))
    })?;
    let written = BTreeMap::from_iter(written);

    let mut originals = BTreeMap::new();
    for (path, index) in &places {
        let original = *originals.entry(&written[index].key).or_insert(path);
        if original != path {
            package.link(&format!("{path}.in"), &format!("{original}.in"))?;
            package.link(&format!("{path}.ans"), &format!("{original}.ans"))?;
        }
        write_side_files(problem, &suite.tests[*index], path, package)?;
        if path.starts_with("data/sample/") && written[index].lacks_answer && problem.has_outputs() {
            package.warn(format!(
                "{path}.ans is empty, since the problem has no answer, and a sample needs one"
            ));
        }
    }
    if !problem.generators.is_empty() || problem.programs_in(Role::Generator).next().is_some() {
        package.lose("tests", "the generators are left out, and the tests that they make are stored");
    }
    if suite
        .tests
        .iter()
        .any(|test| !test.settings.checks.iter().any(|check| matches!(check, Check::ExitStatus)))
    {
        package.lose("tests", "a submission must exit with status 0, which the problem does not demand");
    }
    Ok(written.into_values().map(|test| test.input_hash).collect())
}

/// The recipes of the tests that `judge gen` makes, by the names of those tests.
fn recipes(problem: &Problem) -> BTreeMap<String, &Recipe> {
    let groups = problem.tests.groups().unwrap_or_default().iter();
    groups
        .flat_map(|group| {
            group.recipes.iter().map(|recipe| (format!("{}/{}", group.name, recipe.name), recipe))
        })
        .collect()
}

/// Reads or makes the input and the answer.
fn data_of(context: &Context, test: &Test, recipe: Option<&Recipe>) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let problem = context.problem;
    let input = match (&test.source, recipe) {
        (Source::Recipe(recipe), _) => generate_input(context, recipe)?,
        (Source::File { input, .. }, Some(recipe)) if !input.is_file() => generate_input(context, recipe)?,
        _ => test.read_input()?,
    };
    let answer = match (test.answer_file()?, recipe.map(|recipe| &recipe.origin)) {
        (Some(file), _) => Some(file.into_clean()?),
        (None, Some(Origin::Text(_, Some(answer)))) => Some(text::with_line_end(answer)),
        _ if problem.has_outputs() && problem.has_reference() => {
            let data = TestData { input: &input, answer: None, settings: &test.settings };
            Some(reference_answer(context, data, &test.display_name())?)
        }
        _ if problem.validation.needs_answers => {
            let cause = "it has no answer file, and the problem no reference to make one";
            return Err(Error::file(test.display_name(), cause));
        }
        _ => None,
    };
    Ok((input, answer))
}

fn write_test(input: &[u8], answer: Option<&[u8]>, path: &str, package: &Package) -> Result<Written> {
    let stored_answer = answer.unwrap_or_default();
    package.write(&format!("{path}.in"), input)?;
    package.write(&format!("{path}.ans"), stored_answer)?;
    Ok(Written {
        input_hash: Sha256::digest(input).iter().map(|byte| format!("{byte:02x}")).collect(),
        key: Key::default().add(input).add(stored_answer).name(),
        lacks_answer: answer.is_none(),
    })
}

/// Writes the files that the submission finds in its folder, and those that show a sample.
fn write_side_files(problem: &Problem, test: &Test, path: &str, package: &mut Package) -> Result<()> {
    match (&test.settings.files, package.version) {
        (None, _) => {}
        (Some(files), PackageVersion::Modern) => {
            package.write_tree(&format!("{path}.files"), &read_tree(files, &Constants::default())?)?;
        }
        (Some(_), PackageVersion::Draft) => {
            package.lose("tests", "the files that tests give a submission are left out")
        }
    }
    let Some(input) = test.file().filter(|_| path.starts_with("data/sample/")) else { return Ok(()) };
    for ending in SHOWN_ENDINGS.into_iter().chain(problem.tests.shown_output_ending) {
        let file = input.with_extension(ending);
        if file.is_file() {
            package.write(&format!("{path}.{ending}"), file.read(DATA_LIMIT)?.into_clean()?)?;
        }
    }
    Ok(())
}
