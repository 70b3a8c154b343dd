//! A submission as it is sent to a service: only the names and the contents of its files.

use std::path::Path;

use super::files::{Collector, Found, Room};
use crate::config::LanguageSummary;
use crate::error::Result;
use crate::ignored::base_name;
use crate::paths;

/// What fits into one request to a service, beside the sources.
const ROOM: Room = Room { bytes: 2 << 20, files: 200 };
const LONGEST_NAME: usize = 200;

/// The files of a submission, and what its author has chosen.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct HandIn {
    /// Paths with `/` between the parts, and their texts.
    pub files: Vec<(String, String)>,
    /// The paths and the contents of the files that are not text in UTF-8.
    pub binary_files: Vec<(String, Vec<u8>)>,
    /// The files that are no sources, and for which there was no room.
    pub left_out: Vec<String>,
    /// The language, instead of detecting it.
    pub language: Option<String>,
    /// The file with the entry point, instead of detecting it.
    pub entry: Option<String>,
}

impl HandIn {
    /// Adds the file at `path`, or the files of the folder or zip there if any is a source in these `languages`.
    pub fn add_path(&mut self, path: &Path, languages: &[LanguageSummary]) -> Result<()> {
        let is_source = &|name: &str| is_source(name, languages);
        self.add(Collector { submission: path, is_source, room: ROOM }.read()?, languages);
        Ok(())
    }

    /// Like [`Self::add_path`], for a file or a zip that is in memory.
    pub fn add_bytes(&mut self, name: &str, data: &[u8], languages: &[LanguageSummary]) -> Result<()> {
        let is_source = &|name: &str| is_source(name, languages);
        let collector = Collector { submission: Path::new(name), is_source, room: ROOM };
        self.add(collector.read_bytes(data)?, languages);
        Ok(())
    }

    /// The paths and the contents of all its files.
    pub fn contents(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let texts = self.files.iter().map(|(name, text)| (name.as_str(), text.as_bytes()));
        texts.chain(self.binary_files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())))
    }

    fn add(&mut self, found: Found, languages: &[LanguageSummary]) {
        match found {
            Found::File(name, bytes) => self.add_file(name, bytes),
            Found::Tree(files) if files.tree.keys().any(|name| is_source(name, languages)) => {
                self.left_out.extend(files.left_out);
                // A Python package goes by the name of its folder.
                let is_package = files.tree.contains_key("__init__.py");
                let folder = if is_package { base_name(&files.wrapper) } else { "" };
                for (name, bytes) in files.tree {
                    let name = paths::inside(folder, &name);
                    if name.len() > LONGEST_NAME && !is_source(&name, languages) {
                        self.left_out.push(name);
                    } else {
                        self.add_file(name, bytes);
                    }
                }
            }
            Found::Tree(_) => {}
        }
    }

    /// Adds a file as it is, even if it is a zip.
    #[doc(hidden)]
    pub fn add_file(&mut self, name: String, bytes: Vec<u8>) {
        match String::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => self.files.push((name, text)),
            Ok(text) => self.binary_files.push((name, text.into())),
            Err(error) => self.binary_files.push((name, error.into_bytes())),
        }
    }
}

fn is_source(name: &str, languages: &[LanguageSummary]) -> bool {
    languages.iter().any(|language| paths::has_ending(name, &language.endings))
}
