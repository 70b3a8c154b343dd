//! The folders that a command writes to: how full they are, and whether a run has left a trace.

use std::collections::HashMap;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{self, Mode, OFlags, Stat};

use crate::process_tree::{Process, entries, read};
use crate::protocol::Plan;
use crate::{Isolation, folder};

pub(super) struct Workplace<'a> {
    plan: &'a Plan,
    fresh: OwnedFd,
    at_first: Stat,
    contents_bytes: u64,
    watcher: Option<OwnedFd>,
}

impl<'a> Workplace<'a> {
    pub(super) fn new(plan: &'a Plan, contents_bytes: u64, watcher: Option<OwnedFd>) -> io::Result<Self> {
        let fresh = fs::open(&plan.work, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        Ok(Self { plan, at_first: fs::fstat(&fresh)?, fresh, contents_bytes, watcher })
    }

    /// Whether the fresh folder is exactly as it was made.
    pub(super) fn is_untouched(&self) -> bool {
        let marks = |stat: &Stat| {
            (
                stat.st_mode,
                stat.st_nlink,
                stat.st_mtime,
                stat.st_mtime_nsec,
                stat.st_ctime,
                stat.st_ctime_nsec,
            )
        };
        let has_its_contents = || match &self.watcher {
            Some(watcher) => rustix::io::ioctl_fionread(watcher) == Ok(0),
            None => self.plan.contents.is_none() && folder::names(&self.fresh).next().is_none(),
        };
        fs::fstat(&self.fresh).is_ok_and(|now| marks(&now) == marks(&self.at_first)) && has_its_contents()
    }

    /// Whether a folder that the command writes to lies on a disk of the host's that has no room left.
    pub(super) fn is_disk_full(&self) -> bool {
        let fresh = (!self.has_quota()).then_some(&self.plan.work);
        let mut disks = self.plan.writable.iter().chain(fresh).flat_map(fs::statvfs);
        disks.any(|disk| (disk.f_blocks > 0 && disk.f_bavail == 0) || (disk.f_files > 0 && disk.f_ffree == 0))
    }

    /// Whether the fresh folder has a quota, and has reached it.
    pub(super) fn is_full(&self) -> bool {
        self.has_quota()
            && fs::fstatvfs(&self.fresh).is_ok_and(|free| free.f_bavail == 0 || free.f_ffree == 0)
    }

    /// Whether the folders that have no quota hold too much. No file is larger than `file_bytes`.
    pub(super) fn is_overfull(&self, processes: &[Process], file_bytes: u64) -> bool {
        let fresh = (!self.has_quota() && !self.is_untouched()).then_some(&self.plan.work);
        let folders: Vec<&Path> = self.plan.writable.iter().chain(fresh).map(Path::new).collect();
        if self.plan.isolation == Isolation::None || folders.is_empty() {
            return false;
        }
        let visible: Option<u64> = folders.iter().map(|path| folder::size(path)).sum();
        visible.is_none_or(|bytes| {
            bytes + deleted_bytes(processes, &folders, file_bytes)
                > self.plan.space_bytes + self.contents_bytes
        })
    }

    fn has_quota(&self) -> bool {
        self.plan.isolation == Isolation::Namespaces
    }
}

impl Drop for Workplace<'_> {
    fn drop(&mut self) {
        if !self.has_quota() {
            // Whatever is left, the keeper removes.
            let _ = folder::remove(Path::new(&self.plan.work));
        }
    }
}

/// A deleted file takes space for as long as a process has it open or mapped.
fn deleted_bytes(processes: &[Process], folders: &[&Path], file_bytes: u64) -> u64 {
    let devices: Vec<u64> = folders.iter().filter_map(|path| Some(path.metadata().ok()?.dev())).collect();
    let mut mapped = HashMap::new();
    let mut open = HashMap::new();
    for process in processes {
        // A process whose first thread has ended shows its files only in the others.
        let mut threads = process.threads.iter().map(|thread| (thread, read(&thread.join("maps"))));
        let Some((thread, maps)) = threads.find(|(_, maps)| !maps.is_empty()) else { continue };
        for line in maps.lines().filter(|line| line.ends_with("(deleted)")) {
            let path = Path::new(&line[line.find('/').unwrap_or(0)..]);
            if folders.iter().any(|folder| path.starts_with(folder)) {
                // Its size cannot be seen, so it counts as the largest possible.
                mapped
                    .extend(line.split(' ').nth(4).and_then(|inode| Some((inode.parse().ok()?, file_bytes))));
            }
        }
        let files = entries(&thread.join("fd")).filter_map(|descriptor| descriptor.metadata().ok());
        let deleted = files.filter(|file| file.nlink() == 0 && devices.contains(&file.dev()));
        open.extend(deleted.map(|file| (file.ino(), file.len())));
    }
    mapped.extend(open);
    mapped.values().fold(0, |total, &bytes| bytes.saturating_add(total))
}
