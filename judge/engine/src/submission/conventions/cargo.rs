//! Rust: what `Cargo.toml` says of the edition, the binaries and the libraries. Cargo itself is not run, since it
//! needs the network for any crate that is not handed in.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use toml::Value;

use crate::hash::Tree;
use crate::paths::{self, ancestors, folder_of, inside, is_within};
use crate::submission::layout::{Layout, Library};
use crate::submission::project::{Project, Source, Start};
use crate::submission::purpose;
use crate::text;

const MANIFEST: &str = "Cargo.toml";
const MOST_LIBRARIES: usize = 20;

/// The keys that the judge reads.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    package: BTreeMap<String, Value>,
    workspace: Workspace,
    lib: Target,
    bin: Vec<Target>,
    dependencies: BTreeMap<String, Value>,
    #[serde(rename = "dev-dependencies")]
    dev_dependencies: BTreeMap<String, Value>,
    features: BTreeMap<String, Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Workspace {
    package: BTreeMap<String, Value>,
    dependencies: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
struct Target {
    name: Option<String>,
    path: Option<String>,
}

struct Package<'p> {
    tree: &'p Tree,
    folder: String,
    manifest: Manifest,
}

/// What is needed to build the tests of a package. In its flags, `{out}` stands for the folder of the libraries.
pub(crate) struct CargoPackage {
    pub(crate) name: String,
    pub(crate) edition: String,
    /// The flags that its own crates need.
    pub(crate) flags: Vec<String>,
    pub(crate) library: Option<Library>,
    /// The libraries of other packages, each after those that it needs.
    pub(crate) dependencies: Vec<Library>,
    /// The dependencies that Cargo would download.
    pub(crate) absent: Vec<String>,
    pub(crate) absent_for_tests: Vec<String>,
}

impl CargoPackage {
    /// The package at the top of `tree`.
    pub(crate) fn of(tree: &Tree) -> Option<Self> {
        let mut package = Package::in_folder(tree, "")?;
        let absent = package.absent(&package.manifest.dependencies);
        let absent_for_tests = package.absent(&package.manifest.dev_dependencies);
        package.manifest.dependencies.append(&mut package.manifest.dev_dependencies);
        let mut dependencies = Vec::new();
        let flags = package.prepare(&mut dependencies, &mut BTreeSet::new());
        let library = package.library().map(|library| Library { flags: flags.clone(), ..library });
        let name = package.key("name")?;
        Some(Self {
            name,
            edition: package.edition(),
            flags,
            library,
            dependencies,
            absent,
            absent_for_tests,
        })
    }
}

impl<'p> Package<'p> {
    fn in_folder(tree: &'p Tree, folder: &str) -> Option<Self> {
        let manifest = read(tree, folder).filter(|manifest| !manifest.package.is_empty())?;
        Some(Self { tree, folder: folder.to_owned(), manifest })
    }

    /// Searches the workspaces that the package may inherit from, the nearest first. `find` also gets their folders.
    fn inherited(&self, find: impl Fn(&str, Workspace) -> Option<String>) -> Option<String> {
        let own = inside(&self.folder, MANIFEST);
        ancestors(&own).find_map(|folder| find(folder, read(self.tree, folder)?.workspace))
    }

    fn key(&self, name: &str) -> Option<String> {
        match self.manifest.package.get(name)? {
            Value::String(text) => Some(text.clone()),
            _ => self.inherited(|_, workspace| Some(workspace.package.get(name)?.as_str()?.to_owned())),
        }
    }

    fn edition(&self) -> String {
        let stated = self.key("edition").filter(|edition| edition.bytes().all(|byte| byte.is_ascii_digit()));
        stated.unwrap_or("2015".to_owned())
    }

    fn file(&self, path: &str) -> Option<String> {
        paths::join(&self.folder, path).filter(|path| self.tree.contains_key(path))
    }

    /// The binary that `cargo run` starts. If there are several and no `default-run`, it has the package's name.
    fn default_binary(&self) -> Option<String> {
        let only = if let [only] = &self.manifest.bin[..] { only.name.clone() } else { None };
        let only = only.filter(|_| self.file("src/main.rs").is_none());
        let own = self.key("name");
        let name = self.key("default-run").or(only).or(own.clone())?;
        let target = self.manifest.bin.iter().find(|target| target.name.as_ref() == Some(&name));
        let stated = target.and_then(|target| target.path.clone());
        let usual = [format!("src/bin/{name}.rs"), format!("src/bin/{name}/main.rs")];
        let main = (own == Some(name)).then(|| "src/main.rs".to_owned());
        stated.into_iter().chain(main).chain(usual).find_map(|path| self.file(&path))
    }

    /// Its library, if it has one. The caller fills in the flags.
    fn library(&self) -> Option<Library> {
        let Target { name, path } = &self.manifest.lib;
        let name = crate_name(&name.clone().or(self.key("name"))?);
        let entry = self.file(path.as_deref().unwrap_or("src/lib.rs"))?;
        Some(Library { name, entry, standard: self.edition(), flags: Vec::new() })
    }

    /// The package that the `dependency` called `name` leads to, if it is given by a path.
    fn local_package(&self, name: &str, dependency: &Value) -> Option<Self> {
        let path = |folder: &str, dependency: &Value| paths::join(folder, dependency.get("path")?.as_str()?);
        let inherited =
            || self.inherited(|folder, workspace| path(folder, workspace.dependencies.get(name)?));
        Self::in_folder(self.tree, &path(&self.folder, dependency).or_else(inherited)?)
    }

    /// The names of those `dependencies` that are neither optional nor among the files.
    fn absent(&self, dependencies: &BTreeMap<String, Value>) -> Vec<String> {
        let is_absent = |(name, dependency): &(&String, &Value)| {
            dependency.get("optional") != Some(&Value::Boolean(true))
                && self.local_package(name, dependency).is_none()
        };
        dependencies.iter().filter(is_absent).map(|(name, _)| crate_name(name)).collect()
    }

    /// Adds the libraries of its local dependencies to `built`, and returns the flags that its own crates need.
    fn prepare(&self, built: &mut Vec<Library>, seen: &mut BTreeSet<String>) -> Vec<String> {
        let mut flags = Vec::new();
        for (name, dependency) in &self.manifest.dependencies {
            let Some(package) = self.local_package(name, dependency) else { continue };
            let Some(mut library) = package.library() else { continue };
            let is_renamed = dependency.get("package").is_some();
            let used_name = if is_renamed { crate_name(name) } else { library.name.clone() };
            flags.push(link(&used_name, &library.name));
            if seen.len() < MOST_LIBRARIES && seen.insert(library.entry.clone()) {
                library.flags = package.prepare(built, seen);
                built.push(library);
            }
        }
        let mut features = BTreeSet::new();
        let mut unread = vec!["default"];
        while let Some(feature) = unread.pop() {
            if let Some(more) = self.manifest.features.get(feature).filter(|_| features.insert(feature)) {
                unread.extend(more.iter().map(String::as_str));
            }
        }
        flags.extend(features.into_iter().map(|feature| format!("--cfg=feature={feature:?}")));
        flags
    }
}

fn read(tree: &Tree, folder: &str) -> Option<Manifest> {
    let bytes = tree.get(&inside(folder, MANIFEST))?;
    toml::from_str(&text::decode(bytes)).ok()
}

fn crate_name(name: &str) -> String {
    name.replace(|letter: char| !letter.is_alphanumeric(), "_")
}

fn link(name: &str, library: &str) -> String {
    format!("--extern={name}={{out}}/lib{library}.rlib")
}

/// The program is first built with the package's own library, and then without, in case that is broken and unused.
pub(super) fn layouts(project: &Project, start: Start) -> Vec<Layout> {
    let package = ancestors(&start.source.name).find_map(|folder| Package::in_folder(project.tree(), folder));
    let top = package.as_ref().map_or(folder_of(&start.source.name), |package| &package.folder);
    let is_module =
        |source: &&Source| is_within(&source.name, top) && !source.has_main && !purpose::is_auxiliary(source);
    let mut alone = start.layout(project);
    let modules = project.sources_in(start.source.language).filter(is_module);
    alone.reached.extend(modules.map(|source| source.name.clone()));
    let Some(package) = package else { return vec![alone] };

    let steps = &mut alone.steps;
    steps.standard = Some(package.edition());
    steps.flags = package.prepare(&mut steps.libraries, &mut BTreeSet::new());
    steps.variables.insert("CARGO_MANIFEST_DIR".to_owned(), format!("{{folder}}/{}", package.folder));
    for key in ["name", "version", "description"] {
        let value = package.key(key).unwrap_or_default().replace('\0', "");
        steps.variables.insert(format!("CARGO_PKG_{}", key.to_uppercase()), value);
    }
    let is_linked =
        |name: &String| steps.flags.iter().any(|flag| flag.starts_with(&format!("--extern={name}=")));
    let dependencies = package.manifest.dependencies.keys().map(|name| crate_name(name));
    alone.absent_crates = dependencies.filter(|name| !is_linked(name)).collect();
    let Some(library) = package.library().filter(|library| library.entry != start.source.name) else {
        return vec![alone];
    };
    let mut with_library = alone.clone();
    with_library.steps.flags.push(link(&library.name, &library.name));
    with_library.steps.libraries.push(Library { flags: alone.steps.flags.clone(), ..library });
    vec![with_library, alone]
}

pub(super) fn declared(project: &Project) -> Vec<(String, &'static str)> {
    let packages =
        project.files_called(MANIFEST).filter_map(|file| Package::in_folder(project.tree(), folder_of(file)));
    packages.filter_map(|package| Some((package.default_binary()?, MANIFEST))).collect()
}
