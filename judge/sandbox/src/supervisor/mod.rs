//! A supervisor confines itself once, and then serves one run after another.

mod calls;
mod launch;
mod memory;
mod run;
mod sample;
mod shared;
mod work_folders;

use std::io;
use std::os::unix::net::UnixStream;

use self::run::{Run, Supervisor};
use self::work_folders::WorkFolders;
use crate::activity::Activity;
use crate::protocol::{self, Reply, Request, Setup};
use crate::system::Spawner;
use crate::{confine, process_tree};

/// Serves the caller until it closes `socket`, or a run leaves a file or a process behind.
pub(crate) fn serve(socket: &UnixStream) -> io::Result<()> {
    let (setup, _): (Setup, _) = protocol::receive(socket)?;
    process_tree::adopt_orphans()?;
    let supervisor = confine::enter(&setup).and_then(|mut confinement| {
        let folders = WorkFolders::new(&setup, confinement.contents_bytes, confinement.watcher.take())?;
        Ok(Supervisor { socket, setup: &setup, confinement, folders })
    });
    protocol::send(socket, &supervisor.as_ref().map(drop).map_err(io::Error::to_string), &[])?;
    let supervisor = supervisor?;
    let mut spawner = Spawner::new();

    loop {
        let (request, mut files): (Request, _) = protocol::receive(socket)?;
        let interaction = request.side.and_then(|side| Some((side, Activity(files.pop()?.into()))));
        let streams = files.try_into().map_err(|_| io::ErrorKind::InvalidData)?;
        let report = launch::start(&setup, &supervisor.confinement, &mut spawner, &request, &streams)
            .and_then(|command| Run::new(&supervisor, &request, streams, interaction, command).finish());
        let reply: Reply = report.map_err(|error| error.to_string());
        protocol::send(socket, &reply, &[])?;
        if !reply.is_ok_and(|report| report.is_clean) {
            return Ok(());
        }
    }
}
