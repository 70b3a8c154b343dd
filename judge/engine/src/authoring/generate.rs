//! Makes test data, or checks that what is stored is what would be made.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::Path;

use super::stamps::Stamps;
use crate::config::Options;
use crate::error::Error;
use crate::hash::Key;
use crate::location::Location;
use crate::problem::{
    Implementation, Origin, Plan, Problem, ProgramId, Recipe, Role, TestSettings, inputs_in,
};
use crate::results::{Event, Listener};
use crate::run::{Jury, TestData};
use crate::text::{self, DATA_LIMIT};
use crate::units::Seeds;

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

/// [`Jury::rebuild_test_data`] with the built-in config.
pub fn rebuild_test_data(
    problem: &Problem,
    jobs: Option<NonZeroUsize>,
    listener: Listener,
) -> Result<Generation, Error> {
    Jury::new(None, problem, &Options { jobs, ..Options::default() }, listener).rebuild_test_data()
}

/// [`Jury::check_test_data`] with the built-in config.
pub fn check_test_data(
    problem: &Problem,
    jobs: Option<NonZeroUsize>,
    listener: Listener,
) -> Result<Generation, Error> {
    Jury::new(None, problem, &Options { jobs, ..Options::default() }, listener).check_test_data()
}

/// [`Jury::generate_seeds`] with the built-in config.
pub fn generate_seeds(
    problem: &Problem,
    seeds: &Seeds,
    arguments: &[String],
    folder: &Path,
    answers: bool,
    jobs: Option<NonZeroUsize>,
    listener: Listener,
) -> Result<Generation, Error> {
    let options = Options { jobs, ..Options::default() };
    Jury::new(None, problem, &options, listener).generate_seeds(seeds, arguments, folder, answers)
}

/// A warning, if the problem's generators, their arguments or its reference have changed since its data was made.
pub fn stale_data(problem: &Problem) -> Option<String> {
    let origin = Jury::new(None, problem, &Options::default(), &|_| {}).origin().ok()??;
    Stamps::read(&problem.data).has_other_origin(&origin).then(|| {
        format!("the test data of {} is stale: its generator, its list of tests or its reference has changed since `judge gen` was run", problem.id())
    })
}

impl Jury<'_> {
    /// Writes the problem's test data. That of a bundled problem goes to `testdata/ID` in the working folder. Its
    /// own programs are run only where something has changed, unless the options skip the cache.
    pub fn rebuild_test_data(&self) -> Result<Generation, Error> {
        if self.problem.data.origin() != self.problem.data.path() {
            return Err(Error::file(
                &self.problem.folder,
                "test data cannot be written into a zip; unpack it",
            ));
        }
        let data = Location::on_disk(self.problem.data.path());
        let stamps = if self.options.skip_cache { Stamps::default() } else { Stamps::read(&data) };
        let maker = DataMaker::new(self, true, self.problem.has_reference(), stamps)?;
        let generation = maker.make_own(&data);
        if generation.is_ok() && !self.problem.data.is_bundled() {
            self.origin()?.iter().for_each(|origin| maker.stamps.note_origin(origin));
        }
        maker.stamps.write(&data, generation.is_ok()).and(generation)
    }

    /// A hash of the recipes and the programs that make the data, if the problem has programs. It is the same on
    /// every machine and in every release.
    fn origin(&self) -> Result<Option<Key>, Error> {
        let problem = self.problem;
        let (Plan::Groups(groups), true) = (&problem.plan, problem.has_programs()) else { return Ok(None) };
        let mut key = Key::default();
        for group in groups {
            for recipe in &group.recipes {
                key.add(&group.name).add(&recipe.name);
                match &recipe.origin {
                    Origin::Seed(seed, variety) => {
                        key.add(seed.to_string()).add(&*variety.generator).add(variety.arguments.join("\0"))
                    }
                    Origin::Text(input, answer) => key.add(input).add(answer.as_deref().unwrap_or_default()),
                };
            }
        }
        for program in problem.programs_in(Role::Generator).chain(problem.programs_in(Role::Reference)) {
            let helper = &problem.programs[program];
            let sources =
                self.read(&helper.sources)?.into_iter().map(|(name, bytes)| (name, text::clean(bytes)));
            key.add(helper.arguments.join("\0")).add_tree(&sources.collect());
        }
        Ok(Some(key))
    }

    /// Makes all the test data anew and compares it with what is there. For a bundled problem that has not been
    /// written out, it is compared with the binary's copy.
    pub fn check_test_data(&self) -> Result<Generation, Error> {
        let data = &self.problem.data;
        let written = Location::on_disk(self.problem.data.path());
        let folder = if data.is_bundled() && written.is_dir() { &written } else { data };
        DataMaker::new(self, false, self.problem.has_reference(), Stamps::default())?.make_own(folder)
    }

    /// Writes `NNNN.in`, and `NNNN.ans` if `answers` is set, into `folder` for each seed.
    pub fn generate_seeds(
        &self,
        seeds: &Seeds,
        arguments: &[String],
        folder: &Path,
        answers: bool,
    ) -> Result<Generation, Error> {
        let folder = Location::on_disk(folder);
        let recipes = Recipe::for_seeds(seeds, "", arguments);
        let case = &self.problem.usual_case;
        let tests: Vec<DataFile> = recipes.iter().map(|recipe| DataFile::of(recipe, &folder, case)).collect();
        DataMaker::new(self, true, answers, Stamps::default())?.make(&folder, &tests)
    }
}

struct DataFile<'a> {
    input: Location,
    /// `None` for an input that someone wrote, which only gets an answer.
    recipe: Option<&'a Recipe>,
    case: &'a TestSettings,
}

impl<'a> DataFile<'a> {
    fn of(recipe: &'a Recipe, folder: &Location, case: &'a TestSettings) -> Self {
        Self { input: recipe.input_file(folder), recipe: Some(recipe), case }
    }
}

struct DataMaker<'a, 'j> {
    jury: &'a Jury<'j>,
    writes: bool,
    solves: bool,
    stamps: Stamps,
    /// A hash of each step's programs; `None` where it has none, or a built-in one that is always run.
    generators: Vec<(&'a str, Option<Key>)>,
    admission: Option<Key>,
    reference: Option<Key>,
    review: Option<Key>,
}

impl<'a, 'j> DataMaker<'a, 'j> {
    fn new(jury: &'a Jury<'j>, writes: bool, solves: bool, stamps: Stamps) -> Result<Self, Error> {
        let key = |program: Option<ProgramId>| program.map(|program| jury.key_of([program])).transpose();
        let problem = jury.problem;
        let admitters = &jury.problem.input_validators;
        let generator =
            |(name, maker): (&'a String, &Implementation<_>)| Ok((name.as_str(), key(maker.program())?));
        Ok(Self {
            jury,
            writes,
            solves: solves && problem.has_outputs(),
            stamps,
            generators: problem.generators.iter().map(generator).collect::<Result<_, Error>>()?,
            admission: (!admitters.is_empty()).then(|| jury.key_of(admitters.iter().copied())).transpose()?,
            reference: key(problem.references.first().and_then(Implementation::program))?,
            review: problem.has_programs().then(|| jury.revision()).transpose()?,
        })
    }

    fn make_own(&self, data: &Location) -> Result<Generation, Error> {
        let Plan::Groups(groups) = &self.jury.problem.plan else {
            let cause =
                "its tests are stored and not made; only a problem with a problem.toml has any to make";
            return Err(Error::file(&self.jury.problem.folder, cause));
        };
        let mut tests = Vec::new();
        let mut stray = Vec::new();
        for group in groups {
            let folder = data.join(&group.name);
            let case = &group.case;
            let listed: Vec<DataFile> =
                group.recipes.iter().map(|recipe| DataFile::of(recipe, &folder, case)).collect();
            if listed.is_empty() {
                tests.extend(inputs_in(&folder, &[])?.into_iter().map(|(_, input)| DataFile {
                    input,
                    recipe: None,
                    case,
                }));
                continue;
            }
            let known: BTreeSet<&Path> = listed.iter().map(|test| test.input.path()).collect();
            let is_stray = |file: &&Location| {
                file.has_ending(&["in", "ans"]) && !known.contains(file.with_extension("in").path())
            };
            stray.extend(
                folder.entries().unwrap_or_default().iter().filter(is_stray).map(Location::to_string),
            );
            tests.extend(listed);
        }
        Ok(Generation { stray, ..self.make(data, &tests)? })
    }

    fn make(&self, folder: &Location, tests: &[DataFile]) -> Result<Generation, Error> {
        (self.jury.listener)(Event::Preparing(tests.len()));
        let make = |test: &DataFile| self.make_one(test).inspect(|_| (self.jury.listener)(Event::Prepared));
        let outdated = self.jury.workers.map(tests, make)?.concat();
        let folder = folder.to_string();
        let reused = self.stamps.files_reused();
        Ok(Generation { folder, tests: tests.len(), outdated, stray: Vec::new(), reused })
    }

    /// Returns the names of the test's files that were not current.
    fn make_one(&self, test: &DataFile) -> Result<Vec<String>, Error> {
        let jury = self.jury;
        let name = test.input.to_string();
        let answer_file = test.input.with_extension("ans");
        let input = match test.recipe {
            Some(recipe) => self.stamps.file(self.key_of(recipe), &test.input, || jury.generate(recipe))?,
            None => jury.problem.read_input(test.input.read(DATA_LIMIT)?.into_clean()?, &name)?,
        };
        let sample = TestData { input: &input, answer: None, case: test.case };
        let about = |step: &Option<Key>, more: &dyn std::fmt::Debug| {
            step.clone().map(|mut key| key.add(&input).add(format!("{more:?}")).clone())
        };
        self.stamps.step(about(&self.admission, &test.case.input_arguments), || jury.admit(sample, &name))?;

        let answer = match test.recipe.map(|recipe| &recipe.origin) {
            Some(Origin::Text(_, Some(answer))) => Some(text::with_line_end(answer)),
            _ if self.solves => {
                let solve = || Ok(jury.run_reference(sample)?.map_err(|fault| fault.about(&name))?.answer);
                // A changed validator may reject what the reference wrote before.
                let rules =
                    (self.review.as_ref().map(Key::name), test.case.scale, &test.case.validator_arguments);
                Some(self.stamps.file(about(&self.reference, &rules), &answer_file, solve)?)
            }
            _ if jury.problem.needs_answers
                && !jury.problem.has_reference()
                && !has_answer(jury.problem, test) =>
            {
                return Err(jury.problem.lacks(Role::Reference));
            }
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
        let Origin::Seed(seed, variety) = &recipe.origin else { return None };
        let (_, key) = self.generators.iter().find(|(name, _)| **name == *variety.generator)?;
        Some(key.clone()?.add(format!("{seed} {:?}", variety.arguments)).clone())
    }
}

fn has_answer(problem: &Problem, test: &DataFile) -> bool {
    problem.answer_endings(true).iter().any(|ending| test.input.with_extension(ending).is_file())
}
