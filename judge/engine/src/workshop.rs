//! What the submissions of one run share: the confinement, the cache, and each language's toolchain.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use judge_sandbox::{Limits, Runner};

use crate::build::Compiler;
use crate::cache::{Cache, Key};
use crate::language::Language;
use crate::settings::LimitChanges;
use crate::toolchain::Toolchain;
use crate::{Config, Error, Listener, Options, Problem, Selection, isolation};

/// A toolchain, and its part of the cache's keys if there is a cache.
type Found<'a> = Result<(Toolchain<'a>, Option<Key>), Error>;

pub(crate) struct Workshop<'a> {
    pub(crate) config: &'a Config,
    pub(crate) options: &'a Options,
    pub(crate) runner: Runner,
    /// The limits of each test.
    pub(crate) limits: Limits,
    cache: Option<Cache>,
    private: Vec<PathBuf>,
    /// In the order of the config's languages. Each is looked for when it is first needed.
    toolchains: Vec<OnceLock<Found<'a>>>,
}

impl<'a> Workshop<'a> {
    /// No submission can read the `private` paths, even where they lie among the system's files.
    pub(crate) fn new(
        config: &'a Config,
        problem: &Problem,
        options: &'a Options,
        private: &[&Path],
    ) -> Result<Self, Error> {
        let changes = LimitChanges { time: options.time_limit, memory: options.memory_limit, output: None };
        let runner = isolation::runner(options.isolation.or(config.isolation), &options.cancel)?;
        let cache = if options.skip_cache { None } else { Cache::open(&config.cache).ok() };
        Ok(Self {
            config,
            options,
            runner,
            limits: changes.applied_to(problem.limits(config)),
            private: private_paths(problem, private, options, cache.as_ref()),
            cache,
            toolchains: config.languages.iter().map(|_| OnceLock::new()).collect(),
        })
    }

    pub(crate) fn compiler<'w>(
        &'w self,
        language: &Language,
        listener: Listener<'w>,
    ) -> Result<Compiler<'w>, Error> {
        let mut known = self.config.languages.iter().zip(&self.toolchains);
        let (language, found) =
            known.find(|(known, _)| known.id == language.id).expect("the language is one of the config's");
        let (toolchain, identity) =
            found.get_or_init(|| self.find(language)).as_ref().map_err(Error::clone)?;
        Ok(Compiler {
            runner: &self.runner,
            toolchain,
            cache: self.cache.as_ref().zip(identity.clone()),
            hidden: self.private.clone(),
            limits: self.config.compile_limits,
            run_limits: self.limits,
            listener,
        })
    }

    fn find(&self, language: &'a Language) -> Found<'a> {
        let limits = self.config.compile_limits;
        let toolchain = Toolchain::find(language, self.runner.isolation(), limits, &self.options.cancel)?;
        let identity = self.cache.as_ref().map(|_| toolchain.identity(&self.runner, limits)).transpose()?;
        Ok((toolchain, identity))
    }
}

/// Where the answers, the other submissions and the user's own files are.
fn private_paths(
    problem: &Problem,
    named: &[&Path],
    options: &Options,
    cache: Option<&Cache>,
) -> Vec<PathBuf> {
    let data = match &options.tests {
        Selection::Folder(folder) => Some(folder.as_path()),
        _ => None,
    };
    let own_data = (!problem.data.is_bundled()).then(|| problem.data.path());
    let usual = [Some(Path::new(".")), problem.folder(), own_data, data, cache.map(Cache::folder)];
    let named = named.iter().flat_map(|&path| [Some(path), path.parent()]);
    named.chain(usual).flatten().map(PathBuf::from).chain(std::env::home_dir()).collect()
}
