//! The supervisor's side of a run: start the command, watch it, end everything, report.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use wait_timeout::ChildExt;

use crate::protocol::{MARKER, Reply, Request, Usage};
use crate::{Ending, Limit, process_tree, system};

/// How often usage is sampled. The command's exit is noticed at once.
const TICK: Duration = Duration::from_millis(10);

/// If a [`crate::Runner`] started this process, supervises its run and exits. Call it first in `main`.
pub fn serve_if_supervisor() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == MARKER) {
        // Standard error is the command's, so a failure is told by the missing reply alone.
        std::process::exit(i32::from(serve().is_err()));
    }
}

fn serve() -> io::Result<()> {
    let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mut line = String::new();
    BufReader::new(&socket).read_line(&mut line)?;
    let request: Request = serde_json::from_str(&line)?;
    socket.set_nonblocking(true)?;
    let reply: Reply = supervise(&request, &socket).map_err(|error| error.to_string());
    socket.write_all(&serde_json::to_vec(&reply)?)
}

fn supervise(request: &Request, mut socket: &UnixStream) -> io::Result<(Ending, Usage)> {
    let is_signalled = Arc::new(AtomicBool::new(false));
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&is_signalled))?;
    }
    let is_abandoned = || {
        is_signalled.load(Ordering::Relaxed)
            || !socket.read(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    };
    process_tree::adopt_orphans()?;

    let started = Instant::now();
    let mut child = start(request)?;
    let mut used = Usage::default();
    let watched = watch(&mut child, &request.allowed, &mut used, started, is_abandoned);
    used.wall = started.elapsed();
    process_tree::end_all(&child);

    // The samples miss the last tick. The kernel's own account of the reaped processes does not.
    let (cpu, largest_process) = system::reaped_usage();
    used.cpu = used.cpu.max(cpu);
    used.memory_bytes = used.memory_bytes.max(largest_process);
    used.output_bytes = output_bytes()?;
    let ending = match watched? {
        stopped @ Ending::Exceeded(_) => stopped,
        Ending::Signalled(SIGXFSZ) => Ending::Exceeded(Limit::Output),
        // The wall limit is only there to stop a run, so one that ended by itself is not held to it.
        ended => exceeded(&used, &request.allowed)
            .filter(|&limit| limit != Limit::Wall)
            .map_or(ended, Ending::Exceeded),
    };
    Ok((ending, used))
}

fn start(request: &Request) -> io::Result<Child> {
    let (program, arguments) =
        request.command.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .env_clear()
        .envs(request.environment.iter().cloned())
        .current_dir(&request.folder)
        .stdin(File::open(&request.input_file)?);
    system::restrict(&mut command, request.allowed);
    command.spawn().map_err(|error| io::Error::other(format!("cannot start {}: {error}", program.display())))
}

/// Waits until the command ends or goes past a limit.
fn watch(
    child: &mut Child,
    allowed: &Usage,
    used: &mut Usage,
    started: Instant,
    mut is_abandoned: impl FnMut() -> bool,
) -> io::Result<Ending> {
    loop {
        if let Some(status) = child.wait_timeout(TICK)? {
            return Ok(status.signal().map_or(Ending::Exited(status.code().unwrap_or(1)), Ending::Signalled));
        }
        if is_abandoned() {
            return Err(io::Error::other("the run's supervisor was told to stop"));
        }
        let (cpu, memory_bytes) = process_tree::live_usage(child);
        *used = Usage {
            cpu: used.cpu.max(cpu),
            wall: started.elapsed(),
            memory_bytes: used.memory_bytes.max(memory_bytes),
            output_bytes: output_bytes()?,
        };
        if let Some(limit) = exceeded(used, allowed) {
            return Ok(Ending::Exceeded(limit));
        }
    }
}

fn exceeded(used: &Usage, allowed: &Usage) -> Option<Limit> {
    [
        (Limit::Memory, used.memory_bytes > allowed.memory_bytes),
        (Limit::Output, used.output_bytes > allowed.output_bytes),
        (Limit::Cpu, used.cpu > allowed.cpu),
        (Limit::Wall, used.wall > allowed.wall),
    ]
    .into_iter()
    .find_map(|(limit, is_past)| is_past.then_some(limit))
}

/// The size of the larger of the command's two streams, which it shares with this process.
fn output_bytes() -> io::Result<u64> {
    Ok(rustix::fs::fstat(io::stdout())?.st_size.max(rustix::fs::fstat(io::stderr())?.st_size) as u64)
}
