//! The files that a command finds in its fresh folder. They are a copy, which it may change.

use std::fs;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::fs::Mode;
use rustix::fs::inotify::WatchFlags;

use crate::{procfs, system};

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

    /// Copies the files, folders and links. No link is followed. A confined supervisor calls this too, so it avoids
    /// `fs::copy` and `File::create_new`, about whose calls the seccomp filter would ask that very supervisor.
    pub(crate) fn copy_to(&self, folder: &Path) -> io::Result<()> {
        for (path, about) in &self.entries {
            let from = self.top.join(path);
            let to = folder.join(path);
            if about.is_dir() {
                fs::create_dir(to)?;
            } else if about.is_symlink() {
                std::os::unix::fs::symlink(from.read_link()?, to)?;
            } else if about.is_file() {
                let mut copy = fs::File::options().write(true).create_new(true).open(to)?;
                io::copy(&mut procfs::open(&from)?, &mut copy)?;
                system::change_mode(copy.as_fd(), Mode::from_raw_mode(about.mode()))?;
            }
        }
        Ok(())
    }

    /// Has `watcher` become readable once anything in the copy in `folder` is changed or opened for writing. Earlier
    /// changes are forgotten.
    pub(crate) fn watch(&self, watcher: &OwnedFd, folder: &Path) -> io::Result<()> {
        let changes =
            WatchFlags::ALL_EVENTS - WatchFlags::ACCESS - WatchFlags::OPEN - WatchFlags::CLOSE_NOWRITE;
        system::add_watch(watcher.as_fd(), folder, changes)?;
        for (path, _) in self.entries.iter().filter(|(_, about)| about.is_dir()) {
            system::add_watch(watcher.as_fd(), &folder.join(path), changes)?;
        }
        while rustix::io::ioctl_fionread(watcher)? > 0 {
            rustix::io::read(watcher, &mut [0; 4096])?;
        }
        Ok(())
    }
}
