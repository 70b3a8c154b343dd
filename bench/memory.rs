//! The peak memory of a program, without that of its children.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::Fallible;

/// The last high-water mark that `/proc` shows before the process ends.
pub(crate) fn peak_mib(mut command: Command) -> Fallible<f64> {
    let (mut child, mut peak_kib) = (command.stdout(Stdio::null()).spawn()?, 0.0);
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        if let Some(figure) = status.lines().find_map(|line| line.strip_prefix("VmHWM:")) {
            peak_kib = figure.trim_end_matches("kB").trim().parse()?;
        }
        std::thread::sleep(Duration::from_micros(500));
    }
    Ok(peak_kib / 1024.0)
}
