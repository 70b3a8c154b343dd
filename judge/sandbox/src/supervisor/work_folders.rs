//! The folders that a command writes to: how full they are, and how the fresh one is restored after a run.

use std::collections::HashMap;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{self, Mode, OFlags, Stat};

use crate::contents::Contents;
use crate::isolation::Isolation;
use crate::process_tree::Process;
use crate::procfs::{entries, read};
use crate::protocol::Setup;
use crate::{folder, system};

pub(super) struct WorkFolders<'a> {
    setup: &'a Setup,
    fresh: OwnedFd,
    /// The fresh folder's state when it was made or last restored.
    at_first: Stat,
    contents: Option<Contents>,
    watcher: Option<OwnedFd>,
}

impl<'a> WorkFolders<'a> {
    pub(super) fn new(
        setup: &'a Setup,
        contents: Option<Contents>,
        watcher: Option<OwnedFd>,
    ) -> io::Result<Self> {
        let fresh = fs::open(&setup.work, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        let mut folders = Self { setup, at_first: fs::fstat(&fresh)?, fresh, contents, watcher };
        folders.note_state()?;
        Ok(folders)
    }

    /// Undoes what a run has done to the fresh folder. If that fails, the folder must not be used again.
    pub(super) fn restore(&mut self) -> io::Result<()> {
        if self.is_untouched() {
            return Ok(());
        }
        let Stat { st_mode, st_size, st_ino, .. } = self.at_first;
        // An unconfined command can remove the folder itself, or put another in its place.
        if fs::lstat(&self.setup.work)?.st_ino != st_ino {
            return Err(io::Error::other("the folder has been replaced"));
        }
        system::change_mode(self.fresh.as_fd(), Mode::from_raw_mode(st_mode))?;
        folder::empty(&self.fresh)?;
        if let Some(contents) = &self.contents {
            contents.copy_to(self.setup.work.as_ref())?;
        }
        self.note_state()?;
        // On some file systems a folder never shrinks.
        if self.at_first.st_size == st_size { Ok(()) } else { Err(io::Error::other("the folder has grown")) }
    }

    /// Takes the fresh folder's present state for the untouched one.
    fn note_state(&mut self) -> io::Result<()> {
        // The folder is dated back, so that even a change within the same tick of the clock shows.
        system::date_back(self.fresh.as_fd())?;
        if let Some((contents, watcher)) = self.contents.as_ref().zip(self.watcher.as_ref())
            && contents.watch(watcher, self.setup.work.as_ref()).is_err()
        {
            self.watcher = None;
        }
        self.at_first = fs::fstat(&self.fresh)?;
        Ok(())
    }

    /// Whether the fresh folder is exactly as it was made.
    fn is_untouched(&self) -> bool {
        let first = &self.at_first;
        let times = |stat: &Stat| (stat.st_mtime, stat.st_mtime_nsec, stat.st_ctime, stat.st_ctime_nsec);
        let is_same = |now: Stat| {
            now.st_mode == first.st_mode && now.st_nlink == first.st_nlink && times(&now) == times(first)
        };
        let has_its_contents = || match &self.watcher {
            Some(watcher) => rustix::io::ioctl_fionread(watcher) == Ok(0),
            None => self.setup.contents.is_none() && folder::names(&self.fresh).next().is_none(),
        };
        fs::fstat(&self.fresh).is_ok_and(is_same) && has_its_contents()
    }

    /// Whether a folder that the command writes to lies on a disk of the host's that has no room left.
    pub(super) fn is_disk_full(&self) -> bool {
        let fresh = (!self.has_quota()).then_some(&self.setup.work);
        let mut disks = self.setup.writable.iter().chain(fresh).flat_map(fs::statvfs);
        disks.any(|disk| (disk.f_blocks > 0 && disk.f_bavail == 0) || (disk.f_files > 0 && disk.f_ffree == 0))
    }

    /// Whether the fresh folder has a quota, and has reached it.
    pub(super) fn is_full(&self) -> bool {
        self.has_quota()
            && fs::fstatvfs(&self.fresh).is_ok_and(|free| free.f_bavail == 0 || free.f_ffree == 0)
    }

    /// Whether the folders that have no quota hold too much. No file is larger than `file_bytes`.
    pub(super) fn is_overfull(&self, processes: &[Process], file_bytes: u64) -> bool {
        let fresh = (!self.has_quota() && !self.is_untouched()).then_some(&self.setup.work);
        let folders: Vec<&Path> = self.setup.writable.iter().chain(fresh).map(Path::new).collect();
        if self.setup.isolation == Isolation::None || folders.is_empty() {
            return false;
        }
        let visible: Option<u64> = folders.iter().map(|path| folder::size(path)).sum();
        let allowed = self.setup.space_bytes + self.contents.as_ref().map_or(0, Contents::bytes);
        visible.is_none_or(|bytes| bytes + deleted_bytes(processes, &folders, file_bytes) > allowed)
    }

    fn has_quota(&self) -> bool {
        self.setup.isolation == Isolation::Namespaces
    }
}

impl Drop for WorkFolders<'_> {
    fn drop(&mut self) {
        if !self.has_quota() {
            // If this fails, the fork server removes what is left.
            let _ = folder::remove(Path::new(&self.setup.work));
        }
    }
}

/// A deleted file takes space for as long as a process has it open or mapped.
fn deleted_bytes(processes: &[Process], folders: &[&Path], file_bytes: u64) -> u64 {
    let devices: Vec<u64> = folders.iter().filter_map(|path| Some(path.metadata().ok()?.dev())).collect();
    let mut mapped = HashMap::new();
    let mut open = HashMap::new();
    for thread in processes.iter().filter_map(Process::live_thread) {
        for line in read(&thread.join("maps")).lines().filter(|line| line.ends_with("(deleted)")) {
            let path = Path::new(&line[line.find('/').unwrap_or(0)..]);
            if folders.iter().any(|folder| path.starts_with(folder)) {
                // Its size cannot be seen, so it counts as the largest possible.
                let inode = line.split(' ').nth(4).and_then(|inode| inode.parse().ok());
                mapped.extend(inode.map(|inode| (inode, file_bytes)));
            }
        }
        let files = entries(&thread.join("fd")).filter_map(|descriptor| descriptor.metadata().ok());
        let deleted = files.filter(|file| file.nlink() == 0 && devices.contains(&file.dev()));
        open.extend(deleted.map(|file| (file.ino(), file.len())));
    }
    mapped.extend(open);
    mapped.values().fold(0, |total, &bytes| bytes.saturating_add(total))
}
