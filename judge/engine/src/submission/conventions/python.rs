//! Python: the modules that a program imports, and whether it starts as a script or with `python -m`.

use std::collections::BTreeSet;

use crate::paths::{self, ancestors, below, folder_of, inside, stem};
use crate::submission::layout::{Layout, OWN_FOLDER};
use crate::submission::project::{Project, Source, Start};

const STARTUP: &str = include_str!("sitecustomize.py");

/// One statement, or one module of `import a, b`.
struct Import {
    /// The number of dots before the module's name.
    level: usize,
    /// The module's name, with `/` in place of each dot.
    module: String,
    /// What follows `import` in `from a import b`, any of which may be a module too.
    names: Vec<String>,
    /// It stands outside any function or condition, so it is carried out whatever happens.
    is_certain: bool,
}

fn imports(text: &str) -> Vec<Import> {
    let statement = regex!(r"^\s*(?:from\s+(\.*)([\w.]*)\s+import\s*\(?|import\s)([^#;]*)");
    let mut found = Vec::new();
    for line in text.lines().filter(|line| line.contains("import")) {
        let Some(parts) = statement.captures(line) else { continue };
        let is_certain = !line.starts_with(char::is_whitespace);
        let names = parts[3].split(',').filter_map(|name| name.split_whitespace().next());
        let names: Vec<String> = names.map(|name| name.trim_end_matches(')').replace('.', "/")).collect();
        if let Some(dots) = parts.get(1) {
            found.push(Import { level: dots.len(), module: parts[2].replace('.', "/"), names, is_certain });
        } else {
            let plain = |module| Import { level: 0, module, names: Vec::new(), is_certain };
            found.extend(names.into_iter().map(plain));
        }
    }
    found
}

/// The folders from which a program that starts in `entry` imports: its own, those above it, and their `src`.
fn roots(entry: &str) -> Vec<String> {
    ancestors(entry).map(str::to_owned).chain(ancestors(entry).map(|folder| inside(folder, "src"))).collect()
}

/// The files that `import` loads in the file `from`, in a program that imports from `roots`.
fn resolve<'p>(project: &'p Project, roots: &[String], from: &str, import: &Import) -> Vec<&'p Source<'p>> {
    let in_root = |root: &str, module: &str| -> Vec<&Source> {
        let named = import.names.iter().map(|name| inside(module, name));
        let packages = ancestors(module).filter(|package| !package.is_empty());
        let modules = packages.chain([module]).map(str::to_owned).chain(named);
        let files = modules.flat_map(|module| [format!("{module}.py"), inside(&module, "__init__.py")]);
        files.filter_map(|file| project.source(&inside(root, &file))).collect()
    };
    if import.level > 0 {
        let package = ancestors(from).nth(import.level - 1);
        return package.map(|package| in_root(package, &import.module)).unwrap_or_default();
    }
    let below_wrapper = wrapper_names(project).find(|name| paths::is_within(&import.module, name));
    let found = roots.iter().map(|root| in_root(root, &import.module)).find(|sources| !sources.is_empty());
    found.or_else(|| Some(in_root("", below(below_wrapper?, &import.module)))).unwrap_or_default()
}

/// The names under which a program may import the folder that held its files. For `a/b` they are `a/b` and `b`.
fn wrapper_names<'p>(project: &Project<'p, '_>) -> impl Iterator<Item = &'p str> {
    let wrapper = project.wrapper;
    let starts = [0].into_iter().chain(wrapper.match_indices('/').map(|(slash, _)| slash + 1));
    starts.map(move |start| &wrapper[start..]).filter(|name| !name.is_empty())
}

pub(super) fn imported_by<'u>(project: &'u Project, source: &Source) -> Vec<&'u str> {
    let roots = roots(&source.name);
    let found =
        imports(&source.text).into_iter().flat_map(|import| resolve(project, &roots, &source.name, &import));
    found.map(|found| found.name.as_str()).filter(|&name| name != source.name).collect()
}

/// The sources that `start` loads, directly or through others, by the imports that `is_followed` accepts.
fn reach<'p>(
    project: &'p Project,
    start: &'p Source,
    is_followed: impl Fn(&Import, &Source) -> bool,
) -> Vec<&'p Source<'p>> {
    let roots = roots(&start.name);
    let mut seen = BTreeSet::from([&start.name]);
    let mut reached = vec![start];
    let mut next = 0;
    while let Some(&source) = reached.get(next) {
        for import in imports(&source.text) {
            let found = resolve(project, &roots, &source.name, &import).into_iter();
            reached.extend(found.filter(|found| is_followed(&import, found) && seen.insert(&found.name)));
        }
        next += 1;
    }
    reached
}

/// The first layout checks every module that the program could load. The second checks only those that it always
/// loads, because a broken module does no harm if it is never imported.
pub(super) fn layouts(project: &Project, start: Start) -> Vec<Layout> {
    let entry = &start.source.name;
    let folder = folder_of(entry);
    let reached = reach(project, start.source, |_, _| true);
    let mut all = start.layout(project);
    all.reached = reached.iter().map(|source| source.name.clone()).collect();

    // The top folder is a package too if the program imports it by its name, or from above it.
    let all_imports: Vec<Import> = reached.iter().flat_map(|source| imports(&source.text)).collect();
    let is_named = |name: &&str| {
        all_imports.iter().any(|import| import.level == 0 && paths::is_within(&import.module, name))
    };
    let own_name =
        wrapper_names(project).filter(|name| project.source(&format!("{name}.py")).is_none()).find(is_named);
    // A program with relative imports is run as a module, from the nearest folder above them that is no package.
    let levels = imports(&start.source.text).iter().map(|import| import.level).max().unwrap_or(0);
    let is_module = levels > 0 && start.harness.is_none();
    let is_package =
        |folder: &str| !folder.is_empty() && project.source(&inside(folder, "__init__.py")).is_some();
    let root = ancestors(entry).skip(levels).find(|folder| !is_package(folder));
    let top_package = own_name.unwrap_or("submission");
    let mut import_path = roots(entry);
    if own_name.is_some() || (is_module && root.is_none()) {
        let packages = format!("{OWN_FOLDER}/packages");
        let link = inside(&packages, top_package);
        all.links.insert(link.clone(), paths::way_up(folder_of(&link)));
        import_path.push(packages);
    }
    if is_module {
        let path = inside(folder, stem(entry));
        let module = root.map_or_else(|| inside(top_package, &path), |root| below(root, &path).to_owned());
        all.steps.module = Some(module.replace('/', "."));
    }

    let has_pools =
        all.reached_texts().any(|text| text.contains("multiprocessing") || text.contains("concurrent"));
    // A package's driver may look for the submission among all the files in Python, and must not find one of ours.
    let has_includes = project.problem.is_some_and(|problem| problem.submissions.includes.is_some());
    let lies_elsewhere = !has_includes
        && project.sources_in(start.source.language).any(|source| !paths::is_within(&source.name, folder));
    let imports_elsewhere = reached.iter().any(|source| folder_of(&source.name) != folder);
    if has_pools || lies_elsewhere || imports_elsewhere || is_module || !all.links.is_empty() {
        // The entry's own folder is left out. Python searches it anyway for a script, and must not for a module.
        let others = import_path.iter().skip(1).filter(|root| !root.contains(':'));
        let folders = others.map(|root| format!("{{folder}}/{root}"));
        all.added.insert(format!("{OWN_FOLDER}/python/sitecustomize.py"), STARTUP.into());
        all.steps.variables.insert("PYTHONPATH".to_owned(), format!("{{folder}}/{OWN_FOLDER}/python"));
        all.steps.variables.insert("JUDGE_IMPORT_PATH".to_owned(), folders.collect::<Vec<_>>().join(":"));
    }

    let mut certain = Layout { is_reported: true, ..all.clone() };
    // A file above the entry's folder does not hide a module of the standard library that has its name.
    let is_certain = |import: &Import, found: &Source| {
        import.is_certain && (import.level > 0 || paths::is_within(&found.name, folder))
    };
    for (layout, sources) in [(&mut all, reached), (&mut certain, reach(project, start.source, is_certain))] {
        layout.steps.compiled =
            start.harness.into_iter().chain(sources).map(|source| source.name.clone()).collect();
    }
    vec![all, certain]
}
