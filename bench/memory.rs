//! The peak memory of a program, without that of its children.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::Fallible;

/// The last high-water mark that `/proc` shows before the process ends.
pub(crate) fn peak_mib(mut command: Command) -> Fallible<f64> {
    let mut child = command.stdout(Stdio::null()).spawn()?;
    let mut peak = 0.0;
    while child.try_wait()?.is_none() {
        peak = high_water_mib(child.id())?.unwrap_or(peak);
        std::thread::sleep(Duration::from_micros(500));
    }
    Ok(peak)
}

/// `None` once the process has ended.
pub(crate) fn high_water_mib(pid: u32) -> Fallible<Option<f64>> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let figure = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    Ok(figure
        .map(|figure| figure.trim_end_matches("kB").trim().parse::<f64>())
        .transpose()?
        .map(|kib| kib / 1024.0))
}
