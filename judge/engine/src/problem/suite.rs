//! A suite is the list of tests for one run, together with the tree of groups that scores them.

use std::sync::Arc;

use serde::Deserialize;

use super::recipe::Recipe;
use super::test::{Source, Test, TestSettings};
use crate::error::Error;
use crate::location::Location;
use crate::scoring::{Aggregate, Node, Worth};

pub(crate) const MOST_TESTS: usize = 100_000;

#[derive(Clone, Default)]
pub(crate) struct Suite {
    pub(crate) tests: Vec<Test>,
    pub(crate) scheme: Node,
}

/// A group as the problem describes it, before its tests are listed.
#[derive(Default)]
pub(crate) struct Group {
    pub(crate) name: String,
    pub(crate) points: Option<f64>,
    pub(crate) aggregation: Aggregation,
    pub(crate) gate: bool,
    pub(crate) requires: Vec<String>,
    /// Whether students are kept from its data. By default they see only the samples.
    pub(crate) hidden: Option<bool>,
    /// Whether a secret seed draws and hides its tests, although they are public otherwise.
    pub(crate) is_secret: bool,
    pub(crate) settings: TestSettings,
    /// If there are none, the group's tests are the files in its folder.
    pub(crate) recipes: Vec<Recipe>,
    /// Listed tests that match one of these globs fall into it.
    pub(crate) patterns: Vec<String>,
    /// The file and line that describe it, for errors.
    pub(crate) place: String,
}

/// The groups of a suite so far.
#[derive(Default)]
pub(super) struct SuiteBuilder {
    pub(super) tests: Vec<Test>,
    pub(super) nodes: Vec<Node>,
}

/// What a test is worth if its group states no points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scoring {
    /// A test that is passed earns one point.
    #[default]
    Points,
    /// The validator scores each test.
    Sum,
}

/// How a group's points follow from its tests.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Aggregation {
    #[default]
    Sum,
    Min,
    #[serde(alias = "pass-fail")]
    All,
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

impl Group {
    /// Whether students are kept from the data of its test with this name.
    pub(super) fn hides(&self, test: &str) -> bool {
        self.hidden.unwrap_or(!self.name.starts_with("sample") && !test.starts_with("sample"))
    }
}

impl Suite {
    /// Makes a suite of groups, each of which comes with the names and sources of its tests.
    pub(crate) fn of_groups<'g>(
        groups: impl IntoIterator<Item = (&'g Group, Vec<(String, Source)>)>,
        scoring: Scoring,
    ) -> Self {
        let mut suite = SuiteBuilder::default();
        for (group, sources) in groups {
            suite.add(group, sources, scoring);
        }
        suite.finish()
    }

    pub(crate) fn summary(&self) -> Vec<GroupSummary> {
        let summary = |group: &Node| GroupSummary {
            name: group.name.clone(),
            tests: group.tests.len(),
            max_score: group.maximum,
            gate: group.gate,
        };
        self.scheme.listed().into_iter().map(summary).collect()
    }
}

impl SuiteBuilder {
    /// Adds a group with the names and sources of its tests.
    pub(super) fn add(&mut self, group: &Group, sources: Vec<(String, Source)>, scoring: Scoring) {
        let points = match (group.points, scoring) {
            (Some(points), _) => Some(points),
            (None, _) if group.gate => Some(0.0),
            (None, Scoring::Points) => Some(sources.len() as f64),
            (None, Scoring::Sum) => None,
        };
        let (node, worth) = group.aggregation.of_tests(self.node(group, sources.len()), points);
        self.nodes.push(node);
        let settings = Arc::new(TestSettings { worth, ..group.settings.clone() });
        self.tests.extend(sources.into_iter().map(|(name, source)| Test {
            name: format!("{}/{name}", group.name),
            hidden: group.hides(&name),
            settings: Arc::clone(&settings),
            source,
        }));
    }

    /// The node of a `group` whose `count` tests are the next to be added.
    pub(super) fn node(&self, group: &Group, count: usize) -> Node {
        Node {
            gate: group.gate,
            stops: group.gate,
            requires: group.requires.clone(),
            ..Node::of_tests(&group.name, self.tests.len()..self.tests.len() + count)
        }
    }

    pub(super) fn finish(self) -> Suite {
        Suite { tests: self.tests, scheme: Node::of_groups("", self.nodes).lenient() }
    }
}

impl Aggregation {
    /// Makes a `group` of tests worth these points, or the validator's scores if there are none. The second value
    /// is what each test is then worth.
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
        (group, worth.unwrap_or(Worth::VALIDATOR_SCORE))
    }
}

pub(crate) fn too_many_tests(place: &Location) -> Error {
    Error::file(place, format!("it holds more than the limit of {MOST_TESTS} tests"))
}
