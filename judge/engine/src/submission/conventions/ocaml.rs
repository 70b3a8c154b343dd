//! OCaml: the modules that a program names, in the order in which the compiler must be given them.

use std::collections::BTreeSet;

use crate::paths::{self, stem};
use crate::submission::layout::Layout;
use crate::submission::project::{Project, Source, Start};

/// The sources of the modules that `source` names. A module is called like its file, but starts with a capital.
fn modules<'p>(project: &'p Project, source: &Source) -> Vec<&'p Source<'p>> {
    let uses = regex!(r"\b([A-Z]\w*)\s*\.|\b(?:open!?|include|module\s+\w+\s*=)\s*([A-Z]\w*)");
    let without_comments = regex!(r"(?s)\(\*.*?(?:\*\)|\z)").replace_all(source.code(), " ");
    let named = uses.captures_iter(&without_comments).filter_map(|found| found.get(1).or(found.get(2)));
    let mut names: BTreeSet<String> = named.map(|name| name.as_str().to_lowercase()).collect();
    names.remove(&stem(&source.name).to_lowercase());
    let module = |other: &Source| stem(&other.name).to_lowercase();
    let mut found =
        Vec::from_iter(project.sources_in(source.language).filter(|other| names.contains(&module(other))));
    // Of several files with one name, the nearest is meant.
    found.sort_by_cached_key(|other| paths::distance(&source.name, &other.name));
    found.retain(|other| names.remove(&module(other)));
    found
}

pub(super) fn imported_by<'p>(project: &'p Project, source: &Source) -> Vec<&'p str> {
    modules(project, source).into_iter().map(|module| module.name.as_str()).collect()
}

/// The second layout has the entry alone, in case a file is only called like a module of the standard library.
pub(super) fn layouts(project: &Project, start: Start) -> Vec<Layout> {
    let entry = start.source.name.as_str();
    let mut ordered = Vec::new();
    add_after_its_modules(project, start.source, &mut BTreeSet::new(), &mut ordered);
    let layout = |names: &[&str]| {
        let mut layout = start.layout(project);
        layout.reached = names.iter().map(|&name| name.to_owned()).collect();
        layout.steps.compiled.clear();
        for name in names.iter().copied().chain(start.harness.map(|harness| harness.name.as_str())) {
            let interface = Some(format!("{name}i")).filter(|path| project.tree().contains_key(path));
            layout.steps.compiled.extend(interface.into_iter().chain([name.to_owned()]));
        }
        layout
    };
    vec![layout(&ordered), layout(&[entry])]
}

fn add_after_its_modules<'p>(
    project: &'p Project,
    source: &'p Source,
    seen: &mut BTreeSet<&'p str>,
    ordered: &mut Vec<&'p str>,
) {
    if seen.insert(&source.name) {
        for module in modules(project, source) {
            add_after_its_modules(project, module, seen, ordered);
        }
        ordered.push(&source.name);
    }
}
