//! Each language's own ways: what its project files say, what an entry point reaches, and how that is built.

mod c;
mod c_outline;
mod cargo;
mod java;
pub(super) mod java_outline;
mod node;
mod python;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

pub(in crate::submission) use self::java_outline::JavaOutline;
use super::layout::Layout;
use super::paths::{folder_of, has_ending, stem};
use super::project::{Project, Unit};
use super::purpose;
use crate::config::{Conventions, Language};
use crate::ignored::base_name;

/// Where a program starts.
#[derive(Clone, Copy)]
pub(super) struct Start<'u, 'a> {
    /// The student's file with the entry point, or with the function that the harness calls.
    pub(super) unit: &'u Unit<'a>,
    pub(super) harness: Option<&'u Unit<'a>>,
}

/// What is worked out once for all the programs of a submission.
#[derive(Default)]
pub(super) struct Indexes {
    c: OnceCell<c::Index>,
    java: OnceCell<java::Index>,
}

/// The entry points that project files name, each with the name of that file.
type Declared = BTreeMap<String, String>;

impl<'u, 'a> Start<'u, 'a> {
    fn entry(self) -> &'u Unit<'a> {
        self.harness.unwrap_or(self.unit)
    }

    /// Whether `other` would start a program of this kind too.
    fn is_rival(self, other: &Unit) -> bool {
        other.has_main || (self.harness.is_some() && other.has_function)
    }

    /// The layout of a program that needs nothing else.
    fn layout(self, project: &Project) -> Layout {
        let mut layout = Layout::of_entry(project.files, &self.entry().name);
        layout.reached = vec![self.unit.name.clone()];
        layout
    }
}

/// The language that builds the program, and the layouts to try in order. There is at least one.
pub(super) fn layouts<'a>(project: &Project<'_, 'a>, start: Start<'_, 'a>) -> (&'a Language, Vec<Layout>) {
    let language = start.unit.language;
    let layouts = match language.conventions() {
        Some(Conventions::C) => return c::layouts(project, start),
        Some(Conventions::Cargo) => cargo::layouts(project, start),
        Some(Conventions::Java) => java::layouts(project, start),
        Some(Conventions::Node) => vec![node::layout(project, start)],
        Some(Conventions::Python) => python::layouts(project, start),
        None => plain_layouts(project, start),
    };
    (language, layouts)
}

pub(super) fn declared(project: &Project) -> Declared {
    [cargo::declared, java::declared, node::declared]
        .into_iter()
        .flat_map(|declared| declared(project))
        .collect()
}

/// The sources that another includes or imports. What only a test imports is still a program.
pub(super) fn imported<'p>(project: &'p Project) -> BTreeSet<&'p str> {
    let mut imported = BTreeSet::new();
    if project.units.len() < 2 {
        return imported;
    }
    let mut names = BTreeSet::new();
    for unit in project.units.iter().filter(|unit| !purpose::is_auxiliary(unit)) {
        match unit.language.conventions() {
            Some(Conventions::Python) => imported.extend(python::imported_by(project, unit)),
            Some(Conventions::Node) => imported.extend(node::imported_by(project, unit)),
            _ => names.extend(
                imported_names(unit)
                    .filter(|name| *name != stem(&unit.name))
                    .map(|name| (&unit.language.id, name)),
            ),
        }
    }
    let is_named = |unit: &&Unit| {
        unit.name.split('/').chain([stem(&unit.name)]).any(|part| names.contains(&(&unit.language.id, part)))
    };
    imported.extend(project.units.iter().filter(is_named).map(|unit| unit.name.as_str()));
    imported
}

/// Whether a file could be the program, in a language in which any file can be run.
pub(super) fn is_script(unit: &Unit, is_imported: bool) -> bool {
    let has_guard = || {
        regex!(r#"__name__\s*==\s*["']__main__|require\.main\s*==|import\.meta\.main"#).is_match(&unit.text)
    };
    !unit.text.trim().is_empty() && stem(&unit.name) != "__init__" && (!is_imported || has_guard())
}

/// A source as its compiler gets it.
pub(super) fn prepared(language: &Language, source: Vec<u8>) -> Vec<u8> {
    if language.conventions() == Some(Conventions::C) { c::without_stray_backslashes(source) } else { source }
}

/// What the groups of the language's `imports` pattern capture.
fn import_paths<'u>(unit: &'u Unit) -> impl Iterator<Item = &'u str> {
    let found = unit.language.imports.iter().flat_map(|pattern| pattern.0.captures_iter(&unit.text));
    found.flat_map(|groups| groups.iter().skip(1).flatten().map(|group| group.as_str()).collect::<Vec<_>>())
}

/// A file's path gives the file's name. Anything else, such as `a.b, c`, gives each of its words, since any may be a
/// module or a package.
fn imported_names<'u>(unit: &'u Unit) -> impl Iterator<Item = &'u str> {
    import_paths(unit).flat_map(|path| {
        if has_ending(path, unit.language.extensions()) {
            vec![base_name(path)]
        } else {
            path.split(['.', '/', ',', ' ']).collect()
        }
    })
}

/// The folders that hold the headers of `language`, as many as a command line can take.
fn header_folders(project: &Project, language: &Language) -> Vec<String> {
    let headers = project.tree().keys().filter(|name| has_ending(name, language.headers()));
    let folders: BTreeSet<&str> = headers.map(|name| folder_of(name)).collect();
    folders.into_iter().take(200).map(str::to_owned).collect()
}

/// For a language whose sources the judge cannot follow: all that are no other program, then those without the
/// tests, and last the entry alone.
fn plain_layouts(project: &Project, start: Start) -> Vec<Layout> {
    let language = start.unit.language;
    let imported = imported(project);
    let layout = |is_wanted: &dyn Fn(&Unit) -> bool| {
        let mut layout = start.layout(project);
        layout.steps.header_folders = header_folders(project, language);
        for unit in project.units_in(language).filter(|unit| unit.name != start.unit.name && is_wanted(unit))
        {
            let is_imported = imported.contains(unit.name.as_str());
            if !is_imported && !start.is_rival(unit) {
                layout.steps.compiled.push(unit.name.clone());
            }
            // Where every file is a script, those that nothing imports are other programs.
            if is_imported || (language.entry.is_some() && !start.is_rival(unit)) {
                layout.reached.push(unit.name.clone());
            }
        }
        layout
    };
    vec![layout(&|_| true), layout(&|unit| !purpose::is_auxiliary(unit)), layout(&|_| false)]
}
