//! A hand-in as source files in one language, with one entry point.

mod files;
mod hand_in;
mod java;
mod layout;
mod sources;

use std::path::Path;

pub use self::files::is_litter;
use self::files::{Files, Found};
pub use self::hand_in::HandIn;
pub(crate) use self::layout::Layout;
use self::sources::Sources;
use crate::cache::Key;
use crate::language::Language;
use crate::problem::{self, Tree};
use crate::{Config, Document, Error, Options, Problem};

const FEW_EXAMPLES: usize = 8;

/// Source files in one language, with one entry point.
pub struct Submission<'a> {
    pub(crate) language: &'a Language,
    sources: Sources<'a>,
    /// The file to start from.
    entry: String,
    /// The rest of the program, if the problem has that for its language.
    harness: Option<String>,
    /// Files that are no sources, and that it finds in its folder.
    data: Tree,
    /// Too few builds like it are to come for precompiling a header to pay.
    is_one_of_few: bool,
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
        let mut files = match (files::read(path, &|name| Self::wants(config, options, name))?, chosen) {
            (Found::File(name, text), Some(language)) => {
                Files::from([(name_in(language, &languages, &name).unwrap_or(name), text)])
            }
            (Found::File(name, text), _) => Files::from([(name, text)]),
            (Found::Tree(files), _) => files,
        };
        let (real, examples) =
            (path.canonicalize(), problem.folder.join("submissions").path().canonicalize());
        if real.is_ok_and(|real| examples.is_ok_and(|examples| real.starts_with(examples))) {
            files = files.into_iter().map(|(name, text)| (name, problem.constants.fill(text))).collect();
        }
        Self::detect(&path.display().to_string(), files, &languages, Some(problem), options)
    }

    /// One of a problem's own programs. If it is a submission to that problem, that is `problem`.
    pub(crate) fn of_tree(
        origin: &problem::Sources,
        mut tree: Tree,
        config: &'a Config,
        problem: Option<&'a Problem>,
    ) -> Result<Self, Error> {
        let (name, language) = (origin.location.to_string(), origin.language_of(&tree).map(str::to_owned));
        if let Some(language) = &language {
            let language = config.language(language).map_err(|error| Error::file(&name, error))?;
            if origin.location.is_file() && !sources::belongs_to(language, &origin.location.name()) {
                let text = tree.remove(&origin.location.name()).unwrap_or_default();
                tree.insert(format!("{}.{}", origin.location.name(), language.extensions()[0]), text);
            }
        }
        let options = Options { language, entry: origin.entry.clone(), ..Options::default() };
        let files = tree.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
        let mut submission = Self::of_files(&name, files, config, problem, &options)?;
        submission.is_one_of_few = problem.is_none_or(|problem| problem.examples.len() <= FEW_EXAMPLES);
        if problem.is_none() {
            tree.retain(|name, _| !sources::belongs_to(submission.language, name));
            submission.data = tree;
        }
        Ok(submission)
    }

    pub(crate) fn of_files<'f>(
        name: &str,
        files: impl IntoIterator<Item = (&'f str, &'f [u8])>,
        config: &'a Config,
        problem: Option<&'a Problem>,
        options: &Options,
    ) -> Result<Self, Error> {
        let files = files::collect(name, files, &|name| Self::wants(config, options, name))?;
        Self::detect(name, files, &languages(config, options), problem, options)
    }

    pub(crate) fn wants(config: &Config, options: &Options, name: &str) -> bool {
        languages(config, options).iter().any(|language| sources::belongs_to(language, name))
    }

    /// Whether a file of this name is a source in any language, and not only a header.
    pub(crate) fn is_source(config: &Config, name: &str) -> bool {
        sources::language_of(&languages(config, &Options::default()), name).is_some()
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
        mut files: Files,
        languages: &[&'a Language],
        problem: Option<&'a Problem>,
        options: &Options,
    ) -> Result<Self, Error> {
        let harness = |language: &Language| problem.and_then(|problem| problem.harness(&language.id));
        let mut present: Vec<Sources> = languages
            .iter()
            .filter_map(|language| Sources::of(language, languages, &files, harness(language)))
            .collect();
        if present.is_empty() {
            return Err(Error::file(title, no_sources(languages)));
        }
        let start = choose_start(&present, options.entry.as_deref());
        let mut sources = present.swap_remove(start.as_ref().map_or(0, |&(index, _)| index));
        let (language, mut entry, mut data) = (sources.language, start.map(|(_, entry)| entry), Tree::new());
        if let Some(problem) = problem {
            check_rules(problem, language, &files).map_err(|cause| Error::file(title, cause))?;
            let included: Tree;
            (included, data) = problem
                .included(language)?
                .into_iter()
                .partition(|(name, _)| sources::belongs_to(language, name));
            for (name, bytes) in &included {
                files.insert(name.clone(), Document::read(name, &bytes[..])?.into_string()?);
            }
            if !included.is_empty() {
                sources = Sources::of(language, languages, &files, harness(language)).unwrap_or(sources);
                entry = sources.drive_by(|name| included.contains_key(name)).map_or(entry, Ok);
            }
        }
        let entry = entry.map_err(|cause| Error::file(title, cause))?;
        let harness =
            harness(language).and(problem).map(|problem| problem.harness_source(&language.id, &entry));
        Ok(Self { language, sources, harness: harness.transpose()?, entry, data, is_one_of_few: false })
    }
}

/// What a lone file is called if it is said to be in `language`, and its own name does not show that.
fn name_in(language: &Language, languages: &[&Language], name: &str) -> Option<String> {
    sources::language_of(languages, name).is_none().then(|| format!("{name}.{}", language.extensions()[0]))
}

/// The sources that have the entry point, by their index, and its file.
fn choose_start(present: &[Sources], named: Option<&str>) -> Result<(usize, String), String> {
    let starts = match named {
        Some(name) => starts(present, |sources| sources.called(name)),
        None => starts(present, Sources::entry_points),
    };
    match (&starts[..], named) {
        ([only], _) => Ok(only.clone()),
        // The compiler says best what is missing.
        ([], None) => Ok((0, present[0].first().to_owned())),
        ([], Some(name)) => Err(format!("it has no source file called {name}")),
        (several, _) => {
            let names: Vec<&str> = several.iter().take(10).map(|(_, name)| name.as_str()).collect();
            let (count, names) = (several.len(), names.join(", "));
            Err(format!("it has {count} entry points: {names}; hand in one, or choose it with --entry"))
        }
    }
}

/// What the problem asks of a submission's language and size.
fn check_rules(problem: &Problem, language: &Language, files: &Files) -> Result<(), String> {
    let (allowed, size) = (&problem.languages, files.values().map(|text| text.len() as u64).sum::<u64>());
    if !allowed.is_empty() && !allowed.iter().any(|name| language.is_called(name)) {
        return Err(format!(
            "it is in {}, and this problem takes only {}",
            language.name(),
            allowed.join(", ")
        ));
    }
    match problem.code_limit.filter(|limit| size > limit.as_u64()) {
        Some(limit) => {
            Err(format!("its sources are past this problem's limit of {}", crate::show_size(limit)))
        }
        None => Ok(()),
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
