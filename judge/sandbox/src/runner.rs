//! The entry point for callers: a runner has a tier of confinement and a private folder, and makes sandboxes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::access::Access;
use crate::cancel::Cancel;
use crate::error::Error;
use crate::isolation::Isolation;
use crate::job::{Job, Outcome};
use crate::runner_state::RunnerState;
use crate::sandbox::Sandbox;

/// Runs jobs, on as many threads as share it. All runners share one fork server, which ends with the last of them.
#[derive(Debug, Clone)]
pub struct Runner {
    state: Arc<RunnerState>,
}

impl Runner {
    /// A runner whose runs end when `cancel` is set. If this host does not allow `isolation`, the error is
    /// [`Error::Confinement`].
    pub fn new(isolation: Isolation, cancel: Cancel) -> Result<Self, Error> {
        let runner = Self { state: Arc::new(RunnerState::new(isolation, cancel)?) };
        // Some hosts grant a user namespace and then refuse its use, so the whole confinement has to be tried.
        runner.probe()?;
        Ok(runner)
    }

    /// Sets up the confinement of a run, to see that this still works.
    pub fn probe(&self) -> Result<(), Error> {
        self.sandbox(&Access::default()).probe()
    }

    /// The isolation that its runs have.
    pub fn isolation(&self) -> Isolation {
        self.state.isolation
    }

    /// A private folder that is removed with the runner, even if this process is killed. A confined command
    /// reaches only those parts of it that its [`Access`] names.
    pub fn scratch(&self) -> &Path {
        &self.state.scratch
    }

    /// Makes the paths in `text` that lie within a run's fresh folder relative to that folder.
    #[doc(hidden)]
    pub fn without_fresh_folders(&self, text: &str) -> String {
        self.state.without_fresh_folders(text)
    }

    /// A sandbox for any number of runs with the same access.
    pub fn sandbox(&self, access: &Access) -> Sandbox<'_> {
        // This hides the folders of all runners.
        let hidden = [&access.hidden[..], std::slice::from_ref(&self.state.server.folder)].concat();
        Sandbox::new(&self.state, Access { hidden, ..access.clone() }.view(&self.state.system_paths))
    }

    /// Runs `job` to its end, with access to its own folder. No process that it started is left when this
    /// returns.
    pub fn run(&self, job: &Job) -> Result<Outcome, Error> {
        let writable = job.folder.iter().map(PathBuf::from).collect();
        self.sandbox(&Access { writable, ..Access::default() }).run(job)
    }
}
