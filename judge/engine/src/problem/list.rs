//! Tests that are listed one by one, each with settings of its own, and the groups that they fall into.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use super::script::Step;
use super::suite::{Aggregation, Group, SuiteBuilder};
use super::test::{Action, Source, Test, TestSettings};
use crate::error::{Error, Result};
use crate::scoring::Worth;

#[derive(Default)]
pub(crate) struct TestList {
    /// The groups that the problem describes. Tests that fall into none of them get further groups, after these.
    pub(crate) groups: Vec<Group>,
    pub(crate) tests: Vec<ListedTest>,
    /// Whether the problem has unit tests. Until they are discovered, the list counts as empty.
    pub(crate) awaits_discovery: bool,
    /// The unit tests, once their framework has listed them. They come before the other tests.
    pub(crate) discovered: OnceLock<Vec<ListedTest>>,
}

#[derive(Clone, Default)]
pub(crate) struct ListedTest {
    pub(crate) name: String,
    /// The name of its group, unless one of the problem's groups has a pattern that it matches.
    pub(crate) group: String,
    /// It is worth one point by default. In a group that states its points, this is its weight there.
    pub(crate) points: Option<f64>,
    /// A test is hidden if either it or its group says so.
    pub(crate) hidden: bool,
    pub(crate) input: Vec<u8>,
    pub(crate) settings: TestSettings,
}

impl ListedTest {
    /// A command-line test that has yet to get its name and its group.
    pub(crate) fn of_step(step: Step) -> Self {
        let settings =
            TestSettings { action: Action::Script(step), checks: Vec::new(), ..TestSettings::default() };
        Self { settings, ..Self::default() }
    }

    /// A pattern may match its name, `GROUP/NAME`, or a unit test's file or any end of its name after a dot.
    fn matches(&self, pattern: &str) -> bool {
        let whole = format!("{}/{}", self.group, self.name);
        let mut names = vec![self.name.as_str(), &whole];
        if let Some(case) = self.settings.case() {
            names.push(&case.file);
            names.extend(self.name.match_indices('.').map(|(dot, _)| &self.name[dot + 1..]));
        }
        // A slash in a name, as in a test's parameter, is no end of a folder that would stop a star.
        let flat = |text: &str| text.replace('/', "\u{1f}");
        names.iter().any(|name| *name == pattern || fast_glob::glob_match(flat(pattern), flat(name)))
    }
}

impl TestList {
    /// Whether students would be kept from this test.
    pub(crate) fn hides(&self, test: &ListedTest) -> bool {
        let name = self.group_of(test);
        test.hidden || self.groups.iter().any(|group| group.name == name && group.hidden == Some(true))
    }

    fn group_of<'a>(&'a self, test: &'a ListedTest) -> &'a str {
        let takes = |group: &&Group| group.patterns.iter().any(|pattern| test.matches(pattern));
        self.groups.iter().find(takes).map_or(&test.group, |group| &group.name)
    }

    /// Adds its groups and tests to `suite`.
    pub(super) fn add_to(&self, suite: &mut SuiteBuilder) -> Result<()> {
        if self.awaits_discovery && self.discovered.get().is_none() {
            return Ok(());
        }
        let mut order: Vec<&str> = self.groups.iter().map(|group| group.name.as_str()).collect();
        let mut members: BTreeMap<&str, Vec<&ListedTest>> =
            order.iter().map(|&name| (name, Vec::new())).collect();
        for test in self.discovered.get().into_iter().flatten().chain(&self.tests) {
            let name = self.group_of(test);
            if !members.contains_key(name) {
                order.push(name);
            }
            members.entry(name).or_default().push(test);
        }
        for (index, name) in order.into_iter().enumerate() {
            let plain = Group { name: name.to_owned(), ..Group::default() };
            let group = self.groups.get(index).unwrap_or(&plain);
            if members[name].is_empty() {
                let may_mean_unit_tests = !group.patterns.is_empty() && !self.awaits_discovery;
                let advice =
                    if may_mean_unit_tests { "; for unit tests, add the table [unit_tests]" } else { "" };
                return Err(Error::file(
                    &group.place,
                    format!("no test falls into the group `{name}`{advice}"),
                ));
            }
            add_group(suite, group, &members[name]);
        }
        refuse_visible_after_hidden(&suite.tests)
    }
}

/// A visible test could show a student the files that a hidden one has left in their folder.
fn refuse_visible_after_hidden(tests: &[Test]) -> Result<()> {
    let steps = |hidden: bool| {
        tests.iter().filter(move |test| test.hidden == hidden).filter_map(|test| {
            match &test.settings.action {
                Action::Script(step) => Some(step),
                _ => None,
            }
        })
    };
    let hidden: BTreeSet<_> = steps(true).map(|step| (Arc::as_ptr(&step.sequence), step.index + 1)).collect();
    match steps(false).find(|step| hidden.contains(&(Arc::as_ptr(&step.sequence), step.index))) {
        Some(step) => {
            let cause = "this test runs in the folder that a hidden test has left, so it must be hidden too";
            Err(Error::file(&step.script().place, cause))
        }
        None => Ok(()),
    }
}

fn add_group(suite: &mut SuiteBuilder, group: &Group, tests: &[&ListedTest]) {
    let usual = if group.gate && group.points.is_none() { 0.0 } else { 1.0 };
    let weights: Vec<f64> = tests.iter().map(|test| test.points.unwrap_or(usual)).collect();
    let total: f64 = weights.iter().sum();
    let points = group.points.unwrap_or(total);
    let (mut node, even_worth) = group.aggregation.of_tests(suite.node(group, tests.len()), Some(points));
    // Unit tests run together, so ending at the first failure would only withhold the others' verdicts.
    if !group.gate && tests.iter().all(|test| test.settings.case().is_some()) {
        node.stops = false;
    }
    let mut worths = vec![even_worth; tests.len()];
    if group.aggregation == Aggregation::Sum && weights.iter().any(|&weight| weight != weights[0]) {
        let shares: Vec<f64> = weights.iter().map(|weight| weight * (points / total)).collect();
        node.points = None;
        // Full marks must equal the maximum exactly, so both are added up in the same way.
        node.maximum = Some(shares.iter().sum());
        worths = shares.into_iter().map(Worth::Weight).collect();
    }
    suite.nodes.push(node);
    let mut counts = BTreeMap::new();
    for (test, worth) in tests.iter().zip(worths) {
        let hidden = test.hidden || group.hidden == Some(true);
        // The parameters in a unit test's name are its data, which a hidden test must not show.
        let function = test.name.split_once('[').filter(|_| hidden && test.settings.case().is_some());
        let plain = function.map_or(test.name.as_str(), |(function, _)| function);
        let count = counts.entry(plain).or_insert(0);
        *count += 1;
        let name = match *count {
            count if function.is_some() => format!("{plain}[{count}]"),
            1 => plain.to_owned(),
            count => format!("{plain} ({count})"),
        };
        suite.tests.push(Test {
            name: format!("{}/{name}", group.name),
            hidden,
            settings: Arc::new(TestSettings { worth, ..test.settings.clone() }),
            source: Source::Text(test.input.clone()),
        });
    }
}
