//! One way to build a program: which files are written, which of them are compiled, and how it is started.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::conventions::JavaOutline;
use super::paths::{Links, stem};
use crate::config::Language;
use crate::hash::{Key, Tree};

/// The folder for what the judge adds. No submission has a hidden folder of its own.
pub(super) const OWN_FOLDER: &str = ".judge";

/// A submission's files, which all of its layouts share.
#[derive(Default)]
pub(crate) struct HashedTree {
    pub(crate) tree: Tree,
    pub(crate) hash: String,
}

#[derive(Clone, Default)]
pub(crate) struct Layout {
    pub(crate) files: Arc<HashedTree>,
    /// More files, which take the place of any that have their names.
    pub(crate) added: Tree,
    pub(crate) links: Links,
    /// The sources and headers that the entry point reaches.
    pub(crate) reached: Vec<String>,
    pub(crate) steps: Steps,
    /// The entry as its author knows it.
    pub(crate) own_entry: String,
    /// The harness's file, and the student's that it calls.
    pub(crate) harness: Option<(String, String)>,
    /// If every layout fails, the messages shown are those of the last with this flag, or else of the first.
    pub(crate) is_reported: bool,
    /// The dependencies that Cargo would download.
    pub(crate) absent_crates: Vec<String>,
    /// It has files beside its sources, which it may want to read.
    pub(crate) has_data: bool,
    /// Too few builds like it are to come for precompiling a header to pay.
    pub(crate) is_one_of_few: bool,
}

/// What fills the placeholders of the language's commands. Paths are from the top of the submission.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Steps {
    /// The files to name on the command line.
    pub(crate) compiled: Vec<String>,
    /// More of those, which a compiler for C++ must take as C.
    pub(crate) compiled_as_c: Vec<String>,
    /// The folders that the program's own includes count on.
    pub(crate) include_folders: Vec<String>,
    pub(crate) header_folders: Vec<String>,
    /// The folders and jars in which classes and resources are looked for.
    pub(crate) class_path: Vec<String>,
    /// Crates to build first, each after those that it needs.
    pub(crate) libraries: Vec<Library>,
    /// More words for the end of the command.
    pub(crate) flags: Vec<String>,
    /// The one that the project states, instead of the newest that works.
    pub(crate) standard: Option<String>,
    /// For the compiler and the program. `{folder}` stands for the top of the submission.
    pub(crate) variables: BTreeMap<String, String>,
    pub(crate) entry: String,
    /// The class to start, in a language that has them; otherwise the entry's name without its ending.
    pub(crate) class: String,
    /// The module to start, if the entry cannot run as a plain script.
    pub(crate) module: Option<String>,
    pub(crate) working_folder: String,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Library {
    pub(crate) name: String,
    pub(crate) entry: String,
    pub(crate) standard: String,
    pub(crate) flags: Vec<String>,
}

impl HashedTree {
    pub(crate) fn new(tree: Tree) -> Arc<Self> {
        let hash = Key::default().add_tree(&tree).name();
        Arc::new(Self { tree, hash })
    }
}

impl Layout {
    /// A program that consists of its entry alone.
    pub(super) fn of_entry(files: &Arc<HashedTree>, entry: &str) -> Self {
        let steps = Steps {
            compiled: vec![entry.to_owned()],
            entry: entry.to_owned(),
            class: stem(entry).to_owned(),
            ..Steps::default()
        };
        Self { files: Arc::clone(files), reached: vec![entry.to_owned()], steps, ..Self::default() }
    }

    /// A program of one file.
    pub(crate) fn of_text(language: &Language, text: &str) -> Self {
        let mut stem = "probe".to_owned();
        let mut class = stem.clone();
        if language.has_java_classes() {
            let outline = JavaOutline::of(&super::project::code_only(text));
            stem = outline.public.unwrap_or(stem);
            class = outline.main.unwrap_or(class);
        }
        let mut layout = Self::of_file(&format!("{stem}.{}", language.extensions()[0]), text);
        layout.steps.class = class;
        layout
    }

    pub(crate) fn of_file(name: &str, text: &str) -> Self {
        Self::of_entry(&HashedTree::new(Tree::from([(name.to_owned(), text.into())])), name)
    }

    /// A folder that builds itself.
    pub(crate) fn of_scripts(tree: Tree) -> Self {
        Self { files: HashedTree::new(tree), has_data: true, ..Self::default() }
    }

    /// Every file to write, with its contents.
    pub(crate) fn contents(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.files.tree.iter().filter(|(name, _)| !self.added.contains_key(*name)).chain(&self.added)
    }

    pub(crate) fn file(&self, name: &str) -> Option<&[u8]> {
        self.added.get(name).or_else(|| self.files.tree.get(name)).map(Vec::as_slice)
    }

    /// The texts of the files that the entry point reaches.
    pub(crate) fn reached_texts(&self) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
        self.reached.iter().filter_map(|name| self.file(name)).map(String::from_utf8_lossy)
    }

    pub(crate) fn add_to(&self, key: &mut Key) {
        key.add(&self.files.hash).add_tree(&self.added).add(format!("{:?} {:?}", self.links, self.steps));
    }
}
