//! Java: the classes that a program names, its resources and jars, and the main class of Maven and Gradle.

use std::collections::BTreeSet;

use crate::config::Conventions;
use crate::paths::{self, ending, folder_of, inside, stem};
use crate::submission::java_outline::JavaOutline;
use crate::submission::layout::Layout;
use crate::submission::project::{Index, Project, Source, Start};
use crate::submission::purpose;

const PROJECT_FILES: [&str; 6] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "MANIFEST.MF", "manifest.mf", "project.properties"];
const MOST_JARS: usize = 100;

/// Indexes the sources by the full names of their top-level classes.
fn index<'p>(project: &'p Project) -> &'p Index {
    let classes = |source: &Source| source.java_outline().full_names().collect();
    project.java_index.get_or_init(|| project.index(Conventions::Java, classes))
}

/// The files of the classes that the program names, and of those that they name in turn.
fn reach<'p>(project: &'p Project, start: Start<'p, '_>) -> BTreeSet<&'p str> {
    let entry = start.source.name.as_str();
    let mut files = BTreeSet::from([entry]);
    let mut unread =
        Vec::from_iter(start.harness.into_iter().chain([start.source]).map(Source::java_outline));
    let mut known: BTreeSet<String> = unread.iter().flat_map(|outline| outline.full_names()).collect();
    while let Some(outline) = unread.pop() {
        for class in possible_classes(outline, index(project)) {
            let rank = |Source { name, .. }: &&Source| {
                (purpose::is_draft(name), paths::distance(entry, name), !class.ends_with(stem(name)))
            };
            if let Some(source) = project.definers(index(project), &class).into_iter().min_by_key(rank)
                && !known.contains(&class)
                && files.insert(&source.name)
            {
                known.extend(source.java_outline().full_names());
                unread.push(source.java_outline());
            }
        }
    }
    files
}

/// The full names that the names in a file may stand for, given its own package and those that it imports.
fn possible_classes(outline: &JavaOutline, index: &Index) -> impl Iterator<Item = String> {
    let is_handed_in = |package: &&str| {
        index.range(package.to_string()..).next().is_some_and(|(class, _)| class.starts_with(package))
    };
    let imported = outline.names.iter().filter_map(|name| name.strip_suffix('*'));
    let packages: BTreeSet<&str> = imported.chain([outline.package.as_str()]).filter(is_handed_in).collect();
    let (dotted, simple): (Vec<_>, Vec<_>) = outline.names.iter().partition(|name| name.contains('.'));
    let in_packages = move |name| Vec::from_iter(packages.iter().map(|package| format!("{package}{name}")));
    simple.into_iter().flat_map(in_packages).chain(dotted.into_iter().cloned())
}

/// A program that loads classes by name is first tried with all sources but the tests.
pub(super) fn layouts(project: &Project, start: Start) -> Vec<Layout> {
    let reached = reach(project, start);
    let needed = Layout { is_reported: true, ..layout(project, start, &reached) };
    let loaders = ["forName", "loadClass", "ServiceLoader"];
    if !needed.reached_texts().any(|text| loaders.iter().any(|word| text.contains(word))) {
        return vec![needed];
    }
    let is_part = |source: &&Source| {
        !source.has_main && !purpose::is_auxiliary(source) && stem(&source.name) != "module-info"
    };
    let all = project.sources_in(start.source.language).filter(is_part).map(|source| source.name.as_str());
    vec![layout(project, start, &all.chain(reached).collect()), needed]
}

/// Compiles these `files`, each under the name of its public class as `javac` demands.
fn layout(project: &Project, start: Start, files: &BTreeSet<&str>) -> Layout {
    let mut layout = start.layout(project);
    layout.reached = files.iter().map(|&name| name.to_owned()).collect();
    layout.steps.compiled.clear();
    let own = files.iter().filter_map(|&name| Some((project.source(name)?, project.tree()[name].as_slice())));
    let harness = start.harness.map(|harness| (harness, harness.text.as_bytes()));
    let mut roots = BTreeSet::new();
    for (source, bytes) in harness.into_iter().chain(own) {
        let name = source.name.as_str();
        let outline = source.java_outline();
        let is_entry = name == start.entry().name;
        let is_compact = is_entry && outline.main.is_none();
        let class = match &outline.public {
            Some(class) if class.len() < 200 => class,
            None if is_compact && !regex!(r"^[A-Za-z_]\w*$").is_match(stem(name)) => "Main",
            _ => stem(name),
        };
        let renamed = inside(folder_of(name), &format!("{class}.{}", ending(name)));
        let is_free = !files.contains(renamed.as_str()) && !layout.added.contains_key(&renamed);
        let path = if is_free { renamed } else { name.to_owned() };
        if path != name {
            layout.added.insert(path.clone(), bytes.to_vec());
        }
        if is_entry {
            layout.steps.class = outline.main.clone().unwrap_or_else(|| stem(&path).to_owned());
            layout.steps.entry = path.clone();
        }
        layout.steps.compiled.push(path);
        let package = outline.package.trim_end_matches('.').replace('.', "/");
        roots.insert(folder_of(name).strip_suffix(&package).unwrap_or(folder_of(name)).trim_end_matches('/'));
    }
    layout.steps.class_path = class_path(project, &roots);
    layout
}

/// The `roots` of the packages, the folders of resources beside them, and the jars.
fn class_path(project: &Project, roots: &BTreeSet<&str>) -> Vec<String> {
    let beside = roots.iter().flat_map(|root| ["resources", "res"].map(|name| inside(folder_of(root), name)));
    let resources: BTreeSet<String> = beside.filter(|folder| project.finder.has_start("", folder)).collect();
    let jars = project.paths().filter(|name| ending(name) == "jar" && !name.contains("wrapper"));
    let paths = roots.iter().copied().chain(resources.iter().map(String::as_str)).chain(jars.take(MOST_JARS));
    paths.filter(|path| !path.contains(':')).map(str::to_owned).collect()
}

pub(super) fn declared(project: &Project) -> Vec<(String, &'static str)> {
    let setting = regex!(r#"(?i)main[.-]?class(?:name)?(?:\.set)?['"]?\s*[>=:(]\s*['"]?([\w.$]+)"#);
    let mut declared = Vec::new();
    for name in PROJECT_FILES {
        for file in project.files_called(name) {
            for found in setting.captures_iter(&project.text(file)) {
                let sources = project.definers(index(project), &found[1]).into_iter();
                let nearest = sources.min_by_key(|source| paths::distance(file, &source.name));
                declared.extend(nearest.map(|source| (source.name.clone(), name)));
            }
        }
    }
    declared
}
