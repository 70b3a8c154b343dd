//! A warm process is an interpreter that has started up under the confinement and the limits of a job, and then
//! forks a child for each run. It never holds a run's streams, and no run can signal it or write to its memory.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use rustix::fs::FileType;
use rustix::process::Pid;

use super::launch::{self, Command};
use super::run::{Run, Supervisor};
use super::warm_protocol;
use crate::job::WarmStart;
use crate::protocol::{HELPER_TIMEOUT, Request, Usage};
use crate::system::{self, Answer, Listener, Question, Spawner};
use crate::{process_tree, procfs};

/// The process's own CPU time grows with each fork, and must stay below the kernel's limit on it.
const MOST_FORKS: u32 = 1000;

pub(super) struct WarmProcess {
    pid: Pid,
    /// It becomes readable once the process has ended.
    handle: OwnedFd,
    start: WarmStart,
    /// Its children inherit the kernel's limits that follow from these.
    allowed: Usage,
    /// Which of its standard streams were pipes. An interpreter finds that out while it starts up.
    pipes: [bool; 3],
    start_up: Usage,
    forks: u32,
}

impl WarmProcess {
    /// Starts one for jobs like `request`. The error says why there can be none.
    pub(super) fn start(
        supervisor: &Supervisor,
        spawner: &mut Spawner,
        start: &WarmStart,
        request: &Request,
        streams: &[OwnedFd; 3],
    ) -> io::Result<Self> {
        listener(supervisor)?;
        let pipes = pipes(streams);
        let (stand_ins, _other_ends) = stand_ins(pipes)?;
        let stdout = stand_ins[1].try_clone()?;
        let stderr = stand_ins[2].try_clone()?;
        let allowed = request.allowed;
        let WarmStart { command, environment } = start.clone();
        let folder = request.folder.clone();
        let restrictions = request.restrictions;
        let own =
            Request { command, environment, folder, allowed, restrictions, side: None, warm_start: None };
        let command = launch::start(supervisor.setup, &supervisor.confinement, spawner, &own, &stand_ins)?;
        let pid = command.pid;
        let handle = command.handle.try_clone()?;
        let mut warm =
            Self { pid, handle, start: start.clone(), allowed, pipes, start_up: Usage::default(), forks: 0 };

        let started =
            Run::new(supervisor, &own, stand_ins, None, Command { warm: Some(pid), ..command }).start_up()?;
        // A fresh start would show this output in every run.
        if let Some(line) = [stderr, stdout].into_iter().find_map(first_line) {
            return Err(io::Error::other(format!("the interpreter prints while it starts up: {line}")));
        }
        warm.start_up = started.map_err(io::Error::other)?;
        // The children would share the position in a file that stayed open.
        if procfs::entries(&procfs::folder_of(pid).join("fd")).next().is_some() {
            return Err(io::Error::other("the interpreter's start-up leaves a file open"));
        }
        process_tree::leave_out(pid);
        Ok(warm)
    }

    pub(super) fn can_serve(&self, start: &WarmStart, request: &Request, streams: &[OwnedFd; 3]) -> bool {
        let is_alive = system::ready([Some(self.handle.as_fd())], Duration::ZERO).is_ok_and(|[ended]| !ended);
        let is_same = self.start == *start && self.allowed == request.allowed && self.pipes == pipes(streams);
        is_alive && is_same && self.forks < MOST_FORKS
    }

    /// Lets it fork, and gives the child the job.
    pub(super) fn fork(
        &mut self,
        supervisor: &Supervisor,
        request: &Request,
        streams: &[OwnedFd; 3],
    ) -> io::Result<Command> {
        let listener = listener(supervisor)?;
        let arguments = request.command.strip_prefix(&self.start.command[..]);
        let arguments = arguments.filter(|words| words.iter().all(|word| !word.as_bytes().contains(&0)));
        let folder = launch::working_folder(&supervisor.setup.work, request);
        let job = File::from(system::file_in_memory()?);
        job.write_all_at(&warm_protocol::job_file(&folder, arguments.ok_or(ErrorKind::InvalidInput)?), 0)?;
        let handle = self.handle.try_clone()?;

        self.forks += 1;
        let started = Instant::now();
        let question = self.wait_for_child(supervisor, listener)?;
        for (number, stream) in (0..).zip(streams) {
            listener.hand_over(&question, stream, Some(number), false)?;
        }
        listener.answer(&question, Answer::Open { file: job.into(), closes_on_exec: true });
        Ok(Command { pid: question.thread, warm: Some(self.pid), handle, started })
    }

    /// Adds what a fresh start would have used before the point of the fork.
    pub(super) fn add_start_up(&self, used: &mut Usage) {
        used.cpu += self.start_up.cpu;
        used.wall += self.start_up.cpu.min(self.start_up.wall);
        used.memory_bytes = used.memory_bytes.max(self.start_up.memory_bytes);
    }

    /// Returns the call with which a new child asks for its job. Until then only the judge's own code runs.
    fn wait_for_child(&self, supervisor: &Supervisor, listener: &Listener) -> io::Result<Question> {
        loop {
            let files = [Some(self.handle.as_fd()), Some(supervisor.socket.as_fd()), Some(listener.as_fd())];
            if system::ready(files, HELPER_TIMEOUT / 2)? != [false, false, true] {
                return Err(io::Error::other("the warm process has stopped forking"));
            }
            let Some(question) = listener.question() else { continue };
            let path = |address| procfs::string_at(&supervisor.confinement.proc, question.thread, address);
            let opened = match question.number {
                #[cfg(target_arch = "x86_64")]
                libc::SYS_open => path(question.arguments[0]),
                libc::SYS_openat => path(question.arguments[1]),
                _ => None,
            };
            if opened.as_deref() == Some(warm_protocol::JOB) {
                return Ok(question);
            }
            listener.answer(&question, Answer::Proceed);
        }
    }
}

impl Drop for WarmProcess {
    fn drop(&mut self) {
        process_tree::end_all(drop);
    }
}

fn listener<'a>(supervisor: &'a Supervisor) -> io::Result<&'a Listener> {
    let missing = || io::Error::other("a warm process needs a confinement with a seccomp listener");
    supervisor.confinement.listener.as_ref().ok_or_else(missing)
}

fn pipes(streams: &[OwnedFd; 3]) -> [bool; 3] {
    let is_pipe = |stream| {
        rustix::fs::fstat(stream).is_ok_and(|about| FileType::from_raw_mode(about.st_mode).is_fifo())
    };
    streams.each_ref().map(is_pipe)
}

/// Empty streams of the same kinds as a job's, and the other ends of those that are pipes.
fn stand_ins(pipes: [bool; 3]) -> io::Result<([OwnedFd; 3], Vec<OwnedFd>)> {
    let mut other_ends = Vec::new();
    let mut make = |number: usize| -> io::Result<OwnedFd> {
        if !pipes[number] {
            return Ok(system::file_in_memory()?);
        }
        let (reader, writer) = io::pipe()?;
        let (own, other) =
            if number == 0 { (reader.into(), writer.into()) } else { (writer.into(), reader.into()) };
        other_ends.push(other);
        Ok(own)
    };
    Ok(([make(0)?, make(1)?, make(2)?], other_ends))
}

/// The first line that has been written to `stream`, if anything has. The text in a pipe is not read.
fn first_line(stream: OwnedFd) -> Option<String> {
    let is_in_pipe = rustix::io::ioctl_fionread(&stream).is_ok_and(|bytes| bytes > 0);
    let mut start = [0; 200];
    let size = File::from(stream).read_at(&mut start, 0).unwrap_or(0);
    let line = String::from_utf8_lossy(&start[..size]).lines().next().map(str::to_owned);
    line.or(is_in_pipe.then(String::new))
}
