//! Lists a package's tests with the settings that they inherit, in every version of the format.

use std::sync::Arc;

use super::folder::{Folder, Item};
use super::generated;
use super::metadata::{Metadata, Version};
use super::yaml::{Entry, Yaml};
use crate::error::{Error, Result};
use crate::location::Location;
use crate::problem::{Arguments, Check, Matching, Problem, Source, Test, TestSettings};

const OLD_KEYS: &[&str] = &["input_validator_flags", "output_validator_flags"];
#[rustfmt::skip]
const NEW_KEYS: &[&str] = &[
    "args", "input_validator_args", "output_validator_args", "input_visualizer_args", "output_visualizer_args",
    "full_feedback",
];

/// What a test takes from the folders that it is in.
#[derive(Clone)]
pub(super) struct Inherited {
    pub(super) settings: TestSettings,
    full_feedback: Option<bool>,
}

/// It collects the tests while `legacy` or `modern` builds the tree that scores them.
pub(super) struct Reader<'a> {
    pub(super) problem: &'a Problem,
    pub(super) metadata: &'a Metadata<'a>,
    /// Whether its validator may score a test, although `problem.yaml` does not say so.
    pub(super) may_give_scores: bool,
    pub(super) tests: Vec<Test>,
}

impl Reader<'_> {
    /// What `data` itself inherits from `problem.yaml`.
    pub(super) fn start(&self) -> Result<Inherited> {
        let mut settings = self.problem.tests.usual.clone();
        self.set_validator_arguments(None, &mut settings)?;
        Ok(Inherited { settings, full_feedback: None })
    }

    /// Applies the settings of `folder`, which may have these `scoring_keys` too.
    pub(super) fn inherit(
        &self,
        folder: &Folder,
        parent: &Inherited,
        scoring_keys: &[&str],
    ) -> Result<Inherited> {
        let Some(table) = folder.settings() else { return Ok(parent.clone()) };
        self.apply(table, parent, scoring_keys)
    }

    /// Adds the tests at any depth of a folder whose own settings are in `inherited`.
    pub(super) fn add_all(&mut self, folder: &Folder, inherited: &Inherited) -> Result<()> {
        let shared = Arc::new(inherited.settings.clone());
        folder.items.iter().try_for_each(|item| match item {
            Item::Test(input) => self.add(folder, input, inherited, &shared),
            Item::Folder(inner) => self.add_all(inner, &self.inherit(inner, inherited, &[])?),
        })
    }

    /// Adds one test. It uses `shared`, a copy of the inherited settings, unless it has settings of its own.
    pub(super) fn add(
        &mut self,
        folder: &Folder,
        input: &Location,
        inherited: &Inherited,
        shared: &Arc<TestSettings>,
    ) -> Result<()> {
        let own_settings = input.with_extension("yaml");
        let files = input.with_extension("files");
        let mut settings = Arc::clone(shared);
        let mut full_feedback = inherited.full_feedback;
        if self.metadata.version != Version::Legacy {
            if own_settings.is_file() {
                let yaml = Yaml::read(&own_settings, &self.problem.constants)?;
                let own = self.apply(yaml.top(), inherited, &["hint", "description"])?;
                settings = own.settings.into();
                full_feedback = own.full_feedback;
            }
            if files.is_dir() {
                Arc::make_mut(&mut settings).files = Some(files);
            }
        }
        let answer = input.with_extension("ans");
        let needs_answer = self.problem.validation.needs_answers && !folder.name.starts_with("invalid_input");
        if needs_answer && !answer.is_file() {
            generated::refuse(&self.problem.folder, &answer)?;
            return Err(Error::file(answer, "no such file; every test needs its answer"));
        }
        // An interactive test's input is the validator's secret, even in a sample.
        let is_public = folder.name.starts_with("sample") && !self.metadata.is_interactive;
        self.tests.push(Test {
            name: format!("{}/{}", folder.name, input.stem()),
            hidden: !full_feedback.unwrap_or(is_public),
            settings,
            source: Source::File { input: input.clone(), answers: &["ans"], is_own: true },
        });
        Ok(())
    }

    fn apply(&self, settings: Entry, parent: &Inherited, more_keys: &[&str]) -> Result<Inherited> {
        let static_keys = ["static_validation_score", "static_validator_args", "static_validation"];
        if let Some(key) = settings.any_of(&static_keys) {
            return Err(key.error("static validation is not supported"));
        }
        self.metadata
            .unknown_keys
            .check(settings, &self.metadata.version.pick(more_keys, OLD_KEYS, NEW_KEYS))?;
        let mut inherited = parent.clone();
        if let Some(key) = settings.get("args") {
            inherited.settings.arguments = key.words()?;
        }
        if let Some(key) = settings.any_of(&["input_validator_args", "input_validator_flags"]) {
            inherited.settings.input_arguments = arguments(key)?;
        }
        if let Some(key) = settings.any_of(&["output_validator_args", "output_validator_flags"]) {
            self.set_validator_arguments(Some(key), &mut inherited.settings)?;
        }
        inherited.full_feedback =
            settings.get("full_feedback").map(Entry::flag).transpose()?.or(parent.full_feedback);
        Ok(inherited)
    }

    /// The validator gets the arguments from `problem.yaml`, followed by those of `key`.
    fn set_validator_arguments(&self, key: Option<Entry>, settings: &mut TestSettings) -> Result<()> {
        let flags = self.metadata.validator_flags;
        let mut all = key.map(arguments).transpose()?.unwrap_or_default();
        all.common.splice(0..0, flags.map(Entry::words).transpose()?.unwrap_or_default());
        if settings.matching().is_some() {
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
            settings.check_output_by([Check::Matching(matching_of(&all.common).map_err(blame)?)]);
        }
        settings.validator_arguments = all;
        Ok(())
    }
}

/// The comparison that the format's default validator makes when it is given these arguments.
pub(crate) fn matching_of(arguments: &[String]) -> Result<Matching, String> {
    let mut matching = Matching { ignores_case: true, ..Matching::default() };
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let mut tolerance = || match words.next().and_then(|number| number.parse().ok()) {
            Some(number @ 0.0..=f64::MAX) => Ok(Some(number)),
            _ => Err(format!("`{word}` needs a number from 0 up after it")),
        };
        match word.as_str() {
            "case_sensitive" => matching.ignores_case = false,
            "space_change_sensitive" => matching.keeps_spaces = true,
            "float_absolute_tolerance" => matching.absolute = tolerance()?,
            "float_relative_tolerance" => matching.relative = tolerance()?,
            "float_tolerance" => [matching.absolute, matching.relative] = [tolerance()?; 2],
            _ => return Err(format!("the default validator has no argument `{word}`")),
        }
    }
    Ok(matching)
}

/// Reads words for all programs, or `{name, flags}` for one, or a table whose keys are the programs' names.
fn arguments(key: Entry) -> Result<Arguments> {
    let named = match key.get("name").zip(key.get("flags")) {
        _ if !key.is_table() => return Ok(key.words()?.into()),
        Some((name, flags)) => vec![(name.text()?, flags)],
        None => key.entries()?.into_iter().map(|entry| (entry.key, entry)).collect(),
    };
    let named = named.into_iter().map(|(name, words)| Ok((name.to_owned(), words.words()?)));
    Ok(Arguments { common: Vec::new(), named: named.collect::<Result<_>>()? })
}
