//! Loading a seccomp filter, and the channel on which it asks about system calls.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};

use libc::{c_long, sock_filter};
use rustix::io::Errno;
use rustix::process::Pid;

use super::checked;

pub(crate) struct Listener(OwnedFd);

/// A system call that waits for an [`Answer`].
pub(crate) struct Question {
    id: u64,
    pub(crate) thread: Pid,
    pub(crate) number: c_long,
    pub(crate) arguments: [u64; 6],
}

pub(crate) enum Answer {
    /// The kernel carries the call out.
    Proceed,
    /// The call is skipped, and has this result.
    Return(rustix::io::Result<()>),
    /// The call is skipped, and returns a descriptor for this file.
    Open { file: OwnedFd, closes_on_exec: bool },
}

/// Puts this process and all that it starts under `program`.
pub(crate) fn install_filter(program: &[sock_filter], listens: bool) -> rustix::io::Result<Option<Listener>> {
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_ptr().cast_mut() };
    // Without the first flag, older kernels slow every filtered process down with a Spectre mitigation.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW
        | if listens { libc::SECCOMP_FILTER_FLAG_NEW_LISTENER } else { 0 };
    // SAFETY: the kernel only reads the program, which lives until the call returns.
    let result =
        checked(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) })?;
    // SAFETY: with a listener asked for, the result is a new descriptor.
    Ok(listens.then(|| Listener(unsafe { OwnedFd::from_raw_fd(result as RawFd) })))
}

impl Listener {
    /// Call it when the listener is readable. It returns `None` if the thread has given up in the meantime.
    pub(crate) fn question(&self) -> Option<Question> {
        // SAFETY: the structure is plain integers, and the kernel demands that they be zero.
        let mut notice: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the pointer is to a live structure of the type that the request names.
        let result = unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notice) };
        let thread = Pid::from_raw(notice.pid as i32).filter(|_| result == 0)?;
        Some(Question { id: notice.id, thread, number: notice.data.nr.into(), arguments: notice.data.args })
    }

    /// A failure to send the answer is ignored, since it means that the thread no longer waits.
    pub(crate) fn answer(&self, question: &Question, answer: Answer) {
        let mut response = libc::seccomp_notif_resp { id: question.id, val: 0, error: 0, flags: 0 };
        match answer {
            Answer::Proceed => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Answer::Return(result) => response.error = -result.err().map_or(0, Errno::raw_os_error),
            Answer::Open { file, closes_on_exec } => {
                match self.hand_over(question, &file, None, closes_on_exec) {
                    Ok(descriptor) => response.val = descriptor as _,
                    Err(error) => response.error = -error.raw_os_error(),
                }
            }
        }
        // SAFETY: the pointer is to a live structure of the type that the request names.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    /// Gives the thread that asked a descriptor for `file`, with this `number` or else a free one, and tells which.
    pub(crate) fn hand_over(
        &self,
        question: &Question,
        file: &OwnedFd,
        number: Option<u32>,
        closes_on_exec: bool,
    ) -> Result<c_long, Errno> {
        let request = libc::seccomp_notif_addfd {
            id: question.id,
            flags: if number.is_some() { libc::SECCOMP_ADDFD_FLAG_SETFD as u32 } else { 0 },
            srcfd: file.as_raw_fd() as u32,
            newfd: number.unwrap_or(0),
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: the pointer is to a live structure of the type that the request names.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &request) }.into())
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
