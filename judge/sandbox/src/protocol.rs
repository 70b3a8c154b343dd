//! The messages between the caller and a supervisor. Each is a line of JSON, and each is answered before the
//! next is sent. When the caller's end closes, for whatever reason, the run is ended.

use std::ffi::OsString;
use std::io::{self, ErrorKind, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::activity::Side;
use crate::isolation::Isolation;
use crate::job::{Ending, Restrictions, WarmStart};

/// A helper process that takes longer than this to answer or to clean up is considered stuck.
pub(crate) const HELPER_TIMEOUT: Duration = Duration::from_secs(30);
/// A run that is kept waiting for a core is given up after this many times its wall limit.
pub(crate) const WAITING_FACTOR: u32 = 5;
/// The bytes that are read at once.
const CHUNK: usize = 20 * 1024;
const ROOM_FOR_FILES: usize = rustix::cmsg_space!(ScmRights(4));

/// The fork server's first message, which names the folder that it removes when it ends. The answer is a
/// `Result<OsString, String>` with that folder's path.
#[derive(Serialize, Deserialize)]
pub(crate) enum TemporaryFolder {
    /// It makes a new folder in this one.
    MakeIn(OsString),
    /// This is the folder of a fork server that was killed.
    TakeOver(OsString),
}

/// Asks the fork server for a supervisor, whose socket is attached. This message alone needs no answer, because the
/// kernel never joins a message that carries a file to the next one.
#[derive(Serialize, Deserialize)]
pub(crate) struct NewSupervisor;

/// A supervisor's first message, answered by a `Result<(), String>`. Paths are `OsString`s because serde refuses a
/// `PathBuf` that is not UTF-8.
#[derive(Serialize, Deserialize)]
pub(crate) struct Setup {
    pub(crate) isolation: Isolation,
    pub(crate) readable: Vec<OsString>,
    pub(crate) writable: Vec<OsString>,
    pub(crate) links: Vec<(OsString, OsString)>,
    /// Whether the C library's own reading of `/proc/self` must work.
    pub(crate) reads_own_files: bool,
    /// Where to make the fresh folder.
    pub(crate) work: OsString,
    /// The folder whose files are copied there.
    pub(crate) contents: Option<OsString>,
    /// The bytes that a command may add to those files.
    pub(crate) space_bytes: u64,
}

/// Asks for one run. The command's three standard streams are attached, and in an interaction the activity record.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) command: Vec<OsString>,
    pub(crate) environment: Vec<(OsString, OsString)>,
    /// A relative path is within the fresh folder.
    pub(crate) folder: Option<OsString>,
    pub(crate) allowed: Usage,
    pub(crate) restrictions: Restrictions,
    pub(crate) side: Option<Side>,
    pub(crate) warm_start: Option<WarmStart>,
}

/// An error is the supervisor's own failure, never the command's.
pub(crate) type Reply = Result<Report, String>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) ending: Ending,
    pub(crate) used: Usage,
    /// The time in which the run was ready and got no core.
    pub(crate) waited: Duration,
    pub(crate) refusals: Refusals,
    /// No file or process of the run is left, so the supervisor will take another.
    pub(crate) is_clean: bool,
    pub(crate) warm_start_failure: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub(crate) cpu: Duration,
    pub(crate) wall: Duration,
    pub(crate) memory_bytes: u64,
    pub(crate) output_bytes: u64,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Refusals {
    pub(crate) memory_bytes: Option<u64>,
    pub(crate) process: bool,
}

pub(crate) fn send(socket: &UnixStream, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut sent = 0;
    // Only files need `sendmsg`, which the seccomp filter refuses to a supervisor.
    if !files.is_empty() {
        let mut room = [MaybeUninit::uninit(); ROOM_FOR_FILES];
        let mut control = SendAncillaryBuffer::new(&mut room);
        control.push(SendAncillaryMessage::ScmRights(files));
        let buffers = [IoSlice::new(&line)];
        sent = retry_on_intr(|| net::sendmsg(socket, &buffers, &mut control, SendFlags::NOSIGNAL))?;
    }
    while sent < line.len() {
        sent += retry_on_intr(|| net::send(socket, &line[sent..], SendFlags::NOSIGNAL))?;
    }
    Ok(())
}

/// The next message and the files that came with it.
pub(crate) fn receive<T: DeserializeOwned>(socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut line = Vec::new();
    let mut files = Vec::new();
    while line.last() != Some(&b'\n') {
        let mut chunk = [0; CHUNK];
        let mut room = [MaybeUninit::uninit(); ROOM_FOR_FILES];
        let mut control = RecvAncillaryBuffer::new(&mut room);
        let buffers = &mut [IoSliceMut::new(&mut chunk)];
        let size =
            retry_on_intr(|| net::recvmsg(socket, buffers, &mut control, RecvFlags::CMSG_CLOEXEC))?.bytes;
        if size == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        line.extend_from_slice(&chunk[..size]);
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(received) = message {
                files.extend(received);
            }
        }
    }
    Ok((serde_json::from_slice(&line)?, files))
}
