//! Arranges subtasks as the groups of the version 2025-09.

use super::folders::{DataFolder, ScoreUse, secret_subtasks};
use super::package::Package;
use super::subtasks::{Rule, Subtask, Tests, rounded};
use crate::problem::Suite;

/// A group, with what it has for `require_pass`.
struct Group {
    folder: DataFolder,
    rule: Rule,
    /// If it is a pass-fail group, passing it takes these tests.
    takes: Option<Tests>,
    /// The positions of the earlier groups that it requires.
    requires: Vec<usize>,
    requires_samples: bool,
}

pub(super) fn arrange(
    suite: &Suite,
    subtasks: &[Subtask],
    samples: &Tests,
    package: &mut Package,
) -> DataFolder {
    let mut groups: Vec<Group> = Vec::new();
    for subtask in secret_subtasks(subtasks, samples) {
        let required = &subtask.required;
        let requires_samples = !samples.is_empty() && samples.is_subset(required);
        let mut uncovered = if requires_samples { required - samples } else { required.clone() };
        let mut requires = Vec::new();
        for (position, earlier) in groups.iter().enumerate().rev() {
            if let Some(takes) = &earlier.takes
                && takes.is_subset(required)
                && !takes.is_disjoint(&uncovered)
            {
                uncovered = &uncovered - takes;
                requires.insert(0, position);
            }
        }
        // Only a pass-fail group can be required, so other tests are repeated in one that has no points.
        if !uncovered.is_empty() {
            let folder = DataFolder::of_tests("required", suite, uncovered.clone());
            requires.push(groups.len());
            groups.push(Group {
                folder: DataFolder { is_repetition: true, ..folder },
                rule: Rule::All(0.0),
                takes: Some(uncovered),
                requires: Vec::new(),
                requires_samples: false,
            });
        }
        let takes = || required.iter().copied().chain(subtask.tests.clone()).collect();
        groups.push(Group {
            folder: DataFolder::of_tests(&subtask.name, suite, subtask.tests.clone()),
            rule: subtask.rule,
            takes: matches!(subtask.rule, Rule::All(_)).then(takes),
            requires,
            requires_samples,
        });
    }

    let total = groups.iter().map(|group| group.rule.maximum()).sum::<Option<f64>>().map(rounded);
    if groups.iter().any(|group| group.rule.maximum().is_some_and(|points| points.fract() != 0.0)) {
        package.warn("the format demands whole points for each group, and some have a fraction");
    }
    if let (None, Some(maximum)) = (total, suite.scheme.maximum) {
        package.lose(
            "scoring",
            format!("the scores are the same, but their maximum of {maximum} is not stated"),
        );
    }
    let mut secret =
        DataFolder::secret(groups.iter_mut().map(|group| std::mem::take(&mut group.folder)).collect());
    let names = Vec::from_iter(secret.folders.iter().map(|folder| format!("secret/{}", folder.name)));
    for (folder, group) in secret.folders.iter_mut().zip(&groups) {
        let earlier = group.requires.iter().map(|&position| names[position].as_str());
        let requires = Vec::from_iter(group.requires_samples.then_some("sample").into_iter().chain(earlier));
        set_rule(folder, group.rule);
        folder.scoring.list("require_pass", &requires);
    }
    set_maximum(&mut secret, total);
    DataFolder::top(DataFolder::of_tests("sample", suite, samples.clone()), secret)
}

fn set_rule(folder: &mut DataFolder, rule: Rule) {
    let (aggregation, score_use) = match rule {
        Rule::All(_) => ("pass-fail", ScoreUse::Ignored),
        Rule::Sum(_) => ("sum", ScoreUse::Share),
        Rule::Least(_) => ("min", ScoreUse::Share),
        Rule::SumOfScores(factor) => ("sum", ScoreUse::Times(factor)),
        Rule::LeastScore { factor, .. } => ("min", ScoreUse::Times(factor)),
    };
    set_maximum(folder, rule.maximum());
    folder.scoring.text("score_aggregation", aggregation);
    folder.score_use = score_use;
}

fn set_maximum(folder: &mut DataFolder, maximum: Option<f64>) {
    match maximum {
        Some(points) => folder.scoring.number("max_score", points),
        None => folder.scoring.text("max_score", "unbounded"),
    };
}
