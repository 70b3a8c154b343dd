//! The caller's side of a run.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use wait_timeout::ChildExt;

use crate::protocol::{MARKER, Reply, Request, Usage};
use crate::{Job, Limits, Outcome};

/// How often a waiting runner looks at its [`Cancel`].
const PATIENCE: Duration = Duration::from_millis(50);
/// What a supervisor gets beyond the wall limit, and to clean up, before it is taken for stuck.
const GRACE: Duration = Duration::from_secs(10);
/// What is kept of a stream that is past its limit.
const HEAD_BYTES: u64 = 64 * 1024;

/// What keeps a command from the rest of the machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Isolation {
    /// Nothing: the command is limited and measured, but has all the caller's rights.
    None,
}

impl Isolation {
    /// The name that results give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
        }
    }
}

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
}

/// Runs jobs, on as many threads as share it.
#[derive(Debug)]
pub struct Runner {
    isolation: Isolation,
    cancel: Cancel,
}

impl Runner {
    /// A runner whose runs end when `cancel` is set.
    pub fn new(isolation: Isolation, cancel: Cancel) -> Result<Self, Error> {
        Ok(Self { isolation, cancel })
    }

    /// The isolation that its runs have.
    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    /// Runs `job` to its end. No process that it started is left when this returns.
    pub fn run(&self, job: &Job) -> Result<Outcome, Error> {
        // Files instead of pipes: nothing has to be fed or drained, so neither side can block the other.
        let scratch = tempfile::Builder::new().prefix("judge-run-").tempdir()?;
        let (input_file, fresh_folder) = (scratch.path().join("input"), scratch.path().join("work"));
        fs::write(&input_file, job.input)?;
        fs::create_dir(&fresh_folder)?;
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);

        let Limits { cpu, wall, memory, output } = job.limits;
        let request = Request {
            command: job.command.to_vec(),
            environment: [job.environment, &[("TMPDIR".into(), fresh_folder.clone().into())]].concat(),
            folder: job.folder.unwrap_or(&fresh_folder).into(),
            input_file: input_file.into(),
            allowed: Usage { cpu, wall, memory_bytes: memory.as_u64(), output_bytes: output.as_u64() },
        };
        let (socket, far_end) = UnixStream::pair()?;
        // In a group of its own, the supervisor is spared the terminal's Ctrl-C and lives to clean up.
        // The link in `/proc` still works when an upgrade has replaced the file.
        let supervisor = Command::new("/proc/self/exe")
            .arg0("judge")
            .arg(MARKER)
            .process_group(0)
            .stdin(OwnedFd::from(far_end))
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()?;
        let reply = self.exchange(socket, &request);
        dismiss(supervisor, reply.is_ok())?;

        let (ending, used) = reply?.map_err(Error::Supervisor)?;
        Ok(Outcome {
            ending,
            cpu: used.cpu,
            wall: used.wall,
            memory: ByteSize(used.memory_bytes),
            stdout: captured(&stdout, output)?,
            stderr: captured(&stderr, output)?,
        })
    }

    /// Sends the request and waits for the reply. Returning closes the socket, which ends the run.
    fn exchange(&self, mut socket: UnixStream, request: &Request) -> Result<Reply, Error> {
        let mut line = serde_json::to_vec(request).map_err(io::Error::from)?;
        line.push(b'\n');
        socket.write_all(&line)?;
        socket.set_read_timeout(Some(PATIENCE))?;

        let started = Instant::now();
        let mut reply = Vec::new();
        while let Err(error) = socket.read_to_end(&mut reply) {
            if !matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) {
                return Err(error.into());
            } else if self.cancel.is_set() {
                return Err(Error::Cancelled);
            } else if started.elapsed() > request.allowed.wall.saturating_add(GRACE) {
                return Err(Error::Supervisor("the run's supervisor does not answer".to_owned()));
            }
        }
        serde_json::from_slice(&reply)
            .map_err(|_| Error::Supervisor("the run's supervisor was killed".to_owned()))
    }
}

/// Reaps the supervisor. One that has not replied gets time to end the command first.
fn dismiss(mut supervisor: Child, has_replied: bool) -> io::Result<()> {
    if !has_replied && supervisor.wait_timeout(GRACE)?.is_none() {
        supervisor.kill()?;
    }
    supervisor.wait().map(drop)
}

fn captured(file: &File, limit: ByteSize) -> io::Result<Vec<u8>> {
    let size = file.metadata()?.len();
    let mut bytes = vec![0; if size > limit.as_u64() { size.min(HEAD_BYTES) } else { size } as usize];
    file.read_exact_at(&mut bytes, 0)?;
    Ok(bytes)
}
