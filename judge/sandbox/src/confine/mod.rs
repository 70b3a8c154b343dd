//! Confines a supervisor, and with it every command that it starts.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod bpf;
mod during;
mod landlock;
mod namespaces;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod policy;

/// There is no list of system calls for this processor, and the kernel refuses an empty filter.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod policy {
    pub(super) fn filter(_: &crate::protocol::Setup, _: u64, _: bool) -> Vec<libc::sock_filter> {
        Vec::new()
    }
}

use std::io;
use std::os::fd::OwnedFd;

use rustix::fs::inotify::{self, CreateFlags};
use rustix::io::Errno;
use rustix::process::{self, DumpableBehavior, Resource, Rlimit};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use self::during::During;
use crate::contents::Contents;
use crate::isolation::Isolation;
use crate::job::MOST_THREADS;
use crate::protocol::Setup;
use crate::system::{self, Listener};

pub(crate) struct Confinement {
    /// The Landlock rules that each command is put under. The supervisor stays outside, and so out of reach.
    pub(crate) ruleset: Option<OwnedFd>,
    /// Where the seccomp filter asks about the calls that it cannot decide by itself.
    pub(crate) listener: Option<Listener>,
    /// A `/proc` that the supervisor can write to.
    pub(crate) proc: OwnedFd,
    /// The files that the fresh folder starts with.
    pub(crate) contents: Option<Contents>,
    /// The inotify instance that will watch those files. It is made here, because the seccomp filter forbids that
    /// later. It is `None` if the host's limit on such instances is reached.
    pub(crate) watcher: Option<OwnedFd>,
}

/// Makes the fresh folder and sets up the setup's tier. In the `namespaces` tier it returns in a new process.
pub(crate) fn enter(setup: &Setup) -> io::Result<Confinement> {
    let is_root = process::getuid().is_root();
    // When the machine runs out of memory, the kernel should kill a command first. Not every host allows this.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    process::setsid()?;
    let contents = setup.contents.as_ref().map(|folder| Contents::of(folder.as_ref())).transpose();
    let contents = contents.during("list the program's files")?;
    let proc = if setup.isolation == Isolation::Namespaces {
        let contents_bytes = contents.as_ref().map_or(0, Contents::bytes);
        namespaces::enter(setup, contents_bytes, contents.as_ref().map_or(0, Contents::count))?
    } else {
        std::fs::create_dir(&setup.work).during("make a temporary folder")?;
        std::fs::File::open("/proc")?.into()
    };
    if let Some(contents) = &contents {
        contents.copy_to(setup.work.as_ref()).during("copy the program's files")?;
    }
    let watcher = contents.as_ref().and_then(|_| inotify::init(CreateFlags::CLOEXEC).ok());
    let unconfined = Confinement { ruleset: None, listener: None, proc, contents, watcher };
    let ruleset = match setup.isolation {
        Isolation::None => return Ok(unconfined),
        Isolation::Landlock => Some(landlock::ruleset(setup)?),
        Isolation::Namespaces => None,
    };
    std::fs::metadata("/proc/thread-self/children").during("list a process's children in /proc")?;
    drop_privileges().during("drop privileges")?;

    let password = system::new_password()?;
    let install = |listens: bool| system::install_filter(&policy::filter(setup, password, listens), listens);
    let listener = match install(true) {
        // A process can have only one listener, and some hosts have taken it. In a user namespace of its own
        // the kernel can count the threads instead, unless they are root's.
        Err(Errno::BUSY) if setup.isolation == Isolation::Namespaces && !is_root => {
            let most = Some(MOST_THREADS + 1);
            process::setrlimit(Resource::Nproc, Rlimit { current: most, maximum: most })
                .and_then(|()| install(false))
        }
        other => other,
    };
    let listener = listener.during("load a seccomp filter with a listener")?;
    Ok(Confinement { ruleset, listener, ..unconfined })
}

/// Root stays the owner of its files, so that its toolchains work, but has no more rights than any owner.
fn drop_privileges() -> rustix::io::Result<()> {
    let none = CapabilitySet::empty();
    thread::set_no_new_privs(true)?;
    thread::set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    // This closes the supervisor's memory and descriptors in `/proc` to the commands.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)
}
