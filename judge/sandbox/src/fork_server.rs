//! The fork server is a helper process that forks a supervisor for each socket that it is sent, and cleans up
//! after the caller. [`ForkServer`] is the caller's handle on it, and [`serve`] is what the process runs.

use std::ffi::OsString;
use std::fs::Permissions;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};

use wait_timeout::ChildExt;

use crate::cancel::Cancel;
use crate::isolation::Isolation;
use crate::protocol::{self, HELPER_TIMEOUT, NewSupervisor};
use crate::{access, folder, process_tree, supervisor, system};

/// The first argument, by which the executable knows that it was started as a fork server.
const MARKER: &str = "__supervise";

#[derive(Debug)]
pub(crate) struct ForkServer {
    pub(crate) isolation: Isolation,
    pub(crate) cancel: Cancel,
    /// This path is empty until the process has made the folder.
    pub(crate) scratch: PathBuf,
    pub(crate) system_paths: Vec<PathBuf>,
    process: Child,
    socket: UnixStream,
    supervisor_count: AtomicU64,
}

impl ForkServer {
    pub(crate) fn start(isolation: Isolation, cancel: Cancel) -> io::Result<Self> {
        let (socket, far_end) = UnixStream::pair()?;
        // In a process group of its own it gets no signal from the terminal, so it can clean up after Ctrl-C.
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
        let system_paths = access::system_paths().filter(|path| path.exists()).collect();
        let scratch = PathBuf::new();
        let mut server =
            Self { isolation, cancel, scratch, system_paths, process, socket, supervisor_count: 0.into() };
        server.scratch = server.make_scratch()?;
        Ok(server)
    }

    /// Returns the socket of a new supervisor, and an unused path for its fresh folder.
    pub(crate) fn new_supervisor(&self) -> io::Result<(UnixStream, PathBuf)> {
        let (socket, far_end) = UnixStream::pair()?;
        protocol::send(&self.socket, &NewSupervisor, &[far_end.as_fd()])?;
        let number = self.supervisor_count.fetch_add(1, Ordering::Relaxed);
        Ok((socket, self.scratch.join(format!("work-{number}"))))
    }

    /// The fork server makes the folder itself, so that it is removed whenever the caller is killed.
    fn make_scratch(&self) -> io::Result<PathBuf> {
        let parent = std::env::temp_dir();
        let failure = |cause| io::Error::other(format!("cannot write to {}: {cause}", parent.display()));
        let absolute = parent.canonicalize().map_err(|error| failure(error.to_string()))?;
        self.socket.set_read_timeout(Some(HELPER_TIMEOUT))?;
        let (made, _): (Result<OsString, String>, _) =
            protocol::send(&self.socket, &absolute.as_os_str(), &[])
                .and_then(|()| protocol::receive(&self.socket))
                .map_err(|error| io::Error::other(format!("the helper process did not answer: {error}")))?;
        made.map(PathBuf::from).map_err(failure)
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        // A failure means that the process is gone already.
        let _ = self.socket.shutdown(Shutdown::Both);
        if let Ok(None) = self.process.wait_timeout(HELPER_TIMEOUT) {
            let _ = self.process.kill().and_then(|()| self.process.wait());
        }
        // The folder is still there only if the process was killed.
        let _ = std::fs::remove_dir_all(&self.scratch);
    }
}

/// If a [`crate::Runner`] started this process, serves it and exits. Call it first in `main`.
pub fn serve_if_supervisor() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == MARKER) {
        // Standard error leads nowhere, so the caller learns of a failure only by getting no answer.
        std::process::exit(i32::from(serve().is_err()));
    }
}

fn serve() -> io::Result<()> {
    system::reset_inherited_state();
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(io::stdout())?;
    process_tree::adopt_orphans()?;

    let (parent, _): (OsString, _) = protocol::receive(&socket)?;
    let private = Permissions::from_mode(0o700);
    let scratch = tempfile::Builder::new().prefix("judge-").permissions(private).tempdir_in(parent);
    let scratch = scratch.map(tempfile::TempDir::keep);
    let answer = scratch.as_ref().map(|path| path.as_os_str()).map_err(io::Error::to_string);
    // If the caller is gone already, the loop below ends at once and the folder is removed.
    let _ = protocol::send(&socket, &answer, &[]);

    while let Ok((NewSupervisor, files)) = protocol::receive(&socket) {
        while let system::Reaped::One(_) = system::reap() {}
        // If the fork fails, the caller sees the new socket close.
        if let Some(far_end) = files.into_iter().next()
            && let Ok(system::Forked::Child) = system::fork()
        {
            drop(socket);
            std::process::exit(i32::from(supervisor::serve(&far_end.into()).is_err()));
        }
    }
    process_tree::end_all(drop);
    folder::remove(&scratch?)
}
