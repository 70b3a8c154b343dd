//! Makes test data, or checks that what is stored is what would be made.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::path::Path;

use super::stamps::Stamps;
use crate::error::{Error, Result};
use crate::hash::Key;
use crate::location::Location;
use crate::problem::{
    Implementation, Origin, Problem, ProgramId, Recipe, Role, TestData, TestSettings, inputs_in,
};
use crate::results::Event;
use crate::run::{Context, generate_input, reference_answer};
use crate::text::{self, DATA_LIMIT};
use crate::units::Seeds;
use crate::validator::validate_input;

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
    /// The files that were not made again, since nothing that they are made from had changed.
    pub reused: usize,
}

/// A warning, if the problem's generators, their arguments or its reference have changed since its data was made.
pub fn stale_data(problem: &Problem) -> Option<String> {
    let origin = origin(problem).ok()?.filter(|_| !problem.tests.is_drawn)?;
    let cause = "its generator, its list of tests or its reference has changed since `judge gen` was run";
    let is_stale = Stamps::read(&problem.tests.data).has_other_origin(&origin);
    is_stale.then(|| format!("the test data of {} is stale: {cause}", problem.id()))
}

/// Writes the problem's test data. That of a bundled problem goes to `testdata/ID` in the working folder. The
/// problem's own programs are run only where something has changed, unless the options skip the cache.
pub fn rebuild_test_data(context: &Context) -> Result<Generation> {
    let problem = context.problem;
    let own = &problem.tests.data;
    if own.origin() != own.path() {
        return Err(Error::file(&problem.folder, "test data cannot be written into a zip; unpack it"));
    }
    let data = Location::on_disk(own.path());
    let stamps = if context.options.skip_cache { Stamps::default() } else { Stamps::read(&data) };
    let maker = DataMaker { stamps, ..DataMaker::new(context)? };
    let generation = maker.make_own(&data);
    if generation.is_ok() && !own.is_bundled() {
        origin(problem)?.iter().for_each(|origin| maker.stamps.note_origin(origin));
    }
    maker.stamps.write(&data, generation.is_ok()).and(generation)
}

/// Makes all the test data anew and compares it with what is there. For a bundled problem that has not been written
/// out, it is compared with the binary's copy.
pub fn check_test_data(context: &Context) -> Result<Generation> {
    let data = &context.problem.tests.data;
    let written = Location::on_disk(data.path());
    let folder = if data.is_bundled() && written.is_dir() { &written } else { data };
    DataMaker { writes: false, ..DataMaker::new(context)? }.make_own(folder)
}

/// Writes `NNNN.in`, and `NNNN.ans` if `answers` is set, into `folder` for each seed.
pub fn generate_seeds(
    context: &Context,
    seeds: &Seeds,
    arguments: &[String],
    folder: &Path,
    answers: bool,
) -> Result<Generation> {
    let folder = Location::on_disk(folder);
    let recipes = Recipe::for_seeds(seeds, "", arguments);
    let tests = DataFile::of_recipes(&recipes, &folder, &context.problem.tests.usual);
    let answers = if answers { Answers::Made } else { Answers::Unwanted };
    DataMaker { answers, ..DataMaker::new(context)? }.make(&folder, &tests)
}

/// A hash of the recipes and the programs that make the data, if the problem has programs. It is the same on every
/// machine and in every release.
fn origin(problem: &Problem) -> Result<Option<Key>> {
    let Some(groups) = problem.tests.groups().filter(|_| problem.has_programs()) else { return Ok(None) };
    let mut key = Key::default();
    for group in groups {
        for recipe in &group.recipes {
            key.add(&group.name).add(&recipe.name);
            match &recipe.origin {
                Origin::Seed(seed, call) => {
                    key.add(seed.to_string()).add(&*call.generator).add(call.arguments.join("\0"))
                }
                Origin::Text(input, answer) => key.add(input).add(answer.as_deref().unwrap_or_default()),
            };
        }
    }
    for id in problem.programs_in(Role::Generator).chain(problem.programs_in(Role::Reference)) {
        let program = &problem.programs[id];
        let sources =
            problem.read(&program.sources)?.into_iter().map(|(name, bytes)| (name, text::clean(bytes)));
        key.add(program.arguments.join("\0")).add_tree(&sources.collect());
    }
    Ok(Some(key))
}

pub(super) struct DataFile<'a> {
    pub(super) input: Location,
    /// This is `None` for an input that someone wrote, which only gets an answer.
    pub(super) recipe: Option<&'a Recipe>,
    pub(super) settings: &'a TestSettings,
}

impl<'a> DataFile<'a> {
    fn of_recipes(recipes: &'a [Recipe], folder: &Location, settings: &'a TestSettings) -> Vec<Self> {
        recipes
            .iter()
            .map(|recipe| Self { input: recipe.input_file(folder), recipe: Some(recipe), settings })
            .collect()
    }
}

/// Where the answers to the inputs come from.
#[derive(Clone, Copy)]
enum Answers {
    /// The reference makes them.
    Made,
    /// They must lie beside the inputs already, if the problem needs any.
    Stored,
    Unwanted,
}

/// Each key is a hash of the programs of one step. A step that has no key has no program, and is always done.
pub(super) struct DataMaker<'a, 'c> {
    context: &'a Context<'c>,
    writes: bool,
    answers: Answers,
    stamps: Stamps,
    generator_keys: BTreeMap<&'a str, Option<Key>>,
    input_validator_key: Option<Key>,
    reference_key: Option<Key>,
    validator_key: Option<Key>,
}

impl<'a, 'c> DataMaker<'a, 'c> {
    /// It writes inputs and answers, and reuses nothing.
    pub(super) fn new(context: &'a Context<'c>) -> Result<Self> {
        let problem = context.problem;
        problem.expect_inputs()?;
        let key =
            |ids: &[ProgramId]| (!ids.is_empty()).then(|| context.programs.key_of(ids.to_vec())).transpose();
        let mut generator_keys = BTreeMap::new();
        for (name, generator) in &problem.generators {
            generator_keys.insert(name.as_str(), key(generator.program().as_slice())?);
        }
        Ok(Self {
            context,
            writes: true,
            answers: if problem.has_reference() { Answers::Made } else { Answers::Stored },
            stamps: Stamps::default(),
            generator_keys,
            input_validator_key: key(&Vec::from_iter(problem.programs_in(Role::InputValidator)))?,
            reference_key: key(problem.references.first().and_then(Implementation::program).as_slice())?,
            validator_key: problem.has_programs().then(|| context.validation_key()).transpose()?,
        })
    }

    /// A hash of all the programs that take part in making a test.
    pub(super) fn programs_key(&self) -> Key {
        let steps = [&self.input_validator_key, &self.reference_key, &self.validator_key];
        let mut key = Key::default();
        for step in self.generator_keys.values().chain(steps) {
            key.add(step.as_ref().map(Key::name).unwrap_or_default());
        }
        key
    }

    fn make_own(&self, data: &Location) -> Result<Generation> {
        let problem = self.context.problem;
        let cause = "its tests are stored and not made; only a problem with a problem.toml has any to make";
        let groups = problem.tests.groups().ok_or_else(|| Error::file(&problem.folder, cause))?;
        let mut tests = Vec::new();
        let mut stray = Vec::new();
        for group in groups {
            let folder = data.join(&group.name);
            let settings = &group.settings;
            if group.recipes.is_empty() {
                let inputs = inputs_in(&folder, &[])?.into_iter();
                tests.extend(inputs.map(|(_, input)| DataFile { input, recipe: None, settings }));
                continue;
            }
            let listed = DataFile::of_recipes(&group.recipes, &folder, settings);
            let known: BTreeSet<&Path> = listed.iter().map(|test| test.input.path()).collect();
            let mut files = folder.entries().unwrap_or_default();
            files.retain(|file| {
                file.has_ending(&["in", "ans"]) && !known.contains(file.with_extension("in").path())
            });
            // The tests that a secret has replaced are still there.
            stray.extend(files.iter().filter(|_| !problem.tests.is_drawn).map(Location::to_string));
            tests.extend(listed);
        }
        Ok(Generation { stray, ..self.make(data, &tests)? })
    }

    fn make(&self, folder: &Location, tests: &[DataFile]) -> Result<Generation> {
        self.context.emit(Event::Preparing(tests.len()));
        let make = |test: &DataFile| self.make_one(test).inspect(|_| self.context.emit(Event::Prepared));
        let outdated = self.context.workers.map(tests, make)?.concat();
        let reused = self.stamps.files_reused();
        Ok(Generation { folder: folder.to_string(), tests: tests.len(), outdated, stray: Vec::new(), reused })
    }

    /// Returns the names of the test's files that were not current.
    pub(super) fn make_one(&self, test: &DataFile) -> Result<Vec<String>> {
        let context = self.context;
        let problem = context.problem;
        let settings = test.settings;
        let name = test.input.to_string();
        let answer_file = test.input.with_extension("ans");
        let input = match test.recipe {
            Some(recipe) => {
                self.stamps.file(self.key_of(recipe), &test.input, || generate_input(context, recipe))?
            }
            None => settings.normalized(test.input.read(DATA_LIMIT)?.into_clean()?, &name)?,
        };
        let data = TestData { input: &input, answer: None, settings };
        let key_for_input = |step: &Option<Key>, rules: &dyn Debug| {
            step.clone().map(|mut key| key.add(&input).add(format!("{rules:?}")).clone())
        };
        let key = key_for_input(&self.input_validator_key, &settings.input_arguments);
        self.stamps.step(key, || validate_input(&context.programs, data, &name))?;

        let lacks_answer = || problem.validation.needs_answers && !problem.tests.has_answer(&test.input);
        let answer = match (test.recipe.map(|recipe| &recipe.origin), self.answers) {
            (Some(Origin::Text(_, Some(answer))), _) => Some(text::with_line_end(answer)),
            (_, Answers::Made) if problem.has_outputs() => {
                // A changed validator may reject what the reference wrote before.
                let validator = self.validator_key.as_ref().map(Key::name);
                let rules = (validator, settings.scale, &settings.validator_arguments);
                let key = key_for_input(&self.reference_key, &rules);
                Some(self.stamps.file(key, &answer_file, || reference_answer(context, data, &name))?)
            }
            (_, Answers::Stored) if lacks_answer() => return Err(problem.lacks(Role::Reference)),
            _ => None,
        };
        let files = [(&test.input, test.recipe.map(|_| input.as_slice())), (&answer_file, answer.as_deref())];
        let mut outdated = Vec::new();
        for (file, bytes) in files {
            let Some(bytes) = bytes.filter(|&bytes| !file.holds(bytes)) else { continue };
            if self.writes {
                text::replace(file.path(), bytes).map_err(|error| Error::io(file, &error))?;
            }
            outdated.push(file.to_string());
        }
        Ok(outdated)
    }

    fn key_of(&self, recipe: &Recipe) -> Option<Key> {
        let Origin::Seed(seed, call) = &recipe.origin else { return None };
        let mut key = self.generator_keys.get(&*call.generator)?.clone()?;
        key.add(format!("{seed} {:?}", call.arguments));
        Some(key)
    }
}
