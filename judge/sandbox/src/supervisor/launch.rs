//! Starts a request's command, with the limits that the kernel can enforce.

use std::ffi::{CString, OsStr, OsString};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Rlimit, getrlimit};

use crate::confine::Confinement;
use crate::isolation::Isolation;
use crate::process_tree;
use crate::protocol::{Request, Setup};
use crate::system::{Launch, Spawner};

/// Each descriptor can hold a buffer in the kernel, which is not counted as memory.
const MOST_DESCRIPTORS: u64 = 256;
/// A program that the caller has just written is busy until each child that it forked meanwhile has run `exec`.
const LONGEST_BUSY: Duration = Duration::from_secs(2);

pub(super) struct Command {
    pub(super) pid: Pid,
    /// The warm process that forked the command and will report its end. If the command is itself a warm process that
    /// is starting up, this equals `pid`.
    pub(super) warm: Option<Pid>,
    /// It becomes readable once the warm process has ended or, if there is none, once the command has.
    pub(super) handle: OwnedFd,
    pub(super) started: Instant,
}

pub(super) fn start(
    setup: &Setup,
    confinement: &Confinement,
    spawner: &mut Spawner,
    request: &Request,
    streams: &[OwnedFd; 3],
) -> io::Result<Command> {
    let name = request.command.first().ok_or_else(|| io::Error::other("the command is empty"))?;
    let work = &setup.work;
    let is_confined = setup.isolation != Isolation::None;
    let own: &[&str] = if is_confined { &["TMPDIR", "HOME"] } else { &["TMPDIR"] };
    let given = request.environment.iter().filter(|(name, _)| !own.iter().any(|own| name == own));
    let given = given.map(|(name, value)| (name.as_os_str(), value));
    let variables = given.chain(own.iter().map(|name| (name.as_ref(), work)));
    let assignments = variables.map(|(name, value)| [name.as_bytes(), value.as_bytes()].join(&b'='));
    let launch = Launch {
        program: &c_string(find(name, request))?,
        arguments: &request.command.iter().map(c_string).collect::<io::Result<Vec<_>>>()?,
        environment: &assignments.map(CString::new).collect::<Result<Vec<_>, _>>()?,
        folder: &c_string(working_folder(work, request))?,
        streams,
        limits: &kernel_limits(request, is_confined),
        ruleset: confinement.ruleset.as_ref().map(AsFd::as_fd),
    };

    let first_try = Instant::now();
    loop {
        let started = Instant::now();
        let error = match spawner.spawn(&launch) {
            Ok((pid, handle)) => return Ok(Command { pid, warm: None, handle, started }),
            Err(error) => error,
        };
        process_tree::end_all(drop);
        if error.kind() != io::ErrorKind::ExecutableFileBusy || first_try.elapsed() > LONGEST_BUSY {
            return Err(io::Error::other(format!("cannot start {}: {error}", name.display())));
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// The folder in which the command starts. `work` is the fresh one.
pub(super) fn working_folder(work: &OsString, request: &Request) -> PathBuf {
    Path::new(work).join(request.folder.as_ref().unwrap_or(work))
}

fn kernel_limits(request: &Request, is_confined: bool) -> Vec<(Resource, Rlimit)> {
    let allowed = &request.allowed;
    let mut limits = vec![
        fixed(Resource::Core, 0),
        // Contest programs often raise this limit, which is allowed: what they touch counts as memory anyway.
        raisable(Resource::Stack, stack_bytes(request)),
        // A file may be one byte larger than allowed, so that its size tells "too much" from "just enough".
        fixed(Resource::Fsize, allowed.output_bytes.saturating_add(1)),
        // The supervisor enforces the CPU limit itself. This one stops descendants that outlive a killed supervisor.
        fixed(Resource::Cpu, allowed.cpu.as_secs().saturating_add(5)),
    ];
    if is_confined {
        // Queued signals come out of a pool that all of a user's processes share.
        limits.extend([fixed(Resource::Nofile, MOST_DESCRIPTORS), fixed(Resource::Sigpending, 1024)]);
    }
    limits.extend(request.restrictions.address_space_bytes.map(|bytes| fixed(Resource::As, bytes)));
    limits
}

fn stack_bytes(Request { allowed, restrictions, .. }: &Request) -> u64 {
    if let Some(bytes) = restrictions.stack_bytes {
        return bytes;
    } else if restrictions.address_space_bytes.is_some() {
        // The limit on the address space bounds the stack already. A finite limit here would also be the size that each
        // new thread reserves, whereas with no limit a thread gets a small stack.
        return libc::RLIM_INFINITY;
    }
    // The stack is larger than the memory limit, so that a huge local array is judged by what it touches. Each thread
    // reserves this much too, and the kernel refuses a reservation that exceeds the machine's memory.
    let machine = rustix::system::sysinfo();
    let half_of_memory = (machine.totalram / 2).saturating_mul(machine.mem_unit.into());
    allowed.memory_bytes.saturating_mul(4).min(half_of_memory).max(8 << 20)
}

/// The limit is `wanted`, or the host's maximum if that is lower. The command may raise it to that maximum.
fn raisable(resource: Resource, wanted: u64) -> (Resource, Rlimit) {
    let maximum = getrlimit(resource).maximum;
    (resource, Rlimit { current: Some(maximum.map_or(wanted, |highest| highest.min(wanted))), maximum })
}

/// This is like [`raisable`], but the command cannot raise it.
fn fixed(resource: Resource, wanted: u64) -> (Resource, Rlimit) {
    let (_, Rlimit { current, .. }) = raisable(resource, wanted);
    (resource, Rlimit { current, maximum: current })
}

/// A bare name is looked up in the request's `PATH`.
fn find(name: &OsStr, request: &Request) -> PathBuf {
    let is_bare = !name.as_bytes().contains(&b'/');
    let search = request.environment.iter().find(|(variable, _)| is_bare && variable == "PATH");
    let folders = search.into_iter().flat_map(|(_, folders)| std::env::split_paths(folders));
    folders.map(|folder| folder.join(name)).find(|path| path.is_file()).unwrap_or_else(|| name.into())
}

fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_bytes())?)
}
