//! Java: the classes that a program names, its resources and jars, and the main class of Maven and Gradle.

use std::collections::{BTreeMap, BTreeSet};

use super::java_outline::JavaOutline;
use super::{Declared, Start};
use crate::config::Conventions;
use crate::submission::layout::Layout;
use crate::submission::paths::{self, ending, folder_of, inside, stem};
use crate::submission::project::{Project, Unit};
use crate::submission::purpose;

const PROJECT_FILES: [&str; 6] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "MANIFEST.MF", "manifest.mf", "project.properties"];
const MOST_JARS: usize = 100;

pub(super) struct Index {
    outlines: BTreeMap<String, JavaOutline>,
    /// The files that declare each top-level class, by its full name.
    declarers: BTreeMap<String, Vec<String>>,
}

impl Index {
    fn of<'p>(project: &'p Project) -> &'p Self {
        project.indexes.java.get_or_init(|| {
            let mut index = Self { outlines: BTreeMap::new(), declarers: BTreeMap::new() };
            for unit in project.units.iter().filter(|unit| unit.follows(Conventions::Java)) {
                let outline = JavaOutline::of(unit.code());
                for class in &outline.classes {
                    index
                        .declarers
                        .entry(format!("{}{class}", outline.package))
                        .or_default()
                        .push(unit.name.clone());
                }
                index.outlines.insert(unit.name.clone(), outline);
            }
            index
        })
    }

    /// The files of the classes that these outlines name, and those that they name in turn.
    fn reach<'i>(&'i self, entry: &'i str, harness: Option<&'i JavaOutline>) -> BTreeSet<&'i str> {
        let full_names = |outline: &'i JavaOutline| {
            outline.classes.iter().map(|class| format!("{}{class}", outline.package))
        };
        let mut files = BTreeSet::from([entry]);
        let mut unread: Vec<&JavaOutline> = harness.into_iter().chain([&self.outlines[entry]]).collect();
        let mut known: BTreeSet<String> = unread.iter().copied().flat_map(full_names).collect();
        while let Some(outline) = unread.pop() {
            let imported = outline.names.iter().filter_map(|name| name.strip_suffix('*'));
            let packages: BTreeSet<&str> = imported
                .chain([outline.package.as_str()])
                .filter(|package| self.has_package(package))
                .collect();
            let simple = outline.names.iter().filter(|name| !name.contains('.'));
            let in_packages =
                simple.flat_map(|name| packages.iter().map(move |package| format!("{package}{name}")));
            for class in in_packages.chain(outline.names.iter().filter(|name| name.contains('.')).cloned()) {
                let rank = |file: &&String| {
                    (purpose::is_draft(file), paths::distance(entry, file), !class.ends_with(stem(file)))
                };
                if let Some(file) = self.declarers.get(&class).and_then(|files| files.iter().min_by_key(rank))
                    && !known.contains(&class)
                    && files.insert(file)
                {
                    known.extend(full_names(&self.outlines[file]));
                    unread.push(&self.outlines[file]);
                }
            }
        }
        files
    }

    fn has_package(&self, package: &str) -> bool {
        self.declarers.range(package.to_owned()..).next().is_some_and(|(class, _)| class.starts_with(package))
    }
}

/// A program that loads classes by name is first tried with all sources but the tests.
pub(super) fn layouts(project: &Project, start: Start) -> Vec<Layout> {
    let index = Index::of(project);
    let harness = start.harness.map(|harness| JavaOutline::of(harness.code()));
    let reached = index.reach(&start.unit.name, harness.as_ref());
    let mut needed = layout(project, start, harness.as_ref(), &reached);
    needed.is_reported = true;
    let loads_by_name =
        |text: &str| ["forName", "loadClass", "ServiceLoader"].iter().any(|word| text.contains(word));
    if !needed.reached_texts().any(|text| loads_by_name(&text)) {
        return vec![needed];
    }
    let is_part =
        |unit: &&Unit| !unit.has_main && !purpose::is_auxiliary(unit) && stem(&unit.name) != "module-info";
    let all = project.units_in(start.unit.language).filter(is_part).map(|unit| unit.name.as_str());
    vec![layout(project, start, harness.as_ref(), &all.chain(reached).collect()), needed]
}

fn layout(project: &Project, start: Start, harness: Option<&JavaOutline>, files: &BTreeSet<&str>) -> Layout {
    let index = Index::of(project);
    let mut layout = start.layout(project);
    layout.reached = files.iter().map(|&name| name.to_owned()).collect();
    layout.steps.compiled.clear();
    let own = files.iter().map(|&name| (name, &index.outlines[name], project.tree()[name].as_slice()));
    let harness =
        start.harness.zip(harness).map(|(unit, outline)| (unit.name.as_str(), outline, unit.text.as_bytes()));
    let mut roots = BTreeSet::new();
    for (name, outline, bytes) in harness.into_iter().chain(own) {
        let is_entry = name == start.entry().name;
        let class = match &outline.public {
            Some(class) if class.len() < 200 => class,
            None if is_entry && outline.main.is_none() && !regex!(r"^[A-Za-z_]\w*$").is_match(stem(name)) => {
                "Main"
            }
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

    let resources =
        roots.iter().flat_map(|root| ["resources", "res"].map(|name| inside(folder_of(root), name)));
    let resources: BTreeSet<String> =
        resources.filter(|folder| project.finder.has_start("", folder)).collect();
    let jars = project
        .tree()
        .keys()
        .filter(|name| ending(name) == "jar" && !name.contains("wrapper"))
        .take(MOST_JARS);
    let places = roots.iter().map(|&root| root.to_owned()).chain(resources).chain(jars.cloned());
    layout.steps.class_path = places.filter(|place| !place.contains(':')).collect();
    layout
}

pub(super) fn declared(project: &Project) -> Declared {
    let setting = regex!(r#"(?i)main[.-]?class(?:name)?(?:\.set)?['"]?\s*[>=:(]\s*['"]?([\w.$]+)"#);
    let mut declared = Declared::new();
    for name in PROJECT_FILES {
        for file in project.files_called(name) {
            for found in setting.captures_iter(&project.text(file)) {
                let sources = Index::of(project).declarers.get(&found[1]).into_iter().flatten();
                let nearest = sources.min_by_key(|source| paths::distance(file, source));
                declared.extend(nearest.map(|source| (source.clone(), name.to_owned())));
            }
        }
    }
    declared
}
