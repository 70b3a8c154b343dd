//! `problem.toml` as it is written.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::Location;
use crate::Seeds;
use crate::settings::{self, Format, LimitChanges, Pattern};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest {
    #[serde(default, rename = "format")]
    _format: Format,
    pub(super) title: String,
    #[serde(default)]
    pub(super) scoring: Scoring,
    #[serde(default)]
    pub(super) limits: LimitChanges,
    pub(super) validator: Program,
    pub(super) generator: Option<Program>,
    pub(super) reference: Option<Program>,
    #[serde(default)]
    pub(super) harness: BTreeMap<String, Harness>,
    pub(super) groups: Vec<Group>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scoring {
    /// A test is passed or failed.
    #[default]
    Points,
    /// The validator scores each test.
    Sum,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Program {
    pub(super) builtin: String,
}

/// The rest of the program, for submissions that are only a function.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Harness {
    pub(crate) file: String,
    /// Finds the function's definition.
    pub(crate) function: Pattern,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Group {
    pub(crate) name: String,
    pub(crate) points: Option<f64>,
    #[serde(default)]
    pub(crate) gate: bool,
    hidden: Option<bool>,
    /// Without any, the group's tests are the files in its folder.
    #[serde(default)]
    tests: Vec<Tests>,
}

#[derive(Deserialize)]
#[serde(try_from = "TestsTable")]
struct Tests(Vec<Recipe>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TestsTable {
    name: Option<String>,
    seed: Option<u64>,
    #[serde(default, deserialize_with = "settings::seeds")]
    seeds: Option<Seeds>,
    #[serde(default)]
    args: Vec<String>,
    input: Option<String>,
}

/// How `judge gen` makes one test.
pub(crate) struct Recipe {
    pub(crate) name: String,
    pub(crate) origin: Origin,
}

pub(crate) enum Origin {
    Seed(u64, Vec<String>),
    Text(String),
}

impl Recipe {
    /// Where in its group's `folder` the input is stored.
    pub(crate) fn input_file(&self, folder: &Location) -> Location {
        folder.join(format!("{}.in", self.name))
    }

    /// One for each seed, named by the seed padded to four digits.
    pub(crate) fn for_seeds(seeds: &Seeds, arguments: &[String]) -> Vec<Self> {
        seeds
            .0
            .clone()
            .map(|seed| Self { name: format!("{seed:04}"), origin: Origin::Seed(seed, arguments.to_vec()) })
            .collect()
    }
}

impl TryFrom<TestsTable> for Tests {
    type Error = &'static str;

    fn try_from(table: TestsTable) -> Result<Self, Self::Error> {
        let TestsTable { name, seed, seeds, args, input } = table;
        Ok(Self(match (name, seed, seeds, input) {
            (None, None, Some(seeds), None) => Recipe::for_seeds(&seeds, &args),
            (Some(name), Some(seed), None, None) => vec![Recipe { name, origin: Origin::Seed(seed, args) }],
            (Some(name), None, None, Some(text)) if args.is_empty() => {
                vec![Recipe { name, origin: Origin::Text(text) }]
            }
            _ => {
                return Err(
                    "a test has `seeds`, or `name` and `seed`, or `name` and `input`; `args` goes with seeds",
                );
            }
        }))
    }
}

impl Group {
    /// Whether students are kept from the data of its `test`. By default they see only the samples.
    pub(crate) fn hides(&self, test: &str) -> bool {
        self.hidden.unwrap_or(![self.name.as_str(), test].iter().any(|name| name.starts_with("sample")))
    }

    pub(crate) fn recipes(&self) -> impl Iterator<Item = &Recipe> {
        self.tests.iter().flat_map(|tests| &tests.0)
    }
}

impl Manifest {
    /// The rules that span several keys.
    pub(super) fn check(&self) -> Result<(), String> {
        if self.groups.is_empty() {
            return Err("`groups` is empty".to_owned());
        }
        check_names("group", self.groups.iter().map(|group| group.name.as_str()))?;
        for group in &self.groups {
            check_names("test", group.recipes().map(|recipe| recipe.name.as_str()))?;
            if group.points.is_some_and(|points| !(0.0..=1e15).contains(&points)) {
                return Err(format!("`points` of group `{}` must be a number from 0 to 1e15", group.name));
            }
        }
        self.harness.values().try_for_each(|harness| check_names("harness file", [harness.file.as_str()]))
    }
}

/// Names become paths, so they must be distinct and must not lead out of their folder.
fn check_names<'a>(kind: &str, names: impl IntoIterator<Item = &'a str>) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    for name in names {
        let is_plain = |character: char| character.is_alphanumeric() || "-_.".contains(character);
        if name.is_empty() || name.starts_with('.') || !name.chars().all(is_plain) {
            return Err(format!("the {kind} name {name:?} must be letters, digits, `-`, `_` and inner dots"));
        }
        if !seen.insert(name) {
            return Err(format!("the {kind} name `{name}` is used twice"));
        }
    }
    Ok(())
}
