//! Lists the folders of a package, and the tree of tests and settings in its `data`.

use super::metadata::Version;
use super::yaml::{Entry, Yaml};
use crate::error::{Error, Result};
use crate::location::Location;
use crate::problem::Constants;

const OLD_NAME: &str = "testdata.yaml";
const NEW_NAME: &str = "test_group.yaml";
const DEEPEST: usize = 30;

/// `data`, or a folder within it.
pub(super) struct Folder {
    /// Its path from `data`.
    pub(super) name: String,
    pub(super) place: Location,
    settings: Option<Yaml>,
    pub(super) items: Vec<Item>,
}

pub(super) enum Item {
    Test(Location),
    Folder(Folder),
}

impl Folder {
    pub(super) fn read(
        place: &Location,
        name: String,
        constants: &Constants,
        version: Version,
    ) -> Result<Self> {
        let file = settings_file(place, version)?;
        let mut items = Vec::new();
        for entry in entries(place)? {
            let is_tests_files = || entry.has_ending(&["files"]) && entry.with_extension("in").is_file();
            if name.matches('/').count() == DEEPEST {
                let cause = format!("folders are nested past the limit of {DEEPEST} deep");
                return Err(Error::file(place, cause));
            } else if entry.is_dir() && !is_tests_files() {
                let inner = format!("{name}/{}", entry.name()).trim_start_matches('/').to_owned();
                items.push(Item::Folder(Self::read(&entry, inner, constants, version)?));
            } else if entry.has_ending(&["in"]) {
                items.push(Item::Test(entry));
            }
        }
        let settings = file.map(|file| Yaml::read(&file, constants)).transpose()?;
        Ok(Self { name, place: place.clone(), settings, items })
    }

    pub(super) fn settings(&self) -> Option<Entry<'_>> {
        self.settings.as_ref().map(Yaml::top)
    }

    pub(super) fn get(&self, key: &str) -> Option<Entry<'_>> {
        self.settings()?.get(key)
    }

    pub(super) fn folders(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| if let Item::Folder(folder) = item { Some(folder) } else { None })
    }

    /// The folders `sample` and `secret`, as far as they have tests.
    pub(super) fn judged(&self) -> impl Iterator<Item = &Self> {
        self.folders().filter(|folder| ["sample", "secret"].contains(&&*folder.name) && folder.count() > 0)
    }

    pub(super) fn has_own_tests(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Test(_)))
    }

    /// The number of tests at any depth.
    pub(super) fn count(&self) -> usize {
        self.items.iter().map(|item| if let Item::Folder(folder) = item { folder.count() } else { 1 }).sum()
    }

    /// The first of these keys, here or at any depth.
    pub(super) fn find(&self, keys: &[&str]) -> Option<Entry<'_>> {
        self.settings()
            .and_then(|top| top.any_of(keys))
            .or_else(|| self.folders().find_map(|inner| inner.find(keys)))
    }
}

fn settings_file(folder: &Location, version: Version) -> Result<Option<Location>> {
    let [old, new] = [OLD_NAME, NEW_NAME].map(|name| Some(folder.join(name)).filter(Location::is_file));
    match (old, new, version) {
        (Some(old), Some(_), _) => Err(Error::file(old, format!("{NEW_NAME} is there too; keep one"))),
        (Some(old), _, Version::Modern) => {
            Err(Error::file(old, format!("this version of the format has {NEW_NAME}, with other keys")))
        }
        (_, Some(new), Version::Legacy) => {
            Err(Error::file(new, "a legacy package has no such file; set `problem_format_version`"))
        }
        (old, new, _) => Ok(old.or(new)),
    }
}

/// What the folder holds, if it is there, in the format's order. It passes over names that the format forbids.
pub(super) fn entries(folder: &Location) -> Result<Vec<Location>> {
    let mut entries = if folder.is_dir() { folder.entries()? } else { Vec::new() };
    entries.retain(is_named_well);
    entries.sort_by_cached_key(|entry| if entry.is_dir() { entry.name() } else { entry.stem() });
    Ok(entries)
}

pub(super) fn is_named_well(entry: &Location) -> bool {
    let name = entry.name();
    name.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && !name.ends_with('~')
        && name != "__pycache__"
}
