//! The two things that need `unsafe`.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use rustix::process::{self, Resource, Rlimit, Signal};

use crate::protocol::Usage;

/// Has `command` start in a session of its own, with the limits that the kernel can enforce.
pub(crate) fn restrict(command: &mut Command, allowed: Usage) {
    let before_exec = move || {
        process::setsid()?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        set_limit(Resource::Core, 0)?;
        // Below the usual size a program cannot even start. Each thread reserves this much too, and the
        // kernel refuses a reservation that exceeds the machine's memory.
        set_limit(Resource::Stack, allowed.memory_bytes.clamp(8 << 20, 2 << 30))?;
        // One byte more than allowed, so that a full file tells "too much" from "just enough".
        set_limit(Resource::Fsize, allowed.output_bytes.saturating_add(1))?;
        // Only a backstop, for descendants that outlive a killed supervisor.
        set_limit(Resource::Cpu, allowed.cpu.as_secs().saturating_add(5))?;
        Ok(())
    };
    // SAFETY: between fork and exec the closure only makes system calls; it neither allocates nor locks.
    unsafe { command.pre_exec(before_exec) };
}

/// Sets a limit, or the highest that this process may.
fn set_limit(resource: Resource, wanted: u64) -> rustix::io::Result<()> {
    let limit = Some(process::getrlimit(resource).maximum.map_or(wanted, |highest| highest.min(wanted)));
    process::setrlimit(resource, Rlimit { current: limit, maximum: limit })
}

/// The CPU time of all reaped descendants, and the peak resident bytes of the largest.
pub(crate) fn reaped_usage() -> (Duration, u64) {
    // SAFETY: `rusage` is plain integers, for which zeroes are valid, and the pointer is to a live one.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    (duration(usage.ru_utime) + duration(usage.ru_stime), usage.ru_maxrss as u64 * 1024)
}
