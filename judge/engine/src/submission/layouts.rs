//! The ways to build the program that starts in one file: with the problem's harness or without, and in which folder.

use super::conventions::{self, Start};
use super::layout::Layout;
use super::paths::{ancestors, below, inside, is_within};
use super::project::{Project, Unit, belongs_to};
use crate::config::{Conventions, Language};
use crate::error::Error;
use crate::problem::Problem;
use crate::text;

/// A program's language, and the layouts to try in order.
type Ways<'a> = (&'a Language, Vec<Layout>);

/// One program, or two if the file is both a whole program and a function for the harness and the problem welcomes
/// either. Only the compiler can tell what macros make of a file, so a layout of the other kind may follow.
pub(super) fn of<'a>(
    project: &Project<'_, 'a>,
    unit: &Unit<'a>,
    problem: Option<&Problem>,
) -> Result<Vec<Ways<'a>>, Error> {
    let whole = || complete(project, Start { unit, harness: None });
    let Some(problem) = problem.filter(|problem| problem.harness(&unit.language.id).is_some()) else {
        return Ok(vec![whole()]);
    };
    if unit.has_main && !unit.has_function && problem.whole_programs != Some(false) {
        return Ok(vec![whole()]);
    }
    let (language, mut layouts) = with_harness(project, unit, problem)?;
    Ok(match problem.whole_programs {
        Some(false) => vec![(language, layouts)],
        Some(true) if unit.has_main => vec![(language, layouts), whole()],
        _ => {
            let (_, others) = whole();
            // Where both fail, the messages are those of what the file looks like.
            layouts.extend(others.into_iter().map(|layout| Layout { is_reported: false, ..layout }));
            vec![(language, layouts)]
        }
    })
}

fn with_harness<'a>(
    project: &Project<'_, 'a>,
    unit: &Unit<'a>,
    problem: &Problem,
) -> Result<Ways<'a>, Error> {
    let language = unit.language;
    let folder = project.source_folder(language);
    let ending = &language.extensions()[0];
    let mut called = below(folder, &unit.name).to_owned();
    let mut added = Vec::new();
    // The student's own `main` gets another name, so that the harness's is the one that runs.
    match language.conventions().filter(|_| unit.has_main) {
        Some(Conventions::C) => {
            let text = format!("#define main judge_unused_main\n#include \"{called}\"\n#undef main\n");
            called = format!("judge-harness-function.{ending}");
            added.push((inside(folder, &called), text));
        }
        Some(Conventions::Cargo) => {
            let text = regex!(r"\bfn(\s+)main\b").replace_all(&unit.text, "fn${1}_main");
            added.push((unit.name.clone(), text.into_owned()));
        }
        _ => {}
    }
    let name = inside(folder, &format!("judge-harness.{ending}"));
    let harness = Unit::new(&name, language, problem.harness_source(&language.id, &called)?);
    added.push((name.clone(), harness.text.clone()));

    let (language, mut layouts) = complete(project, Start { unit, harness: Some(&harness) });
    for layout in &mut layouts {
        layout.added.extend(added.iter().map(|(name, text)| (name.clone(), text.clone().into())));
        layout.harness = Some((name.clone(), unit.name.clone()));
    }
    Ok((language, layouts))
}

/// The layouts of the language's conventions, with what all languages have in common.
fn complete<'a>(project: &Project<'_, 'a>, start: Start<'_, 'a>) -> Ways<'a> {
    let (language, mut layouts) = conventions::layouts(project, start);
    layouts.dedup_by(|later, earlier| {
        let is_same = later.steps == earlier.steps;
        earlier.is_reported |= is_same && later.is_reported;
        is_same
    });
    let has_data = project.tree().keys().any(|name| !belongs_to(language, name));
    for layout in &mut layouts {
        layout.own_entry = below(project.source_folder(start.unit.language), &start.unit.name).to_owned();
        layout.has_data = has_data;
        layout.steps.working_folder = working_folder(project, layout, &start.unit.name);
    }
    let decoded = decoded(project, language);
    if decoded.is_empty() {
        return (language, layouts);
    }
    let mut second_tries = layouts.clone();
    for layout in &mut second_tries {
        // A file that has been renamed is among the added ones.
        let own = layout.added.iter().map(|(name, bytes)| (name.clone(), text::as_utf8(bytes)));
        layout.added = decoded.iter().cloned().chain(own).collect();
    }
    second_tries[0].is_reported = true;
    // Python's syntax check passes comments that the interpreter then refuses.
    if language.conventions() == Some(Conventions::Python) {
        layouts.clear();
    }
    layouts.extend(second_tries);
    (language, layouts)
}

/// Copies in UTF-8 of the sources that this language would refuse for their encoding.
fn decoded(project: &Project, language: &Language) -> Vec<(String, Vec<u8>)> {
    let is_refused = |unit: &&Unit| {
        str::from_utf8(&project.tree()[&unit.name]).is_err()
            && match language.conventions() {
                Some(Conventions::C | Conventions::Node) => false,
                Some(Conventions::Python) => !regex!(r"\A(?:.*\n)?[ \t]*#.*coding[:=]").is_match(&unit.text),
                _ => true,
            }
    };
    let refused = project.units_in(language).filter(is_refused);
    refused.map(|unit| (unit.name.clone(), text::as_utf8(&project.tree()[&unit.name]))).collect()
}

/// Of the folders that the entry lies in, the one from which the most paths in the program's strings lead to a file.
/// Of several, it is the one that people start such a program in. Paths in another letter case get their links.
fn working_folder(project: &Project, layout: &mut Layout, entry: &str) -> String {
    if !layout.has_data {
        return String::new();
    }
    let mut strings = std::collections::BTreeSet::new();
    for text in layout.reached_texts() {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        let pieces = lines.flat_map(|line| line.split(['"', '\'', '`']).skip(1).step_by(2));
        strings.extend(
            pieces.filter(|piece| (3..200).contains(&piece.len())).map(|piece| piece.replace("\\\\", "\\")),
        );
    }
    let hits = |folder: &str| {
        // The rest of a path such as `levels/{number}.txt` is only known when it runs.
        let starts = strings.iter().filter_map(|string| string.split(['{', '%', '$']).next());
        starts
            .filter(|start| start.contains(['/', '.', '\\']) && project.finder.has_start(folder, start))
            .count()
    };
    let above_sources =
        ancestors(entry).find_map(|folder| folder.strip_suffix("src").map(|top| top.trim_end_matches('/')));
    let is_usual = |folder: &str| above_sources.is_none_or(|top| is_within(top, folder));
    let best = ancestors(entry)
        .max_by_key(|folder| (hits(folder), is_usual(folder), folder.len()))
        .unwrap_or_default();
    for string in &strings {
        project.finder.find(best, string, &mut layout.links);
    }
    best.to_owned()
}
