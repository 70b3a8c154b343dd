//! Reads a student's files, finds the programs in them, and works out how each could be built. It runs nothing.
//!
//! The result is a [`Submission`] with one or more [`Candidate`]s, each of which has [`Layout`]s for `build` to try.
//! `files` reads a file, a folder or a zip, and `hand_in` packs the result for a service. `project` holds the sources
//! as text, which `tokens`, `c_outline`, `java_outline` and `purpose` examine. `languages` says which languages count,
//! and `candidates` picks the files that could start the program. `planning` lists the layouts of each, by the
//! `conventions` of its language.

mod c_outline;
mod candidates;
mod conventions;
mod files;
mod folder;
mod hand_in;
mod java_outline;
mod languages;
mod layout;
mod linking;
mod old_compilers;
mod planning;
mod project;
mod purpose;
mod tie;
mod tokens;

use std::collections::BTreeSet;
use std::path::Path;

use self::candidates::EntryFiles;
pub(crate) use self::candidates::{Candidate, MOST_TRIED, Signs};
pub(crate) use self::conventions::CargoPackage;
pub use self::files::Room;
pub(crate) use self::files::obstacle;
use self::files::{Collector, Files, Found};
pub(crate) use self::folder::placed;
pub use self::hand_in::HandIn;
pub use self::languages::{is_in_any_language, is_surely_source};
pub use self::layout::{CommandOptions, public_java_class};
pub(crate) use self::layout::{HashedTree, Layout, Library, OWN_FOLDER};
pub(crate) use self::linking::fitted;
use self::project::{Project, belongs_to, language_of};
pub use self::tie::{JudgingError, Tie};
use crate::config::{Config, Conventions, Language, Options};
use crate::error::{Error, Result};
use crate::hash::Tree;
use crate::ignored::{self, base_name};
use crate::paths;
use crate::problem::{Problem, Sources};
use crate::text;
use crate::units::show_size;

/// Precompiling a header does not pay for a problem with this many example submissions or fewer.
const FEW_EXAMPLES: usize = 8;

/// A student's files, with the programs among them that may be the one to judge.
pub struct Submission<'a> {
    /// What errors call it.
    pub(crate) title: String,
    /// There is at least one, and the likeliest comes first. The samples decide among several.
    pub(crate) candidates: Vec<Candidate<'a>>,
    /// Why other programs were ruled out, if there were any.
    pub(crate) reason: Option<String>,
    /// The files for which there was no room.
    pub(crate) left_out: Vec<String>,
    /// The files that the problem requires, and that it lacks.
    pub(crate) missing: Vec<String>,
}

/// The names and the contents of the sources in the file, folder or zip at `path`, for a page that lists them. It gives
/// none for what cannot be read, which judging reports, or for a pipe, which can be read only once.
pub fn sources_at(path: &Path, config: &Config, options: &Options) -> Vec<(String, Vec<u8>)> {
    let is_source = &|name: &str| is_surely_source(config, options, name);
    let collector = Collector { submission: path, is_source, room: Room::USUAL };
    match (path.is_file() || path.is_dir()).then(|| collector.read()) {
        Some(Ok(Found::File(name, bytes))) => vec![(name, bytes)],
        Some(Ok(Found::Tree(files))) => {
            files.tree.into_iter().filter(|(name, _)| Submission::wants(config, options, name)).collect()
        }
        _ => Vec::new(),
    }
}

impl<'a> Submission<'a> {
    /// Reads the file, folder or zip at `path`, which is never changed.
    pub(crate) fn read(
        path: &Path,
        config: &'a Config,
        problem: &'a Problem,
        options: &Options,
    ) -> Result<Self> {
        let chosen = options.language.as_deref().map(|name| config.language(name)).transpose()?;
        let is_source = &|name: &str| is_surely_source(config, options, name);
        let mut files = match (Collector { submission: path, is_source, room: Room::USUAL }).read()? {
            Found::File(name, bytes) => {
                // A file that is handed in alone is the submission, even if it is hidden.
                let name = with_ending_of(chosen, &name).trim_start_matches('.').to_owned();
                Files { tree: Tree::from([(name, bytes)]), ..Files::default() }
            }
            Found::Tree(files) => files,
        };
        let examples = problem.folder.join("submissions").path().canonicalize();
        if path.canonicalize().is_ok_and(|real| examples.is_ok_and(|examples| real.starts_with(examples))) {
            for bytes in files.tree.values_mut() {
                *bytes = problem.constants.applied(std::mem::take(bytes), path.display())?;
            }
        }
        Self::detect(&path.display().to_string(), files, config, Some(problem), options)
    }

    /// Takes one of a problem's own programs. `problem` is given for a reference or an example, which solves it.
    pub(crate) fn of_tree(
        origin: &Sources,
        mut tree: Tree,
        config: &'a Config,
        problem: Option<&'a Problem>,
    ) -> Result<Self> {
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
        let files = Files { tree, ..Files::default() };
        let mut submission = Self::detect(&name, files, config, problem, &options)?;
        for layout in submission.candidates.iter_mut().flat_map(|candidate| &mut candidate.layouts) {
            layout.steps.flags.extend_from_slice(origin.flags());
            layout.may_use_streams = origin.may_use_streams();
            layout.is_one_of_few =
                problem.is_none_or(|problem| problem.verification.examples.len() <= FEW_EXAMPLES);
        }
        if origin.is_of_another_judge() {
            submission.candidates.iter_mut().for_each(old_compilers::imitate);
        }
        Ok(submission)
    }

    pub(crate) fn of_files<'f>(
        name: &str,
        files: impl IntoIterator<Item = (&'f str, &'f [u8])>,
        config: &'a Config,
        problem: Option<&'a Problem>,
        options: &Options,
    ) -> Result<Self> {
        let is_source = &|name: &str| is_surely_source(config, options, name);
        let files = Collector { submission: Path::new(name), is_source, room: Room::USUAL }.collect(files)?;
        Self::detect(name, files, config, problem, options)
    }

    pub(crate) fn of_hand_in(
        hand_in: &HandIn,
        config: &'a Config,
        problem: Option<&'a Problem>,
    ) -> Result<Self> {
        let HandIn { language, entry, left_out, .. } = hand_in;
        // A service offers the outputs of an output-only task as a language, which the config does not have.
        let language = language.clone().filter(|name| *name != Language::of_outputs().id);
        let options = Options { language: language.clone(), entry: entry.clone(), ..Options::default() };
        let chosen = language.as_deref().map(|name| config.language(name)).transpose()?;
        let files: Vec<(&str, &[u8])> = hand_in.contents().collect();
        let lone_name = (files.len() == 1).then(|| with_ending_of(chosen, files[0].0));
        let files = files.iter().map(|&(name, bytes)| (lone_name.as_deref().unwrap_or(name), bytes));
        let mut submission = Self::of_files("the submission", files, config, problem, &options)?;
        submission.left_out.extend_from_slice(left_out);
        Ok(submission)
    }

    /// Whether a file of this name is a source or a header in a language that the `options` allow.
    pub(crate) fn wants(config: &Config, options: &Options, name: &str) -> bool {
        let is_used = |language: &Language| options.language.is_some() || !language.is_absent();
        languages::allowed(config, options)
            .iter()
            .any(|language| belongs_to(language, name) && is_used(language))
    }

    /// Whether a file of this name is a source in any language, and not only a header.
    pub(crate) fn is_source(config: &Config, name: &str) -> bool {
        language_of(&Vec::from_iter(&config.languages), name).is_some()
    }

    /// A hash that is equal for two submissions whose sources differ only in their names, in blank lines and in
    /// white space at the ends of lines.
    pub fn fingerprint(&self) -> String {
        candidates::fingerprint(&self.candidates)
    }

    /// Whether it has several programs, among which only the samples can choose.
    #[doc(hidden)]
    pub fn is_undecided(&self) -> bool {
        self.candidates.len() > 1
    }

    /// The language of its likeliest program.
    pub(crate) fn language(&self) -> &'a Language {
        self.candidates[0].language
    }

    /// Chooses a program by its files alone, for when there are no samples to try.
    pub(crate) fn likeliest(&self) -> Result<&Candidate<'a>, JudgingError> {
        let best = self.candidates[0].signs;
        match &self.candidates.iter().filter(|candidate| candidate.signs == best).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            several => Err(self.tie(several, "")),
        }
    }

    /// The error for `several` candidates of which none is better, with a remark on the samples.
    pub(crate) fn tie(&self, several: &[&Candidate], remark: &str) -> JudgingError {
        let mut names: Vec<&str> = several.iter().map(|candidate| candidate.entry()).collect();
        names.sort_unstable();
        let listed = names[..names.len().min(MOST_TRIED)].join(", ");
        let description = format!("it has {} entry points: {listed}{remark}", names.len());
        JudgingError::Tie(Tie { submission: self.title.clone(), description })
    }

    /// Finds the programs of the submission called `title`.
    fn detect(
        title: &str,
        files: Files,
        config: &'a Config,
        problem: Option<&'a Problem>,
        options: &Options,
    ) -> Result<Self> {
        let refusal = |cause: String| Error::file(title, cause);
        if problem.is_some_and(|problem| files.tree.keys().any(|path| problem.takes_as_output(path))) {
            return Ok(Self::of_outputs(title, files));
        }
        if let Some(problem) = problem.filter(|problem| problem.assignment.is_folder) {
            let languages = languages::allowed(config, options);
            let tree = prepared(files.tree, &languages);
            return Self::of_folder(title, Files { tree, ..files }, problem, &languages);
        }
        let languages = languages::of_files(&files.tree, config, problem, options).map_err(refusal)?;
        let tree = prepared(files.tree, &languages);
        let required = problem.iter().flat_map(|problem| &problem.assignment.required);
        let is_missing = |path: &&String| tree.keys().all(|own| base_name(own) != base_name(path));
        let missing: Vec<String> = required.filter(is_missing).cloned().collect();
        let tree = HashedTree::new(tree);
        let project = Project::new(&tree, &files.wrapper, &languages, problem);
        if project.sources.is_empty() {
            return Err(refusal(languages::no_sources(&languages::allowed(config, options))));
        }
        let detect = |project: &Project<'_, 'a>, included: &Tree| -> Result<Self> {
            let driver =
                problem.and_then(|problem| linking::driver(project, included, &problem.submissions.graders));
            let EntryFiles { sources, reason } = match (driver, &options.entry) {
                (Some(driver), _) => EntryFiles { sources: vec![driver], reason: None },
                (None, Some(name)) => EntryFiles::called(project, name).map_err(refusal)?,
                (None, None) => EntryFiles::find(project, &options.entries_among),
            };
            let mut candidates = candidates::ranked(project, sources)?;
            for Candidate { language, layouts, .. } in &mut candidates {
                let flags = problem.map(|problem| problem.flags_for(language)).unwrap_or_default();
                layouts.iter_mut().for_each(|layout| layout.steps.flags.extend_from_slice(&flags));
            }
            let left_out = files.left_out.clone();
            Ok(Self { title: title.to_owned(), candidates, reason, left_out, missing: missing.clone() })
        };
        let submission = detect(&project, &Tree::new())?;
        let Some(problem) = problem else { return Ok(submission) };
        check_rules(problem, &submission.candidates[0]).map_err(refusal)?;

        // The problem may add files of its own in the submission's language, and one of them may start the program.
        let language = submission.language();
        let included = problem.included(language)?;
        if included.is_empty() {
            return Ok(submission);
        }
        let folder = project.source_folder(language);
        let included: Tree =
            included.into_iter().map(|(name, bytes)| (paths::inside(folder, &name), bytes)).collect();
        let own = fitted(tree.tree.clone(), language, &problem.submissions.graders, &included);
        let merged = own.into_iter().chain(included.clone()).collect();
        let merged = HashedTree::new(prepared(merged, &languages));
        let mut submission =
            detect(&Project::new(&merged, &files.wrapper, &[language], Some(problem)), &included)?;
        if problem.submissions.includes.is_some() {
            let layouts = submission.candidates.iter_mut().flat_map(|candidate| &mut candidate.layouts);
            layouts.for_each(|layout| linking::compile_all(layout, language, &included));
        }
        Ok(submission)
    }

    /// Takes the files as the outputs of an output-only task.
    fn of_outputs(title: &str, files: Files) -> Self {
        let layout = Layout {
            reached: files.tree.keys().cloned().collect(),
            files: HashedTree::new(files.tree),
            needs_no_build: true,
            ..Layout::default()
        };
        let language = Language::of_outputs();
        let candidate =
            Candidate { language, layouts: vec![layout], signs: Signs::default(), has_main: false };
        let left_out = files.left_out;
        Self {
            title: title.to_owned(),
            candidates: vec![candidate],
            reason: None,
            left_out,
            missing: Vec::new(),
        }
    }

    /// Takes all the files as one program, which the teacher's commands build and run.
    fn of_folder(
        title: &str,
        mut files: Files,
        problem: &Problem,
        languages: &[&'a Language],
    ) -> Result<Self> {
        let assignment = &problem.assignment;
        let refusal = |cause: String| Error::file(title, cause);
        let taken = Vec::from_iter(languages.iter().copied().filter(|language| problem.takes(language)));
        // A student's copy of a package would take the place of the teacher's.
        files.tree.retain(|path, _| problem.libraries.node_modules.is_none() || !ignored::is_installed(path));
        let candidate = folder::candidate(files.tree, &files.wrapper, assignment, &taken);
        let candidate = candidate.ok_or_else(|| match &assignment.expected[..] {
            [] => refusal(languages::no_sources(&taken)),
            paths => refusal(format!("it has no source file of its own, such as {}", paths.join(" or "))),
        })?;
        check_rules(problem, &candidate).map_err(refusal)?;
        let layout = &candidate.layouts[0];
        let needed = BTreeSet::from_iter(assignment.required.iter().chain([&layout.own_entry]));
        let missing = needed.into_iter().filter(|path| layout.file(path).is_none()).cloned().collect();
        let left_out = files.left_out;
        Ok(Self { title: title.to_owned(), candidates: vec![candidate], reason: None, left_out, missing })
    }
}

/// Gives each source the ending and the line ends that compilers know, and drops packages that no source can use.
fn prepared(tree: Tree, languages: &[&Language]) -> Tree {
    let sources = tree.keys().filter(|name| ignored::may_be_source(name));
    let mut used_languages = sources.filter_map(|name| language_of(languages, name));
    let has_node = used_languages.any(|language| language.follows(Conventions::Node));
    let prepare = |(name, bytes): (String, Vec<u8>)| {
        let of_header = || languages.iter().copied().find(|language| belongs_to(language, &name));
        let language = language_of(languages, &name).or_else(of_header);
        let Some(language) = language.filter(|_| ignored::may_be_source(&name)) else { return (name, bytes) };
        (project::with_known_ending(&name, language), conventions::prepared(language, text::clean(bytes)))
    };
    tree.into_iter().filter(|(name, _)| has_node || !ignored::is_installed(name)).map(prepare).collect()
}

/// Adds the ending of the `chosen` language to the name of a lone file, unless the name has one already.
fn with_ending_of(chosen: Option<&Language>, name: &str) -> String {
    let missing = chosen.filter(|&language| language_of(&[language], name).is_none());
    missing.map_or(name.to_owned(), |language| format!("{name}.{}", language.extensions()[0]))
}

/// Checks what the problem asks of a program's language and size.
fn check_rules(problem: &Problem, candidate: &Candidate) -> Result<(), String> {
    if !problem.takes(candidate.language) {
        let allowed = problem.submissions.languages.join(", ");
        return Err(format!("it is in {}, and this problem takes only {allowed}", candidate.language.name()));
    }
    let size = || candidate.layouts[0].reached_texts().map(|text| text.len() as u64).sum::<u64>();
    match problem.submissions.code_limit.filter(|limit| size() > limit.as_u64()) {
        Some(limit) => Err(format!("its sources are past this problem's limit of {}", show_size(limit))),
        None => Ok(()),
    }
}
