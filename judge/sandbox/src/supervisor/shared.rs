//! The memory that a run's processes share. Its pages can live on when no process has them resident, so the
//! processes' own figures miss them and they are counted here.
//!
//! Named semaphores and shared memory are files in `/dev/shm`. Landlock cannot give a run a folder of its own under
//! that name, so in both tiers the supervisor keeps those files, in memory, and hands out their descriptors.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;

use rustix::fs::{Mode, OFlags, SealFlags};
use rustix::io::Errno;
use rustix::process::Pid;

use crate::process_tree::{self, Process};
use crate::procfs::{entries, folder_of, read};
use crate::system;

const FOLDER: &[u8] = b"/dev/shm/";
/// Each file takes one of the supervisor's descriptors.
const MOST_FILES: usize = 512;
/// Files without a name that hold less than this are not worth looking for in every process.
const SMALL_BYTES: u64 = 1 << 20;

/// The files of one run in `/dev/shm`.
#[derive(Default)]
pub(super) struct SharedFiles {
    /// The key is the inode. A file that has lost its names stays for as long as a process holds it.
    files: BTreeMap<u64, File>,
    names: BTreeMap<Vec<u8>, u64>,
}

/// An upper bound on the anonymous shared mappings of one run.
#[derive(Default)]
pub(super) struct SharedMappings {
    /// The sizes of those that may still exist.
    sizes: Vec<u64>,
    total: u64,
    /// The threads whose last mapping may not have been made yet.
    askers: Vec<Pid>,
}

/// The name of the file at `path`, if that is in `/dev/shm`.
pub(super) fn name(path: &[u8]) -> Option<&[u8]> {
    path.strip_prefix(FOLDER).filter(|name| !name.is_empty() && !name.contains(&b'/'))
}

impl SharedFiles {
    pub(super) fn open(&mut self, name: &[u8], flags: OFlags) -> Result<OwnedFd, Errno> {
        let inode = match self.names.get(name) {
            Some(_) if flags.contains(OFlags::CREATE | OFlags::EXCL) => return Err(Errno::EXIST),
            Some(&inode) => inode,
            None if flags.contains(OFlags::CREATE) => self.create(name)?,
            None => return Err(Errno::NOENT),
        };
        // Opening it again gives the caller a position and an access mode of its own.
        let path = format!("/proc/self/fd/{}", self.files[&inode].as_raw_fd());
        rustix::fs::open(
            path,
            flags & (OFlags::ACCMODE | OFlags::TRUNC) | crate::procfs::READING,
            Mode::empty(),
        )
    }

    pub(super) fn link(&mut self, name: &[u8], new_name: &[u8]) -> Result<(), Errno> {
        let inode = *self.names.get(name).ok_or(Errno::NOENT)?;
        if self.names.contains_key(new_name) {
            return Err(Errno::EXIST);
        } else if self.names.len() >= MOST_FILES {
            return Err(Errno::NOSPC);
        }
        self.names.insert(new_name.to_owned(), inode);
        Ok(())
    }

    pub(super) fn unlink(&mut self, name: &[u8]) -> Result<(), Errno> {
        self.names.remove(name).map(drop).ok_or(Errno::NOENT)
    }

    /// Returns the size of the files that are still in use.
    pub(super) fn bytes(&mut self) -> u64 {
        if self.unnamed().iter().map(|inode| size(&self.files[inode])).sum::<u64>() > SMALL_BYTES {
            self.release_unused();
        }
        self.files.values().map(size).sum()
    }

    fn create(&mut self, name: &[u8]) -> Result<u64, Errno> {
        if self.files.len() >= MOST_FILES {
            self.release_unused();
        }
        if self.files.len().max(self.names.len()) >= MOST_FILES {
            return Err(Errno::NOSPC);
        }
        let file = system::file_in_memory()?;
        let inode = rustix::fs::fstat(&file)?.st_ino;
        self.files.insert(inode, file.into());
        self.names.insert(name.to_owned(), inode);
        Ok(inode)
    }

    fn unnamed(&self) -> BTreeSet<u64> {
        let named: BTreeSet<&u64> = self.names.values().collect();
        self.files.keys().filter(|inode| !named.contains(inode)).copied().collect()
    }

    /// A file can pass from one process to another while they are searched, so they are searched twice. A file that is
    /// missed even so is emptied and sealed, so that it cannot hold memory that is not counted.
    fn release_unused(&mut self) {
        let unused = &(&self.unnamed() - &held_inodes("/memfd:")) - &held_inodes("/memfd:");
        for inode in unused {
            let file = &self.files[&inode];
            if rustix::fs::fcntl_add_seals(file, SealFlags::GROW).is_ok() && file.set_len(0).is_ok() {
                self.files.remove(&inode);
            }
        }
    }
}

impl SharedMappings {
    pub(super) fn is_empty(&self) -> bool {
        self.sizes.is_empty()
    }

    /// Admits a mapping for `thread`, or gives the total that would be past the `limit`.
    pub(super) fn admit(&mut self, thread: Pid, bytes: u64, limit: u64) -> Result<(), u64> {
        self.askers.retain(|&asker| asker != thread);
        if self.total.saturating_add(bytes) > limit {
            // The kernel does not tell the size of a mapping that is partly unmapped, so those that are left are
            // taken to be the largest.
            self.askers.retain(|&asker| folder_of(asker).exists());
            self.sizes.sort_unstable_by(|a, b| b.cmp(a));
            self.sizes.truncate(held_inodes("/dev/zero").len() + self.askers.len());
            self.total = self.sizes.iter().sum();
        }
        let total = self.total.saturating_add(bytes);
        if total > limit {
            return Err(total);
        }
        // A mapping takes at least a page, which also bounds the length of the list.
        self.sizes.push(bytes.next_multiple_of(4096));
        self.total += bytes.next_multiple_of(4096);
        self.askers.push(thread);
        Ok(())
    }
}

fn size(file: &File) -> u64 {
    file.metadata().map_or(0, |about| about.blocks() * 512)
}

/// The files whose path has this `start` and that a process of the run has open or mapped.
fn held_inodes(start: &str) -> BTreeSet<u64> {
    let mut inodes = BTreeSet::new();
    for thread in process_tree::descendants().iter().filter_map(Process::live_thread) {
        // Programs map a file and then close it, so the descriptors are read first.
        let open = entries(&thread.join("fd")).filter(|descriptor| {
            descriptor.read_link().is_ok_and(|path| path.to_string_lossy().starts_with(start))
        });
        inodes.extend(open.filter_map(|descriptor| Some(descriptor.metadata().ok()?.ino())));
        for line in read(&thread.join("maps")).lines() {
            let mut fields = line.split_ascii_whitespace().skip(4);
            if let (Some(Ok(inode)), Some(path)) = (fields.next().map(str::parse::<u64>), fields.next())
                && path.starts_with(start)
            {
                inodes.insert(inode);
            }
        }
    }
    inodes
}
