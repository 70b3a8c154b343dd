//! The supervisor: confines itself once, and then serves one run after another.

mod gate;
mod launch;
mod memory;
mod run;
mod sample;
mod shared;
mod workplace;

use std::io;
use std::os::unix::net::UnixStream;

use self::run::Run;
use self::workplace::Workplace;
use crate::beacon::Beacon;
use crate::confine::{self, Confinement};
use crate::process_tree;
use crate::protocol::{self, Plan, Reply, Request};
use crate::system::Spawner;

struct Supervisor<'a> {
    socket: &'a UnixStream,
    plan: &'a Plan,
    confinement: Confinement,
    workplace: Workplace<'a>,
}

/// Serves the caller until it closes `socket`, or a run leaves a trace.
pub(crate) fn serve(socket: &UnixStream) -> io::Result<()> {
    let (plan, _): (Plan, _) = protocol::receive(socket)?;
    process_tree::adopt_orphans()?;
    let supervisor = confine::enter(&plan).and_then(|mut confinement| {
        let workplace = Workplace::new(&plan, confinement.contents_bytes, confinement.watcher.take())?;
        Ok(Supervisor { socket, plan: &plan, confinement, workplace })
    });
    protocol::send(socket, &supervisor.as_ref().map(drop).map_err(io::Error::to_string), &[])?;
    let supervisor = supervisor?;
    let mut spawner = Spawner::new();

    loop {
        let (request, mut files): (Request, _) = protocol::receive(socket)?;
        let seat = request.side.and_then(|side| Some((side, Beacon(files.pop()?.into()))));
        let streams = files.try_into().map_err(|_| io::ErrorKind::InvalidData)?;
        let report = launch::start(&supervisor, &mut spawner, &request, &streams)
            .and_then(|command| Run::new(&supervisor, &request, streams, seat, command).finish());
        let reply: Reply = report.map_err(|error| error.to_string());
        protocol::send(socket, &reply, &[])?;
        if !reply.is_ok_and(|report| report.is_clean) {
            return Ok(());
        }
    }
}
