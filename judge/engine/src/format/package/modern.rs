//! Scoring in the 2025-09 format and its drafts: samples never score, and `secret` has tests or one level of groups.

use super::folder::Folder;
use super::metadata::Version;
use super::reader::{Inherited, Reader};
use super::yaml::Entry;
use crate::error::{Error, Result};
use crate::problem::{Aggregation, Scale};
use crate::scoring::{Aggregate, Node};

/// The drafts of the format kept the other keys in the table `scoring`.
pub(super) const KEYS: &[&str] = &["max_score", "score_aggregation", "require_pass", "scoring"];
const AGGREGATIONS: [(&str, Aggregation); 3] =
    [("sum", Aggregation::Sum), ("min", Aggregation::Min), ("pass-fail", Aggregation::All)];

/// The scoring keys of one folder.
struct Rules<'y> {
    /// This is `None` if it is not given, and `Some(None)` if it is `unbounded`.
    maximum: Option<Option<f64>>,
    aggregation: Aggregation,
    requires: Option<Entry<'y>>,
}

struct Scorer<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// An early draft's `score.txt` was a multiplier.
    is_early_draft: bool,
    /// The groups so far that others may require.
    passable: Vec<String>,
}

pub(super) fn scheme(reader: &mut Reader, top: &Folder, inherited: &Inherited) -> Result<Node> {
    let is_scoring = reader.metadata.is_scoring;
    let sample = top.folders().find(|folder| folder.name == "sample");
    let misplaced = if is_scoring { sample.and_then(|sample| sample.find(KEYS)) } else { top.find(KEYS) };
    if let Some(key) = misplaced.or_else(|| top.settings()?.any_of(KEYS)) {
        return Err(key.error("only `secret` and its groups are scored, and only with `type: scoring`"));
    }
    let is_early_draft = reader.metadata.version == Version::Draft && top.find(&KEYS[..2]).is_none();
    let inherited = reader.inherit(top, inherited, KEYS)?;
    let mut groups = Vec::new();
    let mut scorer = Scorer { reader, is_early_draft, passable: vec!["sample".to_owned()] };
    for folder in top.judged() {
        let mut inherited = scorer.reader.inherit(folder, &inherited, KEYS)?;
        groups.push(if is_scoring && folder.name == "secret" {
            scorer.secret(folder, &inherited)?
        } else {
            let start = scorer.reader.tests.len();
            inherited.settings.scale = if folder.name == "sample" { Scale::Free } else { Scale::Nothing };
            scorer.reader.add_all(folder, &inherited)?;
            let tests = start..scorer.reader.tests.len();
            Node { maximum: Some(0.0), stops: !is_scoring, ..Node::of_tests(&folder.name, tests) }
        });
    }
    let root = Node::of_groups("", groups);
    Ok(if is_scoring { root.lenient() } else { root.all_or_nothing(1.0) })
}

impl Scorer<'_, '_> {
    fn secret(&mut self, secret: &Folder, inherited: &Inherited) -> Result<Node> {
        let rules = self.rules(secret, Aggregation::Sum)?;
        let maximum = rules.maximum.unwrap_or(Some(100.0));
        if !secret.folders().any(|folder| folder.settings().is_some()) {
            return self.group(secret, inherited.clone(), &rules, maximum);
        } else if secret.has_own_tests() {
            return Err(Error::file(&secret.place, "it has groups, so it cannot have tests of its own"));
        }
        let requires = self.requirements(&rules)?;
        let is_draft = self.reader.metadata.version == Version::Draft;
        let all: Vec<(&Folder, Rules)> = secret
            .folders()
            .map(|folder| Ok((folder, self.rules(folder, Aggregation::All)?)))
            .collect::<Result<_>>()?;
        let claimed: f64 = all.iter().filter_map(|(_, rules)| rules.maximum.flatten()).sum();
        if rules.aggregation == Aggregation::Sum && maximum.is_some_and(|maximum| claimed > maximum + 1e-9) {
            let cause = format!("its groups add up to {claimed}, above its own `max_score`");
            return Err(Error::file(&secret.place, cause));
        }
        // The drafts share what is left among the groups that state nothing.
        let unstated = all.iter().filter(|(_, rules)| rules.maximum.is_none()).count();
        let among = if rules.aggregation == Aggregation::Min { 1 } else { unstated };
        let share = maximum.filter(|_| is_draft).map(|maximum| (maximum - claimed).max(0.0) / among as f64);

        let mut groups = Vec::new();
        for (folder, rules) in &all {
            let own = rules.maximum.unwrap_or(share);
            let refuse = |cause: &str| Err(Error::file(&folder.place, cause));
            if folder.count() == 0 || (folder.settings().is_none() && !is_draft) {
                return refuse("beside other groups, it needs tests and a test_group.yaml");
            } else if own.is_none() && maximum.is_some() {
                return refuse("the group needs a `max_score`, since `secret` has one");
            }
            groups.push(self.group(folder, self.reader.inherit(folder, inherited, KEYS)?, rules, own)?);
        }
        let node = Node { requires, maximum, ..Node::of_groups(&secret.name, groups) };
        Ok(match (rules.aggregation, maximum) {
            (Aggregation::Sum, _) => node,
            (Aggregation::Min, _) => Node { aggregate: Aggregate::Least, ..node },
            (Aggregation::All, maximum) => node.all_or_nothing(maximum.ok_or_else(|| unbounded(secret))?),
        })
    }

    fn group(
        &mut self,
        folder: &Folder,
        mut inherited: Inherited,
        rules: &Rules,
        maximum: Option<f64>,
    ) -> Result<Node> {
        if let Some(key) = folder.folders().find_map(|inner| inner.find(KEYS)) {
            return Err(key.error("nested groups are not supported"));
        } else if rules.aggregation == Aggregation::All && maximum.is_none() {
            return Err(unbounded(folder));
        }
        let start = self.reader.tests.len();
        let tests = Node::of_tests(&folder.name, start..start + folder.count());
        let (node, worth) =
            rules.aggregation.of_tests(Node { requires: self.requirements(rules)?, ..tests }, maximum);
        inherited.settings.worth = worth;
        inherited.settings.scale = match worth.maximum() {
            _ if rules.aggregation == Aggregation::All => Scale::Nothing,
            Some(_) if self.is_early_draft => Scale::Share,
            Some(most) => Scale::UpTo(most),
            None => Scale::From(0.0),
        };
        self.reader.add_all(folder, &inherited)?;
        self.passable.push(folder.name.clone());
        Ok(node)
    }

    fn rules<'y>(&self, folder: &'y Folder, usual: Aggregation) -> Result<Rules<'y>> {
        let table = folder.get("scoring");
        if let Some(table) = table {
            if self.reader.metadata.version == Version::Modern {
                let cause = "this version has `max_score`, `score_aggregation` and `require_pass`";
                return Err(table.error(cause));
            }
            table.allow(&[&["score", "aggregation", "require_pass", "require-pass"]])?;
        }
        let get = |key: &str, older: &[&str]| folder.get(key).or_else(|| table?.any_of(older));
        let maximum = |key: Entry| (key.text()? != "unbounded").then(|| key.number(0.0, 1e15)).transpose();
        Ok(Rules {
            maximum: get("max_score", &["score"]).map(maximum).transpose()?,
            aggregation: get("score_aggregation", &["aggregation"])
                .map_or(Ok(usual), |key| key.choice(&AGGREGATIONS))?,
            requires: get("require_pass", &["require_pass", "require-pass"]),
        })
    }

    fn requirements(&self, rules: &Rules) -> Result<Vec<String>> {
        let Some(key) = rules.requires else { return Ok(Vec::new()) };
        let mut names = key.words()?;
        if let Some(name) = names.iter().find(|name| !self.passable.contains(name)) {
            return Err(key.error(format!("`{name}` is neither `sample` nor an earlier group")));
        }
        // A package without samples has none to fail.
        names.retain(|name| self.reader.tests.iter().any(|test| test.name.starts_with(name)));
        Ok(names)
    }
}

fn unbounded(folder: &Folder) -> Error {
    Error::file(&folder.place, "a `pass-fail` group needs a `max_score`")
}
