//! A problem: its settings, its files, and the programs that it names.

mod catalog;
mod location;
mod manifest;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use judge_sandbox::Limits;

pub use self::catalog::Catalog;
pub(crate) use self::location::Location;
pub(crate) use self::manifest::{Group, Harness, Origin, Recipe, Scoring};
use self::manifest::{Manifest, Program};
use crate::settings::{self, SETTINGS_LIMIT};
use crate::suite::Suite;
use crate::{Builtins, Config, Error, Generator, Selection, Solver, Validator, error};

const MANIFEST: &str = "problem.toml";

/// A problem whose `problem.toml` has been read and checked.
pub struct Problem {
    id: String,
    folder: Location,
    manifest: Manifest,
    /// The folder with a folder of tests for each group.
    pub(crate) data: Location,
    pub(crate) validator: Arc<dyn Validator>,
    generator: Option<Arc<dyn Generator>>,
    solver: Option<Arc<dyn Solver>>,
}

/// The outline of a group of tests.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct GroupSummary {
    /// Its name.
    pub name: String,
    /// The number of its tests.
    pub tests: usize,
    /// What it is worth; `None` where the validator's scores are added up.
    pub max_score: Option<f64>,
    /// Whether a failure in it rejects the submission.
    pub gate: bool,
}

impl Problem {
    fn load(id: String, folder: Location, data: Location, builtins: &Builtins) -> Result<Self, Error> {
        let file = folder.join(MANIFEST);
        let manifest: Manifest =
            settings::parse(&file.to_string(), &file.read(SETTINGS_LIMIT)?.into_string()?)?;
        manifest.check().map_err(|cause| Error::file(&file, cause))?;
        let validator = builtin(&file, "validator", &manifest.validator, &builtins.validators)?;
        let generator =
            manifest.generator.as_ref().map(|named| builtin(&file, "generator", named, &builtins.generators));
        let solver =
            manifest.reference.as_ref().map(|named| builtin(&file, "reference", named, &builtins.solvers));
        Ok(Self {
            id,
            folder,
            manifest,
            data,
            validator,
            generator: generator.transpose()?,
            solver: solver.transpose()?,
        })
    }

    /// The name of its folder.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its name for people.
    pub fn title(&self) -> &str {
        &self.manifest.title
    }

    /// Its folder, or `None` if it is bundled.
    pub fn folder(&self) -> Option<&Path> {
        (!self.folder.is_bundled()).then(|| self.folder.path())
    }

    /// The name of its validator, which tells what its inputs and outputs mean.
    pub fn validator_name(&self) -> &str {
        &self.manifest.validator.builtin
    }

    /// The limits of one test.
    pub fn limits(&self, config: &Config) -> Limits {
        self.manifest.limits.applied_to(config.limits)
    }

    /// Its groups, in order.
    pub fn summary(&self) -> Result<Vec<GroupSummary>, Error> {
        Ok(Suite::select(self, &Selection::Own)?.summary())
    }

    /// Its statement, in Markdown.
    pub fn statement(&self) -> Result<String, Error> {
        self.text("statement.md")
    }

    /// The source that completes a function-only submission called `file` in `language`.
    pub fn harness_source(&self, language: &str, file: &str) -> Result<String, Error> {
        let harness = self.harness(language).ok_or_else(|| {
            let known: Vec<&str> = self.manifest.harness.keys().map(String::as_str).collect();
            let others =
                if known.is_empty() { String::new() } else { format!(", only for {}", known.join(" and ")) };
            Error::Request(format!("{} has no harness for `{language}`{others}", self.id))
        })?;
        Ok(self.text(&harness.file)?.replace("{{file}}", file))
    }

    pub(crate) fn harness(&self, language: &str) -> Option<&Harness> {
        self.manifest.harness.get(language)
    }

    pub(crate) fn groups(&self) -> &[Group] {
        &self.manifest.groups
    }

    pub(crate) fn scoring(&self) -> Scoring {
        self.manifest.scoring
    }

    pub(crate) fn solver(&self) -> Result<&dyn Solver, Error> {
        self.solver.as_deref().ok_or_else(|| self.lacks("reference"))
    }

    /// The input that `recipe` describes, in its exact form.
    pub(crate) fn make_input(&self, recipe: &Recipe) -> Result<Vec<u8>, Error> {
        let input = match &recipe.origin {
            Origin::Text(text) => Ok(text.clone().into_bytes()),
            Origin::Seed(seed, arguments) => {
                self.generator.as_deref().ok_or_else(|| self.lacks("generator"))?.generate(*seed, arguments)
            }
        };
        input
            .and_then(|input| self.validator.read_input(&input))
            .map_err(|fault| fault.about(format!("test {}", recipe.name)))
    }

    fn lacks(&self, table: &str) -> Error {
        Error::file(self.folder.join(MANIFEST), format!("it has no [{table}], which this command needs"))
    }

    fn text(&self, file: &str) -> Result<String, Error> {
        self.folder.join(file).read(SETTINGS_LIMIT)?.into_string()
    }
}

fn builtin<T: ?Sized>(
    file: &Location,
    role: &str,
    named: &Program,
    known: &BTreeMap<&str, Arc<T>>,
) -> Result<Arc<T>, Error> {
    known.get(named.builtin.as_str()).cloned().ok_or_else(|| {
        let names: Vec<&str> = known.keys().copied().collect();
        Error::file(file, error::unknown(&format!("builtin {role}"), &named.builtin, &names))
    })
}
