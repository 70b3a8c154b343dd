//! Makes a suite of the subtasks that a loader has read.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::location::Location;
use crate::problem::{
    Aggregation, Check, InputCheck, Listing, MOST_TESTS, Problem, Scale, Source, Suite, Test, TestFiles,
    TestSettings, too_many_tests,
};
use crate::scoring::{Aggregate, Node, Worth};

const MOST_POINTS: f64 = 1e9;

pub(super) struct Subtask {
    pub(super) name: String,
    pub(super) rule: Rule,
    /// The subtasks that must be passed before it is run.
    pub(super) requires: Vec<String>,
    pub(super) cases: Vec<Case>,
}

/// How a subtask's points follow from its tests.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rule {
    /// It earns the share of these points that its worst test does.
    Least(f64),
    /// It earns the share that its best test does.
    Most(f64),
    /// These points are spread evenly over its tests.
    Spread(f64),
    /// Each test has points of its own.
    EachTest,
    /// It has no points, and the problem is only solved if all such subtasks are passed.
    PassFail,
}

/// A test as one subtask has it.
#[derive(Clone)]
pub(super) struct Case {
    pub(super) name: String,
    pub(super) files: Arc<TestFiles>,
    /// They count under [`Rule::EachTest`].
    pub(super) points: f64,
    /// The points that a checker gives for full marks, if they are not what the test is worth.
    pub(super) checkers_maximum: Option<f64>,
    pub(super) is_sample: bool,
    pub(super) input_checks: Vec<InputCheck>,
    /// The check of its output, if that is not the problem's usual one.
    pub(super) check: Option<Check>,
}

impl Subtask {
    pub(super) fn new(name: &str, rule: Rule) -> Self {
        Self { name: plain(name), rule, requires: Vec::new(), cases: Vec::new() }
    }

    /// Adds those of the `cases` that it does not have yet.
    pub(super) fn include(&mut self, cases: &[Case]) {
        let own = BTreeSet::from_iter(self.cases.iter().map(|case| Arc::as_ptr(&case.files)));
        self.cases.extend(cases.iter().filter(|case| !own.contains(&Arc::as_ptr(&case.files))).cloned());
    }

    pub(super) fn points(&self) -> f64 {
        match self.rule {
            Rule::Least(points) | Rule::Most(points) | Rule::Spread(points) => points,
            Rule::EachTest => self.cases.iter().map(|case| case.points).sum(),
            Rule::PassFail => 0.0,
        }
    }
}

impl Case {
    pub(super) fn new(name: &str, files: impl Into<Arc<TestFiles>>) -> Self {
        Self {
            name: plain(name),
            files: files.into(),
            points: 0.0,
            checkers_maximum: None,
            is_sample: false,
            input_checks: Vec::new(),
            check: None,
        }
    }
}

/// The name under which results list a subtask or a test. It has no character that is special in a path or a glob.
pub(super) fn plain(name: &str) -> String {
    name.trim().replace(|letter: char| !letter.is_alphanumeric() && !"._-+=".contains(letter), "_")
}

/// Refuses a number of tests that is past the limit, before they are listed.
pub(super) fn check_count(count: usize, place: &Location) -> Result<()> {
    if count > MOST_TESTS { Err(too_many_tests(place)) } else { Ok(()) }
}

/// Gives `problem` the tests of the `subtasks`, which the settings in the file `place` describe. Its checks and its
/// graders must have been set.
pub(super) fn set_tests(problem: &mut Problem, mut subtasks: Vec<Subtask>, place: &Location) -> Result<()> {
    check_count(subtasks.iter().map(|subtask| subtask.cases.len()).sum(), place)?;
    check(&subtasks).map_err(|cause| Error::file(place, cause))?;
    let (empty, filled): (Vec<_>, Vec<_>) =
        subtasks.into_iter().partition(|subtask| subtask.cases.is_empty());
    subtasks = filled;
    for subtask in &mut subtasks {
        subtask.requires.retain(|name| empty.iter().all(|other| other.name != *name));
    }
    let is_pass_fail = subtasks.iter().all(|subtask| subtask.rule == Rule::PassFail);
    let mut tests = Vec::new();
    let mut groups = Vec::new();
    for subtask in in_order(subtasks).map_err(|cause| Error::file(place, cause))? {
        let names = subtask.cases.iter().flat_map(|case| &case.files.output_names);
        problem.submissions.output_names.extend(names.cloned());
        groups.push(add_group(problem, subtask, &mut tests));
    }
    let root = Node::of_groups("", groups);
    let scheme = if is_pass_fail { root.all_or_nothing(1.0) } else { root.lenient() };
    problem.tests.listing = Listing::Stored(Suite { tests, scheme });
    Ok(())
}

fn check(subtasks: &[Subtask]) -> Result<(), String> {
    let mut names = BTreeSet::new();
    for subtask @ Subtask { name, cases, .. } in subtasks {
        let mut all_points = cases.iter().map(|case| case.points).chain([subtask.points()]);
        if !names.insert(name) {
            return Err(format!("two subtasks are called `{name}`"));
        } else if !all_points.all(|points| (0.0..=MOST_POINTS).contains(&points)) {
            return Err(format!("the points of `{name}` must be from 0 to {MOST_POINTS}"));
        } else if cases.is_empty() && subtask.points() > 0.0 {
            return Err(format!("the subtask `{name}` has points, but no tests"));
        }
    }
    if subtasks.iter().all(|subtask| subtask.cases.is_empty()) {
        Err("it has no tests".to_owned())
    } else {
        Ok(())
    }
}

/// Keeps the order, apart from putting each subtask after those that it requires.
fn in_order(mut waiting: Vec<Subtask>) -> Result<Vec<Subtask>, String> {
    let mut ordered = Vec::new();
    let mut done = BTreeSet::new();
    waiting.reverse();
    while let Some(first) = waiting.last() {
        let is_ready = |subtask: &Subtask| subtask.requires.iter().all(|name| done.contains(name));
        let Some(next) = waiting.iter().rposition(is_ready) else {
            return Err(format!(
                "the subtask `{}` depends on itself, or on one that is not there",
                first.name
            ));
        };
        let subtask = waiting.remove(next);
        done.insert(subtask.name.clone());
        ordered.push(subtask);
    }
    Ok(ordered)
}

fn add_group(problem: &Problem, subtask: Subtask, tests: &mut Vec<Test>) -> Node {
    let points = subtask.points();
    let Subtask { name, rule, requires, cases } = subtask;
    let node = Node { requires, ..Node::of_tests(&name, tests.len()..tests.len() + cases.len()) };
    let (node, worth) = match rule {
        Rule::Least(_) => Aggregation::Min.of_tests(node, Some(points)),
        Rule::Most(_) => {
            let (node, worth) = Aggregation::Min.of_tests(node, Some(points));
            (Node { aggregate: Aggregate::Most, stops: false, ..node }, worth)
        }
        Rule::Spread(_) => Aggregation::Sum.of_tests(node, Some(points)),
        Rule::EachTest => (Node { maximum: Some(points), ..node }, Worth::Nothing),
        Rule::PassFail => Aggregation::All.of_tests(node, None),
    };
    // The inputs of a grader may hold the secret by which it proves to the checker that it has written the output.
    let shows_samples = problem.submissions.graders.files.is_empty();
    let mut names = BTreeSet::new();
    for (case, number) in cases.into_iter().zip(1..) {
        let worth = if rule == Rule::EachTest { Worth::Weight(case.points) } else { worth };
        let maximum = case.checkers_maximum.or(worth.maximum()).filter(|&maximum| maximum > 0.0);
        let mut settings = TestSettings {
            worth,
            scale: maximum.map_or(Scale::Free, Scale::UpTo),
            input_checks: Some(case.input_checks),
            ..problem.tests.usual.clone()
        };
        case.check.into_iter().for_each(|check| settings.check_output_by([check]));
        let own = if names.insert(case.name.clone()) { case.name } else { format!("{}~{number}", case.name) };
        tests.push(Test {
            name: format!("{name}/{own}"),
            hidden: !(case.is_sample && shows_samples),
            settings: Arc::new(settings),
            source: Source::Named(case.files),
        });
    }
    node
}
