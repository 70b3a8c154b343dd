//! A hand-in as source files in one language, with one entry point.

mod files;
mod java;
mod layout;
mod sources;

use std::path::Path;

use self::files::{Files, Found};
pub(crate) use self::layout::Layout;
use self::sources::Sources;
use crate::language::Language;
use crate::{Config, Error, Options, Problem};

pub(crate) struct Submission<'a> {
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
        let languages: Vec<&Language> =
            chosen.map_or_else(|| config.languages.iter().collect(), |language| vec![language]);
        let is_wanted = |name: &str| languages.iter().any(|language| sources::belongs_to(language, name));
        let files = match (files::read(path, &is_wanted)?, chosen) {
            (Found::File(name, text), Some(language))
                if sources::language_of(&languages, &name).is_none() =>
            {
                Files::from([(format!("{name}.{}", language.extensions()[0]), text)])
            }
            (Found::File(name, text), _) => Files::from([(name, text)]),
            (Found::Tree(files), _) => files,
        };

        let mut present: Vec<Sources> = languages
            .iter()
            .filter_map(|language| Sources::of(language, &languages, &files, problem.harness(&language.id)))
            .collect();
        if present.is_empty() {
            return Err(Error::file(path.display(), no_sources(&languages)));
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
                return Err(Error::file(path.display(), format!("it has no source file called {name}")));
            }
            (several, _) => {
                let names: Vec<&str> = several.iter().take(10).map(|(_, name)| name.as_str()).collect();
                let (count, names) = (several.len(), names.join(", "));
                let cause =
                    format!("it has {count} entry points: {names}; hand in one, or choose it with --entry");
                return Err(Error::file(path.display(), cause));
            }
        };
        let sources = present.swap_remove(index);
        Ok(Self { language: sources.language, sources, entry })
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
