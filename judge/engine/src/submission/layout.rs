//! One way to build a program: which files are written, which of them are compiled, and how it is started.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::java_outline::JavaOutline;
use super::tokens::code_only;
use crate::config::Language;
use crate::hash::{Key, Tree};
use crate::paths::{Links, stem};

/// The judge adds its own files here. The name is free, because a submission's hidden folders are not read.
pub(crate) const OWN_FOLDER: &str = ".judge";

/// A submission's files, which all of its layouts share.
#[derive(Default)]
pub(crate) struct HashedTree {
    pub(crate) tree: Tree,
    pub(crate) hash: String,
}

#[derive(Clone, Default)]
pub(crate) struct Layout {
    pub(crate) files: Arc<HashedTree>,
    /// The files that the judge adds. Each replaces the submission's file of the same name.
    pub(crate) added: Tree,
    pub(crate) links: Links,
    /// The sources and headers that the entry point reaches.
    pub(crate) reached: Vec<String>,
    pub(crate) steps: Steps,
    /// The name of the student's entry file, as reports show it.
    pub(crate) own_entry: String,
    /// The name of the harness's file, and the name of the student's file that it calls.
    pub(crate) harness: Option<(String, String)>,
    /// If every layout fails, the student sees the messages of the last one with this flag, or else of the first.
    pub(crate) is_reported: bool,
    /// The dependencies that Cargo would download.
    pub(crate) absent_crates: Vec<String>,
    /// It has files beside its sources, which it may want to read.
    pub(crate) has_data: bool,
    /// So few similar builds will follow that precompiling a header would cost more time than it saves.
    pub(crate) is_one_of_few: bool,
    /// It will be built again after each edit, so its own list of standard headers is worth precompiling.
    pub(crate) is_being_edited: bool,
    /// Its files run as they are, so no compiler is started.
    pub(crate) needs_no_build: bool,
    /// It is one of the problem's own solutions, which may use the standard streams in place of the task's files.
    pub(crate) may_use_streams: bool,
    /// Its entry is started from the copy in its working folder, so that it can import the files that it writes.
    pub(crate) runs_its_copy: bool,
}

/// The values for the placeholders in the language's commands. Paths start at the top of the submission.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Steps {
    /// The files to name on the command line.
    pub(crate) compiled: Vec<String>,
    /// The files that a compiler for C++ must compile as C.
    pub(crate) compiled_as_c: Vec<String>,
    /// The folders that the program's own includes rely on.
    pub(crate) include_folders: Vec<String>,
    pub(crate) header_folders: Vec<String>,
    /// The folders and jars in which classes and resources are looked for.
    pub(crate) class_path: Vec<String>,
    /// Crates to build first, each after those that it needs.
    pub(crate) libraries: Vec<Library>,
    /// More words for the end of the command.
    pub(crate) flags: Vec<String>,
    pub(crate) options: CommandOptions,
    /// The standard that a project file states. Without one, the newest that works is used.
    pub(crate) standard: Option<String>,
    /// Environment variables for the compiler and the program. `{folder}` stands for the top of the submission.
    pub(crate) variables: BTreeMap<String, String>,
    pub(crate) entry: String,
    /// The class to start. In a language without classes, it is the entry's name without its ending.
    pub(crate) class: String,
    /// The module to start, if the entry cannot run as a plain script.
    pub(crate) module: Option<String>,
    pub(crate) working_folder: String,
}

/// The words that a caller adds to a language's commands. They are taken as they are, and have no placeholders.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CommandOptions {
    /// These go before the sources.
    pub compiler: Vec<String>,
    /// These go at the end of the compiler's command.
    pub linker: Vec<String>,
    /// These go before the script or the class that the runtime starts.
    pub runtime: Vec<String>,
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

/// The name of the public class in a source in Java, after which its file must be named.
pub fn public_java_class(source: &str) -> Option<String> {
    JavaOutline::of(&code_only(source)).public
}

impl Layout {
    /// A program that consists of its entry alone.
    pub(crate) fn of_entry(files: &Arc<HashedTree>, entry: &str) -> Self {
        let compiled = vec![entry.to_owned()];
        let class = stem(entry).to_owned();
        let steps = Steps { compiled, entry: entry.to_owned(), class, ..Steps::default() };
        Self { files: Arc::clone(files), reached: vec![entry.to_owned()], steps, ..Self::default() }
    }

    /// A program of one file.
    pub(crate) fn of_text(language: &Language, text: &str) -> Self {
        let has_classes = language.has_java_classes();
        let outline = if has_classes { JavaOutline::of(&code_only(text)) } else { JavaOutline::default() };
        let stem = outline.public.as_deref().unwrap_or("probe");
        let mut layout = Self::of_file(&format!("{stem}.{}", language.extensions()[0]), text);
        layout.steps.class = outline.main.unwrap_or("probe".to_owned());
        layout
    }

    pub(crate) fn of_file(name: &str, text: &str) -> Self {
        Self::of_entry(&HashedTree::new(Tree::from([(name.to_owned(), text.into())])), name)
    }

    /// A program that brings its own scripts `build` and `run`.
    pub(crate) fn of_scripts(tree: Tree) -> Self {
        Self { files: HashedTree::new(tree), has_data: true, ..Self::default() }
    }

    /// Makes it a folder that this bash `script` builds.
    pub(crate) fn built_by(mut self, script: &str) -> Self {
        self.needs_no_build = script.is_empty();
        self.added.insert(Language::BUILD_SCRIPT.to_owned(), script.into());
        self
    }

    /// Every file to write, with its contents.
    pub(crate) fn contents(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.files.tree.iter().filter(|(name, _)| !self.added.contains_key(*name)).chain(&self.added)
    }

    pub(crate) fn file(&self, name: &str) -> Option<&[u8]> {
        self.added.get(name).or_else(|| self.files.tree.get(name)).map(Vec::as_slice)
    }

    /// The texts of the files that the entry point reaches.
    pub(crate) fn reached_texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.reached.iter().filter_map(|name| self.file(name)).map(String::from_utf8_lossy)
    }

    pub(crate) fn add_to(&self, key: &mut Key) {
        key.add(&self.files.hash).add_tree(&self.added).add(format!("{:?} {:?}", self.links, self.steps));
    }
}
