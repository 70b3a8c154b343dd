//! What the judge knows about particular languages: how their sources use each other, and what project files say.
//!
//! A language's table in `config.toml` picks one of these modules with the key `conventions`. A language without
//! that key needs no code, and is built by [`plain_layouts`]. New conventions need a variant of [`Conventions`], a
//! module here, and an arm in [`layouts`].

mod c;
mod cargo;
mod go;
mod java;
mod node;
mod ocaml;
mod python;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use self::cargo::CargoPackage;
use super::layout::Layout;
use super::project::{Project, Source, Start};
use super::purpose;
use crate::config::{Conventions, Language};
use crate::ignored::base_name;
use crate::paths::{has_ending, stem};

/// The language that builds the program, and the layouts to try in order. There is at least one.
pub(super) fn layouts<'a>(project: &Project<'_, 'a>, start: Start<'_, 'a>) -> (&'a Language, Vec<Layout>) {
    let language = start.source.language;
    let layouts = match language.conventions() {
        Some(Conventions::C) => return c::layouts(project, start),
        Some(Conventions::Cargo) => cargo::layouts(project, start),
        Some(Conventions::Go) => go::layouts(project, start),
        Some(Conventions::Java) => java::layouts(project, start),
        Some(Conventions::Ocaml) => ocaml::layouts(project, start),
        Some(Conventions::Node) => vec![node::layout(project, start)],
        Some(Conventions::Python) => python::layouts(project, start),
        None => plain_layouts(project, start),
    };
    (language, layouts)
}

/// The sources that project files name as entry points, each with the name of the project file.
pub(super) fn declared(project: &Project, imported: &BTreeSet<&str>) -> BTreeMap<String, &'static str> {
    let lists = [cargo::declared(project), java::declared(project), node::declared(project, imported)];
    lists.into_iter().flatten().collect()
}

/// The sources that another source includes or imports. Tests do not count, since they import the program itself.
pub(super) fn imported<'p>(project: &'p Project) -> BTreeSet<&'p str> {
    let mut imported = BTreeSet::new();
    if project.sources.len() < 2 {
        return imported;
    }
    let mut names = BTreeSet::new();
    for source in project.sources.iter().filter(|source| !purpose::is_auxiliary(source)) {
        match source.language.conventions() {
            Some(Conventions::Python) => imported.extend(python::imported_by(project, source)),
            Some(Conventions::Node) => imported.extend(node::imported_by(project, source)),
            Some(Conventions::Ocaml) => imported.extend(ocaml::imported_by(project, source)),
            _ => names.extend(imported_names(source).map(|name| (&source.language.id, name))),
        }
    }
    for Source { name, language, .. } in &project.sources {
        if name.split('/').chain([stem(name)]).any(|part| names.contains(&(&language.id, part))) {
            imported.insert(name);
        }
    }
    imported
}

/// Whether a file could be the program, in a language in which any file can be run.
pub(super) fn is_script(source: &Source, is_imported: bool) -> bool {
    let is_unused_or_guarded = !is_imported
        || regex!(r#"__name__\s*==\s*["']__main__|require\.main\s*==|import\.meta\.main"#)
            .is_match(&source.text);
    is_unused_or_guarded && !source.text.trim().is_empty() && stem(&source.name) != "__init__"
}

/// Mends what the language's compiler would misread in a source.
pub(super) fn prepared(language: &Language, source: Vec<u8>) -> Vec<u8> {
    if language.follows(Conventions::C) { c::without_stray_backslashes(source) } else { source }
}

/// The names of the other files and modules that `source` imports. An import such as `a.b, c` gives each of its
/// words, since any of them may be a module or a package.
fn imported_names<'s>(source: &'s Source) -> impl Iterator<Item = &'s str> {
    let names = source.import_paths().flat_map(|path| {
        let is_file = has_ending(path, source.language.extensions());
        if is_file { vec![base_name(path)] } else { path.split(['.', '/', ',', ' ']).collect() }
    });
    names.filter(|&name| name != stem(&source.name))
}

/// The layouts in a language whose imports the judge cannot follow. The first has all the sources that are no other
/// program, the second leaves out the tests, and the last has the entry alone.
fn plain_layouts(project: &Project, start: Start) -> Vec<Layout> {
    let language = start.source.language;
    let imported = imported(project);
    let layout = |is_wanted: &dyn Fn(&Source) -> bool| {
        let mut layout = start.layout(project);
        layout.steps.header_folders = project.header_folders(language);
        let others = project.sources_in(language).filter(|source| source.name != start.source.name);
        for source in others.filter(|source| is_wanted(source)) {
            let is_imported = imported.contains(source.name.as_str());
            if !is_imported && !start.is_other_program(source) {
                layout.steps.compiled.push(source.name.clone());
            }
            // Where every file is a script, those that nothing imports are other programs.
            if is_imported || (language.entry.is_some() && !start.is_other_program(source)) {
                layout.reached.push(source.name.clone());
            }
        }
        layout
    };
    vec![layout(&|_| true), layout(&|source| !purpose::is_auxiliary(source)), layout(&|_| false)]
}
