//! Lists the layouts of the program that starts in one file. It adds what all languages share to those of the
//! `conventions`: the problem's harness, the working folder, and a second try in UTF-8.

use std::collections::BTreeSet;

use super::conventions;
use super::layout::Layout;
use super::project::{Project, Source, Start, belongs_to};
use crate::config::{Conventions, Language};
use crate::error::Result;
use crate::hash::Tree;
use crate::paths::{ancestors, below, inside, is_within};
use crate::problem::Problem;
use crate::text;

/// A program's language, and the layouts to try in order.
type Plan<'a> = (&'a Language, Vec<Layout>);

/// A file gives two programs if it has both a `main` and the harness's function, and the problem takes either kind.
/// Macros can hide what a file defines, so the layouts with a harness may be followed by those without.
pub(super) fn programs<'a>(project: &Project<'_, 'a>, source: &Source<'a>) -> Result<Vec<Plan<'a>>> {
    let whole = || complete(project, Start { source, harness: None });
    let Some(problem) = project.problem.filter(|problem| problem.harness(&source.language.id).is_some())
    else {
        return Ok(vec![whole()]);
    };
    if source.has_main && !source.has_function && problem.submissions.whole_programs != Some(false) {
        return Ok(vec![whole()]);
    }
    let (language, mut layouts) = with_harness(project, source, problem)?;
    Ok(match problem.submissions.whole_programs {
        Some(false) => vec![(language, layouts)],
        Some(true) if source.has_main => vec![(language, layouts), whole()],
        _ => {
            let (_, others) = whole();
            // If both kinds fail, the student sees the messages of the build with the harness.
            layouts.extend(others.into_iter().map(|layout| Layout { is_reported: false, ..layout }));
            vec![(language, layouts)]
        }
    })
}

fn with_harness<'a>(project: &Project<'_, 'a>, source: &Source<'a>, problem: &Problem) -> Result<Plan<'a>> {
    let language = source.language;
    let folder = project.source_folder(language);
    let ending = &language.extensions()[0];
    let mut called = below(folder, &source.name).to_owned();
    let mut added = Vec::new();
    // The student's own `main` gets another name, so that the harness's is the one that runs.
    match language.conventions().filter(|_| source.has_main) {
        Some(Conventions::C) => {
            let text = format!("#define main judge_unused_main\n#include \"{called}\"\n#undef main\n");
            called = format!("judge-harness-function.{ending}");
            added.push((inside(folder, &called), text));
        }
        Some(Conventions::Cargo) => {
            let text = regex!(r"\bfn(\s+)main\b").replace_all(&source.text, "fn${1}_main");
            added.push((source.name.clone(), text.into_owned()));
        }
        _ => {}
    }
    let name = inside(folder, &format!("judge-harness.{ending}"));
    let harness = Source::new(&name, language, problem.harness_source(&language.id, &called)?);
    added.push((name.clone(), harness.text.clone()));

    let (language, mut layouts) = complete(project, Start { source, harness: Some(&harness) });
    for layout in &mut layouts {
        layout.added.extend(added.iter().map(|(name, text)| (name.clone(), text.clone().into())));
        layout.harness = Some((name.clone(), source.name.clone()));
    }
    Ok((language, layouts))
}

/// Takes the layouts from the language's conventions, and fills in what all languages have in common.
fn complete<'a>(project: &Project<'_, 'a>, start: Start<'_, 'a>) -> Plan<'a> {
    let (language, mut layouts) = conventions::layouts(project, start);
    layouts.dedup_by(|later, earlier| {
        let is_same = later.steps == earlier.steps && later.added == earlier.added;
        earlier.is_reported |= is_same && later.is_reported;
        is_same
    });
    let has_data = project.tree().keys().any(|name| !belongs_to(language, name));
    for layout in &mut layouts {
        layout.own_entry = below(project.source_folder(start.source.language), &start.source.name).to_owned();
        layout.has_data = has_data;
        layout.steps.working_folder = working_folder(project, layout, &start.source.name);
    }
    let decoded = decoded(project, language);
    if decoded.is_empty() {
        return (language, layouts);
    }
    let mut second_tries = layouts.clone();
    for layout in &mut second_tries {
        // The added files need decoding too, because a renamed source is among them.
        let own = layout.added.iter().map(|(name, bytes)| (name.clone(), text::as_utf8(bytes)));
        layout.added = decoded.clone().into_iter().chain(own).collect();
    }
    second_tries[0].is_reported = true;
    // Python's syntax check passes comments that the interpreter then refuses.
    if language.follows(Conventions::Python) {
        layouts.clear();
    }
    layouts.extend(second_tries);
    (language, layouts)
}

/// Copies in UTF-8 of the sources that this language would refuse for their encoding.
fn decoded(project: &Project, language: &Language) -> Tree {
    let needs_utf8 = |source: &&Source| match language.conventions() {
        Some(Conventions::C | Conventions::Node) => false,
        Some(Conventions::Python) => !regex!(r"\A(?:.*\n)?[ \t]*#.*coding[:=]").is_match(&source.text),
        _ => true,
    };
    let bytes = |source: &Source| &project.tree()[&source.name];
    let not_utf8 = project.sources_in(language).filter(|source| str::from_utf8(bytes(source)).is_err());
    not_utf8.filter(needs_utf8).map(|source| (source.name.clone(), text::as_utf8(bytes(source)))).collect()
}

/// Chooses the folder above the entry from which the most paths in the program's strings lead to a file. On a tie it
/// takes the one that people usually start such a program in. It adds links for paths in the wrong letter case.
fn working_folder(project: &Project, layout: &mut Layout, entry: &str) -> String {
    if !layout.has_data {
        return String::new();
    }
    let mut strings = BTreeSet::new();
    for text in layout.reached_texts() {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
        let pieces = lines.flat_map(|line| line.split(['"', '\'', '`']).skip(1).step_by(2));
        let short = pieces.filter(|piece| (3..200).contains(&piece.len()));
        strings.extend(short.map(|piece| piece.replace("\\\\", "\\")));
    }
    let hits = |folder: &str| {
        // The rest of a path such as `levels/{number}.txt` is only known when it runs.
        let starts = strings.iter().filter_map(|string| string.split(['{', '%', '$']).next());
        let paths = starts.filter(|start| start.contains(['/', '.', '\\']));
        paths.filter(|path| project.finder.has_start(folder, path)).count()
    };
    let above_src = ancestors(entry).find_map(|folder| folder.strip_suffix("src"));
    let is_usual = |folder: &str| above_src.is_none_or(|top| is_within(top.trim_end_matches('/'), folder));
    let rank = |folder: &&str| (hits(folder), is_usual(folder), folder.len());
    let best = ancestors(entry).max_by_key(rank).unwrap_or_default();
    for string in &strings {
        project.finder.find(best, string, &mut layout.links);
    }
    best.to_owned()
}
