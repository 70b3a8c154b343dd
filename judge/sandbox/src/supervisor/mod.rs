//! A supervisor confines itself once, and then serves one run after another.

mod calls;
mod launch;
mod memory;
mod run;
mod sample;
mod shared;
mod warm;
mod warm_protocol;
mod work_folders;

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use self::run::{Run, Supervisor};
use self::warm::WarmProcess;
use self::work_folders::WorkFolders;
use crate::activity::{Activity, Side};
use crate::protocol::{self, Reply, Report, Request, Setup};
use crate::system::Spawner;
use crate::{confine, process_tree};

/// Serves the caller until it closes `socket`, or a run leaves something that cannot be removed.
pub(crate) fn serve(socket: &UnixStream) -> io::Result<()> {
    let (setup, _): (Setup, _) = protocol::receive(socket)?;
    process_tree::adopt_orphans()?;
    let supervisor = confine::enter(&setup).and_then(|mut confinement| {
        let folders = WorkFolders::new(&setup, confinement.contents.take(), confinement.watcher.take())?;
        Ok(Supervisor { socket, setup: &setup, confinement, folders })
    });
    protocol::send(socket, &supervisor.as_ref().map(drop).map_err(io::Error::to_string), &[])?;
    let mut supervisor = supervisor?;
    let mut starter = Starter { spawner: Spawner::new(), warm: None };

    loop {
        let (request, mut files): (Request, _) = protocol::receive(socket)?;
        let interaction = request.side.and_then(|side| Some((side, Activity(files.pop()?.into()))));
        let streams = files.try_into().map_err(|_| io::ErrorKind::InvalidData)?;
        let mut reply: Reply =
            starter.run(&supervisor, &request, streams, interaction).map_err(|error| error.to_string());
        if let Ok(report) = &mut reply {
            report.is_clean = report.is_clean && supervisor.folders.restore().is_ok();
        }
        protocol::send(socket, &reply, &[])?;
        if !reply.is_ok_and(|report| report.is_clean) {
            return Ok(());
        }
    }
}

/// Starts each command, afresh or from a warm process.
struct Starter {
    spawner: Spawner,
    warm: Option<WarmProcess>,
}

impl Starter {
    fn run(
        &mut self,
        supervisor: &Supervisor,
        request: &Request,
        streams: [OwnedFd; 3],
        interaction: Option<(Side, Activity)>,
    ) -> io::Result<Report> {
        let mut warm_start_failure = None;
        if let Some(start) = &request.warm_start {
            let usable = self.warm.take().filter(|warm| warm.can_serve(start, request, &streams));
            let new = || WarmProcess::start(supervisor, &mut self.spawner, start, request, &streams);
            let forked = usable.map_or_else(new, Ok).and_then(|mut warm| {
                let command = warm.fork(supervisor, request, &streams)?;
                Ok((warm, command))
            });
            match forked {
                Ok((warm, command)) => {
                    let mut report = Run::new(supervisor, request, streams, interaction, command).finish()?;
                    warm.add_start_up(&mut report.used);
                    self.warm = Some(warm);
                    return Ok(report);
                }
                Err(cause) => warm_start_failure = Some(cause.to_string()),
            }
        }
        self.warm = None;
        let command =
            launch::start(supervisor.setup, &supervisor.confinement, &mut self.spawner, request, &streams)?;
        let report = Run::new(supervisor, request, streams, interaction, command).finish()?;
        Ok(Report { warm_start_failure, ..report })
    }
}
