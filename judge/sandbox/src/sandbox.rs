//! The caller's side of a run.

use std::fs::File;
use std::io::{self, Write};
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use rustix::fs::{MemfdFlags, OFlags, SealFlags};
use serde::de::DeserializeOwned;

use crate::access::View;
use crate::protocol::{self, Plan, Reply, Request, Usage, WAITING_FACTOR};
use crate::runner::GRACE;
use crate::{Error, Job, Limits, Outcome, Runner, system};

/// How often a waiting caller looks at its [`crate::Cancel`].
const PATIENCE: Duration = Duration::from_millis(50);
/// What is kept of a stream that is past its limit.
const HEAD_BYTES: u64 = 64 * 1024;

/// Runs jobs with one [`crate::Access`], on as many threads as share it. The confinement is set up once for
/// each thread, and again after a run that left anything behind.
#[derive(Debug)]
pub struct Sandbox<'a> {
    runner: &'a Runner,
    view: View,
    unused: Mutex<Vec<Supervisor>>,
}

#[derive(Debug)]
struct Supervisor {
    socket: UnixStream,
    space: ByteSize,
}

impl<'a> Sandbox<'a> {
    pub(crate) fn new(runner: &'a Runner, view: View) -> Self {
        Self { runner, view, unused: Mutex::default() }
    }

    pub(crate) fn probe(&self) -> Result<(), Error> {
        self.start(ByteSize::mib(1)).map(drop)
    }

    /// Runs `job` to its end. No process that it started is left when this returns.
    pub fn run(&self, job: &Job) -> Result<Outcome, Error> {
        let Limits { cpu, wall, memory, output } = job.limits;
        let request = Request {
            command: job.command.to_vec(),
            environment: job.environment.to_vec(),
            folder: job.folder.map(std::path::absolute).transpose()?.map(Into::into),
            allowed: Usage { cpu, wall, memory_bytes: memory.as_u64(), output_bytes: output.as_u64() },
        };
        // Files instead of pipes: nothing has to be fed or drained, so neither side can block the other.
        let (stdin, stdout, stderr) = (sealed(job.input)?, stream()?, stream()?);

        let unused = self.unused().pop().filter(|supervisor| supervisor.space == job.limits.space());
        let supervisor = unused.map_or_else(|| self.start(job.limits.space()), Ok)?;
        protocol::send(&supervisor.socket, &request, &[stdin.as_fd(), stdout.as_fd(), stderr.as_fd()])?;
        let reply: Reply = self.answer(&supervisor.socket, wall.saturating_mul(WAITING_FACTOR))?;
        let report = reply.map_err(Error::Supervisor)?;
        if report.is_clean {
            self.unused().push(supervisor);
        }
        Ok(Outcome {
            ending: report.ending,
            cpu: report.used.cpu,
            wall: report.used.wall,
            memory: ByteSize(report.used.memory_bytes),
            refused_memory: report.refusals.memory_bytes.map(ByteSize),
            was_refused_process: report.refusals.process,
            stdout: captured(&stdout, output)?,
            stderr: captured(&stderr, output)?,
        })
    }

    fn unused(&self) -> MutexGuard<'_, Vec<Supervisor>> {
        self.unused.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start(&self, space: ByteSize) -> Result<Supervisor, Error> {
        let (socket, work) = self.runner.new_supervisor()?;
        let words = |paths: &[PathBuf]| paths.iter().map(Into::into).collect();
        let plan = Plan {
            isolation: self.runner.isolation(),
            readable: words(&self.view.readable),
            writable: words(&self.view.writable),
            links: self.view.links.iter().map(|(link, target)| (link.into(), target.into())).collect(),
            work: work.into(),
            space_bytes: space.as_u64(),
        };
        protocol::send(&socket, &plan, &[])?;
        self.answer::<Result<(), String>>(&socket, Duration::ZERO)?.map_err(Error::Confinement)?;
        Ok(Supervisor { socket, space })
    }

    /// Waits for a supervisor's answer, which is due within `time`.
    fn answer<T: DeserializeOwned>(&self, socket: &UnixStream, time: Duration) -> Result<T, Error> {
        let started = Instant::now();
        loop {
            // Read before the wait, so that an answer that came while this process was suspended counts.
            let is_late = started.elapsed() > time.saturating_add(GRACE);
            if system::ready([Some(socket.as_fd())], PATIENCE)? == [true] {
                return match protocol::receive(socket) {
                    Ok((answer, _)) => Ok(answer),
                    Err(_) => Err(Error::Supervisor("the run's supervisor was killed".to_owned())),
                };
            } else if self.runner.cancel.is_set() {
                // The supervisor takes this as the order to stop, and answers once the processes are gone.
                socket.shutdown(Shutdown::Write)?;
                system::ready([Some(socket.as_fd())], GRACE)?;
                return Err(Error::Cancelled);
            } else if is_late {
                return Err(Error::Supervisor("the run's supervisor does not answer".to_owned()));
            }
        }
    }
}

/// A copy that cannot be changed, and that does not tell where the input came from.
fn sealed(input: &[u8]) -> io::Result<File> {
    let file =
        File::from(rustix::fs::memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
    (&file).write_all(input)?;
    rustix::fs::seek(&file, rustix::fs::SeekFrom::Start(0))?;
    rustix::fs::fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
    Ok(file)
}

/// It appends, so that processes that write at the same moment do not overwrite each other.
fn stream() -> io::Result<File> {
    let file = rustix::fs::memfd_create("output", MemfdFlags::CLOEXEC)?;
    rustix::fs::fcntl_setfl(&file, OFlags::APPEND)?;
    Ok(file.into())
}

fn captured(file: &File, limit: ByteSize) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    let mut bytes = vec![0; if size > limit.as_u64() { size.min(HEAD_BYTES) } else { size } as usize];
    file.read_exact_at(&mut bytes, 0)?;
    Ok(bytes)
}
