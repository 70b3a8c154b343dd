//! Python: the modules that a program imports, and whether it starts as a script or with `python -m`.

use std::collections::BTreeSet;

use super::Start;
use crate::submission::layout::{Layout, OWN_FOLDER};
use crate::submission::paths::{self, ancestors, below, folder_of, inside, stem};
use crate::submission::project::{Project, Unit};

const STARTUP: &str = include_str!("sitecustomize.py");

/// One statement, or one module of `import a, b`.
struct Import {
    /// The dots before the module's name.
    level: usize,
    /// As a path without an ending.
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
        match parts.get(1) {
            Some(dots) => found.push(Import {
                level: dots.len(),
                module: parts[2].replace('.', "/"),
                names,
                is_certain,
            }),
            None => found.extend(names.into_iter().map(|module| Import {
                level: 0,
                module,
                names: Vec::new(),
                is_certain,
            })),
        }
    }
    found
}

/// The folders from which a program that starts in `entry` imports: its own, those above it, and their `src`.
fn roots(entry: &str) -> Vec<String> {
    ancestors(entry).map(str::to_owned).chain(ancestors(entry).map(|folder| inside(folder, "src"))).collect()
}

/// The files that `import` loads in `importer`, in a program that imports from `roots`.
fn resolve<'u, 'a>(
    project: &'u Project<'_, 'a>,
    roots: &[String],
    importer: &str,
    import: &Import,
) -> Vec<&'u Unit<'a>> {
    let in_root = |root: &str, module: &str| -> Vec<&Unit> {
        let named = import.names.iter().map(|name| inside(module, name));
        let modules = ancestors(module)
            .filter(|package| !package.is_empty())
            .map(str::to_owned)
            .chain([module.to_owned()])
            .chain(named);
        let files = modules.flat_map(|module| [format!("{module}.py"), inside(&module, "__init__.py")]);
        files.filter_map(|file| project.unit(&inside(root, &file))).collect()
    };
    if import.level > 0 {
        return ancestors(importer)
            .nth(import.level - 1)
            .map(|package| in_root(package, &import.module))
            .unwrap_or_default();
    }
    let below_wrapper = wrapper_names(project).find(|name| paths::is_within(&import.module, name));
    let found = roots.iter().map(|root| in_root(root, &import.module)).find(|units| !units.is_empty());
    found.or_else(|| Some(in_root("", below(below_wrapper?, &import.module)))).unwrap_or_default()
}

/// The names under which a program may import the folder that held everything: for `a/b`, both `a/b` and `b`.
fn wrapper_names<'p>(project: &Project<'p, '_>) -> impl Iterator<Item = &'p str> {
    let wrapper = project.wrapper;
    let starts = [0].into_iter().chain(wrapper.match_indices('/').map(|(slash, _)| slash + 1));
    starts.map(move |start| &wrapper[start..]).filter(|name| !name.is_empty())
}

pub(super) fn imported_by<'u>(project: &'u Project, unit: &Unit) -> Vec<&'u str> {
    let roots = roots(&unit.name);
    let found =
        imports(&unit.text).into_iter().flat_map(|import| resolve(project, &roots, &unit.name, &import));
    found.map(|found| found.name.as_str()).filter(|&name| name != unit.name).collect()
}

fn reach<'u, 'a>(
    project: &'u Project<'_, 'a>,
    start: &'u Unit<'a>,
    is_followed: impl Fn(&Import, &Unit) -> bool,
) -> Vec<&'u Unit<'a>> {
    let roots = roots(&start.name);
    let mut seen = BTreeSet::from([&start.name]);
    let mut reached = vec![start];
    let mut next = 0;
    while let Some(&unit) = reached.get(next) {
        for import in imports(&unit.text) {
            let found = resolve(project, &roots, &unit.name, &import).into_iter();
            reached.extend(found.filter(|found| is_followed(&import, found) && seen.insert(&found.name)));
        }
        next += 1;
    }
    reached
}

/// All that it reaches is checked and compiled. If that fails, a broken module may yet be one that is never loaded.
pub(super) fn layouts(project: &Project, start: Start) -> Vec<Layout> {
    let entry = &start.unit.name;
    let folder = folder_of(entry);
    let reached = reach(project, start.unit, |_, _| true);
    let mut all = start.layout(project);
    all.reached = reached.iter().map(|unit| unit.name.clone()).collect();

    // The top folder is a package too if the program imports it by its name, or from above it.
    let all_imports: Vec<Import> = reached.iter().flat_map(|unit| imports(&unit.text)).collect();
    let is_named = |name: &&str| {
        all_imports.iter().any(|import| import.level == 0 && paths::is_within(&import.module, name))
    };
    let own_name =
        wrapper_names(project).filter(|name| project.unit(&format!("{name}.py")).is_none()).find(is_named);
    let levels =
        imports(&start.unit.text).iter().map(|import| import.level).max().filter(|_| start.harness.is_none());
    let is_package =
        |folder: &&str| !folder.is_empty() && project.unit(&inside(folder, "__init__.py")).is_some();
    // A program with relative imports is run as a module, from the nearest folder above them that is no package.
    let levels = levels.filter(|&levels| levels > 0);
    let is_module = levels.is_some();
    let root = levels.and_then(|levels| ancestors(entry).skip(levels).find(|folder| !is_package(folder)));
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
    let lies_elsewhere =
        project.units_in(start.unit.language).any(|unit| !paths::is_within(&unit.name, folder));
    if has_pools
        || lies_elsewhere
        || is_module
        || !all.links.is_empty()
        || reached.iter().any(|unit| folder_of(&unit.name) != folder)
    {
        // A script's own folder is searched anyway, and a module's must not be.
        let folders = import_path
            .iter()
            .skip(1)
            .filter(|root| !root.contains(':'))
            .map(|root| format!("{{folder}}/{root}"));
        all.added.insert(format!("{OWN_FOLDER}/python/sitecustomize.py"), STARTUP.into());
        all.steps.variables.insert("PYTHONPATH".to_owned(), format!("{{folder}}/{OWN_FOLDER}/python"));
        all.steps.variables.insert("JUDGE_IMPORT_PATH".to_owned(), folders.collect::<Vec<_>>().join(":"));
    }

    let mut certain = all.clone();
    certain.is_reported = true;
    // A file above the entry's folder does not hide a module of the standard library that has its name.
    let is_certain = |import: &Import, found: &Unit| {
        import.is_certain && (import.level > 0 || paths::is_within(&found.name, folder))
    };
    for (layout, units) in [(&mut all, reached), (&mut certain, reach(project, start.unit, is_certain))] {
        layout.steps.compiled =
            start.harness.into_iter().chain(units).map(|unit| unit.name.clone()).collect();
    }
    vec![all, certain]
}
