//! This process's descendants, found through `/proc`.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{self, Pid};

use crate::procfs::{entries, field, folder_of, read};
use crate::system::{self, Exit, Reaped};

/// A process in uninterruptible sleep cannot be killed, so the wait for it must end some time.
const LONGEST_CLEANUP: Duration = Duration::from_secs(20);

/// The id of the child that belongs to no run, or zero.
static LEFT_OUT: AtomicI32 = AtomicI32::new(0);

pub(crate) struct Process {
    pub(crate) pid: Pid,
    /// Its threads' folders in `/proc`.
    pub(crate) threads: Vec<PathBuf>,
}

impl Process {
    pub(crate) fn new(pid: Pid) -> Self {
        Self { pid, threads: entries(&folder_of(pid).join("task")).collect() }
    }

    /// A process whose first thread has ended shows its files only in the folders of the other threads.
    pub(crate) fn live_thread(&self) -> Option<&PathBuf> {
        self.threads.iter().find(|thread| thread.join("exe").read_link().is_ok())
    }

    fn children(&self) -> Vec<Self> {
        let lists: String = self.threads.iter().map(|thread| read(&thread.join("children"))).collect();
        let pids = lists.split_ascii_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?));
        pids.map(Self::new).collect()
    }
}

/// Makes orphans children of this process, so that leaving the process group hides nothing.
pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

/// Until [`end_all`] is called, this child counts as no descendant. Its own children still do.
pub(crate) fn leave_out(child: Pid) {
    LEFT_OUT.store(child.as_raw_nonzero().get(), Ordering::Relaxed);
}

fn is_left_out(pid: Pid) -> bool {
    pid.as_raw_nonzero().get() == LEFT_OUT.load(Ordering::Relaxed)
}

/// Parents come before their children. Those that have ended count until they are reaped.
pub(crate) fn descendants() -> Vec<Process> {
    let mut found = Process::new(process::getpid()).children();
    let mut next = 0;
    while let Some(children) = found.get(next).map(Process::children) {
        // A process that is adopted in the meantime is in two lists.
        for child in children {
            if found.iter().all(|known| known.pid != child.pid) {
                found.push(child);
            }
        }
        next += 1;
    }
    found.retain(|process| !is_left_out(process.pid));
    found
}

/// Whether the process or thread `pid` is a descendant, or `None` if it does not exist.
pub(crate) fn is_descendant(pid: Pid) -> Option<bool> {
    let parent = |pid: Pid| field(&read(&folder_of(pid).join("status")), "PPid:");
    let mut ancestor = Pid::from_raw(parent(pid)? as i32);
    while let Some(pid) = ancestor.filter(|&pid| pid != process::getpid()) {
        ancestor = parent(pid).and_then(|parent| Pid::from_raw(parent as i32));
    }
    Some(ancestor.is_some() && !is_left_out(pid))
}

/// Kills and reaps every descendant. Returns whether all are gone.
pub(crate) fn end_all(mut on_exit: impl FnMut(Exit)) -> bool {
    LEFT_OUT.store(0, Ordering::Relaxed);
    let started = Instant::now();
    while started.elapsed() < LONGEST_CLEANUP {
        match system::reap() {
            Reaped::NoChildren => return true,
            Reaped::One(exit) => on_exit(exit),
            Reaped::NoneYet => {
                descendants().iter().for_each(|process| system::kill(process.pid));
                system::wait_for_child(Duration::from_millis(5));
            }
        }
    }
    false
}
