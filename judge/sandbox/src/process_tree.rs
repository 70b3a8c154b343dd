//! The supervisor's descendants, found through `/proc`.

use std::fs;
use std::io;
use std::process::Child;
use std::time::{Duration, Instant};

use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitOptions};

/// A process in uninterruptible sleep cannot be killed, so the wait for it must end some time.
const LONGEST_CLEANUP: Duration = Duration::from_secs(5);

/// Makes orphans children of this process, so that leaving the process group hides nothing.
pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

/// The CPU time and resident bytes of all descendants that have not been reaped here.
pub(crate) fn live_usage(command: &Child) -> (Duration, u64) {
    let mut processes = descendants();
    if processes.is_empty() {
        // The kernel was built without the lists of children.
        processes.push(Pid::from_child(command));
    }
    let (mut ticks, mut private_pages, mut shared_pages) = (0, 0, 0);
    for pid in processes {
        // After the name in parentheses come the state, ten more fields, and the times: the process's user
        // and system time, and those of the children that it has reaped.
        let stat = read(pid, "stat");
        ticks += numbers(stat.rsplit(')').next().unwrap_or_default()).skip(11).take(4).sum::<u64>();
        if let [_, resident, shared, ..] = numbers(&read(pid, "statm")).collect::<Vec<_>>()[..] {
            private_pages += resident.saturating_sub(shared);
            // Mostly the same libraries in every process, so they count once.
            shared_pages = shared.max(shared_pages);
        }
    }
    let cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    (cpu, (private_pages + shared_pages) * rustix::param::page_size() as u64)
}

/// Kills and reaps the command's process group and every other descendant.
pub(crate) fn end_all(command: &Child) {
    // Failures mean that the processes are gone already.
    let _ = process::kill_process_group(Pid::from_child(command), Signal::KILL);
    let started = Instant::now();
    while started.elapsed() < LONGEST_CLEANUP {
        match process::wait(WaitOptions::NOHANG) {
            Err(Errno::CHILD) => return,
            Ok(Some(_)) | Err(_) => {}
            Ok(None) => {
                for pid in descendants() {
                    let _ = process::kill_process(pid, Signal::KILL);
                }
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }
}

fn descendants() -> Vec<Pid> {
    let mut found = Vec::new();
    let mut pending = vec![process::getpid()];
    while let Some(parent) = pending.pop() {
        for thread in
            fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero())).into_iter().flatten().flatten()
        {
            let list = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            for child in numbers(&list).filter_map(|child| Pid::from_raw(child as i32)) {
                found.push(child);
                pending.push(child);
            }
        }
    }
    found
}

/// A process may end at any moment, and then reads as empty. Its name may be any bytes.
fn read(pid: Pid, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{}/{file}", pid.as_raw_nonzero())).unwrap_or_default())
        .into_owned()
}

fn numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split_ascii_whitespace().map(|field| field.parse().unwrap_or(0))
}
