//! Grading in the legacy format: every folder is a group, and inherits each key from the nearest one that has it.

use std::sync::Arc;

use super::folder::{Folder, Item};
use super::reader::{Inherited, Reader};
use super::yaml::Entry;
use crate::error::{self, Result};
use crate::problem::{Role, Scale};
use crate::scoring::{Aggregate, Failure, Node, Part, Passing, Worth};

pub(super) const KEYS: &[&str] =
    &["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];
#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "worst_error", "first_error", "always_accept", "sum", "avg", "min", "max", "accept_if_any_accepted", "ignore_sample",
];

/// The values of `on_reject`, and whether they end a group. The last three are older than the legacy format.
const STOPS: [(&str, bool); 5] =
    [("break", true), ("continue", false), ("first_error", true), ("worst_error", true), ("grade", false)];

pub(super) fn scheme(reader: &mut Reader, top: &Folder, inherited: &Inherited) -> Result<Node> {
    let root = group(reader, &[top], inherited)?;
    Ok(if reader.metadata.is_scoring { root } else { Node::of_groups("/", vec![root]).all_or_nothing(1.0) })
}

/// The group of the last of these folders, each of which is in the one before.
fn group(reader: &mut Reader, path: &[&Folder], parent: &Inherited) -> Result<Node> {
    let folder = path[path.len() - 1];
    let early = reader.metadata.grading;
    let get = |key: &str| path.iter().rev().find_map(|folder| folder.get(key)).or_else(|| early?.get(key));
    let mut inherited = reader.inherit(folder, parent, KEYS)?;
    let score = |key: &str, usual: f64| get(key).map_or(Ok(usual), |key| key.number(-1e15, 1e15));
    let accepted = Some(score("accept_score", 1.0)?);
    let rejected = score("reject_score", 0.0)?;
    (inherited.settings.worth, inherited.settings.scale) = match reader.metadata {
        metadata if !metadata.is_scoring => (Worth::Nothing, Scale::Nothing),
        metadata if metadata.has_scorer => {
            (Worth::Score { accepted: None, rejected }, Scale::From(f64::NEG_INFINITY))
        }
        // In the draft, a validator's score takes the place of `accept_score` if it gives one.
        _ if reader.may_give_scores => match accepted {
            Some(1.0) | None => (Worth::Score { accepted: None, rejected }, Scale::Free),
            Some(most) if most > 0.0 => (Worth::Weight(most), Scale::UpTo(most)),
            Some(_) => (Worth::Score { accepted, rejected }, Scale::Free),
        },
        _ => (Worth::Score { accepted, rejected }, Scale::Nothing),
    };

    let start = reader.tests.len();
    let shared = Arc::new(inherited.settings.clone());
    let mut parts = Vec::new();
    let mut maxima = Vec::new();
    for item in &folder.items {
        let is_judged =
            |inner: &Folder| path.len() > 1 || folder.judged().any(|judged| judged.name == inner.name);
        match item {
            Item::Folder(inner) if inner.count() > 0 && is_judged(inner) => {
                let inner = group(reader, &[path, &[inner]].concat(), &inherited)?;
                maxima.push(inner.maximum);
                parts.push(Part::Group(inner));
            }
            Item::Test(input) if path.len() > 1 => {
                reader.add(folder, input, &inherited, &shared)?;
                maxima.push(shared.worth.maximum());
                match parts.last_mut() {
                    Some(Part::Tests(tests)) => tests.end += 1,
                    _ => parts.push(Part::Tests(reader.tests.len() - 1..reader.tests.len())),
                }
            }
            _ => {}
        }
    }

    let is_custom =
        get("grading").map_or(Ok(false), |key| key.choice(&[("default", false), ("custom", true)]))?;
    let (aggregate, passing) = match get("grading").filter(|_| is_custom) {
        Some(key) => {
            let grader = reader.problem.programs_in(Role::Grader).next();
            let grader = grader.ok_or_else(|| key.error("the package has no program in `graders/`"))?;
            let flags = get("grader_flags").map(Entry::words).transpose()?.unwrap_or_default();
            (Aggregate::Program(grader, flags), Passing::default())
        }
        None => default_grader(get("grader_flags"), path.len() == 1)?,
    };
    let bounds = get("range").filter(|_| reader.metadata.is_scoring).map(Entry::bounds).transpose()?;
    let best =
        maxima.into_iter().collect::<Option<Vec<f64>>>().and_then(|maxima| aggregate.of_scores(&maxima));
    let highest = bounds.map(|(_, high)| high).filter(|high| high.is_finite());
    Ok(Node {
        name: folder.name.clone(),
        tests: start..reader.tests.len(),
        parts,
        aggregate,
        passing,
        stops: get("on_reject").map_or(Ok(true), |key| key.choice(&STOPS))?,
        maximum: best.or(highest).filter(|_| !reader.problem.minimizes),
        bounds,
        is_listed: path.len() > 2 || (path.len() == 2 && folder.has_own_tests()),
        ..Node::default()
    })
}

/// Reads the flags of the default grader. If two contradict each other, the later one counts.
fn default_grader(flags: Option<Entry>, is_root: bool) -> Result<(Aggregate, Passing)> {
    let mut aggregate = Aggregate::Sum;
    let mut passing = Passing { failure: Failure::Worst, by_any: false };
    let Some(key) = flags else { return Ok((aggregate, passing)) };
    let words = key.words()?;
    for word in &words {
        match word.as_str() {
            "worst_error" | "no_errors" => passing.failure = Failure::Worst,
            "first_error" => passing.failure = Failure::First,
            "always_accept" => passing.failure = Failure::Ignored,
            "accept_if_any_accepted" => passing.by_any = true,
            "sum" => aggregate = Aggregate::Sum,
            "avg" => aggregate = Aggregate::Mean,
            "min" => aggregate = Aggregate::Least,
            "max" => aggregate = Aggregate::Most,
            "ignore_sample" => {}
            _ => return Err(key.error(error::unknown("flag", word, FLAGS))),
        }
    }
    let ignores_sample = is_root && words.iter().any(|word| word == "ignore_sample");
    Ok((if ignores_sample { Aggregate::Last } else { aggregate }, passing))
}
