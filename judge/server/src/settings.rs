//! What a server or a worker is set up with.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use judge_classroom::read_teams;
use judge_engine::internal::{
    ContestFile, Context, CorePool, OpenProblem, StandaloneRunner, restore_temporary_folder,
};
use judge_engine::{Catalog, Config, Error, Isolation, Limits, Options, Problem};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tracing::{info, warn};

use crate::db::Database;
use crate::limits::CONNECTIONS;

/// What a server or a worker judges with.
#[derive(Clone)]
pub struct Machine {
    pub(crate) database: Database,
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) options: Options,
    config: Arc<Config>,
    pub(crate) runner: Arc<StandaloneRunner>,
    pub(crate) jobs: NonZeroUsize,
    /// The names of problems are looked up from this folder. It is empty for the current one.
    pub(crate) folder: PathBuf,
}

/// How a server behaves.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Service {
    /// A host and a port.
    pub listen: String,
    /// The only problems to serve, by id or path. If there are none, it serves all of the catalog.
    pub problems: Vec<PathBuf>,
    /// Whether it judges too.
    pub has_worker: bool,
    /// The submissions that a student may make in a minute.
    pub rate: NonZeroU32,
    /// Whether students see each other's names in the standings.
    pub names_in_standings: bool,
    /// The address under which LTI platforms reach it, if that is not the one that it listens on.
    pub public_url: Option<String>,
    /// It runs this contest, and serves only the problems of that.
    #[doc(hidden)]
    pub contest: Option<Arc<ContestFile>>,
    /// Whether students may run a program on an input of their own.
    #[doc(hidden)]
    pub allows_own_input: bool,
    /// Whether it answers Judge0's clients under `/judge0`.
    #[doc(hidden)]
    pub has_judge0_api: bool,
    /// Whether it answers Jobe's clients under `/jobe`.
    #[doc(hidden)]
    pub has_jobe_api: bool,
    /// Judge0's callbacks may go to these hosts. One without a port stands for the usual ports of HTTP and HTTPS.
    #[doc(hidden)]
    pub callback_hosts: Vec<String>,
}

impl Default for Service {
    fn default() -> Self {
        Self {
            listen: "127.0.0.1:8080".to_owned(),
            problems: Vec::new(),
            has_worker: true,
            rate: NonZeroU32::new(60).expect("it is not 0"),
            names_in_standings: false,
            public_url: None,
            contest: None,
            allows_own_input: true,
            has_judge0_api: false,
            has_jobe_api: false,
            callback_hosts: Vec::new(),
        }
    }
}

/// Loads the contest in the file at `path`, if that is named as a contest's file is, and checks its list of teams.
pub fn read_contest(catalog: &Catalog, path: &Path) -> Result<Option<Arc<ContestFile>>, Error> {
    let Some(contest) = catalog.find_contest(path)? else { return Ok(None) };
    contest.teams.as_deref().map(read_teams).transpose()?;
    Ok(Some(Arc::new(contest)))
}

impl Machine {
    /// It judges as many submissions at once as `options` has jobs, until their `cancel` is set. Where it cannot
    /// confine them as asked, that is an error. The program's `main` must have called
    /// [`judge_engine::serve_if_supervisor`].
    pub fn new(
        database: Database,
        config: Config,
        catalog: Catalog,
        mut options: Options,
    ) -> Result<Self, Error> {
        match judge_engine::confinement(&config, &options)? {
            Isolation::None => {
                warn!("submissions run unconfined, and can read the answers and change the database")
            }
            tier => info!(isolation = tier.name(), "submissions are confined"),
        }
        // With a handler, a write past the limit on file size fails like one to a full disk.
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())
            .map_err(|error| Error::Failed(format!("cannot catch signals: {error}")))?;
        allow_more_files();
        let jobs = options.jobs.or(std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        options.seats = CorePool::new(jobs);
        let config = Arc::new(config);
        let private = Vec::from_iter(database.file().map(Path::to_owned));
        Ok(Self {
            runner: Arc::new(StandaloneRunner::new(Arc::clone(&config), options.clone(), private)),
            database,
            catalog: Arc::new(catalog),
            options,
            config,
            jobs,
            folder: PathBuf::new(),
        })
    }

    /// Runs one of the setter's commands on a problem.
    pub(crate) fn with_context<T>(&self, problem: &Problem, command: impl FnOnce(&Context) -> T) -> T {
        command(&Context::new(Some(&self.config), problem, &self.options, &|_| {}))
    }

    pub(crate) fn open(&self, problem: &Path, limits: Option<Limits>) -> Result<OpenProblem, Error> {
        self.open_if(problem, limits, |_| Ok(()))
    }

    /// Opens a problem only if it passes a `check`, before which none of its programs is built or run.
    pub(crate) fn open_if(
        &self,
        problem: &Path,
        limits: Option<Limits>,
        check: impl FnOnce(&Problem) -> Result<(), Error>,
    ) -> Result<OpenProblem, Error> {
        restore_temporary_folder();
        let private = Vec::from_iter(self.database.file());
        let problem = self.catalog.find_in(&self.folder, problem)?;
        check(&problem)?;
        OpenProblem::open(Arc::clone(&self.config), problem, &self.options, limits, &private)
    }
}

/// Each problem keeps a file open, as does each connection. The usual soft limit of 1,024 is too low for that.
fn allow_more_files() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(u64::MAX).min(4 * CONNECTIONS);
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}
