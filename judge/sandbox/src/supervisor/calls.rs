//! Decides the system calls that the seccomp filter cannot: those that depend on what a run has done so far, or on
//! which process or file they name.
//!
//! Only a call's registers can justify letting it through. The program's memory can change after it is read, so a
//! call that names a path is carried out here instead, unless the tier itself guards that path.

use std::ffi::OsStr;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::Pid;

use super::launch::Command;
use super::shared::{self, SharedFiles, SharedMappings};
use super::warm_protocol;
use crate::job::{MOST_PROCESSES, MOST_THREADS};
use crate::process_tree;
use crate::procfs::{self, folder_of};
use crate::protocol::{Refusals, Request, Setup};
use crate::system::{self, Answer, Exit, Listener, Question};

/// A command may read these files of `/proc/self` even where the rest of `/proc` is closed to it.
const OWN_FILES: [&str; 6] = ["maps", "cmdline", "environ", "status", "stat", "statm"];

pub(super) struct CallHandler<'a> {
    setup: &'a Setup,
    proc: &'a OwnedFd,
    leader: Pid,
    warm: Option<Pid>,
    /// What the warm process has said about the leader's end.
    pub(super) reported_exit: Option<Exit>,
    memory_limit: u64,
    process_limit: u64,
    /// These two are upper bounds. Exits are not reported, so both are counted again when one reaches its limit.
    processes: u64,
    threads: u64,
    /// The last count found these threads' folders in `/proc`. The list is emptied when a new thread is admitted.
    counted: Vec<PathBuf>,
    shared_mappings: SharedMappings,
    pub(super) shared_files: SharedFiles,
    pub(super) has_forked: bool,
    pub(super) refusals: Refusals,
}

impl<'a> CallHandler<'a> {
    pub(super) fn new(setup: &'a Setup, proc: &'a OwnedFd, command: &Command, request: &Request) -> Self {
        Self {
            setup,
            proc,
            leader: command.pid,
            warm: command.warm,
            reported_exit: None,
            memory_limit: request.allowed.memory_bytes,
            process_limit: request.restrictions.processes.unwrap_or(u64::MAX).min(MOST_PROCESSES),
            processes: 1,
            threads: 1,
            counted: Vec::new(),
            shared_mappings: SharedMappings::default(),
            shared_files: SharedFiles::default(),
            has_forked: false,
            refusals: Refusals::default(),
        }
    }

    /// `outputs` are the run's standard output and standard error.
    pub(super) fn serve(&mut self, listener: &Listener, outputs: &[&OwnedFd]) {
        if let Some(question) = listener.question() {
            listener.answer(&question, self.decide(&question, outputs));
        }
    }

    /// Whether the run has had only one thread, and no memory that a forked child would share.
    pub(super) fn is_safe_to_fork(&mut self) -> bool {
        self.threads == 1 && self.shared_mappings.is_empty() && self.shared_files.bytes() == 0
    }

    /// Remembers a request for more than the limit if the kernel refuses it, since a crash may follow.
    pub(super) fn note_request(&mut self, bytes: u64) {
        if bytes > self.memory_limit && !system::can_reserve(bytes) {
            self.refusals.memory_bytes = Some(bytes);
        }
    }

    fn decide(&mut self, question: &Question, outputs: &[&OwnedFd]) -> Answer {
        let thread = question.thread;
        let [first, second, third, fourth, ..] = question.arguments;
        let checked = match question.number {
            libc::SYS_clone => self.admit(first & libc::CLONE_THREAD as u64 == 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_fork | libc::SYS_vfork => self.admit(true),
            #[cfg(target_pointer_width = "64")]
            libc::SYS_mmap => self.map(thread, second, fourth as i32),
            libc::SYS_rt_sigaction => {
                self.restart_after_handler(thread, second);
                Ok(())
            }
            // Zero is the caller's own group. A group's id is that of the process that founded it.
            libc::SYS_kill if first as i32 == 0 => Ok(()),
            libc::SYS_kill if (first as i32) < -1 => self.may_target((first as i32).saturating_neg()),
            libc::SYS_kill
            | libc::SYS_tkill
            | libc::SYS_tgkill
            | libc::SYS_rt_sigqueueinfo
            | libc::SYS_rt_tgsigqueueinfo => self.may_target(first as i32),
            libc::SYS_prlimit64 | libc::SYS_sched_setaffinity => self.may_target(first as i32),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => return self.open(thread, first, second, outputs).unwrap_or(Answer::Proceed),
            libc::SYS_openat => return self.open(thread, second, third, outputs).unwrap_or(Answer::Proceed),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_link => return self.link(thread, first, second).unwrap_or(Answer::Proceed),
            libc::SYS_linkat => return self.link(thread, second, fourth).unwrap_or(Answer::Proceed),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_unlink => return self.unlink(thread, first).unwrap_or(Answer::Proceed),
            libc::SYS_unlinkat => return self.unlink(thread, second).unwrap_or(Answer::Proceed),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => return self.change_mode(self.named(thread, libc::AT_FDCWD, first), second),
            libc::SYS_fchmodat => return self.change_mode(self.named(thread, first as i32, second), third),
            libc::SYS_fchmod => return self.change_mode(Some(descriptor(thread, first as i32)), second),
            _ => Err(Errno::NOSYS),
        };
        if checked.is_ok() { Answer::Proceed } else { Answer::Return(checked) }
    }

    fn admit(&mut self, is_process: bool) -> Result<(), Errno> {
        let is_full =
            |run: &Self| run.threads >= MOST_THREADS || (is_process && run.processes >= run.process_limit);
        // Counting takes milliseconds, and a program that is refused may ask again hundreds of times.
        if is_full(self) && (self.counted.is_empty() || !self.counted.iter().all(|thread| thread.exists())) {
            let processes = process_tree::descendants();
            self.processes = processes.len() as u64;
            self.counted = processes.into_iter().flat_map(|process| process.threads).collect();
            self.threads = self.counted.len() as u64;
        }
        if is_full(self) {
            self.refusals.process = true;
            return Err(Errno::AGAIN);
        }
        self.counted.clear();
        self.threads += 1;
        self.processes += u64::from(is_process);
        self.has_forked |= is_process;
        Ok(())
    }

    fn map(&mut self, thread: Pid, bytes: u64, flags: i32) -> Result<(), Errno> {
        if flags & libc::MAP_SHARED == 0 || flags & libc::MAP_ANONYMOUS == 0 {
            self.note_request(bytes);
            return Ok(());
        }
        self.shared_mappings.admit(thread, bytes, self.memory_limit).map_err(|total| {
            self.refusals.memory_bytes = Some(total);
            Errno::NOMEM
        })
    }

    /// Returns `None` for a path that the supervisor does not handle, which is then left to the kernel.
    fn open(&mut self, thread: Pid, address: u64, flags: u64, outputs: &[&OwnedFd]) -> Option<Answer> {
        let path = self.string(thread, address)?;
        if self.warm == Some(thread)
            && let Some(exit) = warm_protocol::reported_exit(&path, self.leader)
        {
            self.reported_exit = Some(exit);
            return Some(Answer::Return(Err(Errno::NOENT)));
        }
        let flags = OFlags::from_bits_retain(flags as u32);
        let is_plain_read = flags - OFlags::CLOEXEC == OFlags::RDONLY;
        let is_plain_write =
            flags.contains(OFlags::TRUNC) && !flags.intersects(OFlags::NOFOLLOW | OFlags::EXCL);
        let file = match shared::name(&path) {
            _ if is_plain_write => rustix::io::fcntl_dupfd_cloexec(output_called(&path, thread, outputs)?, 0),
            Some(name) => self.shared_files.open(name, flags),
            None => {
                let name = path.strip_prefix(b"/proc/self/").filter(|_| is_plain_read)?;
                let name = OWN_FILES.iter().find(|own| own.as_bytes() == name)?;
                procfs::open(&folder_of(thread).join(name)).map(OwnedFd::from)
            }
        };
        Some(match file {
            Ok(file) => Answer::Open { file, closes_on_exec: flags.contains(OFlags::CLOEXEC) },
            Err(error) => Answer::Return(Err(error)),
        })
    }

    fn link(&mut self, thread: Pid, address: u64, new_address: u64) -> Option<Answer> {
        let path = self.string(thread, address)?;
        let new_path = self.string(thread, new_address)?;
        Some(Answer::Return(self.shared_files.link(shared::name(&path)?, shared::name(&new_path)?)))
    }

    fn unlink(&mut self, thread: Pid, address: u64) -> Option<Answer> {
        let path = self.string(thread, address)?;
        Some(Answer::Return(self.shared_files.unlink(shared::name(&path)?)))
    }

    /// Only the run's own processes and threads may be named.
    fn may_target(&self, target: i32) -> Result<(), Errno> {
        let target = Pid::from_raw(target.max(0)).ok_or(Errno::PERM)?;
        let is_own = target == self.leader || process_tree::is_descendant(target).ok_or(Errno::SRCH)?;
        if is_own { Ok(()) } else { Err(Errno::PERM) }
    }

    /// A linker has to make its output executable. Landlock cannot restrict `chmod` to a folder, so this does.
    fn change_mode(&self, path: Option<PathBuf>, mode: u64) -> Answer {
        let change = || {
            let file =
                rustix::fs::open(path.ok_or(Errno::PERM)?, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
            let real =
                descriptor(rustix::process::getpid(), file.as_raw_fd()).read_link().or(Err(Errno::PERM))?;
            if !self.setup.writable.iter().chain([&self.setup.work]).any(|folder| real.starts_with(folder)) {
                return Err(Errno::PERM);
            }
            system::change_mode(file.as_fd(), Mode::from_raw_mode(mode as u32 & 0o777))
        };
        Answer::Return(change())
    }

    /// A signal can interrupt a `fork` that waits for its answer here, which no program expects. Shells catch
    /// `SIGCHLD` without asking for interrupted calls to be restarted, so that is added to the new action.
    fn restart_after_handler(&self, thread: Pid, action: u64) -> Option<()> {
        let memory = procfs::memory_of(self.proc, thread)?;
        // The flags follow the handler's address.
        let place = action.checked_add(8).filter(|_| action != 0)?;
        let mut flags = [0; 4];
        memory.read_exact_at(&mut flags, place).ok()?;
        memory.write_all_at(&(i32::from_ne_bytes(flags) | libc::SA_RESTART).to_ne_bytes(), place).ok()
    }

    /// The file that `thread` means by the string at `address`, relative to its descriptor `folder`.
    fn named(&self, thread: Pid, folder: i32, address: u64) -> Option<PathBuf> {
        let name = self.string(thread, address)?;
        let start =
            if folder == libc::AT_FDCWD { folder_of(thread).join("cwd") } else { descriptor(thread, folder) };
        Some(start.join(Path::new(OsStr::from_bytes(&name))))
    }

    fn string(&self, thread: Pid, address: u64) -> Option<Vec<u8>> {
        procfs::string_at(self.proc, thread, address)
    }
}

/// The one of the run's `outputs` that `thread` means by a path such as `/dev/stdout`. They are files, so to open one
/// again would empty it, whereas a terminal or a pipe keeps what was written.
fn output_called<'o>(path: &[u8], thread: Pid, outputs: &[&'o OwnedFd]) -> Option<&'o OwnedFd> {
    let number = match path {
        b"/dev/stdout" | b"/dev/fd/1" | b"/proc/self/fd/1" => 1,
        b"/dev/stderr" | b"/dev/fd/2" | b"/proc/self/fd/2" => 2,
        _ => return None,
    };
    let meant = rustix::fs::stat(descriptor(thread, number)).ok()?;
    let is_meant = |file: rustix::fs::Stat| file.st_dev == meant.st_dev && file.st_ino == meant.st_ino;
    outputs.iter().copied().find(|output| rustix::fs::fstat(output).is_ok_and(is_meant))
}

fn descriptor(thread: Pid, number: i32) -> PathBuf {
    folder_of(thread).join(format!("fd/{number}"))
}
