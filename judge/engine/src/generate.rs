//! Makes test data, or checks that what is stored is what would be made.

use std::fs;
use std::io::Write;
use std::num::NonZeroUsize;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::check::{read_input, run_reference};
use crate::parallel::Workers;
use crate::problem::{Location, Recipe};
use crate::suite::inputs_in;
use crate::text::DATA_LIMIT;
use crate::{Cancel, Error, Event, Listener, Problem, Seeds};

/// What making or checking test data found.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Generation {
    /// The folder of the data.
    pub folder: String,
    /// The number of tests.
    pub tests: usize,
    /// The files that were missing or different. Unless this was a check, they have been written.
    pub outdated: Vec<String>,
    /// Files among generated tests that `problem.toml` does not list. They are never run, and never removed.
    pub stray: Vec<String>,
}

/// Writes the problem's test data. That of a bundled problem goes to `testdata/ID` in the working folder.
pub fn rebuild_test_data(
    problem: &Problem,
    jobs: Option<NonZeroUsize>,
    listener: Listener,
) -> Result<Generation, Error> {
    Maker { problem, jobs, listener, writes: true, answers: true }
        .make_own(&Location::on_disk(problem.data.path()))
}

/// Compares the data that [`rebuild_test_data`] would write with what is there. For a bundled problem that has
/// not been written out, it is compared with the binary's copy.
pub fn check_test_data(
    problem: &Problem,
    jobs: Option<NonZeroUsize>,
    listener: Listener,
) -> Result<Generation, Error> {
    let written = Location::on_disk(problem.data.path());
    let folder = if written.path().exists() { &written } else { &problem.data };
    Maker { problem, jobs, listener, writes: false, answers: true }.make_own(folder)
}

/// Writes `NNNN.in`, and `NNNN.ans` if `answers` is set, into `folder` for each seed.
pub fn generate_seeds(
    problem: &Problem,
    seeds: &Seeds,
    arguments: &[String],
    folder: &Path,
    answers: bool,
    jobs: Option<NonZeroUsize>,
    listener: Listener,
) -> Result<Generation, Error> {
    let (folder, recipes) = (Location::on_disk(folder), Recipe::for_seeds(seeds, arguments));
    let tests: Vec<Test> = recipes.iter().map(|recipe| Test::of(recipe, &folder)).collect();
    Maker { problem, jobs, listener, writes: true, answers }.make(&folder, &tests)
}

struct Test<'a> {
    input: Location,
    /// `None` for an input that someone wrote, which only gets an answer.
    recipe: Option<&'a Recipe>,
}

impl<'a> Test<'a> {
    fn of(recipe: &'a Recipe, folder: &Location) -> Self {
        Self { input: recipe.input_file(folder), recipe: Some(recipe) }
    }
}

struct Maker<'a> {
    problem: &'a Problem,
    jobs: Option<NonZeroUsize>,
    listener: Listener<'a>,
    writes: bool,
    answers: bool,
}

impl Maker<'_> {
    fn make_own(&self, data: &Location) -> Result<Generation, Error> {
        let (mut tests, mut stray) = (Vec::new(), Vec::new());
        for group in self.problem.groups() {
            let folder = data.join(&group.name);
            let listed: Vec<Test> = group.recipes().map(|recipe| Test::of(recipe, &folder)).collect();
            if listed.is_empty() {
                tests.extend(inputs_in(&folder)?.into_iter().map(|(_, input)| Test { input, recipe: None }));
                continue;
            }
            let known: std::collections::BTreeSet<&Path> =
                listed.iter().map(|test| test.input.path()).collect();
            let is_stray = |file: &&Location| {
                file.path().extension().is_some_and(|ending| ending == "in" || ending == "ans")
                    && !known.contains(file.with_extension("in").path())
            };
            stray.extend(
                folder.entries().unwrap_or_default().iter().filter(is_stray).map(Location::to_string),
            );
            tests.extend(listed);
        }
        Ok(Generation { stray, ..self.make(data, &tests)? })
    }

    fn make(&self, folder: &Location, tests: &[Test]) -> Result<Generation, Error> {
        (self.listener)(Event::Preparing(tests.len()));
        let outdated = Workers::new(self.jobs, &Cancel::default()).map(tests, |test| {
            let outdated = self.make_one(test)?;
            (self.listener)(Event::Prepared);
            Ok(outdated)
        })?;
        Ok(Generation {
            folder: folder.to_string(),
            tests: tests.len(),
            outdated: outdated.concat(),
            stray: Vec::new(),
        })
    }

    /// Returns the names of the test's files that were not current.
    fn make_one(&self, test: &Test) -> Result<Vec<String>, Error> {
        let input = match test.recipe {
            Some(recipe) => self.problem.make_input(recipe)?,
            None => read_input(self.problem, &test.input.read(DATA_LIMIT)?)?,
        };
        let mut files = Vec::new();
        if self.answers {
            let solution =
                run_reference(self.problem, &input, None)?.map_err(|fault| fault.about(&test.input))?;
            files.push((test.input.with_extension("ans"), solution.answer));
        }
        if test.recipe.is_some() {
            files.insert(0, (test.input.clone(), input));
        }
        files.retain(|(file, bytes)| {
            !file.read(DATA_LIMIT).is_ok_and(|stored| stored.bytes().is_ok_and(|stored| stored == bytes))
        });
        if self.writes {
            for (file, bytes) in &files {
                replace(file.path(), bytes).map_err(|error| Error::io(file, &error))?;
            }
        }
        Ok(files.iter().map(|(file, _)| file.to_string()).collect())
    }
}

/// Writes a file whole or not at all.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    fs::create_dir_all(&folder)?;
    let mut file =
        tempfile::Builder::new().permissions(fs::Permissions::from_mode(0o666)).tempfile_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
