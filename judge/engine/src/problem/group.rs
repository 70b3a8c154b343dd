//! A group of tests as a problem describes it, before its tests are listed.

use std::sync::Arc;

use serde::Deserialize;

use super::model::Problem;
use super::test::TestSettings;
use crate::location::Location;
use crate::scoring::{Aggregate, Node, Worth};
use crate::units::Seeds;

pub(crate) struct Group {
    pub(crate) name: String,
    pub(crate) points: Option<f64>,
    pub(crate) aggregation: Aggregation,
    pub(crate) gate: bool,
    pub(crate) requires: Vec<String>,
    pub(crate) hidden: Option<bool>,
    pub(crate) case: TestSettings,
    /// Without any, the group's tests are the files in its folder.
    pub(crate) recipes: Vec<Recipe>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Aggregation {
    #[default]
    Sum,
    Min,
    #[serde(alias = "pass-fail")]
    All,
}

/// How `judge gen` makes one test.
#[derive(Debug, Clone)]
pub(crate) struct Recipe {
    pub(crate) name: String,
    pub(crate) origin: Origin,
}

#[derive(Debug, Clone)]
pub(crate) enum Origin {
    Seed(u64, GeneratorCall),
    /// An input, and perhaps its answer.
    Text(String, Option<String>),
}

/// A kind of generated input.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct GeneratorCall {
    /// Empty for the usual one.
    pub(crate) generator: Arc<str>,
    pub(crate) arguments: Arc<[String]>,
}

impl Aggregation {
    /// Makes `group`, whose parts are tests, worth these points or else the validator's scores. Also gives what
    /// each test is then worth.
    pub(crate) fn of_tests(self, group: Node, points: Option<f64>) -> (Node, Worth) {
        let (aggregate, among) = match self {
            Self::Sum => (Aggregate::Sum, group.tests.len()),
            Self::Min => (Aggregate::Least, 1),
            Self::All => return (group.all_or_nothing(points.unwrap_or(0.0)), Worth::Nothing),
        };
        let stops = group.stops || self == Self::Min;
        let worth = points.map(|points| Worth::Points(points, among));
        let group =
            Node { aggregate, points: points.map(|points| (points, among)), maximum: points, stops, ..group };
        (group, worth.unwrap_or(Worth::VALIDATORS))
    }
}

impl Group {
    /// One with no rules of its own, whose tests anyone may see.
    pub(crate) fn plain(name: &str, problem: &Problem) -> Self {
        Self {
            name: name.to_owned(),
            points: None,
            aggregation: Aggregation::Sum,
            gate: false,
            requires: Vec::new(),
            hidden: Some(false),
            case: problem.usual_case.clone(),
            recipes: Vec::new(),
        }
    }

    /// Whether students are kept from the data of its `test`. By default they see only the samples.
    pub(crate) fn hides(&self, test: &str) -> bool {
        self.hidden.unwrap_or(![self.name.as_str(), test].iter().any(|name| name.starts_with("sample")))
    }
}

impl Recipe {
    /// Where in its group's `folder` the input is stored.
    pub(crate) fn input_file(&self, folder: &Location) -> Location {
        folder.join(format!("{}.in", self.name))
    }

    /// It is named by the seed padded to four digits.
    pub(crate) fn for_seed(seed: u64, variety: &GeneratorCall) -> Self {
        Self { name: format!("{seed:04}"), origin: Origin::Seed(seed, variety.clone()) }
    }

    pub(crate) fn for_seeds(seeds: &Seeds, generator: &str, arguments: &[String]) -> Vec<Self> {
        let variety = GeneratorCall { generator: generator.into(), arguments: arguments.into() };
        seeds.0.clone().map(|seed| Self::for_seed(seed, &variety)).collect()
    }
}
