//! The system calls that no safe crate offers. All `unsafe` code is in this module.

pub(crate) mod names;
mod seccomp;
mod spawn;

use std::ffi::CString;
use std::io;
use std::mem::zeroed;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use libc::{c_int, c_long};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::Mode;
use rustix::fs::inotify::WatchFlags;
use rustix::io::Errno;
use rustix::process::Pid;
use rustix::thread::UnshareFlags;

pub(crate) use self::seccomp::{Answer, Listener, Question, install_filter};
pub(crate) use self::spawn::{Launch, Spawner};
use crate::job::Ending;

/// A supervisor is under the same seccomp filter as its commands, because loading one for each run would
/// cost several times what the run does. The filter recognises the supervisor's own `clone`, `kill`, `fchmodat`,
/// `inotify_add_watch` and `memfd_create` by this random number in their fourth argument, which the kernel ignores.
/// For `utimensat` it is the fifth.
static PASSWORD: AtomicU64 = AtomicU64::new(0);

pub(crate) fn new_password() -> io::Result<u64> {
    let mut bytes = [0; 8];
    rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
    PASSWORD.store(u64::from_ne_bytes(bytes), Ordering::Relaxed);
    Ok(password())
}

fn password() -> u64 {
    PASSWORD.load(Ordering::Relaxed)
}

fn checked(result: c_long) -> rustix::io::Result<c_long> {
    let last_error = || Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO);
    if result < 0 { Err(last_error()) } else { Ok(result) }
}

/// Makes a pipe hold one page, which is the least that the kernel allows.
pub(crate) fn shrink_pipe(pipe: BorrowedFd) -> io::Result<()> {
    // SAFETY: the call takes only numbers.
    checked(unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1) }.into())?;
    Ok(())
}

/// Closes the descriptors past the standard three, and blocks all signals with their default actions restored.
/// So a helper passes nothing of its caller's on, and ends only when its socket closes. Call it first.
pub(crate) fn reset_inherited_state() {
    let open: Vec<c_int> = crate::procfs::entries("/proc/self/fd".as_ref())
        .filter_map(|path| path.file_name()?.to_str()?.parse().ok())
        .collect();
    // SAFETY: nothing in this process owns a descriptor yet, and the set is filled before it is read.
    unsafe {
        for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
            libc::close(descriptor);
        }
        let mut all = zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, null_mut());
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
}

pub(crate) enum Forked {
    Parent,
    Child,
}

pub(crate) fn fork() -> io::Result<Forked> {
    // SAFETY: only the fork server and its children fork, and they never start a thread.
    Ok(if checked(unsafe { libc::fork() }.into())? == 0 { Forked::Child } else { Forked::Parent })
}

pub(crate) fn unshare(namespaces: UnshareFlags) -> rustix::io::Result<()> {
    // SAFETY: only unsharing the table of descriptors could strand another thread's, and that is masked out.
    unsafe { rustix::thread::unshare_unsafe(namespaces - UnshareFlags::FILES) }
}

/// Sets `MOUNT_ATTR_*` flags on a mount and all those below it.
pub(crate) fn restrict_mounts(tree: BorrowedFd, flags: u64) -> rustix::io::Result<()> {
    let change = libc::mount_attr { attr_set: flags, attr_clr: 0, propagation: 0, userns_fd: 0 };
    let how = libc::AT_EMPTY_PATH | libc::AT_RECURSIVE;
    let size = size_of_val(&change);
    let tree = tree.as_raw_fd();
    // SAFETY: both pointers are to live values, and the size is the structure's own.
    checked(unsafe { libc::syscall(libc::SYS_mount_setattr, tree, c"".as_ptr(), how, &change, size) })
        .map(drop)
}

pub(crate) fn kill(process: Pid) {
    send_kill(process.as_raw_nonzero().get());
}

pub(crate) fn kill_group(leader: Pid) {
    send_kill(-leader.as_raw_nonzero().get());
}

/// A failure means that the target is gone already.
fn send_kill(target: c_int) {
    // SAFETY: the arguments are plain integers.
    unsafe { libc::syscall(libc::SYS_kill, target, libc::SIGKILL, 0, password()) };
}

/// Changes the mode of exactly this file, which may be open as a path only.
pub(crate) fn change_mode(file: BorrowedFd, mode: Mode) -> rustix::io::Result<()> {
    let path = CString::new(format!("/proc/self/fd/{}", file.as_raw_fd())).map_err(|_| Errno::INVAL)?;
    // SAFETY: the pointer is to a live string.
    let result =
        unsafe { libc::syscall(libc::SYS_fchmodat, libc::AT_FDCWD, path.as_ptr(), mode.bits(), password()) };
    checked(result).map(drop)
}

/// Sets the times of a file to the start of 1970.
pub(crate) fn date_back(file: BorrowedFd) -> rustix::io::Result<()> {
    // SAFETY: the structures are plain integers, for which zeroes are valid. Without a path, the call means the file.
    let result = unsafe {
        let times: [libc::timespec; 2] = zeroed();
        libc::syscall(libc::SYS_utimensat, file.as_raw_fd(), null_mut::<u8>(), &times, 0, password())
    };
    checked(result).map(drop)
}

pub(crate) fn add_watch(watcher: BorrowedFd, folder: &Path, changes: WatchFlags) -> io::Result<()> {
    let path = CString::new(folder.as_os_str().as_bytes())?;
    let watcher = watcher.as_raw_fd();
    // SAFETY: the pointer is to a live string.
    checked(unsafe {
        libc::syscall(libc::SYS_inotify_add_watch, watcher, path.as_ptr(), changes.bits(), password())
    })?;
    Ok(())
}

/// An empty file that can be sealed.
pub(crate) fn file_in_memory() -> rustix::io::Result<OwnedFd> {
    let flags = libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING;
    // SAFETY: the pointer is to a live string.
    let result = unsafe { libc::syscall(libc::SYS_memfd_create, c"shared".as_ptr(), flags, 0, password()) };
    // SAFETY: a result that is no error is a new descriptor.
    checked(result).map(|file| unsafe { OwnedFd::from_raw_fd(file as c_int) })
}

/// Whether two processes are known to use the very same memory, as they do during `vfork`.
pub(crate) fn share_memory(one: Pid, other: Pid) -> bool {
    const KCMP_VM: c_int = 1;
    let [one, other] = [one, other].map(|pid| pid.as_raw_nonzero().get());
    // SAFETY: the arguments are plain integers.
    unsafe { libc::syscall(libc::SYS_kcmp, one, other, KCMP_VM, 0, 0) == 0 }
}

/// Whether the kernel grants this much memory in one piece. None of it is touched.
pub(crate) fn can_reserve(bytes: u64) -> bool {
    let Ok(bytes) = usize::try_from(bytes) else { return false };
    // SAFETY: the mapping is a new one, and is removed again without being used.
    unsafe {
        // This takes two steps, because the filter would ask this very process about a large writable `mmap`.
        let start =
            libc::mmap(null_mut(), bytes, libc::PROT_NONE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0);
        if start == libc::MAP_FAILED {
            return false;
        }
        let is_granted = libc::mprotect(start, bytes, libc::PROT_READ | libc::PROT_WRITE) == 0;
        libc::munmap(start, bytes);
        is_granted
    }
}

/// A child's end, and what it and the children that it reaped have used.
pub(crate) struct Exit {
    pub(crate) pid: Option<Pid>,
    pub(crate) ending: Ending,
    pub(crate) cpu: Duration,
    /// The peak of the largest of them.
    pub(crate) memory_bytes: u64,
}

pub(crate) enum Reaped {
    One(Exit),
    NoneYet,
    NoChildren,
}

/// Reaps any child that has ended, without waiting.
pub(crate) fn reap() -> Reaped {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zeroes are valid.
    let mut usage: libc::rusage = unsafe { zeroed() };
    // SAFETY: the pointers are to live values.
    let pid = unsafe { libc::wait4(-1, &mut status, libc::WNOHANG | libc::__WALL, &mut usage) };
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    match pid {
        ..0 => Reaped::NoChildren,
        0 => Reaped::NoneYet,
        _ => Reaped::One(Exit {
            pid: Pid::from_raw(pid),
            ending: ending_of(status),
            cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
            memory_bytes: usage.ru_maxrss as u64 * 1024,
        }),
    }
}

/// What the `status` from a call to `wait` means.
pub(crate) fn ending_of(status: c_int) -> Ending {
    match libc::WIFSIGNALED(status) {
        true => Ending::Signalled(libc::WTERMSIG(status)),
        false => Ending::Exited(libc::WEXITSTATUS(status)),
    }
}

/// Waits for `SIGCHLD`, which is blocked, but no longer than `time`, which must be under one second.
pub(crate) fn wait_for_child(time: Duration) {
    // SAFETY: both structures are plain integers, for which zeroes are valid.
    unsafe {
        let mut signals: libc::sigset_t = zeroed();
        let mut timeout: libc::timespec = zeroed();
        timeout.tv_nsec = time.subsec_nanos() as _;
        libc::sigaddset(&mut signals, libc::SIGCHLD);
        libc::sigtimedwait(&signals, null_mut(), &timeout);
    }
}

/// Which of the files can be read or have been closed, after waiting at most `time` for the first.
pub(crate) fn ready<const N: usize>(files: [Option<BorrowedFd>; N], time: Duration) -> io::Result<[bool; N]> {
    let mut polled: Vec<PollFd> =
        files.iter().flatten().map(|file| PollFd::new(file, PollFlags::IN)).collect();
    match rustix::event::poll(&mut polled, Timespec::try_from(time).ok().as_ref()) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut results = polled.iter().map(|file| !file.revents().is_empty());
    Ok(files.map(|file| file.is_some() && results.next() == Some(true)))
}
