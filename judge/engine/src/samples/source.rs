//! Reads a source with the user's own files that it includes or imports, and nothing else of its folder.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use bytesize::ByteSize;
use regex_lite::Regex;

use super::stamps::Stamps;
use crate::config::{Config, Conventions, Language, Options};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::paths::{self, folder_of, has_ending};
use crate::submission::Submission;
use crate::text::{self, Document};
use crate::units::show_size;

const SIZE_LIMIT: ByteSize = ByteSize::mib(8);
const MOST_FILES: usize = 1000;

pub(super) struct SourceFiles {
    /// What messages call the source.
    title: String,
    /// Its paths start at the deepest folder that holds all the files.
    pub(super) tree: Tree,
    entry: String,
}

impl SourceFiles {
    pub(super) fn read(
        source: &Path,
        config: &Config,
        options: &Options,
        stamps: &mut Stamps,
    ) -> Result<Self> {
        let title = source.display().to_string();
        stamps.note(source);
        let real = source.canonicalize().map_err(|error| Error::io(&title, &error))?;
        let own_name = real.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let is_written_in = |language: &&Language| has_ending(&own_name, language.extensions());
        let chosen = options.language.as_deref().map(|name| config.language(name)).transpose()?;
        let language = chosen.or(config.languages.iter().find(is_written_in));

        let mut files = BTreeMap::new();
        let mut size = 0;
        let mut unread = vec![real.clone()];
        while let Some(path) = unread.pop() {
            if files.contains_key(&path) {
                continue;
            }
            let name = if path == real { title.clone() } else { path.display().to_string() };
            let bytes = Document::open_as(name, &path, SIZE_LIMIT)?.into_clean()?;
            size += bytes.len() as u64;
            if size > SIZE_LIMIT.as_u64() || files.len() == MOST_FILES {
                let limit = format!("{} in {MOST_FILES} files", show_size(SIZE_LIMIT));
                return Err(Error::file(
                    title,
                    format!("with what it includes, it is past the limit of {limit}"),
                ));
            }
            for written in language.iter().flat_map(|language| needed_files(language, &text::decode(&bytes)))
            {
                let places = [&path, &real].map(|includer| beside(includer, &written));
                unread.extend(
                    places.into_iter().inspect(|place| stamps.note(place)).find(|place| place.is_file()),
                );
            }
            files.insert(path, bytes);
        }

        let top = real.ancestors().skip(1).find(|folder| files.keys().all(|path| path.starts_with(folder)));
        let name_of = |path: &Path| {
            let name = path.strip_prefix(top.unwrap_or(path)).unwrap_or(path).to_string_lossy();
            match chosen.filter(|language| path == real && !is_written_in(language)) {
                Some(language) => format!("{name}.{}", language.extensions()[0]),
                None => name.into_owned(),
            }
        };
        let tree = files.into_iter().map(|(path, bytes)| (name_of(&path), bytes)).collect();
        Ok(Self { title, tree, entry: name_of(&real) })
    }

    /// The program, with these `flags` at the end of its compiler's command.
    pub(super) fn submission<'a>(
        &self,
        config: &'a Config,
        options: &Options,
        flags: &[String],
    ) -> Result<Submission<'a>> {
        let entry = (self.tree.len() > 1).then(|| self.entry.clone());
        let options = Options { entry, ..options.clone() };
        let files = self.tree.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
        let mut submission = Submission::of_files(&self.title, files, config, None, &options)?;
        submission.reason = None;
        for layout in submission.candidates.iter_mut().flat_map(|candidate| &mut candidate.layouts) {
            layout.is_being_edited = true;
            // A library such as `<atcoder/all>` is often kept beside the source.
            layout.steps.header_folders.push(folder_of(&self.entry).to_owned());
            layout.steps.flags.extend_from_slice(flags);
        }
        Ok(submission)
    }
}

/// The relative paths at which the files that `source` includes or imports would lie.
fn needed_files(language: &Language, source: &str) -> Vec<String> {
    let named = |pattern: &Regex, text: &str| -> Vec<String> {
        let groups = pattern
            .captures_iter(text)
            .filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str().to_owned()));
        groups.collect()
    };
    let in_lines = |word: &str, pattern: &Regex| -> Vec<String> {
        source.lines().filter(|line| line.contains(word)).flat_map(|line| named(pattern, line)).collect()
    };
    let mut paths = match language.conventions() {
        // `<vector>` is the system's header, even beside a built program of that name.
        Some(Conventions::C) => {
            in_lines("include", regex!(r#"^\s*#\s*include\s*(?:"([^"]+)"|<([^>]*[./][^>]*)>)"#))
        }
        Some(Conventions::Python) => source.lines().flat_map(python_files).collect(),
        Some(Conventions::Cargo) => {
            let modules = in_lines("mod", regex!(r"\bmod\s+(\w+)\s*;"));
            modules.iter().flat_map(|name| [format!("{name}.rs"), format!("{name}/mod.rs")]).collect()
        }
        _ => {
            let imported = language.imports.iter().flat_map(|pattern| named(&pattern.0, source));
            imported.flat_map(|path| [format!("{path}.{}", language.extensions()[0]), path]).collect()
        }
    };
    paths.retain(|path| !path.starts_with('/'));
    paths
}

/// The files that a line of Python may import. A name after `from a import` may be a module of the package `a`.
fn python_files(line: &str) -> Vec<String> {
    let Some(found) = regex!(r"^\s*(?:from\s+\.?([\w.]*)\s+)?import\s+([\w.,\s(*]+)").captures(line) else {
        return Vec::new();
    };
    let package = found.get(1).map_or("", |package| package.as_str());
    let mut files = Vec::new();
    for name in found[2].split([',', '(']).filter_map(|item| item.split_whitespace().next()) {
        let mut path = String::new();
        for part in package.split('.').chain(name.split('.')).filter(|part| !part.is_empty()) {
            path = paths::inside(&path, part);
            files.extend([format!("{path}.py"), format!("{path}/__init__.py")]);
        }
    }
    files
}

/// Follows the `relative` path from the folder of `file`. It follows no link, so that the tree keeps the same paths.
fn beside(file: &Path, relative: &str) -> PathBuf {
    let mut path = file.parent().unwrap_or(file).to_owned();
    for part in Path::new(relative).components() {
        match part {
            Component::ParentDir => drop(path.pop()),
            Component::Normal(name) => path.push(name),
            _ => {}
        }
    }
    path
}
