//! What the submissions of one run share: the confinement, the cache, and each language's toolchain.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use judge_sandbox::{Limits, Runner};

use super::cache::Cache;
use super::compiler::Compiler;
use super::toolchain::Toolchain;
use super::workspace::link;
use crate::config::{Config, Language, Options, Selection, strongest_runner};
use crate::error::{Error, Result};
use crate::hash::Key;
use crate::problem::Problem;
use crate::problem::libraries::Libraries;
use crate::results::Listener;

/// A toolchain, and its part of the cache's keys if there is a cache.
type Found<'a> = Result<(Toolchain<'a>, Option<Key>)>;

pub(crate) struct Builder<'a> {
    config: &'a Config,
    options: &'a Options,
    libraries: &'a Libraries,
    pub(crate) runner: Runner,
    pub(crate) compile_limits: Limits,
    pub(crate) cache: Option<Cache>,
    private: Vec<PathBuf>,
    /// The key is a language's id. Each toolchain is looked for when it is first needed.
    toolchains: BTreeMap<&'a str, OnceLock<Found<'a>>>,
    scripts: OnceLock<Found<'a>>,
    commands: OnceLock<Found<'a>>,
    outputs: OnceLock<Found<'a>>,
    /// The toolchains that build whole folders, by the id of the submission's language.
    folders: BTreeMap<&'a str, OnceLock<Found<'a>>>,
    /// The ids of the other languages that a folder's commands may use.
    folder_languages: Vec<String>,
}

impl<'a> Builder<'a> {
    /// No submission can read the `private` paths, even where they lie among the system's files.
    pub(crate) fn new(
        config: &'a Config,
        problem: &'a Problem,
        options: &'a Options,
        private: &[PathBuf],
    ) -> Result<Self> {
        let usual = config.compile_limits;
        let asked = problem.limits.compile.applied_to(usual);
        let mut builder = Self::without_problem(config, options, private)?;
        // A problem can raise the compiler's limits on time and memory, but cannot lower them.
        builder.compile_limits =
            Limits::new(usual.cpu.max(asked.cpu), usual.memory.max(asked.memory), usual.output);
        builder.libraries = &problem.libraries;
        builder.private.extend(paths_of(problem, options));
        builder.folder_languages.clone_from(&problem.assignment.toolchains);
        Ok(builder)
    }

    /// Its programs have no libraries.
    pub(crate) fn without_problem(
        config: &'a Config,
        options: &'a Options,
        private: &[PathBuf],
    ) -> Result<Self> {
        static NO_LIBRARIES: LazyLock<Libraries> = LazyLock::new(Libraries::default);
        let runner = strongest_runner(options.isolation.or(config.isolation), &options.cancel)?;
        let cache = if options.skip_cache { None } else { Cache::open(&config.cache).ok() };
        let private = private_paths(private, cache.as_ref());
        let ids = config.languages.iter().map(|language| language.id.as_str());
        let unfound = || ids.clone().map(|id| (id, OnceLock::new())).collect();
        Ok(Self {
            config,
            options,
            libraries: &NO_LIBRARIES,
            runner,
            compile_limits: config.compile_limits,
            cache,
            private,
            toolchains: unfound(),
            scripts: OnceLock::new(),
            commands: OnceLock::new(),
            outputs: OnceLock::new(),
            folders: unfound(),
            folder_languages: Vec::new(),
        })
    }

    /// The compiler of programs that will run under `run_limits`.
    pub(crate) fn compiler<'w>(
        &'w self,
        language: &Language,
        run_limits: Limits,
        listener: Listener<'w>,
    ) -> Result<Compiler<'w>> {
        self.compiler_of(self.found(language), run_limits, listener)
    }

    /// The compiler of a program with its own scripts `build` and `run`, which may use C, C++ and Python.
    pub(crate) fn script_compiler<'w>(
        &'w self,
        run_limits: Limits,
        listener: Listener<'w>,
    ) -> Result<Compiler<'w>> {
        let find = || {
            let languages = ["python", "c", "cpp"].into_iter().flat_map(|id| self.config.language(id));
            let others = languages.flat_map(|language| self.found(language)).map(|(toolchain, _)| toolchain);
            self.find(Language::of_scripts(), &others.collect::<Vec<_>>())
        };
        self.compiler_of(self.scripts.get_or_init(find), run_limits, listener)
    }

    /// The compiler of a folder in no one language, whose commands may use every language that is installed.
    pub(crate) fn command_compiler(&self, run_limits: Limits) -> Result<Compiler<'_>> {
        let find = || {
            let all = self.config.languages.iter().flat_map(|language| self.found(language));
            self.find(Language::of_folders(), &Vec::from_iter(all.map(|(toolchain, _)| toolchain)))
        };
        self.compiler_of(self.commands.get_or_init(find), run_limits, &|_| {})
    }

    /// The compiler of a whole folder in `language`, whose script may also use the languages of the teacher's files.
    pub(crate) fn folder_compiler<'w>(
        &'w self,
        language: &Language,
        run_limits: Limits,
        listener: Listener<'w>,
    ) -> Result<Compiler<'w>> {
        let find = || {
            let (own, _) = self.found(language).as_ref().map_err(Error::clone)?;
            let others = self.folder_languages.iter().filter(|&id| *id != language.id);
            let others = others.flat_map(|id| self.config.language(id)).flat_map(|other| self.found(other));
            let all: Vec<&Toolchain> =
                [own].into_iter().chain(others.map(|(toolchain, _)| toolchain)).collect();
            let (mut toolchain, identity) = self.find(Language::of_folders(), &all)?;
            toolchain.source_language = own.language;
            Ok((toolchain, identity))
        };
        let compiler =
            self.compiler_of(self.folders[language.id.as_str()].get_or_init(find), run_limits, listener)?;
        let (own, identity) = self.found(language).as_ref().map_err(Error::clone)?;
        Ok(Compiler { of_sources: identity.clone().map(|key| (own, key)), ..compiler })
    }

    fn compiler_of<'w>(
        &'w self,
        found: &'w Found<'a>,
        run_limits: Limits,
        listener: Listener<'w>,
    ) -> Result<Compiler<'w>> {
        let (toolchain, identity) = found.as_ref().map_err(Error::clone)?;
        Ok(Compiler {
            runner: &self.runner,
            toolchain,
            cache: self.cache.as_ref().zip(identity.clone()),
            hidden: self.private.clone(),
            limits: self.compile_limits,
            run_limits,
            listener,
            starts_fast: self.config.starts_fast,
            of_sources: None,
        })
    }

    fn found(&self, language: &Language) -> &Found<'a> {
        if language.is_outputs() {
            return self.outputs.get_or_init(|| self.find(Language::of_outputs(), &[]));
        }
        let find = || self.find(self.config.language(&language.id)?, &[]);
        self.toolchains[language.id.as_str()].get_or_init(find)
    }

    fn find(&self, language: &'a Language, others: &[&Toolchain<'a>]) -> Found<'a> {
        let limits = self.compile_limits;
        let isolation = self.runner.isolation();
        let interpreter = self.libraries.interpreter().filter(|_| language.id == "python");
        let found =
            Toolchain::find(language, interpreter.as_deref(), isolation, limits, &self.options.cancel);
        let mut toolchain = found.map_err(|error| error.into_error(language))?.with(others, isolation);
        self.add_libraries(&mut toolchain)?;
        let mut identity =
            self.cache.as_ref().map(|_| toolchain.identity(&self.runner, limits)).transpose()?;
        identity.iter_mut().try_for_each(|key| self.libraries.add_to(key))?;
        Ok((toolchain, identity))
    }

    fn add_libraries(&self, toolchain: &mut Toolchain) -> Result<()> {
        let language = toolchain.language;
        let is_for_folders = std::ptr::eq(language, Language::of_folders());
        let may_start_python = is_for_folders || std::ptr::eq(language, Language::of_scripts());
        match self.libraries.python.as_ref().zip(self.libraries.interpreter()) {
            // An environment may hold other compilers too, so the other languages are kept away from it.
            Some((environment, interpreter)) if may_start_python || language.id == "python" => {
                toolchain.add_python_environment(environment, &interpreter);
            }
            None if is_for_folders => toolchain.add_user_packages(),
            _ => {}
        }
        toolchain.add_jars(self.libraries);
        if let Some(folder) = &self.libraries.node_modules {
            let path = self.runner.scratch().join("node_modules");
            link(folder, &path).map_err(Error::temporary)?;
            toolchain.add_node_modules(&path);
        }
        Ok(())
    }
}

/// The paths that may hold other submissions or the user's own files.
fn private_paths(named: &[PathBuf], cache: Option<&Cache>) -> Vec<PathBuf> {
    let usual = [Some(Path::new(".")), cache.map(Cache::folder)];
    let named = named.iter().flat_map(|path| [Some(path.as_path()), path.parent()]);
    named.chain(usual).flatten().map(PathBuf::from).chain(std::env::home_dir()).collect()
}

/// The paths that may hold the problem's answers.
fn paths_of(problem: &Problem, options: &Options) -> Vec<PathBuf> {
    let data = match &options.tests {
        Selection::Folder(folder) => Some(folder.as_path()),
        _ => None,
    };
    let own_data = (!problem.tests.data.is_bundled()).then(|| problem.tests.data.path());
    [problem.folder(), own_data, data].into_iter().flatten().map(PathBuf::from).collect()
}
