//! The caller's handle on a keeper.

use std::ffi::OsString;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::protocol::{self, MARKER, Order};
use crate::{Access, Isolation, Job, Outcome, Sandbox};

/// What a helper process gets to answer or to clean up, before it is taken for stuck.
pub(crate) const GRACE: Duration = Duration::from_secs(30);

/// A flag that ends runs early. Clones share it.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Whether the flag is set.
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl From<Arc<AtomicBool>> for Cancel {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// A run that has no outcome. It is never the command's fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The [`Cancel`] flag was set.
    #[error("the run was cancelled")]
    Cancelled,
    /// The operating system refused something that a run needs.
    #[error("cannot set up the run: {0}")]
    System(#[from] io::Error),
    /// The supervisor could not start the command, or died.
    #[error("{0}")]
    Supervisor(String),
    /// The confinement could not be set up, for this reason.
    #[error("cannot confine the run: {0}")]
    Confinement(String),
}

/// Runs jobs, on as many threads as share it. Clones share the keeper, which ends with the last.
#[derive(Debug, Clone)]
pub struct Runner {
    isolation: Isolation,
    pub(crate) cancel: Cancel,
    keeper: Arc<Keeper>,
}

#[derive(Debug)]
struct Keeper {
    process: Child,
    socket: UnixStream,
    /// Empty until the keeper has made it.
    scratch: PathBuf,
    system: Vec<PathBuf>,
    supervisors_started: AtomicU64,
}

impl Runner {
    /// A runner whose runs end when `cancel` is set. If this host does not allow `isolation`, the error is
    /// [`Error::Confinement`].
    pub fn new(isolation: Isolation, cancel: Cancel) -> Result<Self, Error> {
        let (socket, far_end) = UnixStream::pair()?;
        // In a group of its own, the keeper is spared what the terminal sends and lives to clean up.
        // The link in `/proc` still works when an upgrade has replaced the file.
        let process = Command::new("/proc/self/exe")
            .arg0("judge")
            .arg(MARKER)
            .env_clear()
            .current_dir("/")
            .process_group(0)
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let system = crate::access::system_paths().filter(|path| path.exists()).collect();
        let mut keeper =
            Keeper { process, socket, scratch: PathBuf::new(), system, supervisors_started: 0.into() };
        keeper.make_scratch()?;
        let runner = Self { isolation, cancel, keeper: Arc::new(keeper) };
        // Some hosts grant a user namespace and then refuse to use it, so only a whole set-up tells.
        runner.probe()?;
        Ok(runner)
    }

    /// Sets up the confinement of a run, to see that this still works.
    pub fn probe(&self) -> Result<(), Error> {
        self.sandbox(&Access::default()).probe()
    }

    /// The isolation that its runs have.
    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    /// A private folder that is removed with the runner, even if this process is killed. A confined command
    /// reaches only those parts of it that its [`Access`] names.
    pub fn scratch(&self) -> &Path {
        &self.keeper.scratch
    }

    /// A place for any number of runs with the same access.
    pub fn sandbox(&self, access: &Access) -> Sandbox<'_> {
        let hidden = [&access.hidden[..], &[self.scratch().to_owned()]].concat();
        Sandbox::new(self, Access { hidden, ..access.clone() }.view(&self.keeper.system))
    }

    /// Runs `job` to its end, with access to its own folder. No process that it started is left when this
    /// returns.
    pub fn run(&self, job: &Job) -> Result<Outcome, Error> {
        let writable = job.folder.iter().map(PathBuf::from).collect();
        self.sandbox(&Access { writable, ..Access::default() }).run(job)
    }

    /// The socket of a new supervisor, and an unused path for its folder.
    pub(crate) fn new_supervisor(&self) -> io::Result<(UnixStream, PathBuf)> {
        let (socket, far_end) = UnixStream::pair()?;
        protocol::send(&self.keeper.socket, &Order, &[far_end.as_fd()])?;
        let number = self.keeper.supervisors_started.fetch_add(1, Ordering::Relaxed);
        Ok((socket, self.scratch().join(format!("work-{number}"))))
    }
}

impl Keeper {
    /// The keeper makes the folder itself, so that at no moment would killing this process leave it behind.
    fn make_scratch(&mut self) -> io::Result<()> {
        let parent = std::env::temp_dir();
        let failure =
            |cause: String| io::Error::other(format!("cannot write to {}: {cause}", parent.display()));
        let absolute = parent.canonicalize().map_err(|error| failure(error.to_string()))?;
        self.socket.set_read_timeout(Some(GRACE))?;
        let (made, _): (Result<OsString, String>, _) =
            protocol::send(&self.socket, &absolute.as_os_str(), &[])
                .and_then(|()| protocol::receive(&self.socket))
                .map_err(|error| io::Error::other(format!("the helper process did not answer: {error}")))?;
        self.scratch = made.map_err(failure)?.into();
        Ok(())
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // A failure means that the keeper is gone already.
        let _ = self.socket.shutdown(Shutdown::Both);
        if let Ok(None) = self.process.wait_timeout(GRACE) {
            let _ = self.process.kill().and_then(|()| self.process.wait());
        }
        // It is still there only if the keeper was killed.
        let _ = std::fs::remove_dir_all(&self.scratch);
    }
}
