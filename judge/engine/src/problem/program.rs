//! The programs that belong to a problem, as they lie in its folder.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Component, Path};
use std::sync::{Mutex, PoisonError};

use bytesize::ByteSize;
use judge_sandbox::Limits;
use regex_lite::Captures;
use serde::Deserialize;

use crate::error::Error;
use crate::hash::Tree;
use crate::ignored::is_ignored;
use crate::location::Location;
use crate::units::show_size;

const TREE_LIMIT: ByteSize = ByteSize::mib(256);
const MOST_FILES: usize = 2000;
const CONSTANTS_LIMIT: ByteSize = ByteSize::mib(16);

/// A program's place among the problem's.
pub(crate) type ProgramId = usize;

/// A file or a folder of sources.
#[derive(Debug, Clone)]
pub(crate) struct Sources {
    pub(crate) location: Location,
    /// Instead of detecting them.
    pub(crate) language: Option<String>,
    pub(crate) entry: Option<String>,
}

/// A program that the judge runs on the problem's behalf.
#[derive(Debug, Clone)]
pub(crate) struct Program {
    pub(crate) role: Role,
    pub(crate) sources: Sources,
    pub(crate) protocol: Protocol,
    pub(crate) arguments: Vec<String>,
    pub(crate) limits: Limits,
    /// A reference with those is not held to the limits of submissions.
    pub(crate) has_own_limits: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Validator,
    Interactor,
    InputValidator,
    Generator,
    Reference,
    Grader,
}

/// The arguments that a validator or interactor takes, and the exit statuses that it gives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    #[default]
    Icpc,
    Testlib,
}

/// A package's values for `{{name}}` and `{{name.variant}}`.
#[derive(Debug, Default)]
pub(crate) struct Constants {
    pub(crate) values: BTreeMap<String, String>,
    /// The bytes that they have added to each file so far.
    added: Mutex<BTreeMap<String, u64>>,
}

impl Role {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Validator => "validator",
            Self::Interactor => "interactor",
            Self::InputValidator => "input validator",
            Self::Generator => "generator",
            Self::Reference => "reference",
            Self::Grader => "grader",
        }
    }
}

impl Program {
    pub(crate) fn new(role: Role, location: Location) -> Self {
        let seconds = if matches!(role, Role::Validator | Role::Interactor) { 10 } else { 60 };
        let limits =
            Limits::new(std::time::Duration::from_secs(seconds), ByteSize::gib(2), ByteSize::mib(256));
        Self {
            role,
            sources: location.into(),
            protocol: Protocol::Icpc,
            arguments: Vec::new(),
            limits,
            has_own_limits: false,
        }
    }

    /// `the validator check.py`.
    pub(crate) fn title(&self) -> String {
        format!("the {} {}", self.role.name(), self.sources.location.name())
    }
}

impl From<Location> for Sources {
    fn from(location: Location) -> Self {
        Self { location, language: None, entry: None }
    }
}

impl Sources {
    /// The language that is named for these files, or that a script's first line names in spite of its ending.
    pub(crate) fn language_of(&self, tree: &Tree) -> Option<&str> {
        let is_python_2 = |(name, bytes): (&String, &Vec<u8>)| {
            let line = String::from_utf8_lossy(bytes.split(|&byte| byte == b'\n').next().unwrap_or_default());
            name.ends_with(".py") && line.starts_with("#!") && line.contains("python2")
        };
        self.language.as_deref().or_else(|| tree.iter().any(is_python_2).then_some("python2"))
    }

    /// Its files. What they include, such as `testlib.h`, comes along from beside it or from the problem's `top`.
    pub(crate) fn read(&self, top: &Location, constants: &Constants) -> Result<Tree, Error> {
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
            for included in
                text.lines().filter(|line| line.contains("include")).flat_map(|line| include().captures(line))
            {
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

/// A file by its name, or all that a folder holds apart from litter.
pub(crate) fn read_tree(top: &Location, constants: &Constants) -> Result<Tree, Error> {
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
    pub(crate) fn fill(&self, text: String, file: impl Display) -> Result<String, Error> {
        if self.values.is_empty() {
            return Ok(text);
        }
        let name = regex!(r"\{\{(\w+(?:\.\w+)?)\}\}");
        let added: u64 = name
            .captures_iter(&text)
            .filter_map(|found| Some(self.values.get(&found[1])?.len() as u64))
            .sum();
        let mut sizes = self.added.lock().unwrap_or_else(PoisonError::into_inner);
        sizes.insert(file.to_string(), added);
        if sizes.values().sum::<u64>() > CONSTANTS_LIMIT.as_u64() {
            let limit = show_size(CONSTANTS_LIMIT);
            return Err(Error::file(
                file,
                format!("the package's constants expand past the limit of {limit} in all"),
            ));
        }
        sizes.retain(|_, &mut size| size > 0);
        let value =
            |found: &Captures| self.values.get(&found[1]).cloned().unwrap_or_else(|| found[0].to_owned());
        Ok(name.replace_all(&text, value).into_owned())
    }

    /// The same for a file that may not be text.
    pub(crate) fn applied(&self, bytes: Vec<u8>, file: impl Display) -> Result<Vec<u8>, Error> {
        match String::from_utf8(bytes) {
            Ok(text) => self.fill(text, file).map(String::into_bytes),
            Err(error) => Ok(error.into_bytes()),
        }
    }
}
