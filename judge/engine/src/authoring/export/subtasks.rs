//! Reduces a problem's tree of groups to a list of subtasks whose points are added up.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::package::Package;
use crate::problem::Suite;
use crate::scoring::{Aggregate, Failure, Node, Part, Worth};

const KEPT_BY_DRAFT: &str = "`--format 2023-07-draft` keeps the grading of a legacy package";

/// The indices of tests in the suite.
pub(super) type Tests = BTreeSet<usize>;

#[derive(Debug)]
pub(super) struct Subtask {
    pub(super) name: String,
    pub(super) tests: Range<usize>,
    pub(super) rule: Rule,
    /// It earns nothing unless all of these are passed. They stand for both dependencies and gates.
    pub(super) required: Tests,
}

/// How a subtask's points follow from its tests.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Rule {
    /// It earns these points if every test is passed.
    All(f64),
    /// These points are spread evenly over the tests.
    Sum(f64),
    /// It earns the share of these points that its worst test earns.
    Least(f64),
    /// It earns the sum of the validator's scores, times this factor.
    SumOfScores(f64),
    /// It earns the least of the validator's scores times the factor, and perhaps has a maximum.
    LeastScore { factor: f64, maximum: Option<f64> },
}

struct Reducer<'a> {
    suite: &'a Suite,
    gives_scores: bool,
    package: &'a mut Package,
    /// The tests that must be passed for the submission to earn anything.
    gates: Tests,
    /// What it takes to pass each group so far.
    passing: BTreeMap<&'a str, Tests>,
    subtasks: Vec<Subtask>,
}

impl Rule {
    pub(super) fn maximum(self) -> Option<f64> {
        match self {
            Self::All(points) | Self::Sum(points) | Self::Least(points) => Some(points),
            Self::SumOfScores(_) => None,
            Self::LeastScore { maximum, .. } => maximum,
        }
    }
}

pub(super) fn is_pass_fail(root: &Node) -> bool {
    root.aggregate == Aggregate::All && root.maximum == Some(1.0)
}

pub(super) fn tests_of(part: &Part) -> Range<usize> {
    match part {
        Part::Tests(tests) => tests.clone(),
        Part::Group(group) => group.tests.clone(),
    }
}

/// The tests of which a single failure fails the group.
pub(super) fn decisive_tests(node: &Node) -> Tests {
    let has_groups = node.groups().next().is_some();
    let has_choice = if has_groups { node.parts.len() > 1 } else { node.tests.len() > 1 };
    let forgives = match node.aggregate {
        // Nothing is known of a grader, but most of them fail a subtask for one test, and no more than that subtask.
        Aggregate::Program(..) => has_groups,
        _ => node.passing.failure == Failure::Ignored || (node.passing.by_any && has_choice),
    };
    let mut decisive = Tests::new();
    for (position, part) in node.parts.iter().enumerate() {
        let counts =
            if node.aggregate == Aggregate::Last { position + 1 == node.parts.len() } else { !forgives };
        match part {
            Part::Tests(tests) if counts => decisive.extend(tests.clone()),
            Part::Group(group) if counts || group.gate => decisive.extend(decisive_tests(group)),
            _ => {}
        }
    }
    decisive
}

/// `gives_scores` says whether the validator may give a test less than its full points.
pub(super) fn of(suite: &Suite, gives_scores: bool, package: &mut Package) -> Vec<Subtask> {
    if suite
        .tests
        .iter()
        .any(|test| matches!(test.settings.worth, Worth::Score { rejected, .. } if rejected != 0.0))
    {
        package
            .lose("scoring", format!("a failed test earns 0, and not its `reject_score`; {KEPT_BY_DRAFT}"));
    }
    let gates = decisive_tests(&suite.scheme);
    let mut reducer = Reducer {
        suite,
        gives_scores,
        package,
        gates: gates.clone(),
        passing: BTreeMap::new(),
        subtasks: Vec::new(),
    };
    reducer.add_group(&suite.scheme, 1.0, gates);
    reducer.subtasks
}

impl<'a> Reducer<'a> {
    /// The group's score counts `weight` times, provided that the `required` tests are passed.
    fn add_group(&mut self, node: &'a Node, weight: f64, mut required: Tests) {
        required.extend(node.requires.iter().filter_map(|name| self.passing.get(name.as_str())).flatten());
        self.passing.insert(&node.name, &required | &decisive_tests(node));
        if node.aggregate == Aggregate::All || is_least_throughout(node) || node.groups().next().is_none() {
            return self.add_tests(node, node.tests.clone(), weight, &required);
        }
        let mut weight = weight * scale_of(node);
        match node.aggregate {
            Aggregate::Mean => weight /= node.parts.len() as f64,
            Aggregate::Program(..) => self.lose_grader(),
            Aggregate::Least | Aggregate::Most if node.parts.len() > 1 => {
                self.lose(node, "adds up its groups, instead of taking the best or the worst");
            }
            _ => {}
        }
        for (position, part) in node.parts.iter().enumerate() {
            let is_ignored = node.aggregate == Aggregate::Last && position + 1 < node.parts.len();
            let weight = if is_ignored { 0.0 } else { weight };
            match part {
                Part::Tests(tests) => self.add_tests(node, tests.clone(), weight, &required),
                Part::Group(group) => self.add_group(group, weight, required.clone()),
            }
            match part {
                Part::Tests(tests) if node.stops => required.extend(tests.clone()),
                Part::Group(group) if node.stops || group.gate => required.extend(decisive_tests(group)),
                _ => {}
            }
        }
    }

    /// Adds tests that `node` aggregates.
    fn add_tests(&mut self, node: &Node, tests: Range<usize>, weight: f64, required: &Tests) {
        let factor = weight * scale_of(node);
        let count = tests.len() as f64;
        let maximum = |index: usize| match self.suite.tests[index].settings.worth {
            worth @ Worth::Points(..) => worth.maximum().map(|points| points * weight),
            worth => worth.maximum().map(|points| points * factor),
        };
        let maxima: Option<Vec<f64>> = tests.clone().map(maximum).collect();
        let least = |maxima: &[f64]| maxima.iter().copied().fold(f64::INFINITY, f64::min);
        let stated = node.maximum.map(|points| points * weight);
        let is_cut_short = node.stops && count > 1.0 && !tests.clone().all(|test| self.gates.contains(&test));
        match node.aggregate {
            _ if weight == 0.0 || stated == Some(0.0) => {}
            Aggregate::Program(..) => self.lose_grader(),
            Aggregate::Most | Aggregate::Last => {
                self.lose(node, "earns the mean of its tests, and not that of one")
            }
            Aggregate::Sum | Aggregate::Mean if is_cut_short => {
                self.lose(node, "goes on earning points after a failed test");
            }
            _ => {}
        }
        let rule = match (&node.aggregate, maxima) {
            _ if weight == 0.0 => Rule::All(0.0),
            (Aggregate::All, _) => Rule::All(factor),
            (Aggregate::Program(..), Some(maxima)) => Rule::Least(stated.unwrap_or(least(&maxima))),
            (Aggregate::Least, Some(maxima)) => Rule::Least(least(&maxima)),
            (Aggregate::Least | Aggregate::Program(..), None) => Rule::LeastScore { factor, maximum: stated },
            (Aggregate::Sum, None) => Rule::SumOfScores(factor),
            (_, None) => Rule::SumOfScores(factor / count),
            (aggregate, Some(maxima)) => {
                let among = if *aggregate == Aggregate::Sum { 1.0 } else { count };
                // Tests of unequal worth are divided into runs of equal worth.
                let mut start = tests.start;
                for run in maxima.chunk_by(|one, next| one == next) {
                    let rule = Rule::Sum(run[0] * run.len() as f64 / among);
                    self.push(node, start..start + run.len(), rule, required);
                    start += run.len();
                }
                return;
            }
        };
        self.push(node, tests, rule, required);
    }

    fn push(&mut self, node: &Node, tests: Range<usize>, rule: Rule, required: &Tests) {
        let is_required = tests.clone().all(|test| required.contains(&test));
        let rule = match rule {
            Rule::Sum(points) | Rule::Least(points) if points == 0.0 => Rule::All(0.0),
            Rule::Least(points) if !self.gives_scores => Rule::All(rounded(points)),
            Rule::Sum(points) if !self.gives_scores && (tests.len() == 1 || is_required) => {
                Rule::All(rounded(points))
            }
            Rule::Sum(points) => Rule::Sum(rounded(points)),
            _ => rule,
        };
        let mut required = required.clone();
        // Under these rules, a failure among its own tests costs all of its points anyway.
        if matches!(rule, Rule::All(_) | Rule::Least(_) | Rule::LeastScore { .. }) {
            required.retain(|test| !tests.contains(test));
        }
        if !tests.is_empty() {
            self.subtasks.push(Subtask { name: node.name.clone(), tests, rule, required });
        }
    }

    fn lose_grader(&mut self) {
        let instead = "each subtask earns what its worst test earns, and the subtasks are added up";
        self.package.lose("scoring", format!("the grader is left out, so {instead}; {KEPT_BY_DRAFT}"));
    }

    fn lose(&mut self, node: &Node, change: &str) {
        self.package.lose("scoring", format!("the group `{}` {change}; {KEPT_BY_DRAFT}", node.name));
    }
}

/// The points that one unit of the group's aggregate is worth.
fn scale_of(node: &Node) -> f64 {
    node.points.map_or(1.0, |(points, units)| points / units as f64)
}

fn is_least_throughout(node: &Node) -> bool {
    let is_plain = |inner: &Node| inner.points.is_none() && is_least_throughout(inner);
    node.aggregate == Aggregate::Least && node.groups().all(is_plain)
}

/// Removes the error of dividing points among tests and adding them up again.
pub(super) fn rounded(points: f64) -> f64 {
    if (points - points.round()).abs() < 1e-9 { points.round() } else { points }
}
