//! Reading the files of `/proc`, which can vanish at any moment.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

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
    let _ = fs::File::open(file).and_then(|mut file| file.read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The number on the line that starts with `name`.
pub(crate) fn field(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_ascii_whitespace().next()?.parse().ok()
}
