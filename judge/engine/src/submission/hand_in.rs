//! A submission on its way to a service, which is only names and texts.

use std::io::Cursor;
use std::path::Path;

use super::files::{self, Found};
use super::{Submission, languages, sources};
use crate::{Config, Error, LanguageSummary, Options, Problem};

/// The files of a submission, and what its author has chosen.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct HandIn {
    /// Paths with `/` between the parts, and their texts.
    pub files: Vec<(String, String)>,
    /// The language, instead of detecting it.
    pub language: Option<String>,
    /// The file with the entry point, instead of detecting it.
    pub entry: Option<String>,
}

impl HandIn {
    /// Adds the file at `path`, or the sources in these `languages` of the folder or zip there.
    pub fn add_path(&mut self, path: &Path, languages: &[LanguageSummary]) -> Result<(), Error> {
        self.add(files::read(path, &|name| is_source(name, languages))?);
        Ok(())
    }

    /// The same for a file or a zip that is in memory.
    pub fn add_bytes(
        &mut self,
        name: &str,
        bytes: &[u8],
        languages: &[LanguageSummary],
    ) -> Result<(), Error> {
        let (size, is_wanted) = (bytes.len() as u64, &|name: &str| is_source(name, languages));
        let is_zip = files::is_zip(Path::new(name), bytes);
        self.add(files::read_stream(Path::new(name), Cursor::new(bytes), size, is_zip, is_wanted)?);
        Ok(())
    }

    fn add(&mut self, found: Found) {
        match found {
            Found::File(name, text) => self.files.push((name, text)),
            Found::Tree(files) => self.files.extend(files),
        }
    }
}

fn is_source(name: &str, languages: &[LanguageSummary]) -> bool {
    languages.iter().any(|language| sources::has_ending(name, &language.endings))
}

impl<'a> Submission<'a> {
    pub(crate) fn of_hand_in(
        hand_in: &HandIn,
        config: &'a Config,
        problem: &'a Problem,
    ) -> Result<Self, Error> {
        let HandIn { files, language, entry } = hand_in;
        let options = Options { language: language.clone(), entry: entry.clone(), ..Options::default() };
        let chosen = language.as_deref().map(|name| config.language(name)).transpose()?;
        let lone_name = match (&files[..], chosen) {
            ([(name, _)], Some(language)) => super::name_in(language, &languages(config, &options), name),
            _ => None,
        };
        let files = files.iter().map(|(name, text)| (&**lone_name.as_ref().unwrap_or(name), text.as_bytes()));
        Self::of_files("the submission", files, config, Some(problem), &options)
    }
}
