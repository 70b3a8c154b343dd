//! The folder `data`: its tests, and the settings that they inherit in every version of the format.

use std::sync::Arc;

use super::metadata::{Metadata, Version};
use super::yaml::{Entry, Yaml};
use super::{entries, legacy, modern};
use crate::error::Error;
use crate::location::Location;
use crate::problem::{
    Arguments, Checker, MOST_TESTS, Problem, ProgramId, Scale, SelfTest, Suite, TestSettings, too_many_tests,
};
use crate::run::{Source, Test};
use crate::validator::Matching;

const OLD_NAME: &str = "testdata.yaml";
const NEW_NAME: &str = "test_group.yaml";
const DEEPEST: usize = 30;
const OLD_KEYS: &[&str] = &["input_validator_flags", "output_validator_flags"];
#[rustfmt::skip]
const NEW_KEYS: &[&str] = &[
    "args", "input_validator_args", "output_validator_args", "input_visualizer_args", "output_visualizer_args",
    "full_feedback",
];
const SELF_TESTS: [(&str, SelfTest); 3] = [
    ("invalid_input", SelfTest::InvalidInput),
    ("invalid_output", SelfTest::InvalidOutput),
    ("valid_output", SelfTest::ValidOutput),
];

/// `data`, or a folder within it.
pub(super) struct Folder {
    /// Its path from `data`.
    pub(super) name: String,
    pub(super) place: Location,
    settings: Option<Yaml>,
    pub(super) items: Vec<Item>,
}

pub(super) enum Item {
    Test(Location),
    Folder(Folder),
}

/// What a test takes from the folders that it is in.
#[derive(Clone, Default)]
pub(super) struct Inherited {
    pub(super) case: TestSettings,
    full_feedback: Option<bool>,
}

pub(super) struct Data {
    pub(super) suite: Suite,
    pub(super) usual_case: TestSettings,
    pub(super) self_tests: Vec<(SelfTest, Test)>,
}

/// Lists the tests while their scheme is built.
pub(super) struct Reader<'a> {
    pub(super) problem: &'a Problem,
    pub(super) metadata: &'a Metadata<'a>,
    pub(super) grader: Option<ProgramId>,
    pub(super) tests: Vec<Test>,
}

impl Folder {
    pub(super) fn read(
        place: &Location,
        name: String,
        problem: &Problem,
        version: Version,
    ) -> Result<Self, Error> {
        let old = place.join(OLD_NAME);
        let new = place.join(NEW_NAME);
        let file = match (old.is_file(), new.is_file(), version) {
            (true, true, _) => return Err(Error::file(old, format!("{NEW_NAME} is there too; keep one"))),
            (true, _, Version::Modern) => {
                return Err(Error::file(
                    old,
                    format!("this version of the format has {NEW_NAME}, with other keys"),
                ));
            }
            (_, true, Version::Legacy) => {
                return Err(Error::file(
                    new,
                    "a legacy package has no such file; set `problem_format_version`",
                ));
            }
            (has_old, has_new, _) => has_old.then_some(old).or(has_new.then_some(new)),
        };
        let mut items = Vec::new();
        for entry in entries(place)? {
            if name.matches('/').count() == DEEPEST {
                return Err(Error::file(
                    place,
                    format!("folders are nested past the limit of {DEEPEST} deep"),
                ));
            } else if entry.is_dir()
                && !(entry.has_ending(&["files"]) && entry.with_extension("in").is_file())
            {
                let inner = format!("{name}/{}", entry.name()).trim_start_matches('/').to_owned();
                items.push(Item::Folder(Self::read(&entry, inner, problem, version)?));
            } else if entry.has_ending(&["in"]) {
                items.push(Item::Test(entry));
            }
        }
        let settings = file.map(|file| Yaml::read(&file, &problem.constants)).transpose()?;
        Ok(Self { name, place: place.clone(), settings, items })
    }

    pub(super) fn settings(&self) -> Option<Entry<'_>> {
        self.settings.as_ref().map(Yaml::top)
    }

    pub(super) fn get(&self, key: &str) -> Option<Entry<'_>> {
        self.settings()?.get(key)
    }

    pub(super) fn folders(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| if let Item::Folder(folder) = item { Some(folder) } else { None })
    }

    /// `sample` and `secret`, as far as they have tests.
    pub(super) fn judged(&self) -> impl Iterator<Item = &Self> {
        self.folders().filter(|folder| ["sample", "secret"].contains(&&*folder.name) && folder.count() > 0)
    }

    pub(super) fn has_own_tests(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Test(_)))
    }

    /// Of the tests at any depth.
    pub(super) fn count(&self) -> usize {
        self.items.iter().map(|item| if let Item::Folder(folder) = item { folder.count() } else { 1 }).sum()
    }

    /// The first of these keys, here or at any depth.
    pub(super) fn find(&self, keys: &[&str]) -> Option<Entry<'_>> {
        self.settings()
            .and_then(|top| top.any_of(keys))
            .or_else(|| self.folders().find_map(|inner| inner.find(keys)))
    }
}

impl Data {
    pub(super) fn read(
        top: &Folder,
        problem: &Problem,
        metadata: &Metadata,
        grader: Option<ProgramId>,
    ) -> Result<Self, Error> {
        match top.count() {
            _ if top.judged().next().is_none() => {
                return Err(Error::file(
                    &top.place,
                    "there are no tests (*.in files) in `sample` or `secret`",
                ));
            }
            count if count > MOST_TESTS => return Err(too_many_tests(&top.place)),
            _ => {}
        }
        let mut reader = Reader { problem, metadata, grader, tests: Vec::new() };
        let mut inherited = Inherited::default();
        reader.set_validator_arguments(None, &mut inherited.case)?;
        let has_legacy_grading = match metadata.version {
            Version::Draft => top.find(legacy::KEYS).is_some() || metadata.has_scorer,
            version => version == Version::Legacy,
        };
        let keys = if has_legacy_grading { legacy::KEYS } else { modern::KEYS };
        let scheme = match has_legacy_grading {
            true => legacy::scheme(&mut reader, top, &inherited)?,
            false => modern::scheme(&mut reader, top, &inherited)?,
        };
        let suite = Suite { tests: std::mem::take(&mut reader.tests), scheme };

        let inherited = reader.inherit(top, &inherited, keys)?;
        let mut self_tests = Vec::new();
        for folder in top.folders() {
            if let Some(&(_, kind)) =
                SELF_TESTS.iter().find(|(name, _)| *name == folder.name.trim_end_matches('s'))
            {
                reader.add_all(folder, &reader.inherit(folder, &inherited, keys)?)?;
                self_tests.extend(reader.tests.drain(..).map(|test| (kind, test)));
            }
        }
        let last = suite.tests.last().map(|test| (*test.case).clone()).unwrap_or_default();
        Ok(Self { usual_case: TestSettings { scale: Scale::Free, files: None, ..last }, suite, self_tests })
    }
}

impl Reader<'_> {
    /// Applies the settings of `folder`, which may have these `scoring_keys` too.
    pub(super) fn inherit(
        &self,
        folder: &Folder,
        parent: &Inherited,
        scoring_keys: &[&str],
    ) -> Result<Inherited, Error> {
        folder
            .settings()
            .map_or_else(|| Ok(parent.clone()), |settings| self.apply(settings, parent, scoring_keys))
    }

    /// Adds the tests at any depth of a folder whose own settings are in `inherited`.
    pub(super) fn add_all(&mut self, folder: &Folder, inherited: &Inherited) -> Result<(), Error> {
        let case = Arc::new(inherited.case.clone());
        folder.items.iter().try_for_each(|item| match item {
            Item::Test(input) => self.add(folder, input, inherited, &case),
            Item::Folder(inner) => self.add_all(inner, &self.inherit(inner, inherited, &[])?),
        })
    }

    /// `shared` is the case of `inherited`.
    pub(super) fn add(
        &mut self,
        folder: &Folder,
        input: &Location,
        inherited: &Inherited,
        shared: &Arc<TestSettings>,
    ) -> Result<(), Error> {
        let settings = input.with_extension("yaml");
        let files = input.with_extension("files");
        let mut case = Arc::clone(shared);
        let mut full_feedback = inherited.full_feedback;
        if self.metadata.version != Version::Legacy {
            if settings.is_file() {
                let yaml = Yaml::read(&settings, &self.problem.constants)?;
                let own = self.apply(yaml.top(), inherited, &["hint", "description"])?;
                (case, full_feedback) = (own.case.into(), own.full_feedback);
            }
            if files.is_dir() {
                Arc::make_mut(&mut case).files = Some(files);
            }
        }
        let needs_answer = self.problem.needs_answers && !folder.name.starts_with("invalid_input");
        if needs_answer && !input.with_extension("ans").is_file() {
            return Err(Error::file(
                input.with_extension("ans"),
                "no such file; every test needs its answer",
            ));
        }
        // An interactive test's input is the validator's secret, even in a sample.
        let is_public = folder.name.starts_with("sample") && !self.metadata.is_interactive;
        self.tests.push(Test {
            name: format!("{}/{}", folder.name, input.stem()),
            hidden: !full_feedback.unwrap_or(is_public),
            case,
            source: Source::stored(self.problem, input.clone()),
        });
        Ok(())
    }

    fn apply(&self, settings: Entry, parent: &Inherited, more_keys: &[&str]) -> Result<Inherited, Error> {
        if let Some(key) =
            settings.any_of(&["static_validation_score", "static_validator_args", "static_validation"])
        {
            return Err(key.error("static validation is not supported"));
        }
        settings.allow(&self.metadata.version.pick(more_keys, OLD_KEYS, NEW_KEYS))?;
        let mut inherited = parent.clone();
        if let Some(key) = settings.get("args") {
            inherited.case.arguments = key.words()?;
        }
        if let Some(key) = settings.any_of(&["input_validator_args", "input_validator_flags"]) {
            inherited.case.input_arguments = arguments(key)?;
        }
        if let Some(key) = settings.any_of(&["output_validator_args", "output_validator_flags"]) {
            self.set_validator_arguments(Some(key), &mut inherited.case)?;
        }
        inherited.full_feedback =
            settings.get("full_feedback").map(Entry::flag).transpose()?.or(parent.full_feedback);
        Ok(inherited)
    }

    /// They are the problem's own, and then those of `key`.
    fn set_validator_arguments(&self, key: Option<Entry>, case: &mut TestSettings) -> Result<(), Error> {
        let flags = self.metadata.validator_flags;
        let mut all = key.map(arguments).transpose()?.unwrap_or_default();
        all.common.splice(0..0, flags.map(Entry::words).transpose()?.unwrap_or_default());
        if let Checker::Matching = self.problem.checker {
            let blame =
                |cause: String| key.or(flags).map_or(Error::Request(cause.clone()), |key| key.error(cause));
            let times = |kind: &str| {
                all.common.iter().filter(|word| ["float_tolerance", kind].contains(&word.as_str())).count()
            };
            if self.metadata.version == Version::Modern
                && times("float_absolute_tolerance").max(times("float_relative_tolerance")) > 1
            {
                return Err(blame("a tolerance is given twice".to_owned()));
            }
            case.matching = Matching::of_arguments(&all.common).map_err(blame)?;
        }
        case.validator_arguments = all;
        Ok(())
    }
}

/// Words for all programs, `{name, flags}` for one, or a table by the programs' names.
fn arguments(key: Entry) -> Result<Arguments, Error> {
    let named = match key.get("name").zip(key.get("flags")) {
        _ if !key.is_table() => return Ok(key.words()?.into()),
        Some((name, flags)) => vec![(name.text()?, flags)],
        None => key.entries()?.into_iter().map(|entry| (entry.key, entry)).collect(),
    };
    let named = named.into_iter().map(|(name, words)| Ok((name.to_owned(), words.words()?)));
    Ok(Arguments { common: Vec::new(), named: named.collect::<Result<_, Error>>()? })
}
