//! Fits a submission to the grader that the problem links to it.

use super::layout::Layout;
use super::project::{Project, Source};
use crate::config::{Conventions, Language};
use crate::hash::Tree;
use crate::ignored::base_name;
use crate::paths::{self, folder_of, has_ending, stem};
use crate::problem::LinkedGraders;

/// Gives the submission's files as the `grader` expects them. Those that the grader's files replace are left out.
pub(crate) fn fitted(mut tree: Tree, language: &Language, rules: &LinkedGraders, grader: &Tree) -> Tree {
    tree.retain(|name, _| !grader.contains_key(name));
    let sources = Vec::from_iter(tree.keys().filter(|name| has_ending(name, language.extensions())).cloned());
    if language.follows(Conventions::C) {
        for name in sources.iter().filter(|_| !rules.preamble.is_empty()) {
            let preamble = format!("{}#line 1\n", rules.preamble);
            tree.entry(name.clone()).and_modify(|source| drop(source.splice(0..0, preamble.bytes())));
        }
    } else if let (Some(module), [only]) = (&rules.module, &sources[..]) {
        let name = paths::inside(folder_of(only), &format!("{module}.{}", language.extensions()[0]));
        let source = tree.remove(only).unwrap_or_default();
        tree.insert(name, source);
    }
    tree
}

/// Finds the source among the problem's `included` files that starts the program, if any does. A linked grader in a
/// language without a function `main`, such as Python, is known by its name.
pub(super) fn driver<'p, 'a>(
    project: &'p Project<'_, 'a>,
    included: &Tree,
    rules: &LinkedGraders,
) -> Option<&'p Source<'a>> {
    let sources = || project.sources.iter().filter(|source| included.contains_key(&source.name));
    let is_entry = |source: &&Source| {
        source.has_main || source.language.entry_names().iter().any(|name| name == base_name(&source.name))
    };
    let is_grader = |source: &&Source| {
        let is_linked = rules.files.contains_key(&source.language.id);
        is_linked && source.language.entry.is_none() && ["grader", "stub"].contains(&stem(&source.name))
    };
    sources().find(is_entry).or_else(|| sources().find(is_grader))
}

/// Has every source in C or C++ among the `included` files compiled. One may do its work before `main`, and then
/// nothing in the submission refers to it.
pub(super) fn compile_all(layout: &mut Layout, language: &Language, included: &Tree) {
    let sources = included.keys().filter(|name| has_ending(name, language.extensions()));
    for name in sources.filter(|_| language.follows(Conventions::C)) {
        if !layout.reached.contains(name) {
            layout.steps.compiled.push(name.clone());
            layout.reached.push(name.clone());
        }
    }
}
