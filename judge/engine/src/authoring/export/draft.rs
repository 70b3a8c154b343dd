//! Arranges a problem's groups for the version 2023-07-draft, which problemtools grades as it does a legacy package.
//!
//! A folder inherits every key that it lacks, so each states them all.

use super::folders::{DataFolder, ScoreUse, secret_subtasks};
use super::package::{Package, allowed_name};
use super::programs::PortableProgram;
use super::subtasks::{Rule, Subtask, Tests, rounded};
use crate::error::Result;
use crate::problem::{Role, Suite};
use crate::run::Context;
use crate::scoring::{Aggregate, Failure, Node, Part, Worth};

/// The flags of a group that earns whatever its accepted parts earn.
const LENIENT: &str = "first_error accept_if_any_accepted";

pub(super) fn arrange(suite: &Suite, subtasks: &[Subtask], samples: &Tests) -> DataFolder {
    let mut subtasks = secret_subtasks(subtasks, samples);
    let scored =
        Vec::from_iter(subtasks.iter().copied().filter(|subtask| subtask.rule.maximum() != Some(0.0)));
    let is_gate =
        |test: usize| !scored.is_empty() && scored.iter().all(|other| other.required.contains(&test));
    // The tests of a gate without points are in every other group.
    subtasks.retain(|subtask| subtask.rule.maximum() != Some(0.0) || !subtask.tests.clone().all(is_gate));
    let requires_samples = !samples.is_empty() && samples.iter().copied().all(is_gate);

    let group = |subtask: &&Subtask| {
        let own = of_subtask(suite, subtask);
        let required = if requires_samples { &subtask.required - samples } else { subtask.required.clone() };
        if required.is_empty() {
            return own;
        }
        // This version has no dependencies, so the group starts with the required tests, and ends if one fails.
        let mut first =
            DataFolder { is_repetition: true, ..DataFolder::of_tests("required", suite, required) };
        set_grading(&mut first, "break", "first_error min", 0.0, Some(0.0));
        let mut both = DataFolder::of_folders(
            &subtask.name,
            vec![first, DataFolder { name: "scored".to_owned(), ..own }],
        );
        set_grading(&mut both, "break", "first_error sum", 0.0, subtask.rule.maximum());
        both
    };
    let total = subtasks.iter().map(|subtask| subtask.rule.maximum()).sum::<Option<f64>>().map(rounded);
    let mut secret = DataFolder::secret(subtasks.iter().map(group).collect());
    set_grading(&mut secret, "continue", &format!("{LENIENT} sum"), 0.0, total);
    let mut sample = DataFolder::of_tests("sample", suite, samples.clone());
    set_grading(&mut sample, "continue", "first_error sum", 0.0, Some(0.0));
    let mut top = DataFolder::top(sample, secret);
    match requires_samples || samples.is_empty() {
        true => set_grading(&mut top, "break", "first_error sum", 0.0, total),
        false => set_grading(&mut top, "continue", "ignore_sample", 0.0, total),
    }
    top
}

fn of_subtask(suite: &Suite, subtask: &Subtask) -> DataFolder {
    let strict = "first_error min".to_owned();
    let (on_reject, flags, accepted, score_use) = match subtask.rule {
        Rule::All(points) => ("break", strict, points, ScoreUse::Ignored),
        Rule::Least(points) => ("break", strict, points, ScoreUse::ShareOf(points)),
        Rule::Sum(points) => ("continue", format!("{LENIENT} avg"), points, ScoreUse::ShareOf(points)),
        Rule::SumOfScores(factor) => ("continue", format!("{LENIENT} sum"), 1.0, ScoreUse::Times(factor)),
        Rule::LeastScore { factor, .. } => ("break", strict, 1.0, ScoreUse::Times(factor)),
    };
    let mut folder =
        DataFolder { score_use, ..DataFolder::of_tests(&subtask.name, suite, subtask.tests.clone()) };
    set_grading(&mut folder, on_reject, &flags, accepted, subtask.rule.maximum());
    folder
}

fn set_grading(folder: &mut DataFolder, on_reject: &str, flags: &str, accepted: f64, maximum: Option<f64>) {
    let range = format!("0 {}", maximum.unwrap_or(f64::INFINITY));
    folder.scoring.text("on_reject", on_reject).text("grader_flags", flags);
    folder.scoring.number("accept_score", accepted).text("range", &range);
}

/// Whether the problem's tree of groups is of the kind that this version has, so that it needs no rearranging.
pub(super) fn fits_as_it_is(suite: &Suite) -> bool {
    fn fits(node: &Node) -> bool {
        node.points.is_none() && node.requires.is_empty() && !node.gate && node.groups().all(fits)
    }
    let root = &suite.scheme;
    fits(root)
        && root.groups().all(|group| ["sample", "secret"].contains(&group.name.as_str()))
        && root.groups().any(|group| group.name == "secret")
        && suite.tests.iter().all(|test| matches!(test.settings.worth, Worth::Score { .. }))
}

pub(super) fn of_scheme(suite: &Suite) -> DataFolder {
    DataFolder { name: "data".to_owned(), ..of_node(suite, &suite.scheme) }
}

fn of_node(suite: &Suite, node: &Node) -> DataFolder {
    let own =
        node.parts.iter().filter_map(|part| if let Part::Tests(tests) = part { Some(tests) } else { None });
    let name = allowed_name(node.name.rsplit('/').next().unwrap_or_default());
    let mut folder = DataFolder::of_tests(&name, suite, own.cloned().flatten());
    folder.folders = node.groups().map(|inner| of_node(suite, inner)).collect();
    folder.score_use = ScoreUse::Times(1.0);
    folder.has_grader = matches!(node.aggregate, Aggregate::Program(..));

    let (low, high) = node.bounds.unwrap_or((f64::NEG_INFINITY, f64::INFINITY));
    let scoring = &mut folder.scoring;
    scoring.text("on_reject", if node.stops { "break" } else { "continue" });
    scoring.text("grading", if folder.has_grader { "custom" } else { "default" });
    scoring.text("grader_flags", &grader_flags(node)).text("range", &format!("{low} {high}"));
    if let Some(&(_, index)) = folder.tests.first()
        && let Worth::Score { accepted, rejected } = suite.tests[index].settings.worth
    {
        scoring.number("accept_score", accepted.unwrap_or(1.0)).number("reject_score", rejected);
    }
    folder
}

fn grader_flags(node: &Node) -> String {
    let score = match &node.aggregate {
        Aggregate::Program(_, arguments) => return arguments.join(" "),
        Aggregate::Last => "ignore_sample",
        Aggregate::Sum => "sum",
        Aggregate::Mean => "avg",
        Aggregate::Least | Aggregate::All => "min",
        Aggregate::Most => "max",
    };
    let verdict = match node.passing.failure {
        Failure::First => "first_error",
        Failure::Worst => "worst_error",
        Failure::Ignored => "always_accept",
    };
    format!("{verdict} {score}{}", if node.passing.by_any { " accept_if_any_accepted" } else { "" })
}

/// Writes the problem's grader, if any of the folders uses it.
pub(super) fn write_grader(context: &Context, top: &DataFolder, package: &mut Package) -> Result<()> {
    let is_used = top.all().iter().any(|(_, folder)| folder.has_grader);
    match context.problem.programs_in(Role::Grader).next().filter(|_| is_used) {
        Some(id) => {
            let files = PortableProgram::read(context, id)?.standalone(package)?;
            package.write_tree("graders/grader", &files)
        }
        None => Ok(()),
    }
}
