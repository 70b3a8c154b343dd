//! Starts a command the way `posix_spawn` does, in the parent's own memory, which spares copying page tables.

use std::convert::Infallible;
use std::ffi::{CStr, CString};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::ptr::{null, null_mut};

use libc::{c_char, c_int, c_void};
use rustix::io::Errno;
use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use rustix::stdio;

use super::{checked, password};

/// The child's stack, in units that have the alignment of one. Pages that it does not use cost nothing.
const STACK_UNITS: usize = 256 * 1024 / size_of::<u128>();

pub(crate) struct Launch<'a> {
    pub(crate) program: &'a CStr,
    pub(crate) arguments: &'a [CString],
    pub(crate) environment: &'a [CString],
    pub(crate) folder: &'a CStr,
    /// None of them is one of this process's own standard streams.
    pub(crate) streams: &'a [OwnedFd; 3],
    pub(crate) limits: &'a [(Resource, Rlimit)],
    /// A Landlock ruleset to put it under.
    pub(crate) ruleset: Option<BorrowedFd<'a>>,
}

pub(crate) struct Spawner {
    stack: Box<[MaybeUninit<u128>]>,
}

/// What the child reads, and where it leaves its error.
struct Shared<'a> {
    launch: &'a Launch<'a>,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    error: Option<Errno>,
}

impl Spawner {
    pub(crate) fn new() -> Self {
        Self { stack: Box::new_uninit_slice(STACK_UNITS) }
    }

    /// Returns the child's id, and a descriptor that becomes readable once it has ended. After an error there may
    /// be a child to reap.
    pub(crate) fn spawn(&mut self, launch: &Launch) -> io::Result<(Pid, OwnedFd)> {
        let pointers = |words: &[CString]| words.iter().map(|word| word.as_ptr()).chain([null()]).collect();
        let arguments = pointers(launch.arguments);
        let environment = pointers(launch.environment);
        let mut shared = Shared { launch, arguments, environment, error: None };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
        let stack_top = self.stack.as_mut_ptr_range().end.cast();
        let argument = (&raw mut shared).cast();
        let mut handle = -1;
        // SAFETY: this process has one thread and no signal handler, and sleeps until the child has run
        // `exec` or ended, so the child has `shared` and the stack to itself. The flags leave the last two
        // arguments unused; which of them is the system call's fourth depends on the processor.
        let pid = unsafe {
            libc::clone(child, stack_top, flags, argument, &raw mut handle, password(), password())
        };
        checked(pid.into())?;
        // SAFETY: the kernel has put a new descriptor there.
        let handle = unsafe { OwnedFd::from_raw_fd(handle) };
        match shared.error {
            Some(error) => Err(error.into()),
            None => Ok((Pid::from_raw(pid).ok_or(Errno::SRCH)?, handle)),
        }
    }
}

extern "C" fn child(shared: *mut c_void) -> c_int {
    // SAFETY: it is the pointer that `spawn` passed, and the parent sleeps.
    let shared = unsafe { &mut *shared.cast::<Shared>() };
    let Err(error) = enter(shared);
    shared.error = Some(error);
    127
}

/// It must not allocate or unwind, since the memory is the parent's.
fn enter(shared: &Shared) -> rustix::io::Result<Infallible> {
    let Launch { program, folder, streams: [stdin, stdout, stderr], limits, ruleset, .. } = shared.launch;
    // In a session of its own, the command cannot type into the terminal or signal the caller's process group.
    process::setsid()?;
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    stdio::dup2_stdin(stdin)?;
    stdio::dup2_stdout(stdout)?;
    stdio::dup2_stderr(stderr)?;
    process::chdir(*folder)?;
    for &(resource, limit) in *limits {
        process::setrlimit(resource, limit)?;
    }
    // SAFETY: a set of zeroes is the empty set, and both lists are of live strings and end with a null.
    unsafe {
        if let Some(ruleset) = ruleset {
            checked(libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0))?;
        }
        libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), null_mut());
        let result = libc::execvpe(program.as_ptr(), shared.arguments.as_ptr(), shared.environment.as_ptr());
        checked(result.into())?;
    }
    Err(Errno::NOEXEC)
}
