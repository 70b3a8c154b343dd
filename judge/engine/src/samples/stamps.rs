//! Remembers which files and folders were read and in what state, so that a later change is noticed.
//!
//! Stamps are compared by path. So it does not matter whether an editor writes a file or renames another over it, and
//! changes are also seen on shared folders and network drives, which send no events.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Stamp {
    inode: u64,
    size: u64,
    changed: (i64, i64),
    is_folder: bool,
}

/// A path that was looked for and not found has no stamp.
#[derive(Debug, Default)]
pub(super) struct Stamps(BTreeMap<PathBuf, Option<Stamp>>);

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = Path::new(".").join(path).metadata().ok()?;
        let changed = (metadata.ctime(), metadata.ctime_nsec());
        Some(Self { inode: metadata.ino(), size: metadata.len(), changed, is_folder: metadata.is_dir() })
    }
}

impl Stamps {
    /// This must come before the path is read, or a change between the two would be missed.
    pub(super) fn note(&mut self, path: &Path) {
        self.0.entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
    }

    pub(super) fn are_current(&self) -> bool {
        self.0.iter().all(|(path, stamp)| Stamp::of(path) == *stamp)
    }

    pub(super) fn are_files_current(&self) -> bool {
        self.files().all(|(path, stamp)| Stamp::of(path) == *stamp)
    }

    pub(super) fn has_same_files(&self, other: &Self) -> bool {
        self.files().eq(other.files())
    }

    /// Folders are left out, since they also change when an editor makes a file for itself.
    fn files(&self) -> impl Iterator<Item = (&PathBuf, &Option<Stamp>)> {
        self.0.iter().filter(|(_, stamp)| stamp.is_some_and(|stamp| !stamp.is_folder))
    }
}
