//! Samples the CPU time of live processes, and whether they are running or asleep.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use rustix::process::Pid;

use crate::process_tree::Process;
use crate::procfs::{folder_of, read};

/// Places in a `stat` file, counted from the state, which follows the name in parentheses.
const OWN_TIMES: [usize; 2] = [11, 12];
const REAPED_TIMES: [usize; 2] = [13, 14];

#[derive(Default)]
pub(super) struct Sampler {
    /// Each process's own ticks when it was last seen. If a parent ignores `SIGCHLD`, the kernel forgets the time
    /// of its children, so this is the only record of it.
    seen: HashMap<Pid, u64>,
}

pub(super) struct Sample {
    pub(super) cpu: Duration,
    pub(super) is_runnable: bool,
    /// A process is stopped, or waits for the disk or for a lock of the kernel's, and so not for a pipe.
    pub(super) is_held_up: bool,
}

impl Sampler {
    /// Parents must come before their children, so that one that is reaped meanwhile does not count twice.
    pub(super) fn sample(&mut self, processes: &[Process], reaped_cpu: Duration) -> Sample {
        let mut live_ticks = 0;
        let mut is_runnable = false;
        let mut is_held_up = false;
        for process in processes {
            let stat = stat(&folder_of(process.pid));
            let fields: Vec<&str> = stat.split_ascii_whitespace().take(REAPED_TIMES[1] + 1).collect();
            let sum = |places: [usize; 2]| -> u64 {
                places.iter().filter_map(|&place| fields.get(place)?.parse::<u64>().ok()).sum()
            };
            live_ticks += sum(OWN_TIMES) + sum(REAPED_TIMES);
            let own = self.seen.entry(process.pid).or_default();
            *own = sum(OWN_TIMES).max(*own);
            // A process that has just ended was running.
            is_runnable |= stat.is_empty() || stat.starts_with('R');
            is_held_up |= stat.starts_with(['D', 'T']);
        }
        let mut other_threads = processes.iter().flat_map(|process| process.threads.iter().skip(1));
        let time = |ticks: u64| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        Sample {
            cpu: (reaped_cpu + time(live_ticks)).max(time(self.seen.values().sum())),
            is_runnable: is_runnable || other_threads.any(|thread| stat(thread).starts_with('R')),
            is_held_up,
        }
    }
}

/// Whether a process waits for time to pass, and so not for a pipe.
pub(super) fn is_pausing(processes: &[Process]) -> bool {
    processes.iter().any(|process| read(&folder_of(process.pid).join("wchan")).contains("nanosleep"))
}

fn stat(folder: &Path) -> String {
    read(&folder.join("stat")).rsplit(") ").next().unwrap_or_default().to_owned()
}
