//! Reading the files of `/proc`, which can vanish at any moment.

use std::fs;
use std::io::Read;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::process::Pid;

/// A supervisor opens every file with these flags. It may be asked about a call with `CLOEXEC` alone, and would then
/// wait for its own answer.
pub(crate) const READING: OFlags = OFlags::CLOEXEC.union(OFlags::NOCTTY);

/// Opens any file for reading.
pub(crate) fn open(file: &Path) -> rustix::io::Result<fs::File> {
    Ok(rustix::fs::open(file, READING, Mode::empty())?.into())
}

pub(crate) fn folder_of(pid: Pid) -> PathBuf {
    format!("/proc/{}", pid.as_raw_nonzero()).into()
}

/// Lists any folder. One that cannot be read counts as empty.
pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The file of a process that has ended reads as empty. The text is lossy, since a process's name may be any bytes.
pub(crate) fn read(file: &Path) -> String {
    let mut bytes = Vec::with_capacity(4096);
    let _ = open(file).map(|mut file| file.read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The memory of `thread`, through a `proc` folder that can be written to.
pub(crate) fn memory_of(proc: &OwnedFd, thread: Pid) -> Option<fs::File> {
    let path = format!("{}/mem", thread.as_raw_nonzero());
    Some(rustix::fs::openat(proc, path, OFlags::RDWR | OFlags::CLOEXEC, Mode::empty()).ok()?.into())
}

/// The path that `thread` has at `address`.
pub(crate) fn string_at(proc: &OwnedFd, thread: Pid, address: u64) -> Option<Vec<u8>> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    let size = memory_of(proc, thread)?.read_at(&mut bytes, address).ok()?;
    Some(std::ffi::CStr::from_bytes_until_nul(&bytes[..size]).ok()?.to_bytes().to_owned())
}

/// The number on the line that starts with `name`.
pub(crate) fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_ascii_whitespace().next()?.parse().ok()
}
