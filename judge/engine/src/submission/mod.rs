//! A student's files, and the programs in them.
//!
//! `files` reads the whole tree. `candidates` finds the files that could start a program, and `layouts` how each of
//! those programs is built, by the `conventions` of its language.

mod candidates;
mod conventions;
mod files;
mod hand_in;
mod layout;
mod layouts;
mod paths;
mod project;
mod purpose;

use std::path::Path;

use self::candidates::Starts;
pub(crate) use self::candidates::{Candidate, MOST_TRIED, Signs};
pub use self::files::Room;
use self::files::{Collector, Files, Found};
pub use self::hand_in::HandIn;
use self::layout::HashedTree;
pub(crate) use self::layout::Layout;
use self::project::{Project, belongs_to, language_of};
use crate::config::{Config, Conventions, Language, Options};
use crate::error::Error;
use crate::hash::{Key, Tree};
use crate::ignored::{self, base_name};
use crate::problem::{Problem, Sources};
use crate::text;
use crate::units::show_size;

const FEW_EXAMPLES: usize = 8;

/// A student's files, with the programs among them that may be the one to judge.
pub struct Submission<'a> {
    /// What errors call it.
    pub(crate) title: String,
    /// The likeliest first. There is at least one, and the samples decide among several.
    pub(crate) candidates: Vec<Candidate<'a>>,
    /// What has ruled other programs out, if there were any.
    pub(crate) reason: Option<String>,
    /// The files for which there was no room.
    pub(crate) left_out: Vec<String>,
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
        let is_source = &|name: &str| Self::wants(config, options, name);
        let mut files = match (Collector { submission: path, is_source, room: Room::USUAL }).read()? {
            Found::File(name, bytes) => {
                let name = chosen.and_then(|language| name_in(language, &languages, &name)).unwrap_or(name);
                // It is the submission even if it is a hidden file.
                Files {
                    tree: Tree::from([(name.trim_start_matches('.').to_owned(), bytes)]),
                    ..Files::default()
                }
            }
            Found::Tree(files) => files,
        };
        let examples = problem.folder.join("submissions").path().canonicalize();
        if path.canonicalize().is_ok_and(|real| examples.is_ok_and(|examples| real.starts_with(examples))) {
            for bytes in files.tree.values_mut() {
                *bytes = problem.constants.applied(std::mem::take(bytes), path.display())?;
            }
        }
        Self::detect(&path.display().to_string(), files, &languages, Some(problem), options)
    }

    /// One of a problem's own programs. If it is a submission to that problem, that is `problem`.
    pub(crate) fn of_tree(
        origin: &Sources,
        mut tree: Tree,
        config: &'a Config,
        problem: Option<&'a Problem>,
    ) -> Result<Self, Error> {
        let name = origin.location.to_string();
        let language = origin.language_of(&tree).map(str::to_owned);
        if let Some(language) = &language {
            let language = config.language(language).map_err(|error| Error::file(&name, error))?;
            if origin.location.is_file() && !belongs_to(language, &origin.location.name()) {
                let text = tree.remove(&origin.location.name()).unwrap_or_default();
                tree.insert(format!("{}.{}", origin.location.name(), language.extensions()[0]), text);
            }
        }
        let options = Options { language, entry: origin.entry.clone(), ..Options::default() };
        let mut submission = Self::detect(
            &name,
            Files { tree, ..Files::default() },
            &languages(config, &options),
            problem,
            &options,
        )?;
        for layout in submission.candidates.iter_mut().flat_map(|candidate| &mut candidate.layouts) {
            layout.is_one_of_few = problem.is_none_or(|problem| problem.examples.len() <= FEW_EXAMPLES);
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
        let is_source = &|name: &str| Self::wants(config, options, name);
        let files = Collector { submission: Path::new(name), is_source, room: Room::USUAL }.collect(files)?;
        Self::detect(name, files, &languages(config, options), problem, options)
    }

    pub(crate) fn wants(config: &Config, options: &Options, name: &str) -> bool {
        languages(config, options).iter().any(|language| belongs_to(language, name))
    }

    /// Whether a file of this name is a source in any language, and not only a header.
    pub(crate) fn is_source(config: &Config, name: &str) -> bool {
        language_of(&languages(config, &Options::default()), name).is_some()
    }

    /// The same for two submissions whose sources differ only in their names and in white space at the ends
    /// of lines.
    pub fn fingerprint(&self) -> String {
        fingerprint(&self.candidates)
    }

    /// Whether it has several programs, among which only the samples can choose.
    #[doc(hidden)]
    pub fn is_undecided(&self) -> bool {
        self.candidates.len() > 1
    }

    /// That of its likeliest program.
    pub(crate) fn language(&self) -> &'a Language {
        self.candidates[0].language
    }

    /// The program that its files alone point to, where there are no samples to try.
    pub(crate) fn likeliest(&self) -> Result<&Candidate<'a>, Error> {
        let best = self.candidates[0].signs;
        match &self.candidates.iter().filter(|candidate| candidate.signs == best).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            several => Err(self.tie(several, "")),
        }
    }

    /// The error for `several` candidates of which none is better, with a remark on the samples.
    pub(crate) fn tie(&self, several: &[&Candidate], remark: &str) -> Error {
        let mut names: Vec<&str> = several.iter().map(|candidate| candidate.entry()).collect();
        names.sort_unstable();
        let listed = names[..names.len().min(MOST_TRIED)].join(", ");
        Error::file(&self.title, format!("it has {} entry points: {listed}{remark}{TIE_ADVICE}", names.len()))
    }

    /// Finds the programs of the submission called `title`.
    fn detect(
        title: &str,
        files: Files,
        languages: &[&'a Language],
        problem: Option<&'a Problem>,
        options: &Options,
    ) -> Result<Self, Error> {
        let refusal = |cause: String| Error::file(title, cause);
        let tree = HashedTree::new(prepared(files.tree, languages));
        let project = Project::new(&tree, &files.wrapper, languages, problem);
        if project.units.is_empty() {
            return Err(refusal(no_sources(languages)));
        }
        let find = |project: &Project<'_, 'a>| {
            let starts = match &options.entry {
                Some(name) => Starts::called(project, name).map_err(refusal)?,
                None => Starts::find(project, &options.entries_among, problem),
            };
            Ok::<_, Error>((starts.reason.clone(), starts.candidates(project, problem)?))
        };
        let (mut reason, mut candidates) = find(&project)?;
        if let Some(problem) = problem {
            let language = candidates[0].language;
            check_rules(problem, &candidates[0]).map_err(refusal)?;
            let included = problem.included(language)?;
            if !included.is_empty() {
                let folder = project.source_folder(language);
                let included: Tree =
                    included.into_iter().map(|(name, bytes)| (paths::inside(folder, &name), bytes)).collect();
                let merged = HashedTree::new(prepared(
                    tree.tree.clone().into_iter().chain(included.clone()).collect(),
                    languages,
                ));
                let project = Project::new(&merged, &files.wrapper, &[language], Some(problem));
                (reason, candidates) = match driver(&project, &included) {
                    Some(driver) => (None, driver.candidates(&project, Some(problem))?),
                    None => find(&project)?,
                };
            }
        }
        Ok(Self { title: title.to_owned(), candidates, reason, left_out: files.left_out })
    }
}

/// Ends the message about a tie.
pub const TIE_ADVICE: &str = "; hand in one, or choose it with --entry";

/// The one of the problem's `included` files that starts the program, if any does.
fn driver<'p, 'a>(project: &'p Project<'_, 'a>, included: &Tree) -> Option<Starts<'p, 'a>> {
    let starts = |unit: &&project::Unit| {
        unit.has_main || unit.language.entry_names().iter().any(|name| name == base_name(&unit.name))
    };
    let driver = project.units.iter().filter(|unit| included.contains_key(&unit.name)).find(starts)?;
    Some(Starts { units: vec![driver], reason: None })
}

/// Gives each source the ending and the line ends that compilers know, and drops packages that no source can use.
fn prepared(tree: Tree, languages: &[&Language]) -> Tree {
    let is_node = |name: &String| {
        ignored::may_be_source(name)
            && language_of(languages, name)
                .is_some_and(|language| language.conventions() == Some(Conventions::Node))
    };
    let has_node = tree.keys().any(is_node);
    let prepare = |(name, bytes): (String, Vec<u8>)| {
        let language = language_of(languages, &name)
            .or_else(|| languages.iter().copied().find(|language| belongs_to(language, &name)));
        match language.filter(|_| ignored::may_be_source(&name)) {
            Some(language) => (
                project::with_known_ending(&name, language),
                conventions::prepared(language, text::clean(bytes)),
            ),
            None => (name, bytes),
        }
    };
    tree.into_iter().filter(|(name, _)| has_node || !ignored::is_installed(name)).map(prepare).collect()
}

fn fingerprint<'c, 'a: 'c>(candidates: impl IntoIterator<Item = &'c Candidate<'a>>) -> String {
    let layouts = candidates.into_iter().map(|candidate| &candidate.layouts[0]);
    let trimmed = |text: &str| {
        text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    };
    let texts: std::collections::BTreeSet<String> =
        layouts.flat_map(Layout::reached_texts).map(|text| trimmed(&text)).collect();
    texts.iter().fold(&mut Key::default(), |key, text| key.add(text)).name()
}

/// What a lone file is called if it is said to be in `language`, and its own name does not show that.
fn name_in(language: &Language, languages: &[&Language], name: &str) -> Option<String> {
    language_of(languages, name).is_none().then(|| format!("{name}.{}", language.extensions()[0]))
}

/// What the problem asks of a program's language and size.
fn check_rules(problem: &Problem, candidate: &Candidate) -> Result<(), String> {
    if !problem.takes(candidate.language) {
        let allowed = problem.languages.join(", ");
        return Err(format!("it is in {}, and this problem takes only {allowed}", candidate.language.name()));
    }
    let size = || candidate.layouts[0].reached_texts().map(|text| text.len() as u64).sum::<u64>();
    match problem.code_limit.filter(|limit| size() > limit.as_u64()) {
        Some(limit) => Err(format!("its sources are past this problem's limit of {}", show_size(limit))),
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
