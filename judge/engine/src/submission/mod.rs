//! A hand-in as source files in one language, with one entry point.

mod files;
mod java;
mod layout;
mod sources;

use std::path::Path;

pub use self::files::is_litter;
use self::files::{Files, Found};
pub(crate) use self::layout::Layout;
use self::sources::Sources;
use crate::cache::Key;
use crate::language::Language;
use crate::{Config, Error, Options, Problem};

/// Source files in one language, with one entry point.
pub struct Submission<'a> {
    pub(crate) language: &'a Language,
    sources: Sources<'a>,
    /// The file to start from.
    entry: String,
}

impl<'a> Submission<'a> {
    /// Reads the file, folder or zip at `path`, which is never changed.
    pub(crate) fn read(
        path: &Path,
        config: &'a Config,
        problem: &'a Problem,
        options: &Options,
    ) -> Result<Self, Error> {
        let chosen = options.language.as_deref().map(|name| config.language(name)).transpose()?;
        let languages = languages(config, options);
        let files = match (files::read(path, &|name| Self::wants(config, options, name))?, chosen) {
            (Found::File(name, text), Some(language))
                if sources::language_of(&languages, &name).is_none() =>
            {
                Files::from([(format!("{name}.{}", language.extensions()[0]), text)])
            }
            (Found::File(name, text), _) => Files::from([(name, text)]),
            (Found::Tree(files), _) => files,
        };
        Self::detect(&path.display().to_string(), &files, &languages, problem, options)
    }

    pub(crate) fn of_files<'f>(
        name: &str,
        files: impl IntoIterator<Item = (&'f str, &'f [u8])>,
        config: &'a Config,
        problem: &'a Problem,
        options: &Options,
    ) -> Result<Self, Error> {
        let files = files::collect(name, files, &|name| Self::wants(config, options, name))?;
        Self::detect(name, &files, &languages(config, options), problem, options)
    }

    pub(crate) fn wants(config: &Config, options: &Options, name: &str) -> bool {
        languages(config, options).iter().any(|language| sources::belongs_to(language, name))
    }

    /// The same for two submissions whose sources differ only in their names and in white space at the ends
    /// of lines.
    pub fn fingerprint(&self) -> String {
        let units = self.sources.units.iter().map(|unit| &unit.text);
        let mut texts: Vec<Vec<&str>> = units
            .chain(self.sources.headers.values())
            .map(|text| text.lines().map(str::trim).filter(|line| !line.is_empty()).collect())
            .collect();
        texts.sort_unstable();
        texts.iter().fold(&mut Key::default(), |key, lines| key.add(lines.join("\n"))).name()
    }

    /// Finds the language and the entry point of the submission called `title`.
    fn detect(
        title: &str,
        files: &Files,
        languages: &[&'a Language],
        problem: &'a Problem,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut present: Vec<Sources> = languages
            .iter()
            .filter_map(|language| Sources::of(language, languages, files, problem.harness(&language.id)))
            .collect();
        if present.is_empty() {
            return Err(Error::file(title, no_sources(languages)));
        }
        let starts = match &options.entry {
            Some(name) => starts(&present, |sources| sources.called(name)),
            None => starts(&present, Sources::entry_points),
        };
        let (index, entry) = match (&starts[..], &options.entry) {
            ([only], _) => only.clone(),
            // The compiler says best what is missing.
            ([], None) => (0, present[0].first().to_owned()),
            ([], Some(name)) => {
                return Err(Error::file(title, format!("it has no source file called {name}")));
            }
            (several, _) => {
                let names: Vec<&str> = several.iter().take(10).map(|(_, name)| name.as_str()).collect();
                let (count, names) = (several.len(), names.join(", "));
                let cause =
                    format!("it has {count} entry points: {names}; hand in one, or choose it with --entry");
                return Err(Error::file(title, cause));
            }
        };
        let sources = present.swap_remove(index);
        Ok(Self { language: sources.language, sources, entry })
    }
}

/// The one that `options` names, or else all.
fn languages<'a>(config: &'a Config, options: &Options) -> Vec<&'a Language> {
    match &options.language {
        Some(name) => config.language(name).into_iter().collect(),
        None => config.languages.iter().collect(),
    }
}

/// The files that `find` names in each language's sources, with the index of those sources.
fn starts<'a>(
    present: &[Sources<'a>],
    find: impl for<'s> Fn(&'s Sources<'a>) -> Vec<&'s str>,
) -> Vec<(usize, String)> {
    let named = |(index, sources): (usize, &Sources<'a>)| {
        find(sources).into_iter().map(|name| (index, name.to_owned())).collect::<Vec<_>>()
    };
    let mut starts: Vec<(usize, String)> = present.iter().enumerate().flat_map(named).collect();
    starts.sort_by(|a, b| a.1.cmp(&b.1));
    starts
}

fn no_sources(languages: &[&Language]) -> String {
    let mut endings: Vec<String> = languages
        .iter()
        .flat_map(|language| language.extensions())
        .map(|ending| format!(".{ending}"))
        .collect();
    endings.sort_by_key(|ending| ending.to_lowercase());
    let advice = if languages.len() > 1 { "; for a file with another name, give --language" } else { "" };
    format!("no source file in a known language ({}){advice}", endings.join(" "))
}
