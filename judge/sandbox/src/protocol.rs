//! The messages between the caller and a supervisor. Each is a line of JSON, and each is answered before the
//! next is sent. When the caller's end closes, for whatever reason, the run is ended.

use std::ffi::OsString;
use std::io::{self, ErrorKind, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::beacon::Side;
use crate::{Ending, Isolation};

/// The first argument of a keeper.
pub(crate) const MARKER: &str = "__supervise";
/// A run that the machine keeps from a core is given up after this many times its wall limit.
pub(crate) const WAITING_FACTOR: u32 = 5;
/// The bytes that are read at once.
const CHUNK: usize = 20 * 1024;
const ROOM_FOR_FILES: usize = rustix::cmsg_space!(ScmRights(4));

/// Asks the keeper for a supervisor, whose socket travels with it. It has no answer, but the kernel never
/// joins a message that carries a file to the next. Before the first, the keeper is sent the path in which to make
/// the scratch folder, and answers with a `Result<OsString, String>`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Order;

/// A supervisor's first message, answered by a `Result<(), String>`. Paths are `OsString`s because serde refuses a
/// `PathBuf` that is not UTF-8.
#[derive(Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) isolation: Isolation,
    pub(crate) readable: Vec<OsString>,
    pub(crate) writable: Vec<OsString>,
    pub(crate) links: Vec<(OsString, OsString)>,
    /// Where to make the fresh folder.
    pub(crate) work: OsString,
    /// The folder whose files are copied there.
    pub(crate) contents: Option<OsString>,
    /// What a command may add to them.
    pub(crate) space_bytes: u64,
}

/// One run. The command's three standard streams travel with it, and in a dialogue the beacon.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) command: Vec<OsString>,
    pub(crate) environment: Vec<(OsString, OsString)>,
    /// A relative path is within the fresh folder.
    pub(crate) folder: Option<OsString>,
    pub(crate) allowed: Usage,
    pub(crate) side: Option<Side>,
}

/// An error is the supervisor's own failure, never the command's.
pub(crate) type Reply = Result<Report, String>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) ending: Ending,
    pub(crate) used: Usage,
    pub(crate) refusals: Refusals,
    /// The run left no trace, so the supervisor will take another.
    pub(crate) is_clean: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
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
    if !files.is_empty() {
        let mut room = [MaybeUninit::uninit(); ROOM_FOR_FILES];
        let mut control = SendAncillaryBuffer::new(&mut room);
        control.push(SendAncillaryMessage::ScmRights(files));
        sent = retry_on_intr(|| {
            net::sendmsg(socket, &[IoSlice::new(&line)], &mut control, SendFlags::NOSIGNAL)
        })?;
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
