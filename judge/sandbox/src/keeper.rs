//! The keeper: forks a supervisor for each socket that it is sent, and cleans up after the caller.

use std::ffi::OsString;
use std::fs::Permissions;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;

use crate::protocol::{self, MARKER, Order};
use crate::{folder, process_tree, supervisor, system};

/// If a [`crate::Runner`] started this process, serves it and exits. Call it first in `main`.
pub fn serve_if_supervisor() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == MARKER) {
        // Standard error leads nowhere, so a failure is told by the missing answer alone.
        std::process::exit(i32::from(keep().is_err()));
    }
}

fn keep() -> io::Result<()> {
    system::forget_inheritance();
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdin(io::stdout())?;
    process_tree::adopt_orphans()?;

    let (parent, _): (OsString, _) = protocol::receive(&socket)?;
    let private = Permissions::from_mode(0o700);
    let scratch = tempfile::Builder::new().prefix("judge-").permissions(private).tempdir_in(parent);
    let scratch = scratch.map(tempfile::TempDir::keep);
    // If the caller is gone already, no order follows.
    let _ = protocol::send(
        &socket,
        &scratch.as_ref().map(|path| path.as_os_str()).map_err(io::Error::to_string),
        &[],
    );

    while let Ok((Order, files)) = protocol::receive(&socket) {
        while let system::Reaped::One(_) = system::reap() {}
        // If the fork fails, the caller sees the new socket close.
        if let Some(far_end) = files.into_iter().next()
            && let Ok(system::Side::Child) = system::fork()
        {
            drop(socket);
            std::process::exit(i32::from(supervisor::serve(&far_end.into()).is_err()));
        }
    }
    process_tree::end_all(drop);
    folder::remove(&scratch?)
}
