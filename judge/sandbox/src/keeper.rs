//! The keeper: forks a supervisor for each socket that it is sent, and cleans up after the caller.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;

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

    let mut scratch = None;
    while let Ok((Order { scratch: path }, files)) = protocol::receive(&socket) {
        scratch = Some(path);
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
    scratch.map_or(Ok(()), |path| folder::remove(Path::new(&path)))
}
