//! The files that a command finds in its fresh folder. They are a copy, which it may change.

use std::fs;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};

/// A file in memory takes whole pages.
const PAGE_BYTES: u64 = 4096;

/// A list of all that a folder holds, in which each folder comes before its entries.
pub(crate) struct Contents {
    top: PathBuf,
    entries: Vec<(PathBuf, fs::Metadata)>,
}

impl Contents {
    pub(crate) fn of(top: &Path) -> io::Result<Self> {
        let mut entries = Vec::new();
        let mut folders = vec![PathBuf::new()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(top.join(&folder))? {
                let entry = entry?;
                let path = folder.join(entry.file_name());
                let about = entry.metadata()?;
                if about.is_dir() {
                    folders.push(path.clone());
                }
                entries.push((path, about));
            }
        }
        Ok(Self { top: top.to_owned(), entries })
    }

    pub(crate) fn count(&self) -> u64 {
        self.entries.len() as u64
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.entries.iter().map(|(_, about)| about.len().next_multiple_of(PAGE_BYTES)).sum()
    }

    /// Copies the files, folders and links. No link is followed.
    pub(crate) fn copy_to(&self, folder: &Path) -> io::Result<()> {
        for (path, about) in &self.entries {
            let from = self.top.join(path);
            let to = folder.join(path);
            if about.is_dir() {
                fs::create_dir(to)?;
            } else if about.is_symlink() {
                std::os::unix::fs::symlink(from.read_link()?, to)?;
            } else if about.is_file() {
                fs::copy(from, to)?;
            }
        }
        Ok(())
    }

    /// Returns a descriptor that becomes readable once anything in `folder` is changed or opened for writing.
    pub(crate) fn watch(&self, folder: &Path) -> io::Result<OwnedFd> {
        let changes =
            WatchFlags::ALL_EVENTS - WatchFlags::ACCESS - WatchFlags::OPEN - WatchFlags::CLOSE_NOWRITE;
        let watcher = inotify::init(CreateFlags::CLOEXEC)?;
        inotify::add_watch(&watcher, folder, changes)?;
        for (path, _) in self.entries.iter().filter(|(_, about)| about.is_dir()) {
            inotify::add_watch(&watcher, folder.join(path), changes)?;
        }
        Ok(watcher)
    }
}
