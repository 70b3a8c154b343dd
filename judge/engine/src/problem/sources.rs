//! Reads the source files of a problem's programs and examples, with the problem's constants filled in.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Component, Path};
use std::sync::{Arc, Mutex, PoisonError};

use bytesize::ByteSize;
use regex_lite::Captures;

use super::surroundings::{PackageFolder, Surroundings};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored::is_ignored;
use crate::location::Location;
use crate::units::show_size;

const TREE_LIMIT: ByteSize = ByteSize::mib(256);
const MOST_FILES: usize = 2000;
const CONSTANTS_LIMIT: ByteSize = ByteSize::mib(16);

/// A file or a folder of sources. The language and the entry point are detected unless they are given.
#[derive(Debug, Clone)]
pub(crate) struct Sources {
    pub(crate) location: Location,
    pub(crate) language: Option<String>,
    pub(crate) entry: Option<String>,
    /// If these are given, they decide which other files belong to the source.
    pub(crate) surroundings: Option<Arc<Surroundings>>,
}

/// The values that replace `{{name}}` and `{{name.variant}}` in the problem's files.
#[derive(Debug, Default)]
pub(crate) struct Constants {
    pub(crate) values: BTreeMap<String, String>,
    /// The number of bytes that the values have added to each file so far.
    added: Mutex<BTreeMap<String, u64>>,
}

impl From<Location> for Sources {
    fn from(location: Location) -> Self {
        Self { location, language: None, entry: None, surroundings: None }
    }
}

impl Sources {
    /// The language that is named for these files, or that a script's first line names in spite of its ending.
    pub(crate) fn language_of(&self, tree: &Tree) -> Option<&str> {
        let is_python_2 = |(name, bytes): (&String, &Vec<u8>)| {
            let line = String::from_utf8_lossy(bytes.split(|&byte| byte == b'\n').next().unwrap_or_default());
            name.ends_with(".py") && line.starts_with("#!") && line.contains("python2")
        };
        let is_in_python_2 = self.surroundings.is_none() && tree.iter().any(is_python_2);
        self.language.as_deref().or(is_in_python_2.then_some("python2"))
    }

    /// Whether it belongs to a problem of Polygon, CMS or another judge whose format is only read.
    pub(crate) fn is_of_another_judge(&self) -> bool {
        self.surroundings.is_some()
    }

    /// More words for the compiler.
    pub(crate) fn flags(&self) -> &[String] {
        self.surroundings.as_ref().map_or(&[], |surroundings| &surroundings.flags)
    }

    pub(crate) fn working_folder(&self) -> Option<&PackageFolder> {
        self.surroundings.as_ref()?.working_folder.as_ref()
    }

    pub(crate) fn may_use_streams(&self) -> bool {
        self.surroundings.as_ref().is_some_and(|surroundings| surroundings.may_use_streams)
    }

    /// Whether it is a program that is ready to run, and no source.
    pub(crate) fn is_executable(&self) -> bool {
        self.surroundings.as_ref().is_some_and(|surroundings| surroundings.is_executable)
    }

    /// Reads the files. A header that they include, such as `testlib.h`, is added if it lies beside them or in the
    /// problem's `top` folder.
    pub(super) fn read(&self, top: &Location, constants: &Constants) -> Result<Tree> {
        if let Some(surroundings) = &self.surroundings {
            return surroundings.gather(&self.location);
        }
        let include = || regex!(r#"(?m)^\s*#\s*include\s*["<]([^">\n]+)"#);
        let mut tree = read_tree(&self.location, constants)?;
        // A package may hold a program in a folder within the one that is named for it.
        while let Some((folder, _)) = tree.keys().next().and_then(|first| first.split_once('/'))
            && let prefix = format!("{folder}/")
            && tree.keys().all(|name| name.starts_with(&prefix))
        {
            tree = tree.into_iter().map(|(name, bytes)| (name[prefix.len()..].to_owned(), bytes)).collect();
        }
        let mut unread: Vec<String> = tree.keys().cloned().collect();
        while let Some(name) = unread.pop().filter(|_| tree.len() < MOST_FILES) {
            let text = String::from_utf8_lossy(&tree[&name]).into_owned();
            let lines = text.lines().filter(|line| line.contains("include"));
            for included in lines.flat_map(|line| include().captures(line)) {
                let name = &included[1];
                let places = [self.location.parent(), top.clone()];
                let is_plain = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
                let file =
                    places.iter().map(|place| place.join(name)).find(|file| is_plain && file.is_file());
                if let Some(file) = file.filter(|_| !tree.contains_key(name)) {
                    tree.insert(name.to_owned(), constants.applied(file.bytes(TREE_LIMIT)?, &file)?);
                    unread.push(name.to_owned());
                }
            }
        }
        Ok(tree)
    }
}

/// Reads one file, or all the files in a folder that are not ignored.
pub(crate) fn read_tree(top: &Location, constants: &Constants) -> Result<Tree> {
    let name = if top.is_dir() { String::new() } else { top.name() };
    let mut tree = Tree::new();
    let mut pending = vec![(name, top.clone())];
    let mut size = 0;
    let mut entries = 0;
    while let Some((name, place)) = pending.pop() {
        if place.is_dir() {
            let inside = place.entries()?.into_iter().filter(|entry| !is_ignored(Path::new(&entry.name())));
            let path =
                |entry: &Location| format!("{name}/{}", entry.name()).trim_start_matches('/').to_owned();
            pending.extend(inside.map(|entry| (path(&entry), entry)));
        } else {
            let bytes = constants.applied(place.bytes(TREE_LIMIT)?, &place)?;
            size += bytes.len() as u64;
            tree.insert(name, bytes);
        }
        entries += 1;
        if entries > MOST_FILES || size > TREE_LIMIT.as_u64() {
            let limit = show_size(TREE_LIMIT);
            return Err(Error::file(top, format!("it is past the limit of {limit} in {MOST_FILES} files")));
        }
    }
    Ok(tree)
}

impl Constants {
    /// The text of `file` with its constants filled in. Unknown names stay as they are.
    pub(crate) fn fill(&self, text: String, file: impl Display) -> Result<String> {
        if self.values.is_empty() {
            return Ok(text);
        }
        let name = regex!(r"\{\{(\w+(?:\.\w+)?)\}\}");
        let used = name.captures_iter(&text).filter_map(|found| self.values.get(&found[1]));
        let added: u64 = used.map(|value| value.len() as u64).sum();
        let mut sizes = self.added.lock().unwrap_or_else(PoisonError::into_inner);
        sizes.insert(file.to_string(), added);
        if sizes.values().sum::<u64>() > CONSTANTS_LIMIT.as_u64() {
            let limit = show_size(CONSTANTS_LIMIT);
            let cause = format!("the package's constants expand past the limit of {limit} in all");
            return Err(Error::file(file, cause));
        }
        sizes.retain(|_, &mut size| size > 0);
        let value =
            |found: &Captures| self.values.get(&found[1]).cloned().unwrap_or_else(|| found[0].to_owned());
        Ok(name.replace_all(&text, value).into_owned())
    }

    /// Fills in the constants if the file is text, and otherwise leaves it as it is.
    pub(crate) fn applied(&self, bytes: Vec<u8>, file: impl Display) -> Result<Vec<u8>> {
        match String::from_utf8(bytes) {
            Ok(text) => self.fill(text, file).map(String::into_bytes),
            Err(error) => Ok(error.into_bytes()),
        }
    }
}
