//! The caller's side of a run.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use rustix::fs::{MemfdFlags, OFlags, SealFlags};
use serde::de::DeserializeOwned;

use crate::access::View;
use crate::activity::{Activity, Side};
use crate::error::Error;
use crate::idle::{IdleSupervisors, Supervisor};
use crate::job::{Job, Limits, Outcome};
use crate::protocol::{self, HELPER_TIMEOUT, Reply, Request, Setup, Usage, WAITING_FACTOR};
use crate::runner_state::RunnerState;
use crate::system;

/// A waiting caller looks at its [`crate::Cancel`] this often.
pub(crate) const CANCEL_INTERVAL: Duration = Duration::from_millis(50);
/// This much is kept of a stream that is past its limit.
const HEAD_BYTES: u64 = 64 * 1024;

/// Runs jobs with one [`crate::Access`], on as many threads as share it. The confinement is set up once for
/// each thread, and again after a pause of some seconds.
#[derive(Debug)]
pub struct Sandbox<'a> {
    idle: IdleSupervisors,
    runner: Cow<'a, Arc<RunnerState>>,
    view: View,
}

/// A run that a supervisor has been asked for, and whose report has not been read yet.
pub(crate) struct Running<'a> {
    sandbox: &'a Sandbox<'a>,
    supervisor: Supervisor,
    stderr: File,
    limits: Limits,
    started: Instant,
    is_killed: bool,
}

impl<'a> Sandbox<'a> {
    pub(crate) fn new(runner: &'a Arc<RunnerState>, view: View) -> Self {
        Self { idle: IdleSupervisors::new(), runner: Cow::Borrowed(runner), view }
    }

    /// Turns this into a sandbox that does not borrow its runner.
    pub fn into_owned(self) -> Sandbox<'static> {
        Sandbox { idle: self.idle, runner: Cow::Owned(self.runner.into_owned()), view: self.view }
    }

    pub(crate) fn probe(&self) -> Result<(), Error> {
        self.start(ByteSize::mib(1)).map(drop)
    }

    /// Runs `job` to its end. No process that it started is left when this returns.
    pub fn run(&self, job: &Job) -> Result<Outcome, Error> {
        // The streams are files and not pipes. Nothing has to be fed or drained, so neither side can block the other.
        let stdin = input_file(job.input)?;
        let stdout = output_file()?;
        let run = self.begin(job, stdin.as_fd(), stdout.as_fd(), None)?;
        while !run.has_ended(None, CANCEL_INTERVAL)? {}
        let outcome = run.finish()?;
        Ok(Outcome { stdout: captured(&stdout, job.limits.output)?, ..outcome })
    }

    pub(crate) fn begin(
        &self,
        job: &Job,
        stdin: BorrowedFd,
        stdout: BorrowedFd,
        interaction: Option<(Side, &Activity)>,
    ) -> Result<Running<'_>, Error> {
        let limits @ Limits { cpu, wall, memory, output } = job.limits;
        let folder = job.folder.map(std::path::absolute).transpose()?.or(job.subfolder.map(PathBuf::from));
        let request = Request {
            command: job.command.to_vec(),
            environment: job.environment.to_vec(),
            folder: folder.map(Into::into),
            allowed: Usage { cpu, wall, memory_bytes: memory.as_u64(), output_bytes: output.as_u64() },
            restrictions: job.restrictions,
            side: interaction.map(|(side, _)| side),
            warm_start: job.warm_start.cloned(),
        };
        let stderr = output_file()?;
        let mut files = vec![stdin, stdout, if job.merges_streams { stdout } else { stderr.as_fd() }];
        files.extend(interaction.map(|(_, activity)| activity.0.as_fd()));

        let idle = self.idle.take().filter(|supervisor| supervisor.space == limits.space());
        let supervisor = idle.map_or_else(|| self.start(limits.space()), Ok)?;
        protocol::send(&supervisor.socket, &request, &files)?;
        Ok(Running { sandbox: self, supervisor, stderr, limits, started: Instant::now(), is_killed: false })
    }

    fn start(&self, space: ByteSize) -> Result<Supervisor, Error> {
        let socket = self.runner.server.new_supervisor()?;
        let words = |paths: &[PathBuf]| paths.iter().map(Into::into).collect();
        let setup = Setup {
            isolation: self.runner.isolation,
            readable: words(&self.view.readable),
            writable: words(&self.view.writable),
            links: self.view.links.iter().map(|(link, target)| (link.into(), target.into())).collect(),
            reads_own_files: self.view.reads_own_files,
            work: self.runner.new_work_path().into(),
            contents: self.view.contents.clone().map(Into::into),
            space_bytes: space.as_u64(),
        };
        protocol::send(&socket, &setup, &[])?;
        let due = Instant::now() + HELPER_TIMEOUT;
        while !self.has_answered(&socket, due, None, CANCEL_INTERVAL)? {}
        answer::<Result<(), String>>(&socket)?.map_err(Error::Confinement)?;
        Ok(Supervisor { socket, space })
    }

    /// Waits up to `time` for a supervisor's answer. It returns early when `other` becomes readable.
    fn has_answered(
        &self,
        socket: &UnixStream,
        due: Instant,
        other: Option<BorrowedFd>,
        time: Duration,
    ) -> Result<bool, Error> {
        // The clock is read before the wait, so that an answer still counts if this process was suspended.
        let is_late = Instant::now() > due;
        if system::ready([Some(socket.as_fd()), other], time)?[0] {
            Ok(true)
        } else if self.runner.cancel.is_set() {
            // The supervisor takes this as the order to stop, and answers once the processes are gone.
            socket.shutdown(Shutdown::Write)?;
            system::ready([Some(socket.as_fd())], HELPER_TIMEOUT)?;
            Err(Error::Cancelled)
        } else if is_late {
            Err(Error::Supervisor("the run's supervisor does not answer".to_owned()))
        } else {
            Ok(false)
        }
    }
}

impl Running<'_> {
    /// The socket becomes readable once the run has ended.
    pub(crate) fn socket(&self) -> BorrowedFd<'_> {
        self.supervisor.socket.as_fd()
    }

    /// Waits up to `time` for the run's end. It returns early when `other` becomes readable.
    pub(crate) fn has_ended(&self, other: Option<BorrowedFd>, time: Duration) -> Result<bool, Error> {
        const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        let due = self.started + self.limits.wall.min(YEAR) * WAITING_FACTOR + HELPER_TIMEOUT;
        self.sandbox.has_answered(&self.supervisor.socket, due, other, time)
    }

    pub(crate) fn kill(&mut self) {
        // A failure means that the supervisor has gone, which `finish` finds out.
        let _ = self.supervisor.socket.shutdown(Shutdown::Write);
        self.is_killed = true;
    }

    /// The outcome of a run that has ended, without its standard output.
    pub(crate) fn finish(self) -> Result<Outcome, Error> {
        let report = answer::<Reply>(&self.supervisor.socket)?.map_err(Error::Supervisor)?;
        if report.is_clean && !self.is_killed {
            self.sandbox.idle.put(self.supervisor);
        }
        Ok(Outcome {
            ending: report.ending,
            cpu: report.used.cpu,
            wall: report.used.wall,
            waited: report.waited,
            memory: ByteSize(report.used.memory_bytes),
            refused_memory: report.refusals.memory_bytes.map(ByteSize),
            was_refused_process: report.refusals.process,
            stdout: Vec::new(),
            stderr: captured(&self.stderr, self.limits.output)?,
            warm_start_failure: report.warm_start_failure,
        })
    }
}

fn answer<T: DeserializeOwned>(socket: &UnixStream) -> Result<T, Error> {
    let killed = |_| Error::Supervisor("the run's supervisor was killed".to_owned());
    protocol::receive(socket).map(|(answer, _)| answer).map_err(killed)
}

/// The command gets a copy of its input, which it cannot change and which does not tell where the input came from.
pub(crate) fn input_file(input: &[u8]) -> io::Result<File> {
    let file =
        File::from(rustix::fs::memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    (&file).write_all(input)?;
    rustix::fs::seek(&file, rustix::fs::SeekFrom::Start(0))?;
    rustix::fs::fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
    Ok(file)
}

/// Writes to this file are appended, so that processes that write at the same moment do not overwrite each other.
pub(crate) fn output_file() -> io::Result<File> {
    let file = rustix::fs::memfd_create("output", MemfdFlags::CLOEXEC)?;
    rustix::fs::fcntl_setfl(&file, OFlags::APPEND)?;
    Ok(file.into())
}

pub(crate) fn captured(file: &File, limit: ByteSize) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    let mut bytes = vec![0; if size > limit.as_u64() { size.min(HEAD_BYTES) } else { size } as usize];
    file.read_exact_at(&mut bytes, 0)?;
    Ok(bytes)
}
