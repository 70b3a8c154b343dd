//! Rust: what `Cargo.toml` says of the edition, the binaries and the libraries. Cargo itself is not run, since it
//! needs the network for any crate that is not handed in.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use toml::Value;

use super::{Declared, Start};
use crate::submission::layout::{Layout, Library};
use crate::submission::paths::{self, ancestors, folder_of, inside, is_within};
use crate::submission::project::{Project, Unit};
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
    project: &'p Project<'p, 'p>,
    folder: String,
    manifest: Manifest,
}

impl<'p> Package<'p> {
    fn in_folder(project: &'p Project, folder: &str) -> Option<Self> {
        let manifest = read(project, folder).filter(|manifest| !manifest.package.is_empty())?;
        Some(Self { project, folder: folder.to_owned(), manifest })
    }

    /// The manifests that it may inherit from, the nearest first, with their folders.
    fn workspaces(&self) -> Vec<(String, Workspace)> {
        let own = inside(&self.folder, MANIFEST);
        ancestors(&own)
            .filter_map(|folder| Some((folder.to_owned(), read(self.project, folder)?.workspace)))
            .collect()
    }

    fn key(&self, name: &str) -> Option<String> {
        match self.manifest.package.get(name)? {
            Value::String(text) => Some(text.clone()),
            _ => self
                .workspaces()
                .iter()
                .find_map(|(_, workspace)| Some(workspace.package.get(name)?.as_str()?.to_owned())),
        }
    }

    fn edition(&self) -> String {
        self.key("edition")
            .filter(|edition| edition.bytes().all(|byte| byte.is_ascii_digit()))
            .unwrap_or("2015".to_owned())
    }

    fn file(&self, path: &str) -> Option<String> {
        paths::join(&self.folder, path).filter(|path| self.project.unit(path).is_some())
    }

    /// The binary that `cargo run` starts. Of several without a `default-run`, it is the package's own.
    fn default_binary(&self) -> Option<String> {
        let only = if let [only] = &self.manifest.bin[..] { only.name.clone() } else { None };
        let own = self.key("name");
        let name =
            self.key("default-run").or(only.filter(|_| self.file("src/main.rs").is_none())).or(own.clone())?;
        let stated = self
            .manifest
            .bin
            .iter()
            .find(|target| target.name.as_ref() == Some(&name))
            .and_then(|target| target.path.clone());
        let usual = [format!("src/bin/{name}.rs"), format!("src/bin/{name}/main.rs")];
        let main = (own == Some(name)).then(|| "src/main.rs".to_owned());
        stated.into_iter().chain(main).chain(usual).find_map(|path| self.file(&path))
    }

    /// The name and the root of its library, if it has one.
    fn library(&self) -> Option<(String, String)> {
        let Target { name, path } = &self.manifest.lib;
        Some((
            crate_name(&name.clone().or(self.key("name"))?),
            self.file(path.as_deref().unwrap_or("src/lib.rs"))?,
        ))
    }

    /// Adds the libraries that it depends on by a path to `built`, and gives the flags that its own crates need.
    fn prepare(&self, built: &mut Vec<Library>, seen: &mut BTreeSet<String>) -> Vec<String> {
        let mut flags = Vec::new();
        for (name, dependency) in &self.manifest.dependencies {
            let path_in =
                |folder: &str, dependency: &Value| paths::join(folder, dependency.get("path")?.as_str()?);
            let inherited = || {
                self.workspaces()
                    .iter()
                    .find_map(|(folder, workspace)| path_in(folder, workspace.dependencies.get(name)?))
            };
            let Some(package) = path_in(&self.folder, dependency)
                .or_else(inherited)
                .and_then(|folder| Self::in_folder(self.project, &folder))
            else {
                continue;
            };
            let Some((own_name, entry)) = package.library() else { continue };
            if seen.len() < MOST_LIBRARIES && seen.insert(entry.clone()) {
                let flags = package.prepare(built, seen);
                built.push(Library { name: own_name.clone(), entry, standard: package.edition(), flags });
            }
            flags.push(link(
                &if dependency.get("package").is_some() { crate_name(name) } else { own_name.clone() },
                &own_name,
            ));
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

fn read(project: &Project, folder: &str) -> Option<Manifest> {
    let bytes = project.tree().get(&inside(folder, MANIFEST))?;
    toml::from_str(&text::decode(bytes)).ok()
}

fn crate_name(name: &str) -> String {
    name.replace(|letter: char| !letter.is_alphanumeric(), "_")
}

fn link(name: &str, library: &str) -> String {
    format!("--extern={name}={{out}}/lib{library}.rlib")
}

/// With the package's own library, and then without it in case that is unfinished and unused.
pub(super) fn layouts(project: &Project, start: Start) -> Vec<Layout> {
    let package = ancestors(&start.unit.name).find_map(|folder| Package::in_folder(project, folder));
    let top = package.as_ref().map_or(folder_of(&start.unit.name), |package| &package.folder);
    let is_module =
        |unit: &&Unit| is_within(&unit.name, top) && !unit.has_main && !purpose::is_auxiliary(unit);
    let mut alone = start.layout(project);
    alone
        .reached
        .extend(project.units_in(start.unit.language).filter(is_module).map(|unit| unit.name.clone()));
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
    alone.absent_crates = package
        .manifest
        .dependencies
        .keys()
        .map(|name| crate_name(name))
        .filter(|name| !is_linked(name))
        .collect();
    let Some((name, entry)) = package.library().filter(|(_, entry)| *entry != start.unit.name) else {
        return vec![alone];
    };
    let mut with_library = alone.clone();
    let steps = &mut with_library.steps;
    steps.libraries.push(Library {
        name: name.clone(),
        entry,
        standard: package.edition(),
        flags: steps.flags.clone(),
    });
    steps.flags.push(link(&name, &name));
    vec![with_library, alone]
}

pub(super) fn declared(project: &Project) -> Declared {
    let packages =
        project.files_called(MANIFEST).filter_map(|file| Package::in_folder(project, folder_of(file)));
    packages.filter_map(|package| Some((package.default_binary()?, MANIFEST.to_owned()))).collect()
}
