//! The system calls that a confined command may make. Whatever is not listed fails as if the kernel did not
//! have it, so a call that a later kernel adds is refused too. That covers sockets, tracing, namespaces,
//! mounts, keys, System V IPC, message queues, `memfd`, `io_uring` and priorities, and
//! `clone3` and `openat2`, whose arguments a filter cannot read.

use std::collections::BTreeMap;

use libc::*;

use super::bpf::Action::{self, Allow, Ask, Fail, Pretend};
use super::bpf::Test::{self, AtLeast, Is, Masked};
use super::bpf::Word::{High, Low};
use super::bpf::{self, Rule};
use crate::isolation::Isolation;
use crate::protocol::Setup;

/// The kernel's `AUDIT_ARCH_X86_64` and `AUDIT_ARCH_AARCH64`.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };
/// The supervisor is asked about a request for this much memory, so that it learns whether the kernel refuses it.
const LARGE_REQUEST: u32 = 256 << 20;
const F_SETOWN_EX: c_int = 15;
const PR_GET_AUXV: c_int = 0x4155_5856;

/// Calls that touch only the caller's own processes, memory and descriptors, or paths that the tier guards.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Descriptors.
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev,
    SYS_pwritev2, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_pipe2, SYS_sendfile, SYS_splice, SYS_tee,
    SYS_copy_file_range, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_fstat, SYS_fstatfs, SYS_getdents64,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2, SYS_eventfd2,
    SYS_signalfd4, SYS_timerfd_create, SYS_timerfd_gettime, SYS_timerfd_settime,
    // Pairs of sockets. Without `sendmsg`, no descriptor can be hidden in one.
    SYS_getsockname, SYS_getpeername, SYS_getsockopt, SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown,
    // Paths.
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd, SYS_chdir,
    SYS_fchdir, SYS_mkdirat, SYS_mknodat, SYS_symlinkat, SYS_linkat, SYS_unlinkat, SYS_renameat2, SYS_umask,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mlock, SYS_munlock,
    SYS_membarrier, SYS_get_mempolicy, SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    // Processes and threads.
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_futex_waitv,
    SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_setsid, SYS_setpgid,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall,
    // Without capabilities, these can only name the ids that the process has.
    SYS_setuid, SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid, SYS_setresgid,
    // Time.
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep, SYS_getitimer,
    SYS_setitimer, SYS_timer_create, SYS_timer_delete, SYS_timer_gettime, SYS_timer_settime,
    SYS_timer_getoverrun, SYS_times, SYS_getrusage,
    // Facts about the process and the machine.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getresuid,
    SYS_getgid, SYS_getegid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getpriority, SYS_getcpu,
    SYS_getrandom, SYS_uname, SYS_sysinfo, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_min, SYS_sched_get_priority_max,
    // Calls that the supervisor needs.
    SYS_kcmp, SYS_landlock_restrict_self,
];

/// Older forms of those calls.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_ON_X86: &[c_long] = &[
    SYS_dup2, SYS_pipe, SYS_getdents, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd,
    SYS_signalfd, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_creat, SYS_mkdir, SYS_mknod, SYS_symlink,
    SYS_link, SYS_unlink, SYS_rmdir, SYS_rename, SYS_renameat, SYS_pause, SYS_alarm, SYS_time, SYS_getpgrp,
    SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl,
];

/// The older forms that AArch64 has too: `renameat`, `getrlimit` and `setrlimit`. The `libc` crate does not name them
/// for every C library, so these are the numbers in the kernel's `asm-generic/unistd.h`.
#[cfg(target_arch = "aarch64")]
const HARMLESS_ON_AARCH64: &[c_long] = &[38, 163, 164];

/// Programs that copy a file go on without its extended attributes only if they are told that there are none.
#[rustfmt::skip]
const ATTRIBUTES: &[c_long] = &[
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr, SYS_setxattr,
    SYS_lsetxattr, SYS_fsetxattr,
];

/// `listens` is false only in the `namespaces` tier. Its commands see no other process, so most of the calls that
/// the supervisor would be asked about can be allowed.
pub(super) fn filter(setup: &Setup, password: u64, listens: bool) -> Vec<sock_filter> {
    let mut policy = Policy { rules: BTreeMap::new(), ask: if listens { Ask } else { Allow }, password };
    policy.always(HARMLESS, Allow);
    #[cfg(target_arch = "x86_64")]
    policy.always(HARMLESS_ON_X86, Allow);
    #[cfg(target_arch = "aarch64")]
    policy.always(HARMLESS_ON_AARCH64, Allow);
    policy.always(ATTRIBUTES, Fail(EOPNOTSUPP));
    policy.processes();
    policy.memory();
    policy.descriptors();
    if setup.isolation == Isolation::Namespaces {
        policy.files_behind_mounts();
    } else {
        policy.files_behind_landlock(setup.reads_own_files);
    }
    policy.files_in_shared_memory();
    policy.output_streams();
    bpf::assemble(ARCHITECTURE, &policy.rules, &Rule { cases: vec![], otherwise: Fail(ENOSYS) })
}

type Case = (Vec<Test>, Action);

struct Policy {
    rules: BTreeMap<u32, Rule>,
    ask: Action,
    password: u64,
}

impl Policy {
    /// Lets the supervisor's own calls pass, which have the password as the argument with this index.
    fn supervisor(&self, index: usize) -> Case {
        (vec![Is(Low(index), self.password as u32), Is(High(index), (self.password >> 32) as u32)], Allow)
    }

    fn processes(&mut self) {
        let forbidden =
            CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS;
        let forbidden = forbidden | CLONE_NEWCGROUP | CLONE_PARENT;
        let cases = [
            self.supervisor(3),
            // A thread with descriptors of its own would keep them from being counted.
            (vec![flags(0, CLONE_THREAD | CLONE_FILES, CLONE_THREAD)], Fail(EPERM)),
            (vec![flags(0, forbidden, 0)], self.ask),
        ];
        self.rule(SYS_clone, cases, Fail(EPERM));
        #[cfg(target_arch = "x86_64")]
        self.always(&[SYS_fork, SYS_vfork], self.ask);
        self.rule(SYS_rt_sigaction, [(vec![Is(Low(0), SIGCHLD as u32)], self.ask)], Allow);

        self.rule(SYS_kill, [self.supervisor(3)], self.ask);
        self.always(&[SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo], self.ask);
        // Process 0 is the caller itself.
        for call in [SYS_prlimit64, SYS_sched_setaffinity] {
            self.rule(call, one_of(0, [0], Allow), if self.ask == Ask { Ask } else { Fail(EPERM) });
        }
        // Mono stops unless it can give each thread the priority that it has already.
        self.always(&[SYS_sched_setscheduler], Pretend);
        let options =
            [PR_SET_NAME, PR_GET_NAME, PR_SET_PDEATHSIG, PR_SET_TIMERSLACK, PR_SET_NO_NEW_PRIVS, PR_GET_AUXV];
        self.rule(SYS_prctl, one_of(0, options.map(|option| option as u32), Allow), Fail(EINVAL));
    }

    fn memory(&mut self) {
        let is_charged = [flags(2, PROT_WRITE, PROT_WRITE), flags(3, MAP_NORESERVE, 0)];
        let large = |size: Test| ([&[size][..], &is_charged].concat(), self.ask);
        let shared = MAP_SHARED | MAP_ANONYMOUS;
        let cases = [
            // Huge pages, and shared ones that are unmapped again, are not part of resident memory.
            (vec![flags(3, MAP_HUGETLB, MAP_HUGETLB)], Fail(ENOMEM)),
            (vec![flags(3, shared, shared)], if self.ask == Ask { Ask } else { Fail(ENOMEM) }),
            large(AtLeast(Low(1), LARGE_REQUEST)),
            large(AtLeast(High(1), 1)),
        ];
        self.rule(SYS_mmap, cases, Allow);
        self.rule(SYS_memfd_create, [self.supervisor(3)], Fail(ENOSYS));
    }

    fn descriptors(&mut self) {
        // A datagram socket could be aimed at one of the host's.
        let pair = |kind: c_int| (vec![Is(Low(0), AF_UNIX as u32), flags(1, 0xf, kind)], Allow);
        self.rule(SYS_socketpair, [pair(SOCK_STREAM), pair(SOCK_SEQPACKET)], Fail(EACCES));
        self.always(&[SYS_socket], Fail(EACCES));
        self.rule(SYS_inotify_add_watch, [self.supervisor(3)], Fail(ENOSYS));
        self.rule(SYS_close_range, [(vec![flags(2, CLOSE_RANGE_UNSHARE as c_int, 0)], Allow)], Fail(EINVAL));

        let harmless = [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as u32);
        let of_supervisor = [SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND, SECCOMP_IOCTL_NOTIF_ADDFD];
        let of_supervisor = one_of(1, of_supervisor.map(|request| request as u32), Allow);
        self.rule(SYS_ioctl, one_of(1, harmless, Allow).chain(of_supervisor), Fail(ENOTTY));

        // A lock on a system file would hold up other runs, but tools that lock their own files must work.
        let locks = [F_SETLK, F_SETLKW, F_OFD_SETLK, F_OFD_SETLKW].map(|command| command as u32);
        // These send signals, hold other openers up, or take more of the kernel's memory.
        let refused =
            [F_SETOWN, F_SETOWN_EX, F_NOTIFY, F_SETLEASE, F_SETPIPE_SZ].map(|command| command as u32);
        self.rule(SYS_fcntl, one_of(1, locks, Pretend).chain(one_of(1, refused, Fail(EPERM))), Allow);
        self.always(&[SYS_flock, SYS_fadvise64], Pretend);
        // This call can fill a disk between two samples, and can pass the limit on a file's size.
        self.always(&[SYS_fallocate], Fail(EOPNOTSUPP));
    }

    /// Read-only mounts refuse these by themselves.
    fn files_behind_mounts(&mut self) {
        self.always(&[SYS_openat, SYS_truncate, SYS_fchmod, SYS_fchmodat, SYS_utimensat], Allow);
        #[cfg(target_arch = "x86_64")]
        self.always(&[SYS_open, SYS_chmod], Allow);
    }

    /// Landlock does not guard a file's mode and times, nor truncation before its third version.
    fn files_behind_landlock(&mut self, reads_own_files: bool) {
        let open = |index: usize| {
            [
                (vec![flags(index, O_TRUNC | O_ACCMODE, O_TRUNC)], Fail(EACCES)),
                (vec![flags(index, O_TRUNC | O_ACCMODE, O_TRUNC | O_ACCMODE)], Fail(EACCES)),
                // A file without a name would take space without showing in the folder.
                (vec![flags(index, O_TMPFILE, O_TMPFILE)], Fail(EOPNOTSUPP)),
                // A sanitizer opens its own files in `/proc` with these flags, and the supervisor hands those over.
                (vec![Is(Low(index), O_RDONLY as u32)], Ask),
            ]
        };
        self.rule(SYS_openat, open(2), Allow);
        // The C library uses these flags for `/proc/self/maps`, but so does nearly every other reading of a file.
        // The supervisor's own calls differ from them by `procfs::READING`.
        self.ask_if(SYS_openat, reads_own_files.then(|| vec![Is(Low(2), (O_RDONLY | O_CLOEXEC) as u32)]));
        self.always(&[SYS_truncate], Fail(EACCES));
        self.always(&[SYS_fchmod], Ask);
        self.rule(SYS_fchmodat, [self.supervisor(3)], Ask);
        // `touch` names no path, but the file that it has just opened.
        let names_no_path = (vec![Is(Low(1), 0), Is(High(1), 0)], Pretend);
        self.rule(SYS_utimensat, [self.supervisor(4), names_no_path], Fail(EACCES));
        #[cfg(target_arch = "x86_64")]
        {
            self.rule(SYS_open, open(1), Allow);
            self.always(&[SYS_chmod], Ask);
        }
    }

    /// The supervisor is asked about calls with the flags that C libraries and Python use to reach `/dev/shm`. It
    /// must never make such a call itself, since it would wait for its own answer.
    fn files_in_shared_memory(&mut self) {
        let open = |index: usize| {
            [
                vec![flags(index, O_ACCMODE | O_EXCL, O_RDWR | O_EXCL)],
                vec![flags(index, O_NOFOLLOW | O_DIRECTORY | O_PATH, O_NOFOLLOW)],
            ]
        };
        let from_here = Is(Low(0), AT_FDCWD as u32);
        self.ask_if(SYS_openat, open(2));
        self.ask_if(SYS_linkat, [vec![from_here]]);
        self.ask_if(SYS_unlinkat, [vec![from_here, Is(Low(2), 0)]]);
        #[cfg(target_arch = "x86_64")]
        {
            self.ask_if(SYS_open, open(1));
            self.always(&[SYS_link, SYS_unlink], self.ask);
        }
    }

    /// The supervisor is asked about calls with the flags of a shell's `>`, in case they name `/dev/stdout`.
    fn output_streams(&mut self) {
        let open = |index: usize| [vec![flags(index, O_CREAT | O_TRUNC, O_CREAT | O_TRUNC)]];
        self.ask_if(SYS_openat, open(2));
        #[cfg(target_arch = "x86_64")]
        self.ask_if(SYS_open, open(1));
    }

    /// Adds cases after those that the call has.
    fn ask_if(&mut self, call: c_long, cases: impl IntoIterator<Item = Vec<Test>>) {
        let rule = self.rules.get_mut(&(call as u32)).expect("the call has a rule");
        rule.cases.extend(cases.into_iter().map(|tests| (tests, self.ask)));
    }

    fn always(&mut self, calls: &[c_long], action: Action) {
        calls.iter().for_each(|&call| self.rule(call, [], action));
    }

    fn rule(&mut self, call: c_long, cases: impl IntoIterator<Item = Case>, otherwise: Action) {
        self.rules.insert(call as u32, Rule { cases: cases.into_iter().collect(), otherwise });
    }
}

/// Of the flags in `mask`, the argument has exactly those in `set`.
fn flags(index: usize, mask: c_int, set: c_int) -> Test {
    Masked(Low(index), mask as u32, set as u32)
}

fn one_of<const N: usize>(index: usize, values: [u32; N], action: Action) -> impl Iterator<Item = Case> {
    values.into_iter().map(move |value| (vec![Is(Low(index), value)], action))
}
