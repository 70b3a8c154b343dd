//! Runs a command under valgrind, and reads what valgrind or a sanitizer has found.

use std::fs::File;
use std::io::Read;

use bytesize::ByteSize;
use judge_sandbox::{Ending, Limits};

use crate::build::WorkFolder;
use crate::error::{Error, Result};
use crate::text::shorten;

pub(super) const VALGRIND: &str = "valgrind";
/// Valgrind writes to a descriptor of its own, so that neither the program's output nor a redirection mixes with its
/// report. Each error comes between two marks, which set it apart from warnings.
const VALGRIND_OPTIONS: &str = "--quiet --vgdb=no --leak-check=full --show-leak-kinds=all \
    --errors-for-leak-kinds=all --error-exitcode=97 --error-markers=BEGIN,END --log-fd=9";
const LOG_FILE: &str = "valgrind.log";
/// Only this much of a tool's report is read, and a student is shown the start of that.
const READ_BYTES: usize = 256 * 1024;
const SHOWN_BYTES: usize = 4096;
const TIME_FACTOR: u32 = 10;
const MORE_MEMORY: ByteSize = ByteSize::mib(512);

/// A fault that a tool has found.
pub(super) struct Finding {
    pub(super) message: String,
    pub(super) report: String,
}

/// The log of one run under valgrind.
pub(super) struct ValgrindLog {
    /// The log is read through this handle, whatever the submission puts in its place.
    file: File,
    /// The start of a shell line in which valgrind can be run.
    pub(super) prelude: String,
}

/// The limits that leave room for a tool.
pub(super) fn raised(limits: Limits) -> Limits {
    Limits::new(limits.cpu.saturating_mul(TIME_FACTOR), limits.memory + MORE_MEMORY, limits.output)
}

pub(super) fn under_valgrind(command: &str) -> String {
    format!("{VALGRIND} {VALGRIND_OPTIONS} {command}")
}

/// Fails if valgrind cannot run even a correct program, as when the C library's symbols are missing.
pub(super) fn try_valgrind(folder: &WorkFolder, limits: Limits) -> Result<()> {
    let outcome = folder.shell(&format!("{VALGRIND} --quiet --vgdb=no true"), &[], &[], limits)?;
    if outcome.ending == Ending::Exited(0) {
        return Ok(());
    }
    let said = shorten(outcome.stderr.trim_ascii(), SHOWN_BYTES, 0);
    Err(Error::Toolchain(format!("valgrind cannot run a correct program\n{said}")))
}

impl ValgrindLog {
    pub(super) fn new(folder: &WorkFolder) -> Result<Self> {
        let (path, file) = folder.create_beside(LOG_FILE)?;
        let path = super::shell::quoted([&*path.to_string_lossy()])?;
        // Each thread reserves the whole limit on the stack, and valgrind would need memory to track all of that.
        Ok(Self { file, prelude: format!("ulimit -S -s 8192; exec 9>>{path}; ") })
    }

    pub(super) fn finding(self) -> Result<Option<Finding>> {
        let mut log = Vec::new();
        self.file.take(READ_BYTES as u64).read_to_end(&mut log).map_err(Error::temporary)?;
        let log = String::from_utf8_lossy(&log);
        let log = regex!(r"(?m)^==\d+== ?").replace_all(&log, "");
        let errors = log.split("BEGIN\n").skip(1).filter_map(|rest| rest.split("END\n").next());
        let report = Vec::from_iter(errors.map(str::trim_end)).join("\n\n");
        let first = report.lines().find(|line| !line.starts_with("Thread "));
        Ok(first.map(|line| Finding::new(VALGRIND, line, &report)))
    }
}

/// Takes a sanitizer's report out of standard error. It is at the end, since the program stops at the first fault.
pub(super) fn take_sanitizer_finding(stderr: &mut Vec<u8>) -> Option<Finding> {
    let searched = stderr.len().saturating_sub(READ_BYTES);
    let marks = ["ERROR: AddressSanitizer: ", ": runtime error: "];
    let find = |mark: &str| Some(searched + memchr::memmem::find(&stderr[searched..], mark.as_bytes())?);
    let mark = marks.into_iter().find_map(find)?;
    let start = memchr::memrchr(b'\n', &stderr[..mark]).map_or(0, |end| end + 1).max(searched);
    let report = String::from_utf8_lossy(&stderr.split_off(start)).into_owned();
    let report = report.split("Shadow bytes around").next().unwrap_or_default();
    let summary = regex!(r"SUMMARY: AddressSanitizer: (.*)").captures(report).and_then(|found| found.get(1));
    let line = summary.map(|summary| summary.as_str()).or(report.lines().next())?;
    Some(Finding::new("a sanitizer", line, report))
}

impl Finding {
    fn new(tool: &str, line: &str, report: &str) -> Self {
        let report = shorten(report.as_bytes(), SHOWN_BYTES, 0);
        Self { message: format!("{tool} found a fault: {line:.200}"), report }
    }
}
