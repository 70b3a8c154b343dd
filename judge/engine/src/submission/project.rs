//! A submission's files, with its sources read as text so that they can be searched.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::c_outline::COutline;
use super::java_outline::JavaOutline;
use super::layout::{HashedTree, Layout};
use super::tokens::code_only;
use crate::config::{Conventions, Language};
use crate::hash::Tree;
use crate::ignored::{self, base_name};
use crate::paths::{self, Finder, ending, has_ending};
use crate::problem::Problem;

/// For each name, the positions in [`Project::sources`] of the sources that define it.
pub(super) type Index = BTreeMap<String, Vec<usize>>;

pub(super) struct Project<'p, 'a> {
    pub(super) files: &'p Arc<HashedTree>,
    pub(super) finder: Finder<'p>,
    /// The path of the folder that held all the files, such as the one that a zip was made from.
    pub(super) wrapper: &'p str,
    /// The problem that it is a submission to. A validator or a generator has none.
    pub(super) problem: Option<&'p Problem>,
    /// They are sorted by name.
    pub(super) sources: Vec<Source<'a>>,
    // These three are filled on first use, and shared by all the programs of the submission.
    pub(super) c_index: OnceCell<Index>,
    pub(super) java_index: OnceCell<Index>,
    c_outlines: BTreeMap<&'p str, OnceCell<COutline>>,
}

/// One source file. A header is not one.
pub(super) struct Source<'a> {
    pub(super) name: String,
    pub(super) language: &'a Language,
    pub(super) text: String,
    /// It matches the language's `entry` pattern.
    pub(super) has_main: bool,
    /// It defines the function that the problem's harness calls.
    pub(super) has_function: bool,
    code: OnceCell<String>,
    java_outline: OnceCell<JavaOutline>,
}

/// Where a program starts.
#[derive(Clone, Copy)]
pub(super) struct Start<'s, 'a> {
    /// The student's file with the entry point, or with the function that the harness calls.
    pub(super) source: &'s Source<'a>,
    pub(super) harness: Option<&'s Source<'a>>,
}

impl<'p, 'a> Project<'p, 'a> {
    pub(super) fn new(
        files: &'p Arc<HashedTree>,
        wrapper: &'p str,
        languages: &[&'a Language],
        problem: Option<&'p Problem>,
    ) -> Self {
        let source = |(name, bytes): (&String, &Vec<u8>)| {
            let language = language_of(languages, name).filter(|_| ignored::may_be_source(name))?;
            let mut source = Source::new(name, language, String::from_utf8_lossy(bytes).into_owned());
            source.has_main = language.entry.as_ref().is_some_and(|entry| entry.0.is_match(source.code()));
            let harness = problem.and_then(|problem| problem.harness(&language.id));
            source.has_function = harness.is_some_and(|harness| harness.function.0.is_match(source.code()));
            Some(source)
        };
        Self {
            files,
            finder: Finder::new(&files.tree),
            wrapper,
            problem,
            sources: files.tree.iter().filter_map(source).collect(),
            c_index: OnceCell::new(),
            java_index: OnceCell::new(),
            c_outlines: files.tree.keys().map(|name| (name.as_str(), OnceCell::new())).collect(),
        }
    }

    pub(super) fn tree(&self) -> &'p Tree {
        &self.files.tree
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &'p str> + use<'p> {
        self.tree().keys().map(String::as_str)
    }

    pub(super) fn source(&self, name: &str) -> Option<&Source<'a>> {
        let position = self.sources.binary_search_by(|source| source.name.as_str().cmp(name)).ok()?;
        Some(&self.sources[position])
    }

    pub(super) fn sources_in(&self, language: &Language) -> impl Iterator<Item = &Source<'a>> {
        self.sources.iter().filter(move |source| source.language.id == language.id)
    }

    /// The text of any of its files. It is empty if there is no such file.
    pub(super) fn text(&self, name: &str) -> Cow<'p, str> {
        String::from_utf8_lossy(self.tree().get(name).map_or(&[], Vec::as_slice))
    }

    /// The files with this name, in whichever folder.
    pub(super) fn files_called(&self, name: &str) -> impl Iterator<Item = &'p str> {
        self.paths().filter(move |path| base_name(path) == name && !ignored::is_installed(path))
    }

    /// The deepest folder that holds all the sources and headers in `language`.
    pub(super) fn source_folder(&self, language: &Language) -> &'p str {
        let is_code = |name: &&str| ignored::may_be_source(name) && belongs_to(language, name);
        paths::shared_folder(self.paths().filter(is_code))
    }

    /// The folders that hold the headers of `language`, but no more than fit on a command line.
    pub(super) fn header_folders(&self, language: &Language) -> Vec<String> {
        let headers = self.paths().filter(|name| has_ending(name, language.headers()));
        let folders: BTreeSet<&str> = headers.map(paths::folder_of).collect();
        folders.into_iter().take(200).map(str::to_owned).collect()
    }

    pub(super) fn c_outline(&self, name: &str) -> &COutline {
        self.c_outlines[name].get_or_init(|| match self.source(name) {
            Some(source) => COutline::of(source.code()),
            None => COutline::of(&code_only(&self.text(name))),
        })
    }

    /// Indexes the sources that follow these `conventions` by the `names` that each defines.
    pub(super) fn index(
        &self,
        conventions: Conventions,
        names: impl Fn(&Source) -> BTreeSet<String>,
    ) -> Index {
        let mut index = Index::new();
        for (position, source) in self.sources.iter().enumerate() {
            if source.language.follows(conventions) {
                names(source).into_iter().for_each(|name| index.entry(name).or_default().push(position));
            }
        }
        index
    }

    /// The sources that define `name` according to `index`.
    pub(super) fn definers(&self, index: &Index, name: &str) -> Vec<&Source<'a>> {
        index.get(name).into_iter().flatten().map(|&position| &self.sources[position]).collect()
    }
}

impl<'a> Source<'a> {
    /// The caller sets `has_main` and `has_function`.
    pub(super) fn new(name: &str, language: &'a Language, text: String) -> Self {
        let code = OnceCell::new();
        let java_outline = OnceCell::new();
        Self { name: name.into(), language, text, has_main: false, has_function: false, code, java_outline }
    }

    /// Its text without comments and literals.
    pub(super) fn code(&self) -> &str {
        self.code.get_or_init(|| code_only(&self.text))
    }

    pub(super) fn java_outline(&self) -> &JavaOutline {
        self.java_outline.get_or_init(|| JavaOutline::of(self.code()))
    }

    /// What the groups of its language's `imports` pattern capture in its text.
    pub(super) fn import_paths(&self) -> impl Iterator<Item = &str> {
        let matches = self.language.imports.iter().flat_map(|pattern| pattern.0.captures_iter(&self.text));
        matches
            .flat_map(|groups| (1..groups.len()).filter_map(move |group| Some(groups.get(group)?.as_str())))
    }
}

impl<'s, 'a> Start<'s, 'a> {
    /// The file whose `main` runs.
    pub(super) fn entry(self) -> &'s Source<'a> {
        self.harness.unwrap_or(self.source)
    }

    /// Whether `other` starts a program too, and so cannot be a part of this one.
    pub(super) fn is_other_program(self, other: &Source) -> bool {
        other.has_main || (self.harness.is_some() && other.has_function)
    }

    /// The layout of a program that needs no other source.
    pub(super) fn layout(self, project: &Project) -> Layout {
        let reached = vec![self.source.name.clone()];
        Layout { reached, ..Layout::of_entry(project.files, &self.entry().name) }
    }
}

/// The language of the source called `name`. An exact ending wins, so `.C` is C++, while `.PY` is still Python.
pub(super) fn language_of<'a>(languages: &[&'a Language], name: &str) -> Option<&'a Language> {
    let own = ending(name);
    let exact = languages.iter().find(|language| language.extensions().iter().any(|known| known == own));
    let in_any_case = || languages.iter().find(|language| has_ending(name, language.extensions()));
    exact.or_else(|| in_any_case().filter(|_| own != own.to_lowercase())).copied()
}

/// Whether the file called `name` is a source or a header in `language`.
pub(super) fn belongs_to(language: &Language, name: &str) -> bool {
    has_ending(name, language.extensions()) || has_ending(name, language.headers())
}

/// Spells the ending as the language does, because a compiler does not recognise `.CPP`.
pub(super) fn with_known_ending(name: &str, language: &Language) -> String {
    let own = ending(name);
    let spellings = language.extensions().iter().filter(|known| known.eq_ignore_ascii_case(own));
    let known = spellings.min_by_key(|known| *known != own).map_or(own, String::as_str);
    format!("{}{known}", &name[..name.len() - own.len()])
}
